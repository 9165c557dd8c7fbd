//! From the names in rules and formulas to numbers.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::draft::Draft;
use crate::files::words::quoted;

pub(super) struct Names<'t> {
    pub inputs: usize,
    variables: Scope<'t>,
    outputs: Scope<'t>,
    terms: Vec<(&'t str, Scope<'t>)>,
}

impl<'t> Names<'t> {
    pub fn new(draft: &Draft<'t, '_>) -> Self {
        let terms = draft
            .variables()
            .map(|it| (it.name, Scope::new(it.terms.iter().map(|term| term.name), draft.follows_fuzzylite)));
        Self {
            inputs: draft.inputs.len(),
            variables: Scope::new(draft.variables().map(|variable| variable.name), false),
            outputs: Scope::new(draft.outputs.iter().map(|output| output.name), false),
            terms: terms.collect(),
        }
    }

    pub fn has_variable(&self, name: &str) -> bool {
        self.variables.exact.contains_key(name)
    }

    pub fn variable(&self, name: &str) -> Result<usize, String> {
        self.variables.find(name).map_err(|count| format!("there is {count} variable {}", quoted(name)))
    }

    pub fn output(&self, name: &str) -> Result<usize, String> {
        self.outputs.find(name).map_err(|count| format!("there is {count} output {}", quoted(name)))
    }

    pub fn term(&self, variable: usize, name: &str) -> Result<usize, String> {
        let (owner, terms) = &self.terms[variable];
        terms.find(name).map_err(|count| format!("{} has {count} term {}", quoted(owner), quoted(name)))
    }
}

/// Maps names to numbers. A name that occurs more than once maps to `None`.
#[derive(Default)]
struct Scope<'t> {
    exact: BTreeMap<&'t str, Option<usize>>,
    lowered: BTreeMap<String, Option<usize>>,
}

impl<'t> Scope<'t> {
    /// fuzzylite takes the first of several terms of one name, and writes such files when it converts MATLAB's.
    fn new(names: impl Iterator<Item = &'t str>, takes_first: bool) -> Self {
        let mut scope = Self::default();
        for (number, name) in names.enumerate() {
            scope
                .exact
                .entry(name)
                .and_modify(|taken| *taken = taken.filter(|_| takes_first))
                .or_insert(Some(number));
            scope
                .lowered
                .entry(name.to_lowercase())
                .and_modify(|taken| *taken = None)
                .or_insert(Some(number));
        }
        scope
    }

    /// Letter case matters only where it tells two names apart. The error is how many there are, in words.
    fn find(&self, name: &str) -> Result<usize, &'static str> {
        let found = self.exact.get(name).or_else(|| self.lowered.get(&name.to_lowercase()));
        found.ok_or("no")?.ok_or("more than one")
    }
}
