//! Which crate may use which. `docs/architecture.md` gives the reasons.

use std::collections::{BTreeMap, BTreeSet};

type Table<'a> = &'a [(&'a str, &'a [&'a str])];

/// A crate may use those in its row, and all that those may use. Tests may use any crate.
pub const ALLOWED: Table<'_> = &[
    ("wayfold-geom", &[]),
    ("wayfold-map", &["wayfold-geom"]),
    ("wayfold-control", &["wayfold-geom"]),
    ("wayfold-sim", &["wayfold-map", "wayfold-control"]),
    ("wayfold-formats", &["wayfold-sim"]),
    ("wayfold-render", &["wayfold-map"]),
    ("wayfold-msgs", &["wayfold-geom"]),
    ("fuzzy-core", &[]),
    ("nn-core", &[]),
    ("grid-planner", &["wayfold-map", "wayfold-control", "wayfold-formats"]),
    ("wayfold-fleet", &["grid-planner"]),
    ("wayfold-navigate", &["grid-planner"]),
    ("mobile-nav", &["wayfold-navigate", "fuzzy-core"]),
    ("wheelchair", &["wayfold-navigate", "fuzzy-core", "nn-core"]),
    ("arm-planner", &["grid-planner", "fuzzy-core", "nn-core"]),
    (
        "wayfold",
        &["mobile-nav", "wheelchair", "arm-planner", "wayfold-fleet", "wayfold-render", "wayfold-msgs"],
    ),
    ("wayfold-ros", &["wayfold"]),
    ("wayfold-py", &["wayfold"]),
    ("xtask", &["wayfold"]),
];

/// How the crates break the table. `used` gives each crate's dependencies within the workspace.
pub fn faults(table: Table<'_>, used: &BTreeMap<&str, BTreeSet<&str>>) -> Vec<String> {
    let rows: BTreeMap<_, _> = table.iter().copied().collect();
    let gone = rows.keys().filter(|name| !used.contains_key(*name));
    let mut faults: Vec<_> = gone.map(|name| format!("{name} has a row, but is no crate")).collect();
    for (name, others) in used {
        if !rows.contains_key(name) {
            faults.push(format!("{name} has no row"));
            continue;
        }
        let (mut allowed, mut next) = (BTreeSet::new(), vec![*name]);
        while let Some(user) = next.pop() {
            next.extend(rows[user].iter().filter(|&&other| allowed.insert(other)));
        }
        faults.extend(others.difference(&allowed).map(|other| format!("{name} may not use {other}")));
    }
    faults
}

#[test]
fn a_crate_may_use_only_what_its_row_leads_to() {
    let table: Table<'_> = &[("geom", &[]), ("map", &["geom"]), ("planner", &["map"]), ("app", &["planner"])];
    let mut used = BTreeMap::from([
        ("geom", [].into()),
        ("map", ["geom"].into()),
        ("planner", ["geom", "map"].into()),
        ("app", ["planner"].into()),
    ]);
    assert!(faults(table, &used).is_empty());
    used.remove("app");
    used.extend([("map", ["planner"].into()), ("new", [].into())]);
    assert_eq!(
        faults(table, &used),
        ["app has a row, but is no crate", "map may not use planner", "new has no row"]
    );
}
