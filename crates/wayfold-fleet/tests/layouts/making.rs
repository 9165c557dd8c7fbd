use std::f64::consts::PI;

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use wayfold_fleet::grid_planner::*;
use wayfold_fleet::{Cause, Fault, HasTrailers, Lane, LaneGraph, LayoutError, Unjoined, Vehicle, lay_out};

use crate::{area, brief, car, hall, poses, rover, train, trips};

fn passes(lane: &Lane, test: impl Fn(Point) -> bool) -> bool {
    poses(&lane.segments).any(|pose| test(pose.position))
}

#[test]
fn a_wide_aisle_has_two_lanes_that_keep_to_a_side() {
    let site = hall([30.0, 4.0], &[]);
    for keep in [Side::Right, Side::Left] {
        let mut brief = brief(&rover(0.45, 0.3), &[[2.0, 0.7, -90.0], [28.0, 3.3, 90.0]]);
        (brief.keep, brief.waiting_places) = (keep, 0);
        let layout = lay_out(&site, &brief).unwrap();
        trips(&site, &brief, &layout, 0);
        let middle: Vec<_> =
            layout.lanes.iter().filter(|lane| passes(lane, |at| (at.x - 15.0).abs() < 0.1)).collect();
        assert_eq!(middle.len(), 2);
        for lane in middle {
            let to_the_left = (lane.start_pose().position.y - 2.0) * lane.start_pose().heading.cos();
            assert!(
                lane.is_straight() && lane.single_lane.is_none() && to_the_left * keep.sign() > 0.35,
                "{lane:?}"
            );
        }
    }
}

#[test]
fn a_narrow_passage_is_one_section_of_single_lane() {
    let site = hall([30.0, 9.0], &[[10.0, 0.0, 20.0, 4.0], [10.0, 5.1, 20.0, 9.0]]);
    let brief = brief(&rover(0.45, 0.3), &[[2.0, 1.0, 0.0], [28.0, 8.0, 0.0]]);
    let layout = lay_out(&site, &brief).unwrap();
    trips(&site, &brief, &layout, 0);
    let inside: Vec<_> =
        layout.lanes.iter().filter(|lane| passes(lane, |at| (at.x - 15.0).abs() < 2.0)).collect();
    assert!(inside.len() >= 2 && inside[0].single_lane.is_some());
    assert!(inside.iter().all(|lane| lane.single_lane == inside[0].single_lane));
}

#[test]
fn a_street_gives_way_to_the_stations_along_its_side() {
    let (site, robot) = (hall([30.0, 3.0], &[]), rover(0.45, 0.3));
    let brief = brief(&robot, &[[3.0, 0.6, 0.0], [15.0, 0.6, 0.0], [27.0, 0.6, 0.0]]);
    let trips = trips(&site, &brief, &lay_out(&site, &brief).unwrap(), 0);
    let parked = area([14.55, 0.3], [15.45, 0.9]);
    for past in [&trips[1], &trips[4]] {
        assert!(poses(&past.route.segments).all(|it| parked.fits(&robot.footprint, it, robot.margin)));
    }
}

#[test]
fn a_train_gets_round_the_racks_and_a_post_that_only_a_cart_hits_is_found() {
    let rack = [9.0, 7.0, 21.0, 11.0];
    let (site, robot) = (hall([30.0, 18.0], &[rack]), train());
    let brief = brief(&robot, &[[15.0, 1.5, 0.0], [15.0, 16.5, 180.0]]);
    let layout = lay_out(&site, &brief).unwrap();
    let route = trips(&site, &brief, &layout, 0).remove(0).route;

    // The inner edge of the last cart, where it is furthest from the tractor's way.
    let way: Vec<_> = poses(&route.segments).collect();
    let off = |at: &Point| way.iter().map(|it| (it.position - at).norm()).fold(f64::INFINITY, f64::min);
    let timeline = Timeline::new(&route, &robot, way[0]);
    let states = (0..timeline.duration() as u16)
        .map(|second| timeline.at(second.into()))
        .filter(|it| it.distance > 5.0);
    let edges =
        states.map(|it| robot.bodies(it.pose, it.angles).last().unwrap().1.to_world(Point::new(0.0, 0.38)));
    let post = edges.max_by(|a, b| off(a).total_cmp(&off(b))).unwrap();
    let later = hall([30.0, 18.0], &[rack, [post.x - 0.01, post.y - 0.01, post.x + 0.01, post.y + 0.01]]);
    let faults = |robot| LaneGraph::new(&later, robot, &layout, 0).unwrap().faults();
    let tractor = car();
    assert_eq!(faults(&tractor), []);
    assert!(
        matches!(faults(&robot)[0], Fault::Lane { violation, .. } if violation.rule == check::Rule::Trailer)
    );

    let reversing = car().with_trailer(robot.trailers()[0].clone()).unwrap();
    assert_eq!(LaneGraph::new(&site, &reversing, &layout, 0).err(), Some(HasTrailers));
}

