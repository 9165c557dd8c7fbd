//! An entry for each kind of thing that a picture shows.

use grid_planner::{Blockage, PlanError, Route};
use wayfold_render::Style;

use super::subject::Picture;
use super::{failure, markers, routes, sweep, wave};
use crate::draw::{Legend, Sample, palette, world};
use crate::plan::Outcome;

pub fn of(picture: &Picture) -> Legend {
    let mut legend = Legend::of_markers(markers::all(picture).into_iter().map(|(marker, _)| marker));
    if let Some(outcome) = picture.only_outcome() {
        add_outcome(&mut legend, picture, outcome);
    }
    if let Some((_, route)) = picture.drive() {
        add_drive(&mut legend, picture, route);
    }
    if picture.map.field.is_bounded() || picture.map.field.corner_count() > 0 {
        legend.add(Sample::Patch(world::OBSTACLE), "obstacle");
    }
    if picture.map.keepout.is_some() {
        legend.add(Sample::Patch(world::KEEPOUT), "keep-out");
    }
    if !picture.map.one_way.is_empty() {
        legend.add(Sample::Patch(crate::draw::ONE_WAY), "one-way zone");
    }
    picture.speed_zones().add_to_legend(&mut legend);
    wave::add_to_legend(&mut legend, &picture.cells);
    legend
}

fn add_outcome(legend: &mut Legend, picture: &Picture, outcome: &Outcome) {
    let (stuck, swept) = match picture.robot {
        Some(_) => (Sample::Patch(failure::STUCK_ROBOT), palette::SWEPT),
        None => (Sample::Disc(8.0, failure::STUCK_ROBOT), palette::BAND),
    };
    let (stuck, swept) =
        (Some((stuck, "robot")), Some((Sample::Patch(Style::fill(swept)), "swept by the robot")));
    let line = |style, name| Some((Sample::Line(style), name));
    let (way, body) = match (&outcome.result, outcome.blockage) {
        (Ok(_), _) => (line(routes::ROUTE, "route"), swept),
        (Err(PlanError::Blocked { .. } | PlanError::NoDrivableRoute { .. }), _) => (None, stuck),
        (Err(_), Some(Blockage::Gap(_))) => (line(failure::BLOCKAGE, "gap that blocks"), stuck),
        (Err(_), Some(Blockage::Sealed { .. })) => (line(failure::BLOCKAGE, "wall that blocks"), None),
        (Err(_), None) => (None, None),
    };
    for (sample, name) in way.into_iter().chain(body.filter(|_| picture.reach() > 0.0)) {
        legend.add(sample, name);
    }
}

fn add_drive(legend: &mut Legend, picture: &Picture, route: &Route) {
    legend.add(Sample::Patch(sweep::AT_REST), "body at rest");
    if route.segments.iter().any(|segment| segment.reverse) {
        let swept = Style::fill(palette::SWEPT_IN_REVERSE).with_stroke(palette::REVERSE, 1.0);
        legend.add(Sample::Patch(swept), "in reverse");
    }
    if picture.cells.is_empty() && route.length() > 0.0 {
        legend.add(Sample::Patch(Style::fill(palette::CORRIDOR)), "corridor");
    }
}
