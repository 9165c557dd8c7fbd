//! A drawing's marks, in the form that the page's scripts read.

use std::collections::HashMap;
use std::fmt;
use std::hash::Hash;

use serde::{Serialize, Serializer};

use crate::drawing::{Mark, Tag};
use crate::svg::write_steps;
use crate::{Color, Drawing, Shape, Style, Text};

/// Marks that come and go together.
#[derive(Serialize)]
pub struct MarkGroup {
    from: Option<usize>,
    until: Option<usize>,
    marks: Vec<SavedMark>,
}

/// The layer's number, the paint's number, the figure and the pin.
#[derive(Serialize)]
struct SavedMark(usize, usize, Figure, Option<[f64; 2]>);

#[derive(Serialize)]
#[serde(untagged)]
enum Figure {
    Path(String),
    Circle([f64; 3]),
    Text { text: String, at: [f64; 2], size: f64 },
}

/// Widths are in hundredths of a pixel, so that paints can be compared.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Paint {
    fill: Option<String>,
    stroke: Option<String>,
    width: u64,
    dash: u64,
    is_to_scale: bool,
}

impl MarkGroup {
    /// None if nothing is drawn.
    pub fn of(
        drawing: Drawing,
        from: Option<usize>,
        until: Option<usize>,
        layers: &mut Interner<&'static str>,
        paints: &mut Interner<Paint>,
    ) -> Option<Self> {
        let saved = |(mark, Tag { layer, pin }): (Mark, Tag)| {
            let ((figure, paint), pin) = match mark {
                Mark::Shape(shape, style) => ((figure(&shape), paint(&style)), pin),
                Mark::Text(text) => (lettering(&text), pin.or(Some(text.at))),
            };
            SavedMark(
                layers.number(layer),
                paints.number(paint),
                figure,
                pin.map(|pin| [pin.x, pin.y].map(tenths)),
            )
        };
        let marks: Vec<_> = drawing.panes.into_iter().flat_map(|pane| pane.marks).map(saved).collect();
        (!marks.is_empty()).then_some(Self { from, until, marks })
    }
}

fn figure(shape: &Shape) -> Figure {
    let path = |runs, ending| Figure::Path(fmt::from_fn(|out| write_steps(out, runs, ending)).to_string());
    match shape {
        Shape::Lines(lines) => path(lines, ""),
        Shape::Rings(rings) => path(rings, "z"),
        Shape::Circle { center, radius } => Figure::Circle([center.x, center.y, *radius].map(tenths)),
    }
}

fn paint(&Style { fill, stroke }: &Style) -> Paint {
    let filled = Paint { fill: fill.map(css), ..Paint::default() };
    let Some(stroke) = stroke else { return filled };
    let [width, dash] = [stroke.width, stroke.dash().unwrap_or_default()].map(hundredths);
    Paint { stroke: Some(css(stroke.color)), width, dash, is_to_scale: stroke.is_to_scale, ..filled }
}

/// The page centres every text.
fn lettering(text: &Text) -> (Figure, Paint) {
    let at = [text.bounds().center().x, text.baseline()].map(tenths);
    let (fill, stroke, width) = (Some(css(text.color)), text.halo.map(css), hundredths(text.halo_width()));
    (
        Figure::Text { text: text.content.clone(), at, size: tenths(text.size) },
        Paint { fill, stroke, width, ..Paint::default() },
    )
}

fn css(Color { rgb: [red, green, blue], alpha }: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}")
}

pub fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn hundredths(value: f64) -> u64 {
    (value * 100.0).round() as u64
}

/// Gives each distinct value a number, so that it is written only once.
#[derive(Default)]
pub struct Interner<T>(HashMap<T, usize>);

impl<T: Eq + Hash> Interner<T> {
    pub fn number(&mut self, thing: T) -> usize {
        let next = self.0.len();
        *self.0.entry(thing).or_insert(next)
    }
}

impl<T: Serialize> Serialize for Interner<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut things: Vec<_> = self.0.iter().collect();
        things.sort_unstable_by_key(|&(_, number)| number);
        serializer.collect_seq(things.into_iter().map(|(thing, _)| thing))
    }
}
