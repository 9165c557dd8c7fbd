//! The stops, and the other places that a picture marks.

use grid_planner::{PlanError, Point};
use wayfold_geom::Vector;
use wayfold_render::{Color, Drawing, Text, Viewport};

use super::subject::{CROWD, Picture};
use crate::draw::{Marker, palette};
use crate::plan::Outcome;

pub fn draw(drawing: &mut Drawing, picture: &Picture, view: &Viewport) {
    let stop_scale = match picture.robot {
        _ if picture.outcomes.len() > CROWD => 0.55,
        // They must not hide the body.
        Some(_) => 0.7,
        None => 1.0,
    };
    let contact_scale = contact_scale(picture, view);
    for (marker, at) in all(picture) {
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
fn contact_scale(picture: &Picture, view: &Viewport) -> f64 {
    const ROOMY: f64 = 24.0;
    let Some(route) = picture.only_route() else { return 1.0 };
    (route.length() * view.scale() / route.passes.len().max(1) as f64 / ROOMY).clamp(0.35, 1.0)
}

/// Every marker with its place in the world, the lowest first.
pub fn all(picture: &Picture) -> Vec<(Marker, Point)> {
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
