//! One vehicle's current order: which moves have gone into it, and which of them the vehicle has finished.
//!
//! An order runs up to the next pick or drop. Each update waits for the answer to the one before, and is repeated until that
//! comes.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use grid_planner::{HitchAngles, Robot};
use wayfold_fleet::traffic::{Coordinator, Move, Stint, Waypoint, Work};
use wayfold_formats::{OrderAction, OrderHeader, OrderLink, OrderNode, VehicleState};

use super::settings::Settings;
use crate::fleet::setup::Fleet;

/// In seconds: when a message that has had no answer is sent again.
pub(super) const RESEND_AFTER: f64 = 2.0;

/// The most nodes in a horizon.
const HORIZON: usize = 8;

pub(super) struct Context<'a> {
    pub fleet: &'a Fleet,
    pub settings: Settings,
    /// It begins the ids that the master gives, and differs at each restart.
    pub run: String,
    pub begun: SystemTime,
    /// The seconds since then.
    pub time: f64,
}

/// The vehicle that an update is for.
pub(super) struct Addressee<'a> {
    pub coordinator: &'a Coordinator,
    pub vehicle: usize,
    pub state: &'a VehicleState,
    pub new_order_id: &'a dyn Fn() -> String,
    pub action_id: &'a dyn Fn(Work) -> String,
}

/// One message.
#[derive(Clone)]
pub(super) struct Update {
    pub order_id: String,
    pub number: u32,
    pub first_sequence: u32,
    pub nodes: Vec<OrderNode>,
}

/// How the end of a move shows in the vehicle's state.
enum Mark {
    /// The sequence id and the id of a node.
    Node(u32, String),
    Action(String),
}

#[derive(Default)]
pub(super) struct Order {
    /// The id and the number of the latest update that the vehicle has taken.
    taken: (String, u32),
    /// One that it has not, with when it was first and last sent.
    sent: Option<(Update, [f64; 2])>,
    /// The sequence id and the id of the base's last node.
    base_end: (u32, String),
    /// Where that node is, unless the order was adopted.
    base_end_at: Option<Waypoint>,
    has_horizon: bool,
    /// How many moves are finished.
    done: u64,
    /// For those that have been sent since.
    marks: VecDeque<Mark>,
    /// How many of the marks are of the update that is not yet taken.
    untaken: usize,
}

impl Order {
    /// That of a vehicle at the end of its base.
    pub fn adopted(state: &VehicleState) -> Self {
        Self {
            taken: (state.order_id.clone(), state.order_update_id),
            base_end: (state.last_node_sequence_id, state.last_node_id.clone()),
            has_horizon: !state.node_states.is_empty(),
            ..Self::default()
        }
    }

    pub fn unanswered_since(&self) -> Option<f64> {
        self.sent.as_ref().map(|it| it.1[0])
    }

    pub fn has_failed(&self, state: &VehicleState) -> bool {
        matches!(self.marks.front(), Some(Mark::Action(id)) if self.untaken == 0 && outcome(state, id) == Some(false))
    }

    /// How many moves the vehicle has finished, or else why its state does not fit what it was given.
    pub fn progress(&mut self, state: &VehicleState) -> Result<u64, String> {
        let reported = (state.order_id.clone(), state.order_update_id);
        if self.sent.take_if(|(it, _)| (&it.order_id, it.number) == (&reported.0, reported.1)).is_some() {
            (self.taken, self.untaken) = (reported, 0);
        } else if reported != self.taken {
            return Err(format!(
                "has update {} of the order {:?}, which it was not sent",
                reported.1, reported.0
            ));
        }
        // The last node may be one of the order before, so it counts only if no node up to it is still ahead.
        let is_reached = |mark: &Mark| match mark {
            Mark::Node(sequence, id) => {
                (*sequence, id) == (state.last_node_sequence_id, &state.last_node_id)
                    && state.node_states.iter().all(|it| it.sequence_id > *sequence)
            }
            Mark::Action(id) => outcome(state, id) == Some(true),
        };
        let taken = self.marks.len() - self.untaken;
        let count = self.marks.range(..taken).rposition(is_reached).map_or(0, |it| it + 1);
        self.marks.drain(..count);
        self.done += count as u64;
        let has_nodes_to_go = self.marks.range(..taken - count).any(|it| matches!(it, Mark::Node(..)));
        match has_nodes_to_go
            && state.node_states.is_empty()
            && !state.driving
            && state.last_node_sequence_id != self.base_end.0
        {
            true => Err("has given up its order".to_owned()),
            false => Ok(self.done),
        }
    }

    /// The message that is due, if any.
    pub fn next(&mut self, context: &Context<'_>, addressee: &Addressee<'_>) -> Option<&Update> {
        if self.sent.is_none() {
            self.sent = self.compose(context, addressee).map(|it| (it, [context.time, f64::MIN]));
        }
        let (update, times) = self.sent.as_mut().filter(|it| context.time - it.1[1] >= RESEND_AFTER)?;
        times[1] = context.time;
        Some(update)
    }

