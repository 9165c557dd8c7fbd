//! A drive, or a batch of them, in words.

use std::fmt::{self, Display};

use wayfold_control::{Goal, Reason};
use wayfold_sim::{FARTHEST_CLEARANCE, Status};

use super::{Drive, wording};
use crate::endings::Endings;
use crate::words::{capitalised, stop_name};

impl Drive<'_> {
    /// A few lines for a person.
    pub fn summary(&self) -> String {
        let (metrics, times) = (&self.episode.metrics, &self.episode.step_us);
        let steps = self.episode.steps.len() - 1;
        if steps == 0 {
            return self.ending();
        }
        let over = if metrics.clearance < FARTHEST_CLEARANCE { "" } else { "over " };
        let share = |(reason, count)| format!("{reason} {:.0}%", 100.0 * count as f64 / steps as f64);
        let mut lines = vec![self.ending()];
        lines.extend(self.advice().map(str::to_owned));
        lines.extend([
            format!(
                "Least clearance {over}{:.3} m; acceleration {:.2} m/s² RMS and {:.2} at most; jerk up to {:.2} m/s³",
                metrics.clearance, metrics.rms_accel, metrics.max_accel, metrics.max_jerk
            ),
            format!("Steps: {}", wording::reason_counts(&self.episode.steps).into_iter().map(share).collect::<Vec<_>>().join(", ")),
        ]);
        if metrics.guard_interventions > 0 {
            lines.push(format!("The guard changed {} of {steps} commands", metrics.guard_interventions));
        }
        if metrics.excused_contacts > 0 {
            lines.push(format!(
                "Touches by movers, while the robot stood or they were new: {}",
                metrics.excused_contacts
            ));
        }
        lines.extend(wording::notices(&self.episode.steps).map(|(_, words)| words));
        let name = self.navigator.name;
        lines.push(format!(
            "A step of {name} took {:.0} µs at the median, and {:.0} µs at most",
            times.median, times.max
        ));
        lines.join("\n")
    }

    /// How it ended, in one line.
    pub(super) fn ending(&self) -> String {
        let (steps, coordinates) = (&self.episode.steps, &self.source.coordinates);
        let end = steps[steps.len() - 1].pose.position;
        let place = coordinates.in_words(end);
        let trip = format!("{:.2} s and {:.2} m", self.episode.metrics.time, self.episode.metrics.length);
        let reason = self.last_reason();
        let last = reason.map_or(String::new(), |reason| format!("; last step: {reason}"));
        match (self.episode.status, self.next_stop()) {
            (Status::Reached, _) => format!("Reached the goal after {trip}"),
            (Status::Collided, _) if self.ends_in_a_keepout() => {
                format!("Collided with a keep-out at {place} after {trip}{last}")
            }
            (Status::Collided, _) if steps.len() == 1 => {
                format!("Collided: the robot starts in an obstacle, at {place}")
            }
            (Status::Collided, _) => format!("Collided at {place} after {trip}{last}"),
            (Status::Unreachable, Some((name, _))) => {
                format!("{} is unreachable; stopped at {place} after {trip}", capitalised(&name))
            }
            (Status::Stuck, Some((name, stop))) if reason == Some(Reason::Arrived) => {
                let by = match (self.source.scene.flaws.localiser, self.source.scene.fixes) {
                    (Some(_), _) => "the localiser",
                    (None, Some(_)) => "odometry and fixes",
                    (None, None) => "odometry",
                };
                let off = (stop.at - end).norm();
                format!(
                    "Stuck at {place} after {trip}: {by} put it at {name}, which is truly {off:.2} m away"
                )
            }
            (Status::Finished, _) => format!("Finished at {place} after {trip}"),
            _ => format!("Stuck: the time ran out at {place} after {trip}{last}"),
        }
    }

    /// What the user can do about how it ended.
    pub(super) fn advice(&self) -> Option<&'static str> {
        const IF_BLIND: &str =
            "Give the sensor a wider view, or if nothing is near the start, set the scene's `clear_at_start`";
        (self.last_reason() == Some(Reason::Blind)).then_some(IF_BLIND)
    }

    fn ends_in_a_keepout(&self) -> bool {
        let (scene, end) = (&self.source.scene, self.episode.steps[self.episode.steps.len() - 1].pose);
        scene.keepouts.iter().any(|keepouts| !keepouts.area.fits(&scene.rig.robot().footprint, end, 0.001))
    }

    fn last_reason(&self) -> Option<Reason> {
        self.episode.steps.iter().rev().find_map(|step| step.decision).map(|last| last.reason)
    }

    /// The first stop that was not passed, and its name.
    fn next_stop(&self) -> Option<(String, Goal)> {
        let (scene, mut steps) = (&self.source.scene, &self.episode.steps[..]);
        for (number, stop) in (1..).zip(scene.stops()) {
            match steps.iter().position(|step| (stop.at - step.pose.position).norm() <= stop.tolerance) {
                Some(passed) => steps = &steps[passed..],
                None => return Some((stop_name(number, 1 + scene.stops().count()), stop)),
            }
        }
        None
    }
}

/// What a batch came to. It reads as a few lines for a person.
#[derive(Clone, Debug, Default)]
pub struct Totals {
    endings: Endings,
    successes: usize,
    time: f64,
    rms_accel: f64,
    longest_step: f64,
}

impl Totals {
    /// Counts one more drive.
    pub fn add(&mut self, drive: &Drive<'_>) {
        let episode = &drive.episode;
        self.endings.add(episode.status, drive.source.line, || drive.ending());
        self.longest_step = self.longest_step.max(episode.step_us.max);
        if episode.status.is_success() {
            self.successes += 1;
            self.time += episode.metrics.time;
            self.rms_accel += episode.metrics.rms_accel;
        }
    }
}

impl Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; the longest step took {:.0} µs", self.endings.counts(), self.longest_step)?;
        if self.successes > 0 {
            let [time, rms] = [self.time, self.rms_accel].map(|sum| sum / self.successes as f64);
            write!(f, "\nThose that ended well took {time:.2} s on average, at {rms:.2} m/s² RMS")?;
        }
        f.write_str(&self.endings.failures())
    }
}
