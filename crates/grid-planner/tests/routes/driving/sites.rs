//! What a site asks of a route: aisles, zones, via points and docking.

use std::f64::consts::{FRAC_PI_2, PI};
use std::ops::ControlFlow;

use grid_planner::check::Rule;
use grid_planner::{
    Docking, DrivePlanner, Field, Keepout, Obstacle, OneWayZone, PlanError, Point, Pose, Robot, RobotSpec,
    Route, Site, SpeedLimit, SpeedZone, Stop, Workspace,
};

use super::{DIFFERENTIAL, rectangle, tug};

pub fn blocks(boxes: &[[f64; 4]]) -> Field {
    let block = |&[a, b, c, d]: &[f64; 4]| Obstacle::rectangle(Point::new(a, b), Point::new(c, d));
    Field::builder().obstacles(boxes.iter().map(block)).build().unwrap()
}

fn robots() -> [Robot; 2] {
    let rover = RobotSpec { footprint: rectangle(0.4, 0.4, 0.6), chassis: DIFFERENTIAL, ..tug() };
    [tug(), rover].map(|spec| Robot::new(spec).unwrap())
}

/// A route that passes `check`.
pub fn checked(site: &Site, robot: &Robot, stops: &[Stop], docking: Docking) -> Route {
    let route = DrivePlanner::on(site.clone(), robot).docking_route(stops, docking).unwrap();
    assert_eq!(site.check_route(robot, &route), Ok(()));
    route
}

pub fn between(site: &Site, robot: &Robot, from: Pose, to: Pose) -> Route {
    checked(site, robot, &[from.into(), to.into()], Docking::default())
}

fn points(route: &Route) -> Vec<Point> {
    route.segments.iter().flat_map(|it| (0..20).map(|i| it.pose_at(f64::from(i) / 20.0).position)).collect()
}

#[test]
fn a_slow_or_one_way_aisle_is_avoided_and_an_open_one_is_not() {
    let field = blocks(&[[-8.0, 0.0, 8.0, 5.0], [-30.0, -5.0, 30.0, -4.0], [-30.0, 9.0, 30.0, 10.0]]);
    let (area, from, to) =
        (blocks(&[[-8.0, -4.5, 8.0, 0.0]]), Pose::new(-13.0, -2.0, 0.0), Pose::new(13.0, -2.0, 0.0));
    let slow =
        [0.2, 1.4].map(|speed| [SpeedZone { area: area.clone(), limit: SpeedLimit::MetresASecond(speed) }]);
    let one_way = [PI, 0.0].map(|direction| [OneWayZone { area: area.clone(), direction }]);
    for (robot, is_open) in robots().iter().flat_map(|robot| [(robot, false), (robot, true)]) {
        let mut sites = [(); 2].map(|()| Site::new(&field));
        (sites[0].speed_zones, sites[1].one_way) =
            (slow[usize::from(is_open)].to_vec(), one_way[usize::from(is_open)].to_vec());
        for (site, rule) in sites.into_iter().zip([Rule::SpeedZone, Rule::OneWay]) {
            let route = between(&site, robot, from, to);
            assert_eq!(points(&route).iter().all(|point| point.y < 0.0), is_open, "{rule:?}");
            let heedless = between(&Site::new(&field), robot, from, to);
            assert!(is_open || site.check_route(robot, &heedless).unwrap_err().rule == rule);
        }
    }
}

#[test]
fn a_zone_binds_the_fastest_corner_in_a_bend_and_on_the_spot() {
    let (field, limit) = (blocks(&[]), SpeedLimit::MetresASecond(0.3));
    let (zones, mut site) =
        ([SpeedZone { area: blocks(&[[-30.0, -30.0, 30.0, 30.0]]), limit }], Site::new(&field));
    site.speed_zones = zones.to_vec();
    for (robot, to) in robots().iter().zip([Pose::new(0.0, 5.0, PI), Pose::new(0.0, 0.0, 3.0)]) {
        let route = between(&site, robot, Pose::default(), to);
        let way_of = |&corner: &Point| {
            let places = route
                .segments
                .iter()
                .flat_map(|it| (0..=50).map(move |i| it.pose_at(f64::from(i) / 50.0).to_world(corner)));
            places.collect::<Vec<_>>().array_windows().map(|[a, b]| (b - a).norm()).sum::<f64>()
        };
        let longest = robot.footprint.corners().iter().map(way_of).fold(0.0, f64::max);
        assert!(longest / route.duration().unwrap() < 0.3 && longest > 1.1 * route.length(), "{longest}");
    }
}

