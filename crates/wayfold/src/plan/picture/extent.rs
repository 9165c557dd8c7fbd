//! Which parts of the world a picture shows.

use grid_planner::{Blockage, Bounds, PlanError, Point};

use super::subject::Picture;
use crate::plan::Outcome;

/// The free space and the trips, with a small margin. Solid obstacle further out is cropped.
pub fn overview(picture: &Picture) -> Bounds {
    let reached = picture.outcomes.iter().flat_map(places).filter(|&place| picture.map.field.covers(place));
    // A robot that is far too large for the map must not shrink the map to nothing.
    let longest =
        if picture.map.field.is_bounded() { picture.map.field.bounds().span() } else { f64::INFINITY };
    let bounds = outlines(picture).union(&Bounds::around(reached).grown(picture.reach().min(longest / 4.0)));
    let bounds = [bounds, picture.map.field.bounds()].into_iter().find(|bounds| !bounds.is_empty());
    let bounds = bounds.unwrap_or(Bounds::around([Point::origin()]));
    let share = if picture.map.field.is_bounded() { 0.02 } else { 0.05 };
    // Without obstacles, a route may run along an axis or have no length.
    bounds.grown(if bounds.span() > 1e-6 { share * bounds.span() } else { 1.0 })
}

/// Squares round what must be seen to understand a single trip, which may be too small in the overview.
pub fn details(picture: &Picture) -> Vec<Bounds> {
    let Some(outcome) = picture.only_outcome() else { return Vec::new() };
    let subjects = match (&outcome.result, outcome.blockage) {
        (Ok(route), _) if route.segments.is_empty() => vec![],
        (Ok(route), _) => vec![Bounds::around(route.points(f64::INFINITY)), outlines(picture)],
        (Err(PlanError::Blocked { at, obstruction, .. }), _) => {
            vec![Bounds::around(obstruction.nearest_free.into_iter().chain([*at]))]
        }
        (Err(_), Some(Blockage::Gap(gap))) => vec![Bounds::around(gap.between)],
        (Err(_), Some(Blockage::Sealed { obstacle, .. })) => {
            vec![Bounds::around(picture.map.field.outlines().nth(obstacle).into_iter().flatten())]
        }
        (Err(_), None) => vec![],
    };
    // A fault makes sense only with its surroundings.
    let room = if outcome.result.is_ok() { 1.3 } else { 2.6 };
    let square = |subject: &Bounds| {
        Bounds::around([subject.center()]).grown(room * (subject.span() / 2.0 + picture.reach()))
    };
    subjects.iter().filter(|subject| !subject.is_empty()).map(square).collect()
}

/// The box round the outlines.
fn outlines(picture: &Picture) -> Bounds {
    Bounds::around(picture.map.field.outlines().flatten())
}

fn places(outcome: &Outcome) -> impl Iterator<Item = Point> {
    let nearest_free = match outcome.result {
        Err(PlanError::Blocked { obstruction, .. }) => obstruction.nearest_free,
        _ => None,
    };
    // A vehicle may swing out beyond both its ends and every obstacle.
    let driven =
        outcome.result.iter().filter(|route| !route.profile.is_empty()).flat_map(|route| route.points(0.05));
    outcome.stops.iter().copied().chain(nearest_free).chain(driven)
}
