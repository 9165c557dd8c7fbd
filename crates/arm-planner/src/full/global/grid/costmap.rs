//! What each cell of joint space costs, by what is remembered and by where movers go.

use super::cells::Cells;
use crate::full::disc::Disc;
use crate::full::lattice::{TIGHT, nearness};
use crate::full::perception::{ObstacleMap, Tracker};
use crate::full::scales::Scales;
use crate::full::traffic::{Traffic, charge};

/// The most cells that are looked at in a period, for new points.
const BUDGET: usize = 3_000_000;
/// After forgetting, all gaps must be worked out again. That is done at most once in this many periods.
const REBUILD_AFTER: f64 = 25.0;

#[derive(Clone, Debug)]
pub(super) struct Costmap {
    /// From the arm, at the middle of each cell, to the nearest remembered point.
    gaps: Vec<f32>,
    /// How many of the map's points are in them, and of which revision.
    stamped: usize,
    revision: u64,
    rebuilt_at: f64,
    /// The penalty of each cell for movers, and the traffic that it was worked out from.
    traffic_costs: Vec<f32>,
    traffic: Vec<Traffic>,
    unit: f32,
    margin: f32,
    /// At this gap or less, the arm touches the point everywhere in the cell.
    solid: f32,
}

impl Costmap {
    pub fn new(cells: &Cells) -> Self {
        let scales = Scales::new(&cells.arm);
        Self {
            gaps: vec![f32::INFINITY; cells.count()],
            stamped: 0,
            revision: 0,
            rebuilt_at: f64::NEG_INFINITY,
            traffic_costs: vec![0.0; cells.count()],
            traffic: Vec::new(),
            unit: scales.unit as f32,
            margin: scales.margin as f32,
            solid: -(cells.arm.sweep(&cells.sides) / 2.0 + scales.noise_bound) as f32,
        }
    }

    /// Takes in what the map has gained or lost, as far as the budget goes, and says whether there was any.
    pub fn remember(&mut self, cells: &Cells, map: &ObstacleMap, now: f64) -> bool {
        let is_outdated = self.revision != map.revision();
        if is_outdated && now < self.rebuilt_at + REBUILD_AFTER {
            self.stamped = self.stamped.min(map.points().len());
        } else if is_outdated {
            self.gaps.fill(f32::INFINITY);
            (self.stamped, self.revision, self.rebuilt_at) = (0, map.revision(), now);
        }
        let new = &map.points()[self.stamped..];
        let new = &new[..new.len().min(BUDGET.div_ceil(cells.count()))];
        for point in new {
            cells.stamp(Disc::point(point), self.margin + 5.0 * self.unit, &mut self.gaps);
        }
        self.stamped += new.len();
        !new.is_empty() || self.rebuilt_at == now
    }

    /// Whether it has every point of the map.
    pub fn has_all(&self, map: &ObstacleMap) -> bool {
        self.stamped == map.points().len()
    }

    /// Whether it has no point that the map has since removed.
    pub fn has_only(&self, map: &ObstacleMap) -> bool {
        self.revision == map.revision()
    }

    /// Whether the movers have left the lines that were marked for them.
    pub fn is_traffic_dated(&self, tracker: &Tracker) -> bool {
        let is_charged =
            |traffic: Traffic| self.traffic.iter().any(|it| it.is_like(&traffic, 3.0 * f64::from(self.unit)));
        tracker.movers().count() != self.traffic.len() || !Traffic::all(tracker).all(is_charged)
    }

    pub fn has_traffic(&self) -> bool {
        !self.traffic.is_empty()
    }

    pub fn mark_traffic(&mut self, cells: &Cells, tracker: &Tracker) {
        self.traffic_costs.fill(0.0);
        self.traffic = Traffic::all(tracker).collect();
        let near = 5.0 * self.unit;
        for traffic in &self.traffic {
            let mut gaps = vec![near; cells.count()];
            traffic.discs().for_each(|disc| cells.stamp(disc, near, &mut gaps));
            charge(traffic.penalty(), &gaps, near, &mut self.traffic_costs);
        }
    }

    #[inline]
    pub fn still(&self, cell: usize) -> f32 {
        let gap = self.gaps[cell] - self.margin;
        if gap >= 5.0 * self.unit {
            0.0
        } else if gap < 0.0 {
            TIGHT * (1.0 - gap / self.unit)
        } else {
            nearness(gap, 5.0 * self.unit) + 20.0 * nearness(gap, 1.2 * self.unit)
        }
    }

    /// The penalty for still obstacles and movers together, or none if the whole cell is in collision.
    #[inline]
    pub fn whole(&self, cell: usize) -> Option<f32> {
        (self.gaps[cell] > self.solid).then(|| self.still(cell) + self.traffic_costs[cell])
    }
}
