//! Cutting shapes down to a box, in `f64`. A close view puts most of a map millions of pixels away, which would
//! swell an SVG and be too coarse for a rasteriser's `f32`.
//!
//! This is Sutherland-Hodgman clipping, used on open lines too. The parts that were outside end up along the box's
//! sides.

use wayfold_geom::{Bounds, Edge, Point, is_finite};

use crate::Shape;

/// The part of `shape` that is in `area`, if any. Points that are not finite are left out.
pub fn clipped(shape: Shape, area: Bounds) -> Option<Shape> {
    let cut_all = |runs: Vec<Vec<Point>>, cut: fn(Vec<Point>, Bounds) -> Vec<Point>| {
        let runs: Vec<_> = runs.into_iter().map(|run| cut(run, area)).filter(|run| run.len() > 1).collect();
        (!runs.is_empty()).then_some(runs)
    };
    match shape {
        Shape::Lines(lines) => cut_all(lines, cut_line).map(Shape::Lines),
        Shape::Rings(rings) => cut_all(rings, cut_ring).map(Shape::Rings),
        Shape::Circle { center, radius } => {
            let is_real = is_finite(center) && radius.is_finite() && radius > 0.0;
            (is_real && area.grown(radius).contains(center)).then_some(shape)
        }
    }
}

fn cut_line(line: Vec<Point>, area: Bounds) -> Vec<Point> {
    cut(line, area, |_| None)
}

fn cut_ring(ring: Vec<Point>, area: Bounds) -> Vec<Point> {
    cut(ring, area, |ring| ring.last().copied())
}

fn cut(mut run: Vec<Point>, area: Bounds, before_first: fn(&[Point]) -> Option<Point>) -> Vec<Point> {
    run.retain(|&point| is_finite(point));
    if run.iter().all(|&point| area.contains(point)) {
        return run;
    }
    for axis in 0..2 {
        run = keep_inside(&run, before_first(&run), |point| point[axis] - area.min[axis]);
        run = keep_inside(&run, before_first(&run), |point| area.max[axis] - point[axis]);
    }
    run
}

/// The run within the half plane where `depth` is not negative.
fn keep_inside(run: &[Point], mut before: Option<Point>, depth: impl Fn(Point) -> f64) -> Vec<Point> {
    let mut kept = Vec::new();
    for &point in run {
        let is_inside = depth(point) >= 0.0;
        if let Some(before) = before.filter(|&before| (depth(before) >= 0.0) != is_inside) {
            kept.push(Edge::new(before, point).at(depth(before) / (depth(before) - depth(point))));
        }
        if is_inside {
            kept.push(point);
        }
        before = Some(point);
    }
    kept
}
