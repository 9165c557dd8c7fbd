//! Layouts for small sites, judged by sampling the bodies along every trip.

mod checking;
mod making;
mod sites;

use sites::*;
use wayfold_fleet::grid_planner::*;
use wayfold_fleet::{Brief, LaneGraph, Layout, Terminal, Trip, Vehicle, Workplace};

/// A car that goes only forwards, with two carts.
fn train() -> Robot {
    let cart = Trailer { hitch: -0.45, length: 1.5, max_angle: 1.2, footprint: rectangle(0.4, 1.0, 0.4) };
    steered(false).with_trailer(cart.clone()).and_then(|it| it.with_trailer(cart)).unwrap()
}

fn area(low: [f64; 2], high: [f64; 2]) -> Field {
    Field::builder().obstacle(Obstacle::rectangle(low.into(), high.into())).build().unwrap()
}

/// Stations at x, y and degrees.
fn brief(robot: &Robot, poses: &[[f64; 3]]) -> Brief {
    let station = |(i, &[x, y, degrees]): (usize, &[f64; 3])| {
        Workplace::new(&format!("s{i}"), Pose::new(x, y, degrees.to_radians()))
    };
    Brief::new(vec![Vehicle::new("own", robot.clone())], poses.iter().enumerate().map(station).collect())
}

fn poses(segments: &[Segment]) -> impl Iterator<Item = Pose> {
    segments.iter().flat_map(|segment| {
        let steps = (segment.length * 10.0) as u16 + 12;
        (0..=steps).map(move |step| segment.pose_at(f64::from(step) / f64::from(steps)))
    })
}

/// Every trip of a vehicle, once each is seen to join its stations and to be clear.
#[track_caller]
fn trips(site: &Site, brief: &Brief, layout: &Layout, vehicle: usize) -> Vec<Trip> {
    let Vehicle { kind, robot } = &brief.vehicles[vehicle];
    let graph = LaneGraph::new(site, robot, layout, vehicle).unwrap();
    assert_eq!(graph.faults(), []);
    let served = || {
        brief
            .stations
            .iter()
            .zip(&layout.stations)
            .filter(|it| it.0.served_by.iter().all(|name| *name == kind.name))
    };
    let mut trips = Vec::new();
    for (from, to) in
        served().flat_map(|from| served().map(move |to| (from, to))).filter(|(from, to)| from != to)
    {
        let trip = graph.trip(&Terminal::from(from.1), &Terminal::from(to.1)).unwrap();
        let all: Vec<_> = poses(&trip.route.segments).collect();
        for (end, station) in [(all[0], from.0), (all[all.len() - 1], to.0)] {
            let miss = end.step_to(&station.pose);
            assert!(miss.position.coords.norm() < 1e-3 && miss.heading.abs() < 1e-3, "{miss:?}");
        }
        assert!(all.iter().all(|&pose| site.field.fits(&robot.footprint, pose, robot.margin - 1e-3)));
        assert_eq!(site.check_route(robot, &trip.route), Ok(()));
        trips.push(trip);
    }
    trips
}
