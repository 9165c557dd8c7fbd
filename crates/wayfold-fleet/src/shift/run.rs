//! The loop of a shift, one period at a time.

use super::link::Link;
use super::outcome::{Outcome, Status, TaskRecord, VehicleRecord, Wait};
use super::script::{PATIENCE, PERIOD, Shift, Stall};
use super::vehicle::Vehicle;
use crate::traffic::{Body, Coordinator, FleetError, Move};

/// Both sides repeat their last message after this many periods, in case it was lost.
const REPEAT_EVERY: u64 = 10;

#[derive(Clone, Copy, Default, PartialEq)]
struct Report {
    done: u64,
    given: u64,
    /// When its stall began.
    held_since: Option<f64>,
}

/// One vehicle, and what each end of its link knows.
struct Unit {
    vehicle: Vehicle,
    body: Body,
    /// The latest first.
    stalls: Vec<Stall>,
    sent: Report,
    /// The newest that has arrived, with the period in which it was sent.
    heard: (u64, Report),
    /// Its place among the outcome's waits, while it waits.
    wait: Option<usize>,
}

impl Shift {
    /// Plays it with a coordinator that has had no tasks: first the tasks, and then each vehicle to any goal that it has.
    pub fn play(&self, coordinator: Coordinator) -> Result<Outcome, FleetError> {
        self.play_with(coordinator, |coordinator| Some(coordinator.update()))
    }

    /// The same, with `update` called in place of [`Coordinator::update`], to time or to check it. If that gives nothing,
    /// the shift ends as at its time limit.
    pub fn play_with(
        &self,
        coordinator: Coordinator,
        update: impl FnMut(&mut Coordinator) -> Option<Vec<usize>>,
    ) -> Result<Outcome, FleetError> {
        self.tasks.iter().try_for_each(|it| coordinator.check(it.0))?;
        Run::new(self, coordinator).play(update)
    }
}

struct Run<'a> {
    shift: &'a Shift,
    coordinator: Coordinator,
    units: Vec<Unit>,
    reports: Link<(usize, u64, Report)>,
    bases: Link<(usize, Vec<Move>)>,
    /// The shift's tasks as they become known, which is how the coordinator numbers them.
    order: Vec<usize>,
    submitted: usize,
    dropped: usize,
    is_sent_to_goals: bool,
    /// The vehicles from left to right.
    by_x: Vec<usize>,
    tick: u64,
    outcome: Outcome,
}

impl<'a> Run<'a> {
    pub fn new(shift: &'a Shift, coordinator: Coordinator) -> Self {
        let count = coordinator.vehicle_count();
        let unit = |number| {
            let mut stalls: Vec<_> =
                shift.stalls.iter().copied().filter(|it| it.vehicle == number && it.from < it.to).collect();
            stalls.sort_by(|a, b| b.from.total_cmp(&a.from));
            let robot = coordinator.robot(number);
            let vehicle = Vehicle::new(robot, coordinator.position(number).pose, coordinator.rules().dwell);
            Unit {
                vehicle,
                body: Body::of(robot),
                stalls,
                sent: Report::default(),
                heard: Default::default(),
                wait: None,
            }
        };
        let mut order: Vec<_> = (0..shift.tasks.len()).collect();
        order.sort_by(|&a, &b| shift.tasks[a].1.total_cmp(&shift.tasks[b].1));
        let (vehicles, tasks) =
            (vec![VehicleRecord::default(); count], vec![TaskRecord::default(); order.len()]);
        Self {
            shift,
            units: (0..count).map(unit).collect(),
            coordinator,
            reports: Link::new(shift.radio, 0),
            bases: Link::new(shift.radio, 1),
            order,
            submitted: 0,
            dropped: 0,
            is_sent_to_goals: false,
            by_x: (0..count).collect(),
            tick: 0,
            outcome: Outcome { status: Status::Done, duration: 0.0, vehicles, tasks, waits: Vec::new() },
        }
    }

    fn time(&self) -> f64 {
        self.tick as f64 * PERIOD
    }

    pub fn play(
        mut self,
        mut update: impl FnMut(&mut Coordinator) -> Option<Vec<usize>>,
    ) -> Result<Outcome, FleetError> {
        self.record();
        self.outcome.status = loop {
            self.listen()?;
            let Some(grown) = update(&mut self.coordinator) else { break Status::TimeLimit };
            if let Some(status) = self.ending() {
                break status;
            }
            self.send_bases(&grown);
            self.advance(false);
            if let Some(pair) = self.contact() {
                break Status::Contact(pair);
            }
        };
        while !matches!(self.outcome.status, Status::Contact(_))
            && self.units.iter().any(|it| it.vehicle.is_moving())
        {
            self.advance(true);
        }
        self.outcome.duration = self.time();
        self.units
            .iter()
            .zip(&mut self.outcome.vehicles)
            .for_each(|(unit, record)| record.distance = unit.vehicle.distance);
        Ok(self.outcome)
    }

    /// Passes the reports and the new tasks to the coordinator.
    fn listen(&mut self) -> Result<(), FleetError> {
        let time = self.time();
        for (number, sent_in, report) in self.reports.receive(self.tick) {
            self.coordinator.report(number, report.done)?;
            if sent_in >= self.units[number].heard.0 {
                self.units[number].heard = (sent_in, report);
                self.coordinator.set_held(number, report.held_since.is_some());
                match report.held_since.is_some_and(|since| time - since >= PATIENCE) {
                    true => self.coordinator.break_down(number),
                    false => self.coordinator.recover(number),
                }
            }
        }
        while let Some(&(task, _)) =
            self.order.get(self.submitted).map(|&it| &self.shift.tasks[it]).filter(|it| it.1.max(0.0) <= time)
        {
            self.coordinator.submit(task)?;
            self.submitted += 1;
        }
        Ok(())
    }

