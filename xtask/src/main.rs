//! Tasks for those who work on Wayfold. `cargo xtask --help` lists them.

mod bench;
mod layout;
mod optimised;
mod train;
mod verify;

use clap::Parser;

/// Tasks for those who work on Wayfold
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Replay the fixtures against their stated answers
    Verify(verify::Options),
    /// Check which crate uses which, and look for import cycles between modules
    Layout,
    /// Train the networks and tune the rule bases, and write them into their crates. The rule bases take minutes
    Train(train::Options),
    /// Measure a part, and print its tables for the docs
    #[command(subcommand)]
    Bench(bench::Part),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Verify(options) => verify::run(&options),
        Task::Layout => layout::run(),
        Task::Train(options) => train::run(&options),
        Task::Bench(part) => bench::run(&part),
    }
}
