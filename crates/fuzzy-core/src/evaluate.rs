//! From inputs to outputs: fuzzification, inference and defuzzification.

use crate::defuzzify::defuzzify;
use crate::engine::RULES_A_WORD;
use crate::options::FUZZYLITE_EPSILON;
use crate::{
    Answer, Conclusion, Condition, Engine, Hedge, InputError, Operators, Options, Rule, Sampling, Slot, TNorm,
};

impl Engine<'_> {
    /// Evaluates exactly, without defaults. It allocates nothing.
    pub fn evaluate<'s>(&'s self, inputs: &[f64], scratch: &'s mut [Slot]) -> Result<Answer<'s>, InputError> {
        self.evaluate_with(inputs, scratch, Options::default())
    }

    /// Evaluates with sampling or with defaults.
    pub fn evaluate_with<'s>(
        &'s self,
        inputs: &[f64],
        scratch: &'s mut [Slot],
        options: Options,
    ) -> Result<Answer<'s>, InputError> {
        self.explain(inputs, scratch, options, |_, _, _| {})
    }

    /// Evaluates, and calls `fired(block, rule, strength)` for each rule that fires. Numbers are from 0.
    pub fn explain<'s>(
        &'s self,
        inputs: &[f64],
        scratch: &'s mut [Slot],
        options: Options,
        fired: impl FnMut(usize, usize, f64),
    ) -> Result<Answer<'s>, InputError> {
        let slots = scratch.get_mut(..self.scratch_len()).ok_or(InputError::Scratch(self.scratch_len()))?;
        self.fuzzify(inputs, slots)?;
        let too_weak = match options.sampling {
            Sampling::Exact | Sampling::Matlab => 0.0,
            Sampling::Midpoints(_) | Sampling::Fuzzylite => FUZZYLITE_EPSILON,
        };
        self.fire(slots, too_weak, fired);
        self.conclude(slots, options);
        Ok(Answer { engine: self, slots })
    }

    /// What the rules conclude about an output.
    #[cfg(feature = "alloc")]
    pub(crate) fn firings<'s>(
        &self,
        output: usize,
        inputs: &[f64],
        slots: &'s mut [Slot],
    ) -> Result<&'s [Slot], InputError> {
        self.fuzzify(inputs, slots)?;
        self.fire(slots, 0.0, |_, _, _| {});
        let variable = inputs.len() + output;
        Ok(&slots[self.start(variable)..][..slots[variable].firings as usize])
    }

    fn fuzzify(&self, inputs: &[f64], slots: &mut [Slot]) -> Result<(), InputError> {
        let design = self.design();
        if inputs.len() != design.inputs.len() {
            return Err(InputError::Count(design.inputs.len()));
        } else if let Some(input) = inputs.iter().position(|value| value.is_nan()) {
            return Err(InputError::NotANumber(input));
        }
        let (values, degrees) = slots.split_at_mut(design.variable_count());
        for ((slot, input), &value) in values.iter_mut().zip(design.inputs).zip(inputs) {
            slot.value = input.admit(value);
        }
        values[inputs.len()..].iter_mut().for_each(|output| output.firings = 0);
        let mut degrees = degrees.iter_mut();
        for (input, x) in design.inputs.iter().zip(&*values) {
            for (term, slot) in input.terms.iter().zip(&mut degrees) {
                slot.value = term.degree(x.value, values);
            }
        }
        Ok(())
    }

    fn fire(&self, slots: &mut [Slot], too_weak: f64, mut fired: impl FnMut(usize, usize, f64)) {
        let degrees = self.start(0)..self.start(self.design().inputs.len());
        let mut needs = self.needs().chunks(degrees.len().max(1));
        for (number, block) in self.design().blocks.iter().enumerate() {
            for (word, rules) in block.rules.chunks(RULES_A_WORD).enumerate() {
                let all = if block.is_enabled { u64::MAX >> (RULES_A_WORD - rules.len()) } else { 0 };
                let terms = slots[degrees.clone()].iter().zip(needs.next().unwrap_or_default());
                let mut live = terms
                    .fold(all, |live, (term, needing)| if term.value > 0.0 { live } else { live & !needing });
                while live != 0 {
                    let row = live.trailing_zeros() as usize;
                    live &= live - 1;
                    let Rule { condition, conclusions, weight } = &rules[row];
                    let strength = weight * self.truth(condition, &block.operators, slots);
                    if strength > too_weak {
                        fired(number, word * RULES_A_WORD + row, strength);
                        for conclusion in *conclusions {
                            self.record(conclusion, strength, block.operators.implication, slots);
                        }
                    }
                }
            }
        }
    }

    /// The degree to which a condition holds. The usual kind, statements about inputs joined by "and", is computed
    /// inline.
    #[inline(always)]
    fn truth(&self, condition: &Condition<'_>, operators: &Operators, slots: &[Slot]) -> f64 {
        let Condition::All([first, rest @ ..]) = condition else {
            return self.part_truth(condition, operators, slots);
        };
        let mut truth = self.part_truth(first, operators, slots);
        for part in rest {
            truth = operators.and.apply(truth, self.part_truth(part, operators, slots));
        }
        truth
    }

    #[inline(always)]
    fn part_truth(&self, condition: &Condition<'_>, operators: &Operators, slots: &[Slot]) -> f64 {
        match *condition {
            Condition::Is { variable, hedges: [], term }
                if self.design().inputs.get(variable).is_some_and(|input| input.is_enabled) =>
            {
                slots[self.start(variable) + term].value
            }
            _ => self.compound_truth(condition, operators, slots),
        }
    }

    fn compound_truth(&self, condition: &Condition<'_>, operators: &Operators, slots: &[Slot]) -> f64 {
        let truth = |part| self.part_truth(part, operators, slots);
        match *condition {
            Condition::Is { variable, .. } if !self.design().variable(variable).is_enabled => 0.0,
            Condition::Is { variable, hedges, term } => {
                Hedge::apply_all(hedges, self.degree(variable, term, slots))
            }
            Condition::All([]) => 1.0,
            Condition::All(_) => self.truth(condition, operators, slots),
            Condition::Any(parts) => parts.iter().fold(0.0, |any, part| operators.or.apply(any, truth(part))),
            Condition::Not(part) => Hedge::apply_all(&[Hedge::Not], truth(part)),
        }
    }

    fn degree(&self, variable: usize, term: usize, slots: &[Slot]) -> f64 {
        let own = &slots[self.start(variable)..];
        let Some(output) = variable.checked_sub(self.design().inputs.len()) else { return own[term].value };
        let aggregation = self.design().outputs[output].aggregation;
        let firings = own[..slots[variable].firings as usize].iter();
        let concluded = firings.filter(|firing| usize::from(firing.term) == term && !firing.is_complement);
        concluded.fold(0.0, |sum, firing| aggregation.apply(sum, firing.value))
    }

    #[inline(always)]
    fn record(&self, conclusion: &Conclusion<'_>, strength: f64, implication: TNorm, slots: &mut [Slot]) {
        let output = &self.design().outputs[conclusion.output];
        let strength = Hedge::apply_all(conclusion.hedges, strength);
        if strength <= 0.0 || !output.variable.is_enabled {
            return;
        }
        let variable = self.design().inputs.len() + conclusion.output;
        let (start, count) = (self.start(variable), slots[variable].firings as usize);
        let what = (conclusion.term as u16, implication, conclusion.is_complement);
        let is_same = |firing: &&mut Slot| (firing.term, firing.implication, firing.is_complement) == what;
        if (output.merges_conclusions() || output.adds_strengths(implication))
            && let Some(firing) = slots[start..start + count].iter_mut().find(is_same)
        {
            firing.value = output.aggregation.apply(firing.value, strength);
            return;
        }
        let firing = &mut slots[start + count];
        (firing.value, (firing.term, firing.implication, firing.is_complement)) = (strength, what);
        slots[variable].firings += 1;
    }

    fn conclude(&self, slots: &mut [Slot], options: Options) {
        let design = self.design();
        for (variable, output) in (design.inputs.len()..).zip(design.outputs) {
            let (values, firings) = slots.split_at_mut(self.start(variable));
            let firings = &mut firings[..values[variable].firings as usize];
            let result = defuzzify(output, firings, values, options.sampling);
            let slot = &mut values[variable];
            slot.gap = result.err();
            slot.value = output.variable.admit(match result {
                Ok(value) => value,
                Err(_) if !options.uses_defaults => f64::NAN,
                Err(_) if output.holds_previous && !slot.value.is_nan() => slot.value,
                Err(_) => output.default.unwrap_or(f64::NAN),
            });
        }
    }
}
