//! The swept body against obstacles and speed zones.

use wayfold_control::Robot;
use wayfold_geom::Footprint;
use wayfold_map::{DEPTH_TOLERANCE, Field, Movement, SpeedZone};

use super::section::{OVER, Section};
use super::violation::{Rule, Violation, earliest};
use crate::{Keepout, Site};

/// How much nearer than it began a body that starts within its margin may come, in metres.
const ESCAPE_SLACK: f64 = 1e-3;

/// The margin is always lost before a collision. If one follows within this many metres, the collision is reported.
const SAME_INCIDENT: f64 = 1.0;

pub(super) fn judge_vehicle(
    site: &Site,
    robot: &Robot,
    sections: &[Section<impl Movement>],
    slack: f64,
) -> Result<(), Violation> {
    let body = |field| Body { field, footprint: &robot.footprint, margin: robot.margin };
    let keepout =
        sections.first().and_then(|first| site.keepout_to_leave(&robot.footprint, first.motion.pose(0.0)));
    match keepout {
        None => judge(body(&site.field), sections, slack),
        Some(Keepout { zones, solid }) => {
            earliest([judge(body(solid), sections, slack), judge_exit(body(zones), sections, slack)])
        }
    }
}

/// A body that starts in these keep-out zones goes no deeper, and keeps its margin once it has gained it.
fn judge_exit(body: Body<'_>, sections: &[Section<impl Movement>], slack: f64) -> Result<(), Violation> {
    /// In metres: how often the depth is measured, and how much it may grow.
    const STEP: f64 = 0.02;
    const GIVE: f64 = 4.0 * DEPTH_TOLERANCE;
    let depth = |section: &Section<_>, at: f64| {
        body.field.body_depth(body.footprint, Movement::pose(&section.motion, at))
    };
    let deepest = depth(&sections[0], 0.0) + GIVE;
    for (i, section) in sections.iter().enumerate() {
        let ([speed, turn, _], gained) =
            (section.motion.rates(), body.first_gain(section, (body.margin - slack / 4.0).max(slack)));
        let steps =
            ((speed + turn * body.footprint.reach()) * gained.unwrap_or(1.0) / STEP).ceil().clamp(1.0, 1e4);
        let mut places = (1..=steps as u32).map(|step| gained.unwrap_or(1.0) * f64::from(step) / steps);
        if let Some(at) = places.find(|&at| depth(section, at) > deepest) {
            return Err(section.violation(at, Rule::Collision));
        }
        if let Some(gained) = gained {
            let lost = body.contact(section, gained, 1.0, body.margin - slack);
            return lost.map_or_else(
                || judge(body, &sections[i + 1..], slack),
                |at| Err(body.incident(&sections[i..], at)),
            );
        }
    }
    Err(sections[0].violation(0.0, Rule::Collision))
}

pub(super) fn judge<M: Movement>(
    body: Body<'_>,
    sections: &[Section<M>],
    slack: f64,
) -> Result<(), Violation> {
    let Some(first) = sections.first() else { return Ok(()) };
    let (field, margin) = (body.field, body.margin - slack);
    let mut is_escaping = !field.fits(body.footprint, first.motion.pose(0.0), margin);
    let escape_margin = body.clearance(first, 0.0) - ESCAPE_SLACK - slack;
    for (i, section) in sections.iter().enumerate() {
        let lost = if is_escaping {
            let gained = body.first_gain(section, body.margin - slack / 4.0);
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
    let stays = is_escaping && !field.fits(body.footprint, last.motion.pose(1.0), margin);
    if stays { Err(first.violation(0.0, Rule::Margin)) } else { Ok(()) }
}

#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub field: &'a Field,
    pub footprint: &'a Footprint,
    pub margin: f64,
}

impl Body<'_> {
    fn clearance(&self, section: &Section<impl Movement>, fraction: f64) -> f64 {
        self.field.body_clearance(
            self.footprint,
            section.motion.pose(fraction),
            self.margin.max(ESCAPE_SLACK),
        )
    }

    fn contact(&self, section: &Section<impl Movement>, from: f64, to: f64, margin: f64) -> Option<f64> {
        let part = section.part(from, to);
        Some(part.of_whole(self.field.first_contact(self.footprint, &part, margin)?))
    }

    /// Clearance grows no faster than the body moves, so each step is as long as what is still lacking.
    fn first_gain(&self, section: &Section<impl Movement>, margin: f64) -> Option<f64> {
        const MOST_STEPS: f64 = 1000.0;
        let [speed, turn, _] = section.motion.rates();
        let (fastest, mut fraction) = (speed + turn * self.footprint.reach(), 0.0);
        loop {
            let lacking = margin - self.clearance(section, fraction);
            if lacking <= 0.0 || fraction == 1.0 {
                return (lacking <= 0.0).then_some(fraction);
            }
            fraction = (fraction + (lacking.max(ESCAPE_SLACK) / fastest).max(1.0 / MOST_STEPS)).min(1.0);
        }
    }

    /// The violation to report when the margin is lost a `fraction` of the way along the first of the sections.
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

/// Judges the part of a section between two fractions, along which the square of the fastest point's speed is linear.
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
        let contact = zone.area.first_contact(&robot.footprint, &too_fast, 0.0);
        let by_trailer = || section.first_trailer_in(robot, &zone.area, &too_fast);
        contact.or_else(by_trailer).map_or(Ok(()), |contact| {
            let speed = (first + (last - first) * (begin + (end - begin) * contact)).sqrt();
            Err(section.excess(too_fast.of_whole(contact), Rule::SpeedZone, speed, limit))
        })
    }))
}
