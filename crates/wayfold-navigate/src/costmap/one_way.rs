//! One-way zones. No path or trajectory goes the wrong way in one, and the speed limit stops a robot that would.

use std::sync::Arc;

use grid_planner::OneWayZone;
use wayfold_geom::{Axes, Bounds, Edge, Point, Pose, Vector, direction};

/// A move goes the wrong way if the cosine of its angle to a zone's direction is less than this. For a plan that is
/// hardly over 90°. A robot that crosses a zone squarely wavers, so it is allowed about 9° more.
const PLANNED: f64 = -0.02;
const DRIVEN: f64 = -0.15;

/// The extra cost of a metre of path that goes the wrong way just outside a zone.
const BESIDE_COST: f64 = 4.0;

/// A map's one-way zones, as seen from some frame.
#[derive(Clone, Debug)]
pub(crate) struct OneWay {
    /// Each with its box and its direction.
    zones: Arc<[(OneWayZone, Bounds, Vector)]>,
    /// Of the map, in that frame.
    origin: Axes,
}

impl OneWay {
    /// As seen from the map's own frame.
    pub fn new(zones: &[OneWayZone]) -> Self {
        let zones = zones.iter().map(|zone| (zone.clone(), zone.area.bounds(), direction(zone.direction)));
        Self { zones: zones.collect(), origin: Pose::default().axes() }
    }

    /// As seen from a frame in which the map's origin has this pose.
    pub fn placed(&self, origin: Pose) -> Self {
        Self { zones: self.zones.clone(), origin: origin.axes() }
    }

    pub fn is_empty(&self) -> bool {
        self.zones.is_empty()
    }

    /// From a place to the nearest edge of a zone, up to `limit`.
    pub fn to_edge(&self, point: Point, limit: f64) -> f64 {
        let point = self.origin.to_body(point);
        self.near(point, limit).map(|(zone, ..)| zone.area.clearance(point).abs()).fold(limit, f64::min)
    }

    /// What the zones add to the cost of each metre of a short move; none if they forbid it. Where it can, a path keeps
    /// a `berth` from a zone that it goes against, since the robot does not follow it exactly.
    #[inline]
    pub fn cost(&self, step: Edge, berth: f64) -> Option<f64> {
        let gap = if self.is_empty() { berth } else { self.gap(step, PLANNED, berth) };
        (gap >= 0.0).then_some(BESIDE_COST * (1.0 - gap / berth))
    }

    /// Whether a plan may not have this short move.
    pub fn forbids(&self, step: Edge) -> bool {
        self.cost(step, 1.0).is_none()
    }

    /// Whether a robot that makes this short move breaks the rule.
    pub fn is_breached_by(&self, step: Edge) -> bool {
        self.gap(step, DRIVEN, 0.0) < 0.0
    }

    /// From a move to the nearest zone in which it would go the wrong way, up to `limit`. It is negative inside.
    fn gap(&self, step: Edge, least_cosine: f64, limit: f64) -> f64 {
        let step = Edge::new(self.origin.to_body(step.from), self.origin.to_body(step.to));
        let (middle, length) = (step.at(0.5), step.length());
        let against = self
            .near(middle, limit + length)
            .filter(|(.., way)| way.dot(&step.step()) < least_cosine * length);
        against.map(|(zone, ..)| zone.area.clearance(middle) - length / 2.0).fold(limit, f64::min)
    }

    fn near(&self, point: Point, distance: f64) -> impl Iterator<Item = &(OneWayZone, Bounds, Vector)> {
        self.zones.iter().filter(move |(_, bounds, _)| bounds.grown(distance).contains(point))
    }
}
