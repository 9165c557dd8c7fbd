//! Driving a car: it follows a drivable route on the map, stops for what is in the way, and plans round it.

mod follower;
mod headway;
mod planning;

use std::sync::Arc;

use grid_planner::{Field, LiveField};
use wayfold_control::{Car, Decision, Reason, Tracked, Twist};
use wayfold_geom::{Bounds, Point, Pose};

use crate::chart::Chart;
use crate::memory::Memory;
use crate::now::Now;
use crate::perception::{Perception, clearance};
use crate::way::SHUT_OFF_FOR;
use follower::{Follower, Station};
use headway::Headway;
use planning::NoRoute;

/// In metres: how far ahead the route is checked against what is sensed, and how far off it the car may get.
const CHECKED: f64 = 12.0;
const ASTRAY: f64 = 0.15;

/// In seconds: between checks, and between plans that fail.
const BETWEEN_CHECKS: f64 = 0.2;
const BETWEEN_PLANS: f64 = 1.0;
/// In seconds: the wait grows by this with each creep that is held up, so that a blind car does not shuttle.
const BETWEEN_CREEPS: f64 = 30.0;
/// In seconds: after giving way for this long without getting on, it takes what chances the guard allows.
const COURTESY: f64 = 20.0;

#[derive(Clone, Debug)]
pub(crate) struct CarDriver {
    car: Car,
    /// A car always has one, if only of what it has seen.
    chart: Chart,
    stage: Stage,
    /// Since when there has been no route, and whether that is certain.
    failing: Option<(f64, bool)>,
    has_planned: bool,
    /// Whether it has forgotten what was doubtful on the way to this goal.
    has_doubted: bool,
    /// How long it waits after the next creep that is held up.
    creep_pause: f64,
}

#[derive(Clone, Debug)]
enum Stage {
    /// Until this time.
    Waiting(f64),
    Stopping,
    Charting,
    /// With this try next.
    Planning(usize),
    Driving(Driving),
    /// Straight ahead from this place, since any turn would swing it into space beside it that it has not seen.
    Creeping(Point, Headway),
}

#[derive(Clone, Debug)]
struct Driving {
    follower: Follower,
    is_blocked: bool,
    checked_at: f64,
    headway: Headway,
    /// How far along it was, and when, as it last gained its own length.
    gained: (f64, f64),
}

impl CarDriver {
    pub fn new(car: Car, map: Option<Arc<LiveField>>) -> Self {
        let empty =
            || Arc::new(LiveField::new(Field::builder()).expect("an empty field is within every limit"));
        let chart = Chart::new(map.unwrap_or_else(empty));
        Self {
            car,
            chart,
            stage: Stage::Stopping,
            failing: None,
            has_planned: false,
            has_doubted: false,
            creep_pause: 0.0,
        }
    }

    /// Drops all that was worked out for the goal before.
    pub fn forget(&mut self) {
        (self.stage, self.failing) = (Stage::Stopping, None);
        (self.has_planned, self.has_doubted, self.creep_pause) = (false, false, 0.0);
    }

    pub fn route(&self) -> Vec<Point> {
        if let Stage::Driving(driving) = &self.stage {
            driving.follower.points().collect()
        } else {
            Vec::new()
        }
    }

    pub fn step(&mut self, now: &Now<'_>, perception: &mut Perception) -> Decision {
        let car = self.car;
        let (stand, is_at_rest) = (
            |reason| Decision::new(Twist::steered(0.0, now.motion.twist.steer), reason),
            now.motion.twist.speed == 0.0,
        );
        let is_there = (now.goal.at - now.pose.position).norm() <= now.goal.tolerance;
        match &mut self.stage {
            Stage::Driving(Driving { headway, .. }) | Stage::Creeping(_, headway)
                if perception.is_dazzled(now.pose) =>
            {
                *headway = Headway::new(now);
                return stand(Reason::Looking);
            }
            Stage::Driving(driving) => {
                if let Some(decision) = driving.step(now, &car, perception) {
                    return decision;
                }
                self.stage = match driving.headway.is_held(now, &car) && !driving.is_blocked {
                    true => Stage::Creeping(now.pose.position, Headway::new(now)),
                    false => Stage::Stopping,
                };
            }
            _ if is_there => return stand(Reason::Arrived),
            Stage::Creeping(from, headway) => {
                let length = now.rig.robot().footprint.bounds().size().x;
                let is_past =
                    (now.pose.position - *from).norm() > 1.2 * length || !perception.is_hemmed_in(now.rig);
                if !is_past && !headway.is_held(now, &car) {
                    let open = if now.motion.twist.steer == 0.0 { length / 8.0 } else { 0.0 };
                    return Decision::new(
                        Twist::steered(now.rig.dynamics().stopping_speed(open), 0.0),
                        Reason::Manoeuvring,
                    );
                }
                if is_past {
                    self.stage = Stage::Waiting(now.time);
                } else {
                    self.stage = Stage::Waiting(now.time + self.creep_pause);
                    self.creep_pause += BETWEEN_CREEPS;
                }
            }
            Stage::Waiting(until) if now.time >= *until => self.stage = Stage::Stopping,
            Stage::Stopping if is_at_rest => {
                let corners = perception.surfaces(&now.view, now.pose, CHECKED).into_iter();
                self.chart.begin_update(&perception.memory, now.pose.position, corners, !self.has_planned);
                self.stage = Stage::Charting;
            }
            Stage::Charting if self.chart.update(now.rig.dynamics().period) => {
                self.plan(now, &mut perception.memory, 0)
            }
            &mut Stage::Planning(attempt) => self.plan(now, &mut perception.memory, attempt),
            _ => {}
        }
        stand(match self.failing {
            None => Reason::Planning,
            Some((since, true))
                if now.time >= since + SHUT_OFF_FOR && !perception.has_seen_movers_lately() =>
            {
                Reason::Unreachable
            }
            Some(_) => Reason::Blocked,
        })
    }

