//! From world coordinates to pixels.

use wayfold_geom::{Bounds, Point, Vector};

/// Which way the world's y axis points on the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum YAxis {
    /// As on a map.
    Up,
    /// As in an image or a table.
    Down,
}

/// A part of the world, shown in a frame on the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    center: Point,
    frame: Bounds,
    scale: f64,
    y_axis: YAxis,
}

impl Viewport {
    /// Shows all of `world` as large as fits, in the middle of `frame`. If `world` is a single point, the scale is one
    /// pixel a metre.
    pub fn fit(world: Bounds, frame: Bounds, y_axis: YAxis) -> Self {
        let scale = frame.size().component_div(&world.size()).min();
        let scale = if scale.is_finite() && scale > 0.0 { scale } else { 1.0 };
        Self { center: world.center(), frame, scale, y_axis }
    }

    /// Where the view is on the page.
    pub fn frame(&self) -> Bounds {
        self.frame
    }

    /// Pixels in a metre.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Where a point of the world is on the page.
    pub fn pixel(&self, point: Point) -> Point {
        let offset = (point - self.center) * self.scale;
        let down = if self.y_axis == YAxis::Up { -offset.y } else { offset.y };
        self.frame.center() + Vector::new(offset.x, down)
    }

    /// The point of the world that is at a pixel.
    pub fn point(&self, pixel: Point) -> Point {
        let offset = (pixel - self.frame.center()) / self.scale;
        let y = if self.y_axis == YAxis::Up { -offset.y } else { offset.y };
        self.center + Vector::new(offset.x, y)
    }
}
