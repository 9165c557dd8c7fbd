//! An arm's episode as JSON and as CSV.

use serde_json::json;
use wayfold_control::arm::{Joints, MAX_LINKS, Reason, TrajectoryPoint};
use wayfold_sim::StepTimes;

use super::Reach;

const VERSION: u32 = 1;
const IN_MEMORY: &str = "writing to memory does not fail";

impl Reach<'_> {
    /// The first line of a CSV file.
    pub const CSV_HEAD: &'static str = "scene,iteration,time,reason,clearance,tip_x,tip_y,\
        angle_1,angle_2,angle_3,angle_4,angle_5,angle_6,\
        code_1,distance_1,change_1,trial_1,code_2,distance_2,change_2,trial_2,\
        velocity_1,velocity_2,velocity_3,velocity_4,velocity_5,velocity_6,\
        acceleration_1,acceleration_2,acceleration_3,acceleration_4,acceleration_5,acceleration_6\n";

    /// One object, on one line.
    pub fn json(&self) -> String {
        let (episode, joints) = (&self.episode, self.task.scene.arm.links().len());
        let StepTimes { median, p99, max, .. } = self.step_us();
        let trace: Vec<_> = episode.steps.iter().map(|step| &step.angles.as_slice()[..joints]).collect();
        let point = |point: TrajectoryPoint| {
            json!({
                "time_from_start": point.time,
                "positions": point.positions.as_slice()[..joints],
                "velocities": point.velocities.as_slice()[..joints],
                "accelerations": point.accelerations.as_slice()[..joints],
            })
        };
        let trajectory: Vec<_> = episode.trajectory(&self.task.scene.arm).into_iter().map(point).collect();
        let answer = json!({
            "version": VERSION,
            "status": episode.status.name(),
            "reason": self.last_reason().map(Reason::name),
            "iterations": episode.iterations(),
            "clearance": self.clearance(),
            "step_us": { "median": median, "p99": p99, "max": max },
            "trace": trace,
            "trajectory": trajectory,
        });
        answer.to_string()
    }

    /// A row for each iteration, the start included.
    pub fn csv(&self) -> Vec<u8> {
        let (arm, mut rows) = (&self.task.scene.arm, csv::Writer::from_writer(Vec::new()));
        let cells = |joints: Joints| -> [_; MAX_LINKS] {
            std::array::from_fn(|joint| (joint < arm.links().len()).then(|| joints[joint]))
        };
        for (iteration, (step, point)) in
            self.episode.steps.iter().zip(self.episode.trajectory(arm)).enumerate()
        {
            let when = (self.task.line.unwrap_or(1), iteration, iteration as f64 * arm.period());
            let reason = step.reason.map_or(self.episode.status.name(), |reason| reason.name());
            let (clearance, tip) =
                (Some(step.clearance).filter(|gap| gap.is_finite()), arm.tip(&step.angles));
            let (angles, rates) = (cells(step.angles), [point.velocities, point.accelerations].map(cells));
            let signals = [0, 1].map(|joint| match self.signals.get(iteration).map(|both| both[joint]) {
                Some(it) => [it.code.into(), it.distance, it.change, it.trial].map(Some),
                None => [None; 4],
            });
            rows.serialize((when, reason, clearance, tip.x, tip.y, angles, signals, rates)).expect(IN_MEMORY);
        }
        rows.into_inner().expect(IN_MEMORY)
    }

    pub(super) fn step_us(&self) -> StepTimes {
        StepTimes::of(self.episode.times.clone())
    }

    /// The least clearance at the end of any period.
    pub(super) fn clearance(&self) -> f64 {
        self.episode.steps.iter().map(|step| step.clearance).fold(f64::INFINITY, f64::min).max(0.0)
    }
}
