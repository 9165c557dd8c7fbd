//! The coordinator as a VDA 5050 master control. It has no clock or network of its own: messages and the time go in, and
//! messages and events come out. `wayfold fleet --broker` joins it to MQTT.
//!
//! It releases nothing until every vehicle has answered a request for its state. Whenever it does not know what a vehicle
//! was given, as after a restart, it waits until all have come to the ends of their bases, and plans afresh from there.

mod event;
mod ledger;
mod order;
mod radio;
mod settings;

use std::time::SystemTime;

pub use event::Event;
use grid_planner::Pose;
pub use ledger::{Ledger, LedgerError};
use order::Context;
use radio::Radio;
pub use settings::Settings;
use wayfold_fleet::traffic::{Coordinator, FleetError, Task, Work};
pub use wayfold_formats::Protocol;
use wayfold_formats::{VehicleState, WriteError};

use crate::fleet::setup::Fleet;

/// The seconds between two tries to find the vehicles on the lanes.
const SEARCH_EVERY: f64 = 2.0;

/// What a master has to say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Output {
    /// Store those that are [for the journal](Event::is_for_journal) before any message is sent.
    pub events: Vec<Event>,
    /// Each has its topic and its JSON.
    pub messages: Vec<(String, String)>,
}

/// A VDA 5050 master control for one fleet on lanes.
pub struct Master<'a> {
    context: Context<'a>,
    ledger: Ledger,
    radios: Vec<Radio>,
    /// Once it is known where the vehicles are: the coordinator, and for each of its tasks the number in the ledger.
    traffic: Option<(Coordinator, Vec<usize>)>,
    is_connected: bool,
    is_sent_to_goals: bool,
    was_blocked: bool,
    /// Whether more tasks may come.
    is_open: bool,
    next_search: f64,
    /// What it waits for, as it was last told.
    waiting: String,
    output: Output,
}

impl<'a> Master<'a> {
    /// `now` is the time of day. All later times are the seconds since then, by a clock that never jumps.
    ///
    /// # Panics
    /// If the fleet has no lanes.
    pub fn new(
        fleet: &'a Fleet,
        settings: Settings,
        ledger: Ledger,
        now: SystemTime,
    ) -> Result<Self, WriteError> {
        assert!(fleet.layout.is_some(), "a master control needs lanes");
        let radios =
            fleet.scene.vehicles.iter().map(|it| Radio::new(it, &settings)).collect::<Result<_, _>>()?;
        let run = format!("{:x}", now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_millis());
        let (traffic, waiting, output) = Default::default();
        let (is_connected, is_sent_to_goals) = (false, false);
        Ok(Self {
            context: Context { fleet, settings, run, begun: now, time: 0.0 },
            ledger,
            radios,
            traffic,
            is_connected,
            is_sent_to_goals,
            was_blocked: false,
            is_open: true,
            next_search: 0.0,
            waiting,
            output,
        })
    }

    /// The topics to subscribe to after each connection.
    pub fn topics(&self) -> Vec<String> {
        self.radios
            .iter()
            .flat_map(|it| ["state", "connection"].map(|name| format!("{}/{name}", it.topic)))
            .collect()
    }

    /// Tells it that the broker has been reached, or lost.
    pub fn set_connected(&mut self, is_connected: bool, time: f64) {
        self.is_connected = is_connected;
        self.radios.iter_mut().for_each(|it| it.doubt(time));
    }

    /// Adds a task, and returns its number.
    pub fn submit(&mut self, task: Task) -> Result<usize, FleetError> {
        self.context.fleet.check(task)?;
        let number = self.ledger.len();
        self.record(Event::submitted(self.context.fleet, number, task, 0.0));
        Ok(number)
    }

    /// Tells it that no more tasks will come. When all are done, the vehicles go to any goals that they have.
    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// Whether it is closed, every task is done, and nothing more will move.
    pub fn is_done(&self) -> bool {
        self.is_sent_to_goals && self.traffic.as_ref().is_some_and(|it| it.0.is_at_rest())
    }

    /// Whether a vehicle that has a goal is not there.
    pub fn is_short_of_goals(&self) -> bool {
        self.traffic
            .as_ref()
            .is_none_or(|it| (0..self.radios.len()).any(|vehicle| it.0.is_short_of_goal(vehicle)))
    }

    /// Takes a message on one of its [topics](Self::topics).
    pub fn receive(&mut self, topic: &str, payload: &[u8], time: f64) {
        let Some((prefix, kind)) = topic.rsplit_once('/') else { return };
        let Some(vehicle) = self.radios.iter().position(|it| it.topic == prefix) else { return };
        if kind == "connection" {
            return self.radios[vehicle].set_online(VehicleState::is_online(payload), time);
        }
        let notices = self.radios[vehicle].hear(payload, time);
        notices.into_iter().for_each(|text| self.notice(vehicle, &text));
        let actions = self.radios[vehicle].state.iter().flat_map(|it| &it.action_states);
        let finished: Vec<_> =
            actions.filter(|it| it.outcome() == Some(true)).map(|it| it.action_id.clone()).collect();
        for id in finished {
            self.ledger
                .finished(&id, self.context.fleet, vehicle)
                .into_iter()
                .for_each(|event| self.record(event));
        }
        if let Err(reason) = self.follow(vehicle) {
            self.notice(vehicle, &format!("{reason}; nothing is released until every vehicle stands still"));
            (self.traffic, self.is_sent_to_goals) = (None, false);
            self.radios.iter_mut().for_each(|it| it.forget(time));
        }
    }

