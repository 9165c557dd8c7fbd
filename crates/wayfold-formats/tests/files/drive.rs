use serde_json::{Value, json};
use wayfold_control::{Intent, SensorKind, Zero};
use wayfold_formats::{DriveScene, ReadError, read_drive_scenes, read_pilot_scene};
use wayfold_geom::Point;
use wayfold_sim::{Flaws, Localiser};

use crate::geojson::square;
use crate::{Folder, assert_near, assert_refused, utf16};

const ROBOT: &str = "kind = 'differential'\nradius = 0.2\nmax_speed = 1\nmax_accel = 1\n\
                     max_turn_rate_deg = 90\nmax_turn_accel_deg = 180";

/// A plain scene with these keys put over it, on line 2 of a batch.
fn read(changes: Value) -> Result<DriveScene, ReadError> {
    let (folder, lidar) =
        (Folder::new(), json!({"kind": "lidar", "beams": 90, "field_deg": 270, "range": 5}));
    let mut scene = json!({"start": [1, 2, 90], "goal": [0, 9], "robot": "robot.toml", "sensor": lidar});
    scene.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    folder.write("robot.toml", ROBOT);
    folder.write("site.geojson", square(7.01, 45.0, 0.001).to_string());
    Ok(read_drive_scenes(folder.write("scenes.jsonl", format!("\r\n{scene}\r\n")))?.remove(0))
}

#[test]
fn toml_and_json_give_the_same_scene() {
    let toml = format!(
        "start = [1, 2, 90]\ngoal = [0, 9]\nvia = [[3, 3]]\nseed = 4\njoystick = [[0, 1, -0.5]]
         sensor = {{ kind = 'Sonar', mount = [0.5, 0, 90], mounts = [[0.1, 0, -90]], cone_deg = 25, range = 4 }}
         faults = [{{ kind = 'stale_scan', from = 1 }}]
         obstacles = [{{ center = [1, 5], radius = 0.1 }}, {{ track = [[0, 1, 8], [4, 5, 8]], radius = 0.25 }}]
         [robot]\n{ROBOT}"
    );
    let from_toml = read_drive_scenes(Folder::new().write("a.TOML", utf16(&toml))).unwrap().remove(0).scene;
    let from_json = read(json!({
        "via": [[3, 3]], "seed": 4, "joystick": [[0, 1, -0.5]], "map": null,
        "sensor": {"kind": "sonar", "mount": [0.5, 0, 90], "mounts": [[0.1, 0, -90]], "cone_deg": 25, "range": 4},
        "faults": [{"kind": "stale_scan", "from": 1}],
        "obstacles": [{"center": [1, 5], "radius": 0.1}, {"track": [[0, 1, 8], [4, 5, 8]], "radius": 0.25}],
    }));
    assert_eq!(format!("{from_toml:?}"), format!("{:?}", from_json.unwrap().scene));
    let sonar = from_toml.rig.sensor().beam(0);
    assert_near((sonar.position - Point::new(0.5, 0.1)).norm() + sonar.heading.abs(), 0.0, 1e-12);
    assert_eq!(from_toml.movers[0].center_at(1.0), Some(Point::new(2.0, 8.0)));
}

#[test]
fn latitude_and_longitude_fall_on_the_plane_of_the_start_or_the_map() {
    let mut places = json!({
        "start": {"lat": 45, "lon": 7, "heading_deg": 90},
        "via": [{"lat": 45.001, "lon": 7}],
        "goal": {"lat": 45, "lon": 7.001},
    });
    let alone = read(places.clone()).unwrap();
    assert_eq!(alone.coordinates.origin(), Some(Point::new(7.0, 45.0)));
    assert_near(alone.scene.via[0].at.y, 111.132, 1e-3);
    assert_near(alone.scene.goal.unwrap().at.x, 78.847, 1e-3);
    places["map"] = json!("site.geojson");
    let scene = read(places).unwrap().scene;
    assert_near(scene.map.unwrap().clearance(scene.start.position), 788.47, 0.1);
}

