//! Gives a path of lines and arcs its transitions, in which the steering ramps from one notch to the next.
//!
//! A ramp takes the place of the ends of two pieces, and shifts all that follows a little. Newton's method then changes
//! the lengths of the pieces nearby until that shift is gone, which is why a route meets its goal exactly although its
//! radii come from a series. Ramps are as long as the speed calls for, and are shortened where they are not clear.

use std::ops::Range;

use nalgebra::{Matrix3, Vector3};
use wayfold_control::HitchAngles;
use wayfold_geom::{Bend, Pose, Segment, left_of, wrap};

use super::checker::Checker;
use super::cost::RAMP_ROOM;
use super::path::{Path, Piece};
use super::thesis;
use super::vehicle::{Vehicle, transition};
use crate::Smoothing;

/// In metres and radians: the shift that may remain.
const EXACT: [f64; 2] = [2e-7, 1e-9];

const MOST_ROUNDS: usize = 24;

/// A ramp that is in the way is shortened to this share.
const SHORTER: f64 = 0.6;

/// A place where the steering changes, and which gets a ramp.
#[derive(Clone, Copy)]
struct Joint {
    /// The pieces before and after it, which the ramp may shorten. One is missing at a pin and at a stop.
    pieces: [Option<usize>; 2],
    notches: [i32; 2],
    /// The share of its preferred length that the ramp may have.
    share: f64,
}

/// Segments from the origin, and their end.
#[derive(Clone, Default)]
struct Ramp(Vec<Segment>, Pose);

impl Ramp {
    /// As [`append`], but without integrating the transitions again.
    fn append_to(&self, segments: &mut Vec<Segment>, pose: Pose) -> Pose {
        if self.0.is_empty() {
            return pose;
        }
        let axes = pose.axes();
        for segment in &self.0 {
            merge(
                segments,
                Segment {
                    start: axes.to_world(segment.start),
                    heading: wrap(pose.heading + segment.heading),
                    ..*segment
                },
            );
        }
        Pose { position: axes.to_world(self.1.position), heading: pose.heading + self.1.heading }
    }
}

#[derive(Clone)]
struct Part {
    /// What is left of a piece between its ramps, where the steering is held still.
    hold: Piece,
    /// Before the hold, and after it.
    ramps: [Ramp; 2],
}

impl Checker<'_> {
    /// The segments, once they are shown to be clear. If the robot `is_rolling` at the start, its steering is straight.
    pub async fn add_transitions(
        &self,
        path: &Path,
        angles: HitchAngles,
        is_rolling: bool,
    ) -> Option<Vec<Segment>> {
        let vehicle = &self.context.vehicle;
        let mut joints = joints(vehicle, path, is_rolling);
        for round in 0..MOST_ROUNDS {
            self.budget.step().await;
            let mut parts: Vec<_> =
                path.pieces.iter().map(|&hold| Part { hold, ramps: Default::default() }).collect();
            for i in 0..joints.len() {
                let rooms = joints[i].pieces.map(|piece| room(path, &joints, piece));
                joints[i].share *= fit(vehicle, path, &mut parts, joints[i], rooms)?;
            }
            let (segments, owners) = place(vehicle, path.start, &parts);
            let faults = self.context.faults(&segments, angles);
            if faults.is_empty() {
                return Some(segments);
            }
            // A ramp changes a trailer's path long after the ramp's end.
            let reach = round / 3;
            let before = if vehicle.has_trailers() { 2 * reach + 1 } else { reach };
            let is_near = |piece: usize| {
                faults.iter().any(|&fault| {
                    (owners[fault].saturating_sub(before)..=owners[fault] + reach).contains(&piece)
                })
            };
            for joint in joints.iter_mut().filter(|joint| joint.pieces.into_iter().flatten().any(is_near)) {
                joint.share *= SHORTER;
            }
        }
        None
    }
}

