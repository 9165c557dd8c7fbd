use wayfold_fleet::grid_planner::check::Rule;
use wayfold_fleet::grid_planner::*;
use wayfold_fleet::{Access, Fault, Lane, LaneGraph, Layout, Node, Rotation, Station, Terminal, VehicleType};

use crate::{area, car, hall, rover};

/// Straight lanes between places, with a station at the first and at the last.
fn drawn(places: &[[f64; 2]], edges: &[[usize; 2]], rotation: Rotation) -> Layout {
    let node = |place: &[f64; 2]| Node {
        id: format!("{place:?}"),
        position: (*place).into(),
        heading: None,
        is_waiting_place: false,
    };
    let nodes: Vec<_> = places.iter().map(node).collect();
    let lane = |&ends: &[usize; 2]| {
        let [from, to] = ends.map(|end| nodes[end].position);
        let segments = vec![Segment::line(from, (to.y - from.y).atan2(to.x - from.x), (to - from).norm())];
        let access =
            vec![Access { vehicle_type: 0, max_speed: None, max_turn_rate: None, rotation: [rotation; 2] }];
        Lane { id: format!("{ends:?}"), ends, segments, is_sampled: true, single_lane: None, access }
    };
    let stations = [0, places.len() - 1].map(|node| Station {
        name: node.to_string(),
        nodes: vec![node],
        heading: None,
    });
    Layout {
        vehicle_types: vec![VehicleType::default()],
        lanes: edges.iter().map(lane).collect(),
        stations: stations.to_vec(),
        nodes,
    }
}

fn trip_length(graph: &LaneGraph<'_>, layout: &Layout) -> Option<f64> {
    graph
        .trip(&Terminal::from(&layout.stations[0]), &Terminal::from(&layout.stations[1]))
        .map(|trip| trip.route.length())
}

#[test]
fn a_lane_through_a_post_is_named_and_driven_round() {
    let (site, robot) = (hall([20.0, 10.0], &[[9.0, 1.5, 10.0, 2.5]]), rover(0.45, 0.3));
    let layout = drawn(
        &[[2.0, 2.0], [10.0, 8.0], [18.0, 2.0]],
        &[[0, 2], [0, 1], [1, 2], [2, 1], [1, 0]],
        Rotation::Both,
    );
    let graph = LaneGraph::new(&site, &robot, &layout, 0).unwrap();
    assert!(
        matches!(graph.faults()[..], [Fault::Lane { lane: 0, violation }] if violation.rule == Rule::Collision)
    );
    assert_eq!(trip_length(&graph, &layout), Some(20.0));
}

#[test]
fn a_turn_needs_room_and_leave_and_a_vehicle_that_can_make_it() {
    let corner = |rotation| drawn(&[[2.0, 1.0], [8.0, 1.0], [8.0, 7.0]], &[[0, 1], [1, 2]], rotation);
    let judge = |site: &Site, robot: &Robot, rotation| {
        let layout = corner(rotation);
        let graph = LaneGraph::new(site, robot, &layout, 0).unwrap();
        (graph.faults()[0], trip_length(&graph, &layout))
    };
    let (open, tight) = (hall([12.0, 10.0], &[]), hall([12.0, 10.0], &[[8.52, 0.0, 9.0, 2.0]]));
    let no_way_back = Fault::Unjoined { station: 1, other: 0, is_reached: true };
    assert_eq!(judge(&open, &rover(0.45, 0.3), Rotation::Left), (no_way_back, Some(12.0)));
    assert_eq!(judge(&open, &rover(0.45, 0.3), Rotation::None), (Fault::DeadEnd { lane: 0 }, None));
    assert_eq!(judge(&open, &car(), Rotation::Both), (Fault::DeadEnd { lane: 0 }, None));
    assert!(matches!(
        judge(&tight, &rover(0.45, 0.3), Rotation::Both),
        (Fault::Turn { lanes: [0, 1], .. }, None)
    ));
}

#[test]
fn the_limits_of_zones_and_of_lanes_both_bind() {
    let (mut site, robot) = (hall([20.0, 4.0], &[]), rover(0.45, 0.3));
    site.speed_zones
        .push(SpeedZone { area: area([8.0, 0.0], [12.0, 4.0]), limit: SpeedLimit::MetresASecond(0.4) });
    let mut layout = drawn(&[[2.0, 2.0], [18.0, 2.0]], &[[0, 1], [1, 0]], Rotation::Both);
    layout.lanes[0].access[0].max_speed = Some(SpeedLimit::Percent(25.0));
    let graph = LaneGraph::new(&site, &robot, &layout, 0).unwrap();
    assert_eq!(graph.faults(), [Fault::TooFast { lane: 1, limit: 0.4 }]);
    let trip =
        graph.trip(&Terminal::from(&layout.stations[0]), &Terminal::from(&layout.stations[1])).unwrap();
    let fastest = trip.route.profile.iter().map(|row| row.speed).fold(0.0, f64::max);
    assert!((fastest - 0.3).abs() < 1e-9, "{fastest}");
}
