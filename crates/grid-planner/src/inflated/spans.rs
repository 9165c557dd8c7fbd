//! The parts of a line that inflated walls cover.

use wayfold_geom::{Edge, Point, Vector, cross, left_of};

/// The stretch of a line that is nearer to `wall` than `radius`, as distances from `origin` along the unit
/// vector `direction`.
pub(crate) fn blocked_span(origin: Point, direction: Vector, wall: Edge, radius: f64) -> Option<[f64; 2]> {
    // x is along the line and y across it.
    let [a, b] = [wall.from, wall.to].map(|end| {
        let offset = end - origin;
        Vector::new(direction.dot(&offset), cross(direction, offset))
    });
    if a.y.min(b.y) >= radius || a.y.max(b.y) <= -radius {
        return None;
    }
    // A capsule is convex, so its span reaches from the first crossing of its outline to the last.
    let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
    for end in [a, b].into_iter().filter(|end| end.y.abs() < radius) {
        let half = ((radius - end.y) * (radius + end.y)).sqrt();
        (low, high) = (low.min(end.x - half), high.max(end.x + half));
    }
    let across = left_of(b - a).normalize() * radius;
    for (a, b) in [(a + across, b + across), (a - across, b - across)] {
        if (a.y < 0.0) != (b.y < 0.0) {
            let x = a.x + (b.x - a.x) * (a.y / (a.y - b.y));
            (low, high) = (low.min(x), high.max(x));
        }
    }
    (low <= high).then_some([low, high])
}

/// Takes the stretch from `low` to `high` out of a list of free ones.
pub(super) fn subtract(free: &mut Vec<[f64; 2]>, [low, high]: [f64; 2]) {
    for i in (0..free.len()).rev() {
        let [first, last] = free[i];
        if low < last && first < high {
            free.splice(i..=i, [[first, low], [high, last]].into_iter().filter(|[from, to]| from < to));
        }
    }
}
