//! Routes, their stops, and what blocks those that fail.

use grid_planner::{Blockage, PlanError, Point, Pose, Robot, Route};
use wayfold_geom::{Vector, heading, left_of};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text, View};

use super::{Picture, sweep};
use crate::draw::{Marker, palette, world};
use crate::plan::Outcome;
use crate::words::size;

/// More outcomes than this are drawn finer.
const CROWD: usize = 30;

pub const ROUTE: Style = Style::stroke(palette::ROUTE, 2.6);
pub const BLOCKAGE: Style = Style::stroke(palette::FAULT, 3.5);
pub const STUCK_ROBOT: Style =
    Style::fill(palette::FAULT.with_opacity(0.16)).with_stroke(palette::FAULT, 1.3);
const FREE_ROBOT: Style = Style::fill(palette::START.with_opacity(0.14)).with_stroke(palette::START, 1.3);
const WISHED_WAY: Style = Style::stroke(palette::FAINT_INK, 1.5).dashed();

/// The radius of the ring that leads the eye to a fault.
const RING: f64 = 24.0;

pub fn draw_ways(drawing: &mut Drawing, picture: &Picture, view: &View) {
    if let (Some((robot, route)), [outcome]) = (picture.drive(), picture.outcomes) {
        return draw_drive(drawing, robot, outcome, route, view);
    }
    match picture.outcomes {
        [Outcome { result: Ok(route), stops, .. }] if route.segments.is_empty() => {
            stops.iter().take(1).for_each(|&start| {
                drawing.draw(view.disc(start, picture.radius), Style::fill(palette::BAND))
            });
        }
        [Outcome { result: Ok(route), .. }] => {
            let line = route_line(route, view);
            drawing.draw(
                line.clone(),
                Style::stroke(palette::BAND, 2.0 * picture.radius * view.scale()).to_scale(),
            );
            drawing.draw(line, ROUTE);
        }
        [outcome @ Outcome { result: Err(error), .. }] => {
            draw_failure(drawing, picture, view, outcome, error)
        }
        outcomes => {
            let routes = outcomes.iter().filter_map(|outcome| outcome.result.as_ref().ok());
            let width = if outcomes.len() > CROWD { 1.4 } else { 2.4 };
            for (route, color) in routes.zip(palette::SERIES.iter().cycle()) {
                drawing.draw(route_line(route, view), Style::stroke(color.with_opacity(0.75), width));
            }
        }
    }
}

/// What lies over the swept body.
fn draw_drive(drawing: &mut Drawing, robot: &Robot, outcome: &Outcome, route: &Route, view: &View) {
    let resting = outcome.stops.first().filter(|_| route.segments.is_empty());
    let heading = outcome.headings.iter().find_map(|&heading| heading).unwrap_or_default();
    for pose in sweep::halts(route).into_iter().chain(resting.map(|&position| Pose { position, heading })) {
        world::draw_body(drawing, &robot.footprint, pose, view, sweep::AT_REST);
    }
    drawing.draw(route_line(route, view), ROUTE);
    sweep::draw_reversing(drawing, route, view);
}

pub fn draw_markers(drawing: &mut Drawing, picture: &Picture, view: &View) {
    let stop_scale = match picture.robot {
        _ if picture.outcomes.len() > CROWD => 0.55,
        // They must not hide the body.
        Some(_) => 0.7,
        None => 1.0,
    };
    let contact_scale = contact_scale(picture, view);
    for (marker, at) in markers(picture) {
        marker.draw(
            drawing,
            view.pixel(at),
            if marker == Marker::Contact { contact_scale } else { stop_scale },
        );
    }
    if let Some([_, vias @ .., _]) = picture.only_outcome().map(|outcome| &outcome.stops[..])
        && vias.len() > 1
    {
        for (number, &via) in (1..).zip(vias) {
            let beside = view.pixel(via) + Vector::new(9.0, -11.0);
            let text = Text::new(&number.to_string(), beside, 14.0, palette::INK).with_halo(Color::WHITE);
            drawing.pinned(view.pixel(via), |drawing| drawing.write(text));
        }
    }
}

/// Contacts shrink where they lie so close together that they would hide the route.
fn contact_scale(picture: &Picture, view: &View) -> f64 {
    const ROOMY: f64 = 24.0;
    let Some(route) = picture.only_route() else { return 1.0 };
    (route.length() * view.scale() / route.passes.len().max(1) as f64 / ROOMY).clamp(0.35, 1.0)
}

/// Every marker with its place in the world, the lowest first.
pub fn markers(picture: &Picture) -> Vec<(Marker, Point)> {
    let Some(outcome) = picture.only_outcome() else {
        return picture.outcomes.iter().flat_map(batch_markers).collect();
    };
    let mut markers = match &outcome.result {
        // A body passes the corners of the taut route without touching them.
        Ok(_) if picture.robot.is_some() => Vec::new(),
        Ok(route) => route.passes.iter().map(|pass| (Marker::Contact, pass.at)).collect(),
        Err(PlanError::Blocked { obstruction, .. }) => {
            obstruction.nearest_free.map(|free| (Marker::NearestFree, free)).into_iter().collect()
        }
        Err(_) => Vec::new(),
    };
    markers.extend(stop_markers(&outcome.stops));
    markers
}

fn batch_markers(outcome: &Outcome) -> impl Iterator<Item = (Marker, Point)> {
    stop_markers(&outcome.stops)
        .map(|(marker, at)| (if outcome.result.is_ok() { marker } else { Marker::Unreached }, at))
}

fn stop_markers(stops: &[Point]) -> impl Iterator<Item = (Marker, Point)> {
    stops.iter().enumerate().map(|(stop, &at)| match stop {
        0 => (Marker::Start, at),
        _ if stop + 1 == stops.len() => (Marker::Goal, at),
        _ => (Marker::Via, at),
    })
}

fn route_line(route: &Route, view: &View) -> Shape {
    view.line(route.points(0.1 / view.scale()))
}

fn draw_failure(drawing: &mut Drawing, picture: &Picture, view: &View, outcome: &Outcome, error: &PlanError) {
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
pub fn draw_gap_width(drawing: &mut Drawing, picture: &Picture, view: &View) {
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
