//! An episode, one period at a time.

use crate::scene::{OutageKind, Scene};
use wayfold_control::{Decision, Fault, Observation, Reason};

use crate::crowd::Crowd;
use crate::judge::{FARTHEST_CLEARANCE, Judge};
use crate::locating::Locating;
use crate::nearby::NearbyWorld;
use crate::plant::Plant;
use crate::random::{Random, Stream};
use crate::sense::{Sensing, Truth};
use crate::{Status, Step};

/// A running scene, for callers who run the loop themselves. A clone continues independently, as a rollout needs.
#[derive(Clone, Debug)]
pub struct Simulation<'a> {
    scene: &'a Scene,
    periods: u32,
    plant: Plant,
    world: NearbyWorld,
    sensing: Sensing,
    locating: Locating,
    pub(crate) crowd: Crowd,
    pub(crate) judge: Judge,
    /// Whether the controller misses this period.
    is_late: bool,
    clock: Random,
    passed: usize,
    last_reason: Option<Reason>,
}

impl<'a> Simulation<'a> {
    /// The scene at time 0.
    pub fn new(scene: &'a Scene) -> Self {
        let (robot, period) = (scene.rig.robot(), scene.rig.dynamics().period);
        let judged = robot.train_reach() + robot.max_speed * period + FARTHEST_CLEARANCE;
        let sensed = scene.rig.sensors().iter().map(|sensor| sensor.range() + sensor.farthest_mount());
        let mut world = NearbyWorld::new(sensed.fold(judged, f64::max));
        world.follow(scene, scene.start.position);
        let crowd = Crowd::new(scene);
        let mut simulation = Self {
            scene,
            periods: 0,
            plant: Plant::new(scene),
            judge: Judge::at_start(scene, &world, &crowd),
            crowd,
            world,
            sensing: Sensing::new(scene),
            locating: Locating::new(scene),
            is_late: false,
            clock: Stream::Clock.of(scene.seed),
            passed: 0,
            last_reason: None,
        };
        simulation.look();
        simulation
    }

    /// All that the controller may know now.
    pub fn observation(&self) -> Observation<'_> {
        let is_located = !self.scene.suffers(OutageKind::LostPosition, self.time());
        Observation {
            time: self.time(),
            odometry: is_located.then_some(self.plant.estimate),
            localised: self.locating.localised.filter(|_| is_located),
            velocity: self.plant.measured,
            scans: self.sensing.scans[..].into(),
            fix: self.locating.fix.filter(|_| is_located),
            intent: self.scene.intent(self.time(), self.passed),
        }
    }

    /// Whether the controller is late, as the scene's flaws may make it. Do not step it then, but advance with its last
    /// decision.
    pub fn is_late(&self) -> bool {
        self.is_late
    }

    /// Sends the decision's command, and lets one period pass.
    pub fn advance(&mut self, decision: &Decision) {
        let (time, pose) = (self.time(), self.plant.pose);
        self.plant.drive(self.scene, decision.command);
        self.last_reason = Some(decision.reason);
        self.periods += 1;
        self.crowd.advance(self.scene, pose, self.time());
        self.judge.period(self.scene, &self.world, &self.crowd, time, self.plant.stride());
        if !self.is_late {
            self.sensing.scans.clear();
        }
        self.is_late = self.clock.chance(self.scene.flaws.late_steps);
        self.world.follow(self.scene, self.plant.pose.position);
        self.look();
    }

    /// How the episode ended, once it has.
    pub fn status(&self) -> Option<Status> {
        let has_time = self.time() + self.scene.rig.dynamics().period <= self.scene.time_limit + 1e-9;
        match self.scene.goal {
            _ if self.judge.has_hit_fixed || self.judge.has_hit_mover => Some(Status::Collided),
            Some(_) if self.passed > self.scene.via.len() => Some(Status::Reached),
            _ if self.last_reason == Some(Reason::Unreachable) && self.plant.motion.is_at_rest() => {
                Some(Status::Unreachable)
            }
            _ if has_time => None,
            None if self.last_reason != Some(Reason::Fault(Fault::Intent)) => Some(Status::Finished),
            _ => Some(Status::Stuck),
        }
    }

    /// The true state now, with no decision yet.
    pub fn state(&self) -> Step {
        Step {
            time: self.time(),
            pose: self.plant.pose,
            hitch_angles: self.plant.hitch,
            estimate: self.plant.estimate,
            twist: self.plant.stride().twist,
            clearance: self.judge.clearance,
            decision: None,
        }
    }

    fn time(&self) -> f64 {
        f64::from(self.periods) * self.scene.rig.dynamics().period
    }

    fn look(&mut self) {
        let (time, scene, world, crowd, plant) =
            (self.time(), self.scene, &self.world, &self.crowd, &self.plant);
        // A goal with a heading is a place to stand at.
        let has_arrived = self.last_reason == Some(Reason::Arrived);
        let ahead = scene.stops().skip(self.passed);
        self.passed += ahead
            .take_while(|stop| stop.is_met_by(plant.pose) && (stop.heading.is_none() || has_arrived))
            .count();
        self.sensing.measure(Truth { scene, world, crowd, plant, time });
        self.locating.measure(scene, plant.pose, time);
    }
}
