//! FIS: as MATLAB reads it where that is enough, and otherwise with fuzzylite's extensions.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;

use super::formula;
use super::limits::{check_height, check_switches, defuzzifier, refuse_if};
use super::names::{Names, label};
use super::rule::{fuzzylite_hedges, in_rule, needs_fuzzylite, rule_hedges};
use super::term::with_height;
use super::text::{WRITER, Written, number, numbers, put};
use crate::files::Format::Fis;
use crate::files::format::FUZZYLITE_DIALECT;
use crate::files::matlab;
use crate::files::shapes::{self, EXTENDED_FIS, MATLAB};
use crate::files::words::{ANY_CODE, HEDGE_CODES, S_NORMS, T_NORMS, quoted, spelling};
use crate::{Condition, Design, Hedge, Operators, Output, Rule, SNorm, Shape, TNorm, Term, Variable};

pub(super) fn write(design: &Design<'_>) -> Result<Written, String> {
    check_switches(design)?;
    let (mut names, is_extended) = (Names::labels(design), is_extended(design));
    let mut text = String::new();
    if is_extended {
        put!(text, "# {WRITER}, {FUZZYLITE_DIALECT}.");
        names.notes.push("the file uses fuzzylite's extensions to FIS, which MATLAB does not read".into());
    } else {
        names.notes.extend(design.outputs.iter().filter_map(gained_default));
    }
    put_system(&mut text, design, is_extended)?;
    for (at, variable) in design.variables().enumerate() {
        match at.checked_sub(design.inputs.len()) {
            None => put!(text, "\n[Input{}]", at + 1),
            Some(output) => put!(text, "\n[Output{}]", output + 1),
        }
        put!(
            text,
            "Name='{}'\nRange=[{}]\nNumMFs={}",
            names.variables[at],
            numbers(&variable.range),
            variable.terms.len()
        );
        for (row, (term, name)) in (1..).zip(variable.terms.iter().zip(&names.terms[at])) {
            let (shape, parameters) = term_text(&in_dialect(term, is_extended), variable, design, &names)?;
            put!(text, "MF{row}='{name}':'{shape}',[{parameters}]");
        }
    }
    put!(text, "\n[Rules]");
    for (row, rule) in rules(design).enumerate() {
        put!(text, "{}", rule_row(rule, design, is_extended).map_err(in_rule(row))?);
    }
    Ok(Written { text, notes: names.notes })
}

/// A default that reading the file back would not give.
pub(super) fn lost_default(design: &Design<'_>) -> Option<String> {
    let implied = |variable| matlab::default(variable).filter(|_| !is_extended(design));
    let mut outputs = design.outputs.iter();
    let lost =
        outputs.find(|it| it.holds_previous || (it.default.is_some() && it.default != implied(&it.variable)));
    lost.map(|output| format!("the default of {}", quoted(output.variable.name)))
}

/// MATLAB's files cannot say that an output has no default.
fn gained_default(output: &Output<'_>) -> Option<String> {
    let middle = number(matlab::default(&output.variable).filter(|_| output.default.is_none())?);
    Some(format!(
        "where no rule fires, {} is now {middle}, the middle of its range",
        quoted(output.variable.name)
    ))
}

fn rules<'d>(design: &Design<'d>) -> impl Iterator<Item = &'d Rule<'d>> {
    design.blocks.iter().flat_map(|block| block.rules)
}

fn is_extended(design: &Design<'_>) -> bool {
    let is_plain_term = |variable, term: &Term<'_>| {
        let term = in_dialect(term, false);
        let shape = matlab_shape(&term, variable, design);
        term.height == 1.0 && (matches!(shape, Shape::Linear(_)) || shapes::written(MATLAB, &shape).is_some())
    };
    let is_plain_t = |norm| matches!(norm, TNorm::Minimum | TNorm::Product);
    let is_plain_s = |norm| matches!(norm, SNorm::Maximum | SNorm::Probabilistic | SNorm::Sum);
    let is_plain_block =
        |Operators { and, or, implication }| is_plain_t(and) && is_plain_s(or) && is_plain_t(implication);
    let is_tsukamoto = |output: &Output<'_>| output.defuzzifier.is_weighted() && !is_crisp(&output.variable);
    !design.variables().all(|variable| variable.terms.iter().all(|term| is_plain_term(variable, term)))
        || !design.blocks.iter().all(|block| is_plain_block(block.operators))
        || design.outputs.iter().any(|output| !is_plain_s(output.aggregation) || is_tsukamoto(output))
        || design.outputs.iter().any(|output| matlab::defuzzifier_name(output).is_none())
        || rules(design).any(needs_fuzzylite)
}

