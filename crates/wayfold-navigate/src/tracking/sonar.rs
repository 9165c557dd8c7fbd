//! Movers on sonars: an echo that comes closer by itself, through space that was free.

use std::collections::VecDeque;

use wayfold_control::{Beam, Tracked};
use wayfold_geom::Point;

use crate::braking::WALKING_SPEED;
use crate::costmap::OccupancyGrid;
use crate::perception::Sweep;

/// In seconds: the times over which an echo must have come closer, for quick and slow movers, and for which it then counts.
const WATCHED: [f64; 2] = [0.25, 1.0];
const HELD: f64 = 1.5;

/// In metres: by how much it must have come closer, beyond its noise, and how far behind it all must have been free.
const CLOSER: f64 = 0.06;
const BEHIND: f64 = 0.12;

/// One ring's latest sweeps, the oldest first, and what each sonar has last heard coming, with the time.
#[derive(Clone, Debug, Default)]
pub(super) struct Approaches {
    sweeps: VecDeque<Sweep>,
    pub coming: Vec<(usize, f64, Tracked)>,
}

impl Approaches {
    pub fn update(&mut self, sweep: &Sweep, grid: &OccupancyGrid) {
        while self.sweeps.get(1).is_some_and(|next| next.time <= sweep.time - WATCHED[1]) {
            self.sweeps.pop_front();
        }
        let recent = self.sweeps.iter().rposition(|old| old.time <= sweep.time - WATCHED[0]).unwrap_or(0);
        for echo in &sweep.echoes {
            let (origin, axis) = (sweep.rays.origin(echo.beam), sweep.rays.axes(echo.beam).ahead());
            let closing = |old: &Sweep| {
                let Beam::Echo(range) = old.beams[echo.beam] else { return None };
                let closer = range - (echo.at - old.rays.origin(echo.beam)).norm();
                let speed = closer / (sweep.time - old.time);
                (closer > CLOSER + 4.0 * sweep.noise && speed < 3.0 * WALKING_SPEED).then_some(speed)
            };
            let was_free = |point: Point| {
                let outward = (point - origin) / echo.range;
                [0.0, BEHIND].into_iter().all(|behind| grid.has_been_free(point + outward * behind))
            };
            if let Some(speed) =
                self.sweeps.iter().skip(recent).take(2).chain(self.sweeps.front()).find_map(closing)
                && sweep.rays.arc(echo.beam, echo.range).all(was_free)
            {
                let radius = (echo.range * sweep.cone / 2.0).clamp(0.1, 0.5);
                let (center, top_speed) = (echo.at + axis * radius, speed.max(WALKING_SPEED));
                self.coming.retain(|(sonar, ..)| *sonar != echo.beam);
                self.coming.push((
                    echo.beam,
                    sweep.time,
                    Tracked { center, velocity: -axis * speed, radius, top_speed },
                ));
            }
        }
        self.sweeps.push_back(sweep.clone());
    }

    pub fn expire(&mut self, time: f64) {
        self.coming.retain(|(_, heard, _)| time < heard + HELD);
    }
}
