//! Files that are given as bytes, and scenes that go through serde.

use wayfold_formats::{
    ArmSceneFile, Map, MapOptions, SceneFile, Source, read_arm_scenes, read_drive_scenes, read_queries,
    read_robot,
};

use crate::robot::{self, CAR};
use crate::{Folder, assert_refused, clearance, utf16};

const YAML: &str =
    "image: hall.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2";
const PGM: &str = "P2 4 3 255  254 254 254 0  254 254 254 0  254 254 254 0\n";

const SCENE: &str = r#"{"version": 1, "map": "maps/hall.yaml", "start": [1, 1, 90], "goal": [2, 2], "seed": 3,
    "robot": {"kind": "omni", "radius": 0.2, "max_speed": 1, "max_accel": 1, "max_turn_rate_deg": 90, "max_turn_accel_deg": 90},
    "sensor": {"kind": "lidar", "beams": 90, "field_deg": 270, "range": 5, "blind_deg": [[10, 20]]},
    "flaws": {"lag": 0.1}, "obstacles": [{"track": [[0, 1, 8], [4, 5, 8]], "radius": 0.25}]}"#;

fn with_hall(source: Source) -> Source {
    source.with_file("maps/hall.yaml", YAML).with_file("maps/hall.pgm", PGM)
}

#[test]
fn bytes_and_streams_read_as_files_do() {
    assert_eq!(read_robot(Source::from_bytes("car.toml", utf16(CAR))), robot::read(CAR));
    let grid = Source::from_reader("a.MAP", &b"height 1\r\nwidth 3\r\nmap\r\n..@\r\n"[..]).unwrap();
    let map = Map::read(grid, &MapOptions::default()).unwrap();
    let queries = Source::from_bytes("trips.csv", "from_x;from_y;to_x;to_y\n0,5;0,5;1,5;0,5");
    assert_eq!(read_queries(queries, &map).unwrap()[0].to.x, 1.5);
    assert_refused(read_robot(Source::from_bytes("car.toml", "knd = 1")), &["car.toml: line 1", "`kind`?"]);
}

#[test]
fn a_file_in_memory_names_other_files_in_memory() {
    let scene = with_hall(Source::from_bytes("site/scene.toml", "map = 'maps/hall.yaml'"));
    let options = MapOptions { keepout: Some("maps/hall.yaml".into()), ..MapOptions::default() };
    let map = Map::read(scene, &options).unwrap();
    assert_eq!((clearance(&map, 2.5, 1.5), map.keepout.is_some()), (0.5, true));
    assert!(map.lenient_readings()[0].field().is_some());
}

#[test]
fn a_file_in_memory_cannot_name_one_on_the_disk() {
    let folder = Folder::new();
    folder.write("hall.pgm", PGM);
    let source = Source::from_bytes(folder.write("hall.yaml", YAML), YAML);
    assert_refused(Map::read(source, &MapOptions::default()), &["hall.pgm", "not among the files in memory"]);
}

#[test]
fn a_scene_survives_serde_and_is_then_a_line_of_a_batch() {
    let file: SceneFile = serde_json::from_str(SCENE).unwrap();
    let line = serde_json::to_string(&file).unwrap();
    assert_eq!(serde_json::from_str::<SceneFile>(&line).unwrap(), file);
    let batch = with_hall(Source::from_bytes("scenes.jsonl", line));
    let (built, read) =
        (file.build(batch.clone()).unwrap().scene, read_drive_scenes(batch).unwrap().remove(0).scene);
    assert_eq!((built.seed, built.flaws.lag, built.movers.len()), (3, 0.1, 1));
    assert_eq!(format!("{built:?}"), format!("{read:?}"));
    assert_refused(SceneFile::default().build("empty"), &["empty: `robot` is missing"]);
}

#[test]
fn an_arm_scene_survives_serde() {
    let text = r#"{"links": [0.4, 0.4], "link_radius": 0.02, "joint_limits_deg": [[-90, 90], [-90, 90]],
        "start_deg": [0, 0], "goal_tip": [0.5, 0.2]}"#;
    let file: ArmSceneFile = serde_json::from_str(text).unwrap();
    let read = read_arm_scenes(Source::from_bytes("a.jsonl", serde_json::to_vec(&file).unwrap())).unwrap();
    assert_eq!(format!("{:?}", file.build("cell").unwrap()), format!("{:?}", read[0].0));
}

#[test]
fn a_newer_file_is_refused_for_its_version_before_its_new_keys() {
    let newer = Source::from_bytes("car.toml", "wings = 2\nversion = 2");
    assert_refused(read_robot(newer), &["line 2: `version` is 2", "needs a newer Wayfold"]);
}