fn in_dialect<'a>(term: &Term<'a>, is_extended: bool) -> Term<'a> {
    matlab::crossed(term).filter(|_| !is_extended).map_or(*term, |shape| Term::new(term.name, shape))
}

fn is_crisp(variable: &Variable<'_>) -> bool {
    variable.terms.iter().all(|term| term.shape.is_crisp())
}

/// MATLAB has no ramps and no lists of points, but most are trapezoids. Tsukamoto's method needs its ramps.
fn matlab_shape<'a>(term: &Term<'a>, owner: &Variable<'_>, design: &Design<'_>) -> Shape<'a> {
    let is_inverted =
        design.outputs.iter().any(|it| core::ptr::eq(&it.variable, owner) && it.defuzzifier.is_weighted());
    let far = f64::INFINITY;
    match (term.shape, term.shape.corners()) {
        (Shape::Ramp(..), Some([a, b, c, d])) if !is_inverted => Shape::Trapezoid(a, b, c, d),
        (Shape::Discrete(&[[a, 0.0], [b, 1.0]] | &[[a, 0.0], [b, 1.0], [_, 1.0]]), _) => {
            Shape::Trapezoid(a, b, far, far)
        }
        (Shape::Discrete(&[[c, 1.0], [d, 0.0]] | &[[_, 1.0], [c, 1.0], [d, 0.0]]), _) => {
            Shape::Trapezoid(-far, -far, c, d)
        }
        (Shape::Discrete(&[[a, 0.0], [b, 1.0], [c, 0.0]]), _) => Shape::Triangle(a, b, c),
        (Shape::Discrete(&[[a, 0.0], [b, 1.0], [c, 1.0], [d, 0.0]]), _) => Shape::Trapezoid(a, b, c, d),
        (shape, _) => shape,
    }
}

fn put_system(text: &mut String, design: &Design<'_>, is_extended: bool) -> Result<(), String> {
    let (operators, first) = (design.blocks[0].operators, &design.outputs[0]);
    refuse_if(design.blocks.iter().any(|it| it.operators != operators), || {
        "blocks of rules with different operators".into()
    })?;
    let is_weighted = first.defuzzifier.is_weighted();
    let method = |output: &Output<'_>| match matlab::defuzzifier_name(output).filter(|_| !is_extended) {
        Some(name) => defuzzifier(&Output { defuzzifier: name, ..*output }, Fis),
        None => defuzzifier(output, Fis),
    };
    for output in design.outputs {
        let differs =
            method(output)? != method(first)? || (!is_weighted && output.aggregation != first.aggregation);
        refuse_if(differs, || "outputs with different defuzzifiers or aggregations".into())?;
        // Only a weighted value can leave its range.
        refuse_if(is_weighted && output.variable.is_clamped, || {
            format!("the locked range of {}", quoted(output.variable.name))
        })?;
    }
    let kind = match design.outputs.iter().all(|output| is_crisp(&output.variable)) {
        _ if !is_weighted => "mamdani",
        true => "sugeno",
        false => "tsukamoto",
    };
    put!(
        text,
        "[System]\nName='{}'\nType='{kind}'\nVersion={}",
        label(design.name),
        if is_extended { "6.0" } else { "2.0" }
    );
    put!(
        text,
        "NumInputs={}\nNumOutputs={}\nNumRules={}",
        design.inputs.len(),
        design.outputs.len(),
        rules(design).count()
    );
    put!(
        text,
        "AndMethod='{}'\nOrMethod='{}'",
        spelling(T_NORMS, operators.and, Fis),
        spelling(S_NORMS, operators.or, Fis)
    );
    // MATLAB allows a Sugeno system only these, and the weighted value does not depend on them.
    let (implication, aggregation) =
        if is_weighted { (TNorm::Product, SNorm::Sum) } else { (operators.implication, first.aggregation) };
    put!(
        text,
        "ImpMethod='{}'\nAggMethod='{}'",
        spelling(T_NORMS, implication, Fis),
        spelling(S_NORMS, aggregation, Fis)
    );
    put!(text, "DefuzzMethod='{}'", method(first)?);
    Ok(())
}

