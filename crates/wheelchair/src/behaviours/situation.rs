//! The behaviours' inputs.

use super::Ranges;

/// All that the behaviours are told.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Situation {
    /// What is round the body.
    pub ranges: Ranges,
    /// Of the goal. The chair slows within about twice the distance that it needs to stop.
    pub distance: f64,
    /// Of the goal or a sub-goal, from -π to π and positive to the left.
    pub bearing: f64,
}
