//! The guard by itself, behind a controller that does not look.

use mobile_nav::{
    Controller, Decision, Fault, Guard, Guarded, Intent, Observation, Pose, Reason, Rig, Scan, Twist,
};
use wayfold_control::Reading;
use wayfold_sim::{Episode, Scene, Status, worlds};

use crate::{slab, trip};

pub struct Reckless<F>(pub Guard, pub F);

impl<F: FnMut() -> Twist> Controller for Reckless<F> {
    fn step(&mut self, observation: &Observation<'_>) -> Decision {
        self.0.pass(Decision::new(self.1(), Reason::Other("reckless")), observation)
    }
}

fn insist(mut scene: Scene, command: Twist) -> Episode {
    scene.time_limit = 6.0;
    wayfold_sim::run(&scene, &mut Reckless(Guard::new(scene.rig.clone()), || command))
}

fn first_decision(rig: &Rig, ranges: &[f64], age: f64) -> Decision {
    let (scan, intent) = (Scan { ranges, age }, Intent::Joystick { forward: 1.0, turn: 0.0 });
    let observation =
        Observation { pose: Some(Pose::default()), velocity: Twist::STOP, scan, fix: None, intent };
    Reckless(Guard::new(rig.clone()), || Twist::new(1.0, 0.0)).step(&observation)
}

#[test]
fn it_stops_at_the_margin_from_full_speed() {
    for sensor in [worlds::lidar(), worlds::eight_sonars()] {
        let scene = trip(worlds::rover(sensor), 9.0, [slab([5.0, 5.1], [-3.0, 3.0])]);
        let (margin, episode) = (scene.rig.margin(), insist(scene, Twist::new(2.0, 0.0)));
        assert!(episode.steps.iter().any(|step| step.twist.speed == 2.0));
        // A sonar's arc bends towards the robot, so it stops a little sooner.
        assert!(
            (margin - 0.002..margin + 0.04).contains(&episode.metrics.clearance),
            "{:?}",
            episode.metrics
        );
    }
}

#[test]
fn it_lets_the_robot_leave_what_is_close_behind() {
    for gap in [0.1, 0.005] {
        let scene = trip(worlds::rover(worlds::ring()), 3.0, [slab([-1.0, -0.254 - gap], [-1.0, 1.0])]);
        let (forward, back) =
            (insist(scene.clone(), Twist::new(1.0, 0.0)), insist(scene, Twist::new(-1.0, 0.0)));
        assert_eq!((forward.status, forward.metrics.guard_interventions), (Status::Reached, 0));
        assert!(back.metrics.clearance >= gap.min(0.03) - 1e-6);
    }
}

#[test]
fn it_does_not_reverse_where_the_sensor_does_not_look() {
    let reversed =
        |sensor| insist(trip(worlds::rover(sensor), 3.0, []), Twist::new(-1.0, 0.0)).metrics.length;
    assert_eq!(reversed(worlds::lidar()), 0.0);
    assert!(reversed(worlds::ring()) > 5.0);
}

#[test]
fn clear_too_near_and_invalid_are_told_apart() {
    let rig = worlds::rover(worlds::lidar());
    for (range, reading, fault) in [
        (10.0, Reading::Clear, None),
        (11.0, Reading::Clear, None),
        (f64::INFINITY, Reading::Clear, None),
        (3.0, Reading::Hit(3.0), None),
        (0.1, Reading::Hit(0.1), Some(Fault::TooNear)),
        (0.0, Reading::TooNear, Some(Fault::TooNear)),
        (f64::NEG_INFINITY, Reading::TooNear, Some(Fault::TooNear)),
        (f64::NAN, Reading::Invalid, Some(Fault::Invalid)),
        (-1.0, Reading::Invalid, Some(Fault::Invalid)),
    ] {
        let decision = first_decision(&rig, &[range; 720], 0.0);
        assert_eq!(rig.sensor().read(range), reading);
        assert_eq!(decision.reason, fault.map_or(Reason::Other("reckless"), Reason::Fault), "{range}");
        assert_eq!(decision.command == Twist::STOP, fault.is_some(), "{range}");
    }
}

#[test]
fn a_stale_or_short_scan_stops_the_robot() {
    let rig = worlds::rover(worlds::lidar());
    assert_eq!(first_decision(&rig, &[5.0; 720], 0.1).guarded, Guarded::Passed);
    assert_eq!(first_decision(&rig, &[5.0; 720], 0.3).reason, Reason::Fault(Fault::Stale));
    assert_eq!(first_decision(&rig, &[5.0; 720], f64::NAN).reason, Reason::Fault(Fault::Stale));
    assert_eq!(first_decision(&rig, &[5.0; 719], 0.0).reason, Reason::Fault(Fault::Missing));
}

#[test]
fn an_old_scan_is_placed_by_the_turns_made_since() {
    let (ranges, intent) = ([5.0; 720], Intent::Joystick { forward: 0.0, turn: 0.0 });
    let observe = |turn_rate, age| Observation {
        pose: Some(Pose::default()),
        velocity: Twist::new(0.0, turn_rate),
        scan: Scan { ranges: &ranges, age },
        fix: None,
        intent,
    };
    let mut driver = Reckless(Guard::new(worlds::rover(worlds::lidar())), || Twist::STOP);
    for turn_rate in [1.2, 0.9, 0.6] {
        driver.step(&observe(turn_rate, 0.0));
    }
    let turned = -driver.0.view(&observe(0.3, 0.125)).unwrap().taken_at().heading;
    assert!((turned - (0.05 * 0.3 + 0.05 * 0.6 + 0.025 * 0.9)).abs() < 1e-9, "{turned}");
}

#[test]
fn a_stray_invalid_beam_is_borne_but_a_hole_is_not() {
    let with_hole = |rig: Rig, beams: usize| {
        let mut ranges = vec![3.0; rig.sensor().beams()];
        ranges[2..2 + beams].fill(f64::NAN);
        first_decision(&rig, &ranges, 0.0).guarded
    };
    assert_eq!(with_hole(worlds::rover(worlds::lidar()), 2), Guarded::Passed);
    assert_eq!(with_hole(worlds::rover(worlds::lidar()), 8), Guarded::Stopped);
    assert_eq!(with_hole(worlds::rover(worlds::eight_sonars()), 1), Guarded::Stopped);
}
