//! What an evaluation gives.

use crate::{Engine, Gap, Slot};

/// The outputs for one set of inputs. Variables and terms are numbered from 0, and its methods panic at a
/// number that the engine does not have.
#[derive(Clone, Copy, Debug)]
pub struct Answer<'a> {
    pub(crate) engine: &'a Engine<'a>,
    pub(crate) slots: &'a [Slot],
}

impl Answer<'_> {
    /// What the rules give for an output. This is never a default.
    pub fn output(&self, output: usize) -> Result<f64, Gap> {
        let slot = &self.outputs()[output];
        slot.gap.map_or(Ok(slot.value), Err)
    }

    /// An output's value, or else its default or last value if
    /// [those were asked for](crate::Options::uses_defaults) and it has one.
    pub fn output_or_default(&self, output: usize) -> Option<f64> {
        Some(self.outputs()[output].value).filter(|value| !value.is_nan())
    }

    /// The degree of a term at `x`. The inputs are numbered first, then the outputs. A formula takes its
    /// variables from this answer.
    pub fn degree(&self, variable: usize, term: usize, x: f64) -> f64 {
        self.engine.design().variable(variable).terms[term].degree(x, self.slots)
    }

    fn outputs(&self) -> &[Slot] {
        let design = self.engine.design();
        &self.slots[design.inputs.len()..design.variable_count()]
    }
}
