//! Checks the shape of the workspace: which crate uses which, and which modules import each other in a cycle.

mod crates;
mod cycles;

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
    path: Option<String>,
}

#[derive(Deserialize)]
struct Target {
    kind: Vec<String>,
    src_path: PathBuf,
}

pub fn run() -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit());
    let output = cargo.current_dir(env!("CARGO_MANIFEST_DIR")).output()?;
    ensure!(output.status.success(), "cargo metadata failed");
    let Metadata { packages } = serde_json::from_slice(&output.stdout)?;

    let used = packages.iter().map(|package| {
        let own =
            package.dependencies.iter().filter(|it| it.path.is_some() && it.kind.as_deref() != Some("dev"));
        (package.name.as_str(), own.map(|it| it.name.as_str()).collect())
    });
    let faults = crates::faults(crates::ALLOWED, &used.collect());
    ensure!(faults.is_empty(), "the crates differ from xtask/src/layout/crates.rs:\n{}", faults.join("\n"));
    println!("{} crates keep to the layout", packages.len());

    let mut has_cycle = false;
    for package in &packages {
        for library in package.targets.iter().filter(|target| target.kind == ["lib"]) {
            for cycle in cycles::find(&library.src_path)? {
                has_cycle = true;
                println!("{} has an import cycle: {cycle}", package.name);
            }
        }
    }
    ensure!(!has_cycle, "the modules of a crate must not import one another in a cycle");
    Ok(())
}
