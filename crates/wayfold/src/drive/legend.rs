//! The legend of a drive's pictures.

use wayfold_geom::{Point, Vector};
use wayfold_render::{Drawing, Shape, Style};

use super::Drive;
use super::page::{MOVER, color, label, markers};
use crate::picture::marker::Marker;

pub const ROW: f64 = 24.0;

/// A name, and how to draw a likeness round a pixel.
pub type Entry = (String, Box<dyn Fn(&mut Drawing, Point)>);

pub fn dot_entry(name: &str, radius: f64, style: Style) -> Entry {
    (name.to_owned(), Box::new(move |drawing, center| drawing.draw(Shape::Circle { center, radius }, style)))
}

pub struct Legend {
    /// Each with its pixel.
    entries: Vec<(Entry, Point)>,
    /// Where it ends on the page.
    pub bottom: f64,
}

impl Legend {
    /// What every picture of the drive shows and then `extra`, in rows of a `width` from the pixel `first`.
    pub fn new(drive: &Drive<'_>, extra: Vec<Entry>, first: Point, width: f64) -> Self {
        let mut next = first;
        let place = |entry: Entry| {
            let needed = label(&entry.0, next).bounds().size().x.round() + 42.0;
            let at = if next.x + needed > first.x + width { Point::new(first.x, next.y + ROW) } else { next };
            next = at + Vector::new(needed, 0.0);
            (entry, at)
        };
        let entries = entries(drive).into_iter().chain(extra).map(place).collect();
        Self { entries, bottom: next.y + ROW }
    }

    pub fn draw(&self, drawing: &mut Drawing) {
        for ((name, draw), at) in &self.entries {
            draw(drawing, at + Vector::new(8.0, 0.0));
            drawing.write(label(name, at + Vector::new(22.0, 0.0)));
        }
    }
}

fn entries(drive: &Drive<'_>) -> Vec<Entry> {
    let shown = Marker::ALL.into_iter().filter(|&kind| markers(drive).any(|(marker, _)| marker == kind));
    let marker = |kind: Marker| -> Entry {
        (kind.name().to_owned(), Box::new(move |page, at| kind.draw(page, at, 0.9)))
    };
    let reasons = drive
        .reasons()
        .into_iter()
        .map(|(reason, _)| dot_entry(&reason.to_string(), 4.5, Style::fill(color(reason))));
    let movers = drive.source.scene.movers.first().map(|_| dot_entry("mover", 7.0, MOVER));
    shown.map(marker).chain(reasons).chain(movers).collect()
}
