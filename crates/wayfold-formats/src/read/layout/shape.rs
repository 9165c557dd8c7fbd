//! From an edge's drawn curve to the segments that a body follows.

use std::f64::consts::PI;

use wayfold_geom::{Bend, Edge, Point, Pose, Segment, heading, wrap};

/// In radians. Files have π as 3.14, and a smaller kink is no corner.
const ROUGH_ANGLE: f64 = 0.0175;

/// In metres. Places that are nearer are one.
const SAME_PLACE: f64 = 1e-5;

/// In metres: how far exact segments may be from their drawing, which is rounded and made of chords.
const DRAWING_ERROR: f64 = 0.02;

/// Which way the body faces on an edge.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Facing {
    /// At this angle to its direction of travel.
    Tangential(f64),
    /// At this heading.
    Global(f64),
}

/// The arcs through poses along a curve, in a list for each part between two corners.
pub(super) fn arcs(tangents: &[Pose], facing: Facing) -> Vec<Vec<Segment>> {
    let mut parts = Vec::<Vec<Segment>>::new();
    for [from, to] in tangents.array_windows().filter(|[a, b]| (b.position - a.position).norm() > SAME_PLACE)
    {
        let next = arc(from, to, facing);
        let kink = |part: &Vec<Segment>| {
            part.last().map_or(PI, |last| wrap(last.course_at(1.0) - next.course_at(0.0)).abs())
        };
        match parts.last_mut().filter(|part| kink(part) <= ROUGH_ANGLE) {
            Some(part)
                if kink(part) < 1e-7
                    && [part[part.len() - 1], next].iter().all(|it| it.curvature()[0] == 0.0) =>
            {
                part.last_mut().into_iter().for_each(|line| line.length += next.length);
            }
            Some(part) => part.push(next),
            None => parts.push(vec![next]),
        }
    }
    parts
}

fn arc(from: &Pose, to: &Pose, facing: Facing) -> Segment {
    let chord = to.position - from.position;
    let half =
        Some(wrap(to.heading - from.heading) / 2.0).filter(|half| half.abs() > 1e-7).unwrap_or_default();
    let offset = match facing {
        Facing::Tangential(offset) => wrap(offset),
        Facing::Global(body) => wrap(body - heading(chord)),
    };
    let reverse = offset.abs() > PI - ROUGH_ANGLE;
    if !reverse && offset.abs() > ROUGH_ANGLE {
        let line = Segment::line(from.position, wrap(heading(chord) + offset), chord.norm());
        return Segment { bend: Bend::Slide(-offset), ..line };
    }
    let length = chord.norm() * if half == 0.0 { 1.0 } else { half / libm::sin(half) };
    let (back, sign) = if reverse { (PI, -1.0) } else { (0.0, 1.0) };
    Segment {
        reverse,
        ..Segment::arc(from.position, wrap(heading(chord) - half + back), length, sign * 2.0 * half / length)
    }
}

/// Whether exact segments still run where the edge is drawn. If they do not, someone has edited the drawing.
pub(super) fn agrees(exact: &[Segment], drawn: &[Pose]) -> bool {
    /// A longer curve is none of ours.
    const MOST_POINTS: usize = 100_000;
    let ours: Vec<_> =
        exact.iter().flat_map(|it| it.points(DRAWING_ERROR / 20.0)).take(MOST_POINTS).collect();
    let theirs: Vec<_> = drawn.iter().map(|pose| pose.position).collect();
    let is_move = |it: &Segment| it.length > 0.0 && it.crab_angle() == exact[0].crab_angle();
    let is_near = |a: Option<&Point>, b: Option<&Point>| a.zip(b).is_some_and(|(a, b)| (a - b).norm() < 2e-3);
    exact.iter().all(is_move)
        && is_near(ours.first(), theirs.first())
        && is_near(ours.last(), theirs.last())
        && follows(&ours, &theirs)
        && follows(&theirs, &ours)
}

/// Whether the places are near a line, in its order.
fn follows(places: &[Point], mut line: &[Point]) -> bool {
    places.iter().all(|&place| {
        let near = line.array_windows().position(|&[a, b]| Edge::new(a, b).is_near(place, DRAWING_ERROR));
        near.inspect(|&chord| line = &line[chord..]).is_some()
    })
}