    /// Passes a vehicle's progress on, or says why it is not where it should be.
    fn follow(&mut self, vehicle: usize) -> Result<(), String> {
        let (Some((coordinator, _)), radio) = (&mut self.traffic, &mut self.radios[vehicle]) else {
            return Ok(());
        };
        let Some(state) = &radio.state else { return Ok(()) };
        let done = radio.order.progress(state)?;
        coordinator.report(vehicle, done).map_err(|error| error.to_string())?;
        // Some vehicles give a true heading only at rest.
        let is_held =
            |it: Pose| coordinator.holds(vehicle, it.position, (!state.driving).then_some(it.heading));
        match state.position() {
            Some((pose, map)) if map != self.context.settings.map_id || !is_held(pose) => Err(format!(
                "is at {} on the map {map:?}, more than its margin off the floor that it was given",
                self.context.fleet.scene.map.coordinates.in_words(pose.position)
            )),
            _ => Ok(()),
        }
    }

    /// Does what is due. Call it after messages have come, and a few times a second.
    pub fn poll(&mut self, time: f64) -> Output {
        self.context.time = time;
        if self.is_connected {
            self.output
                .messages
                .extend(self.radios.iter_mut().filter_map(|it| it.request_state(&self.context)));
            if self.traffic.is_none() {
                self.output
                    .messages
                    .extend(self.radios.iter_mut().filter_map(|it| it.cancel_if_faulty(&self.context)));
            }
            match self.hindrance(time) {
                Some(text) if text != self.waiting => {
                    self.output.events.push(Event::Notice { text: format!("Waiting: {text}") });
                    self.waiting = text;
                }
                Some(_) => {}
                None => self.direct(time),
            }
        }
        std::mem::take(&mut self.output)
    }

    /// Why nothing may be released now. With no coordinator, it tries to make one.
    fn hindrance(&mut self, time: f64) -> Option<String> {
        let is_found = self.traffic.is_some();
        // A vehicle that is gone keeps what it was given, so only the others must answer.
        let reason = |it: &Radio| {
            if is_found {
                it.unanswered().filter(|_| !it.is_gone(time))
            } else {
                it.unsettled(time, &self.context.settings.map_id)
            }
        };
        if let Some((radio, reason)) = self.radios.iter().find_map(|it| Some((it, reason(it)?))) {
            return Some(format!("{:?} {reason}", radio.name));
        } else if is_found {
            return None;
        } else if time < self.next_search {
            return Some(self.waiting.clone());
        }
        self.next_search = time + SEARCH_EVERY;
        let mut members = self.context.fleet.members.clone();
        members.iter_mut().zip(&self.radios).for_each(|(member, radio)| {
            member.pose = radio.state.as_ref().and_then(|it| Some(it.position()?.0))
        });
        let found = self.context.fleet.coordinator_of(&members).and_then(|it| self.ledger.resume(it));
        self.radios.iter_mut().for_each(Radio::adopt);
        found.map(|it| self.traffic = Some(it)).err().map(|error| error.to_string())
    }

    fn direct(&mut self, time: f64) {
        let is_new = !std::mem::take(&mut self.waiting).is_empty();
        if is_new {
            self.output.events.push(Event::Notice { text: "Every vehicle is accounted for".to_owned() });
        }
        let Some((coordinator, numbers)) = &mut self.traffic else { return };
        for (vehicle, radio) in self.radios.iter().enumerate() {
            let adrift = || {
                let place = self
                    .context
                    .fleet
                    .scene
                    .map
                    .coordinates
                    .in_words(coordinator.position(vehicle).pose.position);
                format!("stands off its lanes at {place}, until it is driven onto a node")
            };
            let fault = coordinator.is_adrift(vehicle).then(adrift).or_else(|| radio.fault(time));
            if fault.is_some() != coordinator.is_broken(vehicle) || (is_new && fault.is_some()) {
                let text = fault
                    .as_ref()
                    .map_or("is back in service".to_owned(), |it| format!("{it}; it is routed round"));
                self.output.events.push(Event::Notice { text: format!("{:?} {text}", radio.name) });
                if fault.is_some() { coordinator.break_down(vehicle) } else { coordinator.recover(vehicle) }
            }
            coordinator.set_held(vehicle, radio.is_held(time));
        }
        self.ledger.submit_due(coordinator, numbers, self.context.begun, time);
        if !self.is_open
            && self.ledger.is_done()
            && coordinator.is_at_rest()
            && !std::mem::replace(&mut self.is_sent_to_goals, true)
            && (0..self.radios.len()).any(|it| coordinator.is_short_of_goal(it))
        {
            self.output.events.extend(
                coordinator.send_to_goals().err().map(|error| Event::Notice { text: error.to_string() }),
            );
        }
        coordinator.update();
        let has_work = coordinator.queued() > 0 || (0..self.radios.len()).any(|it| coordinator.has_work(it));
        let is_blocked = has_work && coordinator.is_at_rest();
        if is_blocked && !self.was_blocked {
            let text = "Nothing can move: the tasks that are left need a vehicle that is out of service, or its floor";
            self.output.events.push(Event::Notice { text: text.to_owned() });
        }
        self.was_blocked = is_blocked;
        let action_id = |work: Work| self.ledger.action_id(numbers[work.task], work.is_drop);
        for (vehicle, radio) in self.radios.iter_mut().enumerate() {
            self.output.messages.extend(radio.send_order(&self.context, coordinator, vehicle, &action_id));
        }
    }

    fn record(&mut self, event: Event) {
        self.ledger.apply(&event, self.context.fleet).expect("the master's own events fit its ledger");
        self.output.events.push(event);
    }

    fn notice(&mut self, vehicle: usize, text: &str) {
        self.output.events.push(Event::Notice { text: format!("{:?} {text}", self.radios[vehicle].name) });
    }
}
