//! Tasks for those who work on Wayfold. `cargo xtask --help` lists them.

mod bench;
mod layout;
mod train;
mod verify;
mod verify_arm;
mod verify_drive;
mod verify_fuzzy;

use std::path::PathBuf;

use clap::Parser;

/// Tasks for those who work on Wayfold
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Replay the fixtures against their stated answers
    Verify {
        /// The answers; the maps that they name are beside them
        #[arg(default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/answers.toml"))]
        answers: PathBuf,
        /// The answers for fuzzy engines, which are beside them too
        #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/fuzzy/answers.toml"))]
        fuzzy: PathBuf,
        /// The answers for scenes that are driven, which are beside them too
        #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/drive/answers.toml"))]
        drive: PathBuf,
    },
    /// Check which crate uses which, against docs/architecture.md
    Layout,
    /// Train the networks, and write their weights into their crates
    Train(train::Options),
    /// Measure a part, and print its tables for the docs
    #[command(subcommand)]
    Bench(bench::Part),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Verify { answers, fuzzy, drive } => verify::run(&answers)
            .and(verify_fuzzy::run(&fuzzy))
            .and(verify_drive::run(&drive))
            .and(verify_arm::run())
            .and(train::verify()),
        Task::Layout => layout::run(),
        Task::Train(options) => train::run(&options),
        Task::Bench(part) => bench::run(&part),
    }
}
