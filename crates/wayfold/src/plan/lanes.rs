//! Plans along the lanes of a layout.

use std::cell::OnceCell;

use grid_planner::{PlanError, Site, Stop};
use wayfold_fleet::{HasTrailers, LaneGraph, Layout, Terminal, Trip};
use wayfold_formats::{Cause, Failure};

use super::outcome::Outcome;
use super::router::{BadStops, Router};
use crate::words::{counted, size};

/// In metres: how far a place may be typed from its node.
const NODE_TOLERANCE: f64 = 0.05;

/// Where a trip on a layout starts or ends.
#[derive(Clone, Debug, PartialEq)]
pub enum LaneStop {
    /// The name of a station, or else the id of a node.
    Named(String),
    /// The place of a node, in the map's own coordinates.
    At(Stop),
}

/// A trip on a layout cannot be asked for.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LaneError {
    /// A stop is not on the map.
    #[error(transparent)]
    Stops(#[from] BadStops),
    /// The layout has nothing of this name.
    #[error("the layout has no station or node {0:?}")]
    Unknown(String),
    /// A stop is at no node. It holds the sentence that says where the nearest is.
    #[error("{0}")]
    OffLanes(String),
    /// The router is for a disc.
    #[error("a route on a layout needs a robot")]
    NoRobot,
    /// The robot tows, and can reverse or turn on the spot.
    #[error(transparent)]
    Trailers(#[from] HasTrailers),
}

impl Router {
    /// The quickest route on those lanes of a vehicle type that the robot can drive, and the lanes that it takes.
    pub fn plan_on_lanes(
        &self,
        layout: &Layout,
        vehicle_type: usize,
        ends: &[LaneStop; 2],
    ) -> Result<(Outcome, Option<Trip>), LaneError> {
        LaneRouter::new(self, &Site::from(&self.map), layout, vehicle_type)?.plan(ends)
    }
}

/// Plans many trips on one layout, which it checks only once.
pub struct LaneRouter<'a> {
    router: &'a Router,
    layout: &'a Layout,
    graph: LaneGraph<'a>,
    fault_count: OnceCell<usize>,
}

impl<'a> LaneRouter<'a> {
    /// `site` is that of the router's map.
    pub fn new(
        router: &'a Router,
        site: &'a Site,
        layout: &'a Layout,
        vehicle_type: usize,
    ) -> Result<Self, LaneError> {
        let graph = LaneGraph::new(site, router.robot().ok_or(LaneError::NoRobot)?, layout, vehicle_type)?;
        Ok(Self { router, layout, graph, fault_count: OnceCell::new() })
    }

    /// As [`Router::plan_on_lanes`].
    pub fn plan(&self, ends: &[LaneStop; 2]) -> Result<(Outcome, Option<Trip>), LaneError> {
        let Self { router, layout, graph, .. } = self;
        let terminals = [router.terminal(layout, &ends[0])?, router.terminal(layout, &ends[1])?];
        let (trip, query_us) = router.timing(|| graph.trip(&terminals[0], &terminals[1]));
        let failure = trip.is_none().then(|| {
            let hint = match *self.fault_count.get_or_init(|| graph.faults().len()) {
                0 => String::new(),
                count => format!("; `wayfold check` finds {} in the layout", counted(count, "fault")),
            };
            Failure {
                reason: format!("no lanes that the robot can drive lead there{hint}"),
                stop: 0,
                cause: Cause::Closed {},
            }
        });
        let mut nodes = terminals.each_ref().map(|it| it.nodes[0]);
        if let Some(Trip { start, lanes, .. }) = &trip {
            nodes = [*start, lanes.last().map_or(*start, |last| layout.lanes[last.0].ends[1])];
        }
        let outcome = Outcome {
            stops: nodes.map(|node| layout.nodes[node].position).to_vec(),
            headings: terminals.map(|it| it.heading).to_vec(),
            result: trip.as_ref().map(|trip| trip.route.clone()).ok_or(PlanError::NoRoute { stop: 0 }),
            failure,
            blockage: None,
            query_us,
            outline_stray: None,
            follows_drawing: trip.iter().flat_map(|it| &it.lanes).any(|it| layout.lanes[it.0].is_sampled),
        };
        Ok((outcome, trip))
    }
}

impl Router {
    fn terminal(&self, layout: &Layout, stop: &LaneStop) -> Result<Terminal, LaneError> {
        let typed = match stop {
            LaneStop::At(typed) => typed,
            LaneStop::Named(name) => {
                let station = layout.stations.iter().find(|it| it.name == *name).map(Terminal::from);
                let node = || {
                    layout
                        .nodes
                        .iter()
                        .position(|it| it.id == *name)
                        .map(|it| Terminal { nodes: vec![it], heading: None })
                };
                return station.or_else(node).ok_or_else(|| LaneError::Unknown(name.clone()));
            }
        };
        let Stop { position, heading } = self.locate(&[*typed])?[0];
        let distance = |node: &usize| (layout.nodes[*node].position - position).norm();
        let nearest = (0..layout.nodes.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(least) = nearest.as_ref().map(distance).filter(|&least| least <= NODE_TOLERANCE) {
            // The two directions of a single lane may each have a node there.
            return Ok(Terminal {
                nodes: (0..layout.nodes.len()).filter(|it| distance(it) < least + 2e-3).collect(),
                heading,
            });
        }
        let hint = nearest.map(|it| {
            let (node, away) =
                (&layout.nodes[it], size((distance(&it) * 100.0).round() / 100.0, self.map.is_grid));
            format!(
                "; the nearest is {:?}, {away} away at {}",
                node.id,
                self.map.coordinates.in_words(node.position)
            )
        });
        let place = self.map.coordinates.in_words(position);
        Err(LaneError::OffLanes(format!("{place} is at no node of the layout{}", hint.unwrap_or_default())))
    }
}
