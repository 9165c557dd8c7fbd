//! Holds the crates to the table in docs/architecture.md: each may use those in its column "Uses", and all that
//! those may use. Tests may use any.

use std::collections::{BTreeMap, BTreeSet};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde::Deserialize;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// For each crate, others of the workspace.
type Uses<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    dependencies: Vec<Dependency>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    kind: Option<String>,
    path: Option<String>,
}

pub fn run() -> Result<()> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(ROOT).args(["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit());
    let output = cargo.output()?;
    ensure!(output.status.success(), "cargo metadata failed");
    let Metadata { packages } = serde_json::from_slice(&output.stdout)?;
    let used = packages.iter().map(|package| {
        let own =
            package.dependencies.iter().filter(|it| it.path.is_some() && it.kind.as_deref() != Some("dev"));
        (package.name.as_str(), own.map(|it| it.name.as_str()).collect())
    });
    let page = std::fs::read_to_string(format!("{ROOT}/docs/architecture.md"))?;
    let faults = faults(&listed(&page), &used.collect());
    ensure!(faults.is_empty(), "the crates and docs/architecture.md differ:\n{}", faults.join("\n"));
    println!("{} crates keep to the layout", packages.len());
    Ok(())
}

/// The table may leave out a name's `wayfold-`, and "All" is every crate above.
fn listed(page: &str) -> Uses<'_> {
    let rows = page.lines().skip_while(|line| !line.starts_with("| Crate |")).skip(2);
    let cells = rows.take_while(|line| line.starts_with('|')).map(|row| row.split('|').collect::<Vec<_>>());
    let rows: Vec<_> =
        cells.filter_map(|row| Some((row.get(1)?.trim_matches([' ', '*', '`']), *row.get(3)?))).collect();
    let mut uses = Uses::new();
    for (index, &(name, cell)) in rows.iter().enumerate() {
        let words: Vec<_> = cell.split([' ', ',', ';', '\'', '`']).collect();
        let is_named =
            |other: &&str| words.contains(other) || words.contains(&other.trim_start_matches("wayfold-"));
        let above = rows[..if words.contains(&"All") { index } else { 0 }].iter().map(|row| row.0);
        uses.insert(name, rows.iter().map(|row| row.0).filter(is_named).chain(above).collect());
    }
    uses
}

fn faults(listed: &Uses<'_>, used: &Uses<'_>) -> Vec<String> {
    let gone = listed.keys().filter(|name| !used.contains_key(*name));
    let mut faults: Vec<_> = gone.map(|name| format!("{name} has a row, but is no crate")).collect();
    for (name, others) in used {
        if !listed.contains_key(name) {
            faults.push(format!("{name} has no row"));
            continue;
        }
        let (mut allowed, mut next) = (BTreeSet::new(), vec![*name]);
        while let Some(user) = next.pop() {
            next.extend(listed[user].iter().filter(|&&other| allowed.insert(other)));
        }
        faults.extend(others.difference(&allowed).map(|other| format!("{name} may not use {other}")));
    }
    faults
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAGE: &str = "| Crate | Holds | Uses | Does not know |\n|---|---|---|---|
| `wayfold-geom` | Points | nalgebra | planner |
| `wayfold-map` | Fields | geom, ndarray | planner |
| **`planner`** | Routes | map | Files |
| `app` | Wires | All | |";

    #[test]
    fn a_crate_may_use_only_what_its_row_leads_to() {
        let mut used = Uses::from([
            ("wayfold-geom", [].into()),
            ("wayfold-map", ["wayfold-geom"].into()),
            ("planner", ["wayfold-geom", "wayfold-map"].into()),
            ("app", ["planner"].into()),
        ]);
        assert!(faults(&listed(PAGE), &used).is_empty());
        used.remove("app");
        used.extend([("wayfold-map", ["planner"].into()), ("new", [].into())]);
        assert_eq!(
            faults(&listed(PAGE), &used),
            ["app has a row, but is no crate", "new has no row", "wayfold-map may not use planner"]
        );
    }
}
