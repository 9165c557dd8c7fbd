//! Observations and decisions through JSON and back.

use serde_json::{Value, json};
use wayfold_control::{
    Angles, Decision, Fault, Fix, Goal, Guarded, Intent, Notice, Observation, Reason, Scan, Twist,
};
use wayfold_geom::{Point, Pose};

#[test]
fn an_observation_comes_back_bit_for_bit() {
    let ranges = [0.1 + 0.2, f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 5e-324];
    let angles = Some(Angles { min: 1.0, increment: -0.01 });
    let points = [[1.0, f64::NAN, -0.3]];
    let scans = [
        Scan { time_increment: 1e-4, angles, ..Scan::new(1.8e9 + 0.1, &ranges) },
        Scan::of_points(2, 0.0, &points),
    ];
    let (goal, pose) = (Goal::new(Point::new(1.0, 2.0), 0.1), Pose::new(1.0 / 3.0, -2.0, 7.0));
    for intent in [
        Intent::Goal(goal),
        Intent::Goal(goal.facing(3.0, 0.02)),
        Intent::Joystick { forward: 0.5, turn: -1.0 },
        Intent::Creep { forward: f64::NAN, turn: 0.25 },
    ] {
        let plain = Observation::new(1.8e9 + 0.3, pose, Twist::new(0.5, f64::NAN), &scans, intent);
        let full = Observation {
            odometry: None,
            velocity: Twist { speed: 1.0, turn_rate: 0.2, steer: 0.1 },
            localised: Some(pose),
            fix: Some(Fix { position: goal.at, noise: 0.8 }),
            ..plain.clone()
        };
        for observation in [plain, full] {
            let text = serde_json::to_string(&observation).unwrap();
            assert!(text.contains(r#"[0.30000000000000004,null,"inf","-inf","#), "{text}");
            let back: Observation<'_> = serde_json::from_str(&text).unwrap();
            // NaN is not equal to itself, but it prints the same.
            let words = |it: &Observation<'_>| format!("{it:?}").replace("Borrowed", "Owned");
            assert_eq!(words(&back), words(&observation));
        }
    }
}

#[test]
fn a_decision_comes_back_whole_and_tells_its_state() {
    let mut full =
        Decision::new(Twist { speed: 0.1 + 0.2, turn_rate: -1.0, steer: 0.3 }, Reason::Other("mine"));
    (full.guarded, full.subgoal) = (Guarded::Slowed, Some(Point::new(1.0, 2.0)));
    full.notice = Some(Notice::SlowWheels(0.25));
    let (lost, arrived) = (Decision::stop(Reason::Fault(Fault::Lost)), Decision::stop(Reason::Arrived));
    for (decision, state, reason) in [
        (full, "driving", "mine"),
        (lost, "waiting", "stopping: the position is lost"),
        (arrived, "arrived", "at the goal"),
    ] {
        let text = serde_json::to_string(&decision).unwrap();
        assert_eq!(serde_json::from_str::<Decision>(&text).unwrap(), decision);
        let keys: Value = serde_json::from_str(&text).unwrap();
        assert_eq!([&keys["state"], &keys["reason"]], [&json!(state), &json!(reason)]);
    }
}
