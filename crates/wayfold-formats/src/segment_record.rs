//! A segment as JSON, in a route or a lane.

use serde::{Deserialize, Serialize};
use wayfold_geom::{Bend, Segment};

use crate::coordinates::FARTHEST;

/// In radians, about ten circles. It bounds the work of sweeping one segment.
const MOST_TURN: f64 = 64.0;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a segment's object")]
pub(crate) struct SegmentRecord {
    start: [f64; 2],
    heading: f64,
    length: f64,
    curvature: [f64; 2],
    #[serde(default)]
    reverse: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    wheelbase: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slide: Option<f64>,
}

impl From<&Segment> for SegmentRecord {
    fn from(segment: &Segment) -> Self {
        let (wheelbase, turn, duration) = match segment.bend {
            Bend::Constant(_) | Bend::Slide(_) => (None, None, None),
            Bend::Transition { wheelbase, .. } => (Some(wheelbase), None, None),
            Bend::Spin { turn, duration } => (None, Some(turn), Some(duration)),
        };
        let Segment { start, heading, length, reverse, .. } = *segment;
        let curvature = segment.curvature();
        let slide = if let Bend::Slide(angle) = segment.bend { Some(angle) } else { None };
        Self { start: start.into(), heading, length, curvature, reverse, wheelbase, turn, duration, slide }
    }
}

impl SegmentRecord {
    /// `wheelbase` is for a transition that states none.
    pub fn segment(&self, wheelbase: f64) -> Result<Segment, String> {
        let Self { start, heading, length, curvature: [first, last], reverse, .. } = *self;
        if !(0.0..=FARTHEST).contains(&length)
            || [start[0], start[1], heading].iter().any(|n| n.abs() > FARTHEST)
        {
            return Err(format!(
                "`length` may not be negative, nor it, `start` or `heading` beyond {FARTHEST:e}"
            ));
        }
        if (first.abs().max(last.abs()) * length).max(self.turn.unwrap_or_default().abs()) > MOST_TURN {
            return Err(format!("it turns by more than the limit of {MOST_TURN} radians"));
        }
        let bend = match (self.turn, self.duration, self.wheelbase.unwrap_or(wheelbase)) {
            (None, None, _) if let Some(angle) = self.slide => match [first, last] {
                [0.0, 0.0] if angle.abs() <= MOST_TURN => Bend::Slide(angle),
                _ => return Err("a `slide` is an angle in radians, and its `curvature` is 0".to_owned()),
            },
            (Some(turn), Some(duration), _) if length == 0.0 && duration >= 0.0 => {
                Bend::Spin { turn, duration }
            }
            (Some(_), ..) | (_, Some(_), _) => {
                return Err("a turn on the spot needs `turn`, a `duration` and a `length` of 0".to_owned());
            }
            _ if first == last => Bend::Constant(first),
            (.., wheelbase @ 0.01..=100.0) => {
                Bend::Transition { steer: [first, last].map(|k| libm::atan(k * wheelbase)), wheelbase }
            }
            (.., wheelbase) => {
                return Err(format!("`wheelbase` is {wheelbase}; it must be from 0.01 to 100"));
            }
        };
        Ok(Segment { start: start.into(), heading, length, bend, reverse })
    }
}
