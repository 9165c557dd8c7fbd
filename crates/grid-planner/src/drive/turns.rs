//! Turns: the steering ramps up to a notch, holds it, and ramps back.
//!
//! A turn is symmetric, so like a fillet it fits into the corner of two lines. Its hold may have any length, which is
//! why a route can meet its goal exactly although the radii come from a series.

use wayfold_geom::Side;

use super::path::{Path, Piece};
use super::shape::Shape;
use super::vehicle::Vehicle;

/// The notches that turns hold, at most. A fine series is thinned out.
const MOST_NOTCHES: i32 = 8;

/// Ramps come in these shares of the length that lets the robot keep the speed of the hold.
const RAMP_SHARES: [f64; 3] = [1.0, 0.55, 0.25];

/// Beyond this a turn's two lines meet too far away, or never.
const SHARPEST_CORNER: f64 = 2.7;

/// A smaller turn than this is left out.
pub(super) const NO_TURN: f64 = 1e-7;

/// Which ramps a turn has. Where the robot is at rest its wheels can be turned without one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ramps {
    Both,
    OnlyOut,
    OnlyIn,
}

/// A turn that has been chosen but not yet built.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    shape: usize,
    ramps: Ramps,
    angle: f64,
    /// The side that the wheels are turned to.
    pub side: Side,
    pub reverse: bool,
    /// How far it is from the corner to where the turn may begin and end, unless it is just its shape.
    room: Option<f64>,
    /// About how much of that room is left over at each end, as a line.
    pub spare: f64,
    /// Without what is left over.
    pub cost: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Turns {
    /// The fastest first, and among those the tightest.
    shapes: Vec<Shape>,
    /// The shapes at the lock: the one at full speed, and the one with the shortest ramps.
    pub tight: usize,
    pub tightest: usize,
}

impl Turns {
    pub fn new(vehicle: &Vehicle) -> Self {
        let thinned = (0..MOST_NOTCHES)
            .map(|i| libm::pow(vehicle.lock.into(), f64::from(i) / f64::from(MOST_NOTCHES - 1)));
        let mut notches: Vec<_> = match vehicle.lock {
            ..=MOST_NOTCHES => (1..=vehicle.lock).collect(),
            _ => thinned.map(|notch| notch.round() as i32).collect(),
        };
        notches.dedup();
        let mut shapes = Vec::new();
        for notch in notches {
            let length = Shape::at_full_speed(vehicle, notch).ramp_length;
            shapes.extend(RAMP_SHARES.map(|share| Shape::new(vehicle, notch, share * length)));
        }
        // Speeds that differ only by how the ramps were found count as the same.
        let percent = |shape: &Shape| (100.0 * shape.speed / vehicle.robot.max_speed).round() as i32;
        shapes.sort_by_key(|shape| (-percent(shape), -shape.notch));
        let at_lock = || (0..shapes.len()).filter(|&i| shapes[i].notch == vehicle.lock);
        let (tight, tightest) = (at_lock().next().unwrap_or(0), at_lock().next_back().unwrap_or(0));
        Self { shapes, tight, tightest }
    }

    pub fn shape(&self, shape: usize) -> &Shape {
        &self.shapes[shape]
    }

    /// The room that a brisk right-angle turn at the lock takes: the scale of this robot's manoeuvres.
    pub fn scale(&self) -> f64 {
        self.shapes[self.tight].room(1.0)
    }

    /// The fastest turn that begins and ends where one of this `shape` would.
    pub fn like(
        &self,
        vehicle: &Vehicle,
        shape: usize,
        angle: f64,
        side: Side,
        reverse: bool,
    ) -> Option<Turn> {
        if angle < SHARPEST_CORNER {
            return self.within(
                vehicle,
                self.shapes[shape].room(libm::tan(angle / 2.0)),
                angle,
                side,
                reverse,
            );
        }
        let (length, speed) = self.shapes[shape].length_and_speed(angle);
        let cost = turn_cost(vehicle, length, speed, reverse);
        Some(Turn { shape, ramps: Ramps::Both, angle, side, reverse, room: None, spare: 0.0, cost })
    }

