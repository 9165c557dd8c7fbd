//! A trailer's shape and coupling.

use wayfold_geom::{Footprint, Point, Pose, direction};

use crate::error::{Problem, RobotError, check, check_degrees};

/// The most trailers that a robot may tow.
pub const MAX_TRAILERS: usize = 8;

/// A trailer with one fixed axle.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trailer {
    /// The coupling's x on the body ahead.
    pub hitch: f64,
    /// From the coupling to the trailer's axle.
    pub length: f64,
    /// How far it may turn against the body ahead, either way.
    pub max_angle: f64,
    /// About the middle of its axle.
    pub footprint: Footprint,
}

impl Trailer {
    /// Checks every number, and that it does not overlap the body `ahead` at any angle that it may have.
    pub fn check(&self, ahead: &Footprint) -> Result<(), RobotError> {
        check("hitch", self.hitch, -100.0..=100.0)?;
        check("length", self.length, 0.01..=100.0)?;
        check_degrees("max_angle", self.max_angle, 1.0..=120.0)?;
        let pose = self.pose_behind(Pose::default(), 0.0);
        if overlap(ahead, &self.footprint, pose) {
            return Err(RobotError { field: "hitch", problem: Problem::Overlap });
        }
        /// On each side.
        const ANGLES_TRIED: i8 = 8;
        let mut angles =
            (-ANGLES_TRIED..=ANGLES_TRIED).map(|i| self.max_angle * f64::from(i) / f64::from(ANGLES_TRIED));
        if angles.any(|angle| overlap(ahead, &self.footprint, self.pose_behind(Pose::default(), angle))) {
            let problem =
                Problem::Unsuitable("lets the trailer swing into the body ahead of it; make it smaller");
            return Err(RobotError { field: "max_angle", problem });
        }
        Ok(())
    }

    pub(crate) fn coupling(&self, ahead: Pose) -> Point {
        ahead.position + direction(ahead.heading) * self.hitch
    }

    pub(crate) fn pose_behind(&self, ahead: Pose, angle: f64) -> Pose {
        let heading = ahead.heading + angle;
        Pose { position: self.coupling(ahead) - direction(heading) * self.length, heading }
    }
}

/// Whether two bodies share any area. The second has this pose about the first.
fn overlap(first: &Footprint, second: &Footprint, pose: Pose) -> bool {
    /// In metres. Bodies may touch.
    const DEEP: f64 = 1e-6;
    // Outlines whose sides run along each other cross nowhere, so points along each side are tried too.
    let reaches_into = |body: &Footprint, other: &Footprint, moved: &dyn Fn(Point) -> Point| {
        let points = body.edges().flat_map(|edge| (0..64).map(move |i| edge.at(f64::from(i) / 64.0)));
        let mut points = points.chain(Some(body.bounds().center()).filter(|&it| body.depth(it) > 0.0));
        points.any(|point| other.depth(moved(point)) + body.radius() > DEEP)
    };
    reaches_into(second, first, &|point| pose.to_world(point))
        || reaches_into(first, second, &|point| pose.to_body(point))
}
