//! The costmap's layer for people (a social layer), which keeps paths away from them. The cost of a metre near someone is
//! in proportion to the time that it takes at the speed limit there.

use wayfold_geom::{Bounds, Edge, Point, Vector};

use crate::braking::Braking;

/// Someone whom paths go round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Berth {
    /// The line that they occupy now, and its velocity.
    pub stretch: Edge,
    pub velocity: Vector,
    /// Their radius, plus half the robot's width.
    pub radius: f64,
    /// The cost assumes that the robot may pass them at this speed at least, unless the gap is small.
    pub least_speed: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Berths {
    all: Vec<Berth>,
    robot: Point,
    braking: Braking,
    cruise_speed: f64,
    /// From this gap on, the robot is not slowed.
    widest: f64,
}

impl Berths {
    /// In metres: no detour is made for a wider gap than this.
    const WIDEST: f64 = 4.0;
    /// In seconds: how far ahead a mover is taken to keep its velocity.
    const FORESEEN: f64 = 6.0;

    pub fn begin(&mut self, robot: Point, braking: Braking, cruise_speed: f64) {
        self.all.clear();
        (self.robot, self.braking, self.cruise_speed) = (robot, braking, cruise_speed);
        self.widest = braking.gap_for(cruise_speed).min(Self::WIDEST);
    }

    pub fn add(&mut self, berth: Berth) {
        self.all.push(berth);
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn bounds(&self) -> Bounds {
        let bounds = self.all.iter().map(|berth| berth.stretch.bounds().grown(berth.radius + self.widest));
        bounds.fold(Bounds::EMPTY, |all, one| all.union(&one))
    }

    /// About when the robot could be at a place.
    fn arrival(&self, point: Point) -> f64 {
        ((point - self.robot).norm() / (0.7 * self.cruise_speed)).min(Self::FORESEEN)
    }

    /// The extra cost of a metre at this point. Movers are taken at the places predicted for the robot's arrival there.
    #[inline]
    pub fn cost(&self, point: Point) -> f64 {
        if self.all.is_empty() {
            return 0.0;
        }
        let (top, time) = (self.cruise_speed.min(self.braking.speed_at(self.widest)), self.arrival(point));
        let mut speed = top;
        for Berth { stretch, velocity, radius, least_speed } in &self.all {
            let squared = stretch.distance_squared(point - velocity * time);
            if squared < (radius + self.widest).powi(2) {
                let gap = squared.sqrt() - radius;
                // The cost goes on rising where the speed no longer falls, so that no path runs over someone.
                speed = speed.min(self.braking.speed_at(gap).max(least_speed * gap.clamp(0.3, 1.0)));
            }
        }
        if speed < top { top / speed - 1.0 } else { 0.0 }
    }

    /// From the robot's side to the nearest person, if it drives along a line; up to the widest berth.
    pub fn gap(&self, line: Edge) -> f64 {
        let gap = |Berth { stretch, velocity, radius, .. }: &Berth| {
            let [from, to] = [line.from, line.to].map(|end| end - velocity * self.arrival(end));
            let line = Edge::new(from, to);
            let ends = [(line, stretch.from), (line, stretch.to), (*stretch, from), (*stretch, to)];
            let squared = ends.iter().map(|(edge, end)| edge.distance_squared(*end)).fold(f64::MAX, f64::min);
            if stretch.crosses(&line) { -radius } else { squared.sqrt() - radius }
        };
        self.all.iter().map(gap).fold(self.widest, f64::min)
    }
}
