//! `wayfold fuzzy explain`

use anyhow::{Context, Result};
use clap::Args;
use fuzzy_core::Sampling;

use super::files::EngineArg;
use super::values::{self, Setting};
use crate::cli::console::print;
use crate::fuzzy::{Explanation, sampling_named};

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    source: EngineArg,
    /// The value of each input, as in --at service=3,food=8
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::setting, value_delimiter = ',', required = true)]
    at: Vec<Setting>,
    /// As for eval
    #[arg(long, value_name = "METHOD", default_value = "exact", value_parser = sampling_named)]
    sampling: Sampling,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Explain {
    pub fn run(&self) -> Result<()> {
        let file = self.source.load()?;
        let (engine, design) = (file.engine(), file.engine().design());
        let given = values::assign(design, &self.at)?.into_iter().zip(design.inputs);
        let inputs = given
            .map(|(value, input)| value.with_context(|| format!("--at gives no value for {}", input.name)));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;
        let explanation = Explanation::new(engine, &inputs, self.sampling)?;
        let text = if self.json { explanation.json() + "\n" } else { explanation.to_string() };
        print(|stdout| stdout.write_all(text.as_bytes()))
    }
}
