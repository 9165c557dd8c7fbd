//! Painting a drawing as PNG. Only this module draws with tiny-skia.

use tiny_skia::{
    FillRule, IntRect, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform,
};
use wayfold_geom::Point;

use crate::drawing::{Mark, Pane};
use crate::text::{FONT, glyph};
use crate::{Color, Drawing, Shape, Style, Text};

impl Drawing {
    /// The drawing as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        self.pixels().encode_png().expect("writing to memory does not fail")
    }

    pub(crate) fn pixels(&self) -> Pixmap {
        let mut page = Pixmap::new(self.width, self.height).expect("a drawing's sides are in range");
        page.fill(tiny_skia::Color::WHITE);
        self.paint_on(&mut page);
        page
    }

    pub(crate) fn paint_on(&self, page: &mut Pixmap) {
        self.panes.iter().for_each(|pane| paint_pane(page, pane));
    }
}

/// Paints on a copy of the pane's window, which clips faster than a mask would.
fn paint_pane(page: &mut Pixmap, pane: &Pane) {
    let (min, max) = (pane.window.min, pane.window.max);
    let (x, y) = (min.x as i32, min.y as i32);
    let window = IntRect::from_ltrb(x, y, max.x as i32, max.y as i32);
    let Some(pixels) = window.and_then(|window| page.clone_rect(window)) else { return };
    let mut canvas = Canvas { pixels, shift: Transform::from_translate(-x as f32, -y as f32) };
    for (mark, _) in &pane.marks {
        match mark {
            Mark::Shape(shape, style) => canvas.shape(shape, style),
            Mark::Text(text) => canvas.text(text),
        }
    }
    let (stride, left) = (page.width() as usize, x as usize);
    let rows = canvas.pixels.pixels().chunks(canvas.pixels.width() as usize);
    for (page_row, row) in page.pixels_mut().chunks_mut(stride).skip(y as usize).zip(rows) {
        page_row[left..left + row.len()].copy_from_slice(row);
    }
}

struct Canvas {
    pixels: Pixmap,
    shift: Transform,
}

impl Canvas {
    fn shape(&mut self, shape: &Shape, style: &Style) {
        let Some(path) = shape_path(shape) else { return };
        if let Some(color) = style.fill {
            self.pixels.fill_path(&path, &paint(color), FillRule::EvenOdd, self.shift, None);
        }
        if let Some(stroke) = style.stroke {
            // tiny-skia would add caps to a thin closed ring too, which tilts its first side.
            let has_ends = matches!(shape, Shape::Lines(_)) || stroke.dash().is_some();
            let outline = Stroke {
                line_cap: if has_ends { LineCap::Round } else { LineCap::Butt },
                dash: stroke.dash().and_then(|dash| StrokeDash::new(vec![dash as f32; 2], 0.0)),
                ..round_joined(stroke.width)
            };
            self.pixels.stroke_path(&path, &paint(stroke.color), &outline, self.shift, None);
        }
    }

    fn text(&mut self, text: &Text) {
        let Some(path) = text_path(text) else { return };
        if let Some(halo) = text.halo {
            self.pixels.stroke_path(&path, &paint(halo), &round_joined(text.halo_width()), self.shift, None);
        }
        self.pixels.fill_path(&path, &paint(text.color), FillRule::Winding, self.shift, None);
    }
}

fn round_joined(width: f64) -> Stroke {
    Stroke { width: width as f32, line_join: LineJoin::Round, ..Stroke::default() }
}

fn paint(color: Color) -> Paint<'static> {
    let [red, green, blue] = color.rgb;
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, color.alpha);
    paint
}

fn shape_path(shape: &Shape) -> Option<Path> {
    match shape {
        Shape::Lines(lines) => runs_path(lines, |_| {}),
        Shape::Rings(rings) => runs_path(rings, PathBuilder::close),
        Shape::Circle { center, radius } => {
            PathBuilder::from_circle(center.x as f32, center.y as f32, *radius as f32)
        }
    }
}

fn runs_path(runs: &[Vec<Point>], end_run: fn(&mut PathBuilder)) -> Option<Path> {
    let mut path = PathBuilder::new();
    for run in runs {
        path.move_to(run[0].x as f32, run[0].y as f32);
        for point in &run[1..] {
            path.line_to(point.x as f32, point.y as f32);
        }
        end_run(&mut path);
    }
    path.finish()
}

fn text_path(text: &Text) -> Option<Path> {
    let mut pen = Pen { path: PathBuilder::new(), x: 0.0 };
    for letter in text.content.chars() {
        FONT.outline_glyph(glyph(letter), &mut pen);
        pen.x += (text.advance(letter) / text.scale()) as f32;
    }
    let (scale, left) = (text.scale() as f32, text.bounds().min.x as f32);
    // A whole-pixel baseline keeps small letters sharp.
    pen.path.finish()?.transform(Transform::from_row(
        scale,
        0.0,
        0.0,
        -scale,
        left,
        text.baseline().round() as f32,
    ))
}

/// Collects glyphs side by side, in the font's units.
struct Pen {
    path: PathBuilder,
    x: f32,
}

impl ttf_parser::OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
