//! Tunes engines against any cost, by Hansen's CMA-ES as the crate `basin` has it. That needs no derivatives and uses only
//! the order of the costs, so it suits episodes in a simulator.

use alloc::vec;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::ops::ControlFlow;

use basin::{CmaEs, CostFunction, DenseMatrix, Executor, PopulationProgress, State, StepOutcome};

use super::parameters::Parameters;
use super::portable::Portable;
use super::settings::Tuning;
use crate::Engine;
use crate::files::EngineFile;
use crate::learn::error::{LearnError, require};
use crate::learn::progress::{Progress, Watch};

/// How long and how widely to search. The cost is called about `generations × (population + 2)` times.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Search {
    /// How many rounds of trials there are.
    pub generations: usize,
    /// How many trials each has: from 4 to 10,000. A noisy cost needs more.
    pub population: usize,
    /// How far the first trials stray. At 1, a corner moves by about half the distance between two terms.
    pub spread: f64,
}

impl Default for Search {
    fn default() -> Self {
        Self { generations: 100, population: 16, spread: 0.3 }
    }
}

/// Engines that were tuned against a cost.
#[derive(Debug)]
#[non_exhaustive]
pub struct Minimised {
    /// In the order in which they were given. If nothing did better, they are as they were.
    pub engines: Vec<EngineFile>,
    /// The mean cost of the engines as they were, over some more generations after the search.
    pub before: f64,
    /// The same of the tuned engines.
    pub after: f64,
    /// How many numbers were free to move.
    pub parameters: usize,
}

