//! A shift as JSON, and its tasks as CSV.

use grid_planner::Pose;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use wayfold_fleet::shift::{PERIOD, TaskRecord, VehicleRecord};
use wayfold_formats::as_text;
use wayfold_geom::wrap;

use super::simulation::Simulation;

/// Raised when a key or a column changes its meaning.
const VERSION: u32 = 1;

const IN_MEMORY: &str = "plain data always serialises to memory";

/// Traces are most of the answer, so they are written with no tree in between.
#[derive(Serialize)]
struct Record<'a, T> {
    #[serde(flatten)]
    figures: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    vehicles: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "rows")]
    trace: Option<&'a [Pose]>,
}

fn rows<S: Serializer>(trace: &Option<&[Pose]>, serializer: S) -> Result<S::Ok, S::Error> {
    let row = |(i, pose): (usize, &Pose)| {
        [i as f64 * PERIOD, pose.position.x, pose.position.y, wrap(pose.heading)].map(rounded)
    };
    serializer.collect_seq(trace.unwrap_or_default().iter().enumerate().map(row))
}

/// To a millionth, which halves the file.
fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

impl Simulation<'_> {
    /// The first line of a CSV.
    pub const CSV_HEAD: &'static str = "scene,task,from,to,release,vehicle,picked,dropped,wayfold_version\n";

    /// All but the vehicles' records.
    pub fn figures(&self) -> Value {
        let outcome = &self.outcome;
        let task = |it: &TaskRecord| json!({ "vehicle": it.vehicle.map(|it| self.name(it)), "picked": it.picked, "dropped": it.dropped });
        let jam = |it: super::Jam| json!({ "at": [rounded(it.place.x), rounded(it.place.y)], "waiting": rounded(it.waiting) });
        let size = |it: &super::Size| json!({ "vehicles": it.vehicles, "tasks_an_hour": it.tasks_an_hour, "waiting_share": it.waiting_share, "done": it.is_done });
        let mut figures = json!({
            "version": VERSION,
            "status": self.status_name(),
            "time": rounded(outcome.duration),
            "tasks_an_hour": outcome.tasks_an_hour(),
            "waiting_share": outcome.waiting_share(),
            "jams": Vec::from_iter(self.jams().into_iter().map(jam)),
            "tasks": Vec::from_iter(outcome.tasks.iter().map(task)),
        });
        if let Some(best) = self.worthwhile() {
            (figures["sizes"], figures["worthwhile"]) =
                (self.sizes.iter().map(size).collect(), best.vehicles.into());
        }
        if let Some(origin) = self.fleet.scene.map.coordinates.origin() {
            figures["origin"] = json!([origin.x, origin.y]);
        }
        figures
    }

    /// A vehicle's record, without its trace.
    pub fn vehicle_figures(&self, vehicle: usize) -> Value {
        let VehicleRecord { distance, driving, working, waiting, stalled, .. } =
            self.outcome.vehicles[vehicle];
        let [distance, driving, working, waiting, stalled] =
            [distance, driving, working, waiting, stalled].map(rounded);
        json!({ "name": self.name(vehicle), "distance": distance, "driving": driving, "working": working, "waiting": waiting, "stalled": stalled })
    }

    /// One object, on one line without its end.
    pub fn json(&self) -> String {
        let vehicle = |i| Record::<()> {
            figures: self.vehicle_figures(i),
            vehicles: None,
            trace: Some(&self.outcome.vehicles[i].trace),
        };
        let vehicles = Some(Vec::from_iter((0..self.outcome.vehicles.len()).map(vehicle)));
        serde_json::to_string(&Record { figures: self.figures(), vehicles, trace: None }).expect(IN_MEMORY)
    }

    /// A row for each task, to go under [`Self::CSV_HEAD`].
    pub fn csv(&self) -> Vec<u8> {
        let (mut rows, scene) = (csv::Writer::from_writer(Vec::new()), self.fleet.scene.line.unwrap_or(1));
        for (number, ((task, release), record)) in (1..).zip(self.fleet.tasks().zip(&self.outcome.tasks)) {
            let [from, to] = [task.from, task.to].map(|it| as_text(self.fleet.station_name(it)));
            let (vehicle, times) = (
                record.vehicle.map(|it| as_text(self.name(it))),
                [record.picked, record.dropped].map(|it| it.map(rounded)),
            );
            rows.serialize((scene, number, from, to, release, vehicle, times, VERSION)).expect(IN_MEMORY);
        }
        rows.into_inner().expect(IN_MEMORY)
    }
}
