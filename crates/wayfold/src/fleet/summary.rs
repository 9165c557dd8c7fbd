//! A shift in words.

use std::fmt;

use wayfold_fleet::shift::{Jam, Status};

use super::simulation::Simulation;
use crate::endings::Endings;
use crate::words::{counted, number};

/// In metres: waits within a square of this side are one jam.
const JAM: f64 = 4.0;

impl Simulation<'_> {
    /// How it ended, as JSON has it.
    pub fn status_name(&self) -> &'static str {
        match self.outcome.status {
            Status::Done => "done",
            Status::TimeLimit => "timeout",
            Status::NoPlan => "no_plan",
            Status::Contact(_) => "contact",
            _ => "blocked",
        }
    }

    /// The places where vehicles wait the most, the worst first.
    pub fn jams(&self) -> Vec<Jam> {
        self.outcome.jams(JAM).into_iter().take(10).collect()
    }

    pub(super) fn name(&self, vehicle: usize) -> &str {
        &self.fleet.scene.vehicles[vehicle].name
    }

    /// How it ended, in a sentence.
    pub fn ending(&self) -> String {
        let (outcome, time) = (&self.outcome, clock(self.outcome.duration));
        let (fleet, done) = (
            counted(outcome.vehicles.len(), "vehicle"),
            format!("{} of {}", outcome.dropped(), counted(outcome.tasks.len(), "task")),
        );
        let so_far = if outcome.tasks.is_empty() { String::new() } else { format!(", with {done} done") };
        match outcome.status {
            Status::Done if outcome.tasks.is_empty() && outcome.duration == 0.0 => {
                "There is nothing to do.".to_owned()
            }
            Status::Done if outcome.tasks.is_empty() => {
                format!("All of the goals of {fleet} are reached in {time}.")
            }
            Status::Done => format!("{} did {} in {time}.", fleet, counted(outcome.tasks.len(), "task")),
            Status::TimeLimit => format!("The time ran out after {time}{so_far}."),
            Status::NoPlan => {
                format!("No plan was found that takes all the vehicles to their goals{so_far}.")
            }
            Status::Contact([a, b]) => {
                format!("{:?} and {:?} came too near after {time}.", self.name(a), self.name(b))
            }
            _ => {
                let broken = self
                    .fleet
                    .scene
                    .stalls
                    .iter()
                    .filter(|it| it.1[1].is_infinite() && it.1[0] <= outcome.duration);
                let broken: Vec<_> = broken.map(|it| format!("{:?}", self.name(it.0))).collect();
                format!(
                    "Nothing more can move after {time}{so_far}, as the rest needs {} or the floor under it.",
                    broken.join(", ")
                )
            }
        }
    }

    /// For a person.
    pub fn summary(&self) -> String {
        let (outcome, mut lines) = (&self.outcome, vec![self.ending()]);
        let (count, rate) = (outcome.vehicles.len() as f64, outcome.tasks_an_hour());
        if rate > 0.0 {
            lines.push(format!(
                "That is {} tasks an hour, {} for each vehicle.",
                number(rate, 0),
                number(rate / count, 1)
            ));
        }
        if outcome.duration > 0.0 {
            let share = |part: fn(&super::VehicleRecord) -> f64| {
                percent(outcome.vehicles.iter().map(part).sum::<f64>() / count / outcome.duration)
            };
            let [driving, working, waiting, stalled] = [
                share(|it| it.driving),
                share(|it| it.working),
                share(|it| it.waiting),
                share(|it| it.stalled),
            ];
            lines.push(format!("Of their time they drove {driving}, worked {working}, waited for each other {waiting} and were stalled {stalled}."));
        }
        let jams: Vec<_> = self
            .jams()
            .iter()
            .take(3)
            .map(|it| format!("{} near {}", clock(it.waiting), self.place(it)))
            .collect();
        lines.extend((!jams.is_empty()).then(|| format!("The longest waits in all: {}.", jams.join("; "))));
        if let Some(best) = self.worthwhile().filter(|_| rate > 0.0) {
            lines.push("Vehicles  Tasks an hour  Waiting".to_owned());
            lines.extend(self.sizes.iter().map(|it| {
                let note = if it.is_done { "" } else { "  (not finished)" };
                format!(
                    "{:>8}  {:>13.0}  {:>7}{note}",
                    it.vehicles,
                    it.tasks_an_hour,
                    percent(it.waiting_share)
                )
            }));
            lines.push(match best.vehicles == outcome.vehicles.len() {
                true => "Every vehicle is worth having: each adds at least half of what the first ones do."
                    .to_owned(),
                false => format!(
                    "{} are worth having. Each further one adds under half of what the first ones do.",
                    best.vehicles
                ),
            });
        }
        lines.join("\n")
    }

    /// A station's name if one is near, with the coordinates.
    pub(super) fn place(&self, jam: &Jam) -> String {
        let rounded =
            self.fleet.scene.map.coordinates.in_words(jam.place.map(|it| (it * 10.0).round() / 10.0));
        let stations = self.fleet.layout.iter().flat_map(|layout| {
            layout
                .stations
                .iter()
                .map(|it| (&it.name, (layout.nodes[it.nodes[0]].position - jam.place).norm()))
        });
        let nearest = stations.filter(|it| it.1 < JAM).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.map_or(rounded.clone(), |(name, _)| format!("{name:?} ({rounded})"))
    }
}

fn percent(share: f64) -> String {
    format!("{}%", number(100.0 * share, 0))
}

pub(super) fn clock(seconds: f64) -> String {
    match seconds.round() as u64 {
        0..100 => format!("{} s", number(seconds, 1)),
        whole @ 100..3600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} h {} min", whole / 3600, whole % 3600 / 60),
    }
}

/// How the shifts of a batch ended.
#[derive(Clone, Debug, Default)]
pub struct Totals(Endings);

impl Totals {
    /// Counts one more.
    pub fn add(&mut self, simulation: &Simulation<'_>) {
        let is_done = simulation.outcome.status == Status::Done;
        self.0.add_named(simulation.status_name(), is_done, simulation.fleet.scene.line, || {
            simulation.ending()
        });
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}{}", self.0.counts(), self.0.failures())
    }
}
