//! A route's narrowest place, and the stops that a robot makes on it.

use grid_planner::{Bend, Field, Robot, Segment};

use super::corridor::with_starts;
use super::passage::{Passage, Place};
use crate::draw::Marker;
use crate::draw::replay::Event;
use crate::words::{degrees, size};

/// This is nearly three hours of driving. A longer route is searched only at some of its steps.
const MOST_SEARCHED: usize = 200_000;
/// In metres: what rounding does to a distance along the route.
const ROUNDING: f64 = 1e-7;

pub fn of(passage: &Passage<'_>, robot: Option<&Robot>) -> Vec<Event> {
    let mut events = Vec::from_iter(narrowest(passage));
    if let Some(robot) = robot {
        events.extend(closest(passage, robot).into_iter().chain(stops(passage)));
    }
    events
}

fn event(passage: &Passage<'_>, marker: Marker, step: usize, words: &str) -> Event {
    let place = passage.at(step);
    Event::new(marker, step, place.pose.position, format!("{}: {words}", passage.when(&place)))
}

/// The first step with the least of some measure, if that is under a `limit`.
fn least(passage: &Passage<'_>, limit: f64, measure: impl Fn(&Place, f64) -> f64) -> Option<(usize, f64)> {
    (0..=passage.last).step_by(passage.last.div_ceil(MOST_SEARCHED).max(1)).fold(None, |best, step| {
        let to_beat = best.map_or(limit, |(_, least)| least);
        let value = measure(&passage.at(step), to_beat);
        if value < to_beat - ROUNDING { Some((step, value)) } else { best }
    })
}

fn narrowest(passage: &Passage<'_>) -> Option<Event> {
    let width = |place: &Place, _| passage.corridor(place).iter().sum();
    let (step, _) = least(passage, 2.0 * Field::WIDEST_CORRIDOR - 1e-3, width)?;
    let words = format!("the narrowest place, with a {}", passage.corridor_in_words(&passage.at(step)));
    Some(event(passage, Marker::Narrowest, step, &words))
}

/// The corridor is measured from the reference point, so the body can be nearest to something elsewhere.
fn closest(passage: &Passage<'_>, robot: &Robot) -> Option<Event> {
    let clearance = |place: &Place, limit| {
        let bodies = robot.bodies(place.pose, place.angles);
        bodies.fold(limit, |least, (body, pose)| passage.map.field.body_clearance(body, pose, least))
    };
    let (step, gap) = least(passage, Field::WIDEST_CORRIDOR, clearance)?;
    let words =
        format!("the least clearance, {} from the body to an obstacle", size(gap, passage.map.is_grid));
    Some(event(passage, Marker::Closest, step, &words))
}

fn stops(passage: &Passage<'_>) -> Vec<Event> {
    let (route, mut before) = (passage.route, None);
    let stop = |(distance, segment): (f64, _)| {
        let cause = cause_of_stop(before.replace(segment), segment)?;
        let row =
            route.profile.get(route.profile.partition_point(|row| row.distance < distance - ROUNDING))?;
        let first = first_step_from(passage, distance - ROUNDING);
        let last = first_step_from(passage, distance + ROUNDING).saturating_sub(1).max(first);
        let event = event(passage, Marker::Stop, first, &format!("stops. Cause: {cause}"));
        (row.speed == 0.0).then_some(Event { steps: first..=last, ..event })
    };
    with_starts(route).filter_map(stop).collect()
}

/// Why a robot would have to be at rest where a segment begins.
fn cause_of_stop(before: Option<&Segment>, segment: &Segment) -> Option<String> {
    if let Bend::Spin { turn, .. } = segment.bend {
        let side = if turn > 0.0 { "left" } else { "right" };
        return Some(format!("it turns on the spot, {} to the {side}", degrees(turn.abs())));
    }
    let before = before.filter(|before| !matches!(before.bend, Bend::Spin { .. }))?;
    let words = match (before.reverse, segment.reverse) {
        (false, true) => "it changes gear, to reverse",
        (true, false) => "it changes gear, to forward",
        _ if before.crab_angle() != segment.crab_angle() => "it goes on in another direction",
        _ => "the curvature changes at once, which it cannot follow while it moves",
    };
    Some(words.to_owned())
}

/// The first step at which the robot has come this far, or else the last.
fn first_step_from(passage: &Passage<'_>, distance: f64) -> usize {
    let (mut low, mut high) = (0, passage.last);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) = if passage.at(middle).distance < distance { (middle + 1, high) } else { (low, middle) };
    }
    low
}
