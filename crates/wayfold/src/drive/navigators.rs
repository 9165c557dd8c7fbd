//! The navigators, by name.

use std::ops::ControlFlow;
use std::sync::Arc;

use mobile_nav::paper::PaperNavigator;
use wayfold_control::{Controller, Rig};
use wayfold_map::LiveField;
use wayfold_sim::{Episode, Scene};
use wheelchair::behaviours::Weights;
use wheelchair::paper::{Coordination, PaperChair};

use super::inspect::{Inspect, Recorded};

/// One of our kinds of navigator, and how to make one for a scene.
#[derive(Debug)]
pub struct NavigatorKind {
    /// As `--navigator` takes it.
    pub name: &'static str,
    /// One line on what it is.
    pub about: &'static str,
    /// From all that it may know of a scene: the rig, and the map if there is one.
    make: fn(Rig, Option<Arc<LiveField>>) -> Box<dyn Inspect>,
}

impl NavigatorKind {
    /// The first is the default.
    pub const ALL: &[Self] = &[
        Self {
            name: "fuzzy",
            about: "For a mobile robot, a car or a train: a memory, the map if there is one, mover tracking and the guard",
            make: |rig, map| {
                Box::new(match map {
                    Some(map) => mobile_nav::Navigator::on_map(rig, map),
                    None => mobile_nav::Navigator::new(rig),
                })
            },
        },
        Self {
            name: "fuzzy-reactive",
            about: "What fits a microcontroller: fuzzy steering, wall following and the guard. It uses no map",
            make: |rig, _| Box::new(mobile_nav::Reactive::new(rig)),
        },
        Self {
            name: "fuzzy-paper",
            about: "Teyhooee and Hassanzadeh's method as written: a baseline, with no guard",
            make: |rig, _| Box::new(PaperNavigator::new(rig)),
        },
        Self {
            name: "wheelchair",
            about: "For a chair with a rider: gentle behaviours, manoeuvres, shared control and the guard",
            make: |rig, map| {
                Box::new(match map {
                    Some(map) => wheelchair::Wheelchair::on_map(rig, map),
                    None => wheelchair::Wheelchair::new(rig),
                })
            },
        },
        Self {
            name: "wheelchair-paper",
            about: "Pu, Zhang and Zhang's chair as written: a baseline, with no guard",
            make: |rig, _| Box::new(PaperChair::new(rig, Coordination::Network)),
        },
        Self {
            name: "wheelchair-priority",
            about: "Its behaviours one at a time, by rank: a baseline, with no guard",
            make: |rig, _| Box::new(PaperChair::new(rig, Coordination::Priority)),
        },
        Self {
            name: "wheelchair-fusion",
            about: "Its behaviours fused by fuzzy rules: a baseline, with no guard",
            make: |rig, _| Box::new(PaperChair::new(rig, Coordination::Fusion)),
        },
    ];

    /// The one to use unless there is a reason not to.
    pub const DEFAULT: &Self = &Self::ALL[0];

    /// For a [`Drive`](super::Drive) by a controller of your own. As a navigator it stands still.
    pub const OUTSIDE: &Self = &Self {
        name: "your controller",
        about: "Not one of ours",
        make: |_, _| Box::new(Recorded(Vec::new())),
    };

    /// The one of this name, in any letter case.
    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|navigator| navigator.name.eq_ignore_ascii_case(name))
    }

    /// Why it cannot drive a scene, if it cannot. Only the default drives a car or a train, and only the chair takes a
    /// joystick.
    pub fn objection(&self, scene: &Scene) -> Option<String> {
        let (name, robot) = (self.name, scene.rig.robot());
        let vehicle =
            if robot.trailers().is_empty() { robot.car().map(|_| "a car") } else { Some("a train") };
        match (vehicle, scene.joystick.is_empty()) {
            (Some(vehicle), false) => {
                Some(format!("the `robot` is {vehicle}, and no navigator drives one by a `joystick`"))
            }
            (Some(vehicle), true) if name != Self::DEFAULT.name => {
                Some(format!("the `robot` is {vehicle}, which {name} cannot drive; leave out --navigator"))
            }
            (None, false) => self.objection_to_joystick(),
            _ => None,
        }
    }

    pub(crate) fn objection_to_joystick(&self) -> Option<String> {
        (self.name != "wheelchair")
            .then(|| format!("{} takes no `joystick`; use --navigator wheelchair", self.name))
    }

    /// Whether its commands go through the guard, as they must on a real robot. The papers' baselines have none.
    pub fn has_guard(&self) -> bool {
        matches!(self.name, "fuzzy" | "fuzzy-reactive" | "wheelchair")
    }

    /// A new controller for the scene's robot.
    pub fn for_scene(&self, scene: &Scene) -> Box<dyn Controller> {
        self.inspectable(scene)
    }

    /// Plays a scene to its end. For each decision it also gives the weights of a chair's behaviours, if they steered.
    pub fn play(&self, scene: &Scene) -> (Episode, Vec<Option<Weights>>) {
        wayfold_sim::run_noting(scene, &mut *self.inspectable(scene), |navigator| navigator.weights())
    }

    /// The same, unless `go_on` breaks off. It is asked before each step.
    pub fn play_until<B>(
        &self,
        scene: &Scene,
        mut go_on: impl FnMut() -> ControlFlow<B>,
    ) -> ControlFlow<B, (Episode, Vec<Option<Weights>>)> {
        let mut weights = Vec::new();
        let episode = wayfold_sim::run_until(scene, &mut *self.inspectable(scene), |_, _, navigator| {
            weights.push(navigator.weights());
            go_on()
        })?;
        ControlFlow::Continue((episode, weights))
    }

    /// A new controller for a rig, with a map if there is one.
    pub fn for_rig(&self, rig: Rig, map: Option<Arc<LiveField>>) -> Box<dyn Inspect> {
        (self.make)(rig, map)
    }

    pub(crate) fn inspectable(&self, scene: &Scene) -> Box<dyn Inspect> {
        self.for_rig(scene.rig.clone(), scene.map.clone())
    }
}
