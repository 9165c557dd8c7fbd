//! How the episodes of a batch ended, for drives, arms and fleets alike.

use std::collections::BTreeMap;

use wayfold_sim::Status;

const MOST_LISTED: usize = 10;

#[derive(Clone, Debug, Default)]
pub struct Endings {
    statuses: BTreeMap<&'static str, usize>,
    /// The first few that went wrong, in words.
    listed: Vec<String>,
    unlisted: usize,
}

impl Endings {
    pub fn add(&mut self, status: Status, line: Option<usize>, in_words: impl FnOnce() -> String) {
        self.add_named(status.name(), status.is_success(), line, in_words);
    }

    pub fn add_named(
        &mut self,
        status: &'static str,
        is_success: bool,
        line: Option<usize>,
        in_words: impl FnOnce() -> String,
    ) {
        *self.statuses.entry(status).or_default() += 1;
        if is_success {
            return;
        }
        if self.listed.len() < MOST_LISTED {
            self.listed.push(format!("\nLine {}: {}", line.unwrap_or(1), in_words()));
        } else {
            self.unlisted += 1;
        }
    }

    /// How many had each status.
    pub fn counts(&self) -> String {
        let counts: Vec<_> =
            self.statuses.iter().map(|(status, count)| format!("{count} {status}")).collect();
        format!("Scenes: {}", counts.join(", "))
    }

    /// Those that went wrong, each on a new line.
    pub fn failures(&self) -> String {
        let more = (self.unlisted > 0).then(|| format!("\nand {} more", self.unlisted));
        self.listed.concat() + &more.unwrap_or_default()
    }
}
