//! Time and memory against the field's side, on logarithmic axes.

use grid_planner::Point;
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text};

use super::growth::{Cost, METHODS, Size};

const COLORS: [Color; 4] =
    [Color::hex(0x777777), Color::hex(0xd55e00), Color::hex(0x009e73), Color::hex(0x0072b2)];
const INK: Color = Color::hex(0x222222);
const PANEL: [f64; 2] = [340.0, 260.0];
const TOP: f64 = 40.0;

pub fn svg(sizes: &[Size]) -> String {
    let mut drawing = Drawing::new(880, 370);
    panel(&mut drawing, 70.0, "From the raster to one long route, ms", sizes, |cost| cost.seconds * 1e3);
    panel(&mut drawing, 500.0, "Peak memory, MB", sizes, |cost| cost.megabytes);
    for (i, (method, color)) in (0..).zip(METHODS.into_iter().zip(COLORS)) {
        let at = Point::new(220.0 + 120.0 * f64::from(i), 355.0);
        drawing.draw(Shape::line([at, Point::new(at.x + 24.0, at.y)]), Style::stroke(color, 2.5));
        drawing.write(Text::new(method, Point::new(at.x + 30.0, at.y + 4.0), 13.0, INK));
    }
    drawing.svg()
}

fn panel(drawing: &mut Drawing, left: f64, title: &str, sizes: &[Size], figure: fn(&Cost) -> f64) {
    let power = |cost: &Cost| figure(cost).max(0.1).log10();
    let powers = || sizes.iter().flat_map(|size| &size.1).map(power);
    let (low, high) = (powers().fold(f64::MAX, f64::min).floor(), powers().fold(f64::MIN, f64::max).ceil());
    let x = |i: usize| left + PANEL[0] * i as f64 / (sizes.len() - 1) as f64;
    let y = |power: f64| TOP + PANEL[1] * (high - power) / (high - low);
    let label = |text: &str, x, y, align| Text::new(text, Point::new(x, y), 12.0, INK).aligned(align);

    drawing.write(Text::new(title, Point::new(left, TOP - 16.0), 14.0, INK));
    for power in low as i32..=high as i32 {
        let height = y(power.into());
        drawing.draw(
            Shape::line([left, left + PANEL[0]].map(|x| Point::new(x, height))),
            Style::stroke(Color::hex(0xdddddd), 1.0),
        );
        drawing.write(label(&10f64.powi(power).to_string(), left - 8.0, height + 4.0, Align::Right));
    }
    for (i, size) in sizes.iter().enumerate() {
        drawing.write(label(&format!("{}²", size.0), x(i), TOP + PANEL[1] + 20.0, Align::Center));
    }
    for (method, color) in COLORS.into_iter().enumerate() {
        let points = sizes.iter().enumerate().map(|(i, size)| Point::new(x(i), y(power(&size.1[method]))));
        drawing.draw(Shape::line(points), Style::stroke(color, 2.5));
    }
}
