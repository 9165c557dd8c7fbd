//! Writing a drawing as SVG.

use std::fmt::{self, Write};

use wayfold_geom::Point;

use crate::drawing::{Mark, Pane};
use crate::{Align, Color, Drawing, Shape, Style, Text};

/// Verdana has nearly the widths of DejaVu Sans, and is on the systems that lack it.
const DEFAULTS: &str = r#"font-family="'DejaVu Sans',Verdana,sans-serif" fill-rule="evenodd" stroke-linecap="round" stroke-linejoin="round" xml:space="preserve""#;

impl Drawing {
    /// The drawing as an SVG document. Its text stays text.
    pub fn svg(&self) -> String {
        fmt::from_fn(|out| self.write_svg(out)).to_string()
    }

    fn write_svg(&self, out: &mut impl Write) -> fmt::Result {
        let (width, height) = (self.width, self.height);
        write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
        writeln!(out, r#"viewBox="0 0 {width} {height}" {DEFAULTS}>"#)?;
        writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        self.panes.iter().try_for_each(|pane| write_pane(out, pane))?;
        writeln!(out, "</svg>")
    }
}

/// A nested `svg` clips without an id, which could clash with another picture's on the same web page.
fn write_pane(out: &mut impl Write, pane: &Pane) -> fmt::Result {
    let (min, size) = (pane.window.min, pane.window.size());
    let (x, y, width, height) = (min.x, min.y, size.x, size.y);
    write!(out, r#"<svg x="{x}" y="{y}" width="{width}" height="{height}" "#)?;
    writeln!(out, r#"viewBox="{x} {y} {width} {height}">"#)?;
    for (mark, _) in &pane.marks {
        match mark {
            Mark::Shape(shape, style) => write_shape(out, shape, style)?,
            Mark::Text(text) => write_text(out, text)?,
        }
    }
    writeln!(out, "</svg>")
}

fn write_shape(out: &mut impl Write, shape: &Shape, style: &Style) -> fmt::Result {
    match shape {
        Shape::Lines(lines) => write_path(out, lines, "")?,
        Shape::Rings(rings) => write_path(out, rings, "z")?,
        Shape::Circle { center, radius } => {
            write!(out, r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.2}""#, center.x, center.y)?;
        }
    }
    match style.fill {
        Some(color) => write_color(out, "fill", color)?,
        None => write!(out, r#" fill="none""#)?,
    }
    if let Some(stroke) = style.stroke {
        write_color(out, "stroke", stroke.color)?;
        write!(out, r#" stroke-width="{:.2}""#, stroke.width)?;
        if let Some(dash) = stroke.dash() {
            write!(out, r#" stroke-dasharray="{dash:.2}""#)?;
        }
    }
    writeln!(out, "/>")
}

fn write_path(out: &mut impl Write, runs: &[Vec<Point>], ending: &str) -> fmt::Result {
    write!(out, r#"<path d="{}""#, fmt::from_fn(|out| write_steps(out, runs, ending)))
}

/// Relative coordinates are shorter to write. They are differences of rounded points, so that rounding errors do not
/// add up.
pub(crate) fn write_steps(out: &mut impl Write, runs: &[Vec<Point>], ending: &str) -> fmt::Result {
    let tenths = |point: Point| (point * 10.0).map(f64::round);
    for run in runs {
        let first = tenths(run[0]) / 10.0;
        write!(out, "M{} {}", first.x, first.y)?;
        for pair in run.windows(2) {
            let step = (tenths(pair[1]) - tenths(pair[0])) / 10.0;
            match (step.x, step.y) {
                (x, 0.0) => write!(out, "h{x}")?,
                (0.0, y) => write!(out, "v{y}")?,
                (x, y) => write!(out, "l{x} {y}")?,
            }
        }
        out.write_str(ending)?;
    }
    Ok(())
}

fn write_text(out: &mut impl Write, text: &Text) -> fmt::Result {
    write!(out, r#"<text x="{:.1}" y="{:.1}" font-size="{:.1}""#, text.at.x, text.baseline(), text.size)?;
    write_color(out, "fill", text.color)?;
    match text.align {
        Align::Left => {}
        Align::Center => write!(out, r#" text-anchor="middle""#)?,
        Align::Right => write!(out, r#" text-anchor="end""#)?,
    }
    if let Some(halo) = text.halo {
        write_color(out, "stroke", halo)?;
        write!(out, r#" stroke-width="{:.1}" paint-order="stroke""#, text.halo_width())?;
    }
    writeln!(out, ">{}</text>", text.content.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
}

fn write_color(out: &mut impl Write, property: &str, color: Color) -> fmt::Result {
    let [red, green, blue] = color.rgb;
    write!(out, r##" {property}="#{red:02x}{green:02x}{blue:02x}""##)?;
    if color.alpha < u8::MAX {
        write!(out, r#" {property}-opacity="{:.2}""#, f64::from(color.alpha) / 255.0)?;
    }
    Ok(())
}
