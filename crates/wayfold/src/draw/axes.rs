//! A framed panel with a scale along each side.

use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Align, Drawing, Shape, Style, Text};

use super::palette::{FAINT_INK, GRID, INK};
use super::round_number;
use crate::words::brief;

pub const LABEL_SIZE: f64 = 11.0;
pub const NAME_SIZE: f64 = 13.0;
/// The height of the x axis' label, under its tick labels.
pub const NAME_HEIGHT: f64 = 20.0;

pub struct Axes {
    /// On the page.
    pub frame: Bounds,
    pub x: [f64; 2],
    pub y: [f64; 2],
}

impl Axes {
    pub fn new(frame: Bounds, x: [f64; 2], y: [f64; 2]) -> Self {
        Self { frame, x: opened(x), y: opened(y) }
    }

    pub fn pixel(&self, x: f64, y: f64) -> Point {
        let (Bounds { min, max }, size) = (self.frame, self.frame.size());
        Point::new(min.x + share(self.x, x) * size.x, max.y - share(self.y, y) * size.y)
    }

    pub fn draw_grid(&self, drawing: &mut Drawing) {
        let upright = self.ticks(0).map(|x| self.y.map(|y| self.pixel(x, y)).to_vec());
        let level = self.ticks(1).map(|y| self.x.map(|x| self.pixel(x, y)).to_vec());
        drawing.draw(Shape::Lines(upright.chain(level).collect()), Style::stroke(GRID, 1.0));
    }

    /// Draws the frame and the scales, and names each: x below, and y above.
    pub fn draw_scales(&self, drawing: &mut Drawing, x_name: &str, y_name: &str) {
        let Bounds { min, max } = self.frame;
        drawing.draw(Shape::rectangle(self.frame), Style::stroke(FAINT_INK, 1.0));
        for x in self.ticks(0) {
            drawing.write(label(&brief(x), self.pixel(x, 0.0).x, max.y + 12.0).aligned(Align::Center));
        }
        for y in self.ticks(1) {
            drawing.write(label(&brief(y), min.x - 6.0, self.pixel(0.0, y).y).aligned(Align::Right));
        }
        let name = Text::new(x_name, Point::new(self.frame.center().x, max.y + 29.0), NAME_SIZE, INK);
        drawing.write(name.aligned(Align::Center).shortened(self.frame.size().x));
        drawing.write(
            Text::new(y_name, Point::new(min.x, min.y - 11.0), NAME_SIZE, INK).shortened(self.frame.size().x),
        );
    }

    /// Round numbers along x (0) or y (1): at least two, and more on a longer side.
    fn ticks(&self, axis: usize) -> impl Iterator<Item = f64> {
        /// In pixels.
        const FARTHEST_APART: f64 = 180.0;
        let ([low, high], parts) =
            ([self.x, self.y][axis], (self.frame.size()[axis] / FARTHEST_APART).max(2.2));
        let step = round_number((high - low) / parts);
        let first = (low / step - 1e-9).ceil();
        let ticks = (0..=(3.0 * parts) as u32).map(move |tick| (first + f64::from(tick)) * step);
        ticks.filter(move |&tick| tick <= high + step * 1e-9)
    }
}

/// The plot area of a panel: what is left inside the tick labels and the axis labels.
pub fn inside(panel: Bounds) -> Bounds {
    Bounds {
        min: panel.min + Vector::new(48.0, 26.0),
        max: panel.max - Vector::new(14.0, 22.0 + NAME_HEIGHT),
    }
}

pub fn label(text: &str, x: f64, y: f64) -> Text {
    Text::new(text, Point::new(x, y), LABEL_SIZE, FAINT_INK)
}

/// How far along a span a value is.
pub fn share([low, high]: [f64; 2], value: f64) -> f64 {
    (value - low) / (high - low)
}

/// The value that is a share of the way along a span.
pub fn along([low, high]: [f64; 2], share: f64) -> f64 {
    low * (1.0 - share) + high * share
}

/// The least and the greatest of some values, [opened] if they are all the same.
pub fn span_of(values: impl Iterator<Item = f64>) -> [f64; 2] {
    opened(values.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default())
}

/// Widens a span on both sides, if its width is no more than rounding error.
fn opened([low, high]: [f64; 2]) -> [f64; 2] {
    let room = low.abs().max(1.0) / 10.0;
    if high - low > 1e-9 * high.abs() { [low, high] } else { [low - room, high + room] }
}
