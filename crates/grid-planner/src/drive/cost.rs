//! The cost of a path, in seconds: its driving time once it has its transitions, plus penalties for length, reversing
//! and stops.

use std::f64::consts::{FRAC_PI_2, PI};

use smallvec::SmallVec;
use wayfold_control::Robot;

use super::path::Piece;
use super::vehicle::Vehicle;

/// Besides the driving time, a metre costs this many times the time that it takes at top speed. So a detour must save
/// real time.
const LENGTH_WEIGHT: f64 = 1.5;

/// A metre in reverse costs at least this many forwards: sensors and people expect a robot to face its way.
const LEAST_REVERSE_FACTOR: f64 = 1.6;

/// In seconds: a small cost for each piece, so that the simpler of two equally quick paths wins.
const FOR_ANY_PIECE: f64 = 0.01;

/// The two ramps of a piece may take this share of it.
pub(super) const RAMP_ROOM: f64 = 0.92;

/// Sizes of turn are told apart in steps of √2, from half a circle down.
const TURN_SIZES: u8 = 20;

#[derive(Clone, Copy)]
struct Span {
    length: f64,
    speed: f64,
    accel: f64,
    /// The square of the highest speed at its end.
    exit_squared: f64,
}

impl Vehicle {
    /// The cost of a metre at the top speed of a gear.
    #[inline]
    pub fn cost_per_metre(&self, reverse: bool) -> f64 {
        self.costs_per_metre[usize::from(reverse)]
    }

    pub(super) fn costs_per_metre_of(robot: &Robot) -> [f64; 2] {
        let forwards = (1.0 + LENGTH_WEIGHT) / robot.max_speed;
        let backwards = 1.0 / robot.max_reverse_speed() + LENGTH_WEIGHT / robot.max_speed;
        [forwards, backwards.max(LEAST_REVERSE_FACTOR * forwards)]
    }

    /// The time that is lost in braking from the top speed to `speed`, or in getting back to it.
    #[inline]
    pub fn slowing(&self, speed: f64, reverse: bool) -> f64 {
        let top = self.robot.top_speed(reverse);
        (top - speed).powi(2) / (2.0 * self.robot.max_accel * top)
    }

    /// About what a stop on the way costs in a manoeuvre, where the robot seldom reaches its top speed.
    pub fn stop_cost(&self) -> f64 {
        let speed = self.robot.max_speed.min((self.robot.max_accel * self.scale).sqrt());
        speed / self.robot.max_accel + self.gear_change_cost()
    }

    /// Beyond the time to brake, steer and start again. It keeps a car from shunting to save a moment.
    #[inline]
    fn gear_change_cost(&self) -> f64 {
        /// In seconds.
        const COST: f64 = 1.0;
        if self.robot.car().is_some() { COST } else { 0.0 }
    }

    /// The most that a good path should cost, if the disc's route has this length. It allows for bends, and for turning
    /// round at both ends.
    pub fn acceptable_cost(&self, length: f64) -> f64 {
        (1.4 * length + 8.0 * self.scale) * self.cost_per_metre(false) + 3.0 * self.stop_cost()
    }

    /// How long the wheels take to turn from how one piece has them to how the next has.
    #[inline]
    pub fn steering_time(&self, pieces: [Piece; 2]) -> f64 {
        let [from, to] = pieces.map(|piece| match piece {
            Piece::Spin(turn) => FRAC_PI_2.copysign(turn),
            _ => self.steer(piece.notch()),
        });
        self.robot.steering_time(from, to)
    }

    /// A cost that takes far less working out than [`Self::cost`], to sort out hopeless paths.
    #[inline]
    pub fn rough_cost(&self, pieces: &[Piece]) -> f64 {
        let moving = pieces.iter().map(|piece| match piece {
            Piece::Spin(turn) => self.spin_duration(*turn),
            _ => piece.length() * self.cost_per_metre(piece.is_reverse()),
        });
        let stops = pieces.array_windows().filter(|[a, b]| !a.flows_into(b)).count();
        moving.sum::<f64>() + if stops > 0 { stops as f64 * self.stop_cost() } else { 0.0 }
    }

