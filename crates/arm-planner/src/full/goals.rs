//! The postures that meet the goal, and which of them the map rules out.

use std::f64::consts::TAU;

use wayfold_geom::heading;

use crate::full::perception::ObstacleMap;
use crate::full::scales::Scales;
use crate::{Arm, Joints, Point};

/// In seconds: how long the goal must stay infeasible before that is reported. An obstacle may turn out to move.
const CONFIRMATION: f64 = 1.0;

#[derive(Clone, Debug)]
pub(crate) struct Goals {
    /// The current posture is first, and those that are ruled out are last.
    postures: Vec<Joints>,
    /// How many are not ruled out.
    open: usize,
    /// The revision of the map that ruled the others out.
    revision: u64,
    /// For how many seconds all postures have been ruled out.
    infeasible_for: f64,
    /// Whether something has been seen to move, and so may have left points behind in the map.
    has_seen_movers: bool,
    has_cleared_map: bool,
    /// The current posture and the map's number of points, when they were last compared.
    compared: Option<(Joints, usize)>,
}

impl Goals {
    pub fn new(postures: Vec<Joints>) -> Self {
        Self {
            open: postures.len(),
            postures,
            revision: 0,
            infeasible_for: 0.0,
            has_seen_movers: false,
            has_cleared_map: false,
            compared: None,
        }
    }

    /// Goes on to another goal.
    pub fn replace(&mut self, postures: Vec<Joints>) {
        *self = Self { has_seen_movers: self.has_seen_movers, ..Self::new(postures) };
    }

    /// The current posture, or, if all are ruled out, the one that was ruled out last.
    pub fn current(&self) -> Joints {
        self.postures[0]
    }

    pub fn is_unreachable(&self) -> bool {
        self.infeasible_for >= CONFIRMATION
    }

    /// Call this once a period. If movers were seen, the map is cleared once and the proof must be repeated.
    pub fn review(&mut self, arm: &Arm, map: &mut ObstacleMap, sees_movers: bool) {
        // A point is forgotten only if its surface has left, which may have gone unseen.
        self.has_seen_movers |= sees_movers || self.revision != map.revision();
        self.infeasible_for = if self.open == 0 { self.infeasible_for + arm.period() } else { 0.0 };
        if self.is_unreachable()
            && self.has_seen_movers
            && !std::mem::replace(&mut self.has_cleared_map, true)
        {
            map.forget(|_| true);
        }
        if std::mem::replace(&mut self.revision, map.revision()) != map.revision() {
            (self.open, self.infeasible_for, self.compared) = (self.postures.len(), 0.0, None);
        }
    }

    /// Moves the current posture behind the other open ones.
    pub fn postpone(&mut self) {
        self.postures[..self.open.max(1)].rotate_left(1);
    }

    pub fn rule_out(&mut self) {
        self.postpone();
        self.open = self.open.saturating_sub(1);
    }

    pub fn rule_out_obstructed(&mut self, arm: &Arm, angles: &Joints, points: &[Point]) {
        while self.open > 0
            && self.compared.replace((self.current(), points.len())) != self.compared
            && is_obstructed(arm, angles, &self.current(), points)
        {
            self.rule_out();
        }
    }

    pub fn is_any_open(&self) -> bool {
        self.open > 0
    }
}

/// Whether one of the points is inside the arm at the goal, or in the way of the first link, which cannot dodge.
fn is_obstructed(arm: &Arm, angles: &Joints, goal: &Joints, points: &[Point]) -> bool {
    let (noise_bound, at_goal) = (Scales::new(arm).noise_bound, arm.posture(goal));
    let (low, high) = (angles[0].min(goal[0]), angles[0].max(goal[0]));
    let first_reach = arm.links()[0].length + arm.link_radius() - noise_bound;
    let is_swept = |point: &Point| {
        let spare = noise_bound / point.coords.norm();
        low + spare + (heading(point.coords) - low - spare).rem_euclid(TAU) < high - spare
    };
    points.iter().any(|point| {
        at_goal.gap(*point) < -noise_bound || point.coords.norm() < first_reach && is_swept(point)
    })
}
