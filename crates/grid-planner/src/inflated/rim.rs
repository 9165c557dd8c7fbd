//! The *rim* of a corner: the arcs of its inflated circle that are free, and the gaps beside it that are too narrow.

use wayfold_geom::{Bounds, Edge, Point, Vector, cross, left_of};
use wayfold_map::Walls;

use super::arc::Arc;
use super::spans::subtract;
use super::tolerance::TOUCH;

/// A gap between a corner and another wall, which is narrowest just there and too narrow for the disc.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Narrow {
    pub wall: u32,
    /// The wall's nearest point.
    pub foot: Point,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rim {
    /// Where the disc can touch the corner without entering anything else, in order.
    pub arcs: Vec<Arc>,
    /// Enough narrow gaps to join every pair of obstacles that the disc cannot pass between.
    pub narrows: Vec<Narrow>,
}

impl Rim {
    pub fn new(walls: &Walls, corner: u32, radius: f64, grain: f64) -> Self {
        let cone = Arc::of_corner(walls, corner, radius);
        if cone.is_empty() {
            return Self::default();
        }
        // If a small disc cannot touch the corner, no larger one can, and narrower gaps already join the obstacles
        // there. So smaller discs are tried first. Otherwise the cost would grow with the square of the radius.
        let mut trial = radius;
        while trial > 8.0 * grain {
            trial /= 4.0;
        }
        loop {
            let rim = Self::measure(walls, corner, &cone, trial);
            if rim.arcs.is_empty() || trial >= radius {
                return rim;
            }
            trial *= 4.0;
        }
    }

    fn measure(walls: &Walls, corner: u32, cone: &Arc, radius: f64) -> Self {
        let (center, before) = (walls.corner(corner), walls.previous(corner));
        let scale = Scale { middle: cone.middle() };
        let whole = [scale.mark(cone.first), scale.mark(cone.last)];
        let (mut free, mut narrows, mut cuts) = (vec![whole], Vec::new(), Vec::new());
        let widest = 2.0 * radius - TOUCH;
        for (wall, edge) in walls.in_box(reach(center, cone, radius)) {
            let foot = edge.nearest(center);
            if wall == corner || wall == before || (foot - center).norm_squared() >= widest * widest {
                continue;
            }
            // The gap is narrowest here only if neither end of the wall leads on to a nearer point.
            let is_narrowest = || match [edge.from, edge.to].map(|end| end == foot) {
                [true, _] => {
                    walls.wall(walls.previous(wall)).step().normalize().dot(&(center - foot)) > -TOUCH
                }
                [_, is_far_end] => !is_far_end,
            };
            if cone.contains(foot - center) && is_narrowest() {
                narrows.push(Narrow { wall, foot });
            }
            let wall = Edge::new(edge.from - center.coords, edge.to - center.coords);
            let is_ahead = |end: Point| cone.first.dot(&end.coords) > 0.0 || cone.last.dot(&end.coords) > 0.0;
            if !free.is_empty() && (is_ahead(wall.from) || is_ahead(wall.to)) {
                // Each part of the arc is tested by the disc's distance from the wall. A test by directions would fail
                // for a very near wall, whose direction is mostly rounding error.
                cuts.clear();
                cuts.extend(whole);
                for_each_grazing(wall, radius, |normal| {
                    cuts.extend(cone.contains(normal).then(|| scale.mark(normal)))
                });
                cuts.sort_unstable_by(f64::total_cmp);
                for &[first, last] in cuts.array_windows() {
                    let middle = scale.direction(first.midpoint(last)) * radius;
                    if first < last && wall.is_near(middle.into(), radius - TOUCH) {
                        subtract(&mut free, [first, last]);
                    }
                }
            }
        }
        let arc =
            |&[first, last]: &[f64; 2]| Arc { first: scale.direction(first), last: scale.direction(last) };
        Self { arcs: free.iter().map(arc).collect(), narrows }
    }
}

/// The box that the disc sweeps as it rolls through `cone`.
fn reach(center: Point, cone: &Arc, radius: f64) -> Bounds {
    let extremes = [Vector::x(), Vector::y(), -Vector::x(), -Vector::y()];
    let normals = extremes.into_iter().filter(|&axis| cone.contains(axis)).chain([cone.first, cone.last]);
    Bounds::around(normals.map(|normal| center + normal * radius)).grown(radius)
}

/// Visits every normal at which a disc that touches the origin may go into `wall` or come out of it.
fn for_each_grazing(wall: Edge, radius: f64, mut visit: impl FnMut(Vector)) {
    let inner = radius - TOUCH;
    let mut either_side = |axis: Vector, cosine: f64| {
        if cosine.abs() < 1.0 {
            let across = left_of(axis) * (1.0 - cosine * cosine).sqrt();
            visit(axis * cosine - across);
            visit(axis * cosine + across);
        }
    };
    for end in [wall.from.coords, wall.to.coords] {
        let distance = end.norm_squared().sqrt();
        either_side(
            end / distance,
            (distance * distance + TOUCH * (radius + inner)) / (2.0 * radius * distance),
        );
    }
    let across = left_of(wall.step()) / wall.step().norm_squared().sqrt();
    let height = across.dot(&wall.from.coords);
    [-inner, inner].into_iter().for_each(|offset| either_side(across, (height + offset) / radius));
}

/// Orders unit vectors without trigonometry, by the tangent of half their angle from `middle`.
struct Scale {
    middle: Vector,
}

impl Scale {
    fn mark(&self, direction: Vector) -> f64 {
        let (sine, cosine) = (cross(self.middle, direction), self.middle.dot(&direction));
        if cosine > 0.0 { sine / (1.0 + cosine) } else { (1.0 - cosine) / sine }
    }

    fn direction(&self, mark: f64) -> Vector {
        (self.middle * (1.0 - mark * mark) + left_of(self.middle) * (2.0 * mark)) / (1.0 + mark * mark)
    }
}
