//! Routes, their stops, and what blocks those that fail.

use grid_planner::{Blockage, PlanError, Point, Pose, Robot, Route};
use wayfold_geom::{Vector, heading, left_of};
use wayfold_render::{Align, Color, Drawing, Shape, Style, Text, View};

use super::marker::Marker;
use super::{Picture, Trip, body, caption, palette};

/// More routes than this only hide each other and swell the file.
pub const MOST_DRAWN: usize = 1000;

/// More trips than this are drawn finer.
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
    if let (Some((robot, route)), [trip]) = (picture.drive(), picture.trips) {
        return draw_drive(drawing, robot, trip, route, view);
    }
    match picture.trips {
        [Trip { result: Ok(route), stops: [start, ..], .. }] if route.segments.is_empty() => {
            let robot = Shape::Circle { center: view.pixel(*start), radius: picture.radius * view.scale() };
            drawing.draw(robot, Style::fill(palette::BAND));
        }
        [Trip { result: Ok(route), .. }] => {
            let line = route_line(route, view);
            drawing.draw(
                line.clone(),
                Style::stroke(palette::BAND, 2.0 * picture.radius * view.scale()).to_scale(),
            );
            drawing.draw(line, ROUTE);
        }
        [trip @ Trip { result: Err(error), .. }] => draw_failure(drawing, picture, view, trip, error),
        trips => {
            let routes = trips.iter().take(MOST_DRAWN).filter_map(|trip| trip.result.as_ref().ok());
            let width = if trips.len() > CROWD { 1.4 } else { 2.4 };
            for (route, color) in routes.zip(palette::BATCH.iter().cycle()) {
                drawing.draw(route_line(route, view), Style::stroke(color.with_opacity(0.75), width));
            }
        }
    }
}

/// What lies over the swept body.
fn draw_drive(drawing: &mut Drawing, robot: &Robot, trip: &Trip, route: &Route, view: &View) {
    let resting = trip.stops.first().filter(|_| route.segments.is_empty());
    let heading = trip.headings.iter().find_map(|&heading| heading).unwrap_or_default();
    for pose in body::halts(route).into_iter().chain(resting.map(|&position| Pose { position, heading })) {
        body::draw_at(drawing, &robot.footprint, pose, view);
    }
    drawing.draw(route_line(route, view), ROUTE);
    body::draw_reversing(drawing, route, view);
}

pub fn draw_markers(drawing: &mut Drawing, picture: &Picture, view: &View) {
    let stop_scale = match picture.robot {
        _ if picture.trips.len() > CROWD => 0.55,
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
    if let Some(Trip { stops: [_, vias @ .., _], .. }) = picture.only_trip()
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
    let Some(Trip { result: Ok(route), .. }) = picture.only_trip() else { return 1.0 };
    (route.length() * view.scale() / route.passes.len().max(1) as f64 / ROOMY).clamp(0.35, 1.0)
}

/// Every marker with its place in the world, the lowest first.
pub fn markers(picture: &Picture) -> Vec<(Marker, Point)> {
    let Some(trip) = picture.only_trip() else {
        return picture.trips.iter().take(MOST_DRAWN).flat_map(batch_markers).collect();
    };
    let mut markers = match trip.result {
        // A body passes the corners of the taut route without touching them.
        Ok(_) if picture.robot.is_some() => Vec::new(),
        Ok(route) => route.passes.iter().map(|pass| (Marker::Contact, pass.at)).collect(),
        Err(PlanError::Blocked { obstruction, .. }) => {
            obstruction.nearest_free.map(|free| (Marker::NearestFree, free)).into_iter().collect()
        }
        Err(_) => Vec::new(),
    };
    markers.extend(stop_markers(trip.stops));
    markers
}

fn batch_markers(trip: &Trip) -> impl Iterator<Item = (Marker, Point)> {
    stop_markers(trip.stops)
        .map(|(marker, at)| (if trip.result.is_ok() { marker } else { Marker::Unreached }, at))
}

fn stop_markers(stops: &[Point]) -> impl Iterator<Item = (Marker, Point)> {
    stops.iter().enumerate().map(|(stop, &at)| match stop {
        0 => (Marker::Start, at),
        _ if stop + 1 == stops.len() => (Marker::Goal, at),
        _ => (Marker::Via, at),
    })
}

fn route_line(route: &Route, view: &View) -> Shape {
    Shape::line(route.points(0.1 / view.scale()).into_iter().map(|point| view.pixel(point)))
}

fn draw_failure(drawing: &mut Drawing, picture: &Picture, view: &View, trip: &Trip, error: &PlanError) {
    let robot = |position, heading| match picture.robot {
        Some(robot) => body::outline(&robot.footprint, Pose { position, heading }, view),
        None => Shape::Circle { center: view.pixel(position), radius: picture.radius * view.scale() },
    };
    let facing = |stop: usize| trip.headings.get(stop).copied().flatten().unwrap_or_default();
    let line = |points: &[Point]| Shape::line(points.iter().map(|&point| view.pixel(point)));
    match (*error, trip.blockage) {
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
            let outline = picture.field.outlines().nth(obstacle).into_iter().flatten();
            drawing.draw(Shape::polygon(outline.map(|corner| view.pixel(corner))), BLOCKAGE);
            drawing.draw(line(trip.stops), WISHED_WAY);
            draw_ring(drawing, view.pixel(at), 0.0);
        }
        (PlanError::NoDrivableRoute { stop }, None) => {
            for (end, &at) in trip.stops.iter().enumerate().skip(stop).take(2) {
                drawing.draw(robot(at, facing(end)), STUCK_ROBOT);
            }
            drawing.draw(line(trip.stops), WISHED_WAY);
        }
        (_, None) => drawing.draw(line(trip.stops), WISHED_WAY),
    }
}

/// Writes the width beside the gap that blocks a single trip, if there is one.
pub fn draw_gap_width(drawing: &mut Drawing, picture: &Picture, view: &View) {
    let Some(Trip { blockage: Some(Blockage::Gap(gap)), .. }) = picture.only_trip() else { return };
    let (center, robot) = (view.pixel(gap.center()), picture.reach() * view.scale());
    let towards_middle = (view.frame().center().y - center.y - 1.0).signum();
    let mut at = center + Vector::new(0.0, towards_middle * (robot.max(RING) + 20.0));
    let width = if gap.width() > 0.0 { caption::length(picture, gap.width()) } else { "touching".to_owned() };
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
