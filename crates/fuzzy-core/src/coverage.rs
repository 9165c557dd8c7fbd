//! The search for inputs at which no rule fires, or none that can give the output a value.
//!
//! Each input's range is cut at its terms' knots. Each cut, and each interval between two cuts, is a *class*. Within a
//! class every term is always 0, always 1 or always in between, so with the usual operators the same rules fire
//! throughout it. A depth-first search chooses a class for one input after another. It backtracks once some rule must
//! fire whatever the remaining inputs are.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use crate::defuzzify::defuzzify;
use crate::engine::negates;
use crate::{
    Conclusion, Condition, Engine, Hedge, Operators, Output, Rule, SNorm, Sampling, Shape, Slot, TNorm,
    Variable,
};

/// Whether some rule about an output fires for all inputs within their ranges. A rule does not count if the term
/// that it concludes is 0 all over the output's range.
#[derive(Clone, Debug, PartialEq)]
pub enum Coverage {
    /// Some rule always fires.
    Complete,
    /// None fires at these inputs.
    Gap(Vec<f64>),
    /// There is no rule that counts, so the output can never have a value.
    Never,
    /// No gap was found, but the search ran out of effort, or the engine's terms or operators can hide one.
    Unknown,
}

impl Engine<'_> {
    /// Looks for inputs at which no rule about an output fires. The search is exponential at worst, so it
    /// stops after looking at about `effort` rules and terms.
    ///
    /// # Panics
    /// If there is no output with this number.
    pub fn coverage(&self, output: usize, effort: u64) -> Coverage {
        let design = self.design();
        let blocks = design
            .blocks
            .iter()
            .filter(|block| block.is_enabled && design.outputs[output].variable.is_enabled);
        let rules = blocks.flat_map(|block| block.rules.iter().map(move |rule| (rule, &block.operators)));
        let mut rules: Vec<_> = rules.filter(|(rule, _)| rule.weight > 0.0).collect();
        let conclusions =
            rules.iter().flat_map(|(rule, _)| rule.conclusions).filter(|it| it.output == output);
        let mut useful: BTreeSet<_> = conclusions.map(|it| (it.term, it.is_complement)).collect();
        useful.retain(|&concluded| gives_value(&design.outputs[output], concluded));
        if useful.is_empty() {
            return Coverage::Never;
        }
        rules.retain(|(rule, _)| rule.conclusions.iter().any(|it| counts(it, output, &useful)));
        let scratch = vec![Slot::EMPTY; self.scratch_len()];
        let mut search = GapSearch {
            engine: self,
            output,
            useful,
            effort,
            axes: Vec::new(),
            chosen: Vec::new(),
            scratch,
            is_sure: self.classes_decide(),
        };
        match search.run(&rules) {
            Some(Some(inputs)) => Coverage::Gap(inputs),
            Some(None) if search.is_sure => Coverage::Complete,
            _ => Coverage::Unknown,
        }
    }

    /// Whether the same rules fire for all inputs of a class.
    fn classes_decide(&self) -> bool {
        let is_strict = |Operators { and, or, .. }| {
            matches!(and, TNorm::Minimum | TNorm::Product | TNorm::Einstein | TNorm::Hamacher)
                && matches!(or, SNorm::Maximum | SNorm::Probabilistic | SNorm::Einstein | SNorm::Hamacher)
        };
        let mut terms = self.design().inputs.iter().flat_map(|input| input.terms);
        // Only these shapes can touch 0 between their knots.
        let is_wild = |shape| matches!(shape, Shape::Formula(_) | Shape::SigmoidDifference(..));
        self.design().blocks.iter().all(|block| is_strict(block.operators))
            && !terms.any(|term| is_wild(term.shape))
    }
}

/// A term's number, and whether its complement is meant.
type Concluded = (usize, bool);

fn gives_value(output: &Output<'_>, (term, is_complement): Concluded) -> bool {
    let mut alone = [Slot { value: 1.0, term: term as u16, is_complement, ..Slot::EMPTY }];
    // These depend on the inputs or on the rule's strength.
    output.defuzzifier.is_weighted()
        || matches!(output.variable.terms[term].shape, Shape::Formula(_))
        || defuzzify(output, &mut alone, &[], Sampling::Exact).is_ok()
}

fn counts(conclusion: &Conclusion<'_>, output: usize, useful: &BTreeSet<Concluded>) -> bool {
    conclusion.output == output && useful.contains(&(conclusion.term, conclusion.is_complement))
}

/// The least and the most that a degree can be.
type Bounds = [f64; 2];
type Candidate<'a> = (&'a Rule<'a>, &'a Operators);

/// An input's classes.
struct Axis {
    /// One value from each, with the degrees of the terms there.
    classes: Vec<(f64, Vec<f64>)>,
    /// Of each term, over all of them.
    bounds: Vec<Bounds>,
}

/// Its methods return `None` once the budget of effort is spent.
struct GapSearch<'a> {
    engine: &'a Engine<'a>,
    output: usize,
    /// The conclusions that give it a value.
    useful: BTreeSet<Concluded>,
    effort: u64,
    axes: Vec<Axis>,
    /// The class of each input that has been given one.
    chosen: Vec<usize>,
    scratch: Vec<Slot>,
    /// Whether each value that was tried stands for its whole class.
    is_sure: bool,
}

