//! What each kind of vehicle can and cannot do.

use std::f64::consts::{FRAC_PI_2, PI};

use grid_planner::check::Rule;
use grid_planner::{
    Bend, Chassis, Differential, DrivePlanner, PlanError, Pose, Robot, RobotSpec, Site, Trailer,
};

use super::sites::{between, blocks};
use super::{DIFFERENTIAL, car, rectangle, tug};

fn platform() -> Robot {
    Robot::new(RobotSpec { footprint: rectangle(0.8, 0.8, 0.7), chassis: DIFFERENTIAL, ..tug() }).unwrap()
}

#[test]
fn trailers_are_swung_wide_of_a_corner_that_their_tug_would_cut() {
    let (field, alone) = (blocks(&[[-30.0, 1.5, 8.5, 30.0]]), Robot::new(tug()).unwrap().without_reverse());
    let cart = Trailer { hitch: -0.45, length: 2.5, max_angle: 1.2, footprint: rectangle(0.4, 1.8, 0.9) };
    let train =
        alone.clone().with_trailer(cart.clone()).and_then(|it| it.with_trailer(cart.clone())).unwrap();
    let (site, from, to) = (Site::new(&field), Pose::default(), Pose::new(10.0, 12.0, FRAC_PI_2));
    between(&site, &train, from, to);
    assert_eq!(site.check_route(&train, &between(&site, &alone, from, to)).unwrap_err().rule, Rule::Trailer);

    let (stiff, about) =
        (alone.clone().with_trailer(Trailer { max_angle: 0.7, ..cart }).unwrap(), Pose::new(0.0, -4.0, PI));
    let open = blocks(&[]);
    between(&Site::new(&open), &stiff, from, about);
    assert_eq!(
        site.check_route(&stiff, &between(&site, &alone, from, about)).unwrap_err().rule,
        Rule::HitchAngle
    );
}

#[test]
fn an_omnidirectional_robot_slides_down_a_slot_that_it_could_not_turn_in() {
    let field = blocks(&[[-2.0, -1.0, -0.95, 6.0], [0.95, -1.0, 2.0, 6.0]]);
    let (site, omni) = (Site::new(&field), platform().into_omni().unwrap());
    let route = between(&site, &omni, Pose::default(), Pose::new(0.0, 1.0, 0.0));
    assert!(matches!(route.segments[..], [only] if only.bend == Bend::Slide(FRAC_PI_2)), "{route:?}");
    assert_eq!(site.check_route(&platform(), &route).unwrap_err().rule, Rule::Slip);
}

#[test]
fn a_forklift_with_a_lock_of_90_degrees_turns_on_the_spot_and_waits_for_its_wheel() {
    let spec = RobotSpec {
        footprint: rectangle(1.0, 1.0, 0.9),
        chassis: Chassis::Car(car(0.9, 6, 15.0, true)),
        ..tug()
    };
    let (field, robot) = (
        blocks(&[[1.2, -5.0, 5.0, 9.0], [-9.0, -5.0, 5.0, -1.2], [-9.0, 1.0, -1.0, 9.0]]),
        Robot::new(spec).unwrap(),
    );
    let route = between(&Site::new(&field), &robot, Pose::default(), Pose::new(0.0, 0.0, PI));
    assert!(route.length() == 0.0 && route.duration().unwrap() > 3.0);
    let docking = grid_planner::Docking { depart: 0.1, ..Default::default() };
    let ends = [Pose::new(-0.1, 0.0, 0.0), Pose::new(0.0, 0.0, PI)].map(Into::into);
    let route = super::sites::checked(&Site::new(&field), &robot, &ends, docking);
    assert!((route.steering_time - FRAC_PI_2 / 0.5).abs() < 1e-9, "{route:?}");
}

