//! Analytic expansions, or shots: direct ways from a pose to the target, which save Hybrid A* most of its work.

use std::f64::consts::FRAC_PI_2;

use wayfold_control::{Car, Goal, Twist};
use wayfold_geom::{Point, Pose, direction, heading, wrap};

use super::follower::steer_for;
use super::trajectory::Knot;
use crate::plan::{onward, slide};

/// The most that one step of a shot turns, in radians.
const STEP_TURN: f64 = 0.13;

/// The robot's limits that analytic expansions need.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shooter {
    pub car: Option<Car>,
    pub may_reverse: bool,
    pub max_curvature: f64,
    pub step_length: f64,
    /// A trajectory to a goal with a heading ends with a straight *run-in* of this length, on which tracking errors die
    /// away.
    pub run_in: f64,
    /// For pure pursuit: the robot's top speed, and its braking.
    pub cruise_speed: f64,
    pub braking: f64,
}

impl Shooter {
    /// Ways to a goal in one `gear`, the best first. Each is a few arcs, as a signed length and a turn. A short run-in is
    /// not enough for a car to correct its errors, so it takes one only if it `is_cramped`.
    pub fn ways_to(
        &self,
        from: Pose,
        goal: Goal,
        gear: f64,
        is_cramped: bool,
    ) -> impl Iterator<Item = Vec<Twist>> {
        let arc = arc_to(from, goal.at, gear);
        let Some(facing) = goal.heading.map(|heading| heading.angle) else {
            return [arc.map(|arc| vec![arc]), None, None].into_iter().flatten().filter(self.is_drivable());
        };
        let end = Pose { position: goal.at, heading: facing };
        let biarc_with = |run_in: f64| {
            let [first, second] = biarc(from, end.then(&Pose::new(-gear * run_in, 0.0, 0.0)), gear)?;
            Some(vec![first, second, Twist::new(gear * run_in, 0.0)])
        };
        let spun = arc.filter(|_| self.car.is_none());
        let spun = spun.map(|arc| vec![arc, Twist::new(0.0, wrap(facing - from.heading - arc.turn_rate))]);
        [
            biarc_with(self.run_in),
            spun,
            biarc_with(self.run_in / 4.0).filter(|_| is_cramped || self.car.is_none()),
        ]
        .into_iter()
        .flatten()
        .filter(self.is_drivable())
    }

    fn is_drivable(&self) -> impl Fn(&Vec<Twist>) -> bool + use<> {
        let most = self.max_curvature;
        move |arcs| arcs.iter().all(|arc| arc.speed == 0.0 || arc.turn_rate.abs() <= most * arc.speed.abs())
    }

    /// Arcs cut into steps.
    pub fn steps(&self, arcs: &[Twist]) -> Vec<Twist> {
        let cut = |arc: &Twist| {
            let parts = (arc.speed.abs() / self.step_length).max(arc.turn_rate.abs() / STEP_TURN) as u32 + 1;
            std::iter::repeat_n(arc.scaled(1.0 / f64::from(parts)), parts as usize)
        };
        arcs.iter().filter(|arc| arc.speed.abs().max(arc.turn_rate.abs()) > 1e-4).flat_map(cut).collect()
    }

    /// A car's steps under pure pursuit (Coulter, "Implementation of the pure pursuit path tracking algorithm") of a path.
    /// They start at a knot that the car passes at `speed`, and end at the path's end. The look-ahead is counted in the
    /// path's points.
    pub fn pursue(
        &self,
        from: &Knot,
        mut speed: f64,
        path: &[Point],
        mut along: usize,
        ahead: usize,
    ) -> Option<Vec<Twist>> {
        let (car, end, length) = (self.car?, path[path.len() - 1], self.step_length);
        let (mut pose, mut steer, mut steps) = (from.pose, steer_for(&car, from.curvature()), Vec::new());
        let spacing = (path[1.min(path.len() - 1)] - path[0]).norm();
        let longest = (path.len() - along) as f64 * spacing + 4.0 * FRAC_PI_2 / self.max_curvature;
        for _ in 0..(longest / length) as usize {
            along = slide(path, along, pose.position);
            let aim = pose.to_body(path[along] + onward(path, along, ahead));
            if aim.coords.norm() < 1e-6 {
                return Some(steps);
            }
            let is_last = along + ahead >= path.len();
            if is_last && pose.to_body(end).coords.norm() < 1.5 * length && aim.x > 0.0 {
                steps.extend(
                    arc_to(pose, end, 1.0)
                        .filter(|arc| arc.turn_rate.abs() <= self.max_curvature * arc.speed),
                );
                return Some(steps);
            }
            // For a point behind it, the car turns as sharply as for a point straight to its side.
            let aside = if aim.x > 0.0 { aim.y } else { aim.coords.norm().copysign(aim.y) };
            let reach =
                if is_last { aim.coords.norm() } else { aim.coords.norm().min(ahead as f64 * spacing) };
            // The robot may brake for a bend, but no harder than it can.
            speed = (speed * speed - 2.0 * self.braking * length).max(0.0).sqrt();
            let sharpest = self.max_curvature.min(0.8 * car.max_lateral_accel / (speed * speed));
            let curvature = (2.0 * aside / (aim.coords.norm() * reach)).clamp(-sharpest, sharpest);
            let change = 0.8 * car.steer_rate * length / speed.max(0.4 * self.cruise_speed);
            steer = steer_for(&car, curvature).clamp(steer - change, steer + change);
            let step = Twist::new(length, length * libm::tan(steer) / car.wheelbase);
            pose = pose.then(&step.arc(1.0));
            steps.push(step);
        }
        None
    }
}

/// The arc from a pose to a place, if that turns by no more than a third of a circle.
fn arc_to(from: Pose, to: Point, gear: f64) -> Option<Twist> {
    let offset = from.to_body(to).coords * gear;
    let half_turn = heading(offset);
    let length = offset.norm() * if half_turn.abs() < 1e-9 { 1.0 } else { half_turn / libm::sin(half_turn) };
    (half_turn.abs() < 1.05).then(|| Twist::new(gear * length, 2.0 * half_turn))
}

/// Two arcs that meet smoothly, and whose tangents are of one length.
fn biarc(from: Pose, to: Pose, gear: f64) -> Option<[Twist; 2]> {
    let (chord, [start, end]) =
        (to.position - from.position, [from, to].map(|pose| direction(pose.heading) * gear));
    let (along, spread) = (chord.dot(&(start + end)), 2.0 * (1.0 - start.dot(&end)));
    let tangent = chord.norm_squared() / (along + (along * along + spread * chord.norm_squared()).sqrt());
    let joint = from.position + (chord + (start - end) * tangent) / 2.0;
    let first = arc_to(from, joint, gear).filter(|_| tangent.is_finite() && tangent > 0.0)?;
    Some([first, arc_to(from.then(&first.arc(1.0)), to.position, gear)?])
}
