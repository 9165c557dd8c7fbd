//! `wayfold arm`.

use serde_json::Value;

use crate::{Desk, assert_says, list, number};

const ARM: &str = "links = [0.45, 0.45]
link_radius = 0.02
joint_limits_deg = [[-90, 270], [-162, 162]]
start_deg = [0, 0]
goal_deg = [100, 20]
obstacles = [{ center = [0.5, 0.6], radius = 0.05 }]
max_iterations = 300
";

const LINE: &str = r#"{"links": [0.3, 0.3, 0.3], "link_radius": 0.02, "joint_limits_deg": [[-90, 90], [-90, 90], [-90, 90]], "start_deg": [0, 0, 0], "goal_tip": [0.5, 0.5]}"#;

#[test]
fn the_trace_runs_from_the_start_to_exactly_the_goal() {
    let desk = Desk::new();
    desk.write("arm.toml", ARM);
    let run = desk.run("arm arm.toml --json -o run.csv -o run.svg -o run.html");
    let answer: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let trace: Vec<Vec<_>> =
        list(&answer["trace"]).iter().map(|row| list(row).iter().map(number).collect()).collect();
    assert_eq!((run.code, answer["status"].as_str()), (0, Some("reached")));
    assert_eq!(trace[0], [0.0, 0.0]);
    assert_eq!(trace[number(&answer["iterations"]) as usize..], [[100f64.to_radians(), 20f64.to_radians()]]);
    assert_eq!(desk.column("run.csv", "angle_2"), trace.iter().map(|row| row[1]).collect::<Vec<_>>());
    assert_says(&desk.read("run.svg"), "Reached the goal, at 100°, 20°");
    for words in ["Iteration 0: searching", "It has no path yet", "It follows its path"] {
        assert_says(&desk.read("run.html"), words);
    }
}

#[test]
fn waypoints_give_a_timed_trajectory_within_the_limits() {
    let desk = Desk::new();
    let more =
        "waypoints = [{ goal_deg = [-20, 0] }]\nmax_accel_deg = [4000, 4000]\nmax_jerk_deg = [4e5, 4e5]";
    let mover = "center = [0.9, 0.9], to = [0.5, 0.6], speed = 0.5, footprint = [[0.1, 0], [-0.05, 0.05], [-0.05, -0.05]]";
    desk.write(
        "arm.toml",
        &ARM.replace("max_iterations = 300", more).replace("center = [0.5, 0.6], radius = 0.05", mover),
    );
    let run = desk.run("arm arm.toml --json -o run.csv");
    let answer: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
    let points = list(&answer["trajectory"]);
    let first = |key: &str| points.iter().map(|point| number(&point[key][0])).collect::<Vec<_>>();
    assert_eq!((run.code, answer["reason"].as_str()), (0, Some("arrived")));
    assert!(first("positions").iter().any(|angle| (angle.to_degrees() + 20.0).abs() < 1e-6));
    assert!(first("accelerations").iter().all(|accel| accel.to_degrees().abs() < 4000.001));
    assert!((first("velocities").iter().sum::<f64>() * 0.0025 - 100f64.to_radians()).abs() < 1e-9);
    assert_eq!(number(&points[400]["time_from_start"]), 1.0);
    assert_eq!(desk.column("run.csv", "velocity_1"), first("velocities")[..points.len() - 2]);
    desk.assert_refuses("arm arm.toml --planner paper", "takes one goal, and no waypoints");
}

#[test]
fn the_papers_planner_shows_its_stages_and_a_miss_exits_with_1() {
    let desk = Desk::new();
    desk.write("arm.toml", &ARM.replace("300", "12"));
    let run = desk.run("arm arm.toml --planner paper -o run.svg -o run.csv -o run.gif");
    assert_eq!(run.code, 1);
    assert_says(&run.stdout, "Stuck");
    assert_says(&desk.read("run.svg"), "Trial step S");
    assert_says(desk.read("run.csv").lines().nth(1).unwrap(), ",1.0,0.3,0.0,");
    assert!(desk.read("run.gif").starts_with("GIF89a"));
}

#[test]
fn the_tuned_planner_shows_its_third_block() {
    let desk = Desk::new();
    desk.write("arm.toml", &ARM.replace("300", "12"));
    desk.run("arm arm.toml --planner tuned -o run.html");
    assert_says(&desk.read("run.html"), "by the tuned neuro-fuzzy planner");
    assert_says(&desk.read("run.html"), "third block");
}

#[test]
fn a_batch_is_answered_in_order_and_exits_with_0() {
    let desk = Desk::new();
    desk.write("arms.jsonl", &format!("{}\n\n{LINE}\n", LINE.replace('}', r#", "max_iterations": 3}"#)));
    let run = desk.run("arm arms.jsonl --json");
    let statuses: Vec<_> =
        run.stdout.lines().map(|it| serde_json::from_str::<Value>(it).unwrap()["status"].clone()).collect();
    assert_eq!((run.code, statuses), (0, vec!["stuck".into(), "reached".into()]));
    desk.assert_refuses(
        "arm arms.jsonl --planner paper",
        "arms.jsonl: line 1: the paper's planner is for 2 links, not 3",
    );
}

#[test]
fn bad_scenes_are_refused_with_the_cause() {
    let desk = Desk::new();
    for (from, to, words) in [
        ("[0.5, 0.6]", "[0.5, 0.06]", "arm.toml: at the start, the arm touches an obstacle"),
        (
            "center = [0.5, 0.6], radius = 0.05",
            "polygon = [[-9, -9], [9, -9], [0, 9]]",
            "touches an obstacle",
        ),
        ("[100, 20]", "[100, 170]", "line 5: `goal_deg`: joint 2 at 170.0° is outside its limits"),
        ("[0, 0]", "[0, nan]", "line 4: `start_deg`: joint 2"),
        ("[100, 20]", "[100]", "line 5: `goal_deg`: it needs 2 angles, one for each link, and has 1"),
        (
            "[0.45, 0.45]",
            "[0.45, 0.45, 0.1]",
            "line 3: `joint_limits_deg` has a length of 2, and `links` of 3",
        ),
        ("[0.45, 0.45]", "[0.45, -1]", "line 1: `links` has -1"),
        ("[-90, 270]", "[270, -90]", "line 3: the limits of joint 1"),
        ("goal_deg = [100, 20]", "goal_tip = [1, 0]", "has the tip at the goal"),
        ("max_iterations = 300", "goal_tip = [0.5, 0]", "together with `goal_deg`"),
        ("max_iterations = 300", "max_step_deg = [1, 0]", "line 7: `max_step_deg` has 0"),
        ("max_iterations = 300", "max_jerk_deg = [1e5]", "line 7: it needs 2 limits of jerk"),
        ("max_iterations = 300", "max_jerk_deg = [1e5, 0]", "line 7: `max_jerk_deg` has 0"),
        ("max_iterations = 300", "waypoints = [{ goal_tip = [2, 0] }]", "waypoint 1: no posture"),
        ("max_iterations = 300", "waypoints = [{ goal_deg = [0] }]", "line 7: `goal_deg`: it needs 2 angles"),
        ("max_iterations = 300", "mover_speed = -1", "line 7: `mover_speed`"),
        ("300", "1e7", "from 1 to 1000000"),
        ("link_radius", "link_radios", "did you mean `link_radius`"),
    ] {
        desk.write("arm.toml", &ARM.replace(from, to));
        desk.assert_refuses("arm arm.toml", words);
    }
}
