//! Tunes an engine on a table, by Levenberg-Marquardt steps.
//!
//! Derivatives are finite differences of the engine's own outputs, so every shape, operator and defuzzifier is fitted as
//! it will run. A penalty in proportion to the error that is left holds each number near its start.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use nalgebra::DVectorView;

use super::active_set::slide_along_limits;
use super::parameters::Parameters;
use super::settings::Tuning;
use crate::files::EngineFile;
use crate::learn::damping::{Damping, Linearised};
use crate::learn::error::{LearnError, require};
use crate::learn::gram::gram;
use crate::learn::held_out::HeldOut;
use crate::learn::progress::{Progress, Watch};
use crate::learn::random::Random;
use crate::learn::table::Table;
use crate::{Engine, Slot};

const MOST_STEPS: usize = 50;
/// Each step evaluates every row once for each parameter, so a longer table is sampled.
const MOST_ROWS: usize = 4000;
/// Far above the error of exact defuzzification, and far below the distance between two corners.
const NUDGE: f64 = 1e-5;
/// Of the deviation: an error this small is rounding.
const SMALL_ERROR: f64 = 1e-7;

/// An engine that was tuned on a table, and how good it is.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// It is fitted to the rows that were not held out.
    pub engine: EngineFile,
    /// Whether tuning lowered the error on the held-out rows. If not, the engine is as it was.
    pub is_better: bool,
    /// How many numbers were free to move.
    pub parameters: usize,
    /// Each output's test.
    pub outputs: Vec<TunedOutput>,
}

/// One output on the held-out rows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TunedOutput {
    /// Of the engine as it was.
    pub before: HeldOut,
    /// Of the tuned engine.
    pub after: HeldOut,
    /// On how many of the rows that were used the engine gave it no value. They are left out, since no rule can be added.
    pub gaps: usize,
}

impl Tuning {
    /// Lowers the engine's squared error on a table of its inputs and then its outputs, each in the engine's order. Each
    /// output's error counts as a share of its deviation. `observer` is called often, and may break off.
    pub fn fit(
        &self,
        engine: &Engine<'_>,
        table: &Table<'_>,
        mut observer: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Tuned, LearnError> {
        let (design, width) = (engine.design(), table.names().len());
        let (inputs, variables) = (design.inputs.len(), design.variable_count());
        require!(
            width == variables,
            Table,
            "the table has {width} columns, and the engine {variables} inputs and outputs"
        );
        let deviations: Vec<_> = (inputs..width)
            .map(|column| Ok(table.target(column)?.deviation))
            .collect::<Result<_, LearnError>>()?;
        let (order, kept) = table.split(&mut Random::new(self.seed));
        let [training, testing] =
            [&order[..kept], &order[kept..]].map(|rows| Rows::new(engine, table, rows, &deviations));
        for (output, name) in table.names()[inputs..].iter().enumerate() {
            require!(
                [&training, &testing].iter().all(|rows| rows.gaps(output) < rows.rows.len()),
                Table,
                "the engine gives {name:?} a value on too few rows; check that the table is in the engine's units"
            );
        }
        let parameters = Parameters::new(&[engine], self)?;
        let offsets =
            Descent { parameters: &parameters, rows: &training }.run(&mut Watch::new(&mut observer))?;
        let tuned = parameters.engines(&offsets)?.remove(0);
        let is_better = testing.squares(tuned.engine()) < testing.squares(engine);
        let tuned = if is_better { tuned } else { EngineFile::new(design)? };
        let output = |output| TunedOutput {
            before: testing.held_out(engine, output),
            after: testing.held_out(tuned.engine(), output),
            gaps: training.gaps(output) + testing.gaps(output),
        };
        let outputs = (0..deviations.len()).map(output).collect();
        Ok(Tuned { engine: tuned, is_better, parameters: parameters.len(), outputs })
    }
}

/// Some rows of the table. A *cell* is one output on one row.
struct Rows<'a> {
    rows: Vec<&'a [f64]>,
    /// Of each output.
    deviations: &'a [f64],
    /// For each cell, whether the engine had a value for it before tuning.
    counts: Vec<bool>,
}

impl<'a> Rows<'a> {
    fn new(engine: &Engine<'_>, table: &Table<'a>, rows: &[usize], deviations: &'a [f64]) -> Self {
        let rows = rows.iter().take(MOST_ROWS).map(|&row| table.row(row)).collect();
        let all = Self { rows, deviations, counts: Vec::new() };
        Self { counts: all.cells(engine).iter().map(|[_, value]| !value.is_nan()).collect(), ..all }
    }

