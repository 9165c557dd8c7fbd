//! Ways from one pose to another that ignore obstacles. The steering is straight at both, unless at rest.
//!
//! They are a line, one turn in the corner of the two poses' lines, or two turns and their common tangent, in either
//! gear. A robot that can may also turn on the spot, go straight, and turn again.

use std::f64::consts::{PI, TAU};

use wayfold_geom::{Pose, Side, Vector, cross, direction, heading, left_of, wrap};

use super::driver::Driver;
use super::path::{Path, Piece};
use super::turns::{NO_TURN, Ramps, Turn};
use crate::taut::Tangent;

/// How much is tried.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Repertoire {
    /// Brisk turns, forwards.
    Cruise,
    /// Also in reverse.
    Manoeuvre,
    /// Also slow turns with the shortest ramps.
    Squeeze,
}

#[derive(Clone, Copy, Debug)]
enum Form {
    /// Lines, which go backwards if negative, with a turn between each two.
    Turns([f64; 2], [Option<Turn>; 2]),
    /// A turn on the spot, a line, and another.
    Spins([f64; 3]),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Connection {
    pub cost: f64,
    form: Form,
}

/// A pose this near to a line, in metres, is on it.
const ON_LINE: f64 = 1e-6;

impl Driver<'_> {
    /// The ways that are worth trying, the cheapest first.
    pub fn connections(
        &self,
        from: Pose,
        to: Pose,
        is_at_rest: [bool; 2],
        repertoire: Repertoire,
    ) -> Vec<Connection> {
        let goal = from.step_to(&to);
        let may_reverse = repertoire > Repertoire::Cruise && self.vehicle.robot.may_reverse();
        let mut found = Vec::with_capacity(8);
        let mut offer = |form: Form| {
            let (cost, reverses) = self.cost_of(&form);
            found.extend((may_reverse || !reverses).then_some(Connection { cost, form }));
        };
        if goal.position.y.abs() < ON_LINE && goal.heading.abs() < NO_TURN {
            offer(Form::Turns([goal.position.x, 0.0], [None; 2]));
            if goal.position.x >= 0.0 && repertoire == Repertoire::Cruise {
                return found;
            }
        }
        self.single_turns(goal, may_reverse, &mut offer);
        let choices = |end: usize, one| [Ramps::Both].into_iter().chain(is_at_rest[end].then_some(one));
        for ramps in choices(0, Ramps::OnlyOut)
            .flat_map(|first| choices(1, Ramps::OnlyIn).map(move |last| [first, last]))
        {
            self.double_turns(goal, self.turns.tight, ramps, may_reverse, &mut offer);
        }
        if repertoire == Repertoire::Squeeze {
            self.double_turns(goal, self.turns.tightest, [Ramps::Both; 2], may_reverse, &mut offer);
        }
        if self.vehicle.can_spin() {
            spins(goal).into_iter().for_each(|spins| offer(Form::Spins(spins)));
        }
        found.sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
        // Turning on the spot needs the least room, so it stays in however dear it is.
        let (kept, mut rank) = (if repertoire == Repertoire::Cruise { 3 } else { 8 }, 0);
        found.retain(|connection| {
            rank += 1;
            rank <= kept || matches!(connection.form, Form::Spins(_))
        });
        found
    }

    pub fn build(&self, connection: &Connection) -> Path {
        match connection.form {
            Form::Spins([first, line, last]) => {
                Path::from_iter([Piece::Spin(first), Piece::line(line), Piece::Spin(last)])
            }
            Form::Turns(lines, turns) => {
                let mut path = Path::default();
                for (line, turn) in lines.into_iter().zip(turns) {
                    path.go_straight(line);
                    turn.inspect(|turn| self.turns.build(&self.vehicle, turn, &mut path));
                }
                path
            }
        }
    }

    fn single_turns(&self, goal: Pose, may_reverse: bool, offer: &mut impl FnMut(Form)) {
        let (angle, ahead) = (goal.heading.abs(), direction(goal.heading));
        if !(NO_TURN..PI - NO_TURN).contains(&angle) {
            return;
        }
        // The corner is this far ahead of the start, and the goal this far ahead of the corner.
        let (before, after) = (cross(goal.position.coords, ahead) / ahead.y, goal.position.y / ahead.y);
        let reverse = before < 0.0;
        if before * after <= 0.0 || (reverse && !may_reverse) {
            return;
        }
        let side = if (goal.heading > 0.0) != reverse { Side::Left } else { Side::Right };
        let (room, gear) = (before.abs().min(after.abs()), before.signum());
        let tight = self.turns.shape(self.turns.tight).room(libm::tan(angle / 2.0));
        // A wide turn is faster, but cuts further into the corner.
        for room in [room].into_iter().chain((tight < room).then_some(tight)) {
            if let Some(turn) = self.turns.within(&self.vehicle, room, angle, side, reverse) {
                offer(Form::Turns([before - gear * room, after - gear * room], [Some(turn), None]));
            }
        }
    }

