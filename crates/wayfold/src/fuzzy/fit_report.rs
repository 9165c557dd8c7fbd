//! What learning or tuning gave, for a person and as JSON.

use std::fmt;

use fuzzy_core::Design;
use fuzzy_core::learn::{HeldOut, Layout, Learnt, Role, Tuned, changes};
use serde_json::{Value, json};

use crate::words::brief;

/// The outcome of training an engine.
#[derive(Clone, Copy, Debug)]
pub enum FitReport<'a> {
    /// A new engine.
    Learnt(&'a Learnt),
    /// An engine as it was, and as it was tuned.
    Tuned(&'a Design<'a>, &'a Tuned),
}

/// One output's test on the held-out rows, beside that of a rival.
pub(super) struct Comparison<'a> {
    pub output: &'a str,
    /// Each with its name, ours first.
    pub tests: [(&'static str, &'a HeldOut); 2],
}

const ROLES: [(Role, &str, &str); 3] = [
    (Role::Condition, "condition", "In the conditions"),
    (Role::Linear, "linear", "Only in the conclusions"),
    (Role::Unused, "unused", "Not used"),
];

impl<'a> FitReport<'a> {
    /// One line of JSON. Errors are RMS, on the held-out rows and in the output's units.
    pub fn json(&self) -> String {
        match *self {
            Self::Learnt(learnt) => learnt_json(learnt),
            Self::Tuned(before, tuned) => tuned_json(before, tuned),
        }
        .to_string()
    }

    pub(super) fn comparisons(&self) -> Vec<Comparison<'a>> {
        match *self {
            Self::Learnt(learnt) => vec![Comparison {
                output: learnt.engine.engine().design().outputs[0].variable.name,
                tests: [("learnt", &learnt.held_out), ("linear fit", &learnt.linear)],
            }],
            Self::Tuned(before, tuned) => {
                Vec::from_iter(before.outputs.iter().zip(&tuned.outputs).map(|(output, it)| Comparison {
                    output: output.variable.name,
                    tests: [("tuned", &it.after), ("before", &it.before)],
                }))
            }
        }
    }
}

impl fmt::Display for FitReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Learnt(learnt) => write_structure(f, learnt),
            Self::Tuned(before, tuned) => write_changes(f, before, tuned),
        }?;
        for Comparison { output, tests } in self.comparisons() {
            writeln!(f, "RMS error of {output} on {} held-out rows:", tests[0].1.pairs.len())?;
            tests.iter().try_for_each(|(name, test)| writeln!(f, "  {name:<11}{}", error_in_words(test)))?;
        }
        Ok(())
    }
}

pub(super) fn error_in_words(test: &HeldOut) -> String {
    format!("{} ({}% of the deviation)", figures(test.error, 3), figures(100.0 * test.relative_error(), 3))
}

fn figures(value: f64, count: usize) -> String {
    brief(format!("{value:.*e}", count - 1).parse().unwrap_or(value))
}

fn inputs_with(learnt: &Learnt, role: Role) -> Vec<&str> {
    let inputs = learnt.engine.engine().design().inputs.iter().zip(&learnt.roles);
    inputs.filter(|(_, own)| **own == role).map(|(input, _)| input.name).collect()
}

fn rules(learnt: &Learnt) -> usize {
    learnt.engine.engine().design().blocks[0].rules.len()
}

fn write_structure(f: &mut fmt::Formatter<'_>, learnt: &Learnt) -> fmt::Result {
    match learnt.layout {
        Layout::Grid(terms) => {
            writeln!(f, "Learnt {} rules, on a grid of {terms} terms an input", rules(learnt))
        }
        Layout::Clusters(count @ 1..) => {
            writeln!(f, "Learnt {count} rules placed by clustering, and a default rule")
        }
        _ => writeln!(f, "Learnt one linear rule, since more rules did no better"),
    }?;
    let lists = ROLES.map(|(role, _, heading)| (heading, inputs_with(learnt, role).join(", ")));
    lists
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .try_for_each(|(heading, names)| writeln!(f, "{heading}: {names}"))
}

fn write_changes(f: &mut fmt::Formatter<'_>, before: &Design<'_>, tuned: &Tuned) -> fmt::Result {
    if !tuned.is_better {
        return writeln!(f, "Tuning did not lower the error on held-out rows, so the engine is unchanged");
    }
    let changes = changes(before, tuned.engine.engine().design());
    let numbers = |numbers: &[f64]| Vec::from_iter(numbers.iter().map(|&number| brief(number))).join(" ");
    let rows = Vec::from_iter(
        changes
            .iter()
            .map(|it| [format!("{}.{}", it.variable, it.term), numbers(&it.before), numbers(&it.after)]),
    );
    let [names, olds] =
        [0, 1].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60));
    writeln!(f, "Terms that moved:")?;
    rows.iter().try_for_each(|[name, old, new]| writeln!(f, "  {name:names$}  {old:olds$}  ->  {new}"))
}

fn learnt_json(learnt: &Learnt) -> Value {
    let inputs = ROLES.map(|(role, key, _)| (key.to_owned(), json!(inputs_with(learnt, role))));
    json!({
        "layout": match learnt.layout {
            Layout::Grid(_) => "grid",
            Layout::Clusters(1..) => "clusters",
            _ => "linear",
        },
        "rules": rules(learnt),
        "inputs": Value::Object(inputs.into_iter().collect()),
        "held_out_rows": learnt.held_out.pairs.len(),
        "error": learnt.held_out.error,
        "linear_error": learnt.linear.error,
        "deviation": learnt.held_out.deviation,
    })
}

fn tuned_json(before: &Design<'_>, tuned: &Tuned) -> Value {
    let outputs = before.outputs.iter().zip(&tuned.outputs).map(|(output, it)| {
        json!({
            "output": output.variable.name,
            "held_out_rows": it.after.pairs.len(),
            "error": it.after.error,
            "error_before": it.before.error,
            "deviation": it.after.deviation,
            "gaps": it.gaps,
        })
    });
    let changes = changes(before, tuned.engine.engine().design()).into_iter();
    let changes = changes.map(
        |it| json!({ "variable": it.variable, "term": it.term, "before": it.before, "after": it.after }),
    );
    json!({ "improved": tuned.is_better, "outputs": Vec::from_iter(outputs), "changes": Vec::from_iter(changes) })
}
