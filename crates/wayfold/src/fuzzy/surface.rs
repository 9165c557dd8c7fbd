//! The panel that shows an output over one input, as a curve, or over two, as colours.

use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text};

use super::brief;
use crate::draw::axes::{Axes, LABEL_SIZE, along, label, share, span_of};
use crate::draw::palette::{FAULT, ROUTE, ramp};

/// The side of a cell of colour, in pixels.
pub const CELL: f64 = 3.0;
const BANDS: usize = 24;
const NO_VALUE: Color = FAULT.with_opacity(0.35);

pub struct Surface<'a> {
    pub name: &'a str,
    /// The name and span of the input along x, and of any along y.
    pub inputs: &'a [(&'a str, [f64; 2])],
    /// Rows from the bottom up, of values at the middles of equal parts. A curve is one row.
    pub rows: Vec<Vec<Option<f64>>>,
}

impl Surface<'_> {
    pub fn draw(&self, drawing: &mut Drawing, frame: Bounds) {
        let (span, (x_name, x)) = (span_of(self.rows.iter().flatten().flatten().copied()), self.inputs[0]);
        if let Some(&(y_name, y)) = self.inputs.get(1) {
            let band = |value: f64| ((share(span, value) * BANDS as f64) as usize).min(BANDS - 1);
            for number in 0..BANDS {
                drawing.draw(
                    self.cells(frame, |value| value.map(band) == Some(number)),
                    Style::fill(color(number)),
                );
            }
            Axes::new(frame, x, y).draw_scales(
                drawing,
                x_name,
                &format!("{y_name} (up); colour is {}", self.name),
            );
            draw_key(drawing, frame, span);
        } else {
            let axes = Axes::new(frame, x, [-0.05, 1.05].map(|share| along(span, share)));
            axes.draw_grid(drawing);
            axes.draw_scales(drawing, x_name, self.name);
            drawing.draw(self.curve(&axes), Style::stroke(ROUTE, 1.8));
        }
        if self.rows.iter().flatten().any(Option::is_none) {
            drawing.draw(self.cells(frame, |value| value.is_none()), Style::fill(NO_VALUE));
            let at = Point::new(frame.max.x, frame.max.y + 29.0);
            drawing.write(
                Text::new("red: no value", at, LABEL_SIZE, FAULT)
                    .aligned(Align::Right)
                    .with_halo(Color::WHITE),
            );
        }
    }

    fn curve(&self, axes: &Axes) -> Shape {
        let row = &self.rows[0];
        let x = |column: usize| along(axes.x, (column as f64 + 0.5) / row.len() as f64);
        let points: Vec<_> =
            row.iter().enumerate().map(|(column, y)| y.map(|y| axes.pixel(x(column), y))).collect();
        Shape::Lines(
            points.split(Option::is_none).map(|run| run.iter().flatten().copied().collect()).collect(),
        )
    }

    /// The cells that pass a test, as one box for each run of them.
    fn cells(&self, frame: Bounds, test: impl Fn(Option<f64>) -> bool) -> Shape {
        let (mut boxes, height) = (Vec::new(), frame.size().y / self.rows.len() as f64);
        for (row, values) in self.rows.iter().enumerate() {
            let mut corner = Point::new(frame.min.x, frame.max.y - height * (row + 1) as f64);
            for run in values.chunk_by(|a, b| test(*a) == test(*b)) {
                let size = Vector::new(frame.size().x * run.len() as f64 / values.len() as f64, height);
                boxes.extend(
                    test(run[0]).then(|| Bounds { min: corner, max: corner + size }.corners().to_vec()),
                );
                corner.x += size.x;
            }
        }
        Shape::Rings(boxes)
    }
}

fn draw_key(drawing: &mut Drawing, frame: Bounds, span: [f64; 2]) {
    let (left, height) = (frame.max.x + 8.0, frame.size().y / BANDS as f64);
    for band in 0..BANDS {
        let min = Point::new(left, frame.max.y - height * (band + 1) as f64);
        drawing.draw(
            Shape::rectangle(Bounds { min, max: min + Vector::new(10.0, height) }),
            Style::fill(color(band)),
        );
    }
    // Colours cannot show more figures than this.
    let step = 10f64.powf(((span[1] - span[0]) / 100.0).log10().floor());
    for share in [0.0, 0.5, 1.0] {
        let value = (along(span, share) / step).round() * step;
        drawing.write(label(&brief(value), left + 14.0, frame.max.y - share * frame.size().y));
    }
}

/// From dark blue to yellow, ever lighter, and with no red.
fn color(band: usize) -> Color {
    ramp(&[0x1b2a63, 0x1f7fa3, 0x5cc18a, 0xf7ec7a], (band as f64 + 0.5) / BANDS as f64)
}
