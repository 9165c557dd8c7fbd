//! What tuning may change.

use alloc::string::String;
use alloc::vec::Vec;

use crate::learn::error::{LearnError, require};
use crate::{Design, Term, Variable};

/// How to tune an engine. Only the numbers of its terms change: names, rules, weights, heights and formulas stay.
///
/// The corners and centres of a variable's terms keep their order, and those that coincide move as one. So the same terms
/// overlap as before, and a partition stays one. A corner on or beyond an end of the range stays where it is. Widths and
/// slopes change by at most 4 times. Constants keep their order, and do not leave the output's range.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[doc(alias = "tunefis")]
pub struct Tuning {
    /// What must not change: `variable`, or `variable.term`.
    pub held: Vec<String>,
    /// Whether a variable that is its own mirror image stays so, and variables with the same terms stay alike.
    pub is_symmetric: bool,
    /// Whether an output's constants may pass one another. It suits an engine with a constant for each rule.
    pub frees_constants: bool,
    /// It picks the held-out rows, or the search's trials.
    pub seed: u64,
}

impl Tuning {
    pub(super) fn holds(&self, variable: &Variable<'_>, term: &Term<'_>) -> bool {
        self.held.iter().any(|name| means(name, variable, term))
    }

    /// Refuses a held name that none of the designs has.
    pub(super) fn check_held(&self, designs: &[&Design<'_>]) -> Result<(), LearnError> {
        let variables = || designs.iter().flat_map(|design| design.variables());
        for name in &self.held {
            require!(
                variables().any(|variable| variable.terms.iter().any(|term| means(name, variable, term))),
                Setting,
                "there is no {name:?} to hold; give VARIABLE or VARIABLE.TERM, where the variables are {}",
                Vec::from_iter(variables().map(|variable| variable.name)).join(", ")
            );
        }
        Ok(())
    }
}

fn means(name: &str, variable: &Variable<'_>, term: &Term<'_>) -> bool {
    name.strip_prefix(variable.name)
        .is_some_and(|rest| rest.is_empty() || rest.strip_prefix('.') == Some(term.name))
}
