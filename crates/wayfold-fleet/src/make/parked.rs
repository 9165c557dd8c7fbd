//! Vehicles that stand at the stations, and the lanes that they block.

use grid_planner::{Field, HitchAngles, Obstacle, Pose, Segment};

use super::fleet::{Fleet, Users};
use super::gate::Gate;

/// What a metre of lane costs more where a vehicle at a station blocks it.
const BLOCKED_COST: f64 = 2.0;

pub(super) struct Parked<'a> {
    fleet: &'a Fleet<'a>,
    /// Each with its station.
    pub bodies: Vec<(usize, Field)>,
}

impl<'a> Parked<'a> {
    pub fn new(fleet: &'a Fleet<'a>, gates: &[Gate]) -> Self {
        let at = |(station, gate): (usize, &Gate)| Some((station, bodies(fleet, gate.users, gate.pose)?));
        Self { fleet, bodies: gates.iter().enumerate().filter_map(at).collect() }
    }

    /// What segments cost more for the stations that block them, but for the one that they serve.
    pub fn cost(&self, segments: &[Segment], served: Option<usize>) -> f64 {
        let drivers = &self.fleet.drivers;
        let blocked_length = |segment: &Segment, bodies: &Field| {
            let steps = (4.0 * segment.length / self.fleet.size).ceil().max(1.0);
            let poses = (0..steps as u32).map(|i| segment.pose_at((f64::from(i) + 0.5) / steps));
            let is_blocked = |&pose: &Pose| {
                drivers.iter().any(|it| !bodies.fits(&it.robot.footprint, pose, it.robot.margin))
            };
            poses.filter(is_blocked).count() as f64 * segment.length / steps
        };
        let of_segment = |segment: &Segment| -> f64 {
            let reach = segment.length + 2.0 * self.fleet.size;
            let near = self.bodies.iter().filter(|(station, bodies)| {
                Some(*station) != served && bodies.bounds().grown(reach).contains(segment.start)
            });
            near.map(|(_, bodies)| blocked_length(segment, bodies)).sum()
        };
        BLOCKED_COST * segments.iter().map(of_segment).sum::<f64>()
    }
}

/// Some vehicles at a pose, as obstacles. Their trailers are in line.
pub(super) fn bodies(fleet: &Fleet<'_>, users: Users, pose: Pose) -> Option<Field> {
    let all = fleet.among(users).flat_map(|(_, driver)| driver.robot.bodies(pose, HitchAngles::default()));
    let obstacles = all.map(|(body, pose)| match body.corners() {
        [_] => Obstacle::Disc { center: pose.position, radius: body.radius() },
        corners => Obstacle::polygon(corners.iter().map(|&corner| pose.to_world(corner))),
    });
    Field::builder().obstacles(obstacles).build().ok().filter(|_| users != 0)
}
