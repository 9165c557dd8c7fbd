pub(super) use crate::paper::third::THIRD as ENGINE;
