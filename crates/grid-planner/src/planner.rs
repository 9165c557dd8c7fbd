//! The planner: checks the stops, hands each leg to a method, and draws the result.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::Arc;

use wayfold_geom::{Point, Route};
use wayfold_map::Field;

use crate::cache::{Cache, Methods};
use crate::effort::{Effort, Meter, Stopped};
use crate::inflated::Inflated;
use crate::shortest::{End, LazyGraph, MOST_LABELLED, Meshed, is_small, pays_to_prepare, trips_of_table};
use crate::zones::Grid;
use crate::{
    Blockage, Distances, Method, PlanError, RadiusError, WaveCell, WaveCosts, Work, quadtree, taut, wave,
};

/// The global planner for a point or a disc of one size, on one field.
///
/// It shares the field and borrows nothing, so it can be stored or sent to another thread. Threads and clones share
/// what it has computed. The robot may touch obstacles, so its radius should include the margin that it needs.
#[doc(alias = "global planner", alias = "visibility graph", alias = "any-angle")]
#[derive(Clone)]
#[doc(alias = "inflation", alias = "inflation_radius")]
pub struct Planner {
    pub(crate) inflated: Inflated,
    methods: Arc<Methods>,
    method: Method,
    tolerance: f64,
    effort: Effort,
}

/// A place where the robot fits, in the field's coordinates.
struct CheckedStop {
    at: Point,
    end: End,
}

impl Planner {
    /// A planner for a disc of this radius, or for a point if it is 0. Nothing is built until it is needed.
    pub fn new(field: &Field, radius: f64) -> Result<Self, RadiusError> {
        Ok(Self::with_cache(field, Cache::new(field, radius)?))
    }

    pub(crate) fn with_cache(field: &Field, Cache { inflation, methods }: Cache) -> Self {
        Self {
            inflated: Inflated::new(field, inflation),
            methods,
            method: Method::default(),
            tolerance: 0.0,
            effort: Effort::default(),
        }
    }

    /// The same planner with another method.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Lets [`Method::Shortest`] return a route that is longer than the shortest by at most this share, such as 0.02,
    /// which it finds with far less search. A share that is negative or not a number counts as 0.
    #[must_use]
    pub fn with_tolerance(self, share: f64) -> Self {
        /// Beyond this a search is no quicker.
        const MOST: f64 = 1e3;
        Self { tolerance: if share > 0.0 { share.min(MOST) } else { 0.0 }, ..self }
    }

    /// Ends a query with [`PlanError::Stopped`] once its search has made this many expansions. What it has worked out
    /// is kept, so another try gets as far much sooner. Queries on a small prepared field need no budget, and use none.
    #[must_use]
    #[doc(alias = "PlannerTerminationCondition")]
    pub fn with_budget(self, expansions: usize) -> Self {
        Self { effort: Effort { budget: expansions, ..self.effort }, ..self }
    }

    /// Tells `observer` now and then how far long work has come. If it breaks, a query ends with
    /// [`PlanError::Stopped`], and preparing just ends. It must not plan.
    #[must_use]
    pub fn with_observer(self, observer: impl Fn(Work) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { effort: Effort { observer: Some(Arc::new(observer)), ..self.effort }, ..self }
    }

