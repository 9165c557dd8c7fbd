//! The steering function: short ways from one pose to another that ignore obstacles.
//!
//! They are the words of Dubins, and of J. A. Reeds and L. A. Shepp, "Optimal paths for a car that goes both forwards
//! and backwards": C is an arc, S a line, and | a change of gear. The rare words of four arcs are left out. We add
//! SCS, and repeat the best words with gentler notches, which are quicker. A turn on the spot is an arc of radius 0.

use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::ops::Deref;

use wayfold_geom::{Pose, Vector, cross, direction, heading, left_of, wrap};

use super::path::{NOTHING, Piece};
use super::vehicle::Vehicle;

/// A pose this near to a line, in metres, and this near to its heading, is on it.
const ON_LINE: [f64; 2] = [1e-6, 1e-7];

#[derive(Clone, Copy, Debug)]
pub(super) struct Word {
    pieces: [Piece; 5],
    count: usize,
    pub rough_cost: f64,
}

impl Word {
    pub fn new(pieces: impl IntoIterator<Item = Piece>) -> Self {
        let mut word = Self { pieces: [Piece::line(0.0); 5], count: 0, rough_cost: 0.0 };
        for piece in pieces.into_iter().filter(|piece| piece.amount().abs() >= NOTHING) {
            word.pieces[word.count] = piece;
            word.count += 1;
        }
        word
    }

    /// Such a word needs the least room, so it is kept whatever it costs.
    fn has_no_arc(&self) -> bool {
        self.iter().all(|piece| piece.notch() == 0)
    }
}

impl Deref for Word {
    type Target = [Piece];

    fn deref(&self) -> &[Piece] {
        &self.pieces[..self.count]
    }
}

/// Which words are wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Gears {
    Forwards,
    /// Those with some part in reverse.
    Reversing,
    Any,
}

/// A notch to turn at, or none for a turn on the spot.
type Turn = Option<i32>;

struct Steering<'a> {
    vehicle: &'a Vehicle,
    goal: Pose,
    ahead: Vector,
    gears: Gears,
    count: usize,
    words: &'a mut Vec<Word>,
}

impl Vehicle {
    /// Puts the best `count` words into `words`, roughly the cheapest first.
    pub fn steer_to(&self, from: Pose, to: Pose, gears: Gears, count: usize, words: &mut Vec<Word>) {
        words.clear();
        let goal = from.step_to(&to);
        let gears = if self.robot.may_reverse() { gears } else { Gears::Forwards };
        let mut steering =
            Steering { vehicle: self, goal, ahead: direction(goal.heading), gears, count, words };
        if goal.position.y.abs() < ON_LINE[0] && goal.heading.abs() < ON_LINE[1] {
            let travel = if goal.position.x.abs() < ON_LINE[0] { 0.0 } else { goal.position.x };
            steering.offer([Piece::line(travel)]);
            if !steering.words.is_empty() || travel == 0.0 {
                return;
            }
        }
        steering.all();
        let mut rank = 0;
        words.retain(|word| {
            rank += 1;
            rank <= count || word.has_no_arc()
        });
    }
}

