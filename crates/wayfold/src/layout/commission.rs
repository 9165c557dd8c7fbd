//! A layout that was asked for, or why there is none, in words and as JSON.

use grid_planner::Site;
use serde_json::json;
use wayfold_fleet::{Brief, Cause, Layout, LayoutError, Unjoined, lay_out};
use wayfold_formats::Map;

use crate::plan::{Method, Router, Smoothing, Stop};
use crate::words::{counted, number};

/// A layout that was asked for, or the stations that cannot be joined.
pub struct Commission<'a> {
    pub(super) map: &'a Map,
    pub(super) brief: &'a Brief,
    pub(super) result: Result<Layout, Vec<(Unjoined, String)>>,
}

impl<'a> Commission<'a> {
    /// Makes the layout. Stations that cannot be joined are no error here, but part of the answer.
    pub fn new(map: &'a Map, brief: &'a Brief) -> Result<Self, LayoutError> {
        let result = match lay_out(&Site::from(map), brief) {
            Err(LayoutError::Unjoined(all)) => Err(explained(map, brief, all)),
            other => Ok(other?),
        };
        Ok(Self { map, brief, result })
    }

    /// One whose stations are known not to be joined.
    pub(crate) fn failed(map: &'a Map, brief: &'a Brief, unjoined: Vec<Unjoined>) -> Self {
        Self { map, brief, result: Err(explained(map, brief, unjoined)) }
    }

    /// The layout, if every station is joined.
    pub fn layout(&self) -> Option<&Layout> {
        self.result.as_ref().ok()
    }

    /// For a person.
    pub fn summary(&self) -> String {
        let layout = match &self.result {
            Ok(layout) => layout,
            Err(unjoined) => {
                let lines = unjoined.iter().map(|(it, reason)| {
                    let (station, vehicle) =
                        (&self.brief.stations[it.station].name, &self.brief.vehicles[it.vehicle].kind);
                    format!("\nThe station {station:?} cannot be joined for {vehicle}: {reason}")
                });
                return lines.fold("There is no layout.".to_owned(), |text, line| text + &line);
            }
        };
        let (waiting, wanted) = (waiting_places(layout), self.brief.waiting_places);
        let lay_bys = match counted(waiting, "waiting place") {
            _ if wanted == 0 => String::new(),
            _ if self.brief.vehicles.iter().any(|it| !it.robot.trailers().is_empty()) => {
                "\nNo waiting places are made where a vehicle has trailers.".to_owned()
            }
            _ if waiting == 0 => "\nThere is no room for a waiting place.".to_owned(),
            places => format!("\nThere is room for {}{places}.", if waiting < wanted { "only " } else { "" }),
        };
        format!(
            "Joined {} by {} and {}: {} m of lane, of which {} m is single.{lay_bys}",
            counted(layout.stations.len(), "station"),
            counted(layout.nodes.len(), "node"),
            counted(layout.lanes.len(), "edge"),
            number(length(layout, false), 0),
            number(length(layout, true), 0),
        )
    }

    /// As one line of JSON.
    pub fn json(&self) -> String {
        let record = |(it, reason): &(Unjoined, String)| {
            let vehicle = self.brief.vehicles[it.vehicle].kind.to_string();
            json!({ "station": self.brief.stations[it.station].name, "vehicle_type": vehicle, "reason": reason })
        };
        match &self.result {
            Err(unjoined) => json!({ "version": 1, "status": "unjoined", "unjoined": Vec::from_iter(unjoined.iter().map(record)) }),
            Ok(layout) => json!({
                "version": 1,
                "status": "joined",
                "stations": layout.stations.len(),
                "nodes": layout.nodes.len(),
                "edges": layout.lanes.len(),
                "length": length(layout, false),
                "single_length": length(layout, true),
                "waiting_places": waiting_places(layout),
                "origin": self.map.coordinates.origin().map(<[f64; 2]>::from),
            }),
        }
        .to_string()
    }
}

fn length(layout: &Layout, is_single_only: bool) -> f64 {
    let lanes = layout.lanes.iter().filter(|lane| !is_single_only || lane.single_lane.is_some());
    lanes.fold(0.0, |sum, lane| sum + lane.length())
}

fn waiting_places(layout: &Layout) -> usize {
    layout.nodes.iter().filter(|node| node.is_waiting_place).count()
}

/// Each with its reason. The planner finds the gap or the nearest free place, as it does for a route.
fn explained(map: &Map, brief: &Brief, unjoined: Vec<Unjoined>) -> Vec<(Unjoined, String)> {
    let routers: Vec<_> = brief
        .vehicles
        .iter()
        .map(|it| Router::for_robot(map, &it.robot, Method::default(), Smoothing::default()))
        .collect();
    let stop = |station: usize| {
        let (pose, coordinates) = (brief.stations[station].pose, &map.coordinates);
        Stop {
            position: coordinates.to_map(pose.position),
            heading: Some(coordinates.heading_to_map(pose.position, pose.heading)),
        }
    };
    let reason = |Unjoined { station, vehicle, cause }| {
        let why = |stops: [usize; 2], otherwise: &str| {
            let outcome = routers[vehicle].plan_stops(&stops.map(stop)).ok();
            outcome.and_then(|it| Some(it.failure()?.reason.clone())).unwrap_or_else(|| otherwise.to_owned())
        };
        let straight =
            |name: &str, travel: f64| match travel < 0.0 && !brief.vehicles[vehicle].robot.may_reverse() {
                true => format!("its {name} is in reverse, but the vehicle may not reverse"),
                false => format!(
                    "its straight {name} of {} m is blocked, or against a one-way zone",
                    number(travel, 3)
                ),
            };
        let (name, no_lane) =
            (|other: usize| &brief.stations[other].name, "no lane fits its straights and turns");
        match cause {
            Cause::Blocked => {
                format!("the vehicle does not fit there. {}", why([station; 2], "It lacks its margin."))
            }
            Cause::Approach(travel) => straight("approach", travel),
            Cause::Departure(travel) => straight("departure", travel),
            Cause::NoWayFrom(other) => {
                format!("it cannot be reached from {:?}: {}", name(other), why([other, station], no_lane))
            }
            Cause::NoWayTo(other) => {
                format!("it has no way on to {:?}: {}", name(other), why([station, other], no_lane))
            }
        }
    };
    unjoined.into_iter().map(|it| (it, reason(it))).collect()
}
