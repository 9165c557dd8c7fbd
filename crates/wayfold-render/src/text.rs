//! Lines of text, and the font that measures them.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};
use wayfold_geom::{Bounds, Point, Vector};

use crate::Color;

pub(crate) static FONT: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the compiled-in font is valid"));

/// The height of the font's digits and capitals, as a share of its size.
const CAPITAL_HEIGHT: f64 = 0.73;

/// Which part of a text is put at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its left end.
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

/// One line of text.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Text {
    pub(crate) content: String,
    pub(crate) at: Point,
    pub(crate) size: f64,
    pub(crate) color: Color,
    pub(crate) align: Align,
    pub(crate) halo: Option<Color>,
}

impl Text {
    /// Text whose left end is at `at`, half way up its capitals. Control characters show as escapes, like `\n`.
    pub fn new(content: &str, at: Point, size: f64, color: Color) -> Self {
        Self { content: printable(content), at, size, color, align: Align::Left, halo: None }
    }

    /// The same text with another alignment.
    pub fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Adds an outline, which keeps the text legible over a map.
    pub fn with_halo(self, color: Color) -> Self {
        Self { halo: Some(color), ..self }
    }

    /// Cuts off the beginning to fit `width`, since the end of a file's path is the most useful part.
    pub fn shortened(mut self, width: f64) -> Self {
        if self.width() > width {
            let mut room = width - self.advance('…');
            let last_dropped = self.content.char_indices().rev().find(|&(_, letter)| {
                room -= self.advance(letter);
                room < 0.0
            });
            self.content.replace_range(..last_dropped.map_or(0, |(i, letter)| i + letter.len_utf8()), "…");
        }
        self
    }

    /// The box that the text takes on the page.
    pub fn bounds(&self) -> Bounds {
        let width = self.width();
        let before = match self.align {
            Align::Left => 0.0,
            Align::Center => width / 2.0,
            Align::Right => width,
        };
        let min = self.at - Vector::new(before, self.size / 2.0);
        Bounds { min, max: min + Vector::new(width, self.size) }
    }

    pub(crate) fn baseline(&self) -> f64 {
        self.at.y + self.size * CAPITAL_HEIGHT / 2.0
    }

    pub(crate) fn halo_width(&self) -> f64 {
        self.size / 4.0
    }

    /// Pixels in one of the font's units.
    pub(crate) fn scale(&self) -> f64 {
        self.size / f64::from(FONT.units_per_em())
    }

    pub(crate) fn advance(&self, letter: char) -> f64 {
        f64::from(FONT.glyph_hor_advance(glyph(letter)).unwrap_or(0)) * self.scale()
    }

    fn width(&self) -> f64 {
        self.content.chars().map(|letter| self.advance(letter)).sum()
    }
}

/// A letter that the font lacks gets its first glyph, an empty box.
pub(crate) fn glyph(letter: char) -> GlyphId {
    FONT.glyph_index(letter).unwrap_or(GlyphId(0))
}

/// Escapes the characters that XML cannot hold, and the bidirectional controls that would reorder nearby text.
fn printable(content: &str) -> String {
    let mut shown = String::new();
    for letter in content.chars() {
        let is_layout = matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if letter.is_control() || is_layout || matches!(letter, '\u{fffe}' | '\u{ffff}') {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    shown
}
