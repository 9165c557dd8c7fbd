//! `wayfold drive`: from the options to the episodes.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::drive::{Drive, DriveScene, NavigatorKind, Totals, read_drive_scenes};
use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::cli::scenes::{self, SceneArgs, Source};

const EXAMPLES: &str = "\
Examples:
  wayfold example scene
  wayfold drive scene.toml -o run.html -o run.png -o run.gif -o run.csv
  wayfold drive scenes.jsonl --navigator fuzzy-paper --json

Exit status: 0 done, 1 the goal was not reached, 2 bad input.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct DriveArgs {
    /// Who drives
    #[arg(long, value_name = "NAME", value_parser = navigator(|_| true), ignore_case = true)]
    #[arg(default_value = NavigatorKind::DEFAULT.name)]
    navigator: &'static NavigatorKind,
    #[command(flatten)]
    scenes: SceneArgs,
}

/// The names of those navigators that are `offered`.
pub fn navigator(
    offered: fn(&&NavigatorKind) -> bool,
) -> impl TypedValueParser<Value = &'static NavigatorKind> {
    let names = NavigatorKind::ALL
        .iter()
        .filter(offered)
        .map(|navigator| PossibleValue::new(navigator.name).help(navigator.about));
    PossibleValuesParser::new(names)
        .try_map(|name| NavigatorKind::named(&name).ok_or("there is no such navigator"))
}

pub fn run(args: &DriveArgs) -> Result<ExitCode> {
    let path = &args.scenes.scene;
    let sources = read_drive_scenes(path)?;
    for source in &sources {
        if let Some(objection) = args.navigator.objection(&source.scene) {
            let line = source.line.map_or(String::new(), |line| format!(", line {line}"));
            bail!("{}{line}: {objection}", path.display());
        }
    }
    scenes::run(&args.scenes, &sources, |scene| Drive::run(scene, args.navigator))
}

impl Source for DriveScene {
    fn line(&self) -> Option<usize> {
        self.line
    }

    fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

scenes::played!(Drive, Totals, |it: &Drive<'_>| it.episode.status.is_success(), Mcap => crate::bag::of_drive);
