//! The markers and colours that both a drive's world and its legend show.

use wayfold_control::Reason;
use wayfold_geom::Point;
use wayfold_render::{Color, Style};
use wayfold_sim::{Scene, Step};

use crate::draw::{Marker, SpeedZones, palette};

pub const UNMAPPED: Style = Style::fill(palette::UNMAPPED).with_stroke(palette::INK, 1.2);

pub fn speed_zones(scene: &Scene) -> SpeedZones<'_> {
    SpeedZones {
        zones: scene.map.as_ref().map_or(&[], |map| map.speed_zones()),
        robot: Some(scene.rig.robot()),
    }
}

pub fn markers(scene: &Scene) -> impl Iterator<Item = (Marker, Point)> {
    let vias = scene.via.iter().map(|via| (Marker::Via, via.at));
    [(Marker::Start, scene.start.position)]
        .into_iter()
        .chain(vias)
        .chain(scene.goal.map(|goal| (Marker::Goal, goal.at)))
}

/// Each run of consecutive steps with the same reason, together with the step after it.
pub fn runs(steps: &[Step]) -> impl Iterator<Item = (Reason, &[Step])> {
    let (reason, mut rest) = (|step: &Step| step.decision.map(|decision| decision.reason), steps);
    steps.chunk_by(move |a, b| reason(a) == reason(b)).filter_map(move |run| {
        let with_next = &rest[..rest.len().min(run.len() + 1)];
        rest = &rest[run.len()..];
        Some((reason(&run[0])?, with_next))
    })
}

pub fn color(reason: Reason) -> Color {
    match reason {
        Reason::Seeking | Reason::Obeying | Reason::Arriving | Reason::Arrived => palette::ROUTE,
        Reason::Avoiding | Reason::Correcting => palette::TEAL,
        Reason::FollowingWall => palette::GREEN,
        Reason::Turning | Reason::Looking => palette::SPEED_ZONE,
        Reason::Manoeuvring => palette::MAGENTA,
        Reason::Retreating | Reason::Yielding | Reason::Waiting => palette::ORANGE,
        Reason::Passing | Reason::Creeping => palette::GOAL,
        Reason::Blind => palette::INK,
        Reason::Blocked | Reason::Unreachable | Reason::Fault(_) => palette::FAULT,
        _ => palette::FAINT_INK,
    }
}
