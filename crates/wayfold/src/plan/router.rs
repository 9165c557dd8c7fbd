//! A planner whose stops are in the coordinates of the map's file.

use std::ops::ControlFlow;
use std::time::Duration;

use grid_planner::{
    Blockage, Docking, DrivePlanner, Method, PlanError, Planner, Point, RadiusError, Robot, Smoothing, Stop,
    WaveCell, Work,
};
use wayfold_formats::{Map, Query};

use super::any_planner::AnyPlanner;
use super::blame::Blame;
use super::explain::Explainer;
use super::outcome::Outcome;
use crate::words::stop_name;

/// In metres. A profile has a row for each, so this bounds the size of an answer.
const LONGEST_DRIVE: f64 = 1e5;
const LONGEST_STRAIGHT: f64 = 1e3;

/// A stop is not on the map, or a trip is too long. The query is bad input, and not a failure to plan.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct BadStops(String);

/// Plans for one robot on one map, which it shares and does not borrow. Stops are given in the map's own coordinates.
/// Clones share their work.
#[derive(Clone)]
pub struct Router {
    pub(super) map: Map,
    pub(super) planner: AnyPlanner,
    blame: Blame,
    clock: fn() -> Duration,
}

impl Router {
    /// A router for a disc of this radius, in metres or on a grid in cells; 0 is a point.
    pub fn new(map: &Map, radius: f64, method: Method) -> Result<Self, RadiusError> {
        Ok(Self::of_disc(map, Planner::new(&map.field, radius)?.with_method(method), radius))
    }

    /// A router whose routes this robot can drive, with their speeds.
    pub fn for_robot(map: &Map, robot: &Robot, method: Method, smoothing: Smoothing) -> Self {
        Self::of_body(map, DrivePlanner::on(map.into(), robot).with_method(method), robot, smoothing)
    }

    pub(super) fn of_disc(map: &Map, planner: Planner, radius: f64) -> Self {
        Self::with(map, AnyPlanner::Disc { planner: Box::new(planner), radius })
    }

    pub(super) fn of_body(map: &Map, planner: DrivePlanner, robot: &Robot, smoothing: Smoothing) -> Self {
        let planner = Box::new(planner.with_smoothing(smoothing));
        Self::with(map, AnyPlanner::Body { planner, robot: robot.clone().into(), smoothing })
    }

    fn with(map: &Map, planner: AnyPlanner) -> Self {
        Self { map: map.clone(), planner, blame: Blame::new(map), clock: || Duration::ZERO }
    }

    /// The same router, which times its work by `clock`: the time since any fixed moment. Without one, all times are 0.
    #[must_use]
    pub fn with_clock(self, clock: fn() -> Duration) -> Self {
        Self { clock, ..self }
    }

    /// The same router with its planner's options set, such as a [tolerance](Planner::with_tolerance), a budget or
    /// threads. A router for a robot with a body has none, and stays as it is.
    #[must_use]
    pub fn with_planner(self, adjust: impl FnOnce(Planner) -> Planner) -> Self {
        let planner = match self.planner {
            AnyPlanner::Disc { planner, radius } => {
                AnyPlanner::Disc { planner: Box::new(adjust(*planner)), radius }
            }
            body => body,
        };
        Self { planner, ..self }
    }

    /// The same for a router for a robot with a body, such as its
    /// [preferred clearance](DrivePlanner::with_preferred_clearance).
    #[must_use]
    pub fn with_drive_planner(self, adjust: impl FnOnce(DrivePlanner) -> DrivePlanner) -> Self {
        let planner = match self.planner {
            AnyPlanner::Body { planner, robot, smoothing } => {
                AnyPlanner::Body { planner: Box::new(adjust(*planner)), robot, smoothing }
            }
            disc => disc,
        };
        Self { planner, ..self }
    }

    /// The same router, which tells `observer` now and then how far long work has come, and stops that work if it breaks.
    #[must_use]
    pub fn with_observer(self, observer: impl Fn(Work) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        match self.robot() {
            Some(_) => self.with_drive_planner(|planner| planner.with_observer(observer)),
            None => self.with_planner(|planner| planner.with_observer(observer)),
        }
    }

    /// The map that it plans on.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// Does the work that many queries share, and tells how long it took. Answers are the same without it.
    pub fn prepare(&mut self) -> Duration {
        let start = (self.clock)();
        self.planner.prepare();
        self.blame.prepares = true;
        (self.clock)().saturating_sub(start)
    }

    /// Plans from the first stop, through any between, to the last. If the way is closed, it finds out where.
    pub fn plan(&self, stops: &[Point]) -> Result<Outcome, BadStops> {
        self.plan_stops(&stops.iter().map(|&position| Stop { position, heading: None }).collect::<Vec<_>>())
    }

    /// The same with headings, in radians against the map's own axes. A disc has no use for them.
    pub fn plan_stops(&self, stops: &[Stop]) -> Result<Outcome, BadStops> {
        self.plan_docking(stops, Docking::default())
    }

    /// The same with a straight departure or approach, or a tolerance at the goal. A disc has no use for them either.
    pub fn plan_docking(&self, stops: &[Stop], docking: Docking) -> Result<Outcome, BadStops> {
        self.check_docking(docking)?;
        let outcome = self.answer(&self.locate(stops)?, docking, Diagnosis::Full);
        match outcome.result {
            Err(error @ PlanError::TooManyCells(_)) => Err(BadStops(error.to_string())),
            _ => Ok(outcome),
        }
    }

