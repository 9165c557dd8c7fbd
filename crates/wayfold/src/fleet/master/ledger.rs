//! What has become of each task. It is made of events alone, so a journal of those restores it.

use std::collections::BTreeSet;
use std::time::{Duration, SystemTime};

use wayfold_fleet::traffic::{Coordinator, FleetError, Task};

use super::event::Event;
use crate::fleet::setup::Fleet;

const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug)]
struct Record {
    task: Task,
    release: f64,
    /// The vehicle that has picked it up.
    carrier: Option<usize>,
    is_dropped: bool,
}

/// The tasks of one shift.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    shift: u64,
    records: Vec<Record>,
    dropped: usize,
    /// Those that the coordinator has not been given, by their release in milliseconds.
    withheld: BTreeSet<(u64, usize)>,
}

/// Why a journal cannot be used. It holds the line and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {0}: {1}")]
pub struct LedgerError(usize, String);

impl Ledger {
    /// That of a new shift with the scene's tasks, and the events that begin its journal.
    pub fn begin(fleet: &Fleet, now: SystemTime) -> (Self, Vec<Event>) {
        let shift = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        let tasks = fleet
            .tasks()
            .enumerate()
            .map(|(index, (task, release))| Event::submitted(fleet, index, task, release));
        let (events, mut ledger): (Vec<_>, _) =
            ([Event::Begun { version: VERSION, shift }].into_iter().chain(tasks).collect(), Self::default());
        events.iter().for_each(|it| ledger.apply(it, fleet).expect("a fleet's own tasks fit it"));
        (ledger, events)
    }

    /// That of a journal, which must begin with the scene's tasks.
    pub fn read(fleet: &Fleet, journal: &str) -> Result<Self, LedgerError> {
        let (mut ledger, mut last) = (Self::default(), 0);
        for (number, line) in (1..).zip(journal.lines()).filter(|it| !it.1.trim().is_empty()) {
            let event = serde_json::from_str(line)
                .map_err(|error| error.to_string().replace("at line 1 column", "at column"));
            let is_in_place = |it: &Event| matches!(it, Event::Begun { .. }) == (last == 0);
            let event = event.and_then(|it| {
                Some(it)
                    .filter(is_in_place)
                    .ok_or("the event `begun` must come first, and only once".to_owned())
            });
            event.and_then(|it| ledger.apply(&it, fleet)).map_err(|cause| LedgerError(number, cause))?;
            last = number;
        }
        let differs = |&(index, own): &(usize, (Task, f64))| {
            ledger.records.get(index).is_none_or(|it| (it.task, it.release) != own)
        };
        match fleet.tasks().enumerate().find(differs) {
            Some((index, _)) => Err(LedgerError(
                (index + 2).min(last),
                format!("it does not have the scene's task {}", index + 1),
            )),
            None => Ok(ledger),
        }
    }

    pub(super) fn apply(&mut self, event: &Event, fleet: &Fleet) -> Result<(), String> {
        match event {
            Event::Begun { version: VERSION, shift } => self.shift = *shift,
            Event::Begun { version, .. } => {
                return Err(format!("its version is {version}, but this program reads only {VERSION}"));
            }
            Event::Submitted { task, .. } if *task != self.len() + 1 => {
                return Err(format!("the next task must be number {}", self.len() + 1));
            }
            Event::Submitted { from, to, release, .. } => {
                let station = |name: &String| {
                    fleet.station(name).ok_or_else(|| format!("there is no station {name:?}"))
                };
                let task = Task { from: station(from)?, to: station(to)? };
                fleet.check(task).map_err(|error| error.to_string())?;
                self.withheld.insert(((release * 1000.0) as u64, self.len()));
                self.records.push(Record { task, release: *release, carrier: None, is_dropped: false });
            }
            Event::Picked { task, vehicle } | Event::Dropped { task, vehicle } => {
                let record = self
                    .records
                    .get_mut(task.wrapping_sub(1))
                    .ok_or_else(|| format!("there is no task {task}"))?;
                // A vehicle may be taken out of the scene. Its load is then picked up anew.
                record.carrier = fleet.members.iter().position(|it| it.name == *vehicle);
                let is_drop = matches!(event, Event::Dropped { .. });
                self.dropped += usize::from(is_drop && !record.is_dropped);
                record.is_dropped |= is_drop;
            }
            Event::Notice { .. } => {}
        }
        Ok(())
    }

    pub(super) fn len(&self) -> usize {
        self.records.len()
    }

    pub(super) fn is_done(&self) -> bool {
        self.dropped == self.len()
    }

    pub(super) fn action_id(&self, index: usize, is_drop: bool) -> String {
        format!("{:x}-{}-{}", self.shift, if is_drop { "drop" } else { "pick" }, index + 1)
    }

    pub(super) fn is_action_id(id: &str) -> bool {
        matches!(id.rsplit('-').nth(1), Some("pick" | "drop"))
    }

    /// The event for an action that a vehicle has finished, if that is one of ours and is news.
    pub(super) fn finished(&self, action_id: &str, fleet: &Fleet, vehicle: usize) -> Option<Event> {
        let task: usize = action_id.rsplit('-').next()?.parse().ok()?;
        let (record, vehicle) = (
            self.records.get(task.checked_sub(1)?).filter(|it| !it.is_dropped)?,
            fleet.members[vehicle].name.clone(),
        );
        let is_drop = record.carrier.is_some();
        (action_id == self.action_id(task - 1, is_drop)).then_some(if is_drop {
            Event::Dropped { task, vehicle }
        } else {
            Event::Picked { task, vehicle }
        })
    }

    /// Tells a new coordinator of the loads that are on their way. Returns it with the number here of each of its tasks.
    pub(super) fn resume(
        &mut self,
        mut coordinator: Coordinator,
    ) -> Result<(Coordinator, Vec<usize>), FleetError> {
        let mut numbers = Vec::new();
        self.withheld.clear();
        for (index, record) in self.records.iter().enumerate().filter(|it| !it.1.is_dropped) {
            match record.carrier {
                Some(vehicle) => {
                    numbers.push(coordinator.submit_loaded(record.task, vehicle).map(|_| index)?)
                }
                None => drop(self.withheld.insert(((record.release * 1000.0) as u64, index))),
            }
        }
        Ok((coordinator, numbers))
    }

    /// `time` is the seconds since `begun`.
    pub(super) fn submit_due(
        &mut self,
        coordinator: &mut Coordinator,
        numbers: &mut Vec<usize>,
        begun: SystemTime,
        time: f64,
    ) {
        let shift = SystemTime::UNIX_EPOCH + Duration::from_millis(self.shift);
        let elapsed = begun.duration_since(shift).unwrap_or_default().as_secs_f64() + time;
        let later = self.withheld.split_off(&((elapsed * 1000.0) as u64 + 1, 0));
        for (_, index) in std::mem::replace(&mut self.withheld, later) {
            numbers.extend(coordinator.submit(self.records[index].task).ok().map(|_| index));
        }
    }
}
