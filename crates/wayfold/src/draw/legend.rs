//! What the marks of a picture stand for.

use std::collections::BTreeSet;

use wayfold_geom::{Bounds, Point, Vector};
use wayfold_render::{Color, Drawing, Shape, Style, Text};

use super::{Marker, TEXT_SIZE, palette};

const ROW_HEIGHT: f64 = 26.0;
const BEFORE_NAME: f64 = 7.0;
const BETWEEN_ENTRIES: f64 = 22.0;

/// Samples with their names.
#[derive(Default)]
pub struct Legend(Vec<(Sample, String)>);

/// The symbol of one entry.
#[derive(Clone, Copy)]
pub enum Sample {
    Marker(Marker),
    Line(Style),
    Patch(Style),
    /// With its radius.
    Disc(f64, Style),
    /// The colours from 0 to 1.
    Ramp(fn(f64) -> Color),
}

impl Legend {
    /// With an entry for each kind among these.
    pub fn of_markers(markers: impl IntoIterator<Item = Marker>) -> Self {
        let kinds = BTreeSet::from_iter(markers).into_iter();
        Self(kinds.map(|marker| (Sample::Marker(marker), marker.name().to_owned())).collect())
    }

    pub fn add(&mut self, sample: Sample, name: impl Into<String>) {
        self.0.push((sample, name.into()));
    }

    pub fn height(&self, width: f64) -> f64 {
        self.offsets(width).last().map_or(0.0, |offset| offset.y + ROW_HEIGHT / 2.0)
    }

    pub fn draw(&self, drawing: &mut Drawing, area: Bounds) {
        for ((sample, name), offset) in self.0.iter().zip(self.offsets(area.size().x)) {
            sample.draw(drawing, area.min + offset);
            drawing.write(label(*sample, name, area.min + offset));
        }
    }

    /// The offset of each entry's left end, when the entries wrap in rows no longer than `width`.
    fn offsets(&self, width: f64) -> impl Iterator<Item = Vector> {
        let mut next = Vector::new(0.0, ROW_HEIGHT / 2.0);
        self.0.iter().map(move |(sample, name)| {
            let needed = label(*sample, name, Point::origin()).bounds().max.x;
            let offset = if next.x + needed > width { Vector::new(0.0, next.y + ROW_HEIGHT) } else { next };
            next = offset + Vector::new(needed.round() + BETWEEN_ENTRIES, 0.0);
            offset
        })
    }
}

/// The name of an entry that begins at `left`.
fn label(sample: Sample, name: &str, left: Point) -> Text {
    Text::new(name, left + Vector::new(sample.width() + BEFORE_NAME, 0.0), TEXT_SIZE, palette::INK)
}

impl Sample {
    fn width(self) -> f64 {
        match self {
            Self::Marker(_) | Self::Disc(..) => 16.0,
            Self::Line(_) | Self::Patch(_) => 24.0,
            Self::Ramp(_) => 96.0,
        }
    }

    fn draw(self, drawing: &mut Drawing, left: Point) {
        let along = |fraction: f64| left + Vector::new(self.width() * fraction, 0.0);
        let half_height = Vector::new(0.0, 7.0);
        let patch =
            |from| Shape::rectangle(Bounds::around([along(from) - half_height, along(1.0) + half_height]));
        match self {
            Self::Marker(marker) => marker.draw(drawing, along(0.5), 1.0),
            Self::Line(style) => drawing.draw(Shape::line([along(0.0), along(1.0)]), style),
            Self::Patch(style) => drawing.draw(patch(0.0), style),
            Self::Disc(radius, style) => drawing.draw(Shape::Circle { center: along(0.5), radius }, style),
            Self::Ramp(color) => {
                for fraction in (0..24).map(|step| f64::from(step) / 24.0) {
                    drawing.draw(patch(fraction), Style::fill(color(fraction)));
                }
            }
        }
    }
}
