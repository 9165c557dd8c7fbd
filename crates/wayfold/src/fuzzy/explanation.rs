//! Why an engine gives what it does for some inputs.

use std::fmt;

use fuzzy_core::files::rule_texts;
use fuzzy_core::{Engine, InputError, Options, Sampling, Slot};
use serde::Serialize;

use crate::words::brief;

/// The terms that hold, the rules that fire and the outputs. It reads as a few lines for a person.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    inputs: Vec<Input>,
    /// The strongest first.
    rules: Vec<Fired>,
    outputs: Vec<Output>,
    #[serde(skip)]
    all_rules: usize,
}

#[derive(Clone, Debug, Serialize)]
struct Input {
    name: String,
    value: f64,
    /// Those that hold at all.
    terms: Vec<Degree>,
}

#[derive(Clone, Debug, Serialize)]
struct Degree {
    name: String,
    degree: f64,
}

#[derive(Clone, Debug, Serialize)]
struct Fired {
    /// From 1, counted through all the blocks.
    rule: usize,
    strength: f64,
    text: String,
}

#[derive(Clone, Debug, Serialize)]
struct Output {
    name: String,
    value: Option<f64>,
    #[serde(flatten)]
    gap: Option<NoValue>,
}

#[derive(Clone, Debug, Serialize)]
struct NoValue {
    reason: String,
    default: Option<f64>,
}

impl Explanation {
    /// `inputs` has a value for each input, in their order.
    pub fn new(engine: &Engine<'_>, inputs: &[f64], sampling: Sampling) -> Result<Self, InputError> {
        let (design, options) = (engine.design(), Options { sampling, uses_defaults: true });
        let (texts, mut rules, mut scratch) =
            (rule_texts(design), Vec::new(), vec![Slot::EMPTY; engine.scratch_len()]);
        let answer = engine.explain(inputs, &mut scratch, options, |block, rule, strength| {
            let before: usize = texts[..block].iter().map(Vec::len).sum();
            rules.push(Fired { rule: before + rule + 1, strength, text: texts[block][rule].clone() });
        })?;
        rules.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        let inputs = design.inputs.iter().zip(inputs).enumerate().map(|(number, (input, &value))| {
            let x = if input.is_clamped { value.clamp(input.range[0], input.range[1]) } else { value };
            let terms = input.terms.iter().enumerate();
            let terms = terms
                .map(|(term, own)| Degree { name: own.name.into(), degree: answer.degree(number, term, x) });
            Input { name: input.name.into(), value, terms: terms.filter(|term| term.degree > 0.0).collect() }
        });
        let outputs = design.outputs.iter().enumerate().map(|(number, output)| {
            let (value, default) = (answer.output(number), answer.output_or_default(number));
            let gap = value.err().map(|gap| NoValue { reason: gap.to_string(), default });
            Output { name: output.variable.name.into(), value: value.ok(), gap }
        });
        Ok(Self {
            inputs: inputs.collect(),
            rules,
            outputs: outputs.collect(),
            all_rules: texts.iter().map(Vec::len).sum(),
        })
    }

    /// One object, on one line without its end.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("its keys are all words")
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Inputs")?;
        for Input { name, value, terms } in &self.inputs {
            let degrees =
                Vec::from_iter(terms.iter().map(|term| format!("{} {}", term.name, brief(term.degree))));
            let degrees = if degrees.is_empty() { "no term holds".into() } else { degrees.join(", ") };
            writeln!(f, "  {name} = {}: {degrees}", brief(*value))?;
        }
        writeln!(f, "Rules that fired: {} of {}", self.rules.len(), self.all_rules)?;
        for Fired { rule, strength, text } in &self.rules {
            writeln!(f, "  {:11} rule {rule}: {text}", brief(*strength))?;
        }
        writeln!(f, "Outputs")?;
        self.outputs.iter().try_for_each(|Output { name, value, gap }| match gap {
            None => writeln!(f, "  {name} = {}", value.map(brief).unwrap_or_default()),
            Some(NoValue { reason, default: Some(default) }) => {
                writeln!(f, "  {name} = {}, its default: {reason}", brief(*default))
            }
            Some(NoValue { reason, default: None }) => writeln!(f, "  {name} has no value: {reason}"),
        })
    }
}
