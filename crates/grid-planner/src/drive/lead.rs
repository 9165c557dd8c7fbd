//! Short manoeuvres at an end of a route, after which the robot faces a better way.
//!
//! A connection has at most two turns, and needs one of them to meet its waypoint. These add the swings, backing
//! and three-point turns that an awkward heading calls for.

use wayfold_geom::{Pose, Side};

use super::driver::Driver;
use super::path::{Path, Piece};
use super::stops::Terminal;
use super::turns::{Ramps, Turn};

/// The angles turned forwards, and then in reverse with the wheels the other way, in radians.
const FORWARDS: [f64; 3] = [0.0, 0.45, 0.9];
const BACKWARDS: [f64; 4] = [0.3, 0.65, 1.05, 1.5];

/// The distances backed straight, in the robot's scale.
const STRAIGHT_BACK: [f64; 2] = [0.3, 0.7];

/// The angles swung out forwards, to make room for a turn the other way.
const SWINGS: [f64; 2] = [0.5, 1.0];

/// A manoeuvre from a pose at the origin.
pub(super) struct Lead {
    /// Where the rest of the route begins, forwards, or where it ends.
    pub terminal: Terminal,
    /// From the origin. Into a goal that is backwards in time, and so in the other gear.
    pub path: Path,
    pub is_into_goal: bool,
}

impl Driver<'_> {
    pub fn list_leads(&self, is_into_goal: bool) -> Vec<Lead> {
        let (vehicle, mut paths) = (&self.vehicle, Vec::new());
        for side in [Side::Left, Side::Right].into_iter().filter(|_| !vehicle.can_spin()) {
            paths.extend(SWINGS.map(|angle| (self.swing(angle, side, is_into_goal), 0.0)));
            for first in FORWARDS.into_iter().filter(|_| vehicle.robot.may_reverse()) {
                paths.extend(BACKWARDS.map(|second| {
                    let turns = [
                        self.at_lock(first, side, is_into_goal),
                        self.at_lock(second, side.opposite(), !is_into_goal),
                    ];
                    (turns.into_iter().flatten().collect(), if first > 0.0 { 2.0 } else { 1.0 })
                }));
            }
        }
        let back = if is_into_goal { self.turns.scale() } else { -self.turns.scale() };
        let lines = STRAIGHT_BACK.map(|share| (Path::from_iter([Piece::line(share * back)]), 1.0));
        paths.extend(lines.into_iter().filter(|_| vehicle.robot.may_reverse() && !vehicle.can_spin()));

        let lead = |(path, stops): (Path, f64)| {
            let length = |piece: &Piece| {
                vehicle.length_cost(
                    vehicle.segment(Pose::default(), *piece).length,
                    piece.is_reverse() != is_into_goal,
                )
            };
            let cost = path.pieces().iter().map(length).sum::<f64>() + stops.max(0.25) * vehicle.stop_cost();
            let pose = vehicle.end_of(Pose::default(), path.pieces());
            Lead { terminal: Terminal { pose, cost, is_at_rest: stops > 0.0 }, path, is_into_goal }
        };
        paths.into_iter().filter(|(path, _)| !path.pieces().is_empty()).map(lead).collect()
    }

    /// A turn from rest that ends with the steering straight.
    fn swing(&self, angle: f64, side: Side, reverse: bool) -> Path {
        let ramps = if self.vehicle.steers_at_rest() { Ramps::OnlyOut } else { Ramps::Both };
        self.turn_path(self.turns.with_ramps(&self.vehicle, self.turns.tight, ramps, angle, side, reverse))
    }

    /// A turn from rest to rest.
    fn at_lock(&self, angle: f64, side: Side, reverse: bool) -> Path {
        let vehicle = &self.vehicle;
        if vehicle.steers_at_rest() || angle == 0.0 {
            let (notch, length) = (vehicle.lock * side.sign() as i32, angle * vehicle.radius(vehicle.lock));
            return Path::from_iter([Piece::Roll { notches: [notch; 2], length, reverse }]);
        }
        self.turn_path(self.turns.like(vehicle, self.turns.tightest, angle, side, reverse))
    }

    /// A turn by itself; nothing if there is none.
    pub fn turn_path(&self, turn: Option<Turn>) -> Path {
        let mut path = Path::default();
        turn.inspect(|turn| self.turns.build(&self.vehicle, turn, &mut path));
        path
    }
}
