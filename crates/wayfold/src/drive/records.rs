//! A drive as JSON, and its trace as CSV.

use serde_json::json;
use wayfold_geom::wrap;
use wayfold_sim::Step;

use super::{Drive, wording};

/// Raised when a key or a column changes its meaning.
const VERSION: u32 = 1;

impl Drive<'_> {
    /// The first line of a CSV.
    pub const CSV_HEAD: &'static str = "scene,time,x,y,heading,speed,turn_rate,clearance,command_speed,\
                                        command_turn_rate,reason,guard,subgoal_x,subgoal_y,weights,lat,lon,wayfold_version\n";

    /// One object, on one line without its end.
    pub fn json(&self) -> String {
        let (episode, metrics) = (&self.episode, &self.episode.metrics);
        let reasons = wording::reason_counts(&self.episode.steps)
            .into_iter()
            .map(|(reason, count)| (reason.to_string(), json!(count)));
        let mut record = json!({
            "version": VERSION,
            "status": episode.status.name(),
            "navigator": self.navigator.name,
            "time": metrics.time,
            "length": metrics.length,
            "clearance": metrics.clearance,
            "rms_accel": metrics.rms_accel,
            "max_accel": metrics.max_accel,
            "max_jerk": metrics.max_jerk,
            "rms_turn_accel": metrics.rms_turn_accel,
            "guard_interventions": metrics.guard_interventions,
            "excused_contacts": metrics.excused_contacts,
            "reasons": serde_json::Map::from_iter(reasons),
            "step_us": {"median": episode.step_us.median, "p99": episode.step_us.p99, "max": episode.step_us.max},
            "trace": episode.steps.iter().map(trace_row).collect::<Vec<_>>(),
        });
        if let Some(origin) = self.source.coordinates.origin() {
            record["origin"] = json!([origin.x, origin.y]);
        }
        record.to_string()
    }

    /// A row for each step, to go under [`Self::CSV_HEAD`].
    pub fn csv(&self) -> Vec<u8> {
        const IN_MEMORY: &str = "rows of one length always serialise to memory";
        let (mut rows, coordinates) = (csv::Writer::from_writer(Vec::new()), &self.source.coordinates);
        for (step, weights) in self.episode.steps.iter().zip(self.weights.iter().chain([&None])) {
            let decision = step.decision;
            let command = (decision.map(|d| d.command.speed), decision.map(|d| d.command.turn_rate));
            let why = decision.map_or((self.episode.status.name().to_owned(), String::new()), |decision| {
                (decision.reason.to_string(), decision.guarded.to_string())
            });
            let weights =
                weights.map(|all| all.named().map(|(name, weight)| format!("{name} {weight:.3}")).join("; "));
            let subgoal = (step.subgoal().map(|at| at.x), step.subgoal().map(|at| at.y));
            let earth = coordinates.is_degrees().then(|| coordinates.to_map(step.pose.position));
            let earth = (earth.map(|at| at.y), earth.map(|at| at.x));
            let scene = self.source.line.unwrap_or(1);
            rows.serialize((
                scene,
                trace_row(step),
                step.clearance,
                command,
                why,
                subgoal,
                weights,
                earth,
                VERSION,
            ))
            .expect(IN_MEMORY);
        }
        rows.into_inner().expect(IN_MEMORY)
    }
}

fn trace_row(Step { time, pose, twist, .. }: &Step) -> [f64; 6] {
    [*time, pose.position.x, pose.position.y, wrap(pose.heading), twist.speed, twist.turn_rate]
}
