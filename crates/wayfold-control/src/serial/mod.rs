//! Robots, observations and decisions for serde. The last two have the form of `wayfold pilot`'s lines, and need a format
//! that describes itself, as JSON and CBOR do.

mod decision;
mod number;
mod observation;
mod robot;

pub(crate) use decision::name;
