//! A route cut into edges, each with one limit on the speed of the fastest point that is safe all along it.

use wayfold_control::{HitchAngles, Robot, SpeedSpan, speed_spans};
use wayfold_geom::{Pose, Route, Segment, wrap};

use super::nurbs::SLIVER;

/// An edge ends before the speeds that its parts allow would differ by more than this factor.
const SPEED_SPREAD: f64 = 1.25;

/// In metres: 5 cm, and a little for rounding. A vehicle may miss a node that follows another more closely.
const SHORTEST_EDGE: f64 = 0.051;

/// In metres. A shorter move is rounding, and gets no edge.
const SHORTEST_MOVE: f64 = 1e-4;

/// A segment or a part of one, with the speed that is safe all along it.
#[derive(Clone, Copy)]
struct Piece {
    way: Segment,
    angles: HitchAngles,
    speed_limit: f64,
}

pub(super) struct OrderEdge {
    /// They are all in one gear. There are several only where one alone would be too short for an edge.
    pub parts: Vec<Segment>,
    /// Of any trailers, at its start.
    pub angles: HitchAngles,
    pub speed_limit: f64,
}

impl OrderEdge {
    pub fn start_pose(&self) -> Pose {
        self.parts[0].start_pose()
    }

    pub fn end_pose(&self) -> Pose {
        self.parts[self.parts.len() - 1].end_pose()
    }

    pub fn length(&self) -> f64 {
        self.parts.iter().map(|part| part.length).sum()
    }
}

/// From the direction of travel to the body's heading.
pub(crate) fn orientation(segment: &Segment) -> f64 {
    if segment.reverse { std::f64::consts::PI } else { 0.0 - wrap(segment.crab_angle()) }
}

pub(super) fn edges(route: &Route, robot: &Robot) -> Vec<OrderEdge> {
    let mut edges = Vec::new();
    for pieces in moves(route, robot) {
        let mut ends = vec![0.0];
        pieces.iter().for_each(|piece| ends.push(ends[ends.len() - 1] + piece.way.length));
        if ends[pieces.len()] >= SHORTEST_MOVE {
            edges.extend(nodes(&ends).array_windows().map(|&between| edge(robot, &pieces, &ends, between)));
        }
    }
    edges
}

/// The pieces of each move. A move ends at a turn on the spot, and at a change of gear or of the direction of a slide.
fn moves(route: &Route, robot: &Robot) -> Vec<Vec<Piece>> {
    let (mut moves, mut gear) = (Vec::<Vec<Piece>>::new(), None);
    for ((segment, spans), (_, mut angles)) in
        speed_spans(route).zip(robot.hitch_angles_along(&route.segments))
    {
        let own_gear = Some(segment.crab_angle()).filter(|_| !segment.is_spin());
        let pieces = runs(robot, segment, angles, &spans).into_iter().map(
            |Run { part: [from, to], slowest, .. }| {
                let way = segment.part(from, to);
                let after = robot.hitch_angles_after(&way, angles);
                Piece { way, angles: std::mem::replace(&mut angles, after), speed_limit: slowest }
            },
        );
        match moves.last_mut().filter(|_| own_gear == gear) {
            Some(last) => last.extend(pieces),
            None => moves.push(pieces.collect()),
        }
        gear = own_gear;
    }
    moves
}

/// The distances of a move's nodes: at the `ends` of its pieces, where those are far enough apart. A piece that is too
/// short is extended into a long neighbour, but only as far as needed, so that its lower speed does not apply to all of
/// the neighbour.
fn nodes(ends: &[f64]) -> Vec<f64> {
    let (length, mut nodes) = (ends[ends.len() - 1], vec![0.0]);
    for &[end, next_end] in ends[1..].array_windows() {
        let earliest = nodes[nodes.len() - 1] + SHORTEST_EDGE;
        let node = end.max(earliest).min(length - SHORTEST_EDGE);
        let leaves_a_stub = node > end && next_end < node + SHORTEST_EDGE;
        if node >= earliest && !leaves_a_stub {
            nodes.push(node);
        }
    }
    nodes.push(length);
    nodes
}

fn edge(robot: &Robot, pieces: &[Piece], ends: &[f64], [from, to]: [f64; 2]) -> OrderEdge {
    let first = ends.partition_point(|&end| end <= from) - 1;
    let skipped = pieces[first].way.part(0.0, (from - ends[first]) / pieces[first].way.length);
    let angles = robot.hitch_angles_after(&skipped, pieces[first].angles);
    let mut edge = OrderEdge { parts: Vec::new(), angles, speed_limit: f64::INFINITY };
    for (piece, &[start, end]) in
        pieces[first..].iter().zip(ends[first..].array_windows()).take_while(|it| it.1[0] < to)
    {
        let [from, to] = [from.max(start), to.min(end)];
        if to - from > SLIVER {
            edge.parts.push(piece.way.part((from - start) / (end - start), (to - start) / (end - start)));
            edge.speed_limit = edge.speed_limit.min(piece.speed_limit);
        }
    }
    edge
}

struct Run {
    part: [f64; 2],
    slowest: f64,
    fastest: f64,
}

/// Cuts a segment into pieces, each with one speed limit. The profile keeps both ends of a span within the span's
/// limit, so the higher of the two speeds is safe all along it, and is never 0. The vehicle itself must brake in time
/// for the next edge.
fn runs(robot: &Robot, segment: &Segment, mut angles: HitchAngles, spans: &[SpeedSpan]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for &SpeedSpan { part, speeds } in spans {
        let way = segment.part(part[0], part[1]);
        let after = robot.hitch_angles_after(&way, angles);
        let swing =
            robot.swing(&way, 0.0, std::mem::replace(&mut angles, after)).min(robot.swing(&way, 1.0, after));
        let allowed = speeds[0].max(speeds[1]).min(robot.limits_on(robot.stretch_of(&way))[0]) * swing;
        match runs.last_mut() {
            Some(last) if last.fastest.max(allowed) <= SPEED_SPREAD * last.slowest.min(allowed) => {
                last.part[1] = part[1];
                (last.slowest, last.fastest) = (last.slowest.min(allowed), last.fastest.max(allowed));
            }
            _ => runs.push(Run { part, slowest: allowed, fastest: allowed }),
        }
    }
    runs
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn nodes_are_far_enough_apart_and_a_long_piece_keeps_most_of_itself(
            lengths in prop::collection::vec(prop_oneof![1e-3..0.12, Just(SHORTEST_EDGE), 0.5..9.0], 1..12)
        ) {
            let mut ends = vec![0.0];
            lengths.iter().for_each(|length| ends.push(ends[ends.len() - 1] + length));
            let nodes = nodes(&ends);
            prop_assert!(nodes.len() == 2 || nodes.array_windows().all(|[a, b]| b - a >= 0.05));
            for &[start, end] in ends.array_windows().filter(|[start, end]| end - start >= 0.5) {
                let is_own = |&[a, b]: &[f64; 2]| a >= start && b <= end && b - a >= end - start - 0.11;
                prop_assert!(nodes.array_windows().any(is_own), "{:?}", nodes);
            }
        }
    }
}
