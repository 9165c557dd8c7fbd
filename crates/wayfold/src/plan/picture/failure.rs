//! What blocks a query that has no route.

use grid_planner::{Blockage, PlanError, Point, Pose};
use wayfold_geom::{Vector, heading, left_of};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text, Viewport};

use super::subject::Picture;
use crate::draw::{palette, world};
use crate::plan::Outcome;
use crate::words::size;

pub const BLOCKAGE: Style = Style::stroke(palette::FAULT, 3.5);
pub const STUCK_ROBOT: Style =
    Style::fill(palette::FAULT.with_opacity(0.16)).with_stroke(palette::FAULT, 1.3);
const FREE_ROBOT: Style = Style::fill(palette::START.with_opacity(0.14)).with_stroke(palette::START, 1.3);
const WISHED_WAY: Style = Style::stroke(palette::FAINT_INK, 1.5).dashed();

/// The radius of the ring that leads the eye to a fault.
const RING: f64 = 24.0;

pub fn draw(drawing: &mut Drawing, picture: &Picture, view: &Viewport, outcome: &Outcome, error: &PlanError) {
    let robot = |position, heading| match picture.robot {
        Some(robot) => world::outline(&robot.footprint, Pose { position, heading }, view),
        None => view.disc(position, picture.radius),
    };
    let facing = |stop: usize| outcome.headings.get(stop).copied().flatten().unwrap_or_default();
    let line = |points: &[Point]| view.line(points.iter().copied());
    match (*error, outcome.blockage) {
        (PlanError::Blocked { stop, at, obstruction }, _) => {
            drawing.draw(robot(at, facing(stop)), STUCK_ROBOT);
            if let Some(free) = obstruction.nearest_free {
                drawing.draw(robot(free, facing(stop)), FREE_ROBOT);
                drawing.draw(line(&[at, free]), WISHED_WAY);
            }
            draw_ring(drawing, view.pixel(at), picture.reach() * view.scale());
        }
        (_, Some(Blockage::Gap(gap))) => {
            drawing.draw(robot(gap.center(), heading(left_of(gap.between[1] - gap.between[0]))), STUCK_ROBOT);
            drawing.draw(line(&gap.between), BLOCKAGE);
            draw_ring(drawing, view.pixel(gap.center()), picture.reach() * view.scale());
        }
        (_, Some(Blockage::Sealed { obstacle, at })) => {
            let outline = picture.map.field.outlines().nth(obstacle).into_iter().flatten();
            drawing.draw(view.polygon(outline), BLOCKAGE);
            drawing.draw(line(&outcome.stops), WISHED_WAY);
            draw_ring(drawing, view.pixel(at), 0.0);
        }
        (PlanError::NoDrivableRoute { stop }, None) => {
            for (end, &at) in outcome.stops.iter().enumerate().skip(stop).take(2) {
                drawing.draw(robot(at, facing(end)), STUCK_ROBOT);
            }
            drawing.draw(line(&outcome.stops), WISHED_WAY);
        }
        (_, None) => drawing.draw(line(&outcome.stops), WISHED_WAY),
    }
}

/// Writes the width beside the gap that blocks a single outcome, if there is one.
pub fn draw_gap_width(drawing: &mut Drawing, picture: &Picture, view: &Viewport) {
    let Some(Outcome { blockage: Some(Blockage::Gap(gap)), .. }) = picture.only_outcome() else { return };
    let (center, robot) = (view.pixel(gap.center()), picture.reach() * view.scale());
    let towards_middle = (view.frame().center().y - center.y - 1.0).signum();
    let mut at = center + Vector::new(0.0, towards_middle * (robot.max(RING) + 20.0));
    let width =
        if gap.width() > 0.0 { size(gap.width(), picture.map.is_grid) } else { "touching".to_owned() };
    let label = |at| Text::new(&width, at, 16.0, palette::FAULT);
    let room = view.frame().grown(-label(at).bounds().size().x / 2.0 - 8.0);
    at.x = room.nearest(at).x;
    let label = label(at).aligned(Align::Center);
    let plate = Style::fill(Color::WHITE).with_stroke(palette::FAULT, 1.0);
    drawing.draw(Shape::rectangle(label.bounds().grown(4.0)), plate);
    drawing.write(label);
}

/// Rings a place, unless the robot drawn there, of radius `robot` in pixels, is plain to see by itself.
fn draw_ring(drawing: &mut Drawing, center: Point, robot: f64) {
    if robot < RING - 4.0 {
        let ring = Shape::Circle { center, radius: RING };
        drawing.pinned(center, |drawing| {
            drawing.draw(ring.clone(), Style::stroke(Color::WHITE, 6.0));
            drawing.draw(ring, Style::stroke(palette::FAULT, 3.0));
        });
    }
}
