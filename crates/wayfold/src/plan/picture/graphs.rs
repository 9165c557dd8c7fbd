//! Curvature, corridor and speed along a robot's route.

use grid_planner::{Field, ProfileRow, Robot, Route, Segment};

use super::corridor::{self, Rung, with_starts};
use crate::draw::{Curve, Graph, Graphs, palette};

pub fn of(robot: &Robot, route: &Route, field: &Field) -> Graphs {
    if route.length() == 0.0 {
        return Graphs::default();
    }
    let segments: Vec<_> = with_starts(route).collect();
    let runs = segments.chunk_by(|a, b| a.1.reverse == b.1.reverse).filter(|run| run[0].1.reverse);
    let length = |run: &[(f64, &Segment)]| run.iter().map(|(_, segment)| segment.length).sum::<f64>();
    let bands: Vec<_> = runs.map(|run| ([run[0].0, run[0].0 + length(run)], palette::REVERSE)).collect();
    let graphs = [curvature(robot, route), widths(field, route), speed(robot, route)];
    Graphs {
        x_name: "Distance along the route in m",
        x_end: route.length(),
        graphs: graphs.map(|graph| Graph { bands: bands.clone(), ..graph }).into(),
    }
}

fn curvature(robot: &Robot, route: &Route) -> Graph {
    let points = with_starts(route).flat_map(|(start, segment)| {
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| (start + segment.length * share, segment.curvature_at(share)))
    });
    let (note, limits) = match robot.car().filter(|_| robot.spin_limits().is_none()) {
        Some(car) => {
            let lock = car.max_steer.tan() / car.wheelbase;
            ("; the lock is dashed", vec![-lock, lock])
        }
        None => ("", Vec::new()),
    };
    let title = format!("Curvature in 1/m, positive to the left{note}");
    Graph { limits, ..Graph::new(&title, [Curve::new("", points)]) }
}

fn widths(field: &Field, route: &Route) -> Graph {
    let rungs: Vec<Rung> = corridor::by_segment(field, route).flatten().collect();
    let curve =
        |name, side: usize| Curve::new(name, rungs.iter().map(|rung| (rung.distance, rung.widths[side])));
    Graph::new("Corridor in m", [curve("left", 0), curve("right", 1)])
}

fn speed(robot: &Robot, route: &Route) -> Graph {
    const PARTS: u8 = 6;
    let between = |&[a, b]: &[ProfileRow; 2]| {
        (0..=PARTS).map(move |part| {
            let speed = a.speed + (b.speed - a.speed) * f64::from(part) / f64::from(PARTS);
            let share = f64::from(part) / f64::from(PARTS) * (a.speed + speed) / (a.speed + b.speed);
            (a.distance + (b.distance - a.distance) * share, speed)
        })
    };
    Graph::of_speed(robot.max_speed, route.profile.array_windows().flat_map(between))
}