#[test]
fn the_middle_of_an_aisle_is_kept_and_its_corners_are_given_room() {
    let field = blocks(&[[0.0, -20.0, 20.0, -1.4], [0.0, 1.4, 20.0, 20.0]]);
    for robot in robots() {
        let route = between(
            &Site::new(&field),
            &robot,
            Pose::new(-4.0, 9.0, -FRAC_PI_2),
            Pose::new(24.0, 9.0, FRAC_PI_2),
        );
        let off = points(&route)
            .iter()
            .filter(|it| (6.0..14.0).contains(&it.x))
            .map(|it| it.y.abs())
            .reduce(f64::max);
        assert!(off.unwrap() < 0.1, "{off:?}");
        assert!(route.segments.iter().all(|it| field.sweeps_clear(&robot.footprint, it, robot.margin + 0.1)));
    }
}

#[test]
fn the_nearer_side_sets_the_speed() {
    let ([robot, _], field) = (robots(), blocks(&[[-5.0, -2.0, 25.0, -0.55]]));
    let top_speed = |planner: DrivePlanner| {
        let beside = (0..=20).map(|x| Pose::new(f64::from(x), 0.0, 0.0).into()).collect::<Vec<_>>();
        planner.route_through(&beside).unwrap().profile.iter().map(|row| row.speed).fold(0.0, f64::max)
    };
    assert!(top_speed(DrivePlanner::new(&field, &robot)) < 0.7);
    assert_eq!(top_speed(DrivePlanner::new(&field, &robot).with_preferred_clearance(0.04)), 1.5);
}

#[test]
fn via_points_are_planned_together_and_may_have_headings() {
    let ([robot, _], field) = (robots().map(Robot::without_reverse), blocks(&[]));
    let wobbling = [0.0, 0.03, 0.0, 0.04, 0.0, -0.02, 0.0]
        .into_iter()
        .zip(0..)
        .map(|(y, x)| Point::new(f64::from(x), y).into());
    let mut stops: Vec<Stop> = wobbling.collect();
    stops[0].heading = Some(0.0);
    assert!(checked(&Site::new(&field), &robot, &stops, Docking::default()).length() < 6.05);

    let via = Pose::new(8.0, 0.0, FRAC_PI_2);
    let route = checked(
        &Site::new(&field),
        &robot,
        &[stops[0], via.into(), Point::new(16.0, 0.0).into()],
        Docking::default(),
    );
    let is_at_via =
        |pose: Pose| (pose.position - via.position).norm() + (pose.heading - via.heading).abs() < 1e-3;
    let poses = route.segments.iter().flat_map(|it| (0..=4000).map(|i| it.pose_at(f64::from(i) / 4000.0)));
    assert!(poses.into_iter().any(is_at_via));
}

#[test]
fn a_departure_and_an_approach_are_straight_or_refused() {
    let (field, ends) = (
        blocks(&[[9.0, 9.0, 11.0, 10.0]]),
        [Pose::default(), Pose::new(10.0, 4.0, FRAC_PI_2)].map(Stop::from),
    );
    for (robot, [depart, approach]) in
        robots().iter().flat_map(|robot| [(robot, [2.0, 1.5]), (robot, [-1.0, -1.5])])
    {
        let route =
            checked(&Site::new(&field), robot, &ends, Docking { depart, approach, ..Docking::default() });
        for (line, travel) in
            [(route.segments[0], depart), (route.segments[route.segments.len() - 1], approach)]
        {
            assert_eq!((line.curvature(), line.reverse), ([0.0; 2], travel < 0.0));
            assert!(line.length > travel.abs() - 1e-6);
        }
        let far = DrivePlanner::new(&field, robot)
            .docking_route(&ends, Docking { approach: -5.0, ..Docking::default() });
        assert_eq!(far, Err(PlanError::NoStraight { stop: 1, travel: -5.0 }));
    }
}

