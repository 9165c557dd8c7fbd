//! FCL: as jFuzzyLogic reads it where that is enough, and otherwise in fuzzylite's dialect.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::limits::{check_switches, defuzzifier, refuse_if};
use super::names::{Names, title};
use super::rule::{RuleWriter, Style, has, in_rule, needs_fuzzylite};
use super::term::fuzzylite_term;
use super::text::{WRITER, Written, number, numbers, put};
use crate::files::Format::{Fcl, Fll};
use crate::files::format::FUZZYLITE_DIALECT;
use crate::files::shapes::{self, JFUZZYLOGIC};
use crate::files::words::{S_NORMS, T_NORMS, spelling};
use crate::{Block, Condition, Defuzzifier, Design, Operators, Output, SNorm, Shape, TNorm, Term};

pub(super) fn write(design: &Design<'_>) -> Result<Written, String> {
    check_switches(design)?;
    let style = if is_standard(design) { Style::Standard } else { Style::Fuzzylite };
    let mut writer = Writer { design, names: Names::identifiers(design), style, text: String::new() };
    writer.head();
    (0..design.variable_count()).try_for_each(|variable| writer.variable(variable))?;
    (1..).zip(design.blocks).try_for_each(|(number, block)| writer.block(number, block))?;
    put!(writer.text, "\nEND_FUNCTION_BLOCK");
    Ok(Written { text: writer.text, notes: writer.names.notes })
}

fn is_standard(design: &Design<'_>) -> bool {
    let is_plain_output = |output: &Output<'_>| {
        let has_singletons =
            output.variable.terms.iter().all(|term| matches!(term.shape, Shape::Constant(_)));
        let is_plain_method = match output.defuzzifier {
            Defuzzifier::WeightedSum => false,
            Defuzzifier::WeightedAverage | Defuzzifier::SingletonCentroid => has_singletons,
            _ => matches!(
                output.aggregation,
                SNorm::Maximum | SNorm::BoundedSum | SNorm::Probabilistic | SNorm::Sum
            ),
        };
        let moves_default = output.default.is_some_and(|default| output.variable.admit(default) != default);
        let needs_lock = output.variable.is_clamped && (output.defuzzifier.is_weighted() || moves_default);
        let has_two_fallbacks = output.holds_previous && output.default.is_some();
        is_plain_method && !needs_lock && !has_two_fallbacks
    };
    let is_plain_block = |block: &Block<'_>| {
        let Operators { and, or, implication } = block.operators;
        let is_chained = |part: &Condition<'_>| matches!(part, Condition::Is { variable, .. } if *variable >= design.inputs.len());
        matches!(and, TNorm::Minimum | TNorm::Product | TNorm::BoundedDifference)
            && matches!(or, SNorm::Maximum | SNorm::Probabilistic | SNorm::BoundedSum)
            && matches!(implication, TNorm::Minimum | TNorm::Product)
            && !block.rules.iter().any(|rule| needs_fuzzylite(rule) || has(&rule.condition, is_chained))
    };
    let is_constant = |term: &Term<'_>| matches!(term.shape, Shape::Constant(_));
    design.variables().all(|it| it.range.iter().all(|end| end.is_finite()) || it.terms.is_empty())
        && design.variables().flat_map(|variable| variable.terms).all(|term| standard_term(term).is_some())
        && !design.inputs.iter().flat_map(|input| input.terms).any(is_constant)
        && design.outputs.iter().all(is_plain_output)
        && design.blocks.iter().all(is_plain_block)
}

fn standard_term(term: &Term<'_>) -> Option<String> {
    let points = |points: &[[f64; 2]]| {
        points.iter().map(|&[x, y]| format!("({}, {})", number(x), number(y))).collect::<Vec<_>>().join(" ")
    };
    let text = match (term.shape, term.shape.corners()) {
        (Shape::Constant(value), _) => number(value),
        (Shape::Discrete(corners), _) => points(corners),
        // A list of points keeps its end degrees, which is how a shoulder is written.
        (_, Some([a, b, c, d])) if a.is_infinite() || d.is_infinite() => {
            let rise = if a.is_finite() { &[[a, 0.0], [b, 1.0]][..] } else { &[] };
            let fall = if d.is_finite() { &[[c, 1.0], [d, 0.0]][..] } else { &[] };
            points(Some(&[rise, fall].concat()).filter(|corners| !corners.is_empty())?)
        }
        (shape, _) => {
            shapes::written(JFUZZYLOGIC, &shape).map(|(name, it)| format!("{name} {}", numbers(&it)))?
        }
    };
    (term.height == 1.0).then_some(text)
}

struct Writer<'d> {
    design: &'d Design<'d>,
    names: Names,
    style: Style,
    text: String,
}

