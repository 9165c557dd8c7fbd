//! Poses along a taut route for a disc, which a drivable route may pass through.
//!
//! The taut route says which way round each obstacle to go. Its lines are moved to where there is room, and the
//! steering function fits turns between them.

use wayfold_geom::{Edge, Point, Pose, Route, Side, direction, heading, left_of, wrap};

use super::checker::Checker;
use super::connect::Node;
use super::path::Piece;

/// A straight part of the taut route, or the tangent at a place where it bends.
struct Straight {
    start: Pose,
    length: f64,
    along: f64,
}

/// In radians. Where a taut route bends by more than this with no long line, a `Straight` of length 0 is added.
const MOST_BEND: f64 = 0.7;

/// An aisle leaves at most this many of the body's widths to spare, or this many metres if that is more.
const WIDEST_AISLE: [f64; 2] = [4.5, 3.0];

/// The weight of the heuristic, which is the length of the rest of the guide. A weight over 1 finds a chain much
/// sooner.
const HEURISTIC_WEIGHT: f64 = 1.2;

impl Checker<'_> {
    /// The poses where the body fits, in order along the guide. `radius` is that of the guide's disc. At an end whose
    /// heading `is_free`, the first or the last of them is in line with that end.
    pub fn waypoints(&mut self, guide: &Route, radius: f64, is_free: [bool; 2]) -> Vec<Node> {
        let (vehicle, length) = (&self.context.vehicle, guide.length());
        let (scale, mut waypoints) = (vehicle.scale, self.at_gaps(guide, radius));
        for straight in straights(guide, scale / 2.0) {
            let is_end = [straight.along == 0.0, straight.along + straight.length > length - 1e-9];
            let (line, is_aisle) = self.moved(&straight, [0, 1].map(|end| is_end[end] && is_free[end]));
            // A brisk robot needs some way to settle in the middle of an aisle.
            let settling = vehicle.robot.max_speed.powi(2) / vehicle.robot.max_accel / 4.0;
            let inset =
                if is_aisle { (scale + settling).min(straight.length / 3.0).max(scale) } else { scale };
            let mut places = match straight.length > 2.5 * scale {
                true => vec![inset, straight.length - inset],
                false => vec![straight.length / 2.0],
            };
            // A manoeuvre at an end may need more room than a turn.
            let further = [3.0 * scale, straight.length - 3.0 * scale].into_iter().zip(is_end);
            places.extend(
                further
                    .filter(|&(_, is_end)| is_end && straight.length > 6.0 * scale)
                    .map(|(place, _)| place),
            );
            // Skipping a waypoint in an aisle has a cost. Otherwise the weighted heuristic would prefer to cut across
            // the aisle.
            let skipping = if is_aisle {
                (HEURISTIC_WEIGHT - 0.9) * straight.length * vehicle.cost_per_metre(false)
            } else {
                0.0
            };
            let is_kept = |i: usize| is_end.get(i) == Some(&false);
            let pose = |place| line.then(&Pose::new(place, 0.0, 0.0));
            waypoints.extend(places.into_iter().enumerate().map(|(i, place)| {
                (straight.along + place, pose(place), if is_kept(i) { skipping } else { 0.0 })
            }));
        }
        waypoints.sort_by(|a, b| a.0.total_cmp(&b.0));
        let node = |(along, pose, skipping): (f64, Pose, f64)| {
            let to_go = HEURISTIC_WEIGHT * (length - along).max(0.0) * vehicle.cost_per_metre(false)
                + vehicle.slowing(0.0, false);
            Node { skipping, ..Node::new(pose, Some(Piece::line(scale)), to_go) }
        };
        waypoints.into_iter().filter(|&(_, pose, _)| self.fits(pose)).map(node).collect()
    }

    /// The start of a straight, once that is in the middle of its aisle, or else has room on both sides; and whether
    /// it is in an aisle.
    fn moved(&mut self, &Straight { start, length, .. }: &Straight, is_fixed: [bool; 2]) -> (Pose, bool) {
        let vehicle = &self.context.vehicle;
        let (widest, inset) = (
            (WIDEST_AISLE[0] * vehicle.robot.footprint.bounds().size().y).max(WIDEST_AISLE[1]),
            vehicle.scale,
        );
        let at = |place: f64| start.then(&Pose::new(place, 0.0, 0.0));
        let is_long = length > 2.5 * inset;
        let mut places = if is_long { [inset, length - inset] } else { [length / 2.0; 2] };
        let is_aisle = is_long && {
            let mut width = |place: f64| {
                Some(self.room_beside(at(place), widest).iter().sum::<f64>()).filter(|&it| it < widest)
            };
            let middle = width(length / 2.0);
            let mut is_as_wide = |place| {
                middle.is_some_and(|middle| width(place).is_some_and(|it| (it - middle).abs() < widest / 8.0))
            };
            places.into_iter().all(&mut is_as_wide)
        };
        let wanted = if is_aisle { widest / 2.0 } else { vehicle.preferred_clearance };
        let mut ends = places.map(|place| self.centred(at(place), wanted).position);
        for (end, place) in [(0, 0.0), (1, length)].into_iter().filter(|&(end, _)| is_fixed[end]) {
            (places[end], ends[end]) = (place, at(place).position);
        }
        let heading = if places[0] < places[1] { heading(ends[1] - ends[0]) } else { start.heading };
        (Pose { position: ends[0] - direction(heading) * places[0], heading }, is_aisle)
    }

    /// At each corner that leaves a narrow gap: poses square to the gap and in its middle, before, in and after it.
    fn at_gaps(&self, guide: &Route, radius: f64) -> Vec<(f64, Pose, f64)> {
        let (mut waypoints, mut along, mut last) = (Vec::new(), 0.0, None::<Pose>);
        let (scale, beyond) =
            (self.context.vehicle.scale, radius / 2.0 + 2.0 * self.context.vehicle.preferred_clearance);
        for segment in &guide.segments {
            along += segment.length;
            if segment.curvature()[0] == 0.0 {
                continue;
            }
            let side = if segment.curvature()[0] > 0.0 { Side::Left } else { Side::Right };
            let middle = segment.pose_at(0.5);
            let outwards = left_of(direction(middle.heading)) * -side.sign();
            let corner: Point = middle.position - outwards * radius;
            // Looking from beyond the disc's center leaves out the corner's own obstacle.
            let facing = self.context.site.field.nearest_towards(
                middle.position + outwards * (radius / 2.0),
                outwards,
                beyond,
            );
            let Some(gap) = facing.map(|facing| Edge::new(corner, facing)) else { continue };
            let pose = Pose { position: gap.at(0.5), heading: heading(left_of(gap.step()) * side.sign()) };
            let is_new = last.is_none_or(|last| {
                (last.position - pose.position).norm() > scale / 2.0
                    || wrap(last.heading - pose.heading).abs() > 0.3
            });
            if is_new {
                let place = |out: f64| {
                    (
                        along - segment.length / 2.0 + out * scale / 2.0,
                        pose.then(&Pose::new(out * scale, 0.0, 0.0)),
                    )
                };
                waypoints.extend([-1.0, 0.0, 0.6].map(place).map(|(along, pose)| (along, pose, 0.0)));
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
