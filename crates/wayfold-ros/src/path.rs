//! A route that a robot can follow, from another planner's list of poses.
//!
//! A grid planner's path is a staircase with no headings, so it is resampled and smoothed. It moves by a few centimetres.

use wayfold_geom::{Edge, Point, Pose, Route, Segment, direction, heading, wrap};

/// In metres: between the points of a run.
const SPACING: f64 = 0.1;
const SMOOTHING_PASSES: usize = 4;
/// In metres. A longer path is refused.
pub(crate) const LONGEST: f64 = 20_000.0;

/// A path is driven backwards where its poses face against it, if they have headings and it ever changes direction or
/// faces backwards all the way. None if it is too long.
pub(crate) fn route_along(poses: &[Pose]) -> Option<Route> {
    let steps = poses.array_windows().map(|[from, to]| (Edge::new(from.position, to.position), from.heading));
    let steps = Vec::from_iter(steps.filter(|(step, _)| step.length() > 1e-4));
    // Nav2's grid planners leave every heading but the last at 0.
    let has_headings = steps.iter().any(|&(_, heading)| heading != 0.0);
    let is_reverse = |(step, facing): &(Edge, f64)| {
        has_headings && step.step().dot(&direction(*facing)) < -0.7 * step.length()
    };
    let runs = steps.chunk_by(|a, b| a.0.step().dot(&b.0.step()) > -0.7 * a.0.length() * b.0.length());
    let segments = runs.flat_map(|run| {
        arcs(&smoothed(resampled(run)), 2 * run.iter().filter(|step| is_reverse(step)).count() > run.len())
    });
    (steps.iter().map(|(step, _)| step.length()).sum::<f64>() <= LONGEST)
        .then(|| Route::new(segments.collect(), Vec::new()))
}

fn resampled(run: &[(Edge, f64)]) -> Vec<Point> {
    let length: f64 = run.iter().map(|(step, _)| step.length()).sum();
    let spacing = length / (length / SPACING).ceil();
    let (mut points, mut next) = (Vec::new(), 0.0);
    for (step, _) in run {
        while next < step.length() - 1e-6 {
            points.push(step.at(next / step.length()));
            next += spacing;
        }
        next -= step.length();
    }
    points.extend(run.last().map(|(step, _)| step.to));
    points
}

/// The ends stay where they are.
fn smoothed(mut points: Vec<Point>) -> Vec<Point> {
    for _ in 0..SMOOTHING_PASSES {
        let inner = points
            .array_windows()
            .map(|&[before, at, after]| Edge::new(Edge::new(before, after).at(0.5), at).at(0.5));
        let (inner, end) = (Vec::from_iter(inner), points.len() - 1);
        points.splice(1..end, inner);
    }
    points
}

fn arcs(points: &[Point], reverse: bool) -> Vec<Segment> {
    let gear = if reverse { -1.0 } else { 1.0 };
    let facing =
        |at: usize| heading((points[(at + 1).min(points.len() - 1)] - points[at.saturating_sub(1)]) * gear);
    let arc = |at: usize| {
        let length = (points[at + 1] - points[at]).norm().max(1e-6);
        Segment {
            reverse,
            ..Segment::arc(points[at], facing(at), length, gear * wrap(facing(at + 1) - facing(at)) / length)
        }
    };
    (0..points.len() - 1).map(arc).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_joined(route: &Route) {
        for [a, b] in route.segments.array_windows() {
            assert!((a.end() - b.start).norm() < 0.005, "{a:?} {b:?}");
            assert!(
                a.reverse != b.reverse || wrap(a.end_pose().heading - b.heading).abs() < 1e-6,
                "{a:?} {b:?}"
            );
        }
    }

    #[test]
    fn a_staircase_with_no_headings_becomes_a_smooth_way_forwards() {
        let stairs = (0..120).map(|step| Pose::new(-0.05 * f64::from(step), 0.05 * f64::from(step / 3), 0.0));
        let route = route_along(&Vec::from_iter(stairs)).unwrap();
        assert_joined(&route);
        assert!(route.segments[5..55].iter().all(|arc| !arc.reverse && arc.curvature_at(0.0).abs() < 0.3));
    }

    #[test]
    fn a_cusp_changes_the_gear() {
        let on_circle = |turn: f64, y: f64, side: f64| {
            Pose::new(2.0 * turn.sin(), y - side * 2.0 * turn.cos(), side * turn)
        };
        let forth = (0..=20).map(|step| on_circle(0.025 * f64::from(step), 2.0, 1.0));
        let back = (0..20).rev().map(|step| on_circle(0.025 * f64::from(step), 2.0, 1.0));
        let route = route_along(&Vec::from_iter(forth.chain(back))).unwrap();
        assert_joined(&route);
        assert_eq!(
            route
                .segments
                .chunk_by(|a, b| a.reverse == b.reverse)
                .map(|run| run[0].reverse)
                .collect::<Vec<_>>(),
            [false, true]
        );
        assert!(route_along(&[Pose::default(), Pose::new(1e8, 0.0, 0.0)]).is_none());
    }
}
