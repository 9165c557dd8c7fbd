//! A route cut into edges, each with one speed limit that is safe all along it.

use wayfold_control::{Chassis, Robot};
use wayfold_geom::{Bend, Route, Segment};

use crate::write::timeline::{Span, spans};

/// An edge ends before the speeds that its parts allow would differ by more than this factor.
const SPEED_SPREAD: f64 = 1.25;

/// In metres. No vehicle tells the two nodes of a shorter edge apart.
const SHORTEST: f64 = 1e-4;

pub(super) struct OrderEdge {
    pub way: Segment,
    pub speed_limit: f64,
}

pub(super) fn edges(route: &Route, robot: &Robot) -> Vec<OrderEdge> {
    let mut edges = Vec::new();
    for (segment, spans) in spans(route) {
        for Stretch { part: [from, to], slowest, .. } in stretches(&spans) {
            let way = segment.part(from, to);
            edges.push(OrderEdge { way, speed_limit: slowest.min(steady_limit(robot, &way)) });
        }
    }
    edges.retain(|edge| edge.way.length >= SHORTEST);
    edges
}

struct Stretch {
    part: [f64; 2],
    slowest: f64,
    fastest: f64,
}

/// The profile keeps both ends of a span within the span's limit, so the faster end is safe all along it, and is
/// never 0. Braking in time for the next edge is the vehicle's own business.
fn stretches(spans: &[Span]) -> Vec<Stretch> {
    let mut stretches: Vec<Stretch> = Vec::new();
    for &Span { part, speeds } in spans {
        let allowed = speeds[0].max(speeds[1]);
        match stretches.last_mut() {
            Some(last) if last.fastest.max(allowed) <= SPEED_SPREAD * last.slowest.min(allowed) => {
                last.part[1] = part[1];
                (last.slowest, last.fastest) = (last.slowest.min(allowed), last.fastest.max(allowed));
            }
            _ => stretches.push(Stretch { part, slowest: allowed, fastest: allowed }),
        }
    }
    stretches
}

/// The highest speed that the robot could hold all along a segment, whatever its profile does.
fn steady_limit(robot: &Robot, way: &Segment) -> f64 {
    let tightest = way.curvature().into_iter().fold(0.0, |most: f64, curvature| most.max(curvature.abs()));
    let (steering, sharpness) = match way.bend {
        Bend::Transition { steer: [first, last], wheelbase } => {
            let steering = (last - first).abs() / way.length;
            (steering, steering * (1.0 / wheelbase + wheelbase * tightest * tightest))
        }
        _ => (0.0, 0.0),
    };
    robot.max_speed.min(match robot.chassis {
        Chassis::Car(car) => (car.max_lateral_accel / tightest).sqrt().min(car.steer_rate / steering),
        Chassis::Differential(limits) => {
            (limits.max_turn_accel / sharpness).sqrt().min(limits.max_turn_rate / tightest)
        }
    })
}
