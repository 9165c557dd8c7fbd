//! An arm's episode, or a batch of them, in words.

use std::fmt::{self, Display};

use arm_planner::Reason;

use super::{Reach, Status, wording};
use crate::endings::Endings;
use crate::words::degrees;

impl Reach<'_> {
    /// A few lines for a person.
    pub fn summary(&self) -> String {
        let (mut lines, times) = (vec![self.ending()], self.step_us());
        if self.clearance().is_finite() {
            lines.push(format!("Least clearance {:.3} m", self.clearance()));
        }
        if self.episode.iterations() > 0 {
            lines.push(format!(
                "A step took {:.0} µs at the median, and {:.0} µs at most",
                times.median, times.max
            ));
        }
        lines.join("\n")
    }

    /// How it ended, in one line.
    pub(super) fn ending(&self) -> String {
        let (arm, iterations) = (&self.task.scene.arm, self.episode.iterations());
        let angles =
            self.episode.steps[iterations].angles.iter().take(arm.links().len()).copied().map(degrees);
        let place = angles.collect::<Vec<_>>().join(", ");
        let trip = format!("{iterations} iterations ({:.3} s)", iterations as f64 * arm.period());
        match self.episode.status {
            Status::Reached => format!("Reached the goal, at {place}, after {trip}"),
            Status::Collided => format!("Collided at {place} after {trip}"),
            Status::Unreachable => {
                format!("What was sensed shuts the goal off; stopped at {place} after {trip}")
            }
            _ => {
                match self.last_reason().filter(|reason| matches!(reason, Reason::Waiting | Reason::Blocked))
                {
                    Some(reason) => format!(
                        "Stuck: still at {place} after {trip}, since {}",
                        wording::cause_of_stop(reason, false)
                    ),
                    None => format!("Stuck: still at {place} after {trip}"),
                }
            }
        }
    }

    /// The reason for the planner's last command.
    pub(super) fn last_reason(&self) -> Option<Reason> {
        self.episode.steps.iter().rev().find_map(|step| step.reason)
    }
}

/// The totals of a batch. `Display` gives a few lines for a person.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    endings: Endings,
    /// The iterations of the episodes that reached their goals.
    iterations: Vec<usize>,
}

impl Totals {
    /// Counts one more episode.
    pub fn add(&mut self, reach: &Reach<'_>) {
        self.endings.add(reach.episode.status, reach.task.line, || reach.ending());
        if reach.episode.status.is_success() {
            self.iterations.push(reach.episode.iterations());
        }
    }
}

impl Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.endings.counts())?;
        let mut iterations = self.iterations.clone();
        iterations.sort_unstable();
        if let Some(median) = iterations.get(iterations.len() / 2) {
            write!(f, "\nThose that reached the goal took {median} iterations at the median")?;
        }
        f.write_str(&self.endings.failures())
    }
}
