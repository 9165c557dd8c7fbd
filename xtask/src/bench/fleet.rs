//! Fleets in seeded warehouses, in which every other aisle is too narrow to pass in.

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use serde_json::{Value, json};
use wayfold::fleet::{Fleet, Locking, Options, Outcome, Status};
use wayfold_formats::SceneFile;
use wayfold_sim::Random;

use super::timing::rounded;

struct Warehouse {
    /// How many racks there are across, and along.
    racks: [usize; 2],
    vehicles: usize,
    tasks: usize,
    /// Whether messages are lost, late and repeated.
    has_bad_radio: bool,
}

pub fn run(tasks: usize) -> Result<()> {
    let usual = Warehouse { racks: [13, 2], vehicles: 40, tasks: 400, has_bad_radio: false };
    let cases = [
        (Warehouse { ..usual }, Locking::InOrder, "In order"),
        (Warehouse { ..usual }, Locking::WholeRoutes, "Whole routes locked"),
        (Warehouse { racks: [56, 2], vehicles: 200, tasks: 600, ..usual }, Locking::InOrder, "A large fleet"),
        (
            Warehouse { racks: [5, 1], vehicles: 10, tasks, has_bad_radio: true },
            Locking::InOrder,
            "A long shift, with a bad radio",
        ),
    ];
    println!(
        "| Case | Vehicles | Tasks | Tasks an hour | Waiting | A new task: median, ms | 99%, ms | CPU, s |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (warehouse, locking, name) in cases {
        let (start, mut options) = (ThreadTime::now(), Options::default());
        options.locking = locking;
        let scene =
            SceneFile::from_json(name, &warehouse.scene().to_string())?.build_fleet(name, None, None)?;
        let (outcome, times) = play(&Fleet::new(scene, options)?)?;
        ensure!(
            outcome.status == Status::Done,
            "{name}: {:?} after {} tasks",
            outcome.status,
            outcome.dropped()
        );
        let [median, slow] =
            [0.5, 0.99].map(|share| rounded(1e3 * times[(share * times.len() as f64) as usize]));
        let (rate, waiting, cpu) = (
            outcome.tasks_an_hour(),
            100.0 * outcome.waiting_share(),
            rounded(start.elapsed().as_secs_f64()),
        );
        println!(
            "| {name} | {} | {} | {rate:.0} | {waiting:.0}% | {median} | {slow} | {cpu} |",
            warehouse.vehicles, warehouse.tasks
        );
    }
    Ok(())
}

/// The outcome, and in rising order the seconds of each update that gave out a task, with all else that it did.
fn play(fleet: &Fleet) -> Result<(Outcome, Vec<f64>)> {
    let (mut shift, mut times) = (fleet.shift(), Vec::new());
    shift.keeps_traces = false;
    let outcome =
        shift.play_with(fleet.coordinator(), |coordinator| {
            let queued = coordinator.queued();
            let start = (queued > 0).then(ThreadTime::now);
            let grown = coordinator.update();
            times.extend(start.into_iter().flat_map(|it| {
                vec![it.elapsed().as_secs_f64(); queued.saturating_sub(coordinator.queued())]
            }));
            Some(grown)
        })?;
    times.sort_by(f64::total_cmp);
    Ok((outcome, times))
}

impl Warehouse {
    /// Docks lie along the north wall and bays along the south one. Each vehicle stalls for up to 20 s every five minutes.
    fn scene(&self) -> Value {
        let mut random = Random::new(1, 0);
        let block = |[left, low, right, high]: [f64; 4]| json!({ "polygon": [[left, low], [right, low], [right, high], [left, high]] });
        let lefts: Vec<_> = (0..self.racks[0]).map(|it| 5.0 + 4.25 * it as f64 + (it % 2) as f64).collect();
        let lows: Vec<_> = (0..self.racks[1]).map(|it| 8.0 + 17.0 * it as f64).collect();
        let (width, height) = (lefts[lefts.len() - 1] + 7.0, lows[lows.len() - 1] + 19.0);
        let walls = [
            [-1.0, -1.0, width, 0.0],
            [-1.0, height, width, height + 1.0],
            [-1.0, 0.0, 0.0, height],
            [width, -1.0, width + 1.0, height + 1.0],
        ];
        let racks = lefts.iter().flat_map(|&x| lows.iter().map(move |&y| [x, y, x + 2.0, y + 13.0]));
        let aisles = lefts[..lefts.len() - 1]
            .iter()
            .flat_map(|&x| lows.iter().flat_map(move |&y| [3.0, 10.0].map(|up| [x + 2.62, y + up, 90.0])));
        let docks = (1..(width / 3.5) as usize).map(|it| [3.5 * it as f64, height - 1.0, 90.0]);
        let poses: [Vec<_>; 2] = [aisles.collect(), docks.collect()];
        let station = |kind: usize, number: usize| format!("{}{number}", ["rack", "dock"][kind]);
        let stations = (0..2).flat_map(|kind| {
            poses[kind]
                .iter()
                .enumerate()
                .map(move |(i, pose)| json!({ "name": station(kind, i), "pose": pose }))
        });
        let pitch = (width - 4.0) / self.vehicles as f64;
        let vehicles = (0..self.vehicles)
            .map(|it| json!({ "name": it.to_string(), "start": [2.0 + pitch * it as f64, 1.0, 90.0] }));
        // At first they come in one by one, and then faster than they are done.
        let mut task = |number: usize| {
            let mut ends =
                [0, 1].map(|kind| station(kind, random.between(0.0, poses[kind].len() as f64) as usize));
            ends.rotate_left(usize::from(random.chance(0.5)));
            json!({ "from": ends[0], "to": ends[1], "release": (40 * number) as f64 / self.vehicles as f64 })
        };
        let tasks: Vec<_> = (0..self.tasks).map(&mut task).collect();
        let mut stall = |number: usize| {
            let from = 300.0 * ((number / self.vehicles) as f64 + random.between(0.0, 0.9));
            json!({ "vehicle": (number % self.vehicles).to_string(), "from": from, "to": from + random.between(3.0, 20.0) })
        };
        let bad = f64::from(u8::from(self.has_bad_radio));
        json!({
            "obstacles": Vec::from_iter(walls.into_iter().chain(racks).map(block)),
            "stations": Vec::from_iter(stations),
            "vehicles": Vec::from_iter(vehicles),
            "tasks": tasks,
            "stalls": Vec::from_iter((0..self.tasks / 2).map(&mut stall)),
            "radio": { "lost": 0.1 * bad, "repeated": 0.1 * bad, "delay": bad },
            "dwell": 5,
            "time_limit": 3e7,
            "robot": {
                "kind": "differential", "footprint": [[-0.45, -0.3], [0.45, -0.3], [0.45, 0.3], [-0.45, 0.3]], "margin": 0.05,
                "max_speed": 1.5, "max_accel": 0.6, "max_turn_rate_deg": 60, "max_turn_accel_deg": 90,
            },
        })
    }
}
