//! An engine as Rust source: a static that needs neither `std` nor an allocator.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::rule_texts;
use super::text::{WRITER, put};
use crate::files::shapes;
use crate::{
    Block, Conclusion, Condition, Engine, Hedge, Operators, Output, Rule, Shape, Step, Term, Variable,
};

/// The text of a module, or of an `include!`, that defines `pub static ENGINE: fuzzy_core::Engine`.
pub fn rust_source(engine: &Engine<'_>) -> String {
    let design = engine.design();
    let names = |variables: Vec<&Variable<'_>>| list(&variables, |variable| format!("{:?}", variable.name));
    let mut text = format!("// {WRITER}. Change the engine's own file and convert it again.\n\n");
    put!(text, "/// A fuzzy engine. Its inputs and outputs are, in order:\n///\n/// ```text");
    put!(text, "/// {}", names(design.inputs.iter().collect()));
    put!(text, "/// {}\n/// ```", names(design.outputs.iter().map(|output| &output.variable).collect()));
    put!(
        text,
        "#[rustfmt::skip]\n#[allow(clippy::approx_constant)]\npub static ENGINE: fuzzy_core::Engine<'static> = {{"
    );
    put!(
        text,
        "    use fuzzy_core::*;\n    engine!(Design {{\n        name: {:?},\n        inputs: &[",
        design.name
    );
    design.inputs.iter().for_each(|input| put!(text, "            {},", variable(input)));
    put!(text, "        ],\n        outputs: &[");
    design.outputs.iter().for_each(|it| put!(text, "            {},", output(it)));
    put!(text, "        ],\n        blocks: &[");
    design
        .blocks
        .iter()
        .zip(rule_texts(design))
        .for_each(|(block, words)| put_block(&mut text, block, &words));
    put!(text, "        ],\n    }})\n}};");
    text
}

fn variable(Variable { name, range, terms, is_clamped, is_enabled }: &Variable<'_>) -> String {
    let range = list(range, float);
    let mut text = format!(
        "Variable {{ name: {name:?}, range: [{range}], is_clamped: {is_clamped}, is_enabled: {is_enabled}, terms: &[\n"
    );
    for Term { name, shape: meaning, height } in *terms {
        put!(
            text,
            "                Term {{ name: {name:?}, shape: Shape::{}, height: {height:?} }},",
            shape(meaning)
        );
    }
    text + "            ] }"
}

fn output(
    Output { variable: own, defuzzifier, aggregation, default, holds_previous, resolution }: &Output<'_>,
) -> String {
    format!(
        "Output {{ defuzzifier: Defuzzifier::{defuzzifier:?}, aggregation: SNorm::{aggregation:?}, default: {default:?}, \
         holds_previous: {holds_previous}, resolution: {resolution}, variable:\n            {} }}",
        variable(own)
    )
}

fn shape(shape: &Shape<'_>) -> String {
    let step = |step: &Step| match step {
        Step::Unary(function) => format!("Step::Unary(Unary::{function:?})"),
        Step::Binary(function) => format!("Step::Binary(Binary::{function:?})"),
        _ => format!("Step::{step:?}"),
    };
    match (shape, shapes::written(shapes::FUZZYLITE, shape)) {
        (Shape::Formula(steps), _) => format!("Formula(&[{}])", list(steps, step)),
        (Shape::Discrete(points), _) => format!("Discrete(&{points:?})"),
        (_, Some((name, parameters))) => format!("{name}({})", list(&parameters, float)),
        (_, None) => format!("Linear(&{:?})", shapes::parameters(shape)),
    }
}

fn put_block(text: &mut String, Block { name, operators, rules, is_enabled }: &Block<'_>, words: &[String]) {
    let Operators { and, or, implication } = operators;
    put!(text, "            Block {{ name: {name:?}, is_enabled: {is_enabled}, operators: Operators {{");
    put!(
        text,
        "                and: TNorm::{and:?}, or: SNorm::{or:?}, implication: TNorm::{implication:?},\n            }}, rules: &["
    );
    for (Rule { condition: when, conclusions, weight }, words) in rules.iter().zip(words) {
        // Quoted, so that no name can end the comment.
        put!(text, "                // {words:?}");
        let (when, conclusions) = (condition(when), list(conclusions, conclusion));
        put!(
            text,
            "                Rule {{ condition: {when}, conclusions: &[{conclusions}], weight: {weight:?} }},"
        );
    }
    put!(text, "            ] }},");
}

fn condition(part: &Condition<'_>) -> String {
    match *part {
        Condition::Is { variable, hedges: [], term } => format!("Condition::is({variable}, {term})"),
        Condition::Is { variable, hedges: words, term } => {
            format!("Condition::Is {{ variable: {variable}, hedges: {}, term: {term} }}", hedges(words))
        }
        Condition::All(parts) => format!("Condition::All(&[{}])", list(parts, condition)),
        Condition::Any(parts) => format!("Condition::Any(&[{}])", list(parts, condition)),
        Condition::Not(part) => format!("Condition::Not(&{})", condition(part)),
    }
}

fn conclusion(&Conclusion { output, hedges: words, term, is_complement }: &Conclusion<'_>) -> String {
    if words.is_empty() && !is_complement {
        return format!("Conclusion::is({output}, {term})");
    }
    format!(
        "Conclusion {{ output: {output}, hedges: {}, term: {term}, is_complement: {is_complement} }}",
        hedges(words)
    )
}

fn hedges(hedges: &[Hedge]) -> String {
    format!("&[{}]", list(hedges, |hedge| format!("Hedge::{hedge:?}")))
}

fn float(&value: &f64) -> String {
    match value {
        f64::INFINITY => "f64::INFINITY".into(),
        f64::NEG_INFINITY => "f64::NEG_INFINITY".into(),
        _ => format!("{value:?}"),
    }
}

fn list<T>(items: &[T], item: impl Fn(&T) -> String) -> String {
    items.iter().map(item).collect::<Vec<_>>().join(", ")
}
