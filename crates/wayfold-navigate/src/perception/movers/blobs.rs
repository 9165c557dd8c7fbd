//! Cutting a lidar's echoes into things of about a person's size.

use wayfold_geom::{Edge, Point, Vector};

/// Anything wider than this is taken as part of the building.
const WIDEST: f64 = 1.8;

/// Echoes farther apart than this belong to different things. It is more than the gap between a person's legs.
const GAP: f64 = 0.2;

/// A run of echoes from one thing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Blob<'a> {
    pub points: &'a [Point],
    /// Whether something nearer hides one of its sides.
    pub is_cut: bool,
}

/// Calls `each` for the blobs among echoes in the order of their beams, which start at `sensor`.
pub(super) fn blobs<'a>(echoes: &'a [Point], sensor: Point, noise: f64, each: &mut impl FnMut(Blob<'a>)) {
    let mut first = 0;
    for points in echoes.chunk_by(|a, b| (b - a).norm_squared() < GAP * GAP) {
        let hides = |other: Option<&Point>, end: Point| {
            other.is_some_and(|other| {
                let (other, end) = (other - sensor, end - sensor);
                other.norm_squared() < end.norm_squared() && other.perp(&end).abs() < 0.02 * other.dot(&end)
            })
        };
        let is_cut = hides(echoes[..first].last(), points[0])
            || hides(echoes.get(first + points.len()), points[points.len() - 1]);
        split(Blob { points, is_cut }, sensor, 0.05 + 2.0 * noise, each);
        first += points.len();
    }
}

/// People who walk side by side leave a notch between them.
fn split<'a>(blob: Blob<'a>, sensor: Point, notch: f64, each: &mut impl FnMut(Blob<'a>)) {
    const ONE_PERSON: f64 = 0.55;
    let (points, width) = (blob.points, blob.width());
    if points.len() < 3 || width > 2.0 * WIDEST {
        return;
    }
    let deepest = (width > ONE_PERSON).then(|| deepest_notch(points, sensor)).flatten();
    match deepest.filter(|&(_, depth)| depth > notch) {
        Some((at, _)) => [&points[..at], &points[at + 1..]].into_iter().for_each(|points| {
            if !points.is_empty() {
                split(Blob { points, is_cut: true }, sensor, notch, each);
            }
        }),
        None if width <= WIDEST => each(blob),
        None => {}
    }
}

/// The point that lies farthest behind those about 15 cm to either side of it.
fn deepest_notch(points: &[Point], sensor: Point) -> Option<(usize, f64)> {
    let pitch = (points[points.len() - 1] - points[0]).norm() / points.len() as f64;
    let reach = ((0.15 / pitch) as usize).clamp(1, points.len() / 2);
    let depth = |at: usize| {
        let chord = Edge::new(points[at.saturating_sub(reach)], points[(at + reach).min(points.len() - 1)]);
        (at, -chord.side(points[at]) * chord.side(sensor).signum() / chord.length())
    };
    (1..points.len() - 1).map(depth).max_by(|a, b| a.1.total_cmp(&b.1))
}

impl Blob<'_> {
    pub fn width(&self) -> f64 {
        (self.points[self.points.len() - 1] - self.points[0]).norm()
    }

    /// Three points across it.
    pub fn samples(&self) -> [Point; 3] {
        [1, 3, 5].map(|sixths| self.points[self.points.len() * sixths / 6])
    }

    /// The centre of the disc of this radius that fits it best. Unlike the mean, it stays put when part is hidden.
    pub fn center(&self, sensor: Point, radius: f64) -> Point {
        let middle = self.samples()[1];
        let some = self.points.iter().step_by(self.points.len() / 10 + 1);
        let mut center = middle + (middle - sensor).normalize() * radius;
        for _ in 0..3 {
            // Gauss-Newton, damped so that a short arc cannot throw it far.
            let (mut xx, mut xy, mut yy, mut pull) = (0.1, 0.0, 0.1, Vector::zeros());
            for point in some.clone() {
                let distance = (point - center).norm().max(1e-6);
                let out = (point - center) / distance;
                (xx, xy, yy) = (xx + out.x * out.x, xy + out.x * out.y, yy + out.y * out.y);
                pull += out * (distance - radius);
            }
            center += Vector::new(yy * pull.x - xy * pull.y, xx * pull.y - xy * pull.x) / (xx * yy - xy * xy);
        }
        center
    }
}