fn term_text(
    term: &Term<'_>,
    owner: &Variable<'_>,
    design: &Design<'_>,
    names: &Names,
) -> Result<(&'static str, String), String> {
    check_height(term)?;
    let (name, parameters) = match matlab_shape(term, owner, design) {
        Shape::Formula(steps) => return Ok(("function", formula::text(steps, &names.variables)?)),
        shape @ Shape::Linear(_) => ("linear", shapes::parameters(&shape)),
        shape @ Shape::Discrete(_) => ("discretemf", shapes::parameters(&shape)),
        shape => shapes::written(MATLAB, &shape)
            .or_else(|| shapes::written(EXTENDED_FIS, &shape))
            .ok_or_else(|| format!("the shape of term {}", quoted(term.name)))?,
    };
    Ok((name, with_height(parameters, term)))
}

fn rule_row(rule: &Rule<'_>, design: &Design<'_>, is_extended: bool) -> Result<String, String> {
    let (parts, connective) = match &rule.condition {
        Condition::All(parts @ [_, ..]) => (*parts, 1),
        Condition::Any(parts @ [_, ..]) => (*parts, 2),
        only => (core::slice::from_ref(only), 1),
    };
    let (mut inputs, mut outputs) = (vec![None; design.inputs.len()], vec![None; design.outputs.len()]);
    for part in parts {
        match *part {
            Condition::Is { variable, hedges, term } => {
                fill(inputs.get_mut(variable).ok_or("a condition on an output")?, code(hedges, term)?)?;
            }
            Condition::All([]) if parts.len() == 1 => inputs[0] = Some(format!("0.{ANY_CODE}")),
            _ => return Err("a condition that is more than one list of \"and\"s or of \"or\"s".into()),
        }
    }
    // The outputs' order is then the order in which fuzzylite carries hedges on.
    let mut sorted = rule.conclusions.to_vec();
    sorted.sort_by_key(|conclusion| conclusion.output);
    let rule = &Rule { conclusions: &sorted, ..*rule };
    let hedges = if is_extended { fuzzylite_hedges(rule)? } else { rule_hedges(rule) };
    for (conclusion, hedges) in rule.conclusions.iter().zip(hedges) {
        fill(&mut outputs[conclusion.output], code(&hedges, conclusion.term)?)?;
    }
    let row = |codes: Vec<Option<String>>| {
        codes.into_iter().map(|code| code.unwrap_or("0".into())).collect::<Vec<_>>().join(" ")
    };
    Ok(format!("{}, {} ({}) : {connective}", row(inputs), row(outputs), number(rule.weight)))
}

fn fill(place: &mut Option<String>, code: String) -> Result<(), String> {
    refuse_if(place.replace(code).is_some(), || "a rule that names a variable twice".into())
}

fn code(hedges: &[Hedge], term: usize) -> Result<String, String> {
    let (sign, hedges) = hedges.strip_prefix(&[Hedge::Not]).map_or(("", hedges), |rest| ("-", rest));
    match HEDGE_CODES.iter().find(|(_, coded)| *coded == hedges) {
        Some((0, _)) => Ok(format!("{sign}{}", term + 1)),
        Some((hundredths, _)) => Ok(format!("{sign}{}.{hundredths:02}", term + 1)),
        None => Err("this run of hedges".to_string()),
    }
}
