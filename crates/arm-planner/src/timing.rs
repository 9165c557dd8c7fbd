//! The search through space and time: the cheapest motion over the next ticks, among movers as they are foretold.
//!
//! It is dynamic programming over every node that the arm can get to within the horizon, so its work is the same
//! however hard the scene. Contact is costly rather than forbidden: there is always a least bad plan.

use std::ops::Range;

use crate::lattice::{Disc, Lattice, Node, TURN_COST, nearness};
use crate::scales::Scales;
use crate::sight::{Track, Tracker};
use crate::{Arm, Joints};

/// The cost of a tick in contact with a mover.
const CONTACT: f32 = 400.0;
/// A forecast counts for this much less with each tick.
const TRUST: f32 = 0.97;
/// The cost of a tick on a lane whose timing is not known. It is above the wave's, so the arm waits beside the lane.
const TRESPASS: f32 = 12.0;
/// A plan is made anew after this many periods, if nothing calls for that sooner.
const SHELF_LIFE: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Timing {
    /// The angles at the end of each tick.
    plan: Vec<Joints>,
    made_at: f64,
    /// For each tick and each node of the window, the cost from there on.
    values: Vec<f32>,
}

/// The nodes that can be reached within the horizon.
struct Window {
    /// Those of the first tick.
    first: [Range<usize>; 2],
    all: [Range<usize>; 2],
}

impl Timing {
    pub fn discard(&mut self) {
        self.plan.clear();
    }

    /// The angles to head for, which are `lead` periods further on than the end of this tick. With `ends_at_goal`,
    /// what happens after arrival does not count.
    pub fn target(
        &mut self,
        lattice: &impl Lattice,
        arm: &Arm,
        tracker: &Tracker,
        angles: &Joints,
        lead: f64,
        ends_at_goal: bool,
    ) -> Joints {
        let age = tracker.now() - self.made_at;
        let is_old = age >= SHELF_LIFE && (age as usize).is_multiple_of(lattice.tick());
        if self.plan.is_empty() || tracker.has_news() || is_old {
            let window = Window::new(lattice, angles);
            self.evaluate(lattice, &window, arm, tracker, ends_at_goal);
            self.plan = self.trace(lattice, &window, angles, ends_at_goal);
            self.made_at = tracker.now();
        }
        let tick = (tracker.now() - self.made_at + lead) as usize / lattice.tick();
        self.plan[tick.min(self.plan.len() - 1)]
    }

    fn evaluate(
        &mut self,
        lattice: &impl Lattice,
        window: &Window,
        arm: &Arm,
        tracker: &Tracker,
        ends: bool,
    ) {
        let (area, horizon) = (window.area(), lattice.horizon());
        let standing = standing_costs(lattice, window, arm, tracker);
        self.values.resize(area * horizon, 0.0);
        let mut gaps = vec![0.0; window.all[1].len()];
        let mut trust = (1..horizon).fold(1.0, |trust, _| trust * TRUST);
        for tick in (0..horizon).rev() {
            let (layer, later) = self.values[tick * area..].split_at_mut(area);
            let [columns, rows] = window.at(tick);
            for column in columns.clone() {
                let span = window.span(column, &rows);
                if tick + 1 == horizon {
                    rows.clone()
                        .zip(span.clone())
                        .for_each(|(row, at)| layer[at] = lattice.remaining([column, row]));
                } else {
                    window.best_next(&later[..area], column, &rows, &mut layer[span.clone()]);
                }
                layer[span.clone()].iter_mut().zip(&standing[span]).for_each(|(value, cost)| *value += cost);
            }
            let goal = lattice.goal();
            if columns.contains(&goal[0]) && rows.contains(&goal[1]) {
                let value = &mut layer[window.index(goal)];
                *value = if ends { 0.0 } else { *value - 1.0 };
            }
            for mover in tracker.movers() {
                let (disc, near) =
                    forecast(mover, arm, tracker.now(), ((tick + 1) * lattice.tick()) as f64, lattice.tick());
                for column in columns.clone() {
                    let gaps = &mut gaps[..rows.len()];
                    gaps.fill(near);
                    if lattice.lower_gaps(column, rows.start, disc, near, gaps) {
                        for (value, &gap) in layer[window.span(column, &rows)].iter_mut().zip(&*gaps) {
                            *value += CONTACT * trust * nearness(gap, near) * nearness(gap, near);
                        }
                    }
                }
            }
            trust /= TRUST;
        }
    }

