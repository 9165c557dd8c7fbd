//! `wayfold drive`: from the options to the episodes.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use wayfold::drive::{Drive, DriveScene, Navigator, Totals, read_drive_scenes};

use crate::scenes::{self, SceneArgs, Source};

const EXAMPLES: &str = "\
Examples:
  wayfold drive fixtures/drive/clutter.toml -o run.png -o run.gif -o run.csv
  wayfold drive scenes.jsonl --navigator fuzzy-paper --json

Exit status: 0 done, 1 the goal was not reached, 2 bad input.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct DriveArgs {
    /// Who drives
    #[arg(long, value_name = "NAME", value_parser = navigator(), ignore_case = true)]
    #[arg(default_value = Navigator::DEFAULT.name)]
    navigator: &'static Navigator,
    #[command(flatten)]
    scenes: SceneArgs,
}

fn navigator() -> impl TypedValueParser<Value = &'static Navigator> {
    let names =
        Navigator::ALL.iter().map(|navigator| PossibleValue::new(navigator.name).help(navigator.about));
    PossibleValuesParser::new(names)
        .try_map(|name| Navigator::named(&name).ok_or("there is no such navigator"))
}

pub fn run(args: &DriveArgs) -> Result<ExitCode> {
    scenes::run(&args.scenes, &read_drive_scenes(&args.scenes.scene)?, |scene| {
        Drive::run(scene, args.navigator)
    })
}

impl Source for DriveScene {
    fn line(&self) -> Option<usize> {
        self.line
    }

    fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

scenes::played!(Drive, Totals);