impl Tuning {
    /// Lowers `cost(engines, generation)`. Trials are compared only within a generation, so the cost may take new worlds
    /// for each; that keeps the engines from fitting a few. A cost that is NaN counts as the worst. `observer` is called
    /// after each trial, and may break off.
    ///
    /// ```
    /// # use std::ops::ControlFlow;
    /// use fuzzy_core::Shape::{Constant, Ramp};
    /// use fuzzy_core::learn::{Search, Tuning};
    /// use fuzzy_core::{Defuzzifier, Engine, Output, Slot, Term, Variable, engine};
    ///
    /// static HEATER: Engine = engine! {
    ///     inputs: &[Variable::new("heat", [0.0, 40.0], &[
    ///         Term::new("cold", Ramp(25.0, 10.0)),
    ///         Term::new("warm", Ramp(10.0, 25.0)),
    ///     ])],
    ///     outputs: &[Output::new(Defuzzifier::WeightedAverage, Variable::new("power", [0.0, 1.0], &[
    ///         Term::new("off", Constant(0.0)),
    ///         Term::new("on", Constant(1.0)),
    ///     ]))],
    ///     rules: {
    ///         if heat is cold then power is on;
    ///         if heat is warm then power is off;
    ///     }
    /// };
    ///
    /// // How far a simulated room stays from 21 degrees.
    /// let discomfort = |engines: &[&Engine], _generation| {
    ///     let (mut heat, mut scratch, mut sum) = (18.0, [Slot::EMPTY; HEATER.scratch_len()], 0.0);
    ///     for _ in 0..100 {
    ///         let power = engines[0].evaluate(&[heat], &mut scratch).unwrap().output(0).unwrap();
    ///         heat += 2.0 * power - 0.05 * heat;
    ///         sum += f64::abs(heat - 21.0);
    ///     }
    ///     sum
    /// };
    /// let search = Search { generations: 30, ..Search::default() };
    /// let tuned = Tuning::default().minimise(&[&HEATER], search, discomfort, |_| ControlFlow::Continue(()))?;
    /// assert!(tuned.after < tuned.before / 20.0);
    /// # Ok::<(), fuzzy_core::learn::LearnError>(())
    /// ```
    #[doc(alias = "minimize", alias = "optimize", alias = "cmaes")]
    pub fn minimise(
        &self,
        engines: &[&Engine<'_>],
        search: Search,
        mut cost: impl FnMut(&[&Engine<'_>], usize) -> f64,
        mut observer: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Minimised, LearnError> {
        let Search { generations, population, spread } = search;
        require!(generations > 0, Setting, "there must be at least one generation");
        require!(
            (4..=10_000).contains(&population),
            Setting,
            "the population must be from 4 to 10000, not {population}"
        );
        require!(
            spread > 0.0 && spread <= 10.0,
            Setting,
            "the spread must be above 0 and at most 10, not {spread}"
        );
        let parameters = Parameters::new(engines, self)?;
        let caller = RefCell::new((&mut cost as &mut Cost<'_>, Watch::new(&mut observer)));
        let trials = Trials { parameters: &parameters, caller, generation: Cell::new(0) };
        let [mean, luckiest] = trials.search(search, self.seed)?;

        let start = vec![0.0; parameters.len()];
        let before = trials.final_cost(&start, generations)?;
        let mut best = (before, start);
        for offsets in [mean, luckiest] {
            let cost = trials.final_cost(&offsets, generations)?;
            best = if cost < best.0 { (cost, offsets) } else { best };
        }
        require!(
            best.0 < f64::INFINITY,
            Setting,
            "the cost was infinite or not a number, before tuning and after it"
        );
        Ok(Minimised {
            engines: parameters.engines(&best.1)?,
            before,
            after: best.0,
            parameters: parameters.len(),
        })
    }
}

type Cost<'a> = dyn FnMut(&[&Engine<'_>], usize) -> f64 + 'a;

struct Trials<'a> {
    parameters: &'a Parameters<'a>,
    caller: RefCell<(&'a mut Cost<'a>, Watch<'a>)>,
    generation: Cell<usize>,
}

impl Trials<'_> {
    /// The last mean, which is the better if the cost is noisy, and the best trial of all.
    fn search(&self, search: Search, seed: u64) -> Result<[Vec<f64>; 2], LearnError> {
        let solver = CmaEs::<_, DenseMatrix<Portable>, Portable>::new(seed, Portable(search.spread))
            .with_lambda(search.population)
            .with_absolute_distribution_size_tolerance(Portable(1e-9));
        let start = vec![Portable(0.0); self.parameters.len()];
        let executor = Executor::new(self, solver, PopulationProgress::from_point(start.clone()));
        let mut stepper = executor.max_iter(search.generations as u64).into_stepper()?;
        for generation in 1..search.generations {
            self.generation.set(generation);
            if let StepOutcome::Stopped(_) = stepper.step()? {
                break;
            }
        }
        let luckiest = stepper.state().selected_record().map(|record| record.param);
        Ok([stepper.solver().mean(), luckiest].map(|offsets| self.allowed(offsets.unwrap_or(&start))))
    }

    /// The mean over some new generations, since one alone may favour the worse engines by luck.
    fn final_cost(&self, offsets: &[f64], generations: usize) -> Result<f64, LearnError> {
        let (rounds, mut sum) = (generations.div_ceil(5), 0.0);
        for round in 0..rounds {
            self.generation.set(generations + round);
            sum += self.cost_at(offsets)?;
        }
        Ok(sum / rounds as f64)
    }

    fn allowed(&self, offsets: &[Portable]) -> Vec<f64> {
        self.parameters.allowed(offsets.iter().map(|offset| offset.0).collect())
    }

    fn cost_at(&self, offsets: &[f64]) -> Result<f64, LearnError> {
        let Some(files) = self.parameters.sound_engines(offsets) else { return Ok(f64::INFINITY) };
        let (cost, watch) = &mut *self.caller.borrow_mut();
        let cost = cost(&Vec::from_iter(files.iter().map(EngineFile::engine)), self.generation.get());
        watch.tell(self.parameters.rules(), self.generation.get(), cost)?;
        Ok(if cost.is_nan() { f64::INFINITY } else { cost })
    }
}

impl CostFunction for &Trials<'_> {
    type Param = Vec<Portable>;
    type Output = Portable;
    type Error = LearnError;

    fn cost(&self, offsets: &Vec<Portable>) -> Result<Portable, LearnError> {
        /// Past a limit the engines stop changing. This share of the cost, for each squared unit, leads the search back.
        const PENALTY: f64 = 0.01;
        let allowed = self.allowed(offsets);
        let excess: f64 =
            offsets.iter().zip(&allowed).map(|(asked, it)| (asked.0 - it) * (asked.0 - it)).sum();
        let cost = self.cost_at(&allowed)?;
        Ok(Portable(if cost.is_finite() { cost + cost.abs() * PENALTY * excess } else { cost }))
    }
}
