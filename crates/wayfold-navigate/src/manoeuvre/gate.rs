//! Lines a car up for a *gate*: a doorway or another narrow place on the local path.
//!
//! Hybrid A*'s fixed motion primitives seldom hit the one line that leads through, so that line is computed directly.

use wayfold_control::Goal;
use wayfold_geom::{Bounds, Footprint, Point, Pose, heading};

use crate::costmap::Costmap;
use crate::plan::onward;

/// In metres: a place is a gate if the body has less than this to spare on each side.
const NARROW: f64 = 0.15;
/// In metres: the straight line begins and ends with the body this far from the gate.
const BEYOND: f64 = 0.15;

/// The straight line through a narrow place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    /// The index of the path's point at the narrowest place.
    pub along: usize,
    /// Where the line begins.
    pub entry: Goal,
    pub length: f64,
    /// The room on each side of the body, on that line.
    pub clearance: f64,
}

impl Gate {
    /// The first gate on a path. None if there is none, or if the body at `from` is already too near it to line up.
    pub fn first(costmap: &Costmap, body: &Footprint, path: &[Point], from: Point) -> Option<Self> {
        let (scale, bounds, room) =
            (&costmap.scale, body.bounds(), |at: &usize| costmap.clearance(path[*at]));
        let narrow = (0..path.len()).find(|at| room(at) < scale.inscribed + NARROW)?;
        let count = (scale.inscribed / scale.cell) as usize;
        let along =
            (narrow..path.len().min(narrow + 2 * count)).min_by(|a, b| room(a).total_cmp(&room(b)))?;
        let (before, after) = (bounds.max.x + BEYOND, BEYOND - bounds.min.x);
        if (path[along] - from).norm() < before {
            return None;
        }
        let surfaces: Vec<_> =
            costmap.surfaces_in(Bounds::around([path[along]]).grown(before + after)).collect();
        let roughly = heading(onward(path, along.saturating_sub(count), 2 * count));
        let lane = |degrees: i32| {
            let pose = Pose { position: path[along], heading: roughly + f64::from(degrees).to_radians() };
            let (axes, mut sides) = (pose.axes(), [-f64::INFINITY, f64::INFINITY]);
            for point in surfaces.iter().map(|&point| axes.to_body(point)) {
                sides = if point.y < 0.0 {
                    [sides[0].max(point.y), sides[1]]
                } else {
                    [sides[0], sides[1].min(point.y)]
                };
            }
            (pose, sides)
        };
        let width = |(_, [right, left]): &(Pose, [f64; 2])| left - right;
        let widest = (-40..=40).step_by(2).map(lane).max_by(|a, b| width(a).total_cmp(&width(b)))?;
        let (clearance, (pose, [right, left])) = ((width(&widest) - bounds.size().y) / 2.0, widest);
        let start = pose.to_world(Point::new(-before, right.midpoint(left) - bounds.center().y));
        let entry = Goal::new(start, 0.0).facing(pose.heading, 0.0);
        (clearance < scale.inscribed).then_some(Self { along, entry, length: before + after, clearance })
    }
}