#[test]
fn a_bad_scene_is_refused_with_its_line_and_cause() {
    let sonar = |key: &str, value| json!({"sensor": {"kind": "sonar", "angles_deg": [0], "cone_deg": 25, "range": 4, key: value}});
    for (changes, cause) in [
        (json!({"time_limt": 3}), "did you mean `time_limit`?"),
        (json!({"goal": null}), "`goal` is missing"),
        (json!({"start": [0, 0]}), "`start` must be [x, y, degrees], but has 2 numbers"),
        (json!({"time_limit": 1e9}), "`time_limit` is 1000000000; it must be from"),
        (json!({"seed": 1.5}), "must be whole"),
        (json!({"goal": {"lat": 45, "lon": 7}}), "need a `map` in degrees"),
        (json!({"joystick": [[0, 2, 0]]}), "from -1 to 1"),
        (json!({"faults": [{"kind": "fire", "from": 0}]}), "must be one of stale_scan"),
        (json!({"obstacles": [{"track": [[1, 0, 0], [1, 1, 1]], "radius": 1}]}), "row 2"),
        (json!({"obstacles": [{"center": [1e300, 0], "radius": 1}]}), "within 1e9"),
        (json!({"robot": ""}), "`robot` must be the name"),
        (json!({"keepout": []}), "is part of a map"),
        (json!({"one_way": []}), "is part of a map"),
        (sonar("cone", json!(3)), "did you mean `cone_deg`?"),
        (sonar("cone_deg", json!(300)), "`cone_deg` is 300"),
        (sonar("miss_rate", json!(5)), "`miss_rate` is 5"),
    ] {
        assert_refused(read(changes), &["scenes.jsonl: line 2", cause]);
    }
    assert_refused(
        read_drive_scenes(Folder::new().write("a.jsonl", "{\n}")),
        &["line 1", "one whole JSON object"],
    );
}

#[test]
fn a_windows_path_in_json_is_refused_for_its_backslashes() {
    for line in [r#"{"map": "C:\maps\site.yaml"}"#, r#"{"map": "maps\new.yaml"}"#] {
        assert_refused(
            read_drive_scenes(Folder::new().write("a.jsonl", line)),
            &["line 1", "write a path with /"],
        );
    }
}