impl Steering<'_> {
    fn all(&mut self) {
        let (vehicle, lock) = (self.vehicle, self.vehicle.lock);
        let line_gears: &[f64] = if self.gears == Gears::Forwards { &[1.0] } else { &[1.0, -1.0] };
        for &notch in vehicle.choices.iter().filter(|notch| (vehicle.steady_lock..lock).contains(notch)) {
            self.for_trailers(notch);
        }
        for &gear in line_gears {
            for notches in [[lock, lock], [lock, -lock], [-lock, lock], [-lock, -lock]] {
                self.arc_line_arc(notches, gear);
                if self.gears != Gears::Forwards && vehicle.spin.is_none() {
                    self.with_quarter_turns(notches, gear);
                }
            }
            self.line_arc_line(gear);
            if vehicle.spin.is_some() {
                self.on_the_spot(gear);
            }
        }
        if vehicle.spin.is_none() {
            [lock, -lock].into_iter().for_each(|notch| self.three_arcs(notch));
        }
    }

    /// Dubins' words at a gentler notch, for long turns in which trailers would fold at the lock.
    fn for_trailers(&mut self, notch: i32) {
        for notches in [[notch, notch], [notch, -notch], [-notch, notch], [-notch, -notch]] {
            self.solve(notches.map(Some), 1.0).into_iter().for_each(|word| self.offer(word));
        }
        [notch, -notch].into_iter().for_each(|notch| self.three_arcs(notch));
    }

    fn offer<const N: usize>(&mut self, pieces: [Piece; N]) {
        let word = Word::new(pieces);
        if self.vehicle.has_trailers() && word.iter().any(|piece| self.vehicle.folds_on(piece)) {
            return;
        }
        let reverses = word.iter().any(Piece::is_reverse);
        if self.gears == Gears::Any || reverses == (self.gears == Gears::Reversing) {
            let rough_cost = self.vehicle.rough_cost(&word);
            let rank = self.words.partition_point(|other| other.rough_cost <= rough_cost);
            if rank < self.count || word.has_no_arc() {
                self.words.insert(rank, Word { rough_cost, ..word });
            }
        }
    }

    fn radius(&self, turn: Turn) -> f64 {
        turn.map_or(0.0, |notch| self.vehicle.radius(notch))
    }

    /// The piece that turns by `angle`, the short way round unless that needs a gear which is not allowed.
    fn arc(&self, turn: Turn, angle: f64) -> Piece {
        let short = wrap(angle);
        let Some(notch) = turn else { return Piece::Spin(short) };
        let travel = if short.abs() < NOTHING / 10.0 { 0.0 } else { short * self.vehicle.radius(notch) };
        if travel <= -NOTHING && self.gears == Gears::Forwards {
            return Piece::Roll { notch, travel: travel + TAU * self.vehicle.radius(notch).abs() };
        }
        Piece::Roll { notch, travel }
    }

    /// From the center of a first circle to that of a last.
    fn between_centers(&self, [first, last]: [f64; 2]) -> Vector {
        self.goal.position.coords + left_of(self.ahead) * last - Vector::new(0.0, first)
    }

    /// The heading and the signed length of the line that leaves one circle and meets another, `step` further on.
    fn tangent(step: Vector, [first, last]: [f64; 2], gear: f64) -> Option<(f64, f64)> {
        let squared = step.norm_squared() - (last - first).powi(2);
        let travel = (squared > 0.0).then(|| gear * squared.sqrt())?;
        Some((heading(step * travel - left_of(step) * (last - first)), travel))
    }

    fn solve(&self, turns: [Turn; 2], gear: f64) -> Option<[Piece; 3]> {
        let radii = turns.map(|turn| self.radius(turn));
        let (course, travel) = Self::tangent(self.between_centers(radii), radii, gear)?;
        Some([
            self.arc(turns[0], course),
            Piece::line(travel),
            self.arc(turns[1], self.goal.heading - course),
        ])
    }

    /// CSC, at the lock and with gentler notches.
    fn arc_line_arc(&mut self, notches: [i32; 2], gear: f64) {
        let vehicle = self.vehicle;
        let Some(tight @ [first, line, last]) = self.solve(notches.map(Some), gear) else { return };
        self.offer(tight);
        let angles = [first, last].map(|arc| vehicle.steady(arc).turn.abs());
        if angles[0].max(angles[1]) > 1.1 * PI || [first, last].iter().all(|arc| !arc.flows_into(&line)) {
            return;
        }
        let lock = vehicle.choices.len() - 1;
        let [a, b] = angles.map(|angle| {
            self.gentlest(angle, line.length() / 2.0 + angle * self.radius(Some(vehicle.lock)) / 2.0)
        });
        let turn = |end: usize, choice: usize| Some(vehicle.choices[choice] * notches[end].signum());
        let pairs = [[a, b], [(a + lock).div_ceil(2), (b + lock).div_ceil(2)], [a, lock], [lock, b]];
        for (i, &[a, b]) in pairs.iter().enumerate() {
            if [a, b] != [lock; 2] && !pairs[..i].contains(&[a, b]) {
                self.offer_like([turn(0, a), turn(1, b)], gear, tight);
            }
        }
        if vehicle.spin.is_some() {
            self.offer_like([None, turn(1, b)], gear, tight);
            self.offer_like([turn(0, a), None], gear, tight);
        }
    }

    /// Offers the word `like` again with other radii, unless one of its arcs would then change its gear or go round a loop.
    fn offer_like(&mut self, turns: [Turn; 2], gear: f64, like: [Piece; 3]) {
        let is_like = |(new, old): (&Piece, &Piece)| {
            new.notch() == 0
                || (new.flows_into(old)
                    && (self.vehicle.steady(*new).turn - self.vehicle.steady(*old).turn).abs() < PI)
        };
        if let Some(word) = self.solve(turns, gear).filter(|word| word.iter().zip(&like).all(is_like)) {
            self.offer(word);
        }
    }

    /// The quickest choice for a turn, or a tighter one if that needs more than `room` beside its corner.
    fn gentlest(&self, angle: f64, room: f64) -> usize {
        let (vehicle, half) = (self.vehicle, angle.min(2.0) / 2.0);
        let slope = half * (1.0 + half * half / 2.0);
        let lock = vehicle.choices.len() - 1;
        (vehicle.quickest_choice(angle)..lock)
            .find(|&i| vehicle.radius(vehicle.choices[i]) * slope <= room)
            .unwrap_or(lock)
    }

    /// C|CSC, CSC|C and C|CSC|C, whose inner arcs are quarter turns.
    fn with_quarter_turns(&mut self, notches: [i32; 2], gear: f64) {
        let radii = notches.map(|notch| self.vehicle.radius(notch));
        let (step, radius) = (self.between_centers(radii), radii[0].abs());
        for flips in [[true, false], [false, true], [true, true]] {
            let inner = [0, 1].map(|end| if flips[end] { -radii[end] } else { radii[end] });
            let taken = 2.0 * radius * (f64::from(flips[0]) + f64::from(flips[1]));
            if step.norm_squared() - (inner[1] - inner[0]).powi(2) <= taken * taken {
                continue;
            }
            let Some((course, whole)) = Self::tangent(step, inner, gear) else { continue };
            let travel = whole - gear * taken;
            let quarters = flips.map(|flip| gear * f64::from(flip) * FRAC_PI_2);
            let first = self.arc(Some(notches[0]), course - quarters[0] * inner[0].signum());
            let last =
                self.arc(Some(notches[1]), self.goal.heading - course - quarters[1] * inner[1].signum());
            let changes_gear = |end: usize, arc: Piece| !flips[end] || arc.amount() * gear < 0.0;
            if changes_gear(0, first) && changes_gear(1, last) {
                let [a, b] =
                    [0, 1].map(|end| Piece::Roll { notch: -notches[end], travel: quarters[end] * radius });
                self.offer([first, a, Piece::line(travel), b, last]);
            }
        }
    }

    /// CCC, in any gears.
    fn three_arcs(&mut self, notch: i32) {
        let radius = self.vehicle.radius(notch);
        let step = self.between_centers([radius; 2]);
        let height = (4.0 * radius * radius / step.norm_squared() - 0.25).sqrt();
        for side in [height, -height].into_iter().filter(|side| side.is_finite()) {
            let middle = step / 2.0 + left_of(step) * side;
            let [enter, leave] = [middle, middle - step].map(|offset| heading(left_of(offset) * radius));
            let arcs = [(notch, enter), (-notch, leave - enter), (notch, self.goal.heading - leave)];
            self.offer(arcs.map(|(notch, angle)| self.arc(Some(notch), angle)));
        }
    }

    /// SCS: one turn, in this gear, in the corner of the two poses' lines.
    fn line_arc_line(&mut self, gear: f64) {
        let (vehicle, ahead, angle) = (self.vehicle, self.ahead, self.goal.heading);
        if ahead.y.abs() < ON_LINE[1] || ahead.x < -0.98 {
            return;
        }
        // The corner is this far ahead of the start, and the goal this far ahead of the corner.
        let (before, after) =
            (cross(self.goal.position.coords, ahead) / ahead.y, self.goal.position.y / ahead.y);
        let (slope, lock) = (ahead.y / (1.0 + ahead.x), vehicle.choices.len() - 1);
        let room = 0.8 * (gear * before).min(gear * after);
        let widest =
            (0..lock).find(|&i| vehicle.radius(vehicle.choices[i]) * slope.abs() <= room).unwrap_or(lock);
        let quickest = vehicle.quickest_choice(angle).max(widest);
        let choices = [widest.max(quickest.saturating_sub(2)), quickest, lock];
        let distinct = (0..choices.len()).filter(|&i| !choices[..i].contains(&choices[i]));
        let turns = distinct.map(|i| Some(vehicle.choices[choices[i]] * (gear * angle).signum() as i32));
        for turn in turns.chain(vehicle.spin.filter(|_| gear > 0.0).map(|_| None)) {
            let taken = self.radius(turn) * slope;
            self.offer([Piece::line(before - taken), self.arc(turn, angle), Piece::line(after - taken)]);
        }
    }

    /// Turn, line and turn; and for a robot that slides, a turn before or after the slide.
    fn on_the_spot(&mut self, gear: f64) {
        let Pose { position, heading: turn } = self.goal;
        let length = position.coords.norm();
        if length < ON_LINE[0] {
            return self.offer([Piece::Spin(if gear > 0.0 { turn } else { turn - TAU.copysign(turn) })]);
        }
        self.solve([None; 2], gear).into_iter().for_each(|word| self.offer(word));
        if self.vehicle.robot.is_omni() && gear > 0.0 {
            let angle = heading(position.coords);
            self.offer([Piece::Slide { angle, length }, Piece::Spin(turn)]);
            if turn.abs() >= NOTHING {
                self.offer([Piece::Spin(turn), Piece::Slide { angle: wrap(angle - turn), length }]);
            }
        }
    }
}
