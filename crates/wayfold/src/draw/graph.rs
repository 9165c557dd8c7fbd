//! Graphs over one quantity, such as time or distance, each above the next.

use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text};

use super::area;
use super::axes::{Axes, NAME_HEIGHT, NAME_SIZE, inside, span_of};
use super::palette::{FAINT_INK, SERIES};

const ROW_HEIGHT: f64 = 140.0;

#[derive(Default)]
pub struct Graphs {
    pub x_name: &'static str,
    /// The x axis of every graph runs from 0 to this.
    pub x_end: f64,
    pub graphs: Vec<Graph>,
}

pub struct Graph {
    pub title: String,
    pub curves: Vec<Curve>,
    /// Values that are drawn dashed.
    pub limits: Vec<f64>,
    /// Spans of x that are coloured.
    pub bands: Vec<([f64; 2], Color)>,
}

pub struct Curve {
    /// It is shown only if the graph has several curves.
    pub name: String,
    /// In order of x. A y that is NaN leaves a gap.
    pub points: Vec<Point>,
}

impl Graphs {
    pub fn height(&self) -> f64 {
        if self.graphs.is_empty() { 0.0 } else { self.graphs.len() as f64 * ROW_HEIGHT + NAME_HEIGHT }
    }

    pub fn draw(&self, drawing: &mut Drawing, area: Bounds) {
        for (row, graph) in self.graphs.iter().enumerate() {
            let axes = Axes::new(frame(area, row), [0.0, self.x_end], graph.span());
            graph.draw(drawing, &axes);
            axes.draw_scales(
                drawing,
                if row + 1 == self.graphs.len() { self.x_name } else { "" },
                &graph.title,
            );
        }
    }

    /// The line through all the graphs in `area`, at `x`.
    pub(super) fn cursor(&self, area: Bounds, x: f64) -> Bounds {
        let axes = Axes::new(
            frame(area, 0).union(&frame(area, self.graphs.len() - 1)),
            [0.0, self.x_end],
            [0.0, 1.0],
        );
        Bounds::around(axes.y.map(|y| axes.pixel(x, y)))
    }
}

/// The panels overlap by the room for x's name, which only the last one uses.
fn frame(all: Bounds, row: usize) -> Bounds {
    let size = Vector::new(all.size().x, ROW_HEIGHT + NAME_HEIGHT);
    inside(area(all.min.x, all.min.y + row as f64 * ROW_HEIGHT, size))
}

impl Graph {
    pub fn new(title: &str, curves: impl IntoIterator<Item = Curve>) -> Self {
        Self {
            title: title.to_owned(),
            curves: Vec::from_iter(curves),
            limits: Vec::new(),
            bands: Vec::new(),
        }
    }

    pub fn of_speed(top_speed: f64, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self {
            limits: vec![top_speed],
            ..Self::new("Speed in m/s; the top speed is dashed", [Curve::new("", points)])
        }
    }

    /// The range of y. It includes 0, and leaves a margin between the curves and the frame.
    fn span(&self) -> [f64; 2] {
        let values = self.curves.iter().flat_map(|curve| &curve.points).map(|point| point.y);
        let [low, high] =
            span_of(values.chain(self.limits.iter().copied()).chain([0.0]).filter(|y| y.is_finite()));
        let headroom = 0.08 * (high - low);
        [low - headroom, high + headroom]
    }

    fn draw(&self, drawing: &mut Drawing, axes: &Axes) {
        self.draw_bands(drawing, axes);
        axes.draw_grid(drawing);
        for &limit in &self.limits {
            let line = Shape::line(axes.x.map(|x| axes.pixel(x, limit)));
            drawing.draw(line, Style::stroke(FAINT_INK, 1.0).dashed());
        }
        let colored = self.curves.iter().zip(SERIES);
        for (curve, color) in colored.clone() {
            let pixels: Vec<_> = curve.points.iter().map(|point| axes.pixel(point.x, point.y)).collect();
            let lines = pixels.split(|pixel| pixel.y.is_nan()).map(thinned).collect();
            drawing.draw(Shape::Lines(lines), Style::stroke(color, 1.6));
        }
        let mut at = Point::new(axes.frame.max.x, axes.frame.min.y - 11.0);
        for (curve, color) in colored.rev().filter(|_| self.curves.len() > 1) {
            let name = Text::new(&curve.name, at, NAME_SIZE, color).aligned(Align::Right);
            at.x = name.bounds().min.x - 10.0;
            drawing.write(name);
        }
    }

    /// Draws each band pale behind the curves, and in its full colour along the bottom edge.
    fn draw_bands(&self, drawing: &mut Drawing, axes: &Axes) {
        const FOOT_HEIGHT: f64 = 5.0;
        for &([from, to], color) in &self.bands {
            let band = Bounds::around([axes.pixel(from, axes.y[0]), axes.pixel(to, axes.y[1])]);
            let foot = Bounds { min: Point::new(band.min.x, band.max.y - FOOT_HEIGHT), ..band };
            drawing.draw(Shape::rectangle(band), Style::fill(color.mixed(Color::WHITE, 0.88)));
            drawing.draw(Shape::rectangle(foot), Style::fill(color));
        }
    }
}

impl Curve {
    pub fn new(name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.to_owned(), points: points.into_iter().map(|(x, y)| Point::new(x, y)).collect() }
    }
}

/// Keeps four points of each column of pixels: the first, the last, the highest and the lowest.
fn thinned(pixels: &[Point]) -> Vec<Point> {
    let kept = |column: &[Point]| {
        let by_height = |&a: &usize, &b: &usize| column[a].y.total_cmp(&column[b].y);
        let extremes = [(0..column.len()).min_by(by_height), (0..column.len()).max_by(by_height)];
        let mut kept: Vec<_> = extremes.into_iter().flatten().chain([0, column.len() - 1]).collect();
        kept.sort_unstable();
        kept.dedup();
        kept.into_iter().map(|i| column[i]).collect::<Vec<_>>()
    };
    pixels.chunk_by(|a, b| a.x.floor() == b.x.floor()).flat_map(kept).collect()
}
