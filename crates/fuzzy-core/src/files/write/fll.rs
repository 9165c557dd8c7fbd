//! The FuzzyLite Language of version 6.

use alloc::format;
use alloc::string::String;

use super::limits::defuzzifier;
use super::names::{Names, title};
use super::rule::{RuleWriter, Style, in_rule};
use super::term::fuzzylite_term;
use super::text::{WRITER, Written, number, numbers, put};
use crate::files::Format::Fll;
use crate::files::words::{S_NORMS, T_NORMS, spelling};
use crate::{Design, Output};

pub(super) fn write(design: &Design<'_>) -> Result<Written, String> {
    let names = Names::identifiers(design);
    let mut text = format!("# {WRITER}, in the FLL of fuzzylite 6.\nEngine:{}\n", title(design.name));
    for (number, variable) in design.variables().enumerate() {
        let output = number.checked_sub(design.inputs.len()).map(|output| &design.outputs[output]);
        put!(
            text,
            "{}Variable: {}",
            if output.is_some() { "Output" } else { "Input" },
            names.variables[number]
        );
        put!(text, "  enabled: {}\n  range: {}", variable.is_enabled, numbers(&variable.range));
        put!(text, "  lock-range: {}", variable.is_clamped);
        output.map_or(Ok(()), |output| put_output(&mut text, output))?;
        for (term, name) in variable.terms.iter().zip(&names.terms[number]) {
            put!(text, "  term: {name} {}", fuzzylite_term(term, &names.variables)?);
        }
    }
    let writer = RuleWriter { names: &names, inputs: design.inputs.len(), style: Style::Fuzzylite };
    for block in design.blocks {
        put!(text, "RuleBlock:{}\n  enabled: {}", title(block.name), block.is_enabled);
        put!(text, "  conjunction: {}", spelling(T_NORMS, block.operators.and, Fll));
        put!(text, "  disjunction: {}", spelling(S_NORMS, block.operators.or, Fll));
        put!(
            text,
            "  implication: {}\n  activation: General",
            spelling(T_NORMS, block.operators.implication, Fll)
        );
        for (row, rule) in block.rules.iter().enumerate() {
            put!(text, "  rule: {}", writer.rule(rule).map_err(in_rule(row))?);
        }
    }
    Ok(Written { text, notes: names.notes })
}

fn put_output(text: &mut String, output: &Output<'_>) -> Result<(), String> {
    let detail =
        if output.defuzzifier.is_weighted() { "Automatic".into() } else { format!("{}", output.resolution) };
    put!(text, "  aggregation: {}", spelling(S_NORMS, output.aggregation, Fll));
    put!(text, "  defuzzifier: {} {detail}", defuzzifier(output, Fll)?);
    put!(text, "  default: {}", output.default.map_or("nan".into(), number));
    put!(text, "  lock-previous: {}", output.holds_previous);
    Ok(())
}
