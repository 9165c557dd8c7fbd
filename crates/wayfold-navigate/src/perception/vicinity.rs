//! The exact clearance of the body among the points that are known round it.

use wayfold_geom::{Footprint, Point, Pose};

/// A copy of what is known near a tight place, so that a search sees one world from start to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Vicinity {
    pub surfaces: Vec<Point>,
    pub unseen: Vec<Point>,
}

impl Vicinity {
    /// Makes this the part of `whole` that is within `limit` of the body at a pose, as the body sees it.
    pub fn gather(&mut self, whole: &Self, body: &Footprint, pose: Pose, limit: f64) {
        let (axes, area) = (pose.axes(), body.bounds().grown(limit));
        for (near, all) in [(&mut self.surfaces, &whole.surfaces), (&mut self.unseen, &whole.unseen)] {
            near.clear();
            near.extend(all.iter().map(|&point| axes.to_body(point)).filter(|&point| area.contains(point)));
        }
    }
}

/// From the body at a pose to the nearest of the points, up to `limit`.
pub(crate) fn clearance(body: &Footprint, pose: Pose, points: &[Point], limit: f64) -> f64 {
    let axes = pose.axes();
    points.iter().fold(limit, |least, &point| body.clearance(axes.to_body(point), least))
}
