//! A title, and captions under it.

use wayfold_geom::{Point, Vector};
use wayfold_render::{Color, Drawing, Text};

use super::{MARGIN, TEXT_SIZE, palette};

const TITLE_SIZE: f64 = 22.0;
const FIRST_CAPTION: f64 = 60.0;
const LINE_HEIGHT: f64 = 22.0;

pub struct Header {
    pub title: String,
    pub captions: Vec<(String, Color)>,
}

impl Header {
    /// With one caption, which says how a run ended.
    pub fn of_run(title: String, ending: String, is_success: bool) -> Self {
        Self { title, captions: vec![(ending, if is_success { palette::FAINT_INK } else { palette::FAULT })] }
    }

    /// The size that it needs, from the top of the picture and between the margins. The title is cut to fit.
    pub fn size(&self) -> Vector {
        let width = self.lines().map(|line| line.bounds().size().x).fold(0.0, f64::max);
        Vector::new(width.ceil(), FIRST_CAPTION + LINE_HEIGHT * self.captions.len() as f64)
    }

    pub fn write(&self, drawing: &mut Drawing) {
        self.write_title(drawing);
        self.write_captions(drawing);
    }

    pub(super) fn write_title(&self, drawing: &mut Drawing) {
        let title = Text::new(&self.title, Point::new(MARGIN, 30.0), TITLE_SIZE, palette::INK);
        drawing.write(title.shortened(drawing.bounds().size().x - 2.0 * MARGIN));
    }

    pub(super) fn write_captions(&self, drawing: &mut Drawing) {
        self.lines().for_each(|line| drawing.write(line));
    }

    fn lines(&self) -> impl Iterator<Item = Text> {
        (0..).zip(&self.captions).map(|(row, (words, color))| caption(words, row, *color))
    }
}

pub(super) fn caption(words: &str, row: u8, color: Color) -> Text {
    Text::new(words, Point::new(MARGIN, FIRST_CAPTION + LINE_HEIGHT * f64::from(row)), TEXT_SIZE, color)
}
