use std::f64::consts::{FRAC_PI_2, PI};

use crate::{CAR, Desk, assert_near, assert_says, list, number};

#[test]
fn a_car_meets_its_headings_with_transitions_and_a_profile() {
    let answer = Desk::new().answer("open.toml --robot car.toml --from 0,0,0 --to 9,-9,-90", "found");
    let (segments, profile) = (list(&answer["segments"]), list(&answer["profile"]));
    assert_near(&segments[0]["heading"], 0.0, 1e-9);
    let transitions: Vec<_> = segments.iter().filter(|s| s["curvature"][0] != s["curvature"][1]).collect();
    assert!(!transitions.is_empty() && transitions.iter().all(|segment| segment["wheelbase"] == 1.0));
    assert_near(&profile[profile.len() - 1][0], number(&answer["length"]), 1e-9);
    assert!(number(&answer["duration"]) > number(&answer["length"]) / 2.0);
    assert!(answer.get("outline_stray").is_none());
}

#[test]
fn the_thesis_smoothing_tells_how_far_its_outline_strays() {
    let (desk, query) =
        (Desk::new(), "open.toml --robot car.toml --from 0,0,0 --to 15,15,90 --smoothing thesis");
    assert!(number(&desk.answer(query, "found")["outline_stray"]) > 0.0);
    assert_says(&desk.plan(query).stdout, "outline strays");
}

#[test]
fn a_differential_robot_turns_on_the_spot_in_the_time_that_its_limits_allow() {
    let desk = Desk::new();
    let answer = desk.answer("open.toml --robot rover.toml --from 1,2,0 --to 1,2,90 -o spin.csv", "found");
    assert_near(&answer["segments"][0]["turn"], FRAC_PI_2, 1e-9);
    // A second at the top rate, and half a second lost in getting there and back.
    assert_near(&answer["duration"], 1.5, 1e-9);
    assert_eq!(desk.column("spin.csv", "turn_rate")[15], (FRAC_PI_2 * 1e6).round() / 1e6);
    assert_eq!(desk.verdict("open.toml spin.csv --robot rover.toml"), "ok");
}

#[test]
fn the_summary_tells_length_time_and_reversing() {
    let run = Desk::new().plan("bay.toml --robot car.toml --from 4,0,0 --to 1,0,0");
    assert_says(&run.stdout, "route of 3 m");
    assert_says(&run.stdout, " s, with 3 m in reverse");
}

#[test]
fn a_way_that_cannot_be_steered_is_not_a_way_that_is_closed() {
    let desk = Desk::new();
    desk.write("onward.toml", &CAR.replace("reverse = true", ""));
    let answer = desk.answer("bay.toml --robot onward.toml --from 4,0,0 --to -9,0", "no_drivable_route");
    assert_says(answer["reason"].as_str().unwrap(), "no gap is too narrow");
    let answer =
        desk.answer("yard.toml --boundary fence.geojson --robot car.toml --from 0,-3 --to 0,3", "no_route");
    assert_says(
        answer["reason"].as_str().unwrap(),
        "0.901 m at 0,0; the body with its margin needs at least 1 m",
    );
}

#[test]
fn the_free_place_for_a_blocked_body_can_be_typed_back() {
    let desk = Desk::new();
    let answer = desk.answer("bay.toml --robot car.toml --from -4,0,0 --to 4.7,0,0", "goal_blocked");
    assert_says(answer["reason"].as_str().unwrap(), "facing 0°");
    let free = &answer["blocked"]["nearest_free"];
    desk.answer(&format!("bay.toml --robot car.toml --from -4,0,0 --to {},{},0", free[0], free[1]), "found");
}