    fn ending(&mut self) -> Option<Status> {
        let (count, is_at_rest) = (self.units.len(), self.coordinator.is_at_rest());
        let has_tasks = self.dropped < self.order.len();
        let has_goals = || (0..count).any(|it| self.coordinator.is_short_of_goal(it));
        if !has_tasks && !has_goals() {
            return Some(Status::Done);
        } else if self.time() >= self.shift.time_limit {
            return Some(Status::TimeLimit);
        }
        // Until then, a stall that ends or a report that is on its way may still change things.
        let is_settled = |(number, unit): (usize, &Unit)| match self.coordinator.is_broken(number) {
            true => unit.stalls.iter().any(|it| it.from <= self.time() && it.to == f64::INFINITY),
            false => true,
        };
        if !is_at_rest || self.submitted < self.order.len() || !self.units.iter().enumerate().all(is_settled)
        {
            None
        } else if has_tasks || std::mem::replace(&mut self.is_sent_to_goals, true) {
            Some(Status::Blocked)
        } else {
            let is_blocked = (0..count).any(|it| self.coordinator.is_broken(it));
            self.coordinator
                .send_to_goals()
                .err()
                .map(|_| if is_blocked { Status::Blocked } else { Status::NoPlan })
        }
    }

    fn send_bases(&mut self, grown: &[usize]) {
        let is_repeat = self.tick.is_multiple_of(REPEAT_EVERY);
        for (number, unit) in self.units.iter().enumerate().filter(|it| is_repeat || grown.contains(&it.0)) {
            let base: Vec<_> =
                self.coordinator.base(number).filter(|it| it.number >= unit.heard.1.given).collect();
            if !base.is_empty() {
                self.bases.send(self.tick, (number, base));
            }
        }
        self.bases
            .receive(self.tick)
            .into_iter()
            .for_each(|(number, base)| self.units[number].vehicle.take(&base));
    }

    /// One period of driving. At the end of the shift, all brake.
    fn advance(&mut self, is_over: bool) {
        let from = self.time();
        self.tick += 1;
        let to = self.time();
        for (number, unit) in self.units.iter_mut().enumerate() {
            while unit.stalls.pop_if(|it| it.to <= from).is_some() {}
            let is_stalled = unit.stalls.iter().rev().take_while(|it| it.from < to).any(|it| it.to > from);
            let (record, vehicle) = (&mut self.outcome.vehicles[number], &mut unit.vehicle);
            let is_idle = vehicle.done == vehicle.given;
            let other =
                (is_idle && !is_stalled && !is_over).then(|| self.coordinator.waits_for(number)).flatten();
            match other {
                Some(other) => {
                    record.waiting += PERIOD;
                    let waits = &mut self.outcome.waits;
                    let wait = *unit
                        .wait
                        .insert(unit.wait.filter(|&it| waits[it].other == other).unwrap_or(waits.len()));
                    waits.extend((wait == waits.len()).then_some(Wait {
                        vehicle: number,
                        other,
                        place: vehicle.pose.position,
                        from,
                        to,
                    }));
                    waits[wait].to = to;
                }
                None if is_stalled => record.stalled += PERIOD,
                None if vehicle.is_working() => record.working += PERIOD,
                None => record.driving += if is_idle { 0.0 } else { PERIOD },
            }
            unit.wait = unit.wait.filter(|_| other.is_some());
            for (work, left) in vehicle.advance(PERIOD, is_stalled || is_over) {
                let task = &mut self.outcome.tasks[self.order[work.task]];
                *(if work.is_drop { &mut task.dropped } else { &mut task.picked }) = Some(to - left);
                (task.vehicle, self.dropped) = (Some(number), self.dropped + usize::from(work.is_drop));
            }
            let held_since = is_stalled.then(|| unit.sent.held_since.unwrap_or(from));
            let report = Report { done: vehicle.done, given: vehicle.given, held_since };
            if std::mem::replace(&mut unit.sent, report) != report
                || (self.tick + number as u64).is_multiple_of(REPEAT_EVERY)
            {
                self.reports.send(self.tick, (number, self.tick, report));
            }
        }
        self.record();
    }

    fn record(&mut self) {
        if self.shift.keeps_traces {
            self.units
                .iter()
                .zip(&mut self.outcome.vehicles)
                .for_each(|(unit, record)| record.trace.push(unit.vehicle.pose));
        }
    }

    /// Judges the bodies where they really are, whatever the coordinator believes.
    fn contact(&mut self) -> Option<[usize; 2]> {
        let place = |it: usize| self.units[it].vehicle.pose.position;
        self.by_x.sort_by(|&a, &b| place(a).x.total_cmp(&place(b).x));
        let widest = self.units.iter().map(|it| it.body.reach + it.body.margin).fold(0.0, f64::max);
        let touch = |&[a, b]: &[usize; 2]| {
            let area = |it: usize| self.units[it].body.at(self.units[it].vehicle.pose);
            (place(a) - place(b)).norm_squared() < 4.0 * widest * widest && area(a).excludes(&area(b))
        };
        let pairs = self.by_x.iter().enumerate().flat_map(|(i, &a)| {
            self.by_x[i + 1..]
                .iter()
                .take_while(move |&&b| place(b).x - place(a).x < 2.0 * widest)
                .map(move |&b| [a, b])
        });
        pairs.into_iter().find(touch)
    }
}
