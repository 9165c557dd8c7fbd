pub(super) use crate::paper::blocks::SECOND as ENGINE;
