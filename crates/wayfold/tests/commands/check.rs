//! `wayfold check`.

use serde_json::Value;

use crate::{CAR, Desk, ROVER, assert_near, assert_says};

#[test]
fn what_plan_writes_passes_and_fails_for_a_weaker_robot() {
    let desk = Desk::new();
    desk.answer("bay.toml --robot car.toml --from 4,0,0 --to 12,4,-90 -o r.json -o r.csv", "found");
    for (key, weaker, rule) in [
        ("margin = 0.05", "margin = 0.05", "ok"),
        ("margin = 0.05", "margin = 0.3", "margin"),
        ("max_speed = 2", "max_speed = 1", "speed"),
        ("max_accel = 0.8", "max_accel = 0.7", "accel"),
        ("max_lateral_accel = 0.7", "max_lateral_accel = 0.2", "lateral_accel"),
        ("steer_rate_deg = 45", "steer_rate_deg = 10", "steer_rate"),
        ("max_steer_deg = 40", "max_steer_deg = 8", "lock"),
        ("reverse = true", "reverse = false", "reverse"),
    ] {
        desk.write("weaker.toml", &CAR.replace(key, weaker));
        for file in ["r.json", "r.csv"] {
            assert_eq!(desk.verdict(&format!("bay.toml {file} --robot weaker.toml")), rule, "{file}");
        }
    }
}

#[test]
fn the_first_place_is_named_with_its_line() {
    let desk = Desk::new();
    desk.write("poses.csv", "Exported path\nX;Y;Yaw (deg)\n-5;0;0\n1,5;0;0\n9;0;0\n");
    let run = desk.run("check bay.toml poses.csv --robot car.toml");
    assert_says(&run.stdout, "after 9.5 m, at 4.5,0 facing 0° (line 4): the body hits an obstacle");
    assert_says(&run.stdout, "only its shape");
    let json: Value =
        serde_json::from_str(&desk.run("check bay.toml poses.csv --robot car.toml --json").stdout).unwrap();
    assert_near(&json["violation"]["at"][0], 4.5, 1e-4);
    assert_eq!((run.code, &json["violation"]["line"]), (1, &Value::from(4)));
}

