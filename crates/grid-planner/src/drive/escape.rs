//! The way out for a robot that starts nearer to an obstacle than its margin.
//!
//! A body that turns away from a wall first swings its tail towards it. So it turns by as little as that allows,
//! rolls on until the tail has gained room, and turns again.

use wayfold_geom::{Pose, Segment, Side};
use wayfold_map::Movement;

use super::driver::Driver;
use super::path::{Path, Piece};

/// How much nearer than at the start the body may come, in metres.
const GIVE: f64 = 0.0009;

const MOST_ROUNDS: usize = 24;

impl Driver<'_> {
    /// The ways from a pose with this `clearance` to one where the body has its margin, the cheapest first.
    pub fn escapes(&self, from: Pose, clearance: f64) -> Vec<Path> {
        let gears = [false, true].into_iter().filter(|&reverse| !reverse || self.vehicle.robot.may_reverse());
        let ways =
            gears.flat_map(|reverse| [None, Some(Side::Left), Some(Side::Right)].map(|side| (reverse, side)));
        let mut paths: Vec<_> =
            ways.filter_map(|(reverse, side)| self.edge_away(from, clearance, reverse, side)).collect();
        paths.sort_by(|a, b| self.vehicle.cost(a.pieces()).total_cmp(&self.vehicle.cost(b.pieces())));
        paths
    }

    fn edge_away(
        &self,
        mut pose: Pose,
        mut clearance: f64,
        reverse: bool,
        side: Option<Side>,
    ) -> Option<Path> {
        let (robot, mut path) = (&self.vehicle.robot, Path::default());
        let least = (clearance - GIVE).max(clearance / 2.0);
        let roll = Piece::line(robot.footprint.reach() / if reverse { -4.0 } else { 4.0 });
        for _ in 0..MOST_ROUNDS {
            let turns = side.into_iter().flat_map(|side| self.small_turns(side, reverse));
            let (step, end, gained) = turns.chain([Path::default()]).find_map(|mut step| {
                step.push(roll);
                let end = self.vehicle.end_of(pose, step.pieces());
                let gained = self.field.body_clearance(&robot.footprint, end, robot.margin);
                (gained > clearance - GIVE
                    && self.keeps(least, pose, step.pieces())
                    && self.keeps_margin_once_gained(pose, &step))
                .then_some((step, end, gained))
            })?;
            (pose, clearance) = (end, gained.max(clearance));
            path.extend(step);
            if self.fits(pose) {
                return Some(path);
            }
        }
        None
    }

    fn keeps_margin_once_gained(&self, from: Pose, step: &Path) -> bool {
        let (robot, mut segments) = (&self.vehicle.robot, self.vehicle.place(from, step.pieces()));
        let rest = segments.find_map(|segment| Some(segment.part(self.first_fit(&segment)?, 1.0)));
        rest.into_iter()
            .chain(segments)
            .all(|segment| self.field.sweeps_clear(&robot.footprint, &segment, robot.margin))
    }

    /// Clearance grows no faster than the body moves, so each stride is as long as what is still lacking.
    fn first_fit(&self, segment: &Segment) -> Option<f64> {
        const LEAST_STRIDE: f64 = 1e-3;
        let (robot, [speed, turn, _]) = (&self.vehicle.robot, segment.rates());
        let mut fraction = 0.0;
        while fraction < 1.0 {
            let pose = segment.pose_at(fraction);
            if self.fits(pose) {
                return Some(fraction);
            }
            let lacking = robot.margin - self.field.body_clearance(&robot.footprint, pose, robot.margin);
            fraction += (lacking / (speed + turn * robot.footprint.reach())).max(LEAST_STRIDE);
        }
        None
    }

    /// From a large one down to one of a thousandth of a radian.
    fn small_turns(&self, side: Side, reverse: bool) -> impl Iterator<Item = Path> {
        std::iter::successors(Some(0.256), |angle| Some(angle / 2.0)).take(9).flat_map(move |angle| {
            let turn = self.turn_path(self.turns.like(&self.vehicle, self.turns.tight, angle, side, reverse));
            let spin =
                self.vehicle.can_spin().then(|| Path::from_iter([Piece::Spin(4.0 * angle * side.sign())]));
            spin.into_iter().chain([turn])
        })
    }
}
