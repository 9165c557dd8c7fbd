//! Checks a design. It is all `const`, so that an error in a constant engine stops the build.

use core::fmt;

use crate::const_loop::each;
use crate::{Condition, Defuzzifier, Design, Output, Rule, Shape, Term, Variable};

pub(crate) const MOST_VARIABLES: usize = 256;
pub(crate) const MOST_TERMS: usize = 20_000;
const MOST_INPUT_TERMS: usize = 4096;
pub(crate) const MOST_BLOCKS: usize = 256;
pub(crate) const MOST_RULES: usize = 100_000;
const MOST_SAMPLES: u32 = 10_000_000;
/// Of brackets, in a condition or a formula.
pub(crate) const MOST_NESTING: usize = 32;

/// A part of a design. All numbers are from 0; the inputs are numbered first, then the outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The whole.
    Engine,
    /// A variable.
    Variable(usize),
    /// A variable, and one of its terms.
    Term(usize, usize),
    /// A block, and one of its rules.
    Rule(usize, usize),
}

/// Why a design cannot be an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// Where it is.
    pub part: Part,
    /// What is wrong there.
    pub cause: &'static str,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.part {
            Part::Engine => Ok(()),
            Part::Variable(variable) => write!(f, "variable {variable}: "),
            Part::Term(variable, term) => write!(f, "variable {variable}, term {term}: "),
            Part::Rule(block, rule) => write!(f, "block {block}, rule {rule}: "),
        }?;
        f.write_str(self.cause)
    }
}

impl core::error::Error for Flaw {}

/// Returns early on `Some`, since a `const fn` has no `?`.
macro_rules! stop_at {
    ($found:expr) => {
        if let Some(found) = $found {
            return Some(found);
        }
    };
}

const fn flaw(part: Part, cause: Option<&'static str>) -> Option<Flaw> {
    match cause {
        Some(cause) => Some(Flaw { part, cause }),
        None => None,
    }
}

const fn unless(holds: bool, cause: &'static str) -> Option<&'static str> {
    if holds { None } else { Some(cause) }
}

impl Design<'_> {
    pub(crate) const fn flaw(&self) -> Option<Flaw> {
        stop_at!(flaw(Part::Engine, self.size_fault()));
        each!(number, input in self.inputs => { stop_at!(self.variable_flaw(number, input, None)) });
        each!(number, output in self.outputs => {
            let variable = self.inputs.len() + number;
            stop_at!(self.variable_flaw(variable, &output.variable, Some(output.defuzzifier)));
            stop_at!(flaw(Part::Variable(variable), output_fault(output)));
        });
        each!(number, block in self.blocks => {
            each!(row, rule in block.rules => { stop_at!(flaw(Part::Rule(number, row), self.rule_fault(rule))) });
        });
        None
    }

    const fn size_fault(&self) -> Option<&'static str> {
        let mut rules = 0;
        each!(number, block in self.blocks => { rules += block.rules.len() });
        stop_at!(unless(!self.inputs.is_empty(), "there is no input"));
        stop_at!(unless(!self.outputs.is_empty(), "there is no output"));
        stop_at!(unless(rules > 0, "there is no rule"));
        stop_at!(unless(self.variable_count() <= MOST_VARIABLES, "there are more than 256 variables"));
        stop_at!(unless(self.input_terms() <= MOST_INPUT_TERMS, "the inputs have more than 4096 terms"));
        stop_at!(unless(self.blocks.len() <= MOST_BLOCKS, "there are more than 256 blocks of rules"));
        unless(rules <= MOST_RULES, "there are more than 100000 rules")
    }

    const fn variable_flaw(
        &self,
        number: usize,
        variable: &Variable<'_>,
        role: Option<Defuzzifier>,
    ) -> Option<Flaw> {
        let ([min, max], part) = (variable.range, Part::Variable(number));
        let is_range = min <= max && min < f64::INFINITY && max > f64::NEG_INFINITY;
        stop_at!(flaw(part, unless(is_range, "its range must go from the least value to the greatest")));
        stop_at!(flaw(part, unless(variable.terms.len() <= MOST_TERMS, "it has more than 20000 terms")));
        let known = if role.is_some() { number } else { self.inputs.len() };
        each!(row, term in variable.terms => {
            stop_at!(flaw(Part::Term(number, row), term.shape.fault(self.inputs.len(), known)));
            stop_at!(flaw(Part::Term(number, row), role_fault(term, role)));
        });
        None
    }

    const fn rule_fault(&self, rule: &Rule<'_>) -> Option<&'static str> {
        stop_at!(unless(rule.weight >= 0.0 && rule.weight <= 1.0, "its weight must be from 0 to 1"));
        each!(number, conclusion in rule.conclusions => {
            stop_at!(unless(conclusion.output < self.outputs.len(), "it names an output that does not exist"));
            let output = &self.outputs[conclusion.output];
            stop_at!(unless(conclusion.term < output.variable.terms.len(), "it names a term that does not exist"));
            let is_sound = !(conclusion.is_complement && output.defuzzifier.is_weighted());
            stop_at!(unless(is_sound, "it negates a crisp conclusion, which has no complement"));
        });
        self.condition_fault(&rule.condition, 0)
    }

    const fn condition_fault(&self, condition: &Condition<'_>, depth: usize) -> Option<&'static str> {
        // A pair of brackets can hold an "or" of "and"s.
        stop_at!(unless(depth <= 2 * MOST_NESTING + 2, "its condition is nested too deeply"));
        match *condition {
            Condition::Is { variable, term, .. } => {
                stop_at!(unless(variable < self.variable_count(), "it names a variable that does not exist"));
                unless(term < self.variable(variable).terms.len(), "it names a term that does not exist")
            }
            Condition::All(parts) | Condition::Any(parts) => {
                each!(number, part in parts => { stop_at!(self.condition_fault(part, depth + 1)) });
                None
            }
            Condition::Not(part) => self.condition_fault(part, depth + 1),
        }
    }
}

const fn output_fault(output: &Output<'_>) -> Option<&'static str> {
    let width = output.variable.range[1] - output.variable.range[0];
    let has_room = output.defuzzifier.is_weighted() || (width.is_finite() && width > 0.0);
    stop_at!(unless(has_room, "its defuzzifier needs a finite range that is more than a point"));
    let is_finite = !matches!(output.default, Some(default) if !default.is_finite());
    stop_at!(unless(is_finite, "its default must be finite"));
    unless(
        output.resolution >= 1 && output.resolution <= MOST_SAMPLES,
        "its resolution must be from 1 to 10000000",
    )
}

/// Whether a term suits an input, or an output with the given defuzzifier.
const fn role_fault(term: &Term<'_>, role: Option<Defuzzifier>) -> Option<&'static str> {
    stop_at!(unless(term.height >= 0.0 && term.height <= 1.0, "its height must be from 0 to 1"));
    match (role, &term.shape) {
        (Some(Defuzzifier::SingletonCentroid), shape) => unless(shape.is_crisp(), "COGS needs crisp terms"),
        (Some(Defuzzifier::WeightedAverage | Defuzzifier::WeightedSum), shape) => unless(
            shape.is_crisp() || shape.has_inverse(),
            "a weighted average or sum needs crisp terms (Sugeno) or monotonic ones (Tsukamoto)",
        ),
        (None, Shape::Constant(degree)) => {
            unless(*degree >= 0.0 && *degree <= 1.0, "a degree must be from 0 to 1")
        }
        (_, Shape::Constant(_) | Shape::Linear(_)) => {
            Some("a crisp term needs an output that takes a weighted average or sum")
        }
        _ => None,
    }
}
