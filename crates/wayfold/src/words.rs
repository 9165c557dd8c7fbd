//! Places and sizes as a person reads them and types them back.

use grid_planner::Point;
use wayfold_formats::Map;

/// Speaks in the coordinates and the unit of a map.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a>(pub &'a Map);

impl Words<'_> {
    /// A point of the field as the user would type it, to about a millimetre.
    pub fn place(self, point: Point) -> String {
        let coordinates = &self.0.coordinates;
        typed(coordinates.to_map(point).map(|value| rounded(value, coordinates.decimals(), f64::round)))
    }

    /// A heading on the field's plane as the user would type it.
    pub fn heading(self, point: Point, heading: f64) -> String {
        format!("{}°", rounded(self.0.coordinates.heading_to_map(point, heading).to_degrees(), 1, f64::round))
    }

    /// A size, rounded in the given way, with its unit.
    pub fn size(self, size: f64, round: fn(f64) -> f64) -> String {
        // Below a millimetre, two figures keep a small size from reading as none.
        let decimals = if size > 0.0 && size < 1e-3 { (1 - size.log10().floor() as i32).min(12) } else { 3 };
        format!("{} {}", rounded(size, decimals, round), if self.0.is_grid { "cells" } else { "m" })
    }

    /// Where the map is, as a clause.
    pub fn extent(self) -> String {
        let Self(Map { field, coordinates, .. }) = self;
        let bounds = field.bounds();
        let order = if coordinates.is_degrees() { " (longitude comes first)" } else { "" };
        if field.is_bounded() {
            format!("whose edge lies within {} to {}{order}", self.place(bounds.min), self.place(bounds.max))
        } else {
            let middle = if bounds.is_empty() { Point::origin() } else { bounds.center() };
            format!("too far from its middle at {}{order}", self.place(middle))
        }
    }
}

/// A place of the map as the options take it.
pub(crate) fn typed(place: Point) -> String {
    format!("{},{}", place.x, place.y)
}

pub(crate) fn rounded(value: f64, decimals: i32, round: impl Fn(f64) -> f64) -> f64 {
    let steps = 10f64.powi(decimals);
    // Adding 0 turns -0 into 0.
    round(value * steps) / steps + 0.0
}

/// What one of `count` stops is called.
pub(crate) fn stop_name(stop: usize, count: usize) -> String {
    match stop {
        _ if count == 1 => "the place".to_owned(),
        0 => "the start".to_owned(),
        _ if stop + 1 == count => "the goal".to_owned(),
        _ => format!("via point {stop}"),
    }
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}
