use serde_json::{Value, json};
use wayfold_formats::{DriveScene, ReadError, read_drive_scenes};
use wayfold_geom::Point;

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
