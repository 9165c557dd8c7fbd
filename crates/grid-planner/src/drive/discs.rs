//! The discs whose shortest routes guide the vehicle. The smallest lies inside the body, and tells whether any route
//! can exist.

use wayfold_geom::{Bounds, Footprint, Point, Pose, Route};
use wayfold_map::{MAX_SPAN, SWEEP_TOLERANCE};

use super::context::Context;
use crate::pool::PlannerPool;
use crate::{Method, PlanError, Planner, WaveCosts};

pub(super) struct Disc {
    pub radius: f64,
    pub planner: Planner,
}

impl Disc {
    fn new(context: &Context, radius: f64, method: Method, pool: &PlannerPool) -> Self {
        let radius = radius.min(MAX_SPAN);
        let planner = pool.planner(&context.site.field, radius).expect("the radius is in range");
        Self { radius, planner: planner.with_method(method) }
    }

    /// The taut route between two places, or between the nearest ones where the disc fits.
    pub fn route(&self, mut ends: [Point; 2]) -> Option<Route> {
        for _ in 0..ends.len() {
            match self.exact_route(ends) {
                Err(PlanError::Blocked { stop, obstruction, .. }) => ends[stop] = obstruction.nearest_free?,
                other => return other.ok(),
            }
        }
        self.exact_route(ends).ok()
    }

    /// If the quadtree refuses a trip for its size, the wave plans it. Otherwise the trip would seem to have no route.
    fn exact_route(&self, [from, to]: [Point; 2]) -> Result<Route, PlanError> {
        match self.planner.route(from, to) {
            Err(PlanError::TooManyCells(_)) => {
                self.planner.clone().with_method(Method::Wave(WaveCosts::Unit)).route(from, to).map(
                    |mut route| {
                        route.is_fallback = true;
                        route
                    },
                )
            }
            result => result,
        }
    }
}

pub(super) struct Discs {
    /// From one that leaves the body room to turn, down to the largest that lies inside it. All include the margin.
    pub guides: Vec<Disc>,
    /// Where on the body the last one lies.
    center: Point,
}

impl Discs {
    pub fn new(context: &Context, method: Method, pool: &PlannerPool) -> Self {
        let (vehicle, footprint) = (&context.vehicle, &context.vehicle.robot.footprint);
        let (center, inner) = inner_disc(footprint);
        let half_width =
            footprint.corners().iter().map(|corner| corner.y.abs()).fold(0.0, f64::max) + footprint.radius();
        let lock = vehicle.radius(vehicle.lock);
        // In a turn each trailer cuts further inside than the body ahead of it.
        let trailers = vehicle.robot.trailers().iter();
        let cutting: f64 = trailers
            .map(|it| (it.length.powi(2) - it.hitch.powi(2)).max(0.0) / (4.0 * lock.max(it.length)))
            .sum();
        let roomy = half_width + cutting + (1.3 * vehicle.preferred_clearance).max(0.3 * half_width);
        let mut radii = vec![roomy, half_width];
        radii.extend((inner < half_width - SWEEP_TOLERANCE / 4.0).then_some(inner));
        // A line that grazes at this distance passes the sweep, and a gap that the sweep would pass is not refused.
        let margin = (vehicle.robot.margin - SWEEP_TOLERANCE / 2.0).max(1.5 * SWEEP_TOLERANCE);
        let guides =
            radii.into_iter().map(|radius| Disc::new(context, radius + margin, method, pool)).collect();
        Self { guides, center }
    }

    pub fn inner(&self) -> &Disc {
        &self.guides[self.guides.len() - 1]
    }

    /// Where the inner disc is when the body has this pose.
    pub fn center_at(&self, pose: Pose) -> Point {
        pose.to_world(self.center)
    }

    /// Whether the inner disc can get from one of these poses to one of those. If it cannot, neither can the body.
    pub fn connects(&self, starts: impl IntoIterator<Item = Pose>, goals: &[Pose]) -> bool {
        let mut pairs = starts.into_iter().flat_map(|start| goals.iter().map(move |&goal| [start, goal]));
        pairs.any(|ends| self.inner().route(ends.map(|end| self.center_at(end))).is_some())
    }

    /// The inner disc's place on the body, and its radius.
    pub fn core(&self) -> (Point, f64) {
        (self.center, self.inner().radius)
    }
}

/// The center and radius of a large disc inside the footprint: the best of a grid that closes in on it.
fn inner_disc(footprint: &Footprint) -> (Point, f64) {
    let bounds = Bounds::around(footprint.corners().iter().copied());
    let (mut best, mut size) = (bounds.center(), bounds.size());
    for _ in 0..12 {
        let around = best;
        for (x, y) in (-8..=8).flat_map(|x| (-8..=8).map(move |y| (f64::from(x), f64::from(y)))) {
            let place = Point::new(around.x + size.x * x / 16.0, around.y + size.y * y / 16.0);
            if footprint.depth(place) > footprint.depth(best) + 1e-12 {
                best = place;
            }
        }
        size /= 4.0;
    }
    (best, footprint.depth(best).max(0.0))
}
