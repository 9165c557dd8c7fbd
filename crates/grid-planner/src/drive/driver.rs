//! A robot on a field: what every stage of finding a drivable route works with.

use wayfold_control::Robot;
use wayfold_geom::Pose;
use wayfold_map::Field;

use super::connect::Repertoire;
use super::lead::Lead;
use super::path::{Path, Piece};
use super::turns::Turns;
use super::vehicle::Vehicle;
use crate::Smoothing;

pub(super) struct Driver<'a> {
    pub field: &'a Field,
    pub vehicle: Vehicle,
    pub turns: Turns,
    /// From a start, and into a goal.
    pub leads: [Vec<Lead>; 2],
}

impl<'a> Driver<'a> {
    pub fn new(field: &'a Field, robot: &Robot, smoothing: Smoothing) -> Self {
        let vehicle = Vehicle::new(robot, smoothing);
        let driver = Self { field, turns: Turns::new(&vehicle), vehicle, leads: Default::default() };
        Self { leads: [false, true].map(|is_into_goal| driver.list_leads(is_into_goal)), ..driver }
    }

    pub fn fits(&self, pose: Pose) -> bool {
        self.field.fits(&self.vehicle.robot.footprint, pose, self.vehicle.robot.margin)
    }

    /// Whether the robot may drive the pieces from a pose where it fits.
    pub fn can_drive(&self, from: Pose, pieces: &[Piece]) -> bool {
        (self.vehicle.robot.may_reverse() || !pieces.iter().any(Piece::is_reverse))
            && self.keeps(self.vehicle.robot.margin, from, pieces)
    }

    pub fn keeps(&self, margin: f64, from: Pose, pieces: &[Piece]) -> bool {
        let body = &self.vehicle.robot.footprint;
        self.vehicle.place(from, pieces).all(|segment| self.field.sweeps_clear(body, &segment, margin))
    }

    /// The cheapest connection that is clear and costs less than `limit`, with its cost.
    pub fn join(&self, from: Pose, to: Pose, repertoire: Repertoire, limit: f64) -> Option<(f64, Path)> {
        let cheap = self
            .connections(from, to, [false; 2], repertoire)
            .into_iter()
            .take_while(|connection| connection.cost < limit);
        cheap
            .map(|connection| (connection.cost, self.build(&connection)))
            .find(|(_, path)| self.can_drive(from, path.pieces()))
    }

    /// Replaces stretches of a searched path, between places where the steering is straight, by better connections.
    pub fn straighten(&self, from: Pose, path: &Path) -> Path {
        /// How many such places a connection may skip.
        const REACH: usize = 16;
        let pieces = path.pieces();
        let poses = self
            .vehicle
            .place(from, pieces)
            .map(|segment| segment.start_pose())
            .chain([self.vehicle.end_of(from, pieces)]);
        let is_straight = |i: usize| {
            i == 0 || i == pieces.len() || (pieces[i - 1].notches()[1] == 0 && pieces[i].notches()[0] == 0)
        };
        let joints: Vec<_> = poses.enumerate().filter(|&(i, _)| is_straight(i)).collect();
        let (mut better, mut at) = (Path::default(), 0);
        while at + 1 < joints.len() {
            let between = |end: usize| &pieces[joints[at].0..joints[end].0];
            let shortcut = (at + 1..joints.len().min(at + REACH)).rev().find_map(|end| {
                let old = self.vehicle.cost(between(end));
                let (_, new) = self.join(joints[at].1, joints[end].1, Repertoire::Manoeuvre, old)?;
                // With nothing in its place, two of the thesis' transitions would meet with no line between.
                (!new.pieces().is_empty() && self.vehicle.cost(new.pieces()) < old).then_some((end, new))
            });
            let (end, stretch) =
                shortcut.unwrap_or_else(|| (at + 1, between(at + 1).iter().copied().collect()));
            better.extend(stretch);
            at = end;
        }
        better
    }
}
