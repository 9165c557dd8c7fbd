//! A robot's body swept along its route.

use grid_planner::{Footprint, HitchAngles, Pose, Robot, Route, Segment};
use wayfold_map::Movement;
use wayfold_render::{Color, Drawing, Shape, Style, Viewport};

use crate::draw::palette;
use crate::draw::world::outline;

pub const AT_REST: Style = Style::fill(Color::WHITE.with_opacity(0.45)).with_stroke(palette::INK, 1.4);
const REVERSING: Style = Style::stroke(palette::REVERSE, 2.6);

/// Many pieces make up one area, so they are opaque, and a stroke closes the seams between them.
pub const fn piece(color: Color) -> Style {
    Style::fill(color).with_stroke(color, 0.8)
}

/// The poses at the ends and wherever the robot must stop, each with the angles of its trailers.
pub fn halts(robot: &Robot, route: &Route) -> Vec<(Pose, HitchAngles)> {
    let segments: Vec<_> = robot.hitch_angles_along(&route.segments).collect();
    let moves = segments.chunk_by(|a, b| !a.0.stops_before(b.0)).map(|run| (run[0].0.start_pose(), run[0].1));
    moves
        .chain(
            segments.last().map(|&(last, angles)| (last.end_pose(), robot.hitch_angles_after(last, angles))),
        )
        .collect()
}

/// Reversing comes last, since there is less of it to hide the rest.
pub fn draw_sweep(drawing: &mut Drawing, robot: &Robot, route: &Route, view: &Viewport) {
    /// In metres: between a trailer's outlines, and the most of them on a segment.
    const TRAILER_STEP: f64 = 0.25;
    const MOST_STEPS: f64 = 200.0;
    let body = &robot.footprint;
    for (is_reverse, color) in [(false, palette::SWEPT), (true, palette::SWEPT_IN_REVERSE)] {
        for (segment, angles) in
            robot.hitch_angles_along(&route.segments).filter(|(it, _)| it.reverse == is_reverse)
        {
            let [length, turn, _] = segment.rates();
            if body.radius() > 0.0 {
                drawing.draw(
                    line(segment, view),
                    Style::stroke(color, 2.0 * body.radius() * view.scale()).to_scale(),
                );
            } else {
                draw_steps(drawing, body, &poses_along(body, segment, view), view, piece(color));
            }
            let (extent, is_towing) = (length.max(turn), !robot.trailers().is_empty());
            let steps = is_towing.then(|| {
                robot.towing(angles, extent, TRAILER_STEP.max(extent / MOST_STEPS), |at| segment.pose_at(at))
            });
            for (trailer, poses) in steps.into_iter().flatten().flat_map(|step| robot.trailer_moves(step)) {
                draw_steps(drawing, trailer, &poses, view, piece(color));
            }
        }
    }
}

pub fn draw_reversing(drawing: &mut Drawing, route: &Route, view: &Viewport) {
    for segment in route.segments.iter().filter(|segment| segment.reverse) {
        drawing.draw(line(segment, view), REVERSING);
    }
}

fn line(segment: &Segment, view: &Viewport) -> Shape {
    view.line(segment.points(0.1 / view.scale()))
}

/// So close that a corner strays little from its chords.
fn poses_along(body: &Footprint, segment: &Segment, view: &Viewport) -> Vec<Pose> {
    /// In pixels.
    const STRAY: f64 = 0.2;
    let [speed, turn, _] = segment.rates();
    let steps =
        (turn * (speed + turn * body.reach()) * view.scale() / (8.0 * STRAY)).sqrt().ceil().clamp(1.0, 200.0);
    (0..=steps as u32).map(|step| segment.pose_at(f64::from(step) / steps)).collect()
}

/// The body at each of some poses, and the strip that each corner's chord cuts off between them.
fn draw_steps(drawing: &mut Drawing, body: &Footprint, poses: &[Pose], view: &Viewport, style: Style) {
    for [from, to] in poses.array_windows() {
        drawing.draw(outline(body, *from, view), style);
        for side in body.edges() {
            let strip = [
                from.to_world(side.from),
                from.to_world(side.to),
                to.to_world(side.to),
                to.to_world(side.from),
            ];
            drawing.draw(view.polygon(strip), style);
        }
    }
    drawing.draw(outline(body, poses[poses.len() - 1], view), style);
}
