//! The drawing list.

use wayfold_geom::{Bounds, Point};

use crate::clip::clipped;
use crate::{Shape, Style, Text};

/// Keeps a PNG's pixels within 256 MiB.
const LONGEST_SIDE: u32 = 8192;

/// Shapes and text on a white page, each over those before it.
#[derive(Clone, Debug)]
pub struct Drawing {
    pub(crate) width: u32,
    pub(crate) height: u32,
    pub(crate) panes: Vec<Pane>,
    window: Bounds,
    tag: Tag,
}

/// Marks that are clipped to one window.
#[derive(Clone, Debug)]
pub(crate) struct Pane {
    pub window: Bounds,
    pub marks: Vec<(Mark, Tag)>,
}

/// What a web page needs to know of a mark, and a picture does not.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tag {
    pub layer: &'static str,
    pub pin: Option<Point>,
}

#[derive(Clone, Debug)]
pub(crate) enum Mark {
    Shape(Shape, Style),
    Text(Text),
}

impl Drawing {
    /// An empty page. Its sides are held to between 1 and 8192 pixels.
    pub fn new(width: u32, height: u32) -> Self {
        let [width, height] = [width, height].map(|side| side.clamp(1, LONGEST_SIDE));
        Self { width, height, panes: Vec::new(), window: page(width, height), tag: Tag::default() }
    }

    /// A drawing for a web page. It is never rasterised here, so its size has no limit.
    pub(crate) fn of_stage(window: Bounds) -> Self {
        Self {
            width: window.max.x as u32,
            height: window.max.y as u32,
            panes: Vec::new(),
            window,
            tag: Tag::default(),
        }
    }

    /// The whole page.
    pub fn bounds(&self) -> Bounds {
        page(self.width, self.height)
    }

    /// Adds a shape.
    pub fn draw(&mut self, shape: Shape, style: Style) {
        // Shapes are clipped this far outside the window, so that a stroke along the cut is not visible.
        let margin = 2.0 + style.stroke.map_or(0.0, |stroke| stroke.width);
        if let Some(shape) = clipped(shape, self.window.grown(margin)) {
            self.push(Mark::Shape(shape, style));
        }
    }

    /// Adds a line of text.
    pub fn write(&mut self, text: Text) {
        let bounds = text.bounds();
        if !bounds.is_empty() && bounds.span().is_finite() && bounds.overlaps(&self.window) {
            self.push(Mark::Text(text));
        }
    }

    /// Shows what `draw` adds only within `window`, which is rounded to whole pixels.
    pub fn within(&mut self, window: Bounds, draw: impl FnOnce(&mut Self)) {
        let outer = self.window;
        self.window =
            Bounds::around([window.min, window.max].map(|corner| outer.nearest(corner.map(f64::round))));
        draw(self);
        self.window = outer;
    }

    /// Puts what `draw` adds on a layer, which a web page can hide.
    pub fn on_layer(&mut self, layer: &'static str, draw: impl FnOnce(&mut Self)) {
        self.tagged(Tag { layer, ..self.tag }, draw);
    }

    /// What `draw` adds keeps its size when a web page zooms, anchored at the pixel `pin`. Text always does.
    pub fn pinned(&mut self, pin: Point, draw: impl FnOnce(&mut Self)) {
        self.tagged(Tag { pin: Some(pin), ..self.tag }, draw);
    }

    fn tagged(&mut self, tag: Tag, draw: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.tag, tag);
        draw(self);
        self.tag = outer;
    }

    fn push(&mut self, mark: Mark) {
        let mark = (mark, self.tag);
        match self.panes.last_mut() {
            Some(pane) if pane.window == self.window => pane.marks.push(mark),
            _ => self.panes.push(Pane { window: self.window, marks: vec![mark] }),
        }
    }
}

fn page(width: u32, height: u32) -> Bounds {
    Bounds { min: Point::origin(), max: Point::new(width.into(), height.into()) }
}
