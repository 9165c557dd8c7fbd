//! Trajectories for the true body: planning them, and replanning as new obstacles are sensed. Cars and trains always
//! follow one. Other robots do in tight places, at a goal with a heading, and in recoveries.

mod analytic;
mod collision;
mod follower;
mod gate;
mod points;
mod search;
mod trajectory;

use wayfold_control::Twist;
use wayfold_geom::{Bounds, Point, Pose, heading, wrap};

use crate::context::Context;
use crate::costmap::Costmap;
use crate::perception::Perception;
use crate::plan::{LocalPath, onward, straightened};
use collision::CollisionChecker;
pub(crate) use follower::follow;
use gate::Gate;
use search::{Outcome, Search, Target};
use trajectory::Knot;
pub(crate) use trajectory::Trajectory;

/// A search's budget for each second of control period, in collision tests of one point against the body.
const WORK_A_SECOND: f64 = 8e6;

/// In circumscribed radii: how far along the path a tight place is noticed, and how far one search goes.
const NOTICED: f64 = 2.5;
const SEARCHED: f64 = 4.5;

/// In seconds: between checks of the trajectory against what is sensed.
const BETWEEN_CHECKS: f64 = 0.25;

/// What a manoeuvre is for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// With whether the path leads to the trip's own goal.
    Along(&'a LocalPath, bool),
    MoreRoom,
    OutOfKeepout,
}

pub(crate) enum Status {
    Driving(Twist),
    /// It stands until the search has ended.
    Searching,
    Done,
    /// No trajectory leads on from here.
    NoRoom,
}

#[derive(Clone, Debug)]
pub(crate) struct Manoeuvre {
    pub trajectory: Trajectory,
    /// The search that will extend the trajectory, if one is under way.
    search: Option<Box<Search>>,
    checked_at: f64,
    /// If the trajectory ends at the goal: the pose of the map's origin when the trajectory was last moved to match the
    /// map.
    map_origin: Option<Pose>,
    /// Whether it leads through a gate. It is then kept unless it is blocked.
    has_gate: bool,
}

/// Whether steering for a sub-goal would not do, because the body's shape or the goal's heading matters.
pub(crate) fn is_tight(context: &Context<'_>, costmap: &Costmap, path: &LocalPath, is_final: bool) -> bool {
    let (scale, pose) = (&costmap.scale, context.soon);
    let ahead = path.ahead()[0] + onward(path.ahead(), 0, (scale.circumscribed / path.spacing) as usize)
        - pose.position;
    let must_turn = ahead.norm() > scale.inscribed && wrap(heading(ahead) - pose.heading).abs() > 1.0;
    context.always_manoeuvres()
        || (is_final
            && context.goal.heading.is_some()
            && path.is_whole
            && path.remaining() < reach(context, costmap))
        || (must_turn && costmap.clearance(pose.position) < scale.circumscribed)
        || path
            .next(NOTICED * scale.circumscribed)
            .iter()
            .any(|&point| costmap.clearance(point) < scale.cramped)
}

/// How far one search goes.
fn reach(context: &Context<'_>, costmap: &Costmap) -> f64 {
    let stopping = context.cruise_speed.powi(2) / follower::braking(context);
    // Trailers come to a bend long after the vehicle has chosen its line through it.
    let towed = context.rig.robot().train_reach() - context.rig.robot().footprint.reach();
    SEARCHED * costmap.scale.circumscribed
        + 2.0 * towed
        + if context.always_manoeuvres() { stopping } else { 0.0 }
}

/// The distance to a gentle stop that begins after a search of a few periods.
fn stopping_distance(context: &Context<'_>) -> f64 {
    let speed = context.motion.twist.speed.abs();
    speed * speed / (2.0 * follower::braking(context)) + 0.4 * speed
}

