//! Turns a draft into an engine: looks up its names, parses its rules and formulas, and checks the whole.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bumpalo::Bump;

use super::draft::{Draft, DraftBlock, DraftRule, DraftShape, DraftTerm, DraftVariable};
use super::error::{ReadError, on_line, whole};
use super::names::Names;
use super::tokens::Tokens;
use super::{formula, rule};
use crate::files::words::quoted;
use crate::{Block, Defuzzifier, Design, Engine, Flaw, Output, Part, Rule, SNorm, Shape, Term, Variable};

impl<'t, 'a> DraftVariable<'t, 'a> {
    fn resolve(&self, names: &Names<'_>, inputs: usize, arena: &'a Bump) -> Result<Variable<'a>, ReadError> {
        let term = |term: &DraftTerm<'t, 'a>| {
            let (shape, height) = match term.meaning {
                // fuzzylite lets the constant be left out.
                DraftShape::Shape(Shape::Linear(factors), height) if factors.len() == inputs => {
                    (Shape::Linear(arena.alloc_slice_copy(&[factors, &[0.0]].concat())), height)
                }
                DraftShape::Shape(shape, height) => (shape, height),
                DraftShape::Formula(text) => {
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

impl<'t, 'a> Draft<'t, 'a> {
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

/// Control characters are refused, since names are printed on terminals and written into other files.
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
