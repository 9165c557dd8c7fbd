//! What it costs to be at a node at a time.

use super::window::Window;
use crate::Arm;
use crate::full::disc::Disc;
use crate::full::global::GridPlanner;
use crate::full::lattice::{TIGHT, nearness};
use crate::full::perception::{Mover, Tracker};
use crate::full::scales::Scales;
use crate::full::traffic::{Traffic, charge};

/// The cost of a tick in contact with a mover. It is so high that no urgency outweighs it.
const CONTACT: f32 = 1e5;
/// The cost of a tick just short of contact, which fades with the gap.
const RISK: f32 = 400.0;
/// A forecast counts for this much less with each tick: for any mover, and for one whose round trip is known.
const TRUST: [f32; 2] = [0.85, 0.97];

/// For each node of the window, the part of the cost of a tick that does not depend on the time.
pub(super) fn static_costs(
    lattice: &GridPlanner,
    window: &Window,
    arm: &Arm,
    tracker: &Tracker,
    urgency: f32,
) -> Vec<f32> {
    let [columns, rows] = &window.all;
    let mut costs = Vec::with_capacity(window.area());
    for column in columns.clone() {
        costs.extend(rows.clone().map(|row| match lattice.penalty([column, row]) {
            // The guard would stop a plan through a still obstacle, and a mover might then hit the arm.
            TIGHT.. => 100.0 * CONTACT,
            penalty => 1.0 + penalty + urgency * (penalty + lattice.remaining([column, row])),
        }));
    }
    let near = 5.0 * Scales::new(arm).unit as f32;
    for traffic in Traffic::all(tracker).filter(|traffic| traffic.timed_penalty() > 0.0) {
        let mut gaps = vec![near; window.area()];
        for disc in traffic.discs() {
            for (column, gaps) in columns.clone().zip(gaps.chunks_mut(rows.len())) {
                lattice.cells.lower_gaps(column, rows.start, disc, near, gaps);
            }
        }
        charge(traffic.timed_penalty(), &gaps, near, &mut costs);
    }
    costs
}

/// A mover as it is expected at the end of a tick.
pub(super) struct Forecast {
    disc: Disc,
    /// The gaps at which the risk begins, and at which contact does.
    near: f32,
    contact_gap: f32,
    trust: f32,
}

impl Forecast {
    /// Ticks are counted from 0, and last this many `periods`.
    pub fn new(mover: &Mover<'_>, arm: &Arm, now: f64, tick: usize, periods: usize) -> Self {
        let (scales, later, half) = (Scales::new(arm), ((tick + 1) * periods) as f64, periods as f64 / 2.0);
        // Between two ticks it can come nearer than it is at either, the more so if it turns back.
        let half_stride = mover.speed() * half;
        let chord = (mover.at(now + later + half) - mover.at(now + later - half)).norm();
        let overshoot = if chord < 1.99 * half_stride { chord / 2.0 } else { 0.0 };
        let radius = libm::hypot(mover.radius + arm.link_radius(), half_stride) - arm.link_radius();
        let spread = (mover.speed() * later / 4.0).min(3.0 * scales.unit);
        Self {
            disc: Disc { center: mover.at(now + later), radius: radius + overshoot },
            near: (7.0 * scales.unit + scales.noise_bound + spread) as f32,
            contact_gap: (1.2 * scales.unit + scales.margin) as f32,
            trust: libm::powf(TRUST[usize::from(mover.is_periodic())], tick as f32),
        }
    }

    /// Adds its cost to those of a column's rows, from `first_row` on. `gaps` is scratch.
    pub fn charge(
        &self,
        lattice: &GridPlanner,
        column: usize,
        first_row: usize,
        costs: &mut [f32],
        gaps: &mut [f32],
    ) {
        let gaps = &mut gaps[..costs.len()];
        gaps.fill(self.near);
        if lattice.cells.lower_gaps(column, first_row, self.disc, self.near, gaps) {
            for (cost, &gap) in costs.iter_mut().zip(&*gaps) {
                let near = nearness(gap, self.near);
                *cost += self.trust * (RISK * near * near + CONTACT * nearness(gap, self.contact_gap));
            }
        }
    }
}