#[test]
fn a_table_gives_headings_and_an_empty_one_is_free() {
    let desk = Desk::new();
    desk.write("q.csv", "from_x,from_y,to_x,to_y,from_deg,to_deg\n0,0,0,9,,\n0,0,0,9,0,\n");
    assert_says(&desk.plan("open.toml --robot car.toml --queries q.csv -o r.csv").stdout, "Mean drive");
    let (queries, headings) = (desk.column("r.csv", "query"), desk.column("r.csv", "heading"));
    assert!((headings[0] - FRAC_PI_2).abs() < 1e-6);
    assert_eq!(headings[queries.iter().position(|&query| query == 2.0).unwrap()], 0.0);
}

#[test]
fn a_heading_of_90_is_north_wherever_the_plane_touches() {
    // 0.5° east of the origin at 45° north, the meridian leans by 0.5° × sin 45°.
    let answer = Desk::new()
        .answer("block.geojson --robot car.toml --from 7.5005,45,90 --to 7.5005,45.0002,90", "found");
    assert_near(&answer["segments"][0]["heading"], FRAC_PI_2 + 0.5f64.to_radians() * (PI / 4.0).sin(), 1e-5);
}

#[test]
fn a_scenes_robot_serves_unless_another_is_named() {
    let desk = Desk::new();
    desk.write("scene.toml", "robot = 'car.toml'");
    let duration = |options| {
        desk.answer(&format!("scene.toml --from 0,0 --to 20,0 {options}"), "found")["duration"].as_f64()
    };
    assert!(
        (duration("").unwrap() - 12.5).abs() < 0.1
            && (duration("--robot rover.toml").unwrap() - 21.0).abs() < 1.1
    );
    assert_eq!(duration("--radius 0.3"), None);
}

#[test]
fn a_timed_table_keeps_its_period_and_steers_at_rest_no_faster_than_the_wheels_turn() {
    let desk = Desk::new();
    desk.answer("bay.toml --robot car.toml --from 4,0,0 --to -3,5,90 --period 0.1 -o r.csv", "found");
    let [time, speed, steer, y] = ["time", "speed", "steer", "y"].map(|name| desk.column("r.csv", name));
    assert!(time.array_windows().all(|[a, b]| (b - a - 0.1).abs() < 1e-8));
    assert!(speed.iter().any(|&speed| speed < 0.0) && speed.iter().any(|&speed| speed > 0.0));
    assert!(steer.array_windows().all(|[a, b]| (b - a).abs() <= 4.501f64.to_radians()));
    assert_eq!((speed[speed.len() - 1], y[y.len() - 1]), (0.0, 5.0));
    assert_eq!((desk.column("r.csv", "left")[0], desk.column("r.csv", "right")[0]), (0.7, 0.7));
}

#[test]
fn the_picture_has_the_body_the_corridor_and_the_graphs() {
    let desk = Desk::new();
    desk.answer("bay.toml --robot car.toml --from 4,0,0 --to -3,5,90 -o r.svg", "found");
    for words in
        ["for a car, driven in", ">in reverse<", ">corridor<", "Curvature in", "Corridor in", "Speed in"]
    {
        assert!(desk.read("r.svg").contains(words), "{words}");
    }
}

#[test]
fn options_that_would_do_nothing_and_outputs_past_their_limit_are_refused() {
    let desk = Desk::new();
    desk.write("snail.toml", &CAR.replace("max_speed = 2", "max_speed = 0.001"));
    for (options, cause) in [
        ("--to 90,0 --radius 1 --robot car.toml", "cannot be used with"),
        ("--to 90,0 --radius 1 --smoothing swept", "--smoothing needs --robot"),
        ("--to 90,0 --robot rover.toml --smoothing thesis", "needs a car"),
        ("--to 90,0 --robot car.toml --period 0.02", "needs a table"),
        ("--to 90,0 --robot snail.toml -o r.csv", "limit of 1000000 rows"),
        ("--to 1e6,0 --robot car.toml", "is 100 km"),
    ] {
        desk.assert_refuses(&format!("plan open.toml --from 0,0 {options}"), cause);
    }
    assert!(!desk.0.path().join("r.csv").exists());
}
