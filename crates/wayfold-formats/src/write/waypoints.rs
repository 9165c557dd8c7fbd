//! A route as points in the map's own coordinates.

use wayfold_geom::{Edge, Point, Route, Segment};

use crate::coordinates::rounded;
use crate::{Coordinates, curves};

/// How far the chords that stand for an arc in CSV and GeoJSON may stray from it, in metres.
pub const CHORD_TOLERANCE: f64 = 1e-3;

/// A straight line on a tangent plane curves in degrees. A chord of this many metres strays from it by
/// 0.05 mm times the tangent of the latitude.
const LONGEST_CHORD_ON_EARTH: f64 = 50.0;

pub(super) struct Waypoint {
    pub place: [f64; 2],
    /// Along the true route from its start.
    pub distance: f64,
}

/// At least two points, from the `start` of the route to its end.
pub(super) fn waypoints(start: Point, route: &Route, coordinates: &Coordinates) -> Vec<Waypoint> {
    // Rounding to a micrometre hides the noise of converting there and back.
    let waypoint = |point, distance| Waypoint {
        place: coordinates.to_map(point).map(|value| rounded(value, coordinates.decimals() + 3)).into(),
        distance: rounded(distance, 6),
    };
    let (mut waypoints, mut travelled) = (vec![waypoint(start, 0.0)], 0.0);
    for segment in &route.segments {
        let chords = chords(segment, coordinates);
        let distances = (1..=chords).map(|i| segment.length * i as f64 / chords as f64);
        // The next one is last.
        let (mut ahead, mut reached) = (Vec::from_iter(distances.rev()), 0.0);
        while let Some(along) = ahead.pop() {
            if strays(segment, [reached, along], coordinates) {
                ahead.extend([along, reached.midpoint(along)]);
            } else {
                waypoints.push(waypoint(segment.point_at(along), travelled + along));
                reached = along;
            }
        }
        travelled += segment.length;
    }
    waypoints.dedup_by_key(|waypoint| waypoint.place);
    if waypoints.len() == 1 {
        waypoints.push(waypoint(start, travelled));
    }
    waypoints
}

/// Whether a reader, who joins two waypoints straight in the map's coordinates, would draw too far from their chord.
/// That happens only near a pole.
fn strays(segment: &Segment, distances: [f64; 2], coordinates: &Coordinates) -> bool {
    coordinates.origin().is_some() && {
        let [from, to] = distances.map(|along| segment.point_at(along));
        let places = [from, to].map(|point| coordinates.to_map(point));
        curves::chord_error(places, Edge::new(from, to), coordinates)
            .is_ok_and(|stray| stray > CHORD_TOLERANCE)
    }
}

fn chords(segment: &Segment, coordinates: &Coordinates) -> usize {
    let for_arc = segment.points(CHORD_TOLERANCE).count() - 1;
    let for_earth = coordinates.origin().map_or(0.0, |_| segment.length / LONGEST_CHORD_ON_EARTH);
    for_arc.max(for_earth.ceil() as usize)
}
