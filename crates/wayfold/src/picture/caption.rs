//! The title, and the answer in words.

use grid_planner::{Blockage, Bounds, Chassis, PlanError, Point};
use wayfold_geom::Vector;
use wayfold_render::{Color, Drawing, Text};

use super::trips::MOST_DRAWN;
use super::{Picture, Trip, palette};

const TITLE_HEIGHT: f64 = 36.0;
const LINE_HEIGHT: f64 = 24.0;

/// The room that the header needs. The title is cut to fit.
pub fn size(picture: &Picture) -> Vector {
    let lines = placed_lines(picture, Point::origin());
    let width = lines.iter().map(|line| line.bounds().size().x).fold(0.0, f64::max);
    Vector::new(width, TITLE_HEIGHT + LINE_HEIGHT * lines.len() as f64 + 4.0)
}

pub fn draw(drawing: &mut Drawing, picture: &Picture, header: Bounds) {
    let title = Text::new(picture.title, header.min + Vector::new(0.0, 8.0), 24.0, palette::INK);
    drawing.write(title.shortened(header.size().x));
    for line in placed_lines(picture, header.min) {
        drawing.write(line);
    }
}

fn placed_lines(picture: &Picture, corner: Point) -> Vec<Text> {
    let at = |row: u8| corner + Vector::new(0.0, TITLE_HEIGHT + LINE_HEIGHT * f64::from(row) + 6.0);
    (0..).zip(lines(picture)).map(|(row, (line, color))| Text::new(&line, at(row), 16.0, color)).collect()
}

/// A length with its unit, to the millimetre, or to two digits if it is less than a centimetre.
pub fn length(picture: &Picture, value: f64) -> String {
    let number = rounded(value, 3);
    let unit = match (picture.is_grid, number.as_str()) {
        (false, _) => "m",
        (true, "1") => "cell",
        (true, _) => "cells",
    };
    format!("{number} {unit}")
}

pub fn rounded(value: f64, decimals: usize) -> String {
    let needed = if value > 0.0 { (1.0 - value.log10().floor()).clamp(0.0, 9.0) as usize } else { 0 };
    let digits = format!("{value:.*}", decimals.max(needed));
    digits.trim_end_matches('0').trim_end_matches('.').to_owned()
}

pub fn lines(picture: &Picture) -> Vec<(String, Color)> {
    let robot = match (picture.robot.map(|robot| robot.chassis), picture.radius) {
        (Some(Chassis::Car(_)), _) => "a car".to_owned(),
        (Some(Chassis::Differential(_)), _) => "a differential robot".to_owned(),
        (None, 0.0) => "a point robot".to_owned(),
        (None, radius) => format!("a robot of radius {}", length(picture, radius)),
    };
    let plain = |line| (line, palette::FAINT_INK);
    match picture.trips {
        [] => Vec::new(),
        [Trip { result: Ok(route), .. }] => {
            let time = route.duration().map(|time| format!(", driven in {time:.1} s")).unwrap_or_default();
            vec![plain(format!("Route of {} for {robot}{time}", length(picture, route.length())))]
        }
        [trip @ Trip { result: Err(error), .. }] => {
            let (what, why) = failure(picture, trip, error);
            [(format!("{what} for {robot}"), palette::FAULT)].into_iter().chain(why.map(plain)).collect()
        }
        trips => vec![plain(batch(trips, &robot))],
    }
}

fn batch(trips: &[Trip], robot: &str) -> String {
    let found = trips.iter().filter(|trip| trip.result.is_ok()).count();
    let cut =
        if trips.len() > MOST_DRAWN { format!("; the first {MOST_DRAWN} are drawn") } else { String::new() };
    format!("{found} of {} queries have a route for {robot}{cut}", trips.len())
}

/// What went wrong, and why if that is known.
fn failure(picture: &Picture, trip: &Trip, error: &PlanError) -> (String, Option<String>) {
    match *error {
        PlanError::Blocked { stop, at, obstruction } => {
            let overlap = match obstruction.overlap {
                overlap if overlap.is_finite() => {
                    format!("It overlaps an obstacle by {}", length(picture, overlap))
                }
                _ => "The map has no free space".to_owned(),
            };
            let remedy = obstruction.nearest_free.map_or("it fits nowhere".to_owned(), |free| {
                format!("the nearest free place is {} away", length(picture, (free - at).norm()))
            });
            (format!("{} is blocked", stop_name(trip, stop)), Some(format!("{overlap}; {remedy}")))
        }
        PlanError::OutsideMap { stop, .. } => {
            ("No route".to_owned(), Some(format!("{} is outside the map", stop_name(trip, stop))))
        }
        PlanError::NoDrivableRoute { .. } => {
            let why = "No gap is too narrow, but the search found no way to steer the body there";
            ("No drivable route".to_owned(), Some(why.to_owned()))
        }
        _ => ("No route".to_owned(), trip.blockage.map(|blockage| what_blocks(picture, blockage))),
    }
}

fn what_blocks(picture: &Picture, blockage: Blockage) -> String {
    let Blockage::Gap(gap) = blockage else {
        return "A wall without any gap separates the ends, so no robot would pass".to_owned();
    };
    let Some(largest) = gap.largest_radius() else {
        return "The obstacles that close the way touch, so no robot would pass".to_owned();
    };
    if picture.robot.is_some() {
        return format!("The gap that blocks is {} wide", length(picture, gap.width()));
    }
    // Rounded down, so that a robot of the stated radius does pass.
    let stated = if largest < 0.01 { largest } else { (largest * 1e3 + 1e-6).floor() / 1e3 };
    let (width, stated) = (length(picture, gap.width()), length(picture, stated));
    format!("The gap that blocks is {width} wide; the largest robot that passes has radius {stated}")
}

fn stop_name(trip: &Trip, stop: usize) -> String {
    match stop {
        0 => "The start".to_owned(),
        _ if stop + 1 == trip.stops.len() => "The goal".to_owned(),
        _ => format!("Via point {stop}"),
    }
}