    fn double_turns(
        &self,
        goal: Pose,
        shape: usize,
        ramps: [Ramps; 2],
        may_reverse: bool,
        offer: &mut impl FnMut(Form),
    ) {
        let (ahead, aside) = (self.turns.shape(shape).ahead, self.turns.shape(shape).aside);
        // Where each turn's center lies from the pose at its outer end.
        let [near, far] = ramps.map(|ramps| {
            if ramps == Ramps::Both { [ahead, aside] } else { [0.0, self.turns.shape(shape).radius] }
        });
        let gears: &[f64] = if may_reverse { &[1.0, -1.0] } else { &[1.0] };
        let ends = || {
            [Side::Left, Side::Right].into_iter().flat_map(|side| gears.iter().map(move |&gear| (side, gear)))
        };
        let goal_ahead = direction(goal.heading);
        for ((side, gear), (last_side, last_gear)) in
            ends().flat_map(|first| ends().map(move |last| (first, last)))
        {
            let last_center = goal.position.coords - goal_ahead * (last_gear * far[0])
                + left_of(goal_ahead) * (last_side.sign() * far[1]);
            let step = last_center - Vector::new(gear * near[0], side.sign() * near[1]);
            let shift = (last_side.sign() - side.sign()) * aside;
            for &way in gears.iter().filter(|_| step.norm_squared() > shift * shift) {
                let tangent = Tangent::new(step, way * shift);
                let course = heading(tangent.direction * way);
                let angles =
                    [gear * side.sign() * course, last_gear * last_side.sign() * (goal.heading - course)];
                let [first, last] =
                    angles.map(|angle| ((angle + NO_TURN).rem_euclid(TAU) - NO_TURN).max(0.0));
                // Half a turn or more in reverse is never worth it.
                if (gear < 0.0 && first > PI) || (last_gear < 0.0 && last > PI) {
                    continue;
                }
                let first = self.turns.with_ramps(&self.vehicle, shape, ramps[0], first, side, gear < 0.0);
                let last =
                    self.turns.with_ramps(&self.vehicle, shape, ramps[1], last, last_side, last_gear < 0.0);
                if first.is_some() && last.is_some() {
                    offer(Form::Turns(
                        [0.0, way * tangent.length - (gear + last_gear) * ahead],
                        [first, last],
                    ));
                }
            }
        }
    }

    /// The cost, and whether any part is in reverse.
    fn cost_of(&self, form: &Form) -> (f64, bool) {
        let vehicle = &self.vehicle;
        let (lines, turns) = match *form {
            Form::Turns(lines, turns) => (lines, turns),
            Form::Spins([first, line, last]) => {
                let spin = |turn: f64| {
                    if turn.abs() > NO_TURN { vehicle.spin_cost(turn) + vehicle.stop_cost() } else { 0.0 }
                };
                return (spin(first) + vehicle.length_cost(line.abs(), line < 0.0) + spin(last), line < 0.0);
            }
        };
        let spare =
            turns.map(|turn| turn.map_or(0.0, |turn| if turn.reverse { -turn.spare } else { turn.spare }));
        let line = |travel: f64| {
            (travel.abs() > 1e-9).then(|| (vehicle.length_cost(travel.abs(), travel < 0.0), travel < 0.0))
        };
        let turn =
            |turn: Option<Turn>| turn.filter(|turn| turn.cost > 0.0).map(|turn| (turn.cost, turn.reverse));
        let parts = [
            line(lines[0] + spare[0]),
            turn(turns[0]),
            line(spare[0] + lines[1] + spare[1]),
            turn(turns[1]),
            line(spare[1]),
        ];
        let (mut total, mut gear, mut reverses) = (0.0, None, false);
        for (cost, reverse) in parts.into_iter().flatten() {
            // Reversing at an end of the route takes no stop of its own, but at a pose on the way it does.
            let stops = gear.map_or(if reverse { 0.5 } else { 0.0 }, |before| f64::from(before != reverse));
            (total, gear, reverses) =
                (total + cost + stops * vehicle.stop_cost(), Some(reverse), reverses | reverse);
        }
        (total + if gear == Some(true) { vehicle.stop_cost() / 2.0 } else { 0.0 }, reverses)
    }
}

/// Facing the goal and going to it, or facing away and backing.
fn spins(goal: Pose) -> Vec<[f64; 3]> {
    let distance = goal.position.coords.norm();
    if distance < ON_LINE {
        return vec![[goal.heading, 0.0, 0.0], [goal.heading - TAU.copysign(goal.heading), 0.0, 0.0]];
    }
    let way = |gear: f64| {
        let course = heading(goal.position.coords * gear);
        [course, gear * distance, wrap(goal.heading - course)]
    };
    vec![way(1.0), way(-1.0)]
}
