//! Episodes of a planar arm: its joints, the proximity sensors along its links, and collision checking.

mod sense;
mod world;
pub mod worlds;

use std::convert::Infallible;
use std::ops::ControlFlow;
use std::time::Duration;

pub use crate::scene::ArmScene;
use wayfold_control::arm::{Arm, Controller, Goal, Joints, Reason, Scan, TrajectoryPoint};
pub use world::World;

use crate::Status;
use crate::random::Stream;

/// How near the goal the arm must end, in radians for each joint or in metres for the tip.
const EXACT: f64 = 1e-9;

/// The state between two periods, and what the planner then did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The joint angles.
    pub angles: Joints,
    /// From the arm to the nearest thing, or to itself. It is infinite where there is nothing.
    pub clearance: f64,
    /// The reason for the next command. There is none once the episode is over.
    pub reason: Option<Reason>,
}

/// The record of an episode.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Episode {
    /// How it ended.
    pub status: Status,
    /// One for time 0, and one for the end of each period.
    pub steps: Vec<Step>,
    /// How long the planner took for each period by the wall clock, with the feature `timing`.
    pub times: Vec<Duration>,
    /// How many commands the joints could not follow, for their limits of angle, step, acceleration or jerk.
    pub refusals: usize,
}

impl Episode {
    /// How many periods it lasted.
    pub fn iterations(&self) -> usize {
        self.steps.len() - 1
    }

    /// The motion as a controller takes it, with a point for each step. If the arm was able to stop at the end, two
    /// more bring its velocities and accelerations to 0.
    pub fn trajectory(&self, arm: &Arm) -> Vec<TrajectoryPoint> {
        let rests = if matches!(self.status, Status::Reached | Status::Unreachable) { 2 } else { 0 };
        let mut points = vec![TrajectoryPoint::at_rest(self.steps[0].angles)];
        for step in self.steps[1..].iter().chain(std::iter::repeat_n(&self.steps[self.iterations()], rests)) {
            points.push(points[points.len() - 1].then(step.angles, arm.period()));
        }
        points
    }
}

/// Plays a scene to its end, and shows `watch` the planner after each of its steps, and the scan that it was given.
pub fn run<C: Controller + ?Sized>(
    scene: &ArmScene,
    planner: &mut C,
    mut watch: impl FnMut(&C, &Scan),
) -> Episode {
    let ControlFlow::Continue(episode) = run_until(scene, planner, |planner, scan| {
        watch(planner, scan);
        ControlFlow::<Infallible>::Continue(())
    });
    episode
}

/// The same, unless `watch` breaks off.
pub fn run_until<C: Controller + ?Sized, B>(
    scene: &ArmScene,
    planner: &mut C,
    mut watch: impl FnMut(&C, &Scan) -> ControlFlow<B>,
) -> ControlFlow<B, Episode> {
    let (arm, world, mut random) = (&scene.arm, World::new(scene), Stream::Ranges.of(scene.seed));
    let mut now = Step { angles: scene.start, clearance: world.gap(&scene.start, 0.0), reason: None };
    let (mut steps, mut times, mut refusals) = (Vec::<Step>::new(), Vec::new(), 0);
    let (mut has_touched, mut last_steps) = (now.clearance <= 0.0, [Joints::zeros(); 2]);
    let mut waypoints = scene.waypoints.iter().peekable();
    let status = loop {
        let stands =
            |last_steps: &[Joints; 2]| follow(arm, &now.angles, last_steps, &now.angles) == now.angles;
        let can_stop = stands(&last_steps) && stands(&[Joints::zeros(), last_steps[0]]);
        while waypoints.next_if(|waypoint| is_at(arm, waypoint, &now.angles)).is_some() {}
        if has_touched {
            break Status::Collided;
        } else if can_stop && waypoints.peek().is_none() && is_at(arm, &scene.goal, &now.angles) {
            break Status::Reached;
        } else if can_stop && steps.last().is_some_and(|last| last.reason == Some(Reason::Unreachable)) {
            break Status::Unreachable;
        } else if steps.len() >= scene.max_iterations {
            break Status::Stuck;
        }
        let time = steps.len() as f64 * arm.period();
        let scan = sense::scan(&world, &now.angles, time, &mut random);
        let (command, took) = crate::stopwatch::timed(|| planner.step(&scan));
        times.push(took);
        watch(planner, &scan)?;
        let angles = follow(arm, &now.angles, &last_steps, &command.angles);
        refusals += usize::from(angles != command.angles);
        let clearance = world.gap(&angles, time + arm.period());
        has_touched = clearance <= 0.0 || world.touches(&now.angles, now.clearance, &angles, time);
        steps.push(Step { reason: Some(command.reason), ..now });
        (last_steps, now) = ([angles - now.angles, last_steps[0]], Step { angles, clearance, reason: None });
    };
    steps.push(now);
    ControlFlow::Continue(Episode { status, steps, times, refusals })
}

/// The angles nearest to those asked for that the joints can reach within their limits. The latest step is first.
fn follow(arm: &Arm, angles: &Joints, [last_step, earlier]: &[Joints; 2], asked: &Joints) -> Joints {
    const ROUNDING: f64 = 1e-10;
    arm.within_limits(&arm.each(|joint, link| {
        let (wanted, change) = (asked[joint] - angles[joint], arm.max_step_change(joint));
        let (steady, jolt) =
            (2.0 * last_step[joint] - earlier[joint], arm.max_jerk(joint) * arm.period().powi(3));
        let step = wanted.max(steady - jolt).min(steady + jolt);
        let step = step.max(last_step[joint] - change).min(last_step[joint] + change);
        let step = step.clamp(-link.max_step, link.max_step);
        if (step - wanted).abs() <= ROUNDING { asked[joint] } else { angles[joint] + step }
    }))
}

fn is_at(arm: &Arm, goal: &Goal, angles: &Joints) -> bool {
    match *goal {
        Goal::Angles(goal) => (goal - angles).amax() < EXACT,
        Goal::Tip(goal) => (goal - arm.tip(angles)).norm() < EXACT,
    }
}
