//! What the three readers fill in: an engine whose names are not yet resolved, with the line of each part.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bumpalo::Bump;

use super::names::Names;
use super::tokens::Tokens;
use super::{ReadError, formula, on_line, quoted, rule, whole};
use crate::check::{MOST_BLOCKS, MOST_RULES, MOST_TERMS, MOST_VARIABLES};
use crate::{
    Block, Defuzzifier, Design, Engine, Flaw, Operators, Output, Part, Rule, SNorm, Shape, Term, Variable,
};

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
    pub meaning: Meaning<'t, 'a>,
}

pub(super) enum Meaning<'t, 'a> {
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

    pub fn add_term(&mut self, line: usize, name: &'t str, meaning: Meaning<'t, 'a>) -> Result<(), String> {
        self.terms.push(DraftTerm { line, name, meaning });
        within(self.terms.len(), MOST_TERMS, "terms")
    }

    fn resolve(&self, names: &Names<'_>, inputs: usize, arena: &'a Bump) -> Result<Variable<'a>, ReadError> {
        let term = |term: &DraftTerm<'t, 'a>| {
            let (shape, height) = match term.meaning {
                // fuzzylite lets the constant be left out.
                Meaning::Shape(Shape::Linear(factors), height) if factors.len() == inputs => {
                    (Shape::Linear(arena.alloc_slice_copy(&[factors, &[0.0]].concat())), height)
                }
                Meaning::Shape(shape, height) => (shape, height),
                Meaning::Formula(text) => {
                    (Shape::Formula(arena.alloc_slice_copy(&formula::parse(text, names)?)), 1.0)
                }
            };
            if self.is_sugeno && !shape.is_crisp() {
                return Err(format!("term {}: a TakagiSugeno output needs crisp terms", quoted(term.name)));
            }
            Ok(Term { name: name(term.name, arena)?, shape, height })
        };
        let terms = self.terms.iter().map(|it| term(it).map_err(|cause: String| on_line(it.line, cause)));
        let terms = arena.alloc_slice_copy(&terms.collect::<Result<Vec<_>, _>>()?);
        let name = name(self.name, arena).map_err(|cause| on_line(self.line, cause))?;
        Ok(Variable { name, terms, ..self.settings.variable })
    }
}

impl<'t> DraftBlock<'t, '_> {
    pub fn new(name: &'t str) -> Self {
        Self { name, operators: Operators::MIN_MAX, is_enabled: true, rules: Vec::new(), aggregation: None }
    }
}

impl<'t, 'a> Draft<'t, 'a> {
    /// Stops a file that is past a limit before it has taken much memory.
    pub fn check_size(&self) -> Result<(), String> {
        within(self.inputs.len() + self.outputs.len(), MOST_VARIABLES, "variables")?;
        within(self.blocks.len(), MOST_BLOCKS, "blocks of rules")?;
        within(self.blocks.iter().map(|block| block.rules.len()).sum(), MOST_RULES, "rules")
    }

    pub fn variables(&self) -> impl Iterator<Item = &DraftVariable<'t, 'a>> {
        self.inputs.iter().chain(&self.outputs)
    }

    pub fn finish(&self, arena: &'a Bump) -> Result<Engine<'a>, ReadError> {
        let names = Names::new(self);
        let variables = self.variables().map(|variable| variable.resolve(&names, self.inputs.len(), arena));
        let mut inputs = variables.collect::<Result<Vec<_>, _>>()?;
        let outputs = inputs.split_off(self.inputs.len());
        let blocks = self
            .blocks
            .iter()
            .map(|block| self.block(block, &names, arena))
            .collect::<Result<Vec<_>, _>>()?;
        let outputs = (0..).zip(outputs).map(|(number, variable)| self.output(number, variable, &blocks));
        let design = Design {
            name: name(self.name, arena).map_err(whole)?,
            inputs: arena.alloc_slice_copy(&inputs),
            outputs: arena.alloc_slice_copy(&outputs.collect::<Result<Vec<_>, _>>()?),
            blocks: arena.alloc_slice_copy(&blocks),
        };
        // The index of a design that is past the limits could be huge.
        design.flaw().map_or(Ok(()), |flaw| Err(self.locate(flaw)))?;
        Engine::new(design, arena.alloc_slice_fill_copy(design.index_len(), 0))
            .map_err(|flaw| self.locate(flaw))
    }

    fn block(
        &self,
        block: &DraftBlock<'t, 'a>,
        names: &Names<'_>,
        arena: &'a Bump,
    ) -> Result<Block<'a>, ReadError> {
        let rules = block.rules.iter().map(|(line, rule)| match *rule {
            DraftRule::Words(text) => {
                rule::parse(Tokens::new(text, *line), names, self.follows_fuzzylite, arena)
            }
            DraftRule::Ready(rule) => Ok(rule),
        });
        let rules = arena.alloc_slice_copy(&rules.collect::<Result<Vec<_>, _>>()?);
        let name = name(block.name, arena).map_err(whole)?;
        Ok(Block { name, operators: block.operators, rules, is_enabled: block.is_enabled })
    }

    fn output(
        &self,
        number: usize,
        variable: Variable<'a>,
        blocks: &[Block<'_>],
    ) -> Result<Output<'a>, ReadError> {
        let draft = &self.outputs[number];
        let missing = || on_line(draft.line, format!("output {} has no defuzzifier", quoted(draft.name)));
        let mut output =
            Output { variable, defuzzifier: draft.defuzzifier.ok_or_else(missing)?, ..draft.settings };
        let concludes =
            |rule: &Rule<'_>| rule.conclusions.iter().any(|conclusion| conclusion.output == number);
        let feeding = self.blocks.iter().zip(blocks).filter(|(_, block)| block.rules.iter().any(concludes));
        let mut stated = draft.aggregation;
        for (line, aggregation) in feeding.filter_map(|(draft, _)| draft.aggregation) {
            if *stated.get_or_insert(aggregation) != aggregation {
                return Err(on_line(line, format!("{} has another ACCU already", quoted(draft.name))));
            }
        }
        output.aggregation = stated.unwrap_or(SNorm::Sum);
        if (output.defuzzifier, output.aggregation) == (Defuzzifier::SingletonCentroid, SNorm::Sum) {
            output.defuzzifier = Defuzzifier::WeightedAverage;
        }
        Ok(output)
    }

    fn locate(&self, Flaw { part, cause }: Flaw) -> ReadError {
        let variables: Vec<_> = self.variables().collect();
        match part {
            Part::Engine => whole(cause),
            Part::Variable(number) => on_line(
                variables[number].line,
                format!("variable {}: {cause}", quoted(variables[number].name)),
            ),
            Part::Term(variable, term) => {
                let term = &variables[variable].terms[term];
                on_line(term.line, format!("term {}: {cause}", quoted(term.name)))
            }
            Part::Rule(block, rule) => on_line(self.blocks[block].rules[rule].0, format!("rule: {cause}")),
        }
    }
}

fn within(count: usize, most: usize, what: &str) -> Result<(), String> {
    if count <= most { Ok(()) } else { Err(format!("there are more than {most} {what}")) }
}

/// Names go to terminals and into other files, where a control character could pass for something else.
fn name<'a>(text: &str, arena: &'a Bump) -> Result<&'a str, String> {
    const MOST_NAME_BYTES: usize = 256;
    if text.len() > MOST_NAME_BYTES {
        Err(format!("the name {} is longer than {MOST_NAME_BYTES} bytes", quoted(text)))
    } else if text.contains(char::is_control) {
        Err(format!("the name {} has a control character", quoted(text)))
    } else {
        Ok(arena.alloc_str(text))
    }
}
