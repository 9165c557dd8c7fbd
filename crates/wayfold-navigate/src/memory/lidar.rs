//! What a lidar's scan adds to the memory, and takes from it.

use wayfold_control::{Reading, Silence, Tracked, View};
use wayfold_geom::{Bounds, Point, Pose, direction};

use super::tile::{Source, cell_at};
use super::{Memory, Seen, split};
use crate::perception::TRACKED_WITHIN;

/// In cells: how far off surfaces are recorded, and how far free space is.
const SURFACES_WITHIN: f64 = 200.0;
const FREE_WITHIN: f64 = 80.0;

impl Memory {
    /// Records the echoes, but for those of movers, which are as the body sees them.
    pub(crate) fn add_echoes(&mut self, view: &View<'_>, pose: Pose, movers: &[Tracked], is_peopled: bool) {
        let (axes, mut last) = (pose.axes(), [i64::MAX; 2]);
        // Beyond the tracker, people would be taken for walls.
        let within = if is_peopled { TRACKED_WITHIN - 1.0 } else { f64::MAX };
        view.echoes(within.min(SURFACES_WITHIN * self.scale.cell), |beam, point| {
            let at = axes.to_world(point);
            let cell = self.cell_at(at);
            if std::mem::replace(&mut last, cell) != cell {
                let seen = self.seen_in(cell);
                if seen != Seen::Occupied && !is_on(movers, point) {
                    let has_come = seen == Seen::Free && self.clearance_in(cell) > 2.0 * self.scale.cell;
                    self.occupy(
                        at,
                        Source::sensed(has_come || is_peopled || point.coords.norm() > TRACKED_WITHIN),
                        view.is_thin(beam),
                    );
                }
            }
        });
    }

    /// Marks the cells along some beams as free.
    pub(crate) fn add_free(&mut self, view: &View<'_>, pose: Pose, beams: impl Iterator<Item = usize>) {
        let (sensor, cell) = (view.sensor(), self.scale.cell);
        // The least of three, so that one missed echo frees nothing behind a wall.
        let free_for = |beam: usize| match view.reading(beam) {
            Reading::Hit(range) => range,
            Reading::Clear => sensor.range(),
            Reading::TooNear | Reading::Invalid => 0.0,
        };
        for beam in beams {
            let beside = beam.saturating_sub(1)..sensor.beams().min(beam + 2);
            let length = beside.map(free_for).fold(FREE_WITHIN * cell, f64::min) - 2.0 * sensor.noise();
            let from = pose.then(&view.beam(beam));
            let step = direction(from.heading) * cell;
            let (mut at, mut left) = (from.position, (length / cell) as usize);
            while left > 0 {
                let (mut here, mut cell) = split(self.cell_at(at));
                let (index, cells_a_metre) = (here, self.cells_a_metre);
                let seen = &mut self.tile_mut(index).seen;
                while left > 0 && here == index {
                    seen[cell] = if seen[cell] == Seen::Occupied { Seen::Occupied } else { Seen::Free };
                    (at, left) = (at + step, left - 1);
                    (here, cell) = split(cell_at(at, cells_a_metre));
                }
            }
        }
    }

    /// Forgets the surfaces in an area that the scan sees past, and those that are part of a mover.
    pub(crate) fn forget_gone(&mut self, view: &View<'_>, pose: Pose, movers: &[Tracked], area: Bounds) {
        let (axes, sensor) = (pose.axes(), view.sensor());
        let (slack, spread) = (0.02 + sensor.noise() / 2.0, 2.0 * sensor.spacing().unwrap_or(0.0));
        for tile in self.tiles_over(area) {
            self.forget_in(tile, |mark| {
                if !area.contains(mark.at) {
                    return None;
                }
                let point = axes.to_body(mark.at);
                // The beams on either side of a corner both end behind it.
                let slack = slack + spread * (point.x.abs() + point.y.abs());
                let is_gone = view.sees_past(point, slack, &Silence::default())
                    && (!mark.is_thin || view.runs_through(point));
                (is_gone || is_on(movers, point)).then_some(Seen::Free)
            });
        }
    }

    /// The distance within which surfaces are recorded.
    pub(crate) fn sight(&self, view: &View<'_>) -> f64 {
        view.sensor().range().min(SURFACES_WITHIN * self.scale.cell)
    }
}

fn is_on(movers: &[Tracked], point: Point) -> bool {
    movers
        .iter()
        .any(|mover| (point - mover.center).norm_squared() < (mover.radius + 0.12) * (mover.radius + 0.12))
}
