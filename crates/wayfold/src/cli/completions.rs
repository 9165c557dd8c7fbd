//! `wayfold completions`

use std::process::ExitCode;

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;

use crate::cli::console;

const EXAMPLES: &str = "\
Examples, each for the shell's start-up file:
  eval \"$(wayfold completions bash)\"
  eval \"$(wayfold completions zsh)\"
  wayfold completions fish | source";

#[derive(Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
pub struct CompletionsArgs {
    /// Whose script to print
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(args: &CompletionsArgs, mut command: clap::Command) -> Result<ExitCode> {
    // Given standard output itself, the generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "wayfold", &mut script);
    console::print(|stdout| stdout.write_all(&script))?;
    Ok(ExitCode::SUCCESS)
}
