//! Thin beams. Each obstacle is painted onto the beams that it spans, so a scan costs about as much as it shows.

use std::f64::consts::TAU;
use std::ops::Range;

use wayfold_geom::{Point, Vector, cross, rough_heading};

use super::from_beam::{FromBeam, hit};

/// Over twice the error of [`rough_heading`]. It only widens a span; each beam in it is then tested exactly.
const PADDING: f64 = 5e-4;

pub fn paint(world: &FromBeam<'_>, directions: &[Vector], spacing: f64, range: f64, ranges: &mut [f64]) {
    let mut paint_span = |from: f64, to: f64, distance: &dyn Fn(&[Vector], &mut [f64])| {
        for span in spans(from - PADDING, to + PADDING, spacing, directions.len()) {
            distance(&directions[span.clone()], &mut ranges[span]);
        }
    };
    // A part of a sweep is a narrow fan, and most things lie wholly to one side of it.
    let (last, is_narrow) = (directions[directions.len() - 1], spacing * (directions.len() as f64) < 3.0);
    let is_beside = |ends: [Point; 2], radius: f64| {
        is_narrow
            && (ends.iter().all(|at| at.y < -radius) || ends.iter().all(|at| cross(last, at.coords) > radius))
    };
    for edge in world
        .edges()
        .filter(|edge| !is_beside([edge.from, edge.to], 0.0) && edge.is_near(Point::origin(), range))
    {
        let (a, b) = (edge.from.coords, edge.to.coords);
        let (right, left) = if cross(a, b) >= 0.0 { (a, b) } else { (b, a) };
        let (from, area, step) = (rough_heading(right), cross(right, left), left - right);
        // A beam along the edge itself would divide one rounding error by another.
        let nearest = edge.nearest(Point::origin()).coords.norm();
        let width = rough_heading(Vector::new(right.dot(&left), area.abs()));
        paint_span(from, from + width, &|rays, ranges| {
            for (&ray, range) in rays.iter().zip(ranges) {
                // Edges that share a corner test it with the same numbers, so no beam slips between them.
                let is_between = cross(right, ray) >= 0.0 && cross(ray, left) >= 0.0;
                let distance = (area / cross(ray, step)).max(nearest);
                *range = if is_between && distance < *range { distance } else { *range };
            }
        });
    }
    for disc in world.discs().filter(|disc| !is_beside([disc.center; 2], disc.radius)) {
        let distance_squared = disc.center.coords.norm_squared();
        let tangent_squared = distance_squared - disc.radius * disc.radius;
        if tangent_squared <= 0.0 {
            paint_span(0.0, TAU, &|_, ranges| ranges.fill(0.0));
        } else if distance_squared < (range + disc.radius) * (range + disc.radius) {
            let middle = rough_heading(disc.center.coords);
            let half = rough_heading(Vector::new(tangent_squared.sqrt(), disc.radius));
            paint_span(middle - half, middle + half, &|rays, ranges| {
                rays.iter().zip(ranges).for_each(|(&ray, range)| *range = range.min(hit(ray, disc)));
            });
        }
    }
}

/// The beams between two angles from the first beam, which may lie on both sides of it.
fn spans(from: f64, to: f64, spacing: f64, beams: usize) -> impl Iterator<Item = Range<usize>> {
    let beams_before = move |angle: f64| ((angle / spacing + 1.0) as usize).min(beams);
    [0.0, TAU]
        .into_iter()
        .map(move |turn| beams_before(from + turn)..beams_before(to + turn))
        .filter(|span| !span.is_empty())
}
