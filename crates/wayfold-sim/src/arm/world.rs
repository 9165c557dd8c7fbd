//! The true world round an arm, and contact with it. It shares no logic with the planner's guard.

use wayfold_control::arm::{Joints, Posture};
use wayfold_geom::{Edge, Point, wrap};
use wayfold_map::{Mover, Obstacle};

use super::ArmScene;
use crate::judge::encloses;
use crate::nearby::{Disc, edges};

/// In metres: while contact is possible, it is checked whenever a gap may have shrunk by this much.
const STRIDE: f64 = 0.001;
const FEWEST_CHECKS: u32 = 4;
const MOST_CHECKS: u32 = 4096;

/// All of a scene that its arm can touch or sense.
#[derive(Clone, Debug)]
pub struct World<'a> {
    pub(super) scene: &'a ArmScene,
    discs: Vec<Disc>,
    edges: Vec<Edge>,
    /// Whether the base is deep in a polygon, where the arm may touch no edge.
    is_buried: bool,
}

impl<'a> World<'a> {
    /// Keeps the obstacles that the arm can touch or sense.
    pub fn new(scene: &'a ArmScene) -> Self {
        let (arm, base) = (&scene.arm, Point::origin());
        let horizon = arm.reach() + arm.link_radius() + arm.sensor_range();
        let disc = |obstacle: &Obstacle| match *obstacle {
            Obstacle::Disc { center, radius } if center.coords.norm() < horizon + radius => {
                Some(Disc { center, radius })
            }
            _ => None,
        };
        Self {
            scene,
            discs: scene.obstacles.iter().filter_map(disc).collect(),
            edges: scene
                .obstacles
                .iter()
                .flat_map(edges)
                .filter(|edge| edge.is_near(base, horizon))
                .collect(),
            is_buried: scene
                .obstacles
                .iter()
                .any(|it| matches!(it, Obstacle::Polygon(_)) && encloses(edges(it), base)),
        }
    }

    /// From the arm to the nearest thing at that time, or to itself. In contact it is 0 or less.
    pub fn gap(&self, angles: &Joints, time: f64) -> f64 {
        let gaps = self.scene.movers.iter().filter_map(|mover| self.mover_gap(mover, angles, time));
        gaps.fold(self.fixed_gap(angles), f64::min)
    }

    /// Like [`gap`](Self::gap), without the movers.
    pub fn fixed_gap(&self, angles: &Joints) -> f64 {
        let posture = self.scene.arm.posture(angles);
        let gap = self.gap_to(&posture, self.discs.iter().copied(), self.edges.iter().copied());
        gap.min(if self.is_buried { 0.0 } else { posture.self_gap() })
    }

    /// From the arm to one mover, unless that is absent then.
    pub fn mover_gap(&self, mover: &Mover, angles: &Joints, time: f64) -> Option<f64> {
        mover.center_at(time)?;
        let (posture, sides) = (self.scene.arm.posture(angles), sides_of(mover, time));
        let gap = self.gap_to(&posture, disc_of(mover, time).into_iter(), sides.iter().copied());
        Some(if encloses(sides.into_iter(), Point::origin()) { gap.min(0.0) } else { gap })
    }

    fn gap_to(
        &self,
        posture: &Posture,
        discs: impl Iterator<Item = Disc>,
        edges: impl Iterator<Item = Edge>,
    ) -> f64 {
        let to_edge = |edge: Edge| match posture.axes().any(|axis| axis.crosses(&edge)) {
            true => -self.scene.arm.link_radius(),
            false => {
                let joints = posture.joints().iter().map(|&joint| edge.distance_squared(joint));
                let of_joints = joints.fold(f64::INFINITY, f64::min).sqrt() - self.scene.arm.link_radius();
                of_joints.min(posture.gap(edge.from)).min(posture.gap(edge.to))
            }
        };
        let gaps = discs.map(|disc| posture.gap(disc.center) - disc.radius).chain(edges.map(to_edge));
        gaps.fold(f64::INFINITY, f64::min)
    }

    /// Whether the arm touches anything while its joints turn evenly, in the period from `time`. It begins with
    /// this `clearance`.
    pub(super) fn touches(&self, from: &Joints, clearance: f64, to: &Joints, time: f64) -> bool {
        let (arm, movers) = (&self.scene.arm, &self.scene.movers);
        let time_of = |check: u32, checks: u32| time + arm.period() * f64::from(check) / f64::from(checks);
        let of_movers = movers.iter().map(|mover| {
            let at = |check| mover.pose_at(time_of(check, FEWEST_CHECKS));
            let lever = if mover.footprint().is_some() { mover.radius() } else { 0.0 };
            let part = |check| match (at(check), at(check + 1)) {
                (Some(before), Some(after)) => {
                    (after.position - before.position).norm()
                        + lever * wrap(after.heading - before.heading).abs()
                }
                (None, None) => 0.0,
                _ => f64::INFINITY,
            };
            (0..FEWEST_CHECKS).map(part).sum()
        });
        // Doubled, to allow for two links that move towards each other, and for a mover that turns back between checks.
        let travel = 2.0 * (arm.sweep(&(to - from)) + of_movers.fold(0.0, f64::max));
        let checks = ((travel / STRIDE) as u32).clamp(1, MOST_CHECKS).next_multiple_of(FEWEST_CHECKS);
        let (mut check, mut gap) = (0, clearance);
        while gap > 0.0 {
            check += ((gap / travel).min(1.0) * f64::from(checks)).max(1.0) as u32;
            if check >= checks {
                return false;
            }
            gap = self.gap(&from.lerp(to, f64::from(check) / f64::from(checks)), time_of(check, checks));
        }
        true
    }

    pub(super) fn discs_at(&self, time: f64) -> impl Iterator<Item = Disc> {
        self.discs.iter().copied().chain(self.scene.movers.iter().filter_map(move |it| disc_of(it, time)))
    }

    pub(super) fn edges_at(&self, time: f64) -> impl Iterator<Item = Edge> {
        self.edges.iter().copied().chain(self.scene.movers.iter().flat_map(move |it| sides_of(it, time)))
    }
}

fn disc_of(mover: &Mover, time: f64) -> Option<Disc> {
    let center = mover.center_at(time).filter(|_| mover.footprint().is_none())?;
    Some(Disc { center, radius: mover.radius() })
}

fn sides_of(mover: &Mover, time: f64) -> Vec<Edge> {
    let Some((body, pose)) = mover.footprint().and_then(|body| Some((body, mover.pose_at(time)?.axes())))
    else {
        return Vec::new();
    };
    body.edges().map(|side| Edge::new(pose.to_world(side.from), pose.to_world(side.to))).collect()
}
