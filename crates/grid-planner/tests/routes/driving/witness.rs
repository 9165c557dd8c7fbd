//! A random vehicle is driven at random, and walls are built round its track. So a route exists, and its length is known.

use grid_planner::{
    Bend, Car, Chassis, DrivePlanner, Field, Frame, HitchAngles, Point, Pose, Raster, Robot, RobotSpec,
    Segment, Trailer, check,
};
use proptest::prelude::*;

use super::{DIFFERENTIAL, car, rectangle, tug};
use crate::properties::seeded;

/// In metres: the raster's cell, and the room that it leaves beyond the margin.
const CELL: f64 = 0.08;
const ROOM: f64 = 0.2;

fn robots() -> impl Strategy<Value = Robot> {
    let body = (0.1..0.9, 0.8..1.6, 0.6..1.1).prop_map(|(rear, front, width)| rectangle(rear, front, width));
    let steering = prop::sample::select(vec![(7, 5.0), (3, 15.0), (16, 5.0), (6, 15.0)]);
    (body, 0.7..1.4, steering, any::<bool>(), 0..7).prop_map(
        |(footprint, wheelbase, (notches, step), reverse, kind)| {
            let (steering, rear) = (car(wheelbase, notches, step, reverse), footprint.bounds().min.x);
            let robot =
                |chassis| Robot::new(RobotSpec { footprint: footprint.clone(), chassis, ..tug() }).unwrap();
            let cart = Trailer {
                hitch: rear - 0.1,
                length: 1.2,
                max_angle: 1.25,
                footprint: rectangle(0.3, 0.7, 0.7),
            };
            match kind {
                0 if reverse => robot(DIFFERENTIAL),
                0 => robot(DIFFERENTIAL).without_reverse(),
                1 => robot(DIFFERENTIAL).into_omni().unwrap(),
                2 => robot(Chassis::Car(car(wheelbase + 0.5, 7, 5.0, false))).with_trailer(cart).unwrap(),
                3 => robot(Chassis::Car(Car { steer_step: 0.0, ..steering })),
                _ => robot(Chassis::Car(steering)),
            }
        },
    )
}

/// Each move is a share of the lock, a length, and whether it changes gear.
fn track(robot: &Robot, moves: &[(f64, f64, bool)]) -> Vec<Segment> {
    let (mut segments, mut pose, mut reverse) = (Vec::new(), Pose::default(), false);
    for &(share, length, changes_gear) in moves {
        reverse ^= changes_gear && robot.may_reverse();
        let bends = match robot.car() {
            Some(Car { max_steer, wheelbase, .. }) => {
                let steer = share * max_steer.min(1.3) * if robot.trailers().is_empty() { 1.0 } else { 0.6 };
                let (ramp, curvature) =
                    (|steer| (Bend::Transition { steer, wheelbase }, 0.5), steer.tan() / wheelbase);
                vec![
                    ramp([0.0, steer]),
                    (Bend::Constant(curvature), length.min(1.0 / curvature.abs())),
                    ramp([steer, 0.0]),
                ]
            }
            None => {
                let line = if robot.is_omni() { Bend::Slide(3.0 * share) } else { Bend::Constant(0.0) };
                vec![(Bend::Spin { turn: 1.5 * share, duration: 9.0 }, 0.0), (line, length)]
            }
        };
        for (bend, length) in bends.into_iter().chain([(Bend::Constant(0.0), 0.5)]) {
            let segment = Segment { bend, reverse, ..Segment::line(pose.position, pose.heading, length) };
            pose = segments.push_mut(segment).end_pose();
        }
    }
    segments
}

fn walls_round(robot: &Robot, track: &[Segment]) -> Field {
    const SIDE: usize = 500;
    let (origin, mut is_free, mut angles) =
        (Point::new(-20.0, -20.0), vec![false; SIDE * SIDE], HitchAngles::default());
    let near = robot.margin + ROOM + CELL;
    for segment in track {
        let extent = segment.length + 1.5 * (segment.heading_at(1.0) - segment.heading).abs();
        for [_, step] in robot.towing(angles, extent, 0.08, |at| segment.pose_at(at)) {
            angles = step.angles;
            for (body, pose) in robot.bodies(step.pose, angles) {
                let (axes, cells) = (pose.axes(), |at: f64| {
                    let [low, high] =
                        [-1.0, 1.0].map(|side| ((at + 20.0 + side * (body.reach() + near)) / CELL) as usize);
                    low..=high
                });
                for (x, y) in cells(pose.position.x).flat_map(|x| cells(pose.position.y).map(move |y| (x, y)))
                {
                    let center = origin + Point::new(x as f64 + 0.5, y as f64 + 0.5).coords * CELL;
                    is_free[y * SIDE + x] =
                        is_free[y * SIDE + x] || body.clearance(axes.to_body(center), near) < near;
                }
            }
        }
    }
    let raster = Raster::from_fn(SIDE, SIDE, |cell| !is_free[cell.row * SIDE + cell.column]).unwrap();
    Field::from_raster(&raster, Frame::new(origin, 0.0, CELL).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_track_that_was_driven_is_found_again(
        robot in robots(),
        moves in prop::collection::vec((-1.0..1.0, 0.5..2.5, prop::bool::weighted(0.3)), 2..5),
    ) {
        let track = track(&robot, &moves);
        let (field, length) = (walls_round(&robot, &track), track.iter().map(|it| it.length).sum::<f64>());
        let (start, end) = (Pose::default(), track[track.len() - 1].end_pose());
        for (from, to) in [(start, end)].into_iter().chain(robot.may_reverse().then_some((end, start))) {
            let route = DrivePlanner::new(&field, &robot).route(from, to)?;
            prop_assert_eq!(check::route(&field, &robot, &[], &route), Ok(()));
            let off = route.segments.last().map_or(from, Segment::end_pose).step_to(&to);
            prop_assert!(off.position.coords.norm() + off.heading.abs() < 1e-4, "{off:?}");
            prop_assert!(route.length() < 1.3 * length, "{} for {length}", route.length());
        }
    }
}
