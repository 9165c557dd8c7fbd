//! An edge is straight in its file's coordinates (RFC 7946, section 3.1.1), which makes it a curve on a tangent plane.

use wayfold_geom::{Edge, Point};
use wayfold_map::{Obstacle, Polygon};

use crate::Coordinates;
use crate::error::ParseError;
use crate::tangent::{EQUATOR_RADIUS, REACH};

/// How far the chords that stand for an edge may stray from it, in metres.
pub(crate) const CHORD_ERROR: f64 = 1e-4;

/// The most corners that may be added: as many as a file may have itself.
const MOST_ADDED: usize = 20_000_000;

/// Moves obstacles from a map's coordinates onto its plane. A disc's radius is in metres already.
pub(crate) fn project(obstacles: &mut [Obstacle], coordinates: &Coordinates) -> Result<(), ParseError> {
    // Bounds the curvature of an edge: it is less than twice that of the smallest circle of latitude within the plane's
    // reach.
    let parallel =
        coordinates.origin().map_or(0.0, |origin| EQUATOR_RADIUS * libm::cos(origin.y.to_radians()) - REACH);
    let mut chords =
        Chords { coordinates, straight_squared: 4.0 * CHORD_ERROR * parallel.max(0.0), added: 0 };
    obstacles.iter_mut().try_for_each(|obstacle| match obstacle {
        Obstacle::Polygon(Polygon { outline, holes }) => {
            holes.iter_mut().chain([outline]).try_for_each(|ring| chords.project_ring(ring))
        }
        Obstacle::Line(places) => chords.project_line(places),
        Obstacle::Disc { center, .. } => coordinates.project(center),
    })
}

/// The most by which the edge between two places of the map strays from their `chord` on the plane.
pub(crate) fn chord_error(
    places: [Point; 2],
    chord: Edge,
    coordinates: &Coordinates,
) -> Result<f64, ParseError> {
    // A sample at the middle would miss an S-shaped curve, as across the equator. At the thirds, both an S and an arc
    // have over 3/4 of their greatest error.
    let mut most: f64 = 0.0;
    for third in 1..3 {
        let mut place = coordinates.between(places, third, 3);
        coordinates.project(&mut place)?;
        most = most.max(chord.distance_squared(place));
    }
    Ok(most.sqrt() / 0.75)
}

struct Chords<'a> {
    coordinates: &'a Coordinates,
    /// The square of a length up to which any edge is as good as straight.
    straight_squared: f64,
    /// Corners that the file does not have.
    added: usize,
}

/// A place of the map, and where it is on the plane.
type Corner = (Point, Point);

impl Chords<'_> {
    fn project_ring(&mut self, ring: &mut Vec<Point>) -> Result<(), ParseError> {
        let is_open = ring.first() != ring.last();
        ring.extend(ring.first().copied().filter(|_| is_open));
        self.project_line(ring)?;
        ring.pop_if(|_| is_open);
        Ok(())
    }

    fn project_line(&mut self, places: &mut Vec<Point>) -> Result<(), ParseError> {
        if self.coordinates.origin().is_none() {
            return places.iter_mut().try_for_each(|place| self.coordinates.project(place));
        }
        let mut points = Vec::with_capacity(places.len());
        let mut last = None;
        for &place in &*places {
            let next = self.corner(place)?;
            if let Some(last) = last.replace(next) {
                self.add_between(last, next, &mut points)?;
            }
            points.push(next.1);
        }
        *places = points;
        Ok(())
    }

    fn add_between(&mut self, from: Corner, to: Corner, points: &mut Vec<Point>) -> Result<(), ParseError> {
        if (to.1 - from.1).norm_squared() < self.straight_squared {
            return Ok(());
        }
        let places = [from.0, to.0];
        // A chord's error grows with the square of its length.
        let count = (chord_error(places, Edge::new(from.1, to.1), self.coordinates)? / CHORD_ERROR)
            .sqrt()
            .ceil() as usize;
        if count < 2 {
            return Ok(());
        }
        self.added += count - 1;
        if self.added > MOST_ADDED {
            return Err(ParseError::new(format!(
                "its long edges curve on the tangent plane, and following them takes over {MOST_ADDED} corners; \
                 reproject the file to UTM"
            )));
        }
        let mut last = from;
        for step in 1..count {
            let next = self.corner(self.coordinates.between(places, step, count))?;
            self.add_between(last, next, points)?;
            points.push(next.1);
            last = next;
        }
        self.add_between(last, to, points)
    }

    fn corner(&self, place: Point) -> Result<Corner, ParseError> {
        let mut point = place;
        self.coordinates.project(&mut point).map(|()| (place, point))
    }
}
