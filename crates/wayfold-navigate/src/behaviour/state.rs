//! The states of the state machine.

use wayfold_geom::Point;

use crate::context::Context;
use crate::limit::SpeedLimiter;
use crate::manoeuvre::Manoeuvre;
use crate::perception::Perception;

/// In circumscribed radii: the distance from which sonars inspect a gap.
pub(super) const INSPECTED_FROM: f64 = 1.2;

#[derive(Clone, Debug, Default)]
pub(super) enum State {
    /// The local steering follows the path, once there is one.
    #[default]
    Following,
    /// A trajectory for the true body is followed along the path.
    Manoeuvring(Manoeuvre),
    /// It has been swinging on the spot since this time, to sweep its sonars.
    Looking(f64),
    /// It drives up to this gap, to see it from nearer.
    Approaching(Point),
    /// It moves to where there is more room.
    BackingUp(Manoeuvre),
    /// It stands until this time.
    Waiting(f64),
    /// The body is in a keep-out.
    Escaping(Manoeuvre),
    /// Every recovery has been tried. The planner goes on, and the robot drives again if the way opens.
    Unreachable,
    Arrived,
}

/// Only sonars see more by swinging, and a car cannot swing.
pub(super) fn can_look(context: &Context<'_>) -> bool {
    context.rig.is_coarse() && context.limits.car.is_none()
}

/// The stages that a step works with.
pub(crate) struct Stages<'a> {
    pub perception: &'a mut Perception,
    pub limiter: &'a mut SpeedLimiter,
    pub elapsed: f64,
}