impl GapSearch<'_> {
    fn run(&mut self, rules: &[Candidate<'_>]) -> Option<Option<Vec<f64>>> {
        for input in self.engine.design().inputs {
            let axis = self.axis(input)?;
            self.axes.push(axis);
        }
        self.descend(rules)
    }

    fn spend(&mut self, effort: usize) -> Option<()> {
        self.effort.checked_sub(effort as u64 + 1).map(|left| self.effort = left)
    }

    fn axis(&mut self, input: &Variable<'_>) -> Option<Axis> {
        let mut cuts: Vec<_> =
            input.terms.iter().flat_map(|term| input.knots(term)).chain(input.extent()).collect();
        cuts.sort_by(f64::total_cmp);
        cuts.dedup();
        self.spend(2 * cuts.len() * input.terms.len())?;
        // Intervals come first, since a wide gap is a better example than a single point.
        let places = cuts.windows(2).map(|ends| ends[0].midpoint(ends[1])).chain(cuts.iter().copied());
        let (mut seen, mut axis) =
            (BTreeSet::new(), Axis { classes: Vec::new(), bounds: vec![[1.0, 0.0]; input.terms.len()] });
        for x in places {
            let degrees: Vec<_> = input.terms.iter().map(|term| term.degree(x, &[])).collect();
            for ([low, high], &degree) in axis.bounds.iter_mut().zip(&degrees) {
                (*low, *high) = (low.min(degree), high.max(degree));
            }
            if seen.insert(degrees.iter().map(|&degree| [degree > 0.0, degree < 1.0]).collect::<Vec<_>>()) {
                axis.classes.push((x, degrees));
            }
        }
        Some(axis)
    }

    fn descend(&mut self, rules: &[Candidate<'_>]) -> Option<Option<Vec<f64>>> {
        self.spend(rules.len() * self.axes.len())?;
        let mut possible = Vec::new();
        for &(rule, operators) in rules {
            let [low, high] = self.truth(&rule.condition, operators).map(|truth| rule.weight * truth);
            let mut conclusions = rule.conclusions.iter().filter(|it| counts(it, self.output, &self.useful));
            if low > 0.0 && conclusions.any(|conclusion| hedged(conclusion.hedges, [low, high])[0] > 0.0) {
                return Some(None);
            } else if high > 0.0 {
                possible.push((rule, operators));
            }
        }
        let Some(axis) = self.axes.get(self.chosen.len()) else { return self.confirm() };
        for class in 0..axis.classes.len() {
            self.chosen.push(class);
            let found = self.descend(&possible)?;
            self.chosen.pop();
            if found.is_some() {
                return Some(found);
            }
        }
        Some(None)
    }

    /// Evaluates the chosen inputs, since bounds say nothing of rules that build on other rules.
    fn confirm(&mut self) -> Option<Option<Vec<f64>>> {
        self.spend(
            self.engine.design().blocks.iter().map(|block| block.rules.len()).sum::<usize>()
                + self.scratch.len(),
        )?;
        let inputs: Vec<_> =
            self.axes.iter().zip(&self.chosen).map(|(axis, &class)| axis.classes[class].0).collect();
        let firings = self.engine.firings(self.output, &inputs, &mut self.scratch).ok()?;
        let is_gap = !firings.iter().any(|it| self.useful.contains(&(it.term.into(), it.is_complement)));
        // "not" needs an output's term to stay below 1 throughout a class. Only aggregation by the maximum guarantees
        // that.
        self.is_sure &=
            is_gap || self.engine.design().outputs.iter().all(|it| it.aggregation == SNorm::Maximum);
        Some(is_gap.then_some(inputs))
    }

    fn truth(&self, condition: &Condition<'_>, operators: &Operators) -> Bounds {
        let join = |parts: &[Condition<'_>], start: f64, norm: &dyn Fn(f64, f64) -> f64| {
            let parts = parts.iter().map(|part| self.truth(part, operators));
            parts.reduce(|a, b| [norm(a[0], b[0]), norm(a[1], b[1])]).unwrap_or([start; 2])
        };
        match *condition {
            Condition::Is { variable, .. } if !self.engine.design().variable(variable).is_enabled => [0.0; 2],
            Condition::Is { variable, hedges, term } => hedged(hedges, self.degree(variable, term)),
            Condition::All(parts) => join(parts, 1.0, &|a, b| operators.and.apply(a, b)),
            Condition::Any(parts) => join(parts, 0.0, &|a, b| operators.or.apply(a, b)),
            Condition::Not(part) => hedged(&[Hedge::Not], self.truth(part, operators)),
        }
    }

    fn degree(&self, variable: usize, term: usize) -> Bounds {
        match (self.axes.get(variable), self.chosen.get(variable)) {
            (Some(axis), Some(&class)) => [axis.classes[class].1[term]; 2],
            (Some(axis), None) => axis.bounds[term],
            (None, _) => [0.0, 1.0],
        }
    }
}

fn hedged(hedges: &[Hedge], bounds: Bounds) -> Bounds {
    let [low, high] = bounds.map(|degree| Hedge::apply_all(hedges, degree));
    if negates(hedges) { [high, low] } else { [low, high] }
}