#[test]
fn a_route_in_degrees_still_passes_once_an_edit_has_moved_the_origin() {
    let desk = Desk::new();
    let trip = "--from 6.9998,45.0005,0 --to 7.0012,45.0005,0";
    desk.answer(&format!("block.geojson --robot car.toml {trip} -o r.json -o r.csv"), "found");
    let with_post = |place| {
        let (block, post) =
            (desk.read("block.geojson"), format!(r#"{{"type": "Point", "coordinates": {place}}}"#));
        format!(r#"{{"type": "GeometryCollection", "geometries": [{block}, {post}]}}"#)
    };
    desk.write("far.geojson", &with_post("[7.02, 45.01]"));
    desk.write("near.geojson", &with_post("[7.0012, 45.0005]"));
    for file in ["r.json", "r.csv"] {
        assert_eq!(desk.verdict(&format!("far.geojson {file} --robot car.toml")), "ok");
        assert_ne!(desk.verdict(&format!("near.geojson {file} --robot car.toml")), "ok");
    }
    desk.assert_refuses("check open.toml r.json --robot car.toml", "`origin`");
}

#[test]
fn every_route_of_a_batch_is_judged() {
    let desk = Desk::new();
    desk.write("q.csv", "from_x,from_y,to_x,to_y\n-9,5,9,5\n6.5,0,9,5\n-9,0,12,0\n");
    desk.write("post.toml", "obstacles = [{ center = [11.9, 0], radius = 0.05 }]");
    desk.plan("bay.toml --robot rover.toml --queries q.csv -o r.json -o r.csv");
    for file in ["r.json", "r.csv"] {
        let run = desk.run(&format!("check post.toml {file} --robot rover.toml"));
        assert_eq!((run.code, run.stdout.lines().count()), (1, 2));
        assert_says(&run.stdout, "Query 1: The route is fine");
        assert_says(&run.stdout, "Query 3: The route fails");
    }
}

#[test]
fn the_trace_of_a_drive_is_judged_on_a_map_in_any_unit() {
    let desk = Desk::new();
    let post =
        |crs: &str, [x, y]: [f64; 2]| format!(r#"{{"type": "Point", {crs} "coordinates": [{x}, {y}]}}"#);
    let in_feet = r#""crs": {"type": "name", "properties": {"name": "EPSG:2263"}},"#;
    for (crs, [x, y], metre) in [("", [7.0, 45.0], 9e-6), (in_feet, [1e6, 2e5], 3.28)] {
        desk.write("aside.geojson", &post(crs, [x + 9.0 * metre, y]));
        desk.write("ahead.geojson", &post(crs, [x, y + metre]));
        let trip = format!("start = [{x}, {y}, 90]\ngoal = [{x}, {}]", y + 2.0 * metre);
        let rig = "robot = 'rover.toml'\nsensor = { kind = 'lidar', beams = 90, field_deg = 360, range = 3 }";
        desk.write("trip.toml", &format!("map = 'aside.geojson'\n{trip}\n{rig}"));
        assert_eq!(desk.run("drive trip.toml -o run.csv").code, 0);
        assert_eq!(desk.verdict("trip.toml run.csv"), "ok");
        assert_eq!(desk.verdict("ahead.geojson run.csv --robot rover.toml"), "collision");
    }
}

#[test]
fn wheels_that_unwind_from_a_steep_lock_are_judged_by_their_true_rate() {
    const WHEELBASE: f64 = 0.25;
    let desk = Desk::new();
    let nimble = "kind = 'car'\nradius = 0.2\nwheelbase = 0.25\nmax_steer_deg = 82\nsteer_step_deg = 2\n\
                  steer_rate_deg = 180\nmax_speed = 1\nmax_accel = 0.02\nmax_lateral_accel = 9";
    desk.write("nimble.toml", nimble);
    // It circles at full lock until `release`, then steers to the other lock. A row is 50 steps.
    let verdict = |speed: f64, release: f64, rate: f64| {
        let (mut rows, [mut x, mut y, mut heading]) = ("time,x,y,heading\n".to_owned(), [0.0_f64; 3]);
        for step in 0..2000 {
            let time = f64::from(step) / 1e3;
            if step % 50 == 0 {
                rows += &format!("{time},{x},{y},{heading}\n");
            }
            let steer = (82.0 - rate * (time - release).max(0.0)).max(-82.0).to_radians();
            (x, y) = (x + speed * heading.cos() / 1e3, y + speed * heading.sin() / 1e3);
            heading += speed * steer.tan() / WHEELBASE / 1e3;
        }
        desk.write("unwind.csv", &rows);
        desk.verdict("open.toml unwind.csv --robot nimble.toml")
    };
    for release in (0..12).map(|step| 0.5 + f64::from(step) / 47.0) {
        assert_eq!([0.1, 0.15, 0.25].map(|speed| verdict(speed, release, 180.0)), ["ok"; 3], "{release}");
        assert_eq!(verdict(0.25, release, 900.0), "steer_rate", "{release}");
    }
}

#[test]
fn bad_input_is_told_from_a_bad_route() {
    let desk = Desk::new();
    desk.write("r.csv", "x,y\n0,zero\n");
    desk.assert_refuses("check open.toml r.csv --robot car.toml", "r.csv: line 2: y is \"zero\"");
    desk.assert_refuses("check open.toml r.csv", "--robot");
}

#[test]
fn too_much_jerk_fails_a_new_route_and_is_a_warning_for_an_older_one_or_a_table() {
    let desk = Desk::new();
    desk.write("abrupt.toml", ROVER);
    desk.write("gentle.toml", &format!("{ROVER}max_jerk = 0.3"));
    let trip = "--from 0,0,0 --to 6,3,90";
    let mut older = desk.answer(&format!("open.toml --robot abrupt.toml {trip} -o r.json -o r.csv"), "found");
    older.as_object_mut().unwrap().remove("limits_jerk").unwrap();
    desk.write("older.json", &older.to_string());
    desk.answer(&format!("open.toml --robot gentle.toml {trip} -o gentle.json -o gentle.csv"), "found");

    assert_eq!(desk.verdict("open.toml r.json --robot gentle.toml"), "jerk");
    for (file, is_warned) in
        [("older.json", true), ("r.csv", true), ("gentle.json", false), ("gentle.csv", false)]
    {
        let run = desk.run(&format!("check open.toml {file} --robot gentle.toml"));
        assert_eq!((run.code, run.stdout.contains("the jerk is")), (0, is_warned), "{file}: {}", run.stdout);
    }
}
