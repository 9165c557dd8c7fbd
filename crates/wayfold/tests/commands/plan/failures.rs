use serde_json::Value;

use crate::{Desk, ROOMS, assert_near, assert_says};

const YARD: &str = "yard.toml --boundary fence.geojson";

/// The place that the reason offers, as it is printed.
fn offered_place(answer: &Value) -> &str {
    let (_, rest) = answer["reason"].as_str().unwrap().split_once("nearest free place is ").unwrap();
    rest.split_once(", ").unwrap().0
}

#[test]
fn a_gap_is_named_with_a_robot_that_does_pass() {
    let (desk, trip) = (Desk::new(), format!("{YARD} --from 2,-3 --to 2,3"));
    let gap = &desk.answer(&format!("{trip} --radius 0.6"), "no_route")["gap"];
    assert_near(&gap["width"], 0.9007, 1e-6);
    assert_near(&gap["largest_radius"], 0.45035, 1e-6);
    assert_near(&gap["at"][0], 0.00035, 1e-6);

    let run = desk.plan(&format!("{trip} --radius 0.6 -o why.svg"));
    assert_says(
        &run.stdout,
        "narrows to 0.901 m at 0,0; the largest robot that would pass has a radius of 0.45 m",
    );
    assert_says(&desk.read("why.svg"), "<svg");
    desk.answer(&format!("{trip} --radius 0.45"), "found");
}

#[test]
fn the_tightest_leg_is_the_one_reported() {
    let desk = Desk::new();
    desk.write("three.map", "height 3\nwidth 11\nmap\n...@...@...\n...........\n.......@...");
    let answer = desk.answer("three.map --from 1.5,1.5 --via 5.5,1.5 --to 9.5,1.5 --radius 1.2", "no_route");
    assert_says(answer["reason"].as_str().unwrap(), "from via point 1 to the goal");
    assert_near(&answer["gap"]["width"], 1.0, 1e-6);
}

#[test]
fn a_whole_wall_lets_no_robot_pass() {
    let desk = Desk::new();
    desk.write("shut.map", &ROOMS.replace(".......", "...@..."));
    let answer = desk.answer("shut.map --from 0.5,0.5 --to 6.5,0.5", "no_route");
    assert_says(answer["reason"].as_str().unwrap(), "no robot would pass");
    assert_near(&answer["sealed"]["at"][0], 3.0, 1e-4);
}

#[test]
fn a_blocked_end_says_by_how_much() {
    let answer = Desk::new().answer(&format!("{YARD} --from 3,-0.1 --to 3,-3 --radius 0.3"), "start_blocked");
    assert_near(&answer["blocked"]["overlap"], 0.2, 1e-6);
    assert_near(&answer["blocked"]["nearest_free"][1], -0.3, 2e-3);
    assert_says(
        answer["reason"].as_str().unwrap(),
        "the start at 3,-0.1 is blocked: the robot overlaps an obstacle by 0.2 m",
    );
}

#[test]
fn the_offered_place_is_free_when_typed_back() {
    let desk = Desk::new();
    for (trip, goal) in [
        ("rooms.map --from 0.5,0.5", "3.2,0.5"),
        ("rooms.map --from 0.5,0.5 --radius 0.3333", "2.9,2.1"),
        ("yard.toml --from 0,3 --radius 0.31", "3,0.5"),
        ("block.geojson --from 6.999,45 --radius 0.6", "7.0001,45.0003"),
    ] {
        let answer = desk.answer(&format!("{trip} --to {goal}"), "goal_blocked");
        desk.answer(&format!("{trip} --to {}", offered_place(&answer)), "found");
    }
}

#[test]
fn a_blocked_via_point_is_named() {
    let trip = "rooms.map --from 0.5,0.5 --via 1,1 --via 3.5,0.5 --to 6.5,0.5";
    let answer = Desk::new().answer(trip, "goal_blocked");
    assert_says(answer["reason"].as_str().unwrap(), "via point 2 at 3.5,0.5");
    assert_eq!(answer["stop"], 2);
}