    /// Shares the preparing of a large field, and tables of distances, among this many threads.
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        Self { effort: Effort { threads, ..self.effort }, ..self }
    }

    pub(crate) fn with_effort(self, effort: &Effort) -> Self {
        Self { effort: effort.clone(), ..self }
    }

    /// Does the work that queries share, which makes each of them far quicker. It pays from some tens of queries that
    /// cross the field. Routes are as short without it.
    #[doc(alias = "roadmap", alias = "PRM")]
    pub fn prepare(&mut self) {
        // Stopping early leaves all that is done to the queries.
        let _ = match self.method {
            Method::Shortest => self.prepare_shortest(MOST_LABELLED),
            Method::Wave(_) => self.grid().prepare(&self.inflated, &self.effort),
            Method::Quadtree => Ok(()),
        };
    }

    /// Prepares as if hub labels were too large, so that tests reach the meshed A* on small fields.
    #[doc(hidden)]
    pub fn prepare_without_labels(&mut self) {
        let _ = self.prepare_shortest(0);
    }

    /// Whether to prepare for these trips. It plans a few of them to find out, and keeps the tangents that it finds.
    /// If the budget or the observer stops one, the answer is no.
    pub fn pays_to_prepare(&self, trips: impl ExactSizeIterator<Item = [Point; 2]>) -> bool {
        self.pays_to_prepare_radii(trips, 1)
    }

    /// The same where several planners like this one would be prepared together.
    pub(crate) fn pays_to_prepare_radii(
        &self,
        trips: impl Iterator<Item = [Point; 2]>,
        radii: usize,
    ) -> bool {
        let field = &self.inflated.field;
        let trips = trips.filter(|trip| trip.iter().all(|&end| field.covers(end)));
        let trips: Vec<_> = trips.map(|trip| trip.map(|end| field.frame().to_field(end))).collect();
        // The other methods find their cells as cheaply when a query first needs them.
        self.method == Method::Shortest && self.pays_for(&trips, 1.0 + self.tolerance, radii)
    }

    fn pays_for(&self, trips: &[[Point; 2]], weight: f64, radii: usize) -> bool {
        !self.is_prepared()
            && pays_to_prepare(self.lazy().of(&self.inflated), trips, weight, radii, &self.effort)
                .unwrap_or(false)
    }

    fn is_prepared(&self) -> bool {
        self.meshed().is_some() || self.lazy().is_prepared()
    }

    fn prepare_shortest(&self, most_labelled: usize) -> Result<(), Stopped> {
        let inflated = &self.inflated;
        if self.is_prepared() {
            return Ok(());
        }
        match is_small(inflated)
            .then(|| Meshed::new(inflated, most_labelled, &self.effort))
            .transpose()?
            .flatten()
        {
            Some(meshed) => drop(self.methods.meshed.set(meshed)),
            None => self.lazy().of(inflated).prepare(&self.effort)?,
        }
        Ok(())
    }

    /// The route from one place to another.
    pub fn route(&self, from: Point, to: Point) -> Result<Route, PlanError> {
        self.leg(0, &self.stop(0, from)?, &self.stop(1, to)?, &mut self.effort.meter())
    }

    /// The route from the first stop through the others in order. It may turn sharply at a stop.
    pub fn route_through(&self, stops: &[Point]) -> Result<Route, PlanError> {
        if let &[from, to] = stops {
            return self.route(from, to);
        }
        let (stops, mut route, mut meter) = (self.stops(stops)?, Route::default(), self.effort.meter());
        for (stop, [from, to]) in stops.array_windows().enumerate() {
            route.append(self.leg(stop, from, to, &mut meter)?);
        }
        Ok(route)
    }

    /// The length of the shortest route between each two places, whatever the method and the tolerance. It costs about
    /// one search for each place, and prepares the field if that pays. The budget is for each of those searches.
    pub fn distances(&self, places: &[Point]) -> Result<Distances, PlanError> {
        let (inflated, ends) =
            (&self.inflated, Vec::from_iter(self.stops(places)?.iter().map(|stop| stop.end)));
        let places: Vec<_> = ends.iter().map(|end| end.at).collect();
        if self.pays_for(&trips_of_table(&places), 1.0, 1) {
            self.prepare_shortest(MOST_LABELLED)?;
        }
        let rows = match self.meshed() {
            Some(meshed) => meshed.table(inflated, &ends, &self.effort)?,
            None => self.lazy().of(inflated).table(&places, &self.effort)?,
        };
        Ok(Distances::new(rows, self.inflated.field.frame().scale()))
    }

    /// What keeps the robot from getting between two places, at the cost of one pass over the field.
    /// `None` if nothing does, or if it does not fit at one of them.
    pub fn blockage(&self, from: Point, to: Point) -> Option<Blockage> {
        self.inflated.blockage(self.stop(0, from).ok()?.end.at, self.stop(1, to).ok()?.end.at)
    }

    /// The largest cells, with the zones and values of the wave from `from`, whatever the method.
    /// Empty if the robot does not fit at both places.
    pub fn wave_cells(&self, from: Point, to: Point) -> Vec<WaveCell> {
        let (Ok(from), Ok(to)) = (self.stop(0, from), self.stop(1, to)) else { return Vec::new() };
        let costs = if let Method::Wave(costs) = self.method { costs } else { WaveCosts::Metric };
        wave::overview(&self.inflated, costs, from.end.at, to.end.at)
    }

    fn stops(&self, places: &[Point]) -> Result<Vec<CheckedStop>, PlanError> {
        places.iter().enumerate().map(|(i, &at)| self.stop(i, at)).collect()
    }

    fn stop(&self, stop: usize, place: Point) -> Result<CheckedStop, PlanError> {
        let at = self.inflated.field.frame().to_field(place);
        if let Some(end) = self.meshed().and_then(|meshed| meshed.in_the_open(&self.inflated, at)) {
            return Ok(CheckedStop { at, end });
        }
        if !self.inflated.field.covers(place) {
            return Err(PlanError::OutsideMap { stop, at: place });
        }
        match self.inflated.free_place(at) {
            Ok(free_place) => Ok(CheckedStop { at, end: End::at(free_place) }),
            Err(obstruction) => Err(PlanError::Blocked { stop, at: place, obstruction }),
        }
    }

    fn leg(
        &self,
        stop: usize,
        from: &CheckedStop,
        to: &CheckedStop,
        meter: &mut Meter,
    ) -> Result<Route, PlanError> {
        let (inflated, ends) = (&self.inflated, [from.end.at, to.end.at]);
        let draw = |contacts: &[_]| taut::route(&inflated.field, inflated.radius, from.at, contacts, to.at);
        let contacts = match (self.method, self.meshed()) {
            (Method::Shortest, Some(meshed)) => {
                return meshed
                    .with_contacts(inflated, from.end, to.end, |contacts, _| draw(contacts))
                    .ok_or(PlanError::NoRoute { stop });
            }
            (Method::Shortest, None) => {
                self.lazy().of(inflated).contacts(ends, 1.0 + self.tolerance, meter)?
            }
            (Method::Wave(costs), _) => wave::contacts(inflated, self.grid(), costs, ends, meter)?,
            (Method::Quadtree, _) => match quadtree::contacts(inflated, self.grid(), ends, meter)? {
                None => {
                    let contacts = wave::contacts(inflated, self.grid(), WaveCosts::Unit, ends, meter)?;
                    let mut route = draw(&contacts.ok_or(PlanError::NoRoute { stop })?);
                    route.is_fallback = true;
                    return Ok(route);
                }
                found => found,
            },
        };
        contacts.map(|contacts| draw(&contacts)).ok_or(PlanError::NoRoute { stop })
    }

    fn meshed(&self) -> Option<&Meshed> {
        self.methods.meshed.get()
    }

    fn lazy(&self) -> &LazyGraph {
        self.methods.lazy.get_or_init(|| LazyGraph::new(&self.inflated.walls))
    }

    fn grid(&self) -> &Grid {
        self.methods.grid.get_or_init(|| Grid::new(&self.inflated))
    }
}

impl std::fmt::Debug for Planner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let radius = self.inflated.radius * self.inflated.field.frame().scale();
        formatter
            .debug_struct("Planner")
            .field("radius", &radius)
            .field("method", &self.method)
            .finish_non_exhaustive()
    }
}