#[test]
fn reversing_is_slow_or_forbidden_as_the_robot_has_it() {
    let (field, behind) = (blocks(&[]), Pose::new(-0.5, 0.0, 0.0));
    let [free, slow, never] =
        [platform(), platform().with_max_reverse_speed(0.2).unwrap(), platform().without_reverse()];
    let [quick, crawled, turned] =
        [&free, &slow, &never].map(|it| between(&Site::new(&field), it, Pose::default(), behind));
    assert!(crawled.segments[0].reverse && crawled.profile.iter().all(|row| row.speed <= 0.2));
    assert!(turned.segments.iter().all(|segment| !segment.reverse));
    let rules = [slow, never].map(|robot| Site::new(&field).check_route(&robot, &quick).unwrap_err().rule);
    assert_eq!(rules, [Rule::Speed, Rule::Reverse]);
}

#[test]
fn the_acceleration_changes_no_faster_than_the_jerk_allows() {
    let field = blocks(&[[4.0, -1.0, 6.0, 3.0], [8.0, -4.0, 9.0, -1.0]]);
    let steepest = |max_jerk| {
        let chassis =
            Chassis::Differential(Differential { max_turn_rate: 1.0, max_turn_accel: 1.5, max_jerk });
        let robot = Robot::new(RobotSpec { chassis, ..RobotSpec::clone(&platform()) }).unwrap();
        let route = between(&Site::new(&field), &robot, Pose::new(0.0, 0.0, 2.0), Pose::new(14.0, 0.0, 1.0));
        let mut phases = vec![(0.0, 0.0)];
        for [a, b] in route.profile.array_windows() {
            let duration = 2.0 * (b.distance - a.distance) / (a.speed + b.speed);
            phases.push((phases[phases.len() - 1].0 + duration, (b.speed - a.speed) / duration));
        }
        // The acceleration goes in small steps, so it is compared a quarter of a second apart.
        let accel = |time: f64| phases.get(phases.partition_point(|it| it.0 < time)).map_or(0.0, |it| it.1);
        (0..3000)
            .map(|i| f64::from(i) / 100.0)
            .map(|time| (accel(time + 0.25) - accel(time)).abs() / 0.25)
            .fold(0.0, f64::max)
    };
    assert!(steepest(Some(0.6)) < 0.6 * 1.15 && steepest(None) > 1.9, "{}", steepest(Some(0.6)));
}

fn cart(max_angle: f64) -> Trailer {
    Trailer { hitch: -0.45, length: 1.8, max_angle, footprint: rectangle(0.4, 1.3, 0.8) }
}

#[test]
fn a_train_that_would_fold_at_the_lock_turns_round_without_a_long_search() {
    let robot = Robot::new(tug()).unwrap().without_reverse();
    let train = (0..3).try_fold(robot, |robot, _| robot.with_trailer(cart(1.0))).unwrap();
    let (site, about) = (Site::new(&blocks(&[])), Pose::new(0.0, 0.0, PI));
    let route =
        DrivePlanner::on(site.clone(), &train).with_budget(2000).route(Pose::default(), about).unwrap();
    assert_eq!(site.check_route(&train, &route), Ok(()));
}

#[test]
fn a_trailer_may_not_swing_into_its_tractor() {
    assert_eq!(Robot::new(tug()).unwrap().with_trailer(cart(2.0)).unwrap_err().field, "max_angle");
}

#[test]
fn the_search_gives_up_soon_where_only_the_inner_disc_gets_through() {
    // A dog-leg, 1.2 m wide, joins two open halves of a hall.
    let walls =
        [[-2.0, -40.0, 2.0, -0.6], [0.6, -1.0, 2.0, 2.4], [-2.0, 0.6, -0.6, 4.0], [-2.0, 3.6, 2.0, 40.0]];
    let hall = [
        [-41.0, -41.0, 41.0, -40.0],
        [-41.0, 40.0, 41.0, 41.0],
        [-41.0, -41.0, -40.0, 41.0],
        [40.0, -41.0, 41.0, 41.0],
    ];
    let planner =
        DrivePlanner::new(&blocks(&[walls, hall].concat()), &Robot::new(tug()).unwrap().without_reverse());
    let answer = planner.with_budget(30_000).route(Pose::new(-8.0, 0.0, 0.0), Pose::new(8.0, 3.0, 0.0));
    assert_eq!(answer, Err(PlanError::NoDrivableRoute { stop: 0 }));
}
