//! Whether the guard would let a rollout happen: it must keep clear of still obstacles, of the arm itself and of the
//! joints' limits, and so must the braking from each of its states.

use fearless_simd::prelude::*;

use super::batch::Batch;
use super::postures::{Postures, Wide, nearness};
use crate::full::disc::Disc;
use crate::full::global::Snapshot;
use crate::full::guard::SIGHT;
use crate::full::scales::Scales;
use crate::{Arm, Point};

/// In units: the radius of a cluster of remembered points.
pub(super) const CLUSTER: f64 = 5.0;

pub(super) struct StillObstacles {
    /// The remembered points, sorted by cluster, and each cluster's disc and count.
    points: Vec<Point>,
    clusters: Vec<(Disc, usize)>,
    /// The gap to keep. It is less than usual if the arm has less now.
    clearance: f32,
    /// The longest braking distance that the guard allows.
    sight: f32,
}

impl StillObstacles {
    pub fn new(arm: &Arm, snapshot: &Snapshot<'_>) -> Self {
        let (Scales { unit, margin, .. }, posture) = (Scales::new(arm), arm.posture(snapshot.angles));
        let mut points = snapshot.map.points().to_vec();
        let clusters = Disc::cover(&mut points, CLUSTER * unit);
        let gap = points.iter().map(|&point| posture.gap(point)).fold(posture.self_gap(), f64::min);
        let clearance = gap.clamp(margin, margin + 2.0 * unit) as f32;
        Self { points, clusters, clearance, sight: (SIGHT * arm.sensor_range() - unit) as f32 }
    }

    /// From 0 for a state that the guard allows, to 1.
    #[inline(always)]
    pub fn obstruction<S: Simd>(&self, batch: &Batch<'_, S>) -> Wide<S> {
        let gap = self.gap(&batch.postures).min(self.gap(&batch.at_rest)).min(batch.at_rest.self_gap());
        let too_fast = (batch.braking_distance * (1.0 / self.sight) - 1.0).max(0.0) * 5.0;
        (nearness(gap, self.clearance) + batch.overrun * 10.0 + too_fast).min(1.0)
    }

    /// It is exact where it is below the clearance.
    #[inline(always)]
    fn gap<S: Simd>(&self, postures: &Postures<S>) -> Wide<S> {
        let (mut least, mut first) = (postures.far(), 0);
        for (disc, count) in &self.clusters {
            if postures.gap(disc).simd_lt(self.clearance).any_true() {
                for &point in &self.points[first..first + count] {
                    least = least.min(postures.distance_squared(point));
                }
            }
            first += count;
        }
        postures.gap_from(least)
    }
}
