//! Poses along a taut route for a disc, which a drivable route may pass through.
//!
//! The taut route says which way round each obstacle to go. Its lines are kept, and turns are fitted between them.

use wayfold_geom::{Edge, Point, Pose, Route, Side, direction, heading, left_of, wrap};

use super::driver::Driver;
use super::stops::Terminal;

/// How many poses are offered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    /// One on each side of each bend, a turn's room away from it.
    Sparse,
    /// Also nearer, further and wide of it, and lined up with each narrow gap.
    Dense,
}

impl Detail {
    /// How many waypoints a connection may skip.
    pub fn reach(self) -> usize {
        if self == Self::Sparse { 6 } else { 28 }
    }
}

/// A straight part of the taut route, or the tangent at a place where it bends.
struct Straight {
    start: Pose,
    length: f64,
    along: f64,
}

/// A taut route that bends by more than this, with no long line, gets a straight of no length.
const MOST_BEND: f64 = 0.7;

impl Driver<'_> {
    /// The poses where the body fits, in order along the guide, each with about the length that remains.
    /// `radius` is that of the guide's disc.
    pub fn waypoints(&self, guide: &Route, radius: f64, detail: Detail) -> Vec<Terminal> {
        let scale = self.turns.scale().max(self.vehicle.robot.footprint.reach());
        let mut waypoints = Vec::new();
        for straight in straights(guide, scale / 2.0) {
            let Straight { start, length, along } = straight;
            let mut places =
                if length > 2.5 * scale { vec![scale, length - scale] } else { vec![length / 2.0] };
            if detail == Detail::Dense {
                // Beyond its ends a straight lets the robot line up before a gap, and clear it before turning.
                places.extend([-1.5, -0.7, 0.0].iter().flat_map(|&out| [out * scale, length - out * scale]));
                places
                    .extend([2.5 * scale, length - 2.5 * scale].into_iter().filter(|_| length > 6.0 * scale));
                places.sort_by(f64::total_cmp);
                places.dedup_by(|a, b| (*a - *b).abs() < scale / 8.0);
            }
            let order = |place: f64| along + place.clamp(0.0, length) + place * 1e-3;
            waypoints.extend(
                places.into_iter().map(|place| (order(place), start.then(&Pose::new(place, 0.0, 0.0)))),
            );
        }
        if detail == Detail::Dense {
            waypoints.extend(self.round_corners(guide, radius, scale));
        }
        waypoints.sort_by(|a, b| a.0.total_cmp(&b.0));
        let length = guide.length();
        let waypoint = |(along, pose): (f64, Pose)| Terminal {
            pose,
            cost: (length - along).max(0.0),
            is_at_rest: false,
        };
        waypoints.into_iter().filter(|&(_, pose)| self.fits(pose)).map(waypoint).collect()
    }

    /// At each corner, poses square to the gap that it leaves and in its middle, or in the open a little wide of it.
    fn round_corners(&self, guide: &Route, radius: f64, scale: f64) -> Vec<(f64, Pose)> {
        let (mut waypoints, mut along, mut last) = (Vec::new(), 0.0, None::<Pose>);
        for segment in &guide.segments {
            along += segment.length;
            let side = if segment.curvature()[0] > 0.0 { Side::Left } else { Side::Right };
            let middle = segment.pose_at(0.5);
            let outwards = left_of(direction(middle.heading)) * -side.sign();
            let corner: Point = middle.position - outwards * radius;
            // Looking from the disc's center leaves out the corner's own obstacle.
            let facing =
                self.field.nearest_towards(middle.position + outwards * (radius / 2.0), outwards, scale);
            let gap = Edge::new(corner, facing.unwrap_or(corner + outwards * (2.0 * radius + scale / 2.0)));
            let pose = Pose { position: gap.at(0.5), heading: heading(left_of(gap.step()) * side.sign()) };
            let is_new = last.is_none_or(|last| {
                (last.position - pose.position).norm() > scale / 4.0
                    || wrap(last.heading - pose.heading).abs() > 0.2
            });
            if segment.curvature()[0] != 0.0 && is_new {
                let places: &[f64] = if facing.is_some() { &[-1.2, -0.6, 0.0, 0.6] } else { &[0.0] };
                let order = along - segment.length / 2.0;
                waypoints.extend(
                    places
                        .iter()
                        .map(|&out| (order + out * 1e-3, pose.then(&Pose::new(out * scale, 0.0, 0.0)))),
                );
                last = Some(pose);
            }
        }
        waypoints
    }
}

fn straights(guide: &Route, shortest: f64) -> Vec<Straight> {
    let (mut straights, mut along, mut bent) = (Vec::new(), 0.0, 0.0);
    for segment in &guide.segments {
        let turn = segment.length * segment.curvature()[0].abs();
        if turn == 0.0 && segment.length >= shortest {
            straights.push(Straight { start: segment.start_pose(), length: segment.length, along });
            bent = 0.0;
        }
        bent += turn;
        while bent > MOST_BEND {
            bent -= MOST_BEND;
            let fraction = 1.0 - bent / turn;
            straights.push(Straight {
                start: segment.pose_at(fraction),
                length: 0.0,
                along: along + fraction * segment.length,
            });
        }
        along += segment.length;
    }
    straights
}