impl Writer<'_> {
    fn head(&mut self) {
        if self.style == Style::Standard {
            put!(self.text, "// {WRITER}, in the dialect of jFuzzyLogic 3.");
        } else {
            put!(self.text, "// {WRITER}, {FUZZYLITE_DIALECT}.");
            self.names
                .notes
                .push("the file uses fuzzylite's extensions to FCL, which jFuzzyLogic does not read".into());
        }
        put!(self.text, "FUNCTION_BLOCK{}", title(self.design.name));
        let (inputs, outputs) = self.names.variables.split_at(self.design.inputs.len());
        for (section, names) in [("VAR_INPUT", inputs), ("VAR_OUTPUT", outputs)] {
            put!(self.text, "\n{section}");
            names.iter().for_each(|name| put!(self.text, "  {name} : REAL;"));
            put!(self.text, "END_VAR");
        }
    }

    fn variable(&mut self, at: usize) -> Result<(), String> {
        let variable = self.design.variable(at);
        let output = at.checked_sub(self.design.inputs.len()).map(|output| &self.design.outputs[output]);
        let section = if output.is_some() { "DEFUZZIFY" } else { "FUZZIFY" };
        put!(self.text, "\n{section} {}", self.names.variables[at]);
        for (term, name) in variable.terms.iter().zip(&self.names.terms[at]) {
            let meaning = match standard_term(term).filter(|_| self.style == Style::Standard) {
                Some(meaning) => meaning,
                None => fuzzylite_term(term, &self.names.variables)?,
            };
            put!(self.text, "  TERM {name} := {meaning};");
        }
        output.map_or(Ok(()), |output| self.output(output))?;
        if variable.range.iter().any(|end| end.is_finite()) {
            put!(self.text, "  RANGE := ({} .. {});", number(variable.range[0]), number(variable.range[1]));
        }
        put!(self.text, "END_{section}");
        Ok(())
    }

    fn output(&mut self, output: &Output<'_>) -> Result<(), String> {
        put!(self.text, "  METHOD : {};", defuzzifier(output, Fcl)?);
        if self.style == Style::Fuzzylite {
            defuzzifier(output, Fll).map_err(|part| part + ", beside fuzzylite's extensions")?;
            if output.aggregation != SNorm::Sum || !output.defuzzifier.is_weighted() {
                put!(self.text, "  ACCU : {};", fuzzylite_s_norm(output.aggregation));
            }
            if output.variable.is_clamped {
                put!(self.text, "  LOCK : RANGE;");
            }
        }
        match (output.default, output.holds_previous) {
            (None, false) => {}
            (None, true) if self.style == Style::Standard => put!(self.text, "  DEFAULT := NC;"),
            (default, holds) => put!(
                self.text,
                "  DEFAULT := {}{};",
                default.map_or("nan".into(), number),
                if holds { " | NC" } else { "" }
            ),
        }
        Ok(())
    }

    fn block(&mut self, number: usize, block: &Block<'_>) -> Result<(), String> {
        let Operators { and, or, implication } = block.operators;
        let name = if block.name.is_empty() { format!(" No{number}") } else { title(block.name) };
        put!(
            self.text,
            "\nRULEBLOCK{name}\n  AND : {};\n  OR : {};",
            spelling(T_NORMS, and, Fcl),
            fuzzylite_s_norm(or)
        );
        put!(self.text, "  ACT : {};", spelling(T_NORMS, implication, Fcl));
        if self.style == Style::Standard {
            self.accumulation(block)?;
        }
        let writer = RuleWriter { names: &self.names, inputs: self.design.inputs.len(), style: self.style };
        let end = if self.style == Style::Standard { ";" } else { "" };
        for (row, rule) in block.rules.iter().enumerate() {
            put!(self.text, "  RULE {} : {}{end}", row + 1, writer.rule(rule).map_err(in_rule(row))?);
        }
        put!(self.text, "END_RULEBLOCK");
        Ok(())
    }

    /// The standard has it in the block, for all the outputs of the block's rules.
    fn accumulation(&mut self, block: &Block<'_>) -> Result<(), String> {
        let outputs =
            block.rules.iter().flat_map(|rule| rule.conclusions).map(|it| &self.design.outputs[it.output]);
        let mut norms = outputs.map(accumulation);
        let Some(first) = norms.next() else { return Ok(()) };
        refuse_if(norms.any(|norm| norm != first), || {
            "one block of rules for outputs with different aggregations".into()
        })?;
        let word = if first == SNorm::Probabilistic { "PROBOR" } else { spelling(S_NORMS, first, Fcl) };
        put!(self.text, "  ACCU : {word};");
        Ok(())
    }
}

/// The standard's COGS is a weighted average if equal singletons add.
fn accumulation(output: &Output<'_>) -> SNorm {
    if output.defuzzifier == Defuzzifier::WeightedAverage { SNorm::Sum } else { output.aggregation }
}

/// fuzzylite has no short name for the plain sum.
fn fuzzylite_s_norm(norm: SNorm) -> &'static str {
    spelling(S_NORMS, norm, if norm == SNorm::Sum { Fll } else { Fcl })
}
