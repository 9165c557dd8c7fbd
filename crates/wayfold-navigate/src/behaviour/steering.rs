//! Following the local path: picking a sub-goal and a speed, and handing them to the local steering.

use wayfold_control::Decision;
use wayfold_geom::{Point, Pose, direction, heading};

use super::weave;
use crate::context::Context;
use crate::course::Course;
use crate::perception::Perception;
use crate::plan::{LocalPath, onward};
use crate::{Guidance, Nearby};

pub(crate) fn nearby<'a>(context: &Context<'a>, perception: &'a Perception) -> Nearby<'a> {
    let (near, soon) = (&perception.near, context.pose.step_to(&context.soon));
    let Context { rig, motion, .. } = *context;
    Nearby { rig, echoes: near.echoes(), surfaces: near.remembered(), movers: &near.movers, soon, motion }
}

/// The robot is to stop within `open` metres.
pub(super) fn follow_path(
    context: &Context<'_>,
    perception: &Perception,
    path: &LocalPath,
    open: f64,
    course: &mut Course,
    steer: impl FnOnce(&Guidance<'_>) -> Decision,
) -> Decision {
    let (costmap, limits, here) = (&perception.costmap, context.limits, context.soon.position);
    let (number, speed) =
        path.subgoal(costmap, here, open, limits, context.manner.ease(), context.cruise_speed);
    let (offset, mut speed) = (path.ahead()[number] - here, speed.min(context.top_speed));
    let mut bearing = heading(offset);
    let parts = (offset.norm() / Course::SPACING) as u32 + 1;
    let straight = (1..=parts)
        .map(|part| Pose { position: here + offset * f64::from(part) / f64::from(parts), heading: bearing });
    let rest = (number..path.ahead().len()).step_by(2).map(|at| Pose {
        position: path.ahead()[at],
        heading: heading(onward(path.ahead(), at.saturating_sub(6), 12)),
    });
    course.set([context.soon].into_iter().chain(straight).chain(rest));
    if context.rig.is_coarse() {
        let (scale, lane) = (&costmap.scale, Pose::new(0.0, 0.0, bearing - context.pose.heading).axes());
        let is_in_lane = |point: &Point| point.x > 0.0 && point.y.abs() < scale.inscribed;
        let unseen = perception.near.unseen.iter().map(|&point| lane.to_body(point)).filter(is_in_lane);
        if let Some(seen) = unseen.map(|point| point.x).reduce(f64::min) {
            // It stops while it still has room to turn, since turning is how sonars see more.
            speed = speed.min(limits.stopping_speed(seen - scale.circumscribed - scale.cell));
            bearing += weave::offset(limits, context.time);
        }
    }
    let subgoal = here + direction(bearing) * offset.norm();
    let (distance, nearby) = (path.distance_from(here), nearby(context, perception));
    let mut decision = steer(&Guidance { subgoal: context.soon.to_body(subgoal), distance, speed, nearby });
    decision.subgoal = Some(subgoal);
    decision
}
