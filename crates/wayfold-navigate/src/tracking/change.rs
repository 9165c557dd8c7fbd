//! Change detection: whether an echo is in a new place, compared with an earlier sweep of the same sensor.
//!
//! A change only starts a track. It is no proof of motion, since a dark surface comes and goes too.

use std::collections::VecDeque;

use wayfold_control::{Beam, Probe};
use wayfold_geom::{Point, left_of};

use crate::perception::{Echo, Sweep};

/// In metres a second: an echo that recedes faster than this is of another surface, which has been uncovered.
const RECEDING: f64 = 3.5;

/// A sweep that is kept to compare with, and how far the robot had turned in all by then.
#[derive(Clone, Debug)]
pub(super) struct Reference {
    pub sweep: Sweep,
    pub turned: f64,
}

/// How far off a surface may seem to be at this range, for the error of the pose, after the robot has turned this far.
pub(super) fn pose_error(range: f64, turned: f64) -> f64 {
    0.03 + range * (0.006 + 0.02 * turned)
}

/// Of the echoes that this sweep shares with an old reference, the share that a sweep in between missed. This measures
/// flicker: a mover does not vanish and come back to the same place.
pub(super) fn flicker(references: &VecDeque<Reference>, sweep: &Sweep) -> Option<f64> {
    /// Beams are sampled evenly, so that one person who turns back is too few to count.
    const SAMPLES: usize = 48;
    let first = references.len().saturating_sub(5);
    let (oldest, later) = (&references.get(first)?.sweep, &references.get(first + 1)?.sweep);
    let samples = sweep
        .echoes
        .iter()
        .filter(|echo| echo.beam & ((sweep.beams.len() / SAMPLES).next_power_of_two() - 1) == 0);
    let (mut known, mut missed) = (0.0, 0.0);
    for echo in samples.filter(|echo| oldest.probe(echo.at, 0.05) == Probe::Hit) {
        (known, missed) = (known + 1.0, missed + f64::from(later.probe(echo.at, 0.05) == Probe::Silent));
    }
    (known >= 8.0).then(|| missed / known)
}

impl Reference {
    /// `turned` is how far the robot has turned in all by now.
    pub fn has_changed(&self, sweep: &Sweep, echo: &Echo, turned: f64) -> bool {
        let error = pose_error(echo.range, turned - self.turned);
        let slack = error + 2.5 * sweep.noise;
        let is_empty = |sweep: &Sweep, point: Point| {
            let aside = left_of(point - sweep.origin()) * (error / echo.range);
            [point, point + aside, point - aside]
                .into_iter()
                .all(|point| sweep.probe(point, slack) >= Probe::Silent)
        };
        match self.sweep.probe(echo.at, slack) {
            Probe::Silent | Probe::Passed => is_empty(&self.sweep, echo.at),
            Probe::Hidden => {
                let farthest = RECEDING * (sweep.time - self.sweep.time);
                self.what_hid(echo.at, farthest.min(1.0)).is_some_and(|point| is_empty(sweep, point))
            }
            Probe::Hit | Probe::Unknown => false,
        }
    }

    /// The surface that was in front of a place, if by no more than `within`.
    fn what_hid(&self, point: Point, within: f64) -> Option<Point> {
        let (beam, distance) = self.sweep.rays.locate(point)?;
        let Beam::Echo(range) = *self.sweep.beams.get((beam + 0.5) as usize)? else { return None };
        let origin = self.sweep.rays.origin((beam + 0.5) as usize);
        (distance - range < within).then(|| origin + (point - origin) * (range / distance))
    }
}