fn joints(vehicle: &Vehicle, path: &Path, is_rolling: bool) -> Vec<Joint> {
    // The thesis turns the wheels only while the robot rolls.
    let (pieces, is_thesis, mut joints) = (&path.pieces, vehicle.smoothing == Smoothing::Thesis, Vec::new());
    let mut add = |pieces, notches: [i32; 2]| {
        joints.extend((notches[0] != notches[1]).then_some(Joint { pieces, notches, share: 1.0 }))
    };
    for i in 0..=pieces.len() {
        let (before, after) = (i.checked_sub(1), (i < pieces.len()).then_some(i));
        let [from, to] = [before, after].map(|piece| piece.map_or(0, |piece| pieces[piece].notch()));
        let rolls = before.zip(after).is_some_and(|(a, b)| pieces[a].flows_into(&pieces[b]));
        if rolls && !path.pins.contains(&i) {
            add([before, after], [from, to]);
        } else if rolls || is_thesis || (is_rolling && i == 0) {
            let at_pin = if rolls && from * to > 0 { from.abs().min(to.abs()) * from.signum() } else { 0 };
            add([before, None], [from, at_pin]);
            add([None, after], [at_pin, to]);
        }
    }
    joints
}

/// How much of a piece one ramp may take.
fn room(path: &Path, joints: &[Joint], piece: Option<usize>) -> f64 {
    let ramps = joints.iter().filter(|joint| joint.pieces.contains(&piece)).count();
    piece.map_or(f64::INFINITY, |piece| RAMP_ROOM * path.pieces[piece].length() / ramps as f64)
}

/// Adds a joint's ramp. Returns the share of its length that it could keep.
fn fit(vehicle: &Vehicle, path: &Path, parts: &mut [Part], joint: Joint, rooms: [f64; 2]) -> Option<f64> {
    let Joint { pieces: [before, after], notches, share } = joint;
    let (first, last) = (before.or(after)?, after.or(before)?);
    let gear = path.pieces[first].amount().signum();
    // The shares of the ramp's length that come from the two pieces, such that the body turns as far as it did.
    let ([from, to], mean) =
        (notches.map(|notch| vehicle.curvature(notch)), transition(vehicle, notches, 1.0).heading_at(1.0));
    let taken = match (before, after) {
        (Some(_), Some(_)) => [(to - mean) / (to - from), (mean - from) / (to - from)],
        (Some(_), None) => [mean / from, 0.0],
        _ => [0.0, mean / to],
    };
    let wanted =
        share * vehicle.ramp_length(notches, gear < 0.0).min(rooms[0] / taken[0]).min(rooms[1] / taken[1]);
    let low = path.pins.iter().copied().rfind(|&pin| pin <= first).unwrap_or(0);
    let high = path.pins.iter().copied().find(|&pin| pin > last).unwrap_or(parts.len());
    let mut kept = 1.0;
    while kept * wanted > 1e-10 {
        let ramp = ramp(vehicle, notches, gear * kept * wanted);
        for reach in [1, 2] {
            let window = first.saturating_sub(reach + usize::from(after.is_none())).max(low)
                ..(last + reach + 1 + usize::from(before.is_none())).min(high);
            let (old, target) = (
                parts[window.clone()].iter().map(|part| part.hold).collect::<Vec<_>>(),
                end_of(vehicle, &parts[window.clone()], |_, _| {}),
            );
            for (piece, taken) in
                joint.pieces.into_iter().zip(taken).filter_map(|(piece, taken)| Some((piece?, taken)))
            {
                parts[piece].hold =
                    parts[piece].hold.with_amount(parts[piece].hold.amount() - gear * taken * kept * wanted);
            }
            let slot = usize::from(before.is_some());
            parts[first].ramps[slot].1 = ramp.1;
            if close(vehicle, path, parts, window.clone(), target, kept * wanted) {
                parts[first].ramps[slot] = ramp;
                return Some(kept);
            }
            parts[first].ramps[slot].1 = Pose::default();
            parts[window].iter_mut().zip(old).for_each(|(part, hold)| part.hold = hold);
        }
        kept *= if kept > 0.1 { 0.7 } else { 0.3 };
    }
    None
}

/// The end of some parts that start at the origin. `visit` is shown each hold, with the pose at its end.
fn end_of(vehicle: &Vehicle, parts: &[Part], mut visit: impl FnMut(Piece, Pose)) -> Pose {
    let then = |pose: Pose, Ramp(_, end): &Ramp| if *end == Pose::default() { pose } else { pose.then(end) };
    parts.iter().fold(Pose::default(), |pose, Part { hold, ramps }| {
        let held = vehicle.after(then(pose, &ramps[0]), *hold);
        visit(*hold, held);
        then(held, &ramps[1])
    })
}

