//! The search through space and time: the cheapest motion over the next ticks, among movers as they are predicted.
//!
//! It is for two joints with no limit of acceleration. It is dynamic programming over every node that the arm can reach
//! within the horizon, so its work is the same in any scene. Contact is a cost and not a constraint, so a plan always exists.

mod costs;
mod window;

use costs::Forecast;
use window::{HORIZON, Window};

use crate::full::global::{GlobalPlanner, GridPlanner, Snapshot};
use crate::full::lattice::{Node, TURN_COST};
use crate::{Arm, Joints};

/// A plan is made anew after this many periods, at the latest.
const REPLAN_AFTER: f64 = 8.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct SpaceTimePlanner {
    /// The angles at the end of each tick.
    plan: Vec<Joints>,
    made_at: f64,
    tick: usize,
    /// For each tick and each node of the window, the cost from there on.
    values: Vec<f32>,
}

impl SpaceTimePlanner {
    pub fn discard(&mut self) {
        self.plan.clear();
    }

    /// The angles that the plan has at the end of this tick. It replans when the forecasts change, when the plan
    /// is old, and in every period without a global path. With `ends_at_goal`, what happens after arrival does not count.
    pub fn target(
        &mut self,
        lattice: &GridPlanner,
        arm: &Arm,
        snapshot: &Snapshot<'_>,
        has_path: bool,
        ends_at_goal: bool,
    ) -> Joints {
        let &Snapshot { angles, tracker, .. } = snapshot;
        let age = tracker.now() - self.made_at;
        let is_old = age >= REPLAN_AFTER && (age as usize).is_multiple_of(lattice.tick());
        if self.plan.is_empty() || !has_path || tracker.has_changed() || is_old {
            let window = Window::new(lattice, angles);
            self.evaluate(lattice, &window, arm, snapshot, ends_at_goal);
            self.plan = self.trace(lattice, &window, angles, ends_at_goal);
            (self.made_at, self.tick) = (tracker.now(), lattice.tick());
        }
        let target =
            self.plan[((tracker.now() - self.made_at) as usize / self.tick).min(self.plan.len() - 1)];
        if !has_path {
            self.discard();
        }
        target
    }

    fn evaluate(
        &mut self,
        lattice: &GridPlanner,
        window: &Window,
        arm: &Arm,
        snapshot: &Snapshot<'_>,
        ends: bool,
    ) {
        let (area, horizon, tracker, goal) = (window.area(), HORIZON, snapshot.tracker, lattice.cells.goal);
        let static_costs = costs::static_costs(lattice, window, arm, tracker, snapshot.urgency);
        let mut gaps = vec![0.0; window.all[1].len()];
        self.values.resize(area * horizon, 0.0);
        for tick in (0..horizon).rev() {
            let (layer, later) = self.values[tick * area..].split_at_mut(area);
            let forecast = |mover| Forecast::new(&mover, arm, tracker.now(), tick, lattice.tick());
            let ([columns, rows], forecasts) =
                (window.at(tick), tracker.movers().map(forecast).collect::<Vec<_>>());
            for column in columns {
                let span = window.span(column, &rows);
                let values = &mut layer[span.clone()];
                if tick + 1 == horizon {
                    values
                        .iter_mut()
                        .zip(rows.clone())
                        .for_each(|(it, row)| *it = lattice.remaining([column, row]));
                } else {
                    window.best_next(&later[..area], column, &rows, values);
                }
                values.iter_mut().zip(&static_costs[span]).for_each(|(value, cost)| *value += cost);
                if column == goal[0] && rows.contains(&goal[1]) {
                    let value = &mut values[goal[1] - rows.start];
                    *value = if ends { 0.0 } else { *value - 1.0 };
                }
                forecasts.iter().for_each(|it| it.charge(lattice, column, rows.start, values, &mut gaps));
            }
        }
    }

    fn trace(&self, lattice: &GridPlanner, window: &Window, angles: &Joints, ends: bool) -> Vec<Joints> {
        let (mut plan, mut choices, mut from) = (Vec::new(), window.at(0), *angles);
        for layer in self.values.chunks(window.area()).take(HORIZON) {
            let nodes =
                choices[0].clone().flat_map(|column| choices[1].clone().map(move |row| [column, row]));
            let cost = |&node: &Node| {
                let turns = (lattice.cells.angles(node) - from)
                    .iter()
                    .take(2)
                    .filter(|turn| turn.abs() > 1e-9)
                    .count();
                layer[window.index(node)] + TURN_COST * turns as f32
            };
            let node = nodes.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("a node is within each tick");
            from = lattice.cells.angles(node);
            plan.push(from);
            if ends && node == lattice.cells.goal {
                break;
            }
            choices = window.beside(node);
        }
        plan
    }
}
