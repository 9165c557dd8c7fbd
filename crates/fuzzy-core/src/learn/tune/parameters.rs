//! Engines as a vector of numbers that an optimiser can move, and back.

use alloc::vec::Vec;

use super::axis::{Axis, Effect, Freedom};
use super::numbers::Kind;
use super::settings::Tuning;
use crate::files::{EngineFile, shapes};
use crate::learn::error::{LearnError, require};
use crate::{Coverage, Design, Engine, Flaw, Output, Term, Variable};

const MOST_PARAMETERS: usize = 1000;
/// Of the search for gaps: a few milliseconds.
const EFFORT: u64 = 500_000;

/// Offsets from some engines. With all at 0, the engines are as they were.
pub(super) struct Parameters<'a> {
    members: Vec<Member<'a>>,
    freedom: Freedom,
}

struct Member<'a> {
    design: &'a Design<'a>,
    /// On each variable.
    effects: Vec<Vec<Effect>>,
    /// The outputs for which no gap is known.
    covered: Vec<usize>,
}

impl<'a> Parameters<'a> {
    pub fn new(engines: &[&'a Engine<'a>], tuning: &Tuning) -> Result<Self, LearnError> {
        let designs = Vec::from_iter(engines.iter().map(|engine| engine.design()));
        tuning.check_held(&designs)?;
        let terms = designs.iter().flat_map(|design| design.variables()).flat_map(|variable| variable.terms);
        let numbers: usize = terms.map(|term| shapes::parameters(&term.shape).len()).sum();
        require!(
            numbers <= 10 * MOST_PARAMETERS,
            Setting,
            "the terms have {numbers} numbers, and the limit is 10000"
        );
        let mut freedom = Freedom::default();
        let members = engines.iter().map(|engine| Member::new(engine, tuning, &mut freedom)).collect();
        let count = freedom.count;
        require!(
            count > 0,
            Setting,
            "nothing can move: every term is held, is a formula, or has its corners at the range's ends"
        );
        require!(
            count <= MOST_PARAMETERS,
            Setting,
            "there are {count} numbers to tune, and the limit is {MOST_PARAMETERS}; hold some variables"
        );
        Ok(Self { members, freedom })
    }

    pub fn len(&self) -> usize {
        self.freedom.count
    }

    /// How many rules the engines have.
    pub fn rules(&self) -> usize {
        self.members.iter().flat_map(|member| member.design.blocks).map(|block| block.rules.len()).sum()
    }

    /// The nearest offsets that keep the terms in order and within their limits.
    pub fn allowed(&self, mut offsets: Vec<f64>) -> Vec<f64> {
        self.freedom.chains.iter().for_each(|chain| chain.restore_order(&mut offsets));
        offsets
    }

    pub fn engines(&self, offsets: &[f64]) -> Result<Vec<EngineFile>, Flaw> {
        self.members.iter().map(|member| member.engine(offsets)).collect()
    }

    /// The engines, unless they have a gap that they did not have. A curve that narrows can open one.
    pub fn sound_engines(&self, offsets: &[f64]) -> Option<Vec<EngineFile>> {
        let engines = self.engines(offsets).ok()?;
        let is_sound = |(member, file): (&Member<'_>, &EngineFile)| {
            member.covered.iter().all(|&output| seems_covered(file.engine(), output))
        };
        self.members.iter().zip(&engines).all(is_sound).then_some(engines)
    }
}

fn seems_covered(engine: &Engine<'_>, output: usize) -> bool {
    matches!(engine.coverage(output, EFFORT), Coverage::Complete | Coverage::Unknown)
}

impl<'a> Member<'a> {
    fn new(engine: &'a Engine<'a>, tuning: &Tuning, freedom: &mut Freedom) -> Self {
        let (design, mut effects) = (engine.design(), Vec::<Vec<Effect>>::new());
        for variable in design.variables() {
            let is_twin = |other: &Variable<'_>| {
                let are_held_alike =
                    other.terms.iter().all(|it| tuning.holds(other, it) == tuning.holds(variable, it));
                tuning.is_symmetric
                    && Variable { name: variable.name, ..*other } == *variable
                    && are_held_alike
            };
            effects.push(match design.variables().take(effects.len()).position(is_twin) {
                Some(twin) => effects[twin].clone(),
                None => Axis::new(tuning, variable).effects(design.inputs, freedom),
            });
        }
        let covered = (0..design.outputs.len()).filter(|&output| seems_covered(engine, output)).collect();
        Self { design, effects, covered }
    }

    fn engine(&self, offsets: &[f64]) -> Result<EngineFile, Flaw> {
        let variables = || self.design.variables().zip(&self.effects);
        let numbers =
            Vec::from_iter(variables().map(|(variable, effects)| moved(variable, effects, offsets)));
        let terms = Vec::from_iter(
            variables().zip(&numbers).map(|((variable, _), numbers)| reshaped(variable, numbers)),
        );
        let variables = Vec::from_iter(
            variables().zip(&terms).map(|((&variable, _), terms)| Variable { terms, ..variable }),
        );
        let (inputs, outputs) = variables.split_at(self.design.inputs.len());
        let outputs =
            self.design.outputs.iter().zip(outputs).map(|(&output, &variable)| Output { variable, ..output });
        EngineFile::new(&Design { inputs, outputs: &Vec::from_iter(outputs), ..*self.design })
    }
}

/// The numbers of each term.
fn moved(variable: &Variable<'_>, effects: &[Effect], offsets: &[f64]) -> Vec<Vec<f64>> {
    let mut numbers = Vec::from_iter(variable.terms.iter().map(|term| shapes::parameters(&term.shape)));
    for &Effect { parameter, number, rate } in effects {
        let (value, change) = (&mut numbers[number.term][number.slot], rate * offsets[parameter]);
        *value = if number.kind == Kind::Scale { *value * libm::exp(change) } else { *value + change };
    }
    numbers
}

fn reshaped<'a>(variable: &Variable<'a>, numbers: &'a [Vec<f64>]) -> Vec<Term<'a>> {
    let terms = variable.terms.iter().zip(numbers);
    terms
        .map(|(&term, numbers)| Term { shape: shapes::with_parameters(&term.shape, numbers), ..term })
        .collect()
}
