//! The corridor along a route, for its graph and its drawing.
//!
//! It is measured here, as for the CSV. A profile's rows may be a metre apart, and a width jumps by metres where an
//! obstacle crosses the body's axis, so a line between two rows can promise room that is not there.

use grid_planner::{Field, Point, Pose, Route, Segment};
use wayfold_geom::{direction, left_of};
use wayfold_render::{Drawing, Shape, Viewport};

use super::sweep::piece;
use crate::draw::palette;

/// In metres: between measurements, unless that would take more than the most.
const SPACING: f64 = 0.025;
const MOST_MEASUREMENTS: f64 = 100_000.0;
/// In metres: how far a line between two rungs may be from a measurement, and how far apart rungs may be. A *rung* is
/// the corridor's widths at one place.
const TOLERANCE: f64 = 0.02;
const LONGEST_STRIDE: f64 = 1.0;

#[derive(Clone, Copy)]
pub struct Rung {
    pub distance: f64,
    pose: Pose,
    /// To the left and to the right.
    pub widths: [f64; 2],
}

/// For each segment that has a length, rungs between which the widths are linear.
pub fn by_segment(field: &Field, route: &Route) -> impl Iterator<Item = Vec<Rung>> {
    let spacing = SPACING.max(route.length() / MOST_MEASUREMENTS);
    with_starts(route).filter(|(_, segment)| segment.length > 0.0).map(move |(start, segment)| {
        let parts = (segment.length / spacing).ceil();
        let rung = |part: u32| {
            let share = f64::from(part) / parts;
            let pose = segment.pose_at(share);
            Rung { distance: start + share * segment.length, pose, widths: field.corridor(pose) }
        };
        thinned(&(0..=parts as u32).map(rung).collect::<Vec<_>>())
    })
}

fn thinned(mut rungs: &[Rung]) -> Vec<Rung> {
    let mut kept = vec![rungs[0]];
    while rungs.len() > 1 {
        let next = (2..rungs.len()).take_while(|&last| is_linear(&rungs[..=last])).last().unwrap_or(1);
        kept.push(rungs[next]);
        rungs = &rungs[next..];
    }
    kept
}

fn is_linear(rungs: &[Rung]) -> bool {
    /// In radians. More would cut the drawing's corners.
    const MOST_TURN: f64 = 0.1;
    let (first, last) = (rungs[0], rungs[rungs.len() - 1]);
    let stride = last.distance - first.distance;
    let is_on_line = |rung: &Rung, side: usize| {
        let change = (last.widths[side] - first.widths[side]) * (rung.distance - first.distance) / stride;
        (first.widths[side] + change - rung.widths[side]).abs() <= TOLERANCE
    };
    stride <= LONGEST_STRIDE
        && (last.pose.heading - first.pose.heading).abs() <= MOST_TURN
        && rungs.iter().all(|rung| is_on_line(rung, 0) && is_on_line(rung, 1))
}

/// The widths, laid off to each side of the route.
pub fn draw(drawing: &mut Drawing, field: &Field, route: &Route, view: &Viewport) {
    /// In pixels. A long route has far more rungs than could be seen.
    const FINEST: f64 = 1.5;
    for rungs in by_segment(field, route) {
        let (mut from, mut narrowest) = (rungs[0], [f64::INFINITY; 2]);
        for (index, &to) in rungs.iter().enumerate().skip(1) {
            if (to.distance - from.distance) * view.scale() < FINEST && index + 1 < rungs.len() {
                narrowest = [0, 1].map(|side| narrowest[side].min(to.widths[side]));
                continue;
            }
            let [a, b] = [from, to].map(|rung| ends(&rung, narrowest).map(|end| view.pixel(end)));
            for side in [0, 2] {
                drawing.draw(Shape::polygon([a[side], a[1], b[1], b[side]]), piece(palette::CORRIDOR));
            }
            (from, narrowest) = (to, [f64::INFINITY; 2]);
        }
    }
}

/// Its left end, its middle and its right end, within the `widest` of each side.
fn ends(&Rung { pose, widths: [left, right], .. }: &Rung, widest: [f64; 2]) -> [Point; 3] {
    let offsets = [left.min(widest[0]), 0.0, -right.min(widest[1])];
    offsets.map(|offset| pose.position + left_of(direction(pose.heading)) * offset)
}

/// Each segment, with the distance at which it begins.
pub fn with_starts(route: &Route) -> impl Iterator<Item = (f64, &Segment)> {
    route
        .segments
        .iter()
        .scan(0.0, |start, segment| Some((std::mem::replace(start, *start + segment.length), segment)))
}
