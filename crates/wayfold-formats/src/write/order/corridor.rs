//! How far a vehicle may stray from an edge.
//!
//! A VDA 5050 corridor bounds either the kinematic centre or the contour, and a vehicle stops as soon as it is outside.
//! In a turn, the front of the vehicle may swing out further than an obstacle beside another part of the same edge, so
//! no one width would suit the contour. Our corridor therefore bounds the centre. Its width is how far the whole body
//! can be shifted sideways, anywhere along the edge.

use wayfold_control::{Robot, TOWING_STEP};
use wayfold_geom::{Edge, Footprint, Point, Pose, Segment, Vector, direction, left_of};
use wayfold_map::{Field, Movement};

use super::edges::OrderEdge;
use crate::Map;
use crate::write::timed::WIDEST_CORRIDOR;

/// Widths are whole millimetres.
const STEPS_IN_A_METRE: f64 = 1e3;

/// To the left and to the right of the direction of travel, unless there is no room on either side.
pub(super) fn widths(map: &Map, robot: &Robot, edge: &OrderEdge) -> Option<[f64; 2]> {
    // A route may pass obstacles at exactly its margin. So the corridor keeps only half of the margin, or it would have
    // no width there.
    let margin = map.field.body_clearance(&robot.footprint, edge.start_pose(), robot.margin) / 2.0;
    let slower =
        map.speed_zones.iter().filter(|zone| zone.limit.speed(robot.max_speed) < edge.speed_limit - 1e-9);
    let forbidden: Vec<(&Field, f64)> =
        slower.map(|zone| (&zone.area, 0.0)).chain([(&map.field, margin)]).collect();
    let (left, trailers) = (left_of(direction(edge.parts[0].crab_angle())), trailer_ways(robot, edge));
    let is_clear = |shift: f64| {
        forbidden.iter().all(|&(field, margin)| {
            keeps_clear(field, &robot.footprint, left * shift, &edge.parts, margin)
                && robot
                    .trailers()
                    .iter()
                    .zip(&trailers)
                    .all(|(it, way)| keeps_clear(field, &it.footprint, left * shift, way, margin))
        })
    };
    let widths = [1.0, -1.0].map(|side| {
        // On the inside of a turn, a width greater than the radius would make the boundary cross itself.
        let inwards = edge
            .parts
            .iter()
            .flat_map(Segment::curvature)
            .fold(0.0, |most: f64, curvature| most.max(curvature * side * left.y));
        widest(WIDEST_CORRIDOR.min(1.0 / inwards.abs()), |width| is_clear(width * side))
    });
    (widths != [0.0; 2]).then_some(widths)
}

/// Whether a body keeps clear along its way, wherever it is up to `shift` from it.
fn keeps_clear(field: &Field, body: &Footprint, shift: Vector, way: &[impl Movement], margin: f64) -> bool {
    let margin = margin + body.radius();
    body.edges().filter_map(|side| swept_sideways(side, shift)).all(|strip| {
        field.fits(&strip, way[0].pose(0.0), margin)
            && way.iter().all(|part| field.sweeps_clear(&strip, part, margin))
    })
}

/// The steps of each trailer along an edge.
fn trailer_ways(robot: &Robot, edge: &OrderEdge) -> Vec<Vec<[Pose; 2]>> {
    let (mut ways, mut angles) = (vec![Vec::new(); robot.trailers().len()], edge.angles);
    for part in edge.parts.iter().filter(|_| !robot.trailers().is_empty()) {
        for step in robot.towing(angles, part.length, 3.0 * TOWING_STEP, |at| part.pose_at(at)) {
            ways.iter_mut().zip(robot.trailer_moves(step)).for_each(|(way, (_, poses))| way.push(poses));
        }
        angles = robot.hitch_angles_after(part, angles);
    }
    ways
}

/// The area that one side of the body sweeps as it is shifted. A side that is parallel to the shift adds nothing to its
/// neighbours' areas. A disc's centre sweeps a line.
fn swept_sideways(side: Edge, shift: Vector) -> Option<Footprint> {
    let hair = left_of(shift.normalize()) * 1e-6;
    let [from, to]: [Point; 2] =
        if side.from == side.to { [side.from - hair, side.to + hair] } else { [side.from, side.to] };
    Footprint::polygon([from, to, to + shift, from + shift]).ok()
}

fn widest(most: f64, is_clear: impl Fn(f64) -> bool) -> f64 {
    let (mut clear, mut blocked) = (0, (most * STEPS_IN_A_METRE) as u32 + 1);
    while blocked - clear > 1 {
        let middle = (clear + blocked) / 2;
        *(if is_clear(f64::from(middle) / STEPS_IN_A_METRE) { &mut clear } else { &mut blocked }) = middle;
    }
    f64::from(clear) / STEPS_IN_A_METRE
}
