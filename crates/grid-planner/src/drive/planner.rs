//! The planner for a vehicle: its options, and its queries.

use std::ops::ControlFlow;
use std::sync::Arc;

use wayfold_control::Robot;
use wayfold_geom::{Point, Pose, Route, Segment};
use wayfold_map::{Field, OneWayZone, SpeedZone};

use super::budget::{Budget, Planning};
use super::context::Context;
use super::discs::Discs;
use super::query::Query;
use super::trip::{Docking, Stop};
use super::vehicle::Vehicle;
use crate::effort::Effort;
use crate::pool::PlannerPool;
use crate::{Blockage, Method, PlanError, Site, Smoothing, WaveCell, Work};

/// Plans routes that one vehicle can drive on one site, with a corridor and speeds.
///
/// It shares the site and borrows nothing, so it can be stored or sent to another thread. Threads and clones share what
/// it has computed.
#[doc(alias = "Hybrid A*", alias = "Smac", alias = "Reeds-Shepp", alias = "kinodynamic")]
#[derive(Clone)]
pub struct DrivePlanner {
    context: Arc<Context>,
    discs: Arc<Discs>,
    method: Method,
    pool: PlannerPool,
    effort: Effort,
}

impl DrivePlanner {
    /// Nothing is built until it is needed.
    pub fn new(field: &Field, robot: &Robot) -> Self {
        Self::on(Site::new(field), robot)
    }

    /// A planner on a field with zones.
    pub fn on(site: Site, robot: &Robot) -> Self {
        Self::with_pool(site, robot, PlannerPool::default())
    }

    pub(crate) fn with_pool(site: Site, robot: &Robot, pool: PlannerPool) -> Self {
        let (context, method) =
            (Context::new(site, Vehicle::new(robot, Smoothing::default())), Method::default());
        let discs = Discs::new(&context, method, &pool).into();
        Self { context: context.into(), discs, method, pool, effort: Effort::default() }
    }

