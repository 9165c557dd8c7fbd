//! A row of FIS's table of rules: `1 -2, 3 (0.5) : 1`.
//!
//! It has a term for each input and each output, a weight, and 1 for "and" or 2 for "or". Terms count from 1;
//! 0 leaves the variable out, and a minus is "not".

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bumpalo::Bump;

use crate::files::read::draft::{Draft, DraftVariable};
use crate::files::read::rule::{hedged_any, joined, resolve_hedges};
use crate::files::read::term;
use crate::files::read::values::number;
use crate::files::words::{ANY_CODE, HEDGE_CODES, quoted};
use crate::{Conclusion, Condition, Hedge, Rule};

pub(super) fn parse<'a>(row: &str, draft: &Draft<'_, '_>, arena: &'a Bump) -> Result<Rule<'a>, String> {
    let form = || format!("a rule is written like \"1 2, 3 (1) : 1\", not {}", quoted(row));
    let (terms, weight, connective) = split(row).ok_or_else(form)?;
    let codes = codes(terms, draft)?;
    let (mut parts, mut conclusions) = (Vec::new(), Vec::new());
    for (variable, (owner, code)) in
        draft.variables().zip(codes).enumerate().filter(|(_, (_, code))| *code != 0.0)
    {
        match (variable.checked_sub(draft.inputs.len()), decode(code, owner, arena)?) {
            (None, (hedges, Some(term))) => parts.push(Condition::Is { variable, hedges, term }),
            (None, (hedges, None)) => parts.push(hedged_any(hedges)),
            (Some(output), (hedges, Some(term))) => {
                conclusions.push(Conclusion { output, hedges, term, is_complement: false })
            }
            (Some(_), (_, None)) => return Err("a rule cannot conclude \"any\"".into()),
        }
    }
    if parts.is_empty() && draft.follows_fuzzylite {
        return Err("the rule has no condition; fuzzylite drops those on outputs when it writes FIS".into());
    }
    let condition = match number(connective)? {
        1.0 => joined(&parts, Condition::All, arena),
        2.0 => joined(&parts, Condition::Any, arena),
        _ => return Err(format!("a rule ends in 1 for \"and\" or 2 for \"or\", not {}", quoted(connective))),
    };
    Ok(Rule {
        condition,
        conclusions: resolve_hedges(conclusions, draft.follows_fuzzylite, arena)?,
        weight: number(weight)?,
    })
}

fn split(row: &str) -> Option<(&str, &str, &str)> {
    let (terms, rest) = row.split(['%', '#']).next()?.split_once('(')?;
    let (weight, rest) = rest.split_once(')')?;
    Some((terms, weight.trim(), rest.trim_start().strip_prefix(':')?.trim()))
}

/// One for each variable. The comma before the outputs may be left out.
fn codes(terms: &str, draft: &Draft<'_, '_>) -> Result<Vec<f64>, String> {
    let (inputs, outputs) = (draft.inputs.len(), draft.outputs.len());
    let (before, after) = terms.split_once(',').unwrap_or(("", terms));
    let (before, after) = (term::numbers(before)?, term::numbers(after)?);
    if before.len() + after.len() != inputs + outputs || (terms.contains(',') && before.len() != inputs) {
        return Err(format!(
            "a rule needs a number for each of {inputs} inputs, a comma, and one for each of {outputs} outputs"
        ));
    }
    Ok([before, after].concat())
}

/// The hedges, and the term unless it is "any".
fn decode<'a>(
    code: f64,
    owner: &DraftVariable<'_, '_>,
    arena: &'a Bump,
) -> Result<(&'a [Hedge], Option<usize>), String> {
    let (whole, not): (_, &[_]) = (libm::floor(code.abs()), if code < 0.0 { &[Hedge::Not] } else { &[] });
    let has_code = |hundredths: u32| (code.abs() - whole - f64::from(hundredths) / 100.0).abs() < 1e-9;
    if has_code(ANY_CODE) {
        return Ok((not, None));
    }
    match HEDGE_CODES.iter().find(|(hundredths, _)| has_code(*hundredths)) {
        Some((_, hedges)) if (1..=owner.terms.len()).contains(&(whole as usize)) => {
            Ok((arena.alloc_slice_copy(&[not, hedges].concat()), Some(whole as usize - 1)))
        }
        Some(_) => Err(format!(
            "the rule names term {whole} of {}, which has {}",
            quoted(owner.name),
            owner.terms.len()
        )),
        None => Err(format!("{code} is not the number of a term, nor one with a known hedge")),
    }
}
