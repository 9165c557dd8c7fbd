//! The wave's cells, zones and values.

use std::collections::HashSet;

use grid_planner::{Bounds, Point, WaveCell, WaveZone};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text, Viewport};

use crate::draw::{Legend, Sample, palette};

const GATE: Style = Style::stroke(palette::GATE.with_opacity(0.8), 1.2);
const TRACE: Style = Style::fill(palette::TRACE);
const GRID: Style = Style::stroke(palette::FAINT_INK.with_opacity(0.25), 0.6);

pub fn add_to_legend(legend: &mut Legend, cells: &[WaveCell]) {
    if let Some(highest) = highest_value(cells) {
        legend.add(Sample::Ramp(color), format!("wave value, 0 to {}", value_text(highest, highest)));
        legend.add(Sample::Patch(TRACE), "back-trace");
        legend.add(Sample::Line(GATE), "gate of a free zone");
    }
}

/// The colour a `fraction` of the way to the highest value. All are light enough to write on.
fn color(fraction: f64) -> Color {
    palette::ramp(&[0xfff3a0, 0xb4e69a, 0x7fd6d0, 0x9cb8f7, 0xe0a4e8], fraction)
}

/// The greatest value that the wave reached, if it reached any zone.
fn highest_value(cells: &[WaveCell]) -> Option<f64> {
    cells.iter().flat_map(|cell| &cell.zones).map(|zone| zone.value).reduce(f64::max)
}

/// A value with about as many digits as tell it from its neighbours.
fn value_text(value: f64, highest: f64) -> String {
    let decimals = usize::from(highest < 100.0 && value.fract() != 0.0);
    format!("{value:.decimals$}")
}

/// Colours each cell by its first zone to be reached, or as part of a back-trace.
pub fn draw_cells(drawing: &mut Drawing, cells: &[WaveCell], view: &Viewport) {
    let highest = highest_value(cells).unwrap_or(0.0).max(f64::MIN_POSITIVE);
    for cell in cells {
        let Some(lowest) = cell.zones.iter().map(|zone| zone.value).reduce(f64::min) else { continue };
        let is_traced = cell.zones.iter().any(|zone| zone.on_trace);
        let style = if is_traced { TRACE } else { Style::fill(color(lowest / highest)) };
        drawing.draw(Shape::polygon(corners(cell, view)), style);
    }
}

/// Draws the cells' borders faintly, and their free stretches over that.
pub fn draw_gates(drawing: &mut Drawing, cells: &[WaveCell], view: &Viewport) {
    drawing.draw(Shape::Rings(cells.iter().map(|cell| corners(cell, view).to_vec()).collect()), GRID);
    let gates = cells.iter().flat_map(|cell| &cell.zones).flat_map(|zone| &zone.gates);
    drawing.draw(Shape::Lines(gates.map(|gate| gate.map(|end| view.pixel(end)).to_vec()).collect()), GATE);
}

/// Writes each zone's value where it covers no other. Those on a back-trace go first.
pub fn draw_values(drawing: &mut Drawing, cells: &[WaveCell], view: &Viewport) {
    let Some(highest) = highest_value(cells) else { return };
    let mut zones: Vec<_> =
        cells.iter().flat_map(|cell| cell.zones.iter().map(move |zone| (cell, zone))).collect();
    zones.sort_by_key(|(_, zone)| !zone.on_trace);
    let mut taken = HashSet::new();
    for (cell, zone) in zones {
        let side = (cell.corners[1] - cell.corners[0]).norm() * view.scale();
        let (at, size) = (view.pixel(middle(zone)), (side / 3.5).clamp(9.0, 14.0));
        let text = Text::new(&value_text(zone.value, highest), at, size, palette::INK).aligned(Align::Center);
        if text.bounds().overlaps(&view.frame()) && claim(&mut taken, text.bounds()) {
            drawing.write(if zone.on_trace { text.with_halo(palette::TRACE) } else { text });
        }
    }
}

fn corners(cell: &WaveCell, view: &Viewport) -> [Point; 4] {
    cell.corners.map(|corner| view.pixel(corner))
}

/// The middle of a zone's gates. Its entry is on the cell's border, where a label would seem to be either cell's.
fn middle(zone: &WaveZone) -> Point {
    let gates = Bounds::around(zone.gates.iter().flatten().copied());
    if gates.is_empty() { zone.entry } else { gates.center() }
}

/// Takes the tiles of the page under `bounds`, unless one of them is taken already.
fn claim(taken: &mut HashSet<(i32, i32)>, bounds: Bounds) -> bool {
    const TILE: f64 = 2.0;
    let [min, max] = [bounds.min, bounds.max].map(|corner| corner.map(|value| (value / TILE) as i32));
    let tiles = (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| (x, y)));
    let is_free = tiles.clone().all(|tile| !taken.contains(&tile));
    if is_free {
        taken.extend(tiles);
    }
    is_free
}
