//! The direction of travel against one-way zones.

use wayfold_geom::{Segment, heading};
use wayfold_map::{Movement, OneWayZone};

use super::interval::{Interval, POSITION_SLACK};
use super::section::Section;
use super::violation::{Rule, Violation, earliest};

/// In radians.
const SLACK: f64 = 1e-3;

pub(super) fn judge(zones: &[OneWayZone], sections: &[Section<Segment>]) -> Result<(), Violation> {
    sections.iter().try_for_each(|section| judge_way(zones, section, &section.motion, SLACK))
}

pub(super) fn judge_samples(zones: &[OneWayZone], sections: &[Section<Interval>]) -> Result<(), Violation> {
    sections.iter().filter(|section| section.length > POSITION_SLACK).try_for_each(|section| {
        let chord = section.motion.chord;
        let line = Segment::line(section.motion.pose(0.0).position, heading(chord), chord.norm());
        judge_way(
            zones,
            section,
            &line,
            SLACK + POSITION_SLACK / section.length + section.motion.turn.abs() / 2.0,
        )
    })
}

fn judge_way(
    zones: &[OneWayZone],
    section: &Section<impl Movement>,
    way: &Segment,
    slack: f64,
) -> Result<(), Violation> {
    let breaches = zones.iter().filter_map(|zone| zone.first_breach(way, slack));
    earliest(breaches.map(|at| Err(section.violation(at, Rule::OneWay))))
}
