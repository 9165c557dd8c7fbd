pub use crate::style::STYLE as ENGINE;
