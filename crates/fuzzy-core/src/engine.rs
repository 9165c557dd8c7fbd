//! An engine: a checked design, with an index that skips the rules which cannot fire.
//!
//! The index begins with the first slot of each variable's degrees or firings, and the number of slots. A bit mask
//! follows for each input term and each 64 rules of a block. It marks the rules that cannot fire while that term is 0.

use crate::const_loop::each;
use crate::{Condition, Design, Flaw, Hedge, Output, Part};

pub(crate) const RULES_A_WORD: usize = u64::BITS as usize;

/// A checked design. [`engine!`](crate::engine) makes a constant one.
#[derive(Clone, Copy, Debug)]
pub struct Engine<'a> {
    design: Design<'a>,
    index: &'a [u64],
}

impl<'a> Engine<'a> {
    /// Checks a design at run time. `index` is room for [`Design::index_len`] words.
    pub const fn new(design: Design<'a>, index: &'a mut [u64]) -> Result<Self, Flaw> {
        if let Some(flaw) = design.flaw() {
            return Err(flaw);
        } else if index.len() < design.index_len() {
            return Err(Flaw { part: Part::Engine, cause: "there is too little room for the index" });
        }
        design.write_starts(index);
        design.write_needs(index);
        Ok(Self { design, index })
    }

    #[doc(hidden)]
    pub const fn __index<const WORDS: usize>(design: Design<'_>) -> [u64; WORDS] {
        let mut index = [0; WORDS];
        if let Err(flaw) = Engine::new(design, &mut index) {
            panic!("{}", flaw.cause);
        }
        index
    }

    #[doc(hidden)]
    pub const fn __indexed(design: Design<'a>, index: &'a [u64]) -> Self {
        Self { design, index }
    }

    /// Its variables and rules.
    pub const fn design(&self) -> &Design<'a> {
        &self.design
    }

    /// How many [slots](crate::Slot) an evaluation needs.
    pub const fn scratch_len(&self) -> usize {
        self.start(self.design.variable_count())
    }

    /// The first slot of an input's degrees, or of an output's firings.
    #[inline]
    pub(crate) const fn start(&self, variable: usize) -> usize {
        self.index[variable] as usize
    }

    /// The bit masks: for each 64 rules and each input term, the rules that cannot fire while the term is 0.
    pub(crate) fn needs(&self) -> &[u64] {
        &self.index[self.design.variable_count() + 1..]
    }
}

impl Design<'_> {
    /// How many words [`Engine::new`] needs for its index.
    pub const fn index_len(&self) -> usize {
        let mut words = 0;
        each!(number, block in self.blocks => { words += block.rules.len().div_ceil(RULES_A_WORD) });
        self.variable_count() + 1 + words * self.input_terms()
    }

    const fn write_starts(&self, index: &mut [u64]) {
        index[0] = self.variable_count() as u64;
        each!(number, input in self.inputs => { index[number + 1] = index[number] + input.terms.len() as u64 });
        each!(output, _ in self.outputs => {
            let number = self.inputs.len() + output;
            index[number + 1] = index[number] + self.most_firings(output) as u64;
        });
    }

    const fn most_firings(&self, output: usize) -> usize {
        let Output { variable, .. } = &self.outputs[output];
        let mut most = 0;
        each!(number, block in self.blocks => {
            let (mut count, mut kinds) = (0, variable.terms.len());
            each!(row, rule in block.rules => {
                each!(part, conclusion in rule.conclusions => {
                    count += (conclusion.output == output) as usize;
                    kinds += conclusion.is_complement as usize;
                });
            });
            most += if self.outputs[output].merges_conclusions() && kinds < count { kinds } else { count };
        });
        most
    }

    const fn write_needs(&self, index: &mut [u64]) {
        let (starts, mut needs) = index.split_at_mut(self.variable_count() + 1);
        each!(number, _ in needs => { needs[number] = 0 });
        let terms = self.input_terms();
        each!(number, block in self.blocks => {
            let (words, rest) = needs.split_at_mut(block.rules.len().div_ceil(RULES_A_WORD) * terms);
            each!(row, rule in block.rules => {
                let word = words.split_at_mut(row / RULES_A_WORD * terms).1;
                self.mark_needs(&rule.condition, starts, word, 1 << (row % RULES_A_WORD));
            });
            needs = rest;
        });
    }

    const fn mark_needs(&self, condition: &Condition<'_>, starts: &[u64], word: &mut [u64], bit: u64) {
        match *condition {
            Condition::Is { variable, hedges, term } if variable < self.inputs.len() && !negates(hedges) => {
                word[(starts[variable] - starts[0]) as usize + term] |= bit;
            }
            Condition::All(parts) | Condition::Any(parts @ [_]) => {
                each!(number, part in parts => { self.mark_needs(part, starts, word, bit) });
            }
            _ => {}
        }
    }
}

/// Whether the hedges turn 0 into 1. All but "not" leave both as they are.
pub(crate) const fn negates(hedges: &[Hedge]) -> bool {
    let mut negates = false;
    each!(number, hedge in hedges => { negates ^= matches!(hedge, Hedge::Not) });
    negates
}
