//! What the stages after perception know in one step.

use wayfold_control::{Dynamics, Goal, HitchAngles, Motion, Rig};
use wayfold_geom::Pose;

use crate::Manner;

/// Poses and the goal are in the pilot's frame.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub rig: &'a Rig,
    /// With the lags that the guard has measured.
    pub limits: &'a Dynamics,
    /// How long the next command may be held for.
    pub longest_period: f64,
    pub manner: Manner,
    /// Where the robot is.
    pub pose: Pose,
    /// The pose that the commands already sent will lead to, and the latest of those commands.
    pub soon: Pose,
    pub motion: Motion,
    /// The trailers' angles at `soon`.
    pub hitch: HitchAngles,
    /// Whether the wheels stand.
    pub is_at_rest: bool,
    pub goal: Goal,
    /// By the pilot's clock, which starts at 0 and never runs backwards.
    pub time: f64,
    /// The top speed that the sensors allow on open ground, and the speed limit of the previous step.
    pub cruise_speed: f64,
    pub top_speed: f64,
}

impl Context<'_> {
    /// Whether it is a car or tows trailers. A disc is no model of either, so they follow trajectories all the way.
    pub fn always_manoeuvres(&self) -> bool {
        self.limits.car.is_some() || !self.rig.robot().trailers().is_empty()
    }
}
