//! Names as a format can hold them.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::Design;
use crate::files::words::{is_one_of, quoted};

/// Words that would be taken for a part of a rule or of FCL.
const RESERVED: &[&str] = &[
    "if",
    "then",
    "is",
    "and",
    "or",
    "with",
    "not",
    "very",
    "somewhat",
    "extremely",
    "seldom",
    "any",
    "rule",
    "term",
    "act",
    "accu",
    "end_var",
    "end_ruleblock",
    "var_input",
    "var_output",
    "fuzzify",
    "defuzzify",
    "ruleblock",
    "end_function_block",
];

pub(super) struct Names {
    /// The inputs, then the outputs.
    pub variables: Vec<String>,
    /// Of each variable.
    pub terms: Vec<Vec<String>>,
    /// What the user should know of them, such as each that changed.
    pub notes: Vec<String>,
}

impl Names {
    pub fn unchanged(design: &Design<'_>) -> Self {
        Self::new(design, |names| names.iter().map(|&name| name.into()).collect())
    }

    /// For FLL and FCL, whose rules use the names: distinct words.
    pub fn identifiers(design: &Design<'_>) -> Self {
        let mut names = Self::new(design, distinct_identifiers);
        if !names.terms.iter().flatten().chain(&names.variables).all(|name| name.is_ascii()) {
            names.notes.push("some names have letters beyond ASCII, which fuzzylite 6 does not read".into());
        }
        names
    }

    /// For FIS, whose rules use numbers: anything on one line.
    pub fn labels(design: &Design<'_>) -> Self {
        Self::new(design, |names| {
            names.iter().map(|name| if name.is_empty() { identifier(name) } else { label(name) }).collect()
        })
    }

    fn new(design: &Design<'_>, fit: fn(&[&str]) -> Vec<String>) -> Self {
        let mut notes = Vec::new();
        let mut rename = |what: &str, old: Vec<&str>| {
            let new = fit(&old);
            let changed = old.iter().zip(&new).filter(|(old, new)| old != new);
            notes.extend(changed.map(|(old, new)| format!("{what} {} is now {new}", quoted(old))));
            new
        };
        let variables = rename("variable", design.variables().map(|variable| variable.name).collect());
        let terms = design.variables().zip(&variables);
        let terms = terms.map(|(it, name)| {
            rename(&format!("{name}'s term"), it.terms.iter().map(|term| term.name).collect())
        });
        Self { terms: terms.collect(), variables, notes }
    }
}

pub(super) fn label(name: &str) -> String {
    name.replace(|c: char| c.is_control() || c == '\'', "_")
}

/// For the name of an engine or a block, which may be left out.
pub(super) fn title(name: &str) -> String {
    if name.is_empty() { String::new() } else { format!(" {}", identifier(name)) }
}

fn identifier(name: &str) -> String {
    // A sign is spelt out, so that "-1" and "+1" remain different names.
    let signed = match name.split_at_checked(1) {
        Some(("-", rest)) => format!("minus_{rest}"),
        Some(("+", rest)) => format!("plus_{rest}"),
        _ => name.into(),
    };
    let word = signed.replace(|c: char| !c.is_alphanumeric(), "_");
    if word.starts_with(|c: char| !c.is_ascii_digit()) && !is_one_of(&word, RESERVED) {
        word
    } else {
        format!("_{word}")
    }
}

fn distinct_identifiers(names: &[&str]) -> Vec<String> {
    // A name that needs no change stays with the first term or variable that has it.
    let mut unclaimed: BTreeSet<_> = names.iter().copied().filter(|&name| identifier(name) == name).collect();
    let mut taken: BTreeSet<String> = unclaimed.iter().map(|&name| name.into()).collect();
    let mut copies = BTreeMap::new();
    let distinct = |name: &&str| {
        let (stem, mut candidate) = (identifier(name), identifier(name));
        if !unclaimed.remove(*name) {
            while !taken.insert(candidate.clone()) {
                let copy: &mut usize = copies.entry(stem.clone()).or_insert(1);
                *copy += 1;
                candidate = format!("{stem}_{copy}");
            }
        }
        candidate
    };
    names.iter().map(distinct).collect()
}
