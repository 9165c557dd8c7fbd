//! `wayfold arm`: from the options to the episodes.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::arm::{Method, Reach, Task, Totals, read_tasks};
use anyhow::Result;
use clap::Args;

use crate::cli::scenes::{self, SceneArgs, Source};

const EXAMPLES: &str = "\
Examples:
  wayfold example arm
  wayfold arm arm.toml -o run.html -o run.png -o run.gif -o run.csv
  wayfold arm scenes.jsonl --planner paper --json

Exit status: 0 done, 1 the goal was not reached, 2 bad input.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct ArmArgs {
    /// What moves the arm
    #[arg(long, value_name = "NAME", value_enum, default_value_t, ignore_case = true)]
    planner: Method,
    #[command(flatten)]
    scenes: SceneArgs,
}

pub fn run(args: &ArmArgs) -> Result<ExitCode> {
    scenes::run(&args.scenes, &read_tasks(&args.scenes.scene, args.planner)?, Task::run)
}

impl Source for Task {
    fn line(&self) -> Option<usize> {
        self.line()
    }

    fn files(&self) -> &[PathBuf] {
        &[]
    }
}

scenes::played!(Reach, Totals, |it: &Reach<'_>| it.episode.status.is_success());
