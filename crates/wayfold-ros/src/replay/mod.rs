//! A user's bag, played through a navigator with no robot and no network. The robot's motion stays as it was recorded.

mod lag;
mod playback;
mod survey;
mod topics;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;
use wayfold::drive::DriveScene;
use wayfold::pilot::{Replay, Session};
use wayfold_control::{Goal, Intent};
use wayfold_formats::NodeSetup;
use wayfold_geom::Pose;
use wayfold_sim::Scene;

use crate::RosArgs;
use crate::inputs::Inputs;
use crate::navigation::{kind_for, stay};
use playback::{Listener, play};
use survey::Survey;
use topics::Recorded;

/// What a navigator made of a bag.
pub struct BagReplay {
    /// What was measured, and how often the navigator gave each reason.
    pub facts: Vec<String>,
    /// What is wrong with the robot's set-up, each with its remedy.
    pub faults: Vec<String>,
    scene: DriveScene,
    /// The navigator's observations and decisions, as `wayfold pilot` logs them.
    log: NamedTempFile,
}

/// Plays an MCAP bag. The navigator has the bag's last map and its `goal_pose`s, or else heads for where the robot ended up.
pub fn replay(path: &Path, setup: NodeSetup, args: &RosArgs) -> Result<BagReplay> {
    // The first pass finds the sensors, the map and the goal. It does not wait for a map, which the bag may lack.
    let (mut inputs, mut survey) = (Inputs::new(setup.clone()), Survey::new(setup.sensors.len()));
    inputs.waits_for_map = false;
    let contents = play(path, args, &mut inputs, &mut survey)?;
    let (Some(rig), Some(end)) = (inputs.rig.clone(), survey.last_pose) else {
        let topics = Vec::from_iter(contents.topics).join(", ");
        bail!(
            "nothing in it can be driven on: {}\nIts topics are: {topics}\nRename one with --ros-args -r, or give has_map = false",
            survey.hindrance
        );
    };
    let (mut facts, mut faults) = survey.report(&inputs);
    facts.insert(0, setup.summary());
    faults.extend(contents.is_cut_short.then(|| "The bag is cut short, as by a crash".to_owned()));
    let mut scene = Scene::new(rig, Pose::default(), None);
    scene.map = survey.layers.build(&setup).transpose().map_err(anyhow::Error::msg)?;
    facts.extend((setup.map_frame.is_some() && scene.map.is_none()).then(|| "The bag has no map".to_owned()));

    let (scene, log) =
        (DriveScene::from(scene), NamedTempFile::new().context("cannot make a temporary file")?);
    let session = Session::new(&scene, path, kind_for(setup.mode)).with_log(log.reopen()?)?;
    let intent =
        if survey.has_goals { stay() } else { Intent::Goal(Goal::new(end.position, setup.tolerances[0])) };
    let (mut inputs, mut pilot) = (Inputs::new(setup), Pilot { session, intent, reasons: BTreeMap::new() });
    inputs.waits_for_map = false;
    play(path, args, &mut inputs, &mut pilot)?;
    let (steps, mut reasons) = (pilot.reasons.values().sum::<usize>(), Vec::from_iter(pilot.reasons));
    reasons.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    facts.extend(reasons.into_iter().map(|(reason, count)| format!("{count} of {steps} steps: {reason}")));
    Ok(BagReplay { facts, faults, scene, log })
}

impl BagReplay {
    /// A few lines for a person.
    pub fn summary(&self) -> String {
        let verdict = if self.faults.is_empty() { "Nothing is wrong with the set-up" } else { "To mend:" };
        [&self.facts[..], &[verdict.to_owned()], &self.faults].concat().join("\n")
    }

    /// A web page of what the navigator saw and would have done, under a title such as the bag's name.
    pub fn html(&self, title: &str) -> Result<String> {
        Ok(Replay::run(&self.scene, Path::new(title), self.log.path(), None)?
            .html_saying(title, self.summary())?)
    }
}

struct Pilot {
    session: Session,
    intent: Intent,
    /// How many steps gave each.
    reasons: BTreeMap<String, usize>,
}

impl Listener for Pilot {
    fn hear(&mut self, inputs: &Inputs, _: f64, message: &Recorded) {
        if let Recorded::Goal(pose) = message
            && let Ok(pose) = inputs.placed(pose)
        {
            self.intent = Intent::Goal(crate::task::goal_at(pose, &inputs.setup));
        }
    }

    fn step(&mut self, inputs: &mut Inputs) -> Result<()> {
        let observed = inputs.observe(self.intent);
        if inputs.rig.is_some() {
            let fault = observed.as_ref().err().map(|fault| format!("stopping: {}", fault.cause));
            let answer = self.session.answer(&serde_json::to_vec(
                &observed.unwrap_or_else(|_| inputs.nothing_known(self.intent)),
            )?);
            *self
                .reasons
                .entry(fault.or(answer.error).unwrap_or_else(|| answer.decision.reason.to_string()))
                .or_default() += 1;
        }
        self.session.take_log_failure().map_or(Ok(()), Err).context("cannot write a temporary file")
    }
}
