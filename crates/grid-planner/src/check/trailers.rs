//! The trailers that follow a route.

use wayfold_control::{HitchAngles, Robot, TOWING_STEP, Towed};
use wayfold_map::{Field, Movement};

use super::clearance::{self, Body};
use super::section::{Part, Section};
use super::violation::{Rule, Violation, earliest};

/// In metres: how far a trailer's way, which is worked out in steps, may be off.
const TOWING_SLACK: f64 = 5e-4;

/// None if there are no trailers.
fn steps(robot: &Robot, motion: &impl Movement, angles: HitchAngles) -> impl Iterator<Item = [Towed; 2]> {
    /// Bounds the work on an absurdly long segment.
    const MOST_STEPS: f64 = 1e5;
    let [length, turn, _] = motion.rates();
    let (extent, has_trailers) = (length.max(turn), !robot.trailers().is_empty());
    let step = TOWING_STEP.max(extent / MOST_STEPS);
    has_trailers.then(|| robot.towing(angles, extent, step, |at| motion.pose(at))).into_iter().flatten()
}

/// The sections with the trailers' angles. They start in line.
pub(super) fn hitched<M: Movement>(robot: &Robot, mut sections: Vec<Section<M>>) -> Vec<Section<M>> {
    for i in 1..sections.len() {
        sections[i].angles = sections[i - 1].angles_at(robot, 1.0);
    }
    sections
}

impl<M: Movement> Section<M> {
    pub fn angles_at(&self, robot: &Robot, fraction: f64) -> HitchAngles {
        steps(robot, &self.part(0.0, fraction), self.angles).last().map_or(self.angles, |[_, end]| end.angles)
    }

    /// The fraction of a part of the section at which a trailer is first in an area.
    pub fn first_trailer_in(&self, robot: &Robot, area: &Field, part: &Part<'_, M>) -> Option<f64> {
        let is_in = |it: &Towed| {
            robot.bodies(it.pose, it.angles).skip(1).any(|(body, pose)| !area.fits(body, pose, 0.0))
        };
        steps(robot, part, self.angles_at(robot, part.of_whole(0.0)))
            .map(|[_, end]| end)
            .find(is_in)
            .map(|it| it.fraction)
    }
}

pub(super) fn judge(
    field: &Field,
    robot: &Robot,
    sections: &[Section<impl Movement>],
    slack: f64,
) -> Result<(), Violation> {
    let mut ways = vec![Vec::new(); robot.trailers().len()];
    let folded = sections.iter().try_for_each(|section| {
        steps(robot, &section.motion, section.angles).try_for_each(|step @ [from, to]| {
            let (distance, length) = (
                section.distance + from.fraction * section.length,
                (to.fraction - from.fraction) * section.length,
            );
            for (way, (_, motion)) in ways.iter_mut().zip(robot.trailer_moves(step)) {
                way.push(Section { motion, index: section.index, distance, length, angles: from.angles });
            }
            robot
                .jackknife(to.angles)
                .map_or(Ok(()), |[angle, most]| section.at_most(to.fraction, Rule::HitchAngle, angle, most))
        })
    });
    let clear = robot.trailers().iter().zip(&ways).map(|(trailer, way)| {
        let body = Body { field, footprint: &trailer.footprint, margin: robot.margin };
        clearance::judge(body, way, slack + TOWING_SLACK)
            .map_err(|violation| Violation { rule: Rule::Trailer, ..violation })
    });
    earliest(clear.chain([folded]))
}
