//! Replays the fixtures against answers that were found without Wayfold.

mod arm;
mod drivable;
mod drive;
mod fuzzy;
mod plan;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use serde::de::DeserializeOwned;

#[derive(Args)]
pub struct Options {
    /// The answers; the maps that they name are beside them
    #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/answers.toml"))]
    answers: PathBuf,
    /// The answers for fuzzy engines, which are beside them too
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/fuzzy/answers.toml"))]
    fuzzy: PathBuf,
    /// The answers for scenes that are driven, which are beside them too
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/drive/answers.toml"))]
    drive: PathBuf,
}

/// Every part runs, whether or not one before it fails.
pub fn run(options: &Options) -> Result<()> {
    plan::run(&options.answers)
        .and(fuzzy::run(&options.fuzzy))
        .and(drive::run(&options.drive))
        .and(arm::run())
        .and(crate::train::verify())
}

fn read_answers<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || anyhow::Ok(toml::from_str(&std::fs::read_to_string(path)?)?);
    read().with_context(|| path.display().to_string())
}