    /// A turn of this `shape` with the given ramps; with both, as [`Self::like`].
    pub fn with_ramps(
        &self,
        vehicle: &Vehicle,
        shape: usize,
        ramps: Ramps,
        angle: f64,
        side: Side,
        reverse: bool,
    ) -> Option<Turn> {
        if ramps == Ramps::Both {
            return self.like(vehicle, shape, angle, side, reverse);
        }
        let Shape { ramp_length, ramp_angle, radius, speed, .. } = self.shapes[shape];
        let cost = turn_cost(vehicle, ramp_length + (angle - ramp_angle) * radius, speed, reverse)
            - vehicle.braking_cost(speed);
        (angle >= ramp_angle).then_some(Turn {
            shape,
            ramps,
            angle,
            side,
            reverse,
            room: None,
            spare: 0.0,
            cost,
        })
    }

    /// The fastest turn that needs no more than this `room` on either side of its corner.
    pub fn within(
        &self,
        vehicle: &Vehicle,
        room: f64,
        angle: f64,
        side: Side,
        reverse: bool,
    ) -> Option<Turn> {
        if angle < NO_TURN {
            return Some(Turn {
                shape: 0,
                ramps: Ramps::Both,
                angle,
                side,
                reverse,
                room: Some(room),
                spare: room,
                cost: 0.0,
            });
        }
        let slope = (angle < SHARPEST_CORNER).then(|| libm::tan(angle / 2.0))?;
        let mut best: Option<(usize, f64, f64, f64)> = None;
        for (i, shape) in self.shapes.iter().enumerate() {
            if best.is_some_and(|(.., speed)| shape.speed < 1.01 * speed) {
                break;
            }
            let (length, speed) = shape.length_and_speed(angle);
            // With shortened ramps this is a bound, since a curve is longer than its chord.
            let needed = if angle >= 2.0 * shape.ramp_angle {
                shape.room(slope)
            } else {
                length / 2.0 * (1.0 + slope * slope / 2.0)
            };
            if needed <= room * (1.0 + 1e-12) && best.is_none_or(|(.., fastest)| speed > fastest) {
                best = Some((i, needed, length, speed));
            }
        }
        let (shape, needed, length, speed) = best?;
        Some(Turn {
            shape,
            ramps: Ramps::Both,
            angle,
            side,
            reverse,
            room: Some(room),
            spare: room - needed,
            cost: turn_cost(vehicle, length, speed, reverse),
        })
    }

    /// Adds a turn, with a line before and after it for the room that it leaves over.
    pub fn build(&self, vehicle: &Vehicle, turn: &Turn, path: &mut Path) {
        let gear = if turn.reverse { -1.0 } else { 1.0 };
        if turn.angle < NO_TURN {
            return path.go_straight(gear * 2.0 * turn.spare);
        }
        let (mut shape, shortened);
        shape = &self.shapes[turn.shape];
        let ramps = if turn.ramps == Ramps::Both { 2.0 } else { 1.0 };
        if turn.angle < ramps * shape.ramp_angle {
            shortened = shape.shortened(vehicle, turn.angle);
            shape = &shortened;
        }
        let spare = turn.room.map_or(0.0, |room| room - shape.room(libm::tan(turn.angle / 2.0)));
        let hold = Piece::Roll {
            notches: [shape.notch; 2],
            length: (turn.angle - ramps * shape.ramp_angle).max(0.0) * shape.radius,
            reverse: false,
        };
        let ramp = |left_out| shape.ramp.iter().copied().filter(move |_| turn.ramps != left_out);
        let pieces = ramp(Ramps::OnlyOut).chain([hold]).chain(ramp(Ramps::OnlyIn).rev().map(Piece::undone));
        path.go_straight(gear * spare);
        path.extend(pieces.map(|piece| match piece {
            Piece::Roll { notches, length, .. } => Piece::Roll {
                notches: notches.map(|notch| notch * turn.side.sign() as i32),
                length,
                reverse: turn.reverse,
            },
            spin => spin,
        }));
        path.go_straight(gear * spare);
    }
}

fn turn_cost(vehicle: &Vehicle, length: f64, speed: f64, reverse: bool) -> f64 {
    /// So that of two ways that are as good, the one with fewer turns wins.
    const FOR_ANY_TURN: f64 = 0.03;
    let fuss = FOR_ANY_TURN * vehicle.robot.footprint.reach();
    vehicle.length_cost(length, reverse)
        + vehicle.crawl_cost(speed, length)
        + vehicle.braking_cost(speed)
        + fuss
}
