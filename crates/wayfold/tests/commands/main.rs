//! Every command as a user runs it, on small files that the tests make.

mod arm;
mod check;
mod check_orders;
mod drive;
mod fleet;
mod fuzzy;
mod layout;
mod pages;
mod pilot;
mod plan;
mod starting;
mod version_1;

use std::fs;
use std::process::Command;

use serde_json::Value;

/// Two rooms, joined by a door one cell wide.
const ROOMS: &str = "type octile\nheight 5\nwidth 7\nmap\n...@...\n...@...\n.......\n...@...\n...@...\n";

/// A wall with a gap at x = 0 that is 0.9007 m wide, across a fenced yard.
const YARD: &str = "obstacles = [
    { polygon = [[-6, 0], [-0.45, 0], [-6, 1]] },
    { polygon = [[6, 0], [0.4507, 0], [6, 1]] },
]";
const FENCE: &str = r#"{"type": "Polygon", "coordinates": [[[-5, -5], [5, -5], [5, 5], [-5, 5], [-5, -5]]]}"#;

/// A building of about 79 by 111 m.
const BLOCK: &str =
    r#"{"type": "Polygon", "coordinates": [[[7, 45], [7.001, 45], [7.001, 45.001], [7, 45.001], [7, 45]]]}"#;

/// Eight by four metres of floor, with an unknown strip across it.
const FLOOR: &str = "image: floor.png\nresolution: 2\norigin: [-4, -2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n";
const FLOOR_IMAGE: &str = "P2 4 2 255\n254 205 254 254\n254 205 254 254\n";

/// A car of 1.8 x 0.9 m whose tightest radius is 1 m / tan 40°.
const CAR: &str = "kind = 'car'
footprint = [[-0.3, -0.45], [1.5, -0.45], [1.5, 0.45], [-0.3, 0.45]]
margin = 0.05
wheelbase = 1
max_steer_deg = 40
steer_step_deg = 8
steer_rate_deg = 45
max_speed = 2
max_accel = 0.8
max_lateral_accel = 0.7
reverse = true
";

const ROVER: &str = "kind = 'differential'
radius = 0.3
max_speed = 1
max_accel = 1
max_turn_rate_deg = 90
max_turn_accel_deg = 180
";

/// A dead end 1.4 m wide from x = 0 to 6, which opens towards -x.
const BAY: &str = "obstacles = [{ polygon = [[0, 0.7], [6, 0.7], [6, -0.7], [0, -0.7], [0, -1], [7, -1], [7, 1], [0, 1]] }]";

/// A folder with the maps above.
struct Desk(tempfile::TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn new() -> Self {
        let desk = Self::empty();
        desk.write("rooms.map", ROOMS);
        desk.write("yard.toml", YARD);
        desk.write("car.toml", CAR);
        desk.write("rover.toml", ROVER);
        desk.write("bay.toml", BAY);
        desk.write("open.toml", "obstacles = []");
        desk.write("fence.geojson", FENCE);
        desk.write("block.geojson", BLOCK);
        desk.write("floor.yaml", FLOOR);
        desk.write("floor.png", FLOOR_IMAGE);
        desk
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.0.path().join(name)).unwrap()).into_owned()
    }

    fn command(&self, arguments: &str) -> Command {
        self.program(&format!("plan {arguments}"))
    }

    fn program(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_wayfold"));
        command.current_dir(self.0.path()).args(arguments.split_whitespace());
        command
    }

    fn plan(&self, arguments: &str) -> Run {
        self.run(&format!("plan {arguments}"))
    }

    #[track_caller]
    fn assert_refuses(&self, arguments: &str, words: &str) {
        let run = self.run(arguments);
        assert_eq!((run.code, run.stdout.as_str()), (2, ""), "{}", run.stderr);
        assert_says(&run.stderr, words);
    }

    /// The rule that `check` finds broken, or `ok`, once the exit status is seen to agree.
    #[track_caller]
    fn verdict(&self, arguments: &str) -> String {
        let run = self.run(&format!("check {arguments} --json"));
        let verdict: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
        assert_eq!(run.code, i32::from(verdict["status"] != "ok"));
        verdict["violation"]["rule"].as_str().unwrap_or("ok").to_owned()
    }

    /// A column of a CSV.
    fn column(&self, file: &str, name: &str) -> Vec<f64> {
        let text = self.read(file);
        let mut rows = text.lines().map(|row| row.split(',').collect::<Vec<_>>());
        let column = rows.next().unwrap().iter().position(|&cell| cell == name).unwrap();
        rows.map(|row| row[column].parse().unwrap()).collect()
    }

    fn run(&self, arguments: &str) -> Run {
        let output = self.program(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// The one answer to a query, once its status and the exit status are seen to be right.
    #[track_caller]
    fn answer(&self, arguments: &str, status: &str) -> Value {
        let run = self.plan(&format!("{arguments} --json"));
        assert_eq!(run.code, i32::from(status != "found"), "{}", run.stderr);
        let answer: Value = serde_json::from_str(&run.stdout).unwrap();
        assert_eq!(answer["status"], status, "{answer}");
        answer
    }
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} is not {expected}");
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "{text:?} lacks {words:?}");
}
