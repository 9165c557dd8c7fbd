//! A line of output.

use serde::{Serialize, Serializer};
use wayfold_control::Decision;

use crate::drive::Weights;

/// What a [`Session`](super::Session) says to one line.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The command, and why it was given.
    #[serde(flatten)]
    pub decision: Decision,
    /// A decision leaves out a `steer` of 0, but a car's answer always has the key.
    #[serde(rename = "steer", skip_serializing_if = "Option::is_none")]
    pub(super) straight: Option<f64>,
    /// Those of a chair's behaviours, if they steered.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "named")]
    pub weights: Option<Weights>,
    /// In the frame that goals are in.
    pub movers: Vec<SeenMover>,
    /// How long the navigator alone took, by the session's [clock](super::Session::with_clock).
    pub step_us: f64,
    /// Why the line was refused, if it was. The command then brakes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

fn named<S: Serializer>(weights: &Option<Weights>, serializer: S) -> Result<S::Ok, S::Error> {
    weights.map(Weights::named).serialize(serializer)
}

/// An obstacle that the navigator tracks as moving.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SeenMover {
    /// The middle of a circle round the side that is seen.
    pub at: [f64; 2],
    /// Of that circle.
    pub radius: f64,
    /// Over the ground.
    pub velocity: [f64; 2],
}

impl Answer {
    /// One object, on one line without its end.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("an answer's keys are all words")
    }
}
