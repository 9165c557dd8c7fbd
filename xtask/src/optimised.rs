//! Runs this task again in the release profile.

use std::env;
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// `cargo xtask` builds without optimisation, which suits the quick tasks, but not timing or long training.
pub fn rerun_optimised(with_peers: bool) -> Result<()> {
    const IS_RERUN: &str = "WAYFOLD_BENCH_IS_RERUN";
    ensure!(env::var_os(IS_RERUN).is_none(), "the release profile has debug assertions, so nothing was done");
    let status = Command::new(env!("CARGO"))
        .args(["run", "--release", "--manifest-path", concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")])
        .args(with_peers.then_some("--features=peers"))
        .arg("--")
        .args(env::args_os().skip(1))
        .env(IS_RERUN, "1")
        .status()
        .context("cannot run cargo for an optimised build")?;
    ensure!(status.success(), "the optimised run failed");
    Ok(())
}
