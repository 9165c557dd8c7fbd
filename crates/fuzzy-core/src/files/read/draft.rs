//! What the three readers fill in: an engine whose names are not yet resolved, with the line of each part.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::check::{MOST_BLOCKS, MOST_RULES, MOST_TERMS, MOST_VARIABLES};
use crate::{Defuzzifier, Operators, Output, Rule, SNorm, Shape, Variable};

/// The text lives for `'t`, and the arena for `'a`.
#[derive(Default)]
pub(super) struct Draft<'t, 'a> {
    pub name: &'t str,
    pub inputs: Vec<DraftVariable<'t, 'a>>,
    pub outputs: Vec<DraftVariable<'t, 'a>>,
    pub blocks: Vec<DraftBlock<'t, 'a>>,
    /// Whether hedges in a conclusion mean what they do in fuzzylite.
    pub follows_fuzzylite: bool,
}

pub(super) struct DraftVariable<'t, 'a> {
    pub line: usize,
    pub name: &'t str,
    /// All but the name, the terms and the three below. An input uses only its `variable`.
    pub settings: Output<'a>,
    pub defuzzifier: Option<Defuzzifier>,
    /// Whether the file says that its terms are crisp.
    pub is_sugeno: bool,
    /// If neither this nor a block states one, conclusions simply add.
    pub aggregation: Option<SNorm>,
    pub terms: Vec<DraftTerm<'t, 'a>>,
}

pub(super) struct DraftTerm<'t, 'a> {
    pub line: usize,
    pub name: &'t str,
    pub meaning: DraftShape<'t, 'a>,
}

pub(super) enum DraftShape<'t, 'a> {
    /// With its height.
    Shape(Shape<'a>, f64),
    Formula(&'t str),
}

pub(super) struct DraftBlock<'t, 'a> {
    pub name: &'t str,
    pub operators: Operators,
    pub is_enabled: bool,
    /// Each with its line.
    pub rules: Vec<(usize, DraftRule<'t, 'a>)>,
    /// FCL's `ACCU`, for the outputs of its rules, with its line.
    pub aggregation: Option<(usize, SNorm)>,
}

pub(super) enum DraftRule<'t, 'a> {
    Words(&'t str),
    Ready(Rule<'a>),
}

impl<'t, 'a> DraftVariable<'t, 'a> {
    pub fn new(line: usize, name: &'t str) -> Self {
        let variable = Variable::new("", [f64::NEG_INFINITY, f64::INFINITY], &[]);
        Self {
            line,
            name,
            settings: Output::new(Defuzzifier::Centroid, variable),
            defuzzifier: None,
            is_sugeno: false,
            aggregation: None,
            terms: Vec::new(),
        }
    }

    pub fn add_term(
        &mut self,
        line: usize,
        name: &'t str,
        meaning: DraftShape<'t, 'a>,
    ) -> Result<(), String> {
        self.terms.push(DraftTerm { line, name, meaning });
        within(self.terms.len(), MOST_TERMS, "terms")
    }
}

impl<'t> DraftBlock<'t, '_> {
    pub fn new(name: &'t str) -> Self {
        Self { name, operators: Operators::MIN_MAX, is_enabled: true, rules: Vec::new(), aggregation: None }
    }
}

impl<'t, 'a> Draft<'t, 'a> {
    /// Refuses a file that is past a limit, before it has taken much memory.
    pub fn check_size(&self) -> Result<(), String> {
        within(self.inputs.len() + self.outputs.len(), MOST_VARIABLES, "variables")?;
        within(self.blocks.len(), MOST_BLOCKS, "blocks of rules")?;
        within(self.blocks.iter().map(|block| block.rules.len()).sum(), MOST_RULES, "rules")
    }

    pub fn variables(&self) -> impl Iterator<Item = &DraftVariable<'t, 'a>> {
        self.inputs.iter().chain(&self.outputs)
    }
}

fn within(count: usize, most: usize, what: &str) -> Result<(), String> {
    if count <= most { Ok(()) } else { Err(format!("there are more than {most} {what}")) }
}
