//! Makes the short arcs of a drawn curve into transitions, so that a vehicle need not stop to steer between them.

use grid_planner::{Bend, Robot, Segment};

/// At each joint the curvature is the mean of those on its two sides.
pub(crate) fn smoothed(arcs: &[Segment], robot: &Robot) -> Vec<Segment> {
    let wheelbase = robot.car().map_or(1.0, |car| car.wheelbase);
    let steer_before = |i: usize| {
        let [a, b] = [i.saturating_sub(1), i.min(arcs.len() - 1)].map(|i| &arcs[i]);
        let curvature = (a.curvature()[0] * a.length + b.curvature()[0] * b.length) / (a.length + b.length);
        libm::atan(curvature * wheelbase)
    };
    let smooth = |(i, &arc): (usize, &Segment)| match (arc.bend, [i, i + 1].map(steer_before)) {
        (Bend::Constant(_), steer) if steer[0] != steer[1] => {
            Segment { bend: Bend::Transition { steer, wheelbase }, ..arc }
        }
        _ => arc,
    };
    arcs.iter().enumerate().map(smooth).collect()
}
