//! The verdict on a layout, in the map's own coordinates.

use grid_planner::{Point, Robot, Site};
use serde_json::json;
use wayfold_fleet::{Fault, HasTrailers, LaneGraph, Layout};
use wayfold_formats::Map;

use crate::words::{counted, number};

/// Whether one vehicle can drive a layout on a map.
pub struct Review<'a> {
    pub(super) map: &'a Map,
    pub(super) layout: &'a Layout,
    pub(super) robot: &'a Robot,
    vehicle_type: usize,
    faults: Vec<Fault>,
}

impl<'a> Review<'a> {
    /// Judges the lanes of one of the layout's vehicle types, for a robot of that type.
    pub fn new(
        map: &'a Map,
        robot: &'a Robot,
        layout: &'a Layout,
        vehicle_type: usize,
    ) -> Result<Self, HasTrailers> {
        let faults = LaneGraph::new(&Site::from(map), robot, layout, vehicle_type)?.faults();
        Ok(Self { map, layout, robot, vehicle_type, faults })
    }

    /// All that is wrong.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// For a person, with the first faults.
    pub fn summary(&self) -> String {
        const MOST_SHOWN: usize = 20;
        let kind = self.layout.vehicle_types[self.vehicle_type].to_string();
        let whose = if kind.is_empty() { kind } else { format!(" for {kind:?}") };
        let edges = counted(
            self.layout.lanes.iter().filter(|it| it.access_of(self.vehicle_type).is_some()).count(),
            "edge",
        );
        if self.faults.is_empty() {
            return format!(
                "The layout is fine{whose}: the body is clear on {edges}, and in every turn that they allow."
            );
        }
        let mut text =
            format!("The layout fails{whose}, with {} on {edges}.", counted(self.faults.len(), "fault"));
        text.extend(self.faults.iter().take(MOST_SHOWN).map(|fault| format!("\n{}.", self.reason(fault))));
        text + if self.faults.len() > MOST_SHOWN { "\nThe JSON lists them all." } else { "" }
    }

    /// As one line of JSON.
    pub fn json(&self) -> String {
        let record = |fault: &Fault| {
            let (rule, lanes) = match fault {
                Fault::Lane { lane, violation } => (violation.rule.as_str(), vec![*lane]),
                Fault::Unproved { lane } => ("unproved", vec![*lane]),
                Fault::TooFast { lane, .. } => ("speed_zone", vec![*lane]),
                Fault::Turn { lanes, .. } => ("turn", lanes.to_vec()),
                Fault::DeadEnd { lane } => ("dead_end", vec![*lane]),
                Fault::Unjoined { .. } => ("unjoined", Vec::new()),
            };
            let edges = Vec::from_iter(lanes.into_iter().map(|lane| &self.layout.lanes[lane].id));
            let at = <[f64; 2]>::from(self.map.coordinates.to_map(self.place(fault)));
            json!({ "rule": rule, "edges": edges, "at": at, "reason": self.reason(fault) })
        };
        json!({
            "version": 1,
            "vehicle_type": self.layout.vehicle_types[self.vehicle_type].to_string(),
            "status": if self.faults.is_empty() { "ok" } else { "violation" },
            "faults": Vec::from_iter(self.faults.iter().map(record)),
        })
        .to_string()
    }

    pub(super) fn place(&self, fault: &Fault) -> Point {
        let Layout { lanes, nodes, stations, .. } = self.layout;
        match *fault {
            Fault::Lane { violation, .. } | Fault::Turn { violation, .. } => violation.pose.position,
            Fault::TooFast { lane, .. } | Fault::Unproved { lane } => lanes[lane].start_pose().position,
            Fault::DeadEnd { lane } => lanes[lane].end_pose().position,
            Fault::Unjoined { station, .. } => nodes[stations[station].nodes[0]].position,
        }
    }

    fn reason(&self, fault: &Fault) -> String {
        let (Layout { lanes, nodes, stations, .. }, at) =
            (self.layout, self.map.coordinates.in_words(self.place(fault)));
        let node_after = |lane: usize| &nodes[lanes[lane].ends[1]].id;
        match *fault {
            Fault::Lane { lane, violation } => {
                format!("On the edge {:?}, at {at}: {violation}", lanes[lane].id)
            }
            Fault::Unproved { lane } => {
                format!("The trailers can enter the edge {:?} in too many ways to follow", lanes[lane].id)
            }
            Fault::TooFast { lane, limit } => {
                format!(
                    "The edge {:?} allows more than the {} m/s of a speed zone",
                    lanes[lane].id,
                    number(limit, 3)
                )
            }
            Fault::Turn { lanes: [from, to], violation } => {
                let (node, from, to) = (node_after(from), &lanes[from].id, &lanes[to].id);
                format!("In the turn at the node {node:?}, from the edge {from:?} to {to:?}: {violation}")
            }
            Fault::DeadEnd { lane } => {
                format!(
                    "At the node {:?}, the vehicle can turn from the edge {:?} into no other",
                    node_after(lane),
                    lanes[lane].id
                )
            }
            Fault::Unjoined { station, other, is_reached } => {
                let relation = if is_reached { "has no way on to" } else { "cannot be reached from" };
                format!("The station {:?} {relation} {:?}", stations[station].name, stations[other].name)
            }
        }
    }
}
