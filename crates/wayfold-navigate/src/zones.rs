//! Keeping to the speed zones of a map.

use grid_planner::SpeedZone;
use wayfold_control::{Rig, Twist};
use wayfold_geom::Point;

/// The command, on the same arc, at a speed from which `braking` brings the robot down to each zone's limit before any of
/// its body is there. That goes by the distance alone, as the robot may turn towards a zone at any time.
pub(crate) fn slow(
    rig: &Rig,
    zones: &[SpeedZone],
    place: Point,
    doubt: f64,
    braking: f64,
    command: Twist,
) -> Twist {
    let limits = rig.dynamics();
    let lead =
        rig.robot().footprint.reach() + 2.0 * doubt + limits.max_speed * 2.0 * (limits.lag() + limits.period);
    let allowed = |zone: &SpeedZone| {
        let run = (zone.area.clearance(place) - lead).max(0.0);
        (zone.limit.speed(limits.max_speed).powi(2) + 2.0 * braking * run).sqrt()
    };
    command.at_most(zones.iter().map(allowed).fold(f64::MAX, f64::min))
}