    /// Each cell's target, and the engine's value or else NaN.
    fn cells(&self, engine: &Engine<'_>) -> Vec<[f64; 2]> {
        let (mut scratch, mut cells) = (vec![Slot::EMPTY; engine.scratch_len()], Vec::new());
        for (inputs, targets) in self.rows.iter().map(|row| row.split_at(engine.design().inputs.len())) {
            let answer = engine.evaluate(inputs, &mut scratch).ok();
            let value = |output| answer.and_then(|answer| answer.output(output).ok()).unwrap_or(f64::NAN);
            cells.extend(targets.iter().enumerate().map(|(output, &target)| [target, value(output)]));
        }
        cells
    }

    /// Of the cells that count, in deviations. One that has lost its value is NaN.
    fn misses(&self, engine: &Engine<'_>) -> Vec<f64> {
        let cells = self.cells(engine).into_iter().zip(self.deviations.iter().cycle()).zip(&self.counts);
        cells
            .filter(|(_, counts)| **counts)
            .map(|(([target, value], deviation), _)| (target - value) / deviation)
            .collect()
    }

    fn squares(&self, engine: &Engine<'_>) -> f64 {
        squares(&self.misses(engine))
    }

    fn gaps(&self, output: usize) -> usize {
        self.counts[output..].iter().step_by(self.deviations.len()).filter(|counts| !**counts).count()
    }

    fn held_out(&self, engine: &Engine<'_>, output: usize) -> HeldOut {
        let cells =
            self.cells(engine).into_iter().zip(&self.counts).skip(output).step_by(self.deviations.len());
        HeldOut::new(
            cells.filter(|(_, counts)| **counts).map(|(pair, _)| pair).collect(),
            self.deviations[output],
        )
    }
}

fn squares(numbers: &[f64]) -> f64 {
    numbers.iter().map(|number| number * number).sum()
}

struct Descent<'a> {
    parameters: &'a Parameters<'a>,
    rows: &'a Rows<'a>,
}

impl Descent<'_> {
    fn run(&self, watch: &mut Watch<'_>) -> Result<Vec<f64>, LearnError> {
        let (mut offsets, mut damping) = (vec![0.0; self.parameters.len()], Damping::new());
        let mut misses = self.rows.misses(self.parameters.engines(&offsets)?[0].engine());
        for step in 0..MOST_STEPS {
            let penalty = squares(&misses) / misses.len() as f64;
            if damping.has_settled() || penalty < SMALL_ERROR * SMALL_ERROR {
                break;
            }
            let slopes = |parameter| {
                watch.tell(self.parameters.rules(), step, libm::sqrt(penalty))?;
                Ok(self.slopes(&offsets, &misses, parameter))
            };
            let slopes: Vec<_> = (0..offsets.len()).map(slopes).collect::<Result<_, LearnError>>()?;
            let at = self.linearised(&slopes, &misses, &offsets, penalty);
            let Some(next) = damping.step(&at, 0, |step| self.moved(&offsets, step, penalty)) else { break };
            [offsets, misses] = next;
        }
        Ok(offsets)
    }

    /// How each cell's value changes with a parameter.
    fn slopes(&self, offsets: &[f64], misses: &[f64], parameter: usize) -> Vec<f64> {
        let mut nudged = offsets.to_vec();
        nudged[parameter] += NUDGE;
        let Ok(engines) = self.parameters.engines(&nudged) else { return vec![0.0; misses.len()] };
        let slopes = self
            .rows
            .misses(engines[0].engine())
            .into_iter()
            .zip(misses)
            .map(|(new, old)| (old - new) / NUDGE);
        // Where the output jumps, as at an upright edge, the difference is no slope.
        slopes.map(|slope| if slope.abs() < 1e-2 / NUDGE { slope } else { 0.0 }).collect()
    }

    /// The cost after a step, with the offsets and the misses there.
    fn moved(&self, offsets: &[f64], step: &[f64], penalty: f64) -> Option<(f64, [Vec<f64>; 2])> {
        let offsets =
            self.parameters.allowed(offsets.iter().zip(step).map(|(offset, step)| offset + step).collect());
        let misses = self.rows.misses(self.parameters.sound_engines(&offsets)?[0].engine());
        Some((squares(&misses) + penalty * squares(&offsets), [offsets, misses]))
    }

    fn linearised(&self, slopes: &[Vec<f64>], misses: &[f64], offsets: &[f64], penalty: f64) -> Linearised {
        let size = offsets.len();
        let products = gram(misses.len(), size + 1, 0, |cell, numbers| {
            numbers.iter_mut().zip(slopes).for_each(|(number, slopes)| *number = slopes[cell]);
            numbers[size] = misses[cell];
        });
        let mut at = Linearised {
            curvature: products.view((0, 0), (size, size)).into_owned(),
            descent: products.column(size).rows(0, size) - DVectorView::from(offsets) * penalty,
            cost: squares(misses) + penalty * squares(offsets),
        };
        slide_along_limits(&mut at, self.parameters, offsets);
        (0..size).for_each(|i| at.curvature[(i, i)] += penalty);
        at
    }
}