    /// The same planner with another method for the disc's route that guides the vehicle.
    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { discs: Discs::new(&self.context, method, &self.pool).into(), method, ..self }
    }

    /// The same planner with another way of steering from notch to notch. It is for cars with notches only.
    #[must_use]
    pub fn with_smoothing(self, smoothing: Smoothing) -> Self {
        self.changed(|_, vehicle| {
            let preferred_clearance = vehicle.preferred_clearance;
            *vehicle = Vehicle::new(&vehicle.robot, smoothing);
            vehicle.preferred_clearance = preferred_clearance;
        })
    }

    /// The same planner with speed limits. They set the profile, and count in the choice of the route.
    #[must_use]
    pub fn with_speed_zones(self, zones: &[SpeedZone]) -> Self {
        self.changed(|site, _| site.speed_zones = zones.to_vec())
    }

    /// The same planner with one-way zones.
    #[must_use]
    pub fn with_one_way(self, zones: &[OneWayZone]) -> Self {
        self.changed(|site, _| site.one_way = zones.to_vec())
    }

    /// Sets the room beyond its margin that the robot keeps where it can, and needs for its top speed. By default that
    /// is a third of its width, and at most 0.5 m. It is clamped to the range from 0 to 10 m.
    #[doc(alias = "inflation radius")]
    #[must_use]
    pub fn with_preferred_clearance(self, metres: f64) -> Self {
        let (metres, method) =
            (if metres > 0.0 { metres.min(Field::WIDEST_CORRIDOR) } else { 0.0 }, self.method);
        self.changed(|_, vehicle| vehicle.preferred_clearance = metres).with_method(method)
    }

    fn changed(self, change: impl FnOnce(&mut Site, &mut Vehicle)) -> Self {
        let (mut site, mut vehicle) = (self.context.site.clone(), self.context.vehicle.clone());
        change(&mut site, &mut vehicle);
        Self { context: Context::new(site, vehicle).into(), ..self }
    }

    /// Ends a query with [`PlanError::Stopped`] once it has taken this many [steps](Planning::run).
    #[must_use]
    pub fn with_budget(self, steps: usize) -> Self {
        Self { effort: Effort { budget: steps, ..self.effort }, ..self }
    }

    /// Tells `observer` now and then how many steps a query has taken. If it breaks, the query ends with
    /// [`PlanError::Stopped`].
    #[must_use]
    pub fn with_observer(self, observer: impl Fn(Work) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { effort: Effort { observer: Some(Arc::new(observer)), ..self.effort }, ..self }
    }

    /// Does the work that queries share.
    pub fn prepare(&mut self) {
        self.discs.guides.iter().for_each(|disc| disc.planner.clone().with_effort(&self.effort).prepare());
    }

    /// As [`Planner::pays_to_prepare`](crate::Planner::pays_to_prepare). It takes more trips, since two or three discs
    /// guide a vehicle, and each is prepared.
    pub fn pays_to_prepare(&self, trips: impl ExactSizeIterator<Item = [Point; 2]>) -> bool {
        self.discs.inner().planner.pays_to_prepare_radii(trips, self.discs.guides.len())
    }

    /// The route from one pose or place to another.
    pub fn route(&self, from: impl Into<Stop>, to: impl Into<Stop>) -> Result<Route, PlanError> {
        self.route_through(&[from.into(), to.into()])
    }

    /// The route from the first stop through the others in order, without a halt at those between.
    ///
    /// The body keeps its margin, except that a start inside the margin is left slowly, never more than 1 mm nearer.
    pub fn route_through(&self, stops: &[Stop]) -> Result<Route, PlanError> {
        self.docking_route(stops, Docking::default())
    }

    /// The same with a straight departure or approach, or a tolerance at the goal.
    pub fn docking_route(&self, stops: &[Stop], docking: Docking) -> Result<Route, PlanError> {
        /// Between two reports to the observer.
        const STEPS: usize = 1000;
        let (mut planning, mut meter) = (self.begin(stops, docking), self.effort.meter());
        while planning.run(meter.allow(STEPS)?).is_none() {}
        planning.into_answer()
    }

    /// The route along segments that were chosen elsewhere, with its corridor and speeds. Their shape is not checked.
    ///
    /// Each has a limit of its own on the reference point's speed, which must be above 0 and may be infinite.
    pub fn timed(&self, start: Pose, segments: &[(Segment, f64)]) -> Route {
        let mut end = 0.0;
        let limit = |(segment, limit): &(Segment, f64)| {
            end += segment.length;
            [end, *limit]
        };
        let limits: Vec<_> = segments.iter().map(limit).collect();
        let mut route = Route::new(segments.iter().map(|it| it.0).collect(), Vec::new());
        self.context.time(start, &mut route, &limits);
        route
    }

    /// A query that is worked on a few steps at a time, as a control loop needs.
    pub fn begin(&self, stops: &[Stop], docking: Docking) -> Planning {
        let (context, discs, stops) = (self.context.clone(), self.discs.clone(), stops.to_vec());
        Planning::new(|budget| async move {
            Query { context: &context, discs: &discs, stops, docking, budget }.answer().await
        })
    }

    /// After [`PlanError::NoRoute`]: what is in the way, at the cost of one pass over the field.
    pub fn blockage(&self, from: Stop, to: Stop) -> Option<Blockage> {
        let [from, to] = self.centers(from, to)?;
        self.discs.inner().planner.blockage(from, to)
    }

    /// No narrower gap lets the robot through: the width of the largest disc inside it, with the margin on both sides.
    pub fn least_gap(&self) -> f64 {
        2.0 * self.discs.inner().radius + wayfold_map::SWEEP_TOLERANCE
    }

    /// As [`Planner::wave_cells`](crate::Planner::wave_cells), for the disc inside the body.
    pub fn wave_cells(&self, from: Stop, to: Stop) -> Vec<WaveCell> {
        self.centers(from, to)
            .map_or(Vec::new(), |[from, to]| self.discs.inner().planner.wave_cells(from, to))
    }

    fn centers(&self, from: Stop, to: Stop) -> Option<[Point; 2]> {
        let (stops, docking, budget) = (vec![from, to], Docking::default(), Budget::default());
        let (_, starts) =
            Query { context: &self.context, discs: &self.discs, stops, docking, budget }.departure(0)?;
        Some([starts[0], *self.context.poses_at(&to, false).first()?].map(|pose| self.discs.center_at(pose)))
    }
}

impl std::fmt::Debug for DrivePlanner {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("DrivePlanner")
            .field("robot", &self.context.vehicle.robot)
            .finish_non_exhaustive()
    }
}
