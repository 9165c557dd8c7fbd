//! `wayfold fuzzy explain`

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::Args;
use fuzzy_core::files::rule_texts;
use fuzzy_core::{Answer, Design, Options, Sampling, Slot};
use serde_json::{Value, json};
use wayfold::fuzzy::brief;

use super::values::{self, Setting};
use super::{EngineArg, print, sampling};

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    source: EngineArg,
    /// The value of each input, as in --at service=3,food=8
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::setting, value_delimiter = ',', required = true)]
    at: Vec<Setting>,
    /// As for eval
    #[arg(long, value_name = "METHOD", default_value = "exact", value_parser = sampling)]
    sampling: Sampling,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

struct Fired<'a> {
    /// From 1, counted through all the blocks.
    number: usize,
    strength: f64,
    words: &'a str,
}

struct Account<'a> {
    design: &'a Design<'a>,
    inputs: &'a [f64],
    /// The strongest first.
    fired: Vec<Fired<'a>>,
    answer: Answer<'a>,
}

impl Explain {
    pub fn run(&self) -> Result<()> {
        let file = self.source.load()?;
        let (engine, design) = (file.engine(), file.engine().design());
        let given = values::assign(design, &self.at)?.into_iter().zip(design.inputs);
        let inputs = given
            .map(|(value, input)| value.with_context(|| format!("--at gives no value for {}", input.name)));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let (texts, mut fired, mut scratch) =
            (rule_texts(design), Vec::new(), vec![Slot::EMPTY; engine.scratch_len()]);
        let options = Options { sampling: self.sampling, uses_defaults: true };
        let answer = engine.explain(&inputs, &mut scratch, options, |block, rule, strength| {
            let number = texts[..block].iter().map(Vec::len).sum::<usize>() + rule + 1;
            fired.push(Fired { number, strength, words: &texts[block][rule] });
        })?;
        fired.sort_by(|a, b| b.strength.total_cmp(&a.strength));
        let account = Account { design, inputs: &inputs, fired, answer };
        print(
            |stdout| {
                if self.json { writeln!(stdout, "{}", account.as_json()) } else { account.write(stdout) }
            },
        )
    }
}

impl Account<'_> {
    /// The terms of an input that hold at all.
    fn degrees(&self, input: usize) -> impl Iterator<Item = (&str, f64)> {
        let (variable, value) = (&self.design.inputs[input], self.inputs[input]);
        let x = if variable.is_clamped { value.clamp(variable.range[0], variable.range[1]) } else { value };
        let degrees = variable
            .terms
            .iter()
            .enumerate()
            .map(move |(term, own)| (own.name, self.answer.degree(input, term, x)));
        degrees.filter(|&(_, degree)| degree > 0.0)
    }

    fn write(&self, stdout: &mut dyn Write) -> io::Result<()> {
        writeln!(stdout, "Inputs")?;
        for (number, (input, &value)) in self.design.inputs.iter().zip(self.inputs).enumerate() {
            let degrees: Vec<_> =
                self.degrees(number).map(|(name, degree)| format!("{name} {}", brief(degree))).collect();
            let degrees = if degrees.is_empty() { "no term holds".into() } else { degrees.join(", ") };
            writeln!(stdout, "  {} = {}: {degrees}", input.name, brief(value))?;
        }
        let rules: usize = self.design.blocks.iter().map(|block| block.rules.len()).sum();
        writeln!(stdout, "Rules that fired: {} of {rules}", self.fired.len())?;
        for Fired { number, strength, words } in &self.fired {
            writeln!(stdout, "  {:11} rule {number}: {words}", brief(*strength))?;
        }
        writeln!(stdout, "Outputs")?;
        for (number, output) in self.design.outputs.iter().enumerate() {
            let name = output.variable.name;
            match (self.answer.output(number), self.answer.output_or_default(number)) {
                (Ok(value), _) => writeln!(stdout, "  {name} = {}", brief(value)),
                (Err(gap), Some(default)) => {
                    writeln!(stdout, "  {name} = {}, its default: {gap}", brief(default))
                }
                (Err(gap), None) => writeln!(stdout, "  {name} has no value: {gap}"),
            }?;
        }
        Ok(())
    }

    fn as_json(&self) -> Value {
        let input = |number: usize| {
            let terms: Value = self
                .degrees(number)
                .map(|(name, degree)| json!({ "name": name, "degree": degree }))
                .collect();
            json!({ "name": self.design.inputs[number].name, "value": self.inputs[number], "terms": terms })
        };
        let rule = |it: &Fired<'_>| json!({ "rule": it.number, "strength": it.strength, "text": it.words });
        let output = |number: usize| match (
            self.design.outputs[number].variable.name,
            self.answer.output(number),
        ) {
            (name, Ok(value)) => json!({ "name": name, "value": value }),
            (name, Err(gap)) => {
                json!({ "name": name, "value": null, "reason": gap.to_string(), "default": self.answer.output_or_default(number) })
            }
        };
        json!({
            "inputs": (0..self.inputs.len()).map(input).collect::<Value>(),
            "rules": self.fired.iter().map(rule).collect::<Value>(),
            "outputs": (0..self.design.outputs.len()).map(output).collect::<Value>(),
        })
    }
}