#[test]
fn every_trip_ends_with_its_straight_approach() {
    let site = hall([30.0, 14.0], &[]);
    for (robot, approach) in [(rover(0.45, 0.3), 1.5), (car(), -2.0), (car(), 1.0)] {
        let mut brief = brief(
            &robot,
            &[[8.0, 1.6, -90.0 * f64::signum(approach)], [22.0, 12.4, 90.0 * f64::signum(approach)]],
        );
        brief.stations.iter_mut().for_each(|station| station.approach = approach);
        for trip in trips(&site, &brief, &lay_out(&site, &brief).unwrap(), 0) {
            let [first, .., last] = trip.route.segments[..] else { panic!("{trip:?}") };
            for (line, reverse) in [(first, approach > 0.0), (last, approach < 0.0)] {
                assert_eq!(
                    (line.length, line.curvature(), line.reverse),
                    (f64::abs(approach), [0.0; 2], reverse)
                );
            }
        }
    }
}

#[test]
fn zones_set_directions_and_speeds() {
    let mut site = hall([40.0, 14.0], &[[8.0, 5.0, 32.0, 9.0]]);
    site.one_way.push(OneWayZone { area: area([12.0, 0.0], [28.0, 5.0]), direction: PI });
    site.speed_zones
        .push(SpeedZone { area: area([18.0, 9.0], [22.0, 14.0]), limit: SpeedLimit::MetresASecond(0.3) });
    let brief = brief(&rover(0.45, 0.3), &[[2.0, 1.0, 0.0], [38.0, 1.0, 0.0]]);
    let layout = lay_out(&site, &brief).unwrap();
    let trips = trips(&site, &brief, &layout, 0);
    assert!(trips[0].route.length() > trips[1].route.length() + 10.0);
    let is_slow = |lane: &&Lane| lane.access[0].max_speed == Some(SpeedLimit::MetresASecond(0.3));
    let slow: f64 = layout.lanes.iter().filter(is_slow).map(Lane::length).sum();
    assert!((4.9..7.0).contains(&slow), "{slow}");
}

#[test]
fn a_waiting_vehicle_blocks_no_other_lane() {
    let (site, robot) = (hall([40.0, 8.0], &[]), rover(0.45, 0.3));
    let mut brief = brief(&robot, &[[3.0, 1.0, -90.0], [37.0, 7.0, 90.0]]);
    brief.waiting_places = 3;
    let layout = lay_out(&site, &brief).unwrap();
    let waiting: Vec<_> =
        (0..layout.nodes.len()).filter(|&node| layout.nodes[node].is_waiting_place).collect();
    assert_eq!(waiting.len(), 3);
    for node in waiting {
        let pose =
            Pose { position: layout.nodes[node].position, heading: layout.nodes[node].heading.unwrap() };
        let body = Obstacle::polygon(robot.footprint.corners().iter().map(|&corner| pose.to_world(corner)));
        let parked = Field::builder().obstacle(body).build().unwrap();
        let (own, others): (Vec<_>, Vec<_>) = layout.lanes.iter().partition(|lane| lane.ends.contains(&node));
        assert_eq!(own.len(), 2);
        assert!(others.iter().flat_map(|lane| poses(&lane.segments)).all(|it| parked.fits(
            &robot.footprint,
            it,
            0.05
        )));
    }
}

