//! `wayfold fuzzy eval`

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::fuzzy::{Evaluated, Misses, brief, evaluate_rows, sampling_named};
use anyhow::Result;
use clap::{Args, ValueEnum};
use fuzzy_core::{Design, Options, Output, Sampling};
use wayfold_formats::Columns;

use super::files::{EngineArg, read_inputs};
use crate::cli::console::note;
use crate::cli::console::print;

#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    source: EngineArg,
    /// A CSV whose header names each input; other columns are ignored
    #[arg(long, value_name = "TABLE")]
    inputs: PathBuf,
    /// What an output is when no rule gives it a value
    #[arg(long, value_enum, default_value = "default", ignore_case = true)]
    no_rule: NoRule,
    /// exact; matlab for its 101 points; N for fuzzylite's N midpoints, or fuzzylite for the file's own N
    #[arg(long, value_name = "METHOD", default_value = "exact", value_parser = sampling_named)]
    sampling: Sampling,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum NoRule {
    /// The file's default or the last value, as the file asks; nan if it has neither
    Default,
    /// Always nan
    Nan,
    /// Print no table, and exit with 1
    Error,
}

impl Eval {
    pub fn run(&self) -> Result<ExitCode> {
        let file = self.source.load()?;
        let (engine, design) = (file.engine(), file.engine().design());
        let table = read_inputs(&self.inputs, engine)?;
        let options = Options { sampling: self.sampling, uses_defaults: self.no_rule == NoRule::Default };
        let Evaluated { values, mut misses, .. } =
            evaluate_rows(engine, table.numbers(), options, || ControlFlow::Continue(()))?;
        for it in misses.iter_mut().flatten() {
            it.first_row = table.rows().nth(it.first_row).map_or(0, |(number, _)| number);
        }
        let missed = design
            .outputs
            .iter()
            .zip(&misses)
            .filter_map(|(output, it)| Some((output.variable.name, (*it)?)));
        if let (NoRule::Error, Some((name, it))) = (self.no_rule, missed.min_by_key(|(_, it)| it.first_row)) {
            let (table, row, gap) = (self.inputs.display(), it.first_row, it.first_cause);
            note(format_args!("error: {table}: row {row}: {name} has no value: {gap}"));
            return Ok(ExitCode::FAILURE);
        }
        print(|stdout| write_table(stdout, design, &table, &values))?;
        note_strays(design, &table);
        for (output, misses) in design.outputs.iter().zip(misses) {
            misses.inspect(|misses| self.note_misses(output, misses, table.rows().len()));
        }
        Ok(ExitCode::SUCCESS)
    }

    fn note_misses(
        &self,
        output: &Output<'_>,
        Misses { count, first_row, first_cause, .. }: &Misses,
        rows: usize,
    ) {
        let default =
            output.default.map_or("nan".into(), |default| format!("the default {}", brief(default)));
        let used = match self.no_rule {
            NoRule::Default if output.holds_previous => format!("its last value, or at first {default}"),
            NoRule::Default => default,
            _ => "nan".into(),
        };
        let name = output.variable.name;
        note(format_args!(
            "note: {name} had no value on {count} of {rows} rows (row {first_row}: {first_cause}); used {used}"
        ));
    }
}

fn note_strays(design: &Design<'_>, table: &Columns) {
    for (number, input) in design.inputs.iter().enumerate() {
        let [min, max] = input.range;
        let mut strays = table.rows().filter(|(_, inputs)| !(min..=max).contains(&inputs[number]));
        if let Some((first, _)) = strays.next() {
            let (name, count, range) = (input.name, 1 + strays.count(), input.range.map(brief).join(" to "));
            note(format_args!(
                "note: {name} is outside its range of {range} on {count} of {} rows (first on row {first})",
                table.rows().len()
            ));
        }
    }
}

fn write_table(
    stdout: &mut dyn Write,
    design: &Design<'_>,
    table: &Columns,
    values: &[f64],
) -> io::Result<()> {
    let mut header = csv::Writer::from_writer(Vec::new());
    header.write_record(
        design.variables().map(|variable| wayfold_formats::as_text(variable.name).into_owned()),
    )?;
    stdout.write_all(&header.into_inner().map_err(|error| error.into_error())?)?;
    for ((_, inputs), outputs) in table.rows().zip(values.chunks(design.outputs.len())) {
        for (column, value) in inputs.iter().chain(outputs).enumerate() {
            let separator = if column == 0 { "" } else { "," };
            if value.is_nan() {
                write!(stdout, "{separator}nan")
            } else {
                write!(stdout, "{separator}{value:?}")
            }?;
        }
        writeln!(stdout)?;
    }
    Ok(())
}
