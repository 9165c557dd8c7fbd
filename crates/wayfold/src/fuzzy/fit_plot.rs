//! A picture of a fit: the engine's values against the table's, on the held-out rows.

use fuzzy_core::learn::HeldOut;
use wayfold_geom::Vector;
use wayfold_render::{Color, Drawing, Shape, Style};

use super::fit_report::{Comparison, FitReport, error_in_words};
use crate::draw::axes::{Axes, along, span_of};
use crate::draw::palette::{FAINT_INK, SERIES};
use crate::draw::{Header, area};

/// In pixels.
const FRAME: f64 = 380.0;
const PANEL: f64 = 464.0;
const FIRST_CORNER: [f64; 2] = [70.0, 100.0];
/// More would hide one another. The rows are in a random order, so the first stand for all.
const MOST_DOTS: usize = 2000;
const MOST_OUTPUTS: usize = 8;

impl FitReport<'_> {
    /// A row of two panels for each of the first eight outputs: the new engine, and what it is compared with.
    pub fn drawing(&self, title: &str) -> Drawing {
        let mut comparisons = self.comparisons();
        comparisons.truncate(MOST_OUTPUTS);
        let mut drawing =
            Drawing::new((2.0 * PANEL + 24.0) as u32, (comparisons.len() as f64 * PANEL + 70.0) as u32);
        let caption = "Each dot is a held-out row, with the engine's value upwards. A perfect fit lies on the dashed line.";
        Header { title: title.to_owned(), captions: vec![(caption.to_owned(), FAINT_INK)] }
            .write(&mut drawing);
        for (row, Comparison { output, tests }) in comparisons.iter().enumerate() {
            let span = span_of(tests.iter().flat_map(|(_, test)| dots(test).as_flattened()).copied());
            let span = [-0.04, 1.04].map(|share| along(span, share));
            for (column, (name, test)) in tests.iter().enumerate() {
                let [left, top] =
                    [FIRST_CORNER[0] + column as f64 * PANEL, FIRST_CORNER[1] + row as f64 * PANEL];
                let axes = Axes::new(area(left, top, Vector::repeat(FRAME)), span, span);
                draw_dots(&mut drawing, &axes, test, SERIES[column]);
                axes.draw_scales(
                    &mut drawing,
                    &format!("{output} in the table"),
                    &format!("{name}: {}", error_in_words(test)),
                );
            }
        }
        drawing
    }
}

fn dots(test: &HeldOut) -> &[[f64; 2]] {
    &test.pairs[..test.pairs.len().min(MOST_DOTS)]
}

fn draw_dots(drawing: &mut Drawing, axes: &Axes, test: &HeldOut, color: Color) {
    axes.draw_grid(drawing);
    let pixels = dots(test).iter().map(|&[target, value]| axes.pixel(target, value));
    drawing.draw(Shape::dots(pixels), Style::stroke(color, 3.6));
    drawing.draw(Shape::line(axes.x.map(|end| axes.pixel(end, end))), Style::stroke(FAINT_INK, 1.0).dashed());
}
