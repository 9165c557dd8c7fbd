//! A drive as a robot would have recorded it.

use grid_planner::Pose;
use wayfold_control::{Controller, Decision, Observation};
use wayfold_msgs::{BagWriter, DiagnosticArray, DiagnosticStatus, Header, Path, PoseStamped, Twist};

use super::frames::{EPOCH, MAP};
use super::sensors::Topics;
use super::{map, write_motion};
use crate::drive::{Drive, Inspect};

/// What the navigator was given, and what it answered. `/true_path` is where the robot really went.
pub fn of_drive(drive: &Drive<'_>) -> Vec<u8> {
    let (scene, mut bag) = (&drive.source.scene, BagWriter::new());
    let topics = Topics::new(scene.rig.sensors(), &drive.source.sensor_names);
    topics.write_mounts(&mut bag);
    scene.map.iter().for_each(|field| map::write(&mut bag, field));
    bag.write_latched(
        "/true_path",
        EPOCH,
        &Path::new(EPOCH, MAP, drive.episode.steps.iter().map(|step| step.pose)),
    );
    // An episode keeps no scans, but the same scene gives the same ones again.
    let mut recorder = Recorder { bag, topics, navigator: drive.navigator_again(), goal: None, reason: None };
    wayfold_sim::run(scene, &mut recorder);
    recorder.bag.finish()
}

struct Recorder<'a> {
    bag: BagWriter,
    topics: Topics<'a>,
    navigator: Box<dyn Inspect>,
    /// The latest that were written.
    goal: Option<Pose>,
    reason: Option<String>,
}

impl Controller for Recorder<'_> {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        let (bag, time, decision) =
            (&mut self.bag, EPOCH + observation.time, self.navigator.step(observation));
        if let Some(odometry) = observation.odometry {
            let origin = observation
                .localised
                .map_or(Pose::default(), |pose| pose.then(&odometry.step_to(&Pose::default())));
            write_motion(
                bag,
                time,
                odometry,
                origin,
                Twist::new(observation.velocity.speed, observation.velocity.turn_rate),
            );
        }
        if let Ok(goal) = observation.intent.goal() {
            let pose = Pose { position: goal.at, heading: goal.heading.map_or(0.0, |heading| heading.angle) };
            if self.goal.replace(pose) != Some(pose) {
                bag.write("/goal_pose", time, &PoseStamped::new(time, MAP, pose));
            }
        }
        observation.scans.iter().for_each(|scan| self.topics.write(bag, time, scan));
        bag.write("/cmd_vel", time, &Twist::new(decision.command.speed, decision.command.turn_rate));
        let message = decision.reason.to_string();
        if self.reason.replace(message.clone()).as_ref() != Some(&message) {
            let status = vec![DiagnosticStatus {
                name: "wayfold: navigator".to_owned(),
                message,
                ..DiagnosticStatus::default()
            }];
            bag.write("/diagnostics", time, &DiagnosticArray { header: Header::new(time, ""), status });
        }
        decision
    }
}
