//! What tuning moved.

use alloc::vec::Vec;

use crate::Design;
use crate::files::shapes;

/// A term whose numbers changed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change<'a> {
    /// The name of its variable.
    pub variable: &'a str,
    /// Its name.
    pub term: &'a str,
    /// Its shape's numbers as they were, in the order of [`Shape`](crate::Shape).
    pub before: Vec<f64>,
    /// The same, as they are now.
    pub after: Vec<f64>,
}

/// The terms that differ between a design and one that was tuned from it.
pub fn changes<'a>(before: &Design<'a>, after: &Design<'_>) -> Vec<Change<'a>> {
    let variables = before.variables().zip(after.variables());
    let terms =
        variables.flat_map(|(old, new)| old.terms.iter().zip(new.terms).map(move |terms| (old.name, terms)));
    let changes = terms.map(|(variable, (old, new))| {
        let [before, after] = [shapes::parameters(&old.shape), shapes::parameters(&new.shape)];
        Change { variable, term: old.name, before, after }
    });
    changes.filter(|change| change.before != change.after).collect()
}