    /// The cells, zones and values of the wave on the leg that is closed, or else the first, for a picture.
    pub(super) fn wave_cells(&self, outcome: &Outcome) -> Vec<WaveCell> {
        let leg = match outcome.result {
            Err(PlanError::NoRoute { stop } | PlanError::NoDrivableRoute { stop }) => stop,
            _ => 0,
        };
        let stop = |i| Some(Stop { position: *outcome.stops.get(i)?, heading: outcome.headings[i] });
        stop(leg).zip(stop(leg + 1)).map_or(Vec::new(), |(from, to)| self.planner.wave_cells(from, to))
    }

    /// The robot, unless it is a plain disc.
    pub fn robot(&self) -> Option<&Robot> {
        self.planner.robot()
    }

    /// A query's ends on the field's plane, and its straights.
    pub(super) fn locate_query(&self, query: &Query) -> Result<([Stop; 2], Docking), BadStops> {
        let docking =
            Docking { depart: query.straights[0], approach: query.straights[1], ..Docking::default() };
        let ends = [(query.from, query.headings[0]), (query.to, query.headings[1])];
        self.check_docking(docking)?;
        let ends = self.locate(&ends.map(|(position, heading)| Stop { position, heading }))?;
        Ok(([ends[0], ends[1]], docking))
    }

    fn check_docking(&self, docking: Docking) -> Result<(), BadStops> {
        for (name, travel) in [("departure", docking.depart), ("approach", docking.approach)] {
            let problem = match self.robot() {
                Some(robot) if travel < 0.0 && !robot.may_reverse() => {
                    "is in reverse, but the robot may not reverse"
                }
                Some(_) if !(0.0..=LONGEST_STRAIGHT).contains(&travel.abs()) => {
                    "is longer than the limit of 1000 m"
                }
                _ => continue,
            };
            return Err(BadStops(format!("the {name} of {travel} m {problem}")));
        }
        Ok(())
    }

    /// The stops on the field's plane.
    pub(super) fn locate(&self, stops: &[Stop]) -> Result<Vec<Stop>, BadStops> {
        let Map { field, coordinates, .. } = &self.map;
        let locate = |(stop, &Stop { position: place, heading }): (usize, &Stop)| {
            let position =
                coordinates.to_plane(place).filter(|&point| field.covers(point)).ok_or_else(|| {
                    let (name, extent) = (stop_name(stop, stops.len()), coordinates.extent_in_words(field));
                    BadStops(format!("{name} {},{} is outside the map, {extent}", place.x, place.y))
                })?;
            Ok(Stop { position, heading: heading.map(|typed| coordinates.heading_to_plane(position, typed)) })
        };
        let stops: Vec<_> = stops.iter().enumerate().map(locate).collect::<Result<_, _>>()?;
        let span: f64 = stops.array_windows().map(|[a, b]| (b.position - a.position).norm()).sum();
        if self.robot().is_some() && span > LONGEST_DRIVE {
            let (span, limit) = (span / 1e3, LONGEST_DRIVE / 1e3);
            return Err(BadStops(format!(
                "the trip is {span:.1} km; the limit for a robot's file is {limit} km"
            )));
        }
        Ok(stops)
    }

    /// What some work gives, and the microseconds that it takes.
    pub(super) fn timing<T>(&self, work: impl FnOnce() -> T) -> (T, f64) {
        let (start, result) = ((self.clock)(), work());
        (result, (self.clock)().saturating_sub(start).as_nanos() as f64 / 1e3)
    }

    pub(super) fn answer(&self, stops: &[Stop], docking: Docking, diagnosis: Diagnosis) -> Outcome {
        let (result, query_us) = self.timing(|| self.planner.route(stops, docking));

        let (error, blockage) = match (result.as_ref().err(), diagnosis) {
            (Some(&PlanError::NoRoute { stop }), Diagnosis::Full) => {
                let (stop, blockage) = self.tightest_blockage(stops, stop).unzip();
                (stop.map(|stop| PlanError::NoRoute { stop }), blockage)
            }
            _ => (None, None),
        };
        let result = error.map_or(result, Err);
        let explainer = Explainer { map: &self.map, planner: &self.planner, stops, blame: &self.blame };
        let failure = result.as_ref().err().map(|error| explainer.explain(error, blockage));
        let outline_stray = result.as_ref().ok().and_then(|route| self.planner.outline_stray(route));
        let (stops, headings) = stops.iter().map(|stop| (stop.position, stop.heading)).unzip();
        Outcome {
            stops,
            headings,
            result,
            failure,
            blockage,
            query_us,
            outline_stray,
            follows_drawing: false,
        }
    }

    /// Looks at the later legs too, so that the largest robot it names can make the whole trip.
    fn tightest_blockage(&self, stops: &[Stop], first_leg: usize) -> Option<(usize, Blockage)> {
        let width = |blockage: &Blockage| if let Blockage::Gap(gap) = blockage { gap.width() } else { -1.0 };
        let legs = stops.windows(2).enumerate().skip(first_leg);
        legs.filter_map(|(leg, ends)| Some((leg, self.planner.blockage(ends[0], ends[1])?)))
            .min_by(|(_, a), (_, b)| width(a).total_cmp(&width(b)))
    }
}

/// How much is spent on finding where a way is closed.
#[derive(Clone, Copy)]
pub(super) enum Diagnosis {
    /// Nothing.
    Brief,
    /// A pass over the map, to find the gap.
    Full,
}
