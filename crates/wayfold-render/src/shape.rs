//! What can be drawn.

use wayfold_geom::{Bounds, Point, Vector};
use wayfold_map::Field;

use crate::Viewport;

/// Corners of a map that are nearer together than this many pixels are drawn as one.
const FINEST_DETAIL: f64 = 0.4;

/// A figure in pixels.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Open lines, each through its points.
    Lines(Vec<Vec<Point>>),
    /// Closed rings. The inside is all that is within an odd number of them.
    Rings(Vec<Vec<Point>>),
    /// A circle.
    Circle {
        /// Its middle.
        center: Point,
        /// Its radius.
        radius: f64,
    },
}

impl Shape {
    /// One open line.
    pub fn line(points: impl IntoIterator<Item = Point>) -> Self {
        Self::Lines(vec![points.into_iter().collect()])
    }

    /// Points, which a stroke shows as dots.
    pub fn dots(points: impl IntoIterator<Item = Point>) -> Self {
        // Some renderers draw no round caps on a line of zero length.
        Self::Lines(points.into_iter().map(|point| vec![point, point + Vector::new(0.2, 0.0)]).collect())
    }

    /// One closed ring.
    pub fn polygon(points: impl IntoIterator<Item = Point>) -> Self {
        Self::Rings(vec![points.into_iter().collect()])
    }

    /// A box along the axes.
    pub fn rectangle(bounds: Bounds) -> Self {
        Self::polygon(bounds.corners())
    }
}

/// Shapes of things in the world.
impl Viewport {
    /// One open line.
    pub fn line(&self, points: impl IntoIterator<Item = Point>) -> Shape {
        Shape::line(points.into_iter().map(|point| self.pixel(point)))
    }

    /// One closed ring.
    pub fn polygon(&self, corners: impl IntoIterator<Item = Point>) -> Shape {
        Shape::polygon(corners.into_iter().map(|corner| self.pixel(corner)))
    }

    /// A disc. It is at least a pixel wide, so that it does not vanish.
    pub fn disc(&self, center: Point, radius: f64) -> Shape {
        Shape::Circle { center: self.pixel(center), radius: (radius * self.scale()).max(0.5) }
    }

    /// All of a field that is blocked, without detail that is too fine to see.
    pub fn obstacles(&self, field: &Field) -> Shape {
        let mut rings: Vec<_> = field.outlines().map(|outline| thinned(outline, self)).collect();
        if field.is_bounded() {
            // Far enough out that a stroke along this ring stays out of the frame.
            let beyond = self.frame().grown(self.frame().span());
            rings.push(beyond.corners().to_vec());
        }
        Shape::Rings(rings)
    }
}

fn thinned(mut outline: Vec<Point>, view: &Viewport) -> Vec<Point> {
    for corner in &mut outline {
        *corner = view.pixel(*corner);
    }
    outline.dedup_by(|corner, kept| (*corner - *kept).norm_squared() < FINEST_DETAIL * FINEST_DETAIL);
    if let [speck] = outline[..] {
        // A tiny obstacle is enlarged, so that it stays visible.
        return Bounds::around([speck]).grown(FINEST_DETAIL / 2.0).corners().to_vec();
    }
    outline
}
