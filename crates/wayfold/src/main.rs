//! The `wayfold` command.

fn main() -> std::process::ExitCode {
    wayfold::cli::main(std::env::args_os())
}