/// Changes the holds of a window as little as will do, so that it ends at `target`. None may change its gear, nor by
/// much more than the `ramp` is long.
fn close(
    vehicle: &Vehicle,
    path: &Path,
    parts: &mut [Part],
    window: Range<usize>,
    target: Pose,
    ramp: f64,
) -> bool {
    let (pieces, parts, mut holds) =
        (&path.pieces[window.clone()], &mut parts[window], Vec::with_capacity(8));
    for _ in 0..8 {
        holds.clear();
        let end = end_of(vehicle, parts, |hold, pose| holds.push((hold, pose)));
        let (shift, turn) = (target.position - end.position, target.heading - end.heading);
        if shift.norm() < EXACT[0] && turn.abs() < EXACT[1] {
            return parts.iter().zip(pieces).all(|(part, piece)| part.hold.amount() * piece.amount() > 0.0);
        }
        // A column of the Jacobian: a longer arc moves all that follows along its own circle. Short pieces get a low
        // weight.
        let column = |&(hold, pose): &(Piece, Pose)| {
            let way = vehicle.steady(hold.with_amount(1.0));
            let moved = pose.to_world(way.travel.into()) - pose.position
                + left_of(end.position - pose.position) * way.turn;
            (Vector3::new(moved.x, moved.y, way.turn * vehicle.scale), hold.amount().abs().min(ramp))
        };
        let columns: Vec<_> = holds.iter().map(column).collect();
        let normal: Matrix3<f64> =
            columns.iter().map(|(column, weight)| column * column.transpose() * *weight).sum();
        let damped = normal + Matrix3::identity() * (1e-13 * normal.trace());
        let Some(inverse) = damped.try_inverse() else { return false };
        let pull = inverse * Vector3::new(shift.x, shift.y, turn * vehicle.scale);
        for (part, (column, weight)) in parts.iter_mut().zip(columns) {
            let change = weight * column.dot(&pull);
            if change.is_nan() || change.abs() > 3.0 * ramp {
                return false;
            }
            part.hold = part.hold.with_amount(part.hold.amount() + change);
        }
    }
    false
}

/// The segments of a ramp from the origin, in the vehicle's smoothing.
pub(super) fn ramp_segments(vehicle: &Vehicle, notches: [i32; 2], travel: f64) -> Vec<Segment> {
    let steps = match vehicle.smoothing {
        Smoothing::Swept => vec![(notches, travel.abs())],
        Smoothing::Thesis => thesis::ramp(vehicle, notches, travel.abs()),
    };
    steps.into_iter().map(|(notches, length)| transition(vehicle, notches, length.copysign(travel))).collect()
}

fn ramp(vehicle: &Vehicle, notches: [i32; 2], travel: f64) -> Ramp {
    let mut segments = Vec::new();
    let end = append(&mut segments, Pose::default(), ramp_segments(vehicle, notches, travel));
    Ramp(segments, end)
}

/// Adds segments, each moved to the end of the one before, and returns the end.
pub(super) fn append(
    segments: &mut Vec<Segment>,
    mut pose: Pose,
    more: impl IntoIterator<Item = Segment>,
) -> Pose {
    for segment in more {
        let placed = Segment { start: pose.position, heading: wrap(pose.heading), ..segment };
        pose = placed.end_pose();
        merge(segments, placed);
    }
    pose
}

/// Adds a segment. If it only continues the last line or arc, the two become one.
fn merge(segments: &mut Vec<Segment>, placed: Segment) {
    match segments.last_mut() {
        Some(last)
            if matches!(last.bend, Bend::Constant(_))
                && (last.bend, last.reverse) == (placed.bend, placed.reverse) =>
        {
            last.length += placed.length;
        }
        _ => segments.push(placed),
    }
}

/// The segments, each with the number of its part.
fn place(vehicle: &Vehicle, mut pose: Pose, parts: &[Part]) -> (Vec<Segment>, Vec<usize>) {
    let (mut segments, mut owners) = (Vec::new(), Vec::new());
    for (i, Part { hold, ramps: [before, after] }) in parts.iter().enumerate() {
        pose = before.append_to(&mut segments, pose);
        pose = append(&mut segments, pose, [vehicle.segment(pose, *hold)]);
        pose = after.append_to(&mut segments, pose);
        owners.resize(segments.len(), i);
    }
    (segments, owners)
}
