pub use crate::speed::SPEED as ENGINE;
