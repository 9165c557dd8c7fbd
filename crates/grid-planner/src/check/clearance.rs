//! The swept body against obstacles and speed zones.

use wayfold_control::Robot;
use wayfold_map::{Field, Movement, SpeedZone};

use super::section::{OVER, Section};
use super::{Rule, Violation, earliest};

/// How much nearer than it began a body that starts within its margin may come, in metres.
const ESCAPE_SLACK: f64 = 1e-3;

/// The margin is always lost first, but a collision within this many metres of that is the better report.
const SAME_INCIDENT: f64 = 1.0;

pub(super) fn judge<M: Movement>(
    field: &Field,
    robot: &Robot,
    sections: &[Section<M>],
    slack: f64,
) -> Result<(), Violation> {
    let Some(first) = sections.first() else { return Ok(()) };
    let (body, margin) = (Body { field, robot }, robot.margin - slack);
    let mut is_escaping = !field.fits(&robot.footprint, first.motion.pose(0.0), margin);
    let escape_margin = body.clearance(first, 0.0) - ESCAPE_SLACK - slack;
    for (i, section) in sections.iter().enumerate() {
        let lost = if is_escaping {
            let gained = body.first_gain(section, robot.margin - slack / 4.0);
            is_escaping = gained.is_none();
            let on_the_way_out = body.contact(section, 0.0, gained.unwrap_or(1.0), escape_margin);
            on_the_way_out.or_else(|| body.contact(section, gained?, 1.0, margin))
        } else {
            body.contact(section, 0.0, 1.0, margin)
        };
        if let Some(fraction) = lost {
            return Err(body.incident(&sections[i..], fraction));
        }
    }
    let last = &sections[sections.len() - 1];
    let stays = is_escaping && !field.fits(&robot.footprint, last.motion.pose(1.0), margin);
    if stays { Err(first.violation(0.0, Rule::Margin)) } else { Ok(()) }
}

struct Body<'a> {
    field: &'a Field,
    robot: &'a Robot,
}

impl Body<'_> {
    fn clearance(&self, section: &Section<impl Movement>, fraction: f64) -> f64 {
        self.field.body_clearance(&self.robot.footprint, section.motion.pose(fraction), self.robot.margin)
    }

    fn contact(&self, section: &Section<impl Movement>, from: f64, to: f64, margin: f64) -> Option<f64> {
        let part = section.part(from, to);
        Some(part.of_whole(self.field.first_contact(&self.robot.footprint, &part, margin)?))
    }

    /// Clearance grows no faster than the body moves, so each step is as long as what is still lacking.
    fn first_gain(&self, section: &Section<impl Movement>, margin: f64) -> Option<f64> {
        const MOST_STEPS: f64 = 1000.0;
        let [speed, turn, _] = section.motion.rates();
        let (fastest, mut fraction) = (speed + turn * self.robot.footprint.reach(), 0.0);
        loop {
            let lacking = margin - self.clearance(section, fraction);
            if lacking <= 0.0 || fraction == 1.0 {
                return (lacking <= 0.0).then_some(fraction);
            }
            fraction = (fraction + (lacking.max(ESCAPE_SLACK) / fastest).max(1.0 / MOST_STEPS)).min(1.0);
        }
    }

    /// What comes of losing the margin a `fraction` of the way along the first of the sections.
    fn incident(&self, sections: &[Section<impl Movement>], fraction: f64) -> Violation {
        let lost = sections[0].violation(fraction, Rule::Margin);
        let horizon = lost.distance + SAME_INCIDENT;
        let mut near = sections.iter().take_while(|section| section.distance <= horizon);
        let hit = near.find_map(|section| {
            Some(section.violation(self.contact(section, 0.0, 1.0, 0.0)?, Rule::Collision))
        });
        hit.filter(|hit| hit.distance <= horizon).unwrap_or(lost)
    }
}

/// Judges the part of a section between two fractions, along which the square of the speed is linear.
pub(super) fn judge_zones(
    robot: &Robot,
    zones: &[SpeedZone],
    section: &Section<impl Movement>,
    [from, to]: [f64; 2],
    speeds: [f64; 2],
) -> Result<(), Violation> {
    /// In metres a second. It lets a robot reach a zone's limit right at the zone's edge.
    const SPEED_SLACK: f64 = 1e-3;
    let [first, last] = speeds.map(|speed| speed * speed);
    earliest(zones.iter().map(|zone| {
        let limit = zone.limit.speed(robot.max_speed);
        let most = (limit * OVER + SPEED_SLACK).powi(2);
        let crossing = (most - first) / (last - first);
        let [begin, end] = match (first > most, last > most) {
            (false, false) => return Ok(()),
            (true, true) => [0.0, 1.0],
            (true, false) => [0.0, crossing],
            (false, true) => [crossing, 1.0],
        };
        let too_fast = section.part(from + (to - from) * begin, from + (to - from) * end);
        zone.area.first_contact(&robot.footprint, &too_fast, 0.0).map_or(Ok(()), |contact| {
            let speed = (first + (last - first) * (begin + (end - begin) * contact)).sqrt();
            Err(section.excess(too_fast.of_whole(contact), Rule::SpeedZone, speed, limit))
        })
    }))
}
