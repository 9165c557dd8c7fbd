//! A graph of values that were taken at even steps.

use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text, Viewer};

use super::graphs::thinned;
use super::palette::{BATCH, INK};
use crate::fuzzy::axes::Axes;

const COLORS: [Color; 6] = [BATCH[0], BATCH[2], BATCH[4], BATCH[3], BATCH[1], INK];

pub struct Graph {
    pub title: &'static str,
    /// Each with its name, which a lone curve does not show. NaN leaves a gap.
    pub curves: Vec<(String, Vec<f64>)>,
}

/// What runs along the foot of a graph.
#[derive(Clone, Copy)]
pub struct Base {
    pub name: &'static str,
    /// From one value to the next.
    pub step: f64,
    /// The number of steps.
    pub steps: usize,
}

impl Graph {
    /// `panel` has room for the scales too.
    pub fn draw(&self, drawing: &mut Drawing, panel: Bounds, base: Base) -> Axes {
        let values = self.curves.iter().flat_map(|(_, curve)| curve);
        let [low, high] = values.fold([0.0_f64; 2], |[low, high], &value| [low.min(value), high.max(value)]);
        let (headroom, frame) = (0.06 * (high - low), inside(panel));
        let axes =
            Axes::new(frame, [0.0, base.steps.max(1) as f64 * base.step], [low - headroom, high + headroom]);
        axes.draw_grid(drawing);
        for ((_, curve), color) in self.curves.iter().zip(COLORS) {
            let pixels =
                curve.iter().enumerate().map(|(at, &value)| axes.pixel(at as f64 * base.step, value));
            let lines = pixels.collect::<Vec<_>>().split(|pixel| pixel.y.is_nan()).map(thinned).collect();
            drawing.draw(Shape::Lines(lines), Style::stroke(color, 1.4));
        }
        let mut at = Point::new(frame.max.x, frame.min.y - 11.0);
        for ((name, _), color) in self.curves.iter().zip(COLORS).rev().filter(|_| self.curves.len() > 1) {
            let text = Text::new(name, at, 12.0, color).aligned(Align::Right);
            at.x = text.bounds().min.x - 10.0;
            drawing.write(text);
        }
        axes.draw_scales(drawing, base.name, self.title);
        axes
    }

    /// Adds it to a page, whose moments show these steps.
    pub fn add_to(&self, viewer: &mut Viewer, base: Base, steps: &[usize]) {
        let mut drawing = Drawing::new(Viewer::GRAPH_WIDTH as u32, 140);
        let panel = drawing.bounds();
        let axes = self.draw(&mut drawing, panel, base);
        let upright = |&step: &usize| Bounds::around(axes.y.map(|y| axes.pixel(step as f64 * base.step, y)));
        viewer.add_graph(&drawing, steps.iter().map(upright));
    }
}

/// What is left of a panel for the plot, within its scales.
pub fn inside(panel: Bounds) -> Bounds {
    Bounds { min: panel.min + Vector::new(56.0, 24.0), max: panel.max - Vector::new(14.0, 46.0) }
}
