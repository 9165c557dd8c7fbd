//! The directions in which a site's walls run.

use grid_planner::{Edge, Field, Point};
use wayfold_geom::heading;

/// In metres: a wall of a scanned map is no straighter.
const ROUGHNESS: f64 = 0.12;

/// In degrees. Walls within this angle of each other count as parallel.
const SPREAD: f64 = 2.5;

/// In degrees. A second direction must differ from the first by this much.
const APART: f64 = 15.0;

/// A direction counts if this share of the walls' weight is along it or square to it.
const LEAST_SHARE: f64 = 0.2;

/// If more than this share is along no direction, the site has no aisles to speak of.
const MOST_ASKEW: f64 = 1.0 / 3.0;

/// The headings of the streets, in radians: one or two pairs at right angles. A site without aisles gets
/// diagonals too. Walls shorter than `shortest` are ignored.
pub(super) fn of(field: &Field, shortest: f64) -> Vec<f64> {
    // So that the edge of a raster, which is no wall, does not outweigh the walls.
    let heaviest = 10.0 * shortest;
    let walls = field.outlines().flat_map(|ring| simplified(&ring)).filter(|wall| wall.length() >= shortest);
    let mut walls: Vec<_> = walls
        .map(|it| (heading(it.step()).to_degrees().rem_euclid(90.0), it.length().min(heaviest)))
        .collect();
    let total = walls.iter().map(|wall| wall.1).sum::<f64>();
    let mut degrees = Vec::new();
    while let Some(peak) = peak(&walls, LEAST_SHARE * total).filter(|_| degrees.len() < 2) {
        walls.retain(|wall| off(wall.0, peak).abs() > APART);
        degrees.push(peak);
    }
    let askew = walls.iter().map(|wall| wall.1).sum::<f64>();
    match degrees[..] {
        [] if walls.is_empty() => degrees = vec![0.0],
        [] => degrees = vec![0.0, 45.0],
        [only] if askew > MOST_ASKEW * total => degrees.push(only + 45.0),
        _ => {}
    }
    degrees.into_iter().flat_map(|it| [it, it + 90.0]).map(f64::to_radians).collect()
}

/// The difference of two directions, where a right angle is none.
fn off(a: f64, b: f64) -> f64 {
    (a - b + 45.0).rem_euclid(90.0) - 45.0
}

/// The weighted median of the heaviest bunch of walls. Unlike a mean, it does not move when a few walls are added.
fn peak(walls: &[(f64, f64)], least: f64) -> Option<f64> {
    let near =
        |middle: f64| walls.iter().map(move |it| (off(it.0, middle), it.1)).filter(|it| it.0.abs() <= SPREAD);
    let weigh = |degree: u8| (f64::from(degree), near(degree.into()).map(|it| it.1).sum::<f64>());
    let (middle, weight) = (0..90).map(weigh).max_by(|a, b| a.1.total_cmp(&b.1)).filter(|it| it.1 > least)?;
    let mut bunch: Vec<_> = near(middle).collect();
    bunch.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut sum = 0.0;
    let median = bunch.into_iter().find(|wall| {
        sum += wall.1;
        sum >= weight / 2.0
    })?;
    // A scan that is meant to be square is often a few tenths of a degree off.
    let found = off(middle + median.0, 0.0);
    Some(if found.abs() < 0.35 { 0.0 } else { (found * 10.0).round() / 10.0 })
}

/// By the method of Douglas and Peucker.
fn simplified(ring: &[Point]) -> Vec<Edge> {
    let (at, mut walls) = (|i: usize| ring[i % ring.len()], Vec::new());
    let mut open = vec![[0, ring.len() / 2], [ring.len() / 2, ring.len()]];
    while let Some([first, last]) = open.pop() {
        let chord = Edge::new(at(first), at(last));
        let furthest =
            (first + 1..last).map(|i| (i, chord.distance_squared(at(i)))).max_by(|a, b| a.1.total_cmp(&b.1));
        match furthest {
            Some((i, squared)) if squared > ROUGHNESS * ROUGHNESS => open.extend([[first, i], [i, last]]),
            _ => walls.push(chord),
        }
    }
    walls
}

#[cfg(test)]
mod tests {
    use grid_planner::{Obstacle, Pose};

    use super::*;

    #[test]
    fn racks_at_an_angle_set_the_axes_and_round_things_set_none() {
        let frame = Pose::new(3.0, 1.0, 23.4f64.to_radians());
        let rack =
            |y: f64| [[0.0, y], [9.0, y], [9.0, y + 1.0], [0.0, y + 1.0]].map(|it| frame.to_world(it.into()));
        let racks = Field::builder().obstacles([0.0, 4.0].map(|y| Obstacle::polygon(rack(y))));
        assert_eq!(of(&racks.build().unwrap(), 1.0), [23.4, 113.4].map(f64::to_radians));
        let tank = Field::builder().obstacle(Obstacle::Disc { center: Point::origin(), radius: 20.0 });
        assert_eq!(of(&tank.build().unwrap(), 1.0).len(), 4);
    }
}
