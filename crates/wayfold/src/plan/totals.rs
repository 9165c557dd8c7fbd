//! The totals of a batch.

use std::collections::BTreeMap;

use wayfold_formats::Status;

use grid_planner::Route;

use super::outcome::Outcome;

/// Counts and sums over some answers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Totals {
    /// How many had each status.
    pub(super) statuses: BTreeMap<Status, usize>,
    /// The length of all the routes together.
    pub(super) length: f64,
    /// How much of that is driven backwards.
    pub(super) reversing: f64,
    /// How long a robot takes to drive them all, in seconds.
    pub(super) duration: f64,
    /// How many of the routes the quadtree left to the wave.
    pub(super) fallbacks: usize,
    /// The planner's time for all the queries together, in microseconds.
    pub(super) query_us: f64,
    /// The line of the table and the reason, for the first few without a route.
    pub(super) first_failures: Vec<(usize, String)>,
}

impl Totals {
    const MOST_FAILURES: usize = 5;

    /// How many answers there were.
    pub fn count(&self) -> usize {
        self.statuses.values().sum()
    }

    /// Adds the answers that came after these.
    pub fn append(&mut self, later: Self) {
        for (status, count) in later.statuses {
            *self.statuses.entry(status).or_default() += count;
        }
        self.length += later.length;
        self.reversing += later.reversing;
        self.duration += later.duration;
        self.fallbacks += later.fallbacks;
        self.query_us += later.query_us;
        self.first_failures.extend(later.first_failures);
        self.first_failures.truncate(Self::MOST_FAILURES);
    }

    /// Adds the answer to the query on a line of its table.
    pub fn add(&mut self, line: usize, outcome: &Outcome) {
        *self.statuses.entry(outcome.status()).or_default() += 1;
        self.length += outcome.length().unwrap_or_default();
        self.reversing += outcome.reversing();
        self.duration += outcome.route().and_then(Route::duration).unwrap_or_default();
        self.fallbacks += usize::from(outcome.route().is_some_and(|route| route.is_fallback));
        self.query_us += outcome.query_us;
        if self.first_failures.len() < Self::MOST_FAILURES {
            self.first_failures.extend(outcome.failure().map(|failure| (line, failure.reason.clone())));
        }
    }
}
