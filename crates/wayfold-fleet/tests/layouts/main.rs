//! Layouts for small sites, judged by sampling the bodies along every trip.

mod checking;
mod making;

use wayfold_fleet::grid_planner::*;
use wayfold_fleet::{Brief, LaneGraph, Layout, Terminal, Trip, Vehicle, Workplace};

fn rectangle(back: f64, front: f64, half: f64) -> Footprint {
    Footprint::polygon([[-back, -half], [front, -half], [front, half], [-back, half]].map(Point::from))
        .unwrap()
}

fn robot(footprint: Footprint, chassis: Chassis) -> Robot {
    Robot::new(RobotSpec { footprint, margin: 0.05, max_speed: 1.2, max_accel: 0.6, delay: 0.0, chassis })
        .unwrap()
}

fn rover(half_length: f64, half_width: f64) -> Robot {
    let limits = Differential { max_turn_rate: 1.0, max_turn_accel: 1.5, max_jerk: None };
    robot(rectangle(half_length, half_length, half_width), Chassis::Differential(limits))
}

fn car() -> Robot {
    steered(true)
}

/// A car that goes only forwards, with two carts.
fn train() -> Robot {
    let cart = Trailer { hitch: -0.45, length: 1.5, max_angle: 1.2, footprint: rectangle(0.4, 1.0, 0.4) };
    steered(false).with_trailer(cart.clone()).and_then(|it| it.with_trailer(cart)).unwrap()
}

fn steered(reverse: bool) -> Robot {
    let [max_steer, steer_step, steer_rate] = [40.0, 8.0, 45.0].map(f64::to_radians);
    let car = Car { wheelbase: 1.0, max_steer, steer_step, steer_rate, max_lateral_accel: 0.7, reverse };
    robot(rectangle(0.3, 1.3, 0.4), Chassis::Car(car))
}

/// A hall from the origin to a corner, with boxes in it.
fn hall([x, y]: [f64; 2], boxes: &[[f64; 4]]) -> Site {
    let boxes = boxes
        .iter()
        .map(|&[left, low, right, high]| Obstacle::rectangle(Point::new(left, low), Point::new(right, high)));
    let floor = Polygon::rectangle(Point::origin(), Point::new(x, y));
    Site::new(&Field::builder().boundary([floor]).obstacles(boxes).build().unwrap())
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