impl Manoeuvre {
    /// The trajectory first continues the robot's present arc for its stopping distance, as far as there is room. The
    /// search starts from there.
    pub fn begin(context: &Context<'_>, perception: &Perception, purpose: Purpose<'_>) -> Self {
        let (Twist { speed, turn_rate, steer }, length) =
            (context.motion.twist, 3.0 * perception.costmap.scale.cell);
        let curvature = context
            .limits
            .car
            .map_or((turn_rate / speed).clamp(-1.0, 1.0), |car| libm::tan(steer) / car.wheelbase);
        let step = Twist::new(length, curvature * length).scaled(speed.signum());
        let mut checker = checker_round(context, perception, purpose, &[], stopping_distance(context));
        let start = Knot { hitch: context.hitch, ..Knot::at_rest(context.soon) };
        let mut knots = vec![Knot { clearance: checker.clearance_at(&start), ..start }];
        for _ in 0..libm::rint(stopping_distance(context) / length) as usize {
            let next = checker.walk(&knots[knots.len() - 1], [step]).map(|knots| knots[0]);
            let Some(next) = next.filter(|next| next.clearance > checker.needed + context.rig.margin() / 2.0)
            else {
                break;
            };
            knots.push(next);
        }
        let mut manoeuvre = Self {
            trajectory: Trajectory(knots.into()),
            search: None,
            checked_at: 0.0,
            map_origin: None,
            has_gate: false,
        };
        manoeuvre.search_on(context, perception, purpose);
        manoeuvre
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Whether all that is left is a short way forwards, which the local steering may take over.
    pub fn is_ending(&self, costmap: &Costmap) -> bool {
        self.search.is_none()
            && self.trajectory.remaining() < 1.5 * costmap.scale.circumscribed
            && self.trajectory.rolls_forward()
    }

    fn search_from(
        &mut self,
        context: &Context<'_>,
        perception: &Perception,
        purpose: Purpose<'_>,
        from: Knot,
        speed: f64,
        wants_gate: bool,
    ) -> Search {
        let mut target = match purpose {
            Purpose::Along(path, is_final) => {
                target_along(context, &perception.costmap, path, is_final, from.pose.position)
            }
            Purpose::MoreRoom => Target::MoreRoom,
            Purpose::OutOfKeepout => Target::OutOfKeepout,
        };
        let points = if let Target::Along(points, _) = &target { &points[..] } else { &[] };
        let mut checker = checker_round(
            context,
            perception,
            purpose,
            points,
            (from.pose.position - context.pose.position).norm(),
        );
        self.map_origin = matches!(target, Target::Along(_, Some(_))).then_some(perception.map_origin);
        let (rig, costmap) = (context.rig, &perception.costmap);
        let gate = (context.limits.car.is_some() && wants_gate)
            .then(|| Gate::first(costmap, &rig.robot().footprint, points, from.pose.position))
            .flatten()
            .filter(|gate| gate.clearance > rig.margin());
        self.has_gate = gate.is_some() || (self.has_gate && wants_gate && self.is_near_narrows(costmap));
        if let Some(gate) = gate {
            // On a straight line there is no need of room for corrections.
            checker.needed = checker.needed.min(gate.clearance.midpoint(rig.margin()));
            (target, self.map_origin) =
                (Target::Along(points[..=gate.along].to_vec(), Some(gate.entry)), None);
        }
        Search::new(
            context,
            costmap.scale,
            checker,
            from,
            speed,
            target,
            gate.map_or(0.0, |gate| gate.length),
        )
    }

    fn is_near_narrows(&self, costmap: &Costmap) -> bool {
        self.trajectory.ahead().any(|knot| knot.clearance < costmap.scale.inscribed / 3.0)
    }

    fn search_on(&mut self, context: &Context<'_>, perception: &Perception, purpose: Purpose<'_>) {
        self.search =
            Some(Box::new(self.search_from(context, perception, purpose, self.trajectory.end(), 0.0, true)));
    }

    pub fn step(&mut self, context: &Context<'_>, perception: &Perception, purpose: Purpose<'_>) -> Status {
        // A localiser's corrections move the goal, so the end of the trajectory must move too.
        if let Some(origin) =
            self.map_origin.as_mut().filter(|_| self.search.is_none() && context.goal.heading.is_some())
        {
            let before = std::mem::replace(origin, perception.map_origin);
            self.trajectory.place(perception.map_origin.then(&before.step_to(&Pose::default())));
        }
        let is_on_it =
            self.trajectory.keep_up(context.soon, context.motion, 2.0 * perception.costmap.scale.cell);
        if self.trajectory.is_done() && self.search.is_none() {
            return Status::Done;
        }
        let is_good = match purpose {
            Purpose::Along(path, is_final) if self.search.is_none() && is_on_it => {
                self.revise(context, perception, path, is_final)
            }
            _ => is_on_it,
        };
        if !is_good {
            *self = Self::begin(context, perception, purpose);
        }
        match self.search.as_mut().map(|search| search.run((WORK_A_SECOND * context.limits.period) as usize))
        {
            None | Some(Outcome::Paused) => {}
            Some(Outcome::Found(knots)) => {
                self.trajectory.0.extend(knots);
                self.search = None;
            }
            Some(Outcome::GaveUp) => return Status::NoRoom,
        }
        if self.trajectory.is_done() {
            Status::Searching
        } else {
            Status::Driving(follow(&self.trajectory, context, f64::MAX))
        }
    }

    /// Replans the part that is now blocked, or plans the next part. False if the robot cannot stop before the blocked
    /// part.
    fn revise(
        &mut self,
        context: &Context<'_>,
        perception: &Perception,
        path: &LocalPath,
        is_final: bool,
    ) -> bool {
        if context.time < self.checked_at + BETWEEN_CHECKS {
            return true;
        }
        self.checked_at = context.time;
        let (costmap, purpose) = (&perception.costmap, Purpose::Along(path, is_final));
        self.has_gate &= self.is_near_narrows(costmap);
        if context.limits.car.is_some()
            && !self.has_gate
            && self.trajectory.rolls_forward()
            && self.shoot(context, perception, purpose)
        {
            return true;
        }
        let (scale, end, reach) =
            (&costmap.scale, self.trajectory.end().pose.position, reach(context, costmap));
        let committed = self.trajectory.steps_for(stopping_distance(context));
        let blocked = first_blocked(&self.trajectory, context, perception);
        let is_on_path =
            path.next(2.0 * reach).iter().any(|point| (point - end).norm() < scale.circumscribed);
        let is_at_goal = (end - context.goal.at).norm() <= context.goal.tolerance.max(scale.cell);
        let is_running_out = self.trajectory.rolls()
            && self.trajectory.remaining() < 0.45 * reach
            && (costmap.clearance(end) < scale.circumscribed || is_tight(context, costmap, path, is_final));
        if blocked.is_some_and(|at| at < committed) {
            return false;
        }
        if blocked.is_some() || (!is_at_goal && (!is_on_path || is_running_out)) {
            if blocked.is_some() || !is_on_path || !self.has_gate {
                self.trajectory.0.truncate(committed + 1);
            }
            self.search_on(context, perception, purpose);
        }
        true
    }

    /// A car changes to the latest path at once, without slowing, if pure pursuit of it is clear.
    fn shoot(&mut self, context: &Context<'_>, perception: &Perception, purpose: Purpose<'_>) -> bool {
        let (speed, origin) = (context.motion.twist.speed.abs(), self.map_origin);
        let kept = self.trajectory.steps_for(0.2 * speed);
        let is_docking = origin.is_some() && context.goal.heading.is_some();
        let shot = (!is_docking)
            .then(|| self.search_from(context, perception, purpose, self.trajectory.0[kept], speed, false));
        let Some(knots) = shot.and_then(Search::shoot) else {
            self.map_origin = origin;
            return false;
        };
        self.trajectory.0.truncate(kept + 1);
        self.trajectory.0.extend(knots);
        true
    }
}

/// The number of the first step ahead that has lost clearance since it was planned, or is inside the margin.
pub(crate) fn first_blocked(
    trajectory: &Trajectory,
    context: &Context<'_>,
    perception: &Perception,
) -> Option<usize> {
    let (scale, margin) = (&perception.costmap.scale, context.rig.margin());
    let mut distance = 0.0;
    let is_near = |knot: &&Knot| {
        distance += knot.length();
        distance < 2.0 * reach(context, &perception.costmap)
    };
    let knots: Vec<_> = trajectory.ahead().take_while(is_near).collect();
    let area = Bounds::around(knots.iter().map(|knot| knot.pose.position)).grown(scale.inflation);
    let area = area.grown(context.rig.robot().train_reach() - context.rig.robot().footprint.reach());
    let mut checker =
        (!knots.is_empty()).then(|| CollisionChecker::new(context, perception, area, false, false))?;
    knots.iter().position(|knot| {
        // A given route was planned elsewhere, so it only has to keep the margin.
        let kept =
            if knot.clearance < f64::MAX { (0.6 * knot.clearance).max(margin + 0.004) } else { 0.5 * margin };
        checker.clearance_at(knot) < kept.min(knot.clearance - 0.004)
    })
}

/// A checker for all the area that a search can reach: round some points, and within `distance` of the robot.
fn checker_round(
    context: &Context<'_>,
    perception: &Perception,
    purpose: Purpose<'_>,
    points: &[Point],
    distance: f64,
) -> CollisionChecker {
    let circumscribed = perception.costmap.scale.circumscribed;
    let radius = context.limits.car.map_or(0.0, |car| car.wheelbase / libm::tan(car.max_steer.min(1.0)));
    let area = Bounds::around(points.iter().copied())
        .union(&Bounds::around([context.pose.position]).grown(distance));
    let (only_seen, is_escape) =
        (matches!(purpose, Purpose::MoreRoom), matches!(purpose, Purpose::OutOfKeepout));
    CollisionChecker::new(
        context,
        perception,
        area.grown(
            context.rig.robot().train_reach() + context.rig.margin() + 2.5 * circumscribed.max(1.2 * radius),
        ),
        only_seen,
        is_escape,
    )
}

/// The stretch of the path that ends in the open, past the tight places, or as far as one search goes.
fn target_along(
    context: &Context<'_>,
    costmap: &Costmap,
    path: &LocalPath,
    is_final: bool,
    from: Point,
) -> Target {
    let (scale, is_whole) = (&costmap.scale, context.always_manoeuvres());
    let lead_in = (from - path.ahead()[0]).norm();
    let mut points = path.next(lead_in + reach(context, costmap));
    if !is_whole && context.goal.heading.is_none() {
        let last_tight =
            points.iter().rposition(|&point| costmap.clearance(point) < scale.circumscribed).unwrap_or(0);
        let end = (last_tight + (scale.circumscribed / path.spacing) as usize)
            .max(((lead_in + 2.0 * scale.circumscribed) / path.spacing) as usize);
        points = &points[..points.len().min(end + 1)];
    }
    let is_last = is_final
        && path.is_whole
        && path.remaining() < points.len() as f64 * path.spacing + scale.circumscribed;
    let points = if is_last { path.ahead() } else { points };
    Target::Along(
        if is_whole { straightened(costmap, points) } else { points.to_vec() },
        is_last.then_some(context.goal),
    )
}