    fn trace(&self, lattice: &impl Lattice, window: &Window, angles: &Joints, ends: bool) -> Vec<Joints> {
        let (mut plan, mut choices, mut from) = (Vec::new(), window.first.clone(), *angles);
        for layer in self.values.chunks(window.area()).take(lattice.horizon()) {
            let nodes =
                choices[0].clone().flat_map(|column| choices[1].clone().map(move |row| [column, row]));
            let cost = |&node: &Node| {
                let turns =
                    (lattice.angles(node) - from).iter().take(2).filter(|turn| turn.abs() > 1e-9).count();
                layer[window.index(node)] + TURN_COST * turns as f32
            };
            let node = nodes.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("a node is within each tick");
            from = lattice.angles(node);
            plan.push(from);
            if ends && node == lattice.goal() {
                break;
            }
            choices = [0, 1].map(|axis| grown(&(node[axis]..node[axis] + 1), 1, &window.all[axis]));
        }
        plan
    }
}

/// Where a mover will be `later`, and the gap from it at which there is no more risk.
fn forecast(mover: &Track, arm: &Arm, now: f64, later: f64, tick: usize) -> (Disc, f32) {
    let scales = Scales::new(arm);
    // Between two ticks it can come nearer than it is at either.
    let half_stride = mover.speed() * tick as f64 / 2.0;
    let radius = libm::hypot(mover.radius() + arm.link_radius(), half_stride) - arm.link_radius();
    let near = 7.0 * scales.unit + scales.doubt + (mover.speed() * later / 4.0).min(3.0 * scales.unit);
    (Disc { center: mover.at(now + later), radius }, near as f32)
}

/// What a tick at each node of the window costs, whenever it is.
fn standing_costs(lattice: &impl Lattice, window: &Window, arm: &Arm, tracker: &Tracker) -> Vec<f32> {
    let near = 5.0 * Scales::new(arm).unit as f32;
    let suspect =
        |mover: &Track| mover.lane(arm).filter(|lane| lane.1).map(|lane| Disc::along(lane.0, mover.radius()));
    let discs: Vec<_> = tracker.movers().filter_map(suspect).flatten().collect();
    let mut costs = vec![near; window.area()];
    let [columns, rows] = &window.all;
    for column in columns.clone() {
        let costs = &mut costs[window.span(column, rows)];
        for &disc in &discs {
            lattice.lower_gaps(column, rows.start, disc, near, costs);
        }
        for (row, cost) in rows.clone().zip(costs) {
            *cost = 1.0 + lattice.toll([column, row]) + TRESPASS * nearness(*cost, near).min(2.0);
        }
    }
    costs
}

fn grown(range: &Range<usize>, by: usize, within: &Range<usize>) -> Range<usize> {
    range.start.saturating_sub(by).max(within.start)..(range.end + by).min(within.end)
}

impl Window {
    fn new(lattice: &impl Lattice, angles: &Joints) -> Self {
        let first = lattice.around(angles);
        let all = [0, 1].map(|axis| grown(&first[axis], lattice.horizon() - 1, &(0..lattice.size()[axis])));
        Self { first, all }
    }

    fn area(&self) -> usize {
        self.all[0].len() * self.all[1].len()
    }

    /// The nodes that can be reached by the end of a tick, counted from 0.
    fn at(&self, tick: usize) -> [Range<usize>; 2] {
        [0, 1].map(|axis| grown(&self.first[axis], tick, &self.all[axis]))
    }

    fn index(&self, [column, row]: Node) -> usize {
        (column - self.all[0].start) * self.all[1].len() + row - self.all[1].start
    }

    fn span(&self, column: usize, rows: &Range<usize>) -> Range<usize> {
        let start = self.index([column, rows.start]);
        start..start + rows.len()
    }

    /// For some rows of a column, the least of a move's cost plus the `later` value where it leads.
    fn best_next(&self, later: &[f32], column: usize, rows: &Range<usize>, best: &mut [f32]) {
        best.fill(f32::INFINITY);
        for next in grown(&(column..column + 1), 1, &self.all[0]) {
            for shift in [-1, 0, 1] {
                let cost = TURN_COST * f32::from(u8::from(next != column) + u8::from(shift != 0));
                let skipped = usize::from(shift < 0 && rows.start == self.all[1].start);
                let moved = (rows.start + skipped).saturating_add_signed(shift)
                    ..rows.end.saturating_add_signed(shift).min(self.all[1].end);
                for (best, value) in best[skipped..].iter_mut().zip(&later[self.span(next, &moved)]) {
                    // Unlike `min`, this is one vector instruction.
                    *best = if value + cost < *best { value + cost } else { *best };
                }
            }
        }
    }
}