#[test]
fn a_key_that_is_given_twice_is_refused() {
    for line in [r#"{"seed": 1, "seed": null}"#, r#"{"obstacles": [{"seed": 1, "seed": 1}]}"#] {
        let result = read_drive_scenes(Folder::new().write("a.jsonl", line));
        assert_refused(result, &["line 1", r#"the key "seed" is given twice"#]);
    }
}

#[test]
fn a_scene_may_vouch_for_the_room_round_the_start() {
    assert_eq!(read(json!({"clear_at_start": 0.5})).unwrap().scene.rig.clear_at_start(), 0.5);
    assert_refused(read(json!({"clear_at_start": -1})), &["`clear_at_start`", "-1"]);
}

fn lidar_with(key: &str, value: Value) -> Value {
    json!({"kind": "lidar", "beams": 90, "field_deg": 270, "range": 5, key: value})
}

fn robot_with(key: &str, value: Value) -> Value {
    json!({"kind": "differential", "radius": 0.2, "max_speed": 1, "max_accel": 1, "max_turn_rate_deg": 90,
           "max_turn_accel_deg": 180, key: value})
}

#[test]
fn the_keys_of_the_control_loop_reach_the_rig() {
    let plain = read(json!({})).unwrap().scene.rig;
    assert_eq!((plain.dynamics().period, plain.has_people(), plain.least_width()), (0.05, true, 0.05));
    let keys =
        json!({"period": 0.1, "people": false, "least_width": 0.02, "robot": robot_with("lag", json!(0.2))});
    let rig = read(keys).unwrap().scene.rig;
    assert_eq!((rig.dynamics().period, rig.has_people(), rig.least_width()), (0.1, false, 0.02));
    assert_eq!(rig.dynamics().lags, [0.2; 2]);
}

#[test]
fn several_sensors_keep_their_names_and_settings() {
    let source = read(json!({"sensor": null, "sensors": [
        {"name": "top", "kind": "lidar", "beams": 360, "field_deg": 360, "range": 8, "rate": 5.5, "zero": "no_echo",
         "blind_deg": [[170, -170], [40, 50]]},
        {"name": "ring", "kind": "sonar", "angles_deg": [0], "cone_deg": 25, "range": 4, "miss_rate": 0.1},
        {"name": "eye", "kind": "depth_camera", "height": 0.6, "field_deg": 80, "range": 4, "step": 0.03},
    ]}))
    .unwrap();
    assert_eq!(source.sensor_names, ["top", "ring", "eye"]);
    let [lidar, ring, camera] = source.scene.rig.sensors() else { panic!("there are three") };
    assert_eq!((lidar.rate(), lidar.zero(), ring.rate()), (Some(5.5), Zero::NoEcho, None));
    let is_blind = [180.0, -175.0, 45.0, 0.0, 165.0, 55.0].map(|at| lidar.is_blind_at(f64::to_radians(at)));
    assert_eq!(is_blind, [true, true, true, false, false, false]);
    assert_eq!(camera.kind(), SensorKind::DepthCamera { height: 0.6, step: 0.03, headroom: 2.0 });
    assert_eq!([0, 1, 2].map(|sensor| source.scene.miss_rate_of(sensor)), [0.0, 0.1, 0.0]);
}

#[test]
fn each_flaw_reaches_the_scene() {
    assert_eq!(read(json!({"flaws": {}})).unwrap().scene.flaws, Flaws::default());
    let flaws = json!({"lag": 0.1, "sideslip": 0.02, "encoder_noise": 0.03, "late_steps": 0.04, "sweep": true,
        "dropouts": 0.05, "mixed_pixels": 0.06, "masts_deg": [[10, 20]], "jumps": 0.07, "jumps_deg": 2});
    let expected = Flaws {
        lag: 0.1,
        sideslip: 0.02,
        encoder_noise: 0.03,
        late_steps: 0.04,
        sweep: true,
        dropouts: 0.05,
        mixed_pixels: 0.06,
        masts: vec![[10.0, 20.0].map(f64::to_radians)],
        localiser: Some(Localiser { error: 0.07, turn_error: 2f64.to_radians() }),
    };
    assert_eq!(read(json!({"flaws": flaws})).unwrap().scene.flaws, expected);
}

#[test]
fn a_goal_may_have_a_heading() {
    let heading = |keys| read(keys).unwrap().scene.goal.unwrap().heading.map(|it| [it.angle, it.tolerance]);
    assert_eq!(heading(json!({})), None);
    assert_eq!(heading(json!({"goal_heading_deg": -90})), Some([-90.0, 5.0].map(f64::to_radians)));
    let exact = json!({"goal_heading_deg": 45, "heading_tolerance_deg": 2});
    assert_eq!(heading(exact), Some([45.0, 2.0].map(f64::to_radians)));
}

#[test]
fn a_mover_may_have_a_footprint_or_give_way() {
    let obstacles = json!([
        {"center": [0, 5], "to": [3, 5], "speed": 1, "footprint": [[-1, -0.5], [1, -0.5], [0, 0.5]]},
        {"track": [[0, 1, 8], [4, 5, 8]], "radius": 0.25, "gives_way": true},
        {"track": [[0, 1, 8], [4, 5, 8]], "radius": 0.25, "gives_way": false},
    ]);
    let movers = read(json!({"obstacles": obstacles})).unwrap().scene.movers;
    let kinds = movers.iter().map(|it| (it.footprint().map(|body| body.corners().len()), it.gives_way()));
    assert_eq!(Vec::from_iter(kinds), [(Some(3), false), (None, true), (None, false)]);
}

#[test]
fn a_joystick_creeps_from_its_stated_time() {
    let scene = read(json!({"joystick": [[0, 1, -0.5]], "creep_from": 2})).unwrap().scene;
    assert_eq!(scene.intent(1.95, 0), Intent::Joystick { forward: 1.0, turn: -0.5 });
    assert_eq!(scene.intent(2.0, 0), Intent::Creep { forward: 1.0, turn: -0.5 });
}

#[test]
fn bad_hardware_flaws_headings_and_movers_are_refused_by_their_keys() {
    let sensors = |all: Value| json!({"sensor": null, "sensors": all});
    let (named, track) = (lidar_with("name", json!("a")), json!([[0, 1, 8], [4, 5, 8]]));
    let triangle = json!([[0, 0], [1, 0], [0, 1]]);
    for (changes, cause) in [
        (json!({"flaws": {"dropout": 0.1}}), "did you mean `dropouts`?"),
        (json!({"flaws": {"dropouts": 10}}), "`dropouts` is 10"),
        (json!({"flaws": {"lag": -1}}), "`lag` is -1"),
        (json!({"flaws": {"sweep": "often"}}), "`sweep` must be"),
        (json!({"flaws": {"masts_deg": [10, 20]}}), "[from, to]"),
        (json!({"flaws": {"masts_deg": [[10, 2000]]}}), "`masts_deg`"),
        (json!({"flaws": true}), "`flaws` must be"),
        (json!({"sensors": [named]}), "are both given"),
        (sensors(json!([])), "`sensors` is empty"),
        (sensors(json!([named, named])), "as is another sensor's"),
        (sensors(json!([named, lidar_with("noise", json!(0))])), "`name` is missing"),
        (json!({"period": 50}), "`period` is 50"),
        (json!({"people": "few"}), "`people` must be"),
        (json!({"least_width": 0}), "`least_width` is 0"),
        (json!({"goal_heading_deg": 400}), "`goal_heading_deg` is 400"),
        (json!({"goal": null, "joystick": [[0, 1, 0]], "goal_heading_deg": 0}), "needs a `goal`"),
        (json!({"heading_tolerance_deg": 2}), "needs a `goal_heading_deg`"),
        (json!({"goal_heading_deg": 0, "heading_tolerance_deg": 0}), "`heading_tolerance_deg` is 0"),
        (json!({"creep_from": 1}), "needs a `joystick`"),
        (json!({"robot": robot_with("lag", json!(200))}), "`lag` is 200"),
        (json!({"sensor": lidar_with("rate", json!(0))}), "`rate` is 0"),
        (json!({"sensor": lidar_with("blind_deg", json!([[0, 400]]))}), "`blind_deg` is 400"),
        (json!({"sensor": lidar_with("blind_deg", json!([0, 40]))}), "[from, to]"),
        (json!({"sensor": lidar_with("zero", json!("far"))}), "\"invalid\" or \"no_echo\""),
        (json!({"obstacles": [{"track": track, "footprint": [[0, 0], [1, 1]]}]}), "corners"),
        (json!({"obstacles": [{"track": track, "footprint": triangle, "radius": 1}]}), "in place of"),
        (json!({"obstacles": [{"track": track, "footprint": triangle, "gives_way": true}]}), "pedestrians"),
        (json!({"obstacles": [{"center": [5, 5], "radius": 1, "gives_way": true}]}), "One that moves"),
    ] {
        assert_refused(read(changes), &["scenes.jsonl: line 2", cause]);
    }
}

#[test]
fn a_pilot_needs_only_the_rig_and_is_not_told_of_obstacles() {
    let text = format!(
        "sensor = {{ kind = 'lidar', beams = 90, field_deg = 270, range = 5 }}
         obstacles = [{{ center = [1, 5], radius = 0.1 }}]\n[robot]\n{ROBOT}"
    );
    let scene = read_pilot_scene(Folder::new().write("rig.toml", text)).unwrap().scene;
    assert!(scene.obstacles.is_empty() && scene.rig.sensor().beams() == 90);
}