    fn compose(&mut self, context: &Context<'_>, addressee: &Addressee<'_>) -> Option<Update> {
        let &Addressee { coordinator, vehicle, state, new_order_id, action_id } = addressee;
        let mut moves: Vec<_> = coordinator.base(vehicle).skip(self.marks.len()).collect();
        let is_new = self.marks.is_empty() && state.node_states.is_empty();
        // A node that has been released cannot be given an action. So the order is ended there, and the work begins the next.
        if !is_new && moves.first().is_some_and(|it| it.work.is_some()) {
            moves.clear();
            self.has_horizon.then_some(())?;
        } else if moves.is_empty() {
            return None;
        }
        let start = self.base_end_at.filter(|_| !is_new).unwrap_or(coordinator.position(vehicle));
        let (order_id, number) =
            if is_new { (new_order_id(), 0) } else { (self.taken.0.clone(), self.taken.1 + 1) };
        if is_new {
            self.base_end = (0, context.node_id(start));
        }
        let first = OrderNode {
            id: self.base_end.1.clone(),
            pose: start.pose,
            is_released: true,
            edge: None,
            action: None,
        };
        let (mut update, robot) = (
            Update { order_id, number, first_sequence: self.base_end.0, nodes: vec![first] },
            coordinator.robot(vehicle),
        );
        for next in &moves {
            if let (Some(work), Some(node)) = (next.work, update.nodes.last_mut()) {
                node.action = Some(context.action(work, action_id(work)));
                self.marks.push_back(Mark::Action(action_id(work)));
            } else {
                update.nodes.push(context.node(robot, next, true));
                (self.base_end, self.base_end_at) =
                    ((self.base_end.0 + 2, context.node_id(next.end)), Some(next.end));
                self.marks.push_back(Mark::Node(self.base_end.0, self.base_end.1.clone()));
            }
        }
        let (based, goes_on) = (update.nodes.len(), moves.last().is_some_and(|it| it.work.is_none()));
        let horizon =
            coordinator.horizon(vehicle).take_while(|it| goes_on && it.work.is_none()).take(HORIZON);
        update.nodes.extend(horizon.map(|it| context.node(robot, &it, false)));
        (self.has_horizon, self.untaken) = (update.nodes.len() > based, moves.len());
        Some(update)
    }
}

fn outcome(state: &VehicleState, action: &str) -> Option<bool> {
    state.action_states.iter().rfind(|it| it.action_id == action)?.outcome()
}

impl Context<'_> {
    pub fn now(&self) -> SystemTime {
        self.begun + Duration::from_secs_f64(self.time)
    }

    /// The layout's own, or between its nodes the place in centimetres.
    fn node_id(&self, at: Waypoint) -> String {
        let own = self.fleet.layout().zip(at.node).map(|(layout, node)| layout.nodes[node].id.clone());
        own.unwrap_or_else(|| {
            format!(
                "p{}_{}",
                (at.pose.position.x * 100.0).round() + 0.0,
                (at.pose.position.y * 100.0).round() + 0.0
            )
        })
    }

    fn node(&self, robot: &Robot, next: &Move, is_released: bool) -> OrderNode {
        let (turns, drives): (Vec<&Stint>, Vec<_>) = next.stints.iter().partition(|it| it.segment.is_spin());
        let fastest_point = |it: &&Stint| {
            it.max_speed
                * [0.0, 1.0]
                    .map(|at| robot.swing(&it.segment, at, HitchAngles::default()))
                    .into_iter()
                    .fold(f64::MAX, f64::min)
        };
        let edge = self.fleet.layout().zip(next.lane).map(|(layout, lane)| {
            let id = OrderHeader::id_from(&layout.lanes[lane.lane].id);
            OrderLink {
                id: if lane.pieces > 1 { format!("{id}:{}", lane.piece + 1) } else { id },
                segments: drives.iter().map(|it| it.segment).collect(),
                max_speed: drives.iter().map(fastest_point).fold(f64::MAX, f64::min),
                max_turn_rate: turns
                    .iter()
                    .map(|it| it.max_speed)
                    .reduce(f64::min)
                    .filter(|&it| robot.spin_limits().is_some_and(|own| it < own.max_turn_rate)),
            }
        });
        OrderNode { id: self.node_id(next.end), pose: next.end.pose, is_released, edge, action: None }
    }

    fn action(&self, work: Work, id: String) -> OrderAction {
        let station = ("stationName".to_owned(), self.fleet.station_name(work.station).into());
        let parameters =
            [station].into_iter().chain(self.settings.action_parameters.iter().cloned()).collect();
        OrderAction { id, kind: if work.is_drop { "drop" } else { "pick" }.to_owned(), parameters }
    }
}