    /// One of the tries at a route. It has no budget, which is why the car stands for it.
    fn plan(&mut self, now: &Now<'_>, memory: &mut Memory, attempt: usize) {
        self.has_planned = true;
        let tries = planning::robots_to_try(now, &self.car);
        match planning::route(self.chart.workspace.field(), &tries[attempt.min(tries.len() - 1)], now) {
            Ok(route) => {
                let (follower, headway) = (Follower::new(&route, &self.car), Headway::new(now));
                let driving = Driving {
                    follower,
                    is_blocked: false,
                    checked_at: now.time,
                    headway,
                    gained: (0.0, now.time),
                };
                (self.stage, self.failing) = (Stage::Driving(driving), None);
            }
            Err(_) if attempt + 1 < tries.len() => self.stage = Stage::Planning(attempt + 1),
            // Someone who was seen once, at the edge of sight, may be all that shuts the way.
            Err(_) if !self.has_doubted && memory.forget_doubtful() => {
                (self.stage, self.has_doubted) = (Stage::Waiting(now.time + BETWEEN_CHECKS), true);
            }
            Err(NoRoute { is_certain }) => {
                let since = self.failing.map_or(now.time, |(since, _)| since);
                // Searches are dear, and most of all one that gives up, so they are repeated less and less often.
                let pause = BETWEEN_PLANS
                    * (1.0 + (now.time - since) / 10.0).min(5.0)
                    * if is_certain { 1.0 } else { 5.0 };
                (self.stage, self.failing) = (Stage::Waiting(now.time + pause), Some((since, is_certain)));
            }
        }
    }
}

impl Driving {
    /// None once the car has to plan again, or has come to the end.
    fn step(&mut self, now: &Now<'_>, car: &Car, perception: &Perception) -> Option<Decision> {
        let is_astray = self.follower.keep_up(now.soon, now.motion) > ASTRAY;
        let (end, here) = (self.follower.ahead().last()?.pose.position, self.follower.ahead()[0].distance);
        if now.time >= self.checked_at + BETWEEN_CHECKS {
            (self.is_blocked, self.checked_at) =
                (self.is_blocked || self.meets_something(now, perception), now.time);
        }
        let crossed_at = self
            .first_crossed(now, perception)
            .map(|station| station.distance - here - now.rig.robot().footprint.reach());
        if crossed_at.is_some() {
            self.headway = Headway::new(now);
        }
        if here > self.gained.0 + now.rig.robot().footprint.bounds().size().x {
            self.gained = (here, now.time);
        }
        let crossed_at = crossed_at.filter(|_| now.time < self.gained.1 + COURTESY);
        if is_astray || (self.is_blocked && now.motion.twist.speed == 0.0) || self.headway.is_held(now, car) {
            return None;
        }
        let (open, reason) = match crossed_at {
            _ if self.is_blocked => (0.0, Reason::Avoiding),
            Some(open) => (open, Reason::Yielding),
            None => (f64::MAX, Reason::Seeking),
        };
        let mut decision =
            Decision::new(self.follower.command(now.rig.dynamics(), car, now.soon, now.motion, open), reason);
        decision.subgoal = Some(self.follower.ahead().get(40).map_or(end, |station| station.pose.position));
        Some(decision)
    }

    /// Every few stations, as far as the route is checked.
    fn some_ahead(&self) -> impl Iterator<Item = &Station> {
        let until = self.follower.ahead()[0].distance + CHECKED;
        self.follower.ahead().iter().take_while(move |station| station.distance < until).step_by(2)
    }

    /// Whether the route comes nearer to something than the guard would let it.
    fn meets_something(&self, now: &Now<'_>, perception: &Perception) -> bool {
        let (body, memory) = (&now.rig.robot().footprint, &perception.memory);
        let near = |pose: Pose| {
            memory
                .surfaces_in(Bounds::around([pose.position]).grown(memory.scale().turning))
                .collect::<Vec<_>>()
        };
        let room = |pose: Pose| clearance(body, pose, &near(pose), now.rig.margin());
        // A start inside the margin is left by a way that gets no nearer.
        let needed = room(now.soon) - 0.002;
        self.some_ahead().any(|&Station { pose, .. }| {
            (memory.clearance(pose.position) < memory.scale().farthest && room(pose) < needed)
                || memory.beats().iter().any(|beat| beat.is_near(now.rig, pose, 0.0))
        })
    }

    /// The first station that a mover is expected to be near when the car gets there.
    fn first_crossed(&self, now: &Now<'_>, perception: &Perception) -> Option<&Station> {
        const POLITE: f64 = 0.5;
        const FORESIGHT: f64 = 4.0;
        let (body, here) = (&now.rig.robot().footprint, self.follower.ahead()[0].distance);
        let pace = now.motion.twist.speed.abs().midpoint(now.top_speed);
        let is_near = |mover: &Tracked, station: &Station| {
            let time = (station.distance - here) / pace;
            let (point, wished) = (
                station.pose.to_body(now.pose.to_world(mover.center + mover.velocity * time)),
                mover.radius + POLITE,
            );
            time < FORESIGHT && point.x > 0.0 && body.clearance(point, wished) < wished
        };
        self.some_ahead().find(|station| perception.movers.iter().any(|mover| is_near(mover, station)))
    }
}
