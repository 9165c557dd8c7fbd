//! Makes the short arcs of a drawn curve into transitions, so that a vehicle need not stop to steer between them.

use grid_planner::{Bend, Robot, Segment};
use wayfold_geom::wrap;

/// At each joint, the heading and the curvature are the means of those on its two sides. Each arc becomes two transitions,
/// which meet at the curvature that gives the body its next heading.
pub(crate) fn smoothed(arcs: &[Segment], robot: &Robot) -> Vec<Segment> {
    if arcs.len() < 2 || arcs.iter().any(|arc| !matches!(arc.bend, Bend::Constant(_))) {
        return arcs.to_vec();
    }
    let wheelbase = robot.car().map_or(1.0, |car| car.wheelbase);
    // Rounding in a drawing may ask for more than the lock.
    let lock = robot.car().map_or(f64::INFINITY, |car| car.max_steer);
    let joint = |i: usize| {
        let [a, b] = [i.saturating_sub(1), i.min(arcs.len() - 1)].map(|i| &arcs[i]);
        let [before, after] = [
            a.heading_at(if i == 0 { 0.0 } else { 1.0 }),
            b.heading_at(if i == arcs.len() { 1.0 } else { 0.0 }),
        ];
        // The shorter arc is nearer to the joint, so it counts for more, unless the other is a line.
        let share = if b.curvature()[0] == 0.0 {
            1.0
        } else if a.curvature()[0] == 0.0 {
            0.0
        } else {
            a.length / (a.length + b.length)
        };
        (before + wrap(after - before) * share, a.curvature()[0] * (1.0 - share) + b.curvature()[0] * share)
    };
    // What the lock keeps one arc from turning is left to the next.
    let halves = |reached: &mut f64, (i, arc): (usize, &Segment)| {
        let (heading, [(_, first), (next, last)]) = (*reached, [i, i + 1].map(joint));
        let bend = |curvature: [f64; 2]| Bend::Transition {
            steer: curvature.map(|it| libm::atan(it * wheelbase).clamp(-lock, lock)),
            wheelbase,
        };
        let through = |middle: f64| {
            let out = Segment { heading, length: arc.length / 2.0, bend: bend([first, middle]), ..*arc };
            [
                out,
                Segment { start: out.end(), heading: out.heading_at(1.0), bend: bend([middle, last]), ..out },
            ]
        };
        // The turn is nearly linear in the middle curvature, so two corrections are enough.
        let travel = if arc.reverse { -arc.length } else { arc.length };
        let corrected = |middle: f64| middle + 2.0 * wrap(next - through(middle)[1].heading_at(1.0)) / travel;
        let halves = through(corrected(corrected(arc.curvature()[0])));
        *reached = halves[1].heading_at(1.0);
        Some(halves)
    };
    arcs.iter().enumerate().scan(joint(0).0, halves).flatten().collect()
}

#[cfg(test)]
mod tests {
    use grid_planner::{Chassis, Differential, Footprint, Point, RobotSpec};

    use super::*;

    #[test]
    fn a_line_runs_into_a_bend_without_a_stop_or_a_jump() {
        let chassis =
            Chassis::Differential(Differential { max_turn_rate: 1.0, max_turn_accel: 1.0, max_jerk: None });
        let footprint = Footprint::disc(0.3).unwrap();
        let robot = Robot::new(RobotSpec {
            footprint,
            margin: 0.0,
            max_speed: 1.0,
            max_accel: 1.0,
            delay: 0.0,
            chassis,
        })
        .unwrap();
        let mut arcs = vec![Segment::line(Point::origin(), 0.0, 3.0)];
        for curvature in [0.5, 0.5, 0.7] {
            let end = arcs[arcs.len() - 1].end_pose();
            arcs.push(Segment::arc(end.position, end.heading, 0.04, curvature));
        }
        for [a, b] in smoothed(&arcs, &robot).array_windows() {
            let jump = a.end_pose().step_to(&b.start_pose());
            assert!(
                !a.stops_before(b) && jump.position.coords.norm() < 2e-4 && jump.heading.abs() < 5e-4,
                "{jump:?}"
            );
        }
    }
}
