//! The direction and the curvature of a disc's path, from the last two chords of it.

use wayfold_geom::{Vector, cross};

use crate::Point;

/// The sine of the sharpest turn between two chords. A sharper one is a corner, which is not expected to go on.
const SHARPEST: f64 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    /// Where the last chord ends.
    mark: Point,
    chord: Vector,
    /// In radians a metre, positive to the left.
    pub curvature: f64,
}

impl Course {
    pub fn new(start: Point) -> Self {
        Self { mark: start, chord: Vector::zeros(), curvature: 0.0 }
    }

    /// A unit vector, or zero before the first chord.
    pub fn heading(&self) -> Vector {
        self.chord.try_normalize(0.0).unwrap_or_default()
    }

    /// Takes in the disc's centre. A chord is at least `spacing` long.
    pub fn add(&mut self, center: Point, spacing: f64) {
        let chord = center - self.mark;
        if chord.norm() >= spacing {
            let turn = cross(self.heading(), chord.normalize());
            let is_smooth = self.chord.dot(&chord) > 0.0 && turn.abs() < SHARPEST;
            self.curvature = if is_smooth { 2.0 * turn / (self.chord.norm() + chord.norm()) } else { 0.0 };
            (self.mark, self.chord) = (center, chord);
        }
    }
}
