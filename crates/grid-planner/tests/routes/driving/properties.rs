//! Over worlds and vehicles: whatever is returned is clear, joined, of the series and within limits.

use std::f64::consts::PI;

use grid_planner::{
    Bend, Car, Chassis, DrivePlanner, Footprint, PlanError, Planner, Point, Robot, RobotSpec, Route,
    Smoothing, Stop,
};
use proptest::prelude::*;

use super::judge::Judge;
use super::{DIFFERENTIAL, car, rectangle};
use crate::properties::seeded;
use crate::world::{Placement, World, continuous, lattice};

fn robots() -> impl Strategy<Value = RobotSpec> {
    let notched = [(-0.1, -0.2), (0.5, -0.2), (0.5, -0.1), (0.2, 0.0), (0.5, 0.15), (-0.1, 0.3)];
    let footprint = prop_oneof![
        4 => (0.0..0.3, 0.2..0.9, 0.2..0.7).prop_map(|(rear, front, width)| rectangle(rear, front, width)),
        1 => (0.1..0.5).prop_map(|radius| Footprint::disc(radius).unwrap()),
        1 => Just(Footprint::polygon(notched.map(|(x, y)| Point::new(x, y))).unwrap()),
    ];
    let series = prop::sample::select(vec![(7, 5.0), (1, 30.0), (2, 22.5), (4, 10.0), (60, 0.5), (5, 15.0)]);
    let cars = (0.2..0.8, series, prop::bool::weighted(0.8), 0.1..3.0).prop_map(
        |(wheelbase, (notches, step), reverse, steer_rate)| {
            Chassis::Car(Car { steer_rate, ..car(wheelbase, notches, step, reverse) })
        },
    );
    let margin = prop_oneof![Just(0.0), Just(0.05), 0.0..0.2];
    (footprint, margin, 0.3..3.0, 0.2..2.0, prop_oneof![3 => cars, 1 => Just(DIFFERENTIAL)]).prop_map(
        |(footprint, margin, max_speed, max_accel, chassis)| RobotSpec {
            footprint,
            margin,
            max_speed,
            max_accel,
            delay: 0.0,
            chassis,
        },
    )
}

fn headings() -> impl Strategy<Value = Vec<Option<f64>>> {
    let heading = prop_oneof![-PI..PI, (0..4).prop_map(|quarter| f64::from(quarter) * PI / 2.0)];
    prop::collection::vec(prop::option::weighted(0.8, heading), 8)
}

/// Each transition is of one notch, and has an arc or a line on both sides.
pub fn goes_notch_by_notch(route: &Route, car: &Car) -> bool {
    let is_transition = |bend: Bend| matches!(bend, Bend::Transition { .. });
    let is_one_notch = |bend: Bend| match bend {
        Bend::Transition { steer: [a, b], .. } => ((b - a).abs() - car.steer_step).abs() < 1e-9,
        _ => true,
    };
    route.segments.iter().all(|segment| is_one_notch(segment.bend))
        && route.segments.array_windows().all(|[a, b]| {
            !(is_transition(a.bend) && is_transition(b.bend))
                && (a.curvature()[1] - b.curvature()[0]).abs() < 1e-9
        })
}

fn is_drivable(
    world: &World,
    spec: &RobotSpec,
    headings: &[Option<f64>],
    smoothing: Smoothing,
) -> Result<(), TestCaseError> {
    let (field, robot, judge) = (
        world.shapes.field(Placement::NONE),
        Robot::new(spec.clone()).unwrap(),
        Judge::new(&world.shapes, spec),
    );
    let planner = DrivePlanner::new(&field, &robot).with_smoothing(smoothing);
    let stops = world.places.iter().zip(headings).map(|(&position, &heading)| Stop { position, heading });
    let stops: Vec<_> = stops.filter(|stop| field.clearance(stop.position) > 0.3).collect();
    for trip in stops.windows(2).take(2).chain(stops.windows(3).last()) {
        let (from, to) = (trip[0], trip[trip.len() - 1]);
        match planner.route_through(trip) {
            Ok(route) => {
                let fault = judge.drive_clear(&route, from, to).err();
                prop_assert!(fault.is_none(), "{trip:?}: {fault:?}");
                prop_assert_eq!(
                    grid_planner::check::route(&field, &robot, &[], &route),
                    Ok(()),
                    "{:?}",
                    trip
                );
                let visits = |stop: &Stop| {
                    route
                        .points(1e-4)
                        .array_windows()
                        .any(|&[a, b]| crate::oracle::distance_to(stop.position, [a, b]) < 1e-3)
                };
                prop_assert!(route.length() == 0.0 || trip.iter().all(visits), "{trip:?} misses a stop");
                if let (Chassis::Car(car), Smoothing::Thesis) = (spec.chassis, smoothing) {
                    prop_assert!(goes_notch_by_notch(&route, &car), "{trip:?}: {:?}", route.segments);
                }
            }
            // A disc round the whole body can go wherever it fits, so there would be a way for the body too.
            Err(PlanError::NoRoute { stop }) => {
                let outer = Planner::new(&field, spec.footprint.reach() + spec.margin).unwrap();
                prop_assert!(outer.route(trip[stop].position, trip[stop + 1].position).is_err(), "{trip:?}");
            }
            Err(PlanError::NoDrivableRoute { .. }) => {
                prop_assert!(spec.chassis != DIFFERENTIAL || spec.footprint.radius() == 0.0, "{trip:?}");
            }
            Err(PlanError::Blocked { stop, .. }) => {
                let pose = grid_planner::Pose {
                    position: trip[stop].position,
                    heading: trip[stop].heading.unwrap_or(0.0),
                };
                prop_assert!(judge.clearance(pose) < spec.margin + 1e-4, "{trip:?}");
            }
            Err(other) => prop_assert!(false, "{trip:?}: {other}"),
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn swept_routes_can_be_driven(world in prop_oneof![lattice(), continuous()], robot in robots(), headings in headings()) {
        is_drivable(&world, &robot, &headings, Smoothing::Swept)?;
    }

    #[test]
    fn the_thesis_routes_can_be_driven_a_notch_at_a_time(world in continuous(), robot in robots(), headings in headings()) {
        is_drivable(&world, &robot, &headings, Smoothing::Thesis)?;
    }
}
