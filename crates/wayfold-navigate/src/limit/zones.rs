//! What the map's speed zones and one-way zones allow.

use grid_planner::SpeedZone;
use wayfold_control::Twist;
use wayfold_geom::Edge;

use crate::braking::Braking;
use crate::context::Context;
use crate::perception::Perception;

/// The speed from which the robot comes gently down to each zone's limit before any of its body is there. That goes by
/// the distance alone, as it may turn towards a zone at any time.
pub(super) fn zone_speed(context: &Context<'_>, perception: &Perception) -> f64 {
    let (limits, Some(layer)) = (context.limits, &perception.costmap.mapped) else { return f64::MAX };
    let late = 2.0 * limits.max_speed * (limits.reaction_time() + limits.lags[0] + limits.period);
    let lead = context.rig.robot().train_reach() + layer.error + late;
    let allowed = |zone: &SpeedZone| {
        let run = (zone.area.clearance(layer.to_map(context.pose.position)) - lead).max(0.0);
        (zone.limit.speed(limits.max_speed).powi(2) + 2.0 * context.manner.accel(limits) * run).sqrt()
    };
    layer.map.speed_zones().iter().map(allowed).fold(f64::MAX, f64::min)
}

/// The command without its speed, if the robot could not otherwise stop before it goes the wrong way in a one-way zone.
/// It may still turn or steer.
pub(super) fn keeping_one_way(
    context: &Context<'_>,
    perception: &Perception,
    braking: Braking,
    command: Twist,
) -> Twist {
    let zones = &perception.costmap.one_way;
    if zones.is_empty() {
        return command;
    }
    let next = context.limits.towards(context.motion, command).twist;
    let (cell, speed) = (perception.costmap.scale.cell, next.speed.abs().max(1e-9));
    let parts = (braking.distance(speed) / cell) as u32 + 1;
    let place = |part: u32| {
        context
            .soon
            .then(&next.arc(braking.distance(speed) / speed * f64::from(part) / f64::from(parts)))
            .position
    };
    let is_wrong = (0..parts).any(|part| zones.is_breached_by(Edge::new(place(part), place(part + 1))));
    if is_wrong { Twist { speed: 0.0, ..command } } else { command }
}
