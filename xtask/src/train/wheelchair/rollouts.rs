//! The cost of each choice of weights, found by roll-outs in the simulator.

use wayfold_control::{Decision, Intent, Rig, Sensor};
use wayfold_geom::{Pose, heading};
use wayfold_sim::worlds::{self, World};
use wayfold_sim::{Random, Scene, Simulation, Status};
use wheelchair::behaviours::{Blend, Ranges, Situation, Weights};

/// Coarser than a real chair's, so that a roll-out is a few dozen steps.
const PERIOD: f64 = 0.2;
/// In periods: a choice is held for a while, and then the policy drives on.
const HELD: usize = 6;
const ROLL_OUT: usize = 28;
const BETWEEN_TRIALS: usize = 6;
const MOST_TRIALS: usize = 24;

/// Costs are in metres of lost progress.
const COLLISION: f64 = 8.0;
/// The cost of each second at zero clearance. It falls to 0 at a `COMFORTABLE` clearance.
const CROWDING: f64 = 2.5;
const COMFORTABLE: f64 = 0.45;
/// The cost of each rad/s, and each m/s, by which the velocity changes.
const JOLT: f64 = 0.5;
/// The reward for each metre travelled in any direction. A wall must be followed before it can be passed.
const MOVING_ON: f64 = 0.2;

const WORLDS: [World; 6] =
    [World::Posts, World::U, World::Posts, World::Clutter, World::Posts, World::NestedU];

/// Shares of seeking, avoiding and following.
pub const CHOICES: [[f64; 3]; 9] = [
    [1.0, 0.0, 0.0],
    [0.0, 1.0, 0.0],
    [0.0, 0.0, 1.0],
    [0.65, 0.35, 0.0],
    [0.3, 0.7, 0.0],
    [0.65, 0.0, 0.35],
    [0.3, 0.0, 0.7],
    [0.0, 0.5, 0.5],
    [0.3, 0.35, 0.35],
];

pub type Policy<'a> = &'a (dyn Fn(&Ranges) -> [f64; 3] + Sync);

/// One set of sensor ranges, and each choice's regret there: how much more it cost than the best.
pub struct Trial {
    pub inputs: [f32; 6],
    pub regrets: [f64; CHOICES.len()],
}

/// The trials along one drive through the world of this seed.
pub fn trials(seed: u64, policy: Policy<'_>) -> Vec<Trial> {
    let scene = scene(seed);
    let (mut simulation, mut random, mut trials) =
        (Simulation::new(&scene), Random::new(seed, u8::MAX), Vec::new());
    while simulation.status().is_none() && trials.len() < MOST_TRIALS {
        let costs = CHOICES.map(|choice| cost(&scene, simulation.clone(), choice, policy));
        let least = costs.into_iter().fold(f64::MAX, f64::min);
        let inputs = situation(&scene, &simulation).ranges.network_inputs(false);
        trials.push(Trial { inputs, regrets: costs.map(|cost| cost - least) });
        // Exploration: an occasional random choice leads into the difficult places, where a good choice matters most.
        let stray = random.chance(0.3).then(|| CHOICES[random.between(0.0, CHOICES.len() as f64) as usize]);
        for _ in 0..BETWEEN_TRIALS {
            simulation.advance(&decide(&scene, &simulation, stray, policy));
        }
    }
    trials
}

fn scene(seed: u64) -> Scene {
    let lidar = Sensor::lidar(Pose::default(), 120, 240f64.to_radians(), 4.0).expect("it is usable");
    let sensor = if (seed / WORLDS.len() as u64).is_multiple_of(2) { worlds::chair_sonars() } else { lidar };
    let rig = Rig::new(worlds::chair(worlds::ring()).robot().clone(), sensor, PERIOD).expect("it is usable");
    WORLDS[seed as usize % WORLDS.len()].scene(&rig, seed)
}

fn cost(scene: &Scene, mut simulation: Simulation<'_>, choice: [f64; 3], policy: Policy<'_>) -> f64 {
    let to_go = |pose: Pose| scene.goal.map_or(0.0, |goal| (goal.at - pose.position).norm());
    let mut cost = 0.0;
    for period in 0..ROLL_OUT {
        let before = simulation.state();
        simulation.advance(&decide(scene, &simulation, (period < HELD).then_some(choice), policy));
        let (after, crowding) = (simulation.state(), (1.0 - before.clearance / COMFORTABLE).max(0.0));
        cost += to_go(after.pose) - to_go(before.pose)
            + PERIOD * (CROWDING * crowding * crowding - MOVING_ON * after.twist.speed);
        cost += JOLT
            * ((after.twist.speed - before.twist.speed).abs()
                + (after.twist.turn_rate - before.twist.turn_rate).abs());
        match simulation.status() {
            Some(Status::Collided) => return cost + COLLISION,
            Some(_) => return cost - (ROLL_OUT - period) as f64 * PERIOD * (1.0 + MOVING_ON),
            None => {}
        }
    }
    cost
}

fn decide(
    scene: &Scene,
    simulation: &Simulation<'_>,
    choice: Option<[f64; 3]>,
    policy: Policy<'_>,
) -> Decision {
    let situation = situation(scene, simulation);
    let [seek, avoid, follow] = choice.unwrap_or_else(|| policy(&situation.ranges));
    Blend::new(scene.rig.dynamics(), &situation, Weights { seek, avoid, follow }).decision()
}

fn situation(scene: &Scene, simulation: &Simulation<'_>) -> Situation {
    let seen = simulation.observation();
    let (Some(pose), Intent::Goal(goal), [scan]) = (seen.odometry, seen.intent, &*seen.scans) else {
        unreachable!("these scenes have goals, no faults and a scan each period")
    };
    let to_goal = pose.to_body(goal.at).coords;
    Situation {
        ranges: Ranges::from_scan(&scene.rig, scan),
        distance: to_goal.norm(),
        bearing: heading(to_goal),
    }
}
