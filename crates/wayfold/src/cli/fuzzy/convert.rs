//! `wayfold fuzzy convert`

use std::path::{Path, PathBuf};

use crate::fuzzy::format_of;
use anyhow::{Context, Result, anyhow};
use clap::Args;
use fuzzy_core::files::{self, Format, WriteError, Written};
use fuzzy_core::{Design, Engine, Output};

use super::files::{EngineArg, commit, has_extension};
use crate::cli::console;
use crate::cli::output_file::{OutputFile, cannot_write};

#[derive(Args)]
pub struct Convert {
    #[command(flatten)]
    source: EngineArg,
    /// A file to write: .fll, .fis, .fcl, or .rs for a no_std build. Repeat it for several
    #[arg(short, long = "output", value_name = "FILE", required = true)]
    outputs: Vec<PathBuf>,
    /// Leave out the outputs' defaults, which FIS cannot hold
    #[arg(long)]
    drop_defaults: bool,
}

#[derive(Clone, Copy)]
pub enum Target {
    Engine(Format),
    Rust,
}

impl Convert {
    pub fn run(&self) -> Result<()> {
        let mut files = self.source.create_all(&self.outputs, Target::of)?;
        let source = self.source.load()?;
        let design = source.engine().design();
        let bare = |&output| {
            if self.drop_defaults {
                Output { default: None, holds_previous: false, ..output }
            } else {
                output
            }
        };
        let outputs: Vec<_> = design.outputs.iter().map(bare).collect();
        let mut index = vec![0; design.index_len()];
        let engine = Engine::new(Design { outputs: &outputs, ..*design }, &mut index)?;
        for file in &mut files {
            let written = file.kind.write(&engine).map_err(|error| match error.is_about_default() {
                true => anyhow!("{error}\nTo convert without it, add --drop-defaults"),
                false => error.into(),
            });
            put(file, written)?;
        }
        commit(files)
    }
}

/// Fills a file with an engine's text, and passes on the notes about it.
pub fn put<K>(file: &mut OutputFile<K>, written: Result<Written>) -> Result<()> {
    let written = written.with_context(|| cannot_write(&file.name))?;
    written
        .notes
        .iter()
        .for_each(|note| console::note(format_args!("note: {}: {note}", file.name.display())));
    file.write(written.text.as_bytes())
}

impl Target {
    pub fn of(path: &Path) -> Result<Self> {
        let rust = has_extension(path, "rs").then_some(Self::Rust);
        format_of(path).map(Self::Engine).or(rust).context("its name must end in .fll, .fis, .fcl or .rs")
    }

    pub fn write(self, engine: &Engine<'_>) -> Result<Written, WriteError> {
        match self {
            Self::Rust => Ok(Written { text: files::rust_source(engine), notes: Vec::new() }),
            Self::Engine(format) => files::write(engine, format),
        }
    }
}
