//! The variables and rules of an engine.

use crate::const_loop::each;
use crate::{Block, Output, Variable};

/// All that describes an engine, not yet checked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Design<'a> {
    /// Its name, which may be empty.
    pub name: &'a str,
    /// In the order in which their values are given.
    pub inputs: &'a [Variable<'a>],
    /// In the order in which they are computed.
    pub outputs: &'a [Output<'a>],
    /// In the order in which they fire.
    pub blocks: &'a [Block<'a>],
}

impl<'a> Design<'a> {
    /// The inputs, then the outputs.
    pub fn variables(&self) -> impl Iterator<Item = &'a Variable<'a>> + Clone + use<'a> {
        self.inputs.iter().chain(self.outputs.iter().map(|output| &output.variable))
    }

    pub(crate) const fn variable(&self, number: usize) -> &'a Variable<'a> {
        match number.checked_sub(self.inputs.len()) {
            Some(output) => &self.outputs[output].variable,
            None => &self.inputs[number],
        }
    }

    pub(crate) const fn variable_count(&self) -> usize {
        self.inputs.len() + self.outputs.len()
    }

    pub(crate) const fn input_terms(&self) -> usize {
        let mut terms = 0;
        each!(number, input in self.inputs => { terms += input.terms.len() });
        terms
    }
}
