//! Areas with one direction of travel.

use std::f64::consts::FRAC_PI_2;

use wayfold_geom::{Segment, wrap};

use crate::Field;

/// An area in which a robot's reference point may not travel more than 90° off a direction.
#[derive(Clone, Debug)]
pub struct OneWayZone {
    /// The zone's area, as the obstacles of this field. The field should be unbounded, or all outside it is in the zone
    /// too.
    pub area: Field,
    /// In radians.
    pub direction: f64,
}

impl OneWayZone {
    /// The fraction of a segment at which it first goes the wrong way in the zone, by more than `slack` radians.
    /// The place is good to about a centimetre.
    pub fn first_breach(&self, segment: &Segment, slack: f64) -> Option<f64> {
        self.breach_between(segment, [0.0, 1.0], FRAC_PI_2 + slack)
    }

    fn breach_between(&self, segment: &Segment, [from, to]: [f64; 2], most: f64) -> Option<f64> {
        const RESOLUTION: f64 = 0.01;
        let (middle, half) = ((from + to) / 2.0, segment.length * (to - from) / 2.0);
        let off = wrap(segment.course_at(middle) - self.direction).abs();
        let turn = half * segment.curvature().into_iter().fold(0.0, |most: f64, it| most.max(it.abs()));
        if half == 0.0 || off + turn <= most {
            return None;
        }
        let clearance = self.area.clearance(segment.pose_at(middle).position);
        if clearance >= half {
            return None;
        }
        if half < RESOLUTION / 2.0 && turn < RESOLUTION / 20.0 {
            return (off > most && clearance < 0.0).then_some(from);
        }
        self.breach_between(segment, [from, middle], most)
            .or_else(|| self.breach_between(segment, [middle, to], most))
    }
}
