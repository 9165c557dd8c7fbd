//! The chair of Pu, Zhang and Zhang, "Modified behavior coordination for intelligent wheelchair path planning based on
//! a neural network", and the two that it is compared with. They are baselines: they have no memory or guard, the
//! first turns with its avoiding off, and all three collide.
//!
//! ```
//! use wayfold_sim::worlds::{self, World};
//! use wheelchair::paper::{Coordination, PaperChair};
//!
//! let scene = World::Posts.scene(&worlds::chair(worlds::chair_sonars()), 1);
//! let episode = wayfold_sim::run(&scene, &mut PaperChair::new(scene.rig.clone(), Coordination::Network));
//! assert!(episode.status.is_success());
//! ```

mod rivals;

use fuzzy_core::Engine;
use wayfold_control::{Controller, Decision, Fault, Fix, Monitor, Observation, Reason, Rig};
use wayfold_geom::{Vector, heading};

use crate::behaviours::{Blend, Ranges, Rules, Situation, Weights};
use crate::coordinator::coordinate;
use crate::trap::Trap;

/// How the behaviours are weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordination {
    /// The paper's own: by the network, with its way out of traps.
    Network,
    /// One at a time, by rank.
    Priority,
    /// All at once, by fuzzy rules.
    Fusion,
}

/// One of the paper's three chairs. It needs neither std nor an allocator.
#[derive(Clone, Debug)]
pub struct PaperChair {
    rig: Rig,
    coordination: Coordination,
    monitor: Monitor,
    /// Of the latest scan.
    ranges: Ranges,
    trap: Trap,
    /// From odometry's position to that of the last fix, which the paper takes as it comes.
    offset: Vector,
    blend: Option<Blend>,
}

impl PaperChair {
    /// A chair at the start of a trip.
    pub fn new(rig: Rig, coordination: Coordination) -> Self {
        let (monitor, ranges) = (Monitor::new(&rig), Ranges::clear(&rig));
        Self {
            rig,
            coordination,
            monitor,
            ranges,
            trap: Trap::default(),
            offset: Vector::zeros(),
            blend: None,
        }
    }

    /// The weights of the behaviours in the last step; none if they did not run.
    pub fn weights(&self) -> Option<Weights> {
        self.blend.map(|blend| blend.weights)
    }

    /// Calls `each` with the name, the engine and the inputs of every rule table that the last step used.
    /// [`Engine::explain`] then tells which rules fired.
    pub fn explain(&self, each: impl FnMut(&str, &Engine<'_>, &[f64])) {
        if let Some(blend) = &self.blend {
            blend.explain(each);
        }
    }

    /// As [`step`](Controller::step), by other rules: for tuning them, or for driving by your own.
    /// [`explain`](Self::explain) knows only the chair's own rules.
    pub fn step_by(&mut self, rules: Rules<'_>, observation: &Observation<'_>) -> Decision {
        self.blend = None;
        self.decide(rules, observation).unwrap_or_else(|fault| Decision::stop(Reason::Fault(fault)))
    }

    fn decide(&mut self, rules: Rules<'_>, observation: &Observation<'_>) -> Result<Decision, Fault> {
        self.monitor.observe(&self.rig, observation, |view| {
            if view.number == 0 {
                self.ranges = Ranges::from_scan(&self.rig, view.scan);
            }
        })?;
        let (pose, goal) = (observation.raw_pose().ok_or(Fault::Lost)?, observation.intent.goal()?);
        if let Some(fix) = observation.fix.filter(Fix::is_usable) {
            self.offset = fix.position - pose.position;
        }
        let to_goal = pose.to_body(goal.at - self.offset).coords;
        if to_goal.norm() <= goal.tolerance {
            return Ok(Decision::stop(Reason::Arrived));
        }
        let ranges = self.ranges;
        let situation = Situation { ranges, distance: to_goal.norm(), bearing: heading(to_goal) };
        let weights = match self.coordination {
            Coordination::Network => return Ok(self.by_network(rules, &situation)),
            Coordination::Priority => rivals::priority(&ranges),
            Coordination::Fusion => rivals::fusion(&ranges),
        };
        Ok(self.blend.insert(Blend::by(rules, self.rig.dynamics(), &situation, weights)).decision())
    }

    fn by_network(&mut self, rules: Rules<'_>, situation: &Situation) -> Decision {
        let is_trapped = self.trap.detect(situation.distance, situation.bearing);
        let blend = coordinate(rules, self.rig.dynamics(), situation, is_trapped);
        let mut decision = self.blend.insert(blend).decision();
        if is_trapped {
            (decision.command.speed, decision.reason) = (0.0, Reason::Turning);
        } else if blend.weights == Weights::SEEK {
            self.trap.rearm();
        }
        decision
    }
}

impl Controller for PaperChair {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.step_by(Rules::PLAIN, observation)
    }
}