#[test]
fn a_wide_load_goes_round_the_door_that_the_empty_vehicle_takes() {
    let site = hall([24.0, 20.0], &[[11.5, 0.0, 12.5, 2.4], [11.5, 3.5, 12.5, 15.0]]);
    let mut brief = brief(&rover(0.45, 0.3), &[[3.0, 3.0, 0.0], [21.0, 3.0, 0.0]]);
    brief.vehicles.push(Vehicle::new("wide", rover(0.6, 0.6)));
    brief.vehicles.push(Vehicle::new("car", car()));
    let layout = lay_out(&site, &brief).unwrap();
    let lengths = [0, 1, 2].map(|vehicle| trips(&site, &brief, &layout, vehicle)[0].route.length());
    assert!(lengths[0] < 25.0 && lengths[1] > 30.0, "{lengths:?}");
}

#[test]
fn each_station_that_cannot_be_joined_has_its_cause() {
    let site = hall([30.0, 10.0], &[[24.0, 0.0, 24.2, 4.7], [24.0, 5.2, 24.2, 10.0]]);
    let mut brief = brief(
        &rover(0.45, 0.3),
        &[[27.0, 5.0, 0.0], [3.0, 2.0, 0.0], [9.0, 0.2, 0.0], [15.0, 1.0, 90.0], [20.0, 8.0, 0.0]],
    );
    brief.stations[3].approach = 2.0;
    let causes = [(0, Cause::NoWayFrom(4)), (2, Cause::Blocked), (3, Cause::Approach(2.0))];
    let unjoined = causes.map(|(station, cause)| Unjoined { station, vehicle: 0, cause });
    assert_eq!(lay_out(&site, &brief), Err(LayoutError::Unjoined(unjoined.to_vec())));
    brief.stations[1].pose.position.x = -5.0;
    assert_eq!(lay_out(&site, &brief), Err(LayoutError::OutsideMap("s1".into())));
}

#[test]
fn a_change_at_one_end_leaves_the_lanes_at_the_other_as_they_were() {
    let racks =
        [[6.0, 5.0, 24.0, 7.0], [6.0, 11.0, 24.0, 13.0], [30.0, 5.0, 54.0, 7.0], [30.0, 11.0, 54.0, 13.0]];
    let stations = [
        [10.0, 7.7, 0.0],
        [16.0, 1.0, -90.0],
        [20.0, 17.0, 90.0],
        [40.0, 7.7, 0.0],
        [44.0, 1.0, -90.0],
        [49.0, 10.3, 0.0],
    ];
    let west = |racks: &[[f64; 4]], stations: &[[f64; 3]]| {
        let layout = lay_out(&hall([60.0, 18.0], racks), &brief(&rover(0.45, 0.3), stations)).unwrap();
        let own = layout.lanes.into_iter().filter(|lane| !passes(lane, |at| at.x > 24.0));
        own.map(|lane| (lane.id, lane.segments)).collect::<Vec<_>>()
    };
    let before = west(&racks, &stations[..5]);
    assert!(before.len() > 20);
    assert_eq!(west(&[&racks[..], &[[58.5, 16.5, 60.0, 18.0]]].concat(), &stations), before);
}

#[test]
fn stations_among_random_boxes_are_all_joined() {
    let mut random = Pcg64::seed_from_u64(7);
    let mut draw =
        |low: f64, high: f64| low + (high - low) * f64::from(random.next_u32()) / f64::from(u32::MAX);
    for case in 0..8 {
        // Half of the cases have round numbers, where walls and stations line up.
        let snap = |value: f64| if case % 4 < 2 { value.round() } else { value };
        let boxes = [[7.0, 6.0], [19.0, 6.0], [7.0, 15.0], [19.0, 15.0]].map(|[x, y]| {
            let [x, y] = [x, y].map(|it| it + draw(-1.0, 1.0));
            [x, y, x + draw(1.0, 6.0), y + draw(1.0, 3.0)].map(snap)
        });
        let (site, robot) =
            (hall([32.0, 24.0], &boxes), if case % 2 == 0 { rover(0.45, 0.3) } else { car() });
        let places = std::iter::repeat_with(|| {
            [snap(draw(0.0, 32.0)), snap(draw(0.0, 24.0)), 90.0 * snap(draw(-2.0, 2.0))]
        });
        let stations: Vec<_> =
            places.filter(|it| site.field.clearance(Point::new(it[0], it[1])) > 1.6).take(4).collect();
        let brief = brief(&robot, &stations);
        let layout = lay_out(&site, &brief).unwrap_or_else(|error| panic!("case {case}: {error:?}"));
        assert_eq!(trips(&site, &brief, &layout, 0).len(), 12);
    }
}
