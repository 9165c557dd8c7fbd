//! The nearest echo in each direction, kept after it has left the view or gone silent.

use wayfold_geom::{Point, Pose};

use crate::{Silence, View};

const DIRECTIONS: usize = 128;

#[derive(Clone, Debug)]
pub(super) struct Afterimage {
    /// As the body saw them from `pose`.
    points: [Point; DIRECTIONS],
    is_thin: [bool; DIRECTIONS],
    count: usize,
    pose: Pose,
    silence: Silence,
}

impl Default for Afterimage {
    fn default() -> Self {
        Self {
            points: [Point::origin(); DIRECTIONS],
            is_thin: [false; DIRECTIONS],
            count: 0,
            pose: Pose::default(),
            silence: Silence::default(),
        }
    }
}

impl Afterimage {
    pub fn points(&self) -> &[Point] {
        &self.points[..self.count]
    }

    pub fn update(&mut self, view: &View<'_>, pose: Pose, horizon: f64) {
        self.silence.listen(view);
        let mut nearest = [None::<(Point, bool)>; DIRECTIONS];
        let mut keep = |point: Point, is_thin: bool| {
            let (held, distance) = (&mut nearest[direction_of(point)], point.coords.norm_squared());
            if distance < held.map_or(horizon * horizon, |(held, _)| held.coords.norm_squared()) {
                *held = Some((point, is_thin));
            }
        };
        let (before, slack) = (pose.step_to(&self.pose).axes(), 0.005 + view.sensor().noise() / 2.0);
        for (point, is_thin) in self.points().iter().map(|&point| before.to_world(point)).zip(self.is_thin) {
            if !view.sees_past(point, slack, &self.silence) || (is_thin && !view.runs_through(point)) {
                keep(point, is_thin);
            }
        }
        view.echoes(horizon + view.sensor().farthest_mount(), |beam, point| keep(point, view.is_thin(beam)));
        (self.pose, self.count) = (pose, 0);
        for held in nearest.into_iter().flatten() {
            (self.points[self.count], self.is_thin[self.count]) = held;
            self.count += 1;
        }
    }
}

/// Rises with the bearing, nearly evenly, without trigonometry.
fn direction_of(point: Point) -> usize {
    let share = point.y / (point.x.abs() + point.y.abs());
    let quarters = if point.x >= 0.0 { 1.0 + share } else { 3.0 - share };
    (quarters * (DIRECTIONS / 4) as f64) as usize % DIRECTIONS
}
