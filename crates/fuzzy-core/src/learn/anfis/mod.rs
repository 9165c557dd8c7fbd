//! Learns a first-order Sugeno engine from a table.
//!
//! The network, the grid of bells, and least squares for the conclusions are from J.-S. R. Jang, "ANFIS:
//! adaptive-network-based fuzzy inference system" (1993). The shared plane, the default rule, the steps, the penalties
//! and the choice of size and inputs are not; each file says where its part is from.

mod clusters;
mod conclusions;
mod export;
mod fit;
mod membership;
mod model;
mod overshoot;
mod premises;
mod sample;
mod select;

use alloc::vec::Vec;
use core::ops::ControlFlow;

use self::fit::Fit;
use self::model::Model;
use self::premises::Premises;
use self::sample::{Sample, standardise};
use self::select::Selection;
use super::error::{LearnError, require};
use super::held_out::HeldOut;
use super::progress::{Progress, Watch};
use super::random::Random;
use super::table::{Spread, Table};
use crate::files::EngineFile;

const MOST_INPUTS: usize = 64;
/// Of the conclusions. Time grows with their square for each row, and with their cube for each step.
const MOST_COEFFICIENTS: usize = 1500;
const MOST_TERMS: usize = 100;
/// Models are compared on at most so many rows, so that a long table costs only the last fits.
const ROWS_TO_COMPARE: usize = 5000;

/// Where the rules are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// Whichever of a plane, a grid and clusters does best in cross-validation, on the inputs that matter.
    #[default]
    Chosen,
    /// So many bells for each input that varies, and a rule for each combination of them.
    Grid(usize),
    /// So many rules placed by clustering, on the inputs that matter, and a weak default rule that always fires.
    Clusters(usize),
}

/// What an input does in a learnt engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The rules' conditions and their conclusions use it.
    Condition,
    /// Only the conclusions use it, all with the same slope.
    Linear,
    /// The engine takes it and ignores it.
    Unused,
}

/// How to learn an engine. The default chooses everything from the data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(alias = "anfis", alias = "genfis")]
pub struct Learning {
    /// Where the rules are.
    pub layout: Layout,
    /// It picks the held-out rows and the first clusters.
    pub seed: u64,
}

/// An engine that was learnt, and how good it is.
#[derive(Debug)]
#[non_exhaustive]
pub struct Learnt {
    /// It is fitted to all rows. Some rule fires wherever its inputs are within their ranges, which are the table's.
    pub engine: EngineFile,
    /// What it has: a grid or clusters. A plane alone is `Clusters(0)`.
    pub layout: Layout,
    /// Of each input.
    pub roles: Vec<Role>,
    /// The test of the engine, before the held-out rows were added to its fit. No choice was made on them.
    pub held_out: HeldOut,
    /// The same test of a least-squares plane.
    pub linear: HeldOut,
}

impl Learning {
    /// Learns the table's last column from the others. `observer` is called at each step, and may break off.
    pub fn fit(
        &self,
        table: &Table<'_>,
        mut observer: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Learnt, LearnError> {
        let (target, watch) = (table.names().len() - 1, &mut Watch::new(&mut observer));
        let mut spreads = Vec::from_iter((0..target).map(|input| table.spread(input)));
        let inputs = Vec::from_iter((0..target).filter(|&input| spreads[input].deviation > 0.0));
        spreads.push(table.target(target)?);
        require!(
            target <= MOST_INPUTS,
            Table,
            "there are {target} inputs, and the limit is {MOST_INPUTS}; leave some out"
        );
        require!(
            !inputs.is_empty(),
            Table,
            "every input is constant, so none can tell the target; add one that varies"
        );
        self.layout.check(inputs.len(), table.len())?;

        let mut random = Random::new(self.seed);
        let (order, kept) = table.split(&mut random);
        let values = standardise(table, &order, &spreads);
        let all = Sample::new(&values, target + 1);
        let ranges = Vec::from_iter(spreads.iter().map(|it| it.range.map(|end| it.standardised(end))));
        let sample = all.first(kept.min(ROWS_TO_COMPARE));
        let chosen =
            self.choose(Selection { sample, inputs: &inputs, ranges: &ranges, random: &mut random, watch })?;

        let trained = widened(chosen, all.first(kept), watch)?.pruned();
        let plane = Fit::new(Model::new(Premises::default(), &inputs), all.first(kept), 1.0);
        let [held_out, linear] =
            [&trained, &plane].map(|fit| test(&fit.model, all.after(kept), &spreads[target]));
        let model = widened(trained, all, watch)?.model;
        Ok(Learnt {
            engine: export::engine(&model, table.names(), &spreads)?,
            layout: Layout::of(&model.premises),
            roles: (0..target).map(|input| Role::of(&model, input)).collect(),
            held_out,
            linear,
        })
    }

    fn choose<'a>(&self, mut selection: Selection<'a, '_, '_>) -> Result<Fit<'a>, LearnError> {
        match self.layout {
            Layout::Chosen => selection.best(),
            Layout::Clusters(count) => selection.with_clusters(count),
            Layout::Grid(count) => selection.with_grid(count),
        }
    }
}

/// Goes on with a fit on more rows. It starts near its end, so a long table gets few steps.
fn widened<'a>(fit: Fit<'a>, sample: Sample<'a>, watch: &mut Watch<'_>) -> Result<Fit<'a>, LearnError> {
    let steps = (20 * ROWS_TO_COMPARE / sample.len()).clamp(2, 8);
    if sample.len() == fit.sample.len() {
        Ok(fit)
    } else {
        Fit::new(fit.model, sample, fit.strictness).improved(steps, watch)
    }
}

fn test(model: &Model, sample: Sample<'_>, target: &Spread) -> HeldOut {
    let mut predict = model.predictor();
    let pairs =
        sample.rows().map(|row| [row[sample.target()], predict(row)].map(|value| target.restored(value)));
    HeldOut::new(pairs.collect(), target.deviation)
}

impl Layout {
    fn of(premises: &Premises) -> Self {
        match premises.grid {
            Some(_) => Self::Grid(premises.terms.len() / premises.inputs.len()),
            None => Self::Clusters(premises.rules.len()),
        }
    }

    /// Refuses more coefficients than the rows can decide, or than can be solved for in good time.
    fn check(self, inputs: usize, rows: usize) -> Result<(), LearnError> {
        let (count, what, rules) = match self {
            Self::Chosen => return Ok(()),
            Self::Grid(count) => (count, "terms an input", (0..inputs).map(|_| count as f64).product()),
            Self::Clusters(count) => (count, "rules", count as f64),
        };
        require!(
            (2..=MOST_TERMS).contains(&count),
            Setting,
            "there must be from 2 to {MOST_TERMS} {what}, not {count}"
        );
        let (needed, most) = (rules * (inputs + 1) as f64, rows.min(MOST_COEFFICIENTS));
        let limit = if most == rows { "rows are there to fit them" } else { "can be solved for" };
        require!(
            needed <= most as f64,
            Setting,
            "{count} {what} are too many: {rules} rules on {inputs} inputs have {needed} coefficients, and only {most} {limit}; \
             ask for fewer, use fewer inputs, or let the size be chosen"
        );
        Ok(())
    }
}

impl Role {
    fn of(model: &Model, input: usize) -> Self {
        match (model.premises.inputs.contains(&input), model.shared.contains(&input)) {
            (true, _) => Self::Condition,
            (false, true) => Self::Linear,
            (false, false) => Self::Unused,
        }
    }
}
