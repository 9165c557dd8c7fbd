//! The pictures' colours. Markers differ in shape as well, for those who cannot tell red from green.

use wayfold_render::Color;

pub const INK: Color = Color::hex(0x1b2433);
pub const FAINT_INK: Color = Color::hex(0x5d6b80);
pub const FLOOR: Color = Color::hex(0xfbfaf6);
pub const OBSTACLE: Color = Color::hex(0xaab4c3);
pub const UNMAPPED: Color = Color::hex(0x9a6238);
pub const WALL: Color = Color::hex(0x46536a);
pub const ROUTE: Color = Color::hex(0x1558d6);
pub const BAND: Color = Color::hex(0x3b8cff).with_opacity(0.3);
pub const SWEPT: Color = Color::hex(0xa9ccff);
pub const SWEPT_IN_REVERSE: Color = Color::hex(0xffc2e2);
pub const REVERSE: Color = Color::hex(0xc2187a);
pub const CORRIDOR: Color = Color::hex(0xdff2e1);
pub const SPEED_ZONE: Color = Color::hex(0xf0a800);
pub const KEEPOUT: Color = Color::hex(0xeeb0ae);
pub const GRID: Color = Color::hex(0xdde2ea);
pub const START: Color = Color::hex(0x0b9460);
pub const GOAL: Color = Color::hex(0x7c2fd0);
pub const CONTACT: Color = Color::hex(0xff9500);
pub const GATE: Color = Color::hex(0x2f7f86);
pub const TRACE: Color = Color::hex(0xffc27a);
pub const FAULT: Color = Color::hex(0xdc1f2e);
pub const ORANGE: Color = Color::hex(0xe07800);
pub const GREEN: Color = Color::hex(0x4c9a1a);
pub const MAGENTA: Color = Color::hex(0xb5359c);
pub const TEAL: Color = Color::hex(0x0891a8);

/// Taken in turn by curves or routes, so that the eye can follow one through a crossing.
pub const SERIES: [Color; 6] = [ROUTE, ORANGE, GREEN, MAGENTA, TEAL, WALL];

/// The colour a `fraction` of the way along some `0xRRGGBB` that are evenly spaced.
pub fn ramp(stops: &[u32], fraction: f64) -> Color {
    let place = fraction.clamp(0.0, 1.0) * (stops.len() - 1) as f64;
    let below = (place as usize).min(stops.len() - 2);
    Color::hex(stops[below]).mixed(Color::hex(stops[below + 1]), place - below as f64)
}