#[test]
fn a_goals_tolerance_saves_a_manoeuvre_and_frees_a_blocked_goal() {
    let ([robot, _], field) = (robots(), blocks(&[[5.0, 5.0, 15.0, 6.0]]));
    let docking = Docking { tolerance: 0.1, heading_tolerance: 0.05, ..Docking::default() };
    let to = |goal: Pose, docking| {
        DrivePlanner::new(&field, &robot).docking_route(&[Pose::default().into(), goal.into()], docking)
    };
    let (aside, blocked) = (Pose::new(0.3, 0.08, 0.03), Pose::new(10.0, 4.55, 0.0));
    assert!(
        to(aside, docking).unwrap().length() < 0.31 && to(aside, Docking::default()).unwrap().length() > 1.0
    );
    assert!(matches!(to(blocked, Docking::default()), Err(PlanError::Blocked { stop: 1, .. })));
    assert!((to(blocked, docking).unwrap().segments.last().unwrap().end() - blocked.position).norm() <= 0.1);
}

#[test]
fn a_start_just_inside_a_keep_out_is_left_and_one_deep_inside_is_blocked() {
    let (zones, solid, [_, robot]) = (blocks(&[[4.0, 0.2, 6.0, 3.0]]), blocks(&[]), robots());
    let (mut site, goal) = (Site::new(&zones), Pose::new(10.0, -2.0, 0.0));
    site.keepout = Some(Keepout { zones: zones.clone(), solid: solid.clone() });
    let route = between(&site, &robot, Pose::new(5.0, 0.0, 0.0), goal);
    assert!(
        route.escape > 0.3 && route.profile.iter().all(|row| row.distance > route.escape || row.speed < 0.23)
    );
    assert_eq!(Site::new(&zones).check_route(&robot, &route).unwrap_err().rule, Rule::Collision);

    let through =
        between(&Site::new(&solid), &robot, Pose::new(5.0, 0.0, FRAC_PI_2), Pose::new(5.0, 6.0, FRAC_PI_2));
    assert_eq!(site.check_route(&robot, &through).unwrap_err().rule, Rule::Collision);
    let deep = DrivePlanner::on(site, &robot).route(Pose::new(5.0, 0.8, 0.0), goal);
    assert!(matches!(deep, Err(PlanError::Blocked { stop: 0, .. })));
}

#[test]
fn a_query_gives_the_same_route_in_steps_and_can_be_stopped() {
    let street = [[-20.0, -2.0, 20.0, -1.3], [-20.0, 1.3, 20.0, 2.0]];
    let (field, [robot, _], ends) =
        (blocks(&street), robots(), [Pose::default(), Pose::new(0.0, 0.0, PI)].map(Stop::from));
    let planner = DrivePlanner::new(&field, &robot);
    let (mut planning, mut runs) = (planner.begin(&ends, Docking::default()), 0);
    while planning.run(7).is_none() {
        runs += 1;
    }
    assert!(runs > 10 && planning.into_answer().unwrap() == planner.route_through(&ends).unwrap());
    assert_eq!(
        DrivePlanner::new(&field, &robot).with_budget(20).route_through(&ends),
        Err(PlanError::Stopped)
    );
    assert_eq!(
        planner.with_observer(|_| ControlFlow::Break(())).route_through(&ends),
        Err(PlanError::Stopped)
    );
}

#[test]
fn a_workspace_plans_on_the_field_as_it_is_now() {
    let (mut hall, [robot, _]) = (Workspace::new(Field::builder()).unwrap(), robots());
    let length = |hall: &Workspace| {
        hall.drive_planner(&robot).route(Pose::default(), Pose::new(20.0, 0.0, 0.0)).unwrap().length()
    };
    let pallet = hall.add(Obstacle::rectangle(Point::new(9.0, -2.0), Point::new(11.0, 2.0))).unwrap();
    assert!(length(&hall) > 20.5);
    hall.remove(pallet).unwrap();
    assert!((length(&hall) - 20.0).abs() < 1e-9);
}