    /// The cost of some pieces. An end that is not at rest is assumed to join a long line.
    pub fn cost(&self, pieces: &[Piece], is_at_rest: [bool; 2]) -> f64 {
        let (mut spans, mut cost, mut taken) = (SmallVec::<[Span; 16]>::new(), 0.0, 0.0);
        for (i, &piece) in pieces.iter().enumerate() {
            let (reverse, next) = (piece.is_reverse(), pieces.get(i + 1));
            cost += FOR_ANY_PIECE;
            let [speed, accel] = match piece {
                Piece::Spin(turn) => {
                    cost += self.spin_duration(turn);
                    [0.0, self.robot.max_accel]
                }
                _ => self.limits(piece.notch(), reverse),
            };
            cost += piece.length() * (self.cost_per_metre(reverse) - 1.0 / self.robot.top_speed(reverse));
            let mut span = Span {
                length: piece.length() - std::mem::take(&mut taken),
                speed,
                accel,
                exit_squared: speed * speed,
            };
            let mut ramp = None;
            match next {
                Some(next) if !piece.flows_into(next) => {
                    cost += self.steering_time([piece, *next]) + self.gear_change_cost();
                    span.exit_squared = 0.0;
                }
                Some(next) if next.notch() != piece.notch() => {
                    let notches = [piece.notch(), next.notch()];
                    let room = ramp_room(pieces, i).min(ramp_room(pieces, i + 1));
                    let length = self.ramp_length(notches, reverse).min(2.0 * room);
                    let [speed, accel] = self.robot.limits_on(self.ramp(notches, length, reverse));
                    (ramp, taken) =
                        (Some(Span { length, speed, accel, exit_squared: speed * speed }), length / 2.0);
                    span.length -= taken;
                }
                None if is_at_rest[1] => span.exit_squared = 0.0,
                _ => {}
            }
            spans.push(span);
            ramp.into_iter().for_each(|ramp| spans.push(ramp));
        }
        let (Some(first), Some(last)) = (pieces.first(), pieces.last()) else { return 0.0 };
        let (time, speeds) = least_time(&mut spans, is_at_rest[0]);
        let ends =
            [first, last].into_iter().zip(speeds).zip(is_at_rest).filter(|(_, is_at_rest)| !is_at_rest);
        cost + time + ends.map(|((piece, speed), _)| self.slowing(speed, piece.is_reverse())).sum::<f64>()
    }

    pub(super) fn quickest_notches(&self) -> Vec<usize> {
        let line = Piece::line(self.robot.max_speed.powi(2) / self.robot.max_accel + 20.0 * self.wheelbase);
        let quickest = |size: u8| {
            let angle = PI * libm::exp2(-f64::from(size) / 2.0);
            // Of an arc's length, only the part along the line that follows it counts as progress.
            let loss = |&choice: &usize| {
                let notch = self.choices[choice];
                let arc = Piece::Roll { notch, travel: angle * self.radius(notch) };
                self.cost(&[line, arc, line], [false; 2])
                    - self.radius(notch) * libm::sin(angle) * self.cost_per_metre(false)
            };
            let losses = (0..self.choices.len()).map(|choice| (loss(&choice), choice));
            losses.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, choice)| choice)
        };
        (0..TURN_SIZES).map(quickest).collect()
    }

    /// The index in `choices` of the notch that loses the least time in a turn by this angle.
    #[inline]
    pub fn quickest_choice(&self, angle: f64) -> usize {
        let size = -libm::ilogb((angle / PI).powi(2).max(1e-30) * std::f64::consts::SQRT_2);
        self.quickest[(size.max(0) as usize).min(self.quickest.len() - 1)]
    }
}

/// How much of a piece a ramp may take. It is more if there is no ramp at the other end.
#[inline]
fn ramp_room(pieces: &[Piece], i: usize) -> f64 {
    let stops = |a: usize| pieces.get(a + 1).is_none_or(|next| !pieces[a].flows_into(next));
    pieces[i].length() * if i == 0 || stops(i - 1) || stops(i) { RAMP_ROOM } else { RAMP_ROOM / 2.0 }
}

/// The time, and the speeds at both ends. Both passes work on squares of speeds, so that no root waits for another.
fn least_time(spans: &mut [Span], starts_at_rest: bool) -> (f64, [f64; 2]) {
    let less = |a: f64, b: f64| if a < b { a } else { b };
    let mut entry = f64::MAX;
    for span in spans.iter_mut().rev() {
        span.exit_squared = less(span.exit_squared, entry);
        entry = less(span.exit_squared + 2.0 * span.accel * span.length, span.speed * span.speed);
    }
    let mut square = if starts_at_rest { 0.0 } else { entry };
    let first = square.sqrt();
    let (mut time, mut speed) = (0.0, first);
    for span in spans.iter().filter(|span| span.length > 0.0) {
        let (gain, most) = (span.accel * span.length, span.speed * span.speed);
        let exit_squared = less(span.exit_squared, square + 2.0 * gain);
        let (mean_square, exit) = ((square + exit_squared) / 2.0, exit_squared.sqrt());
        time += if mean_square + gain < most {
            (2.0 * (mean_square + gain).sqrt() - speed - exit) / span.accel
        } else {
            ((span.speed - speed - exit) * span.speed + gain + mean_square) / (span.accel * span.speed)
        };
        (speed, square) = (exit, exit_squared);
    }
    (time, [first, speed])
}
