//! Sensors that are short, coarse, noisy or mounted on the bumper.

use mobile_nav::{Guard, Pose, Reason, Rig, Robot, RobotSpec, Sensor, Twist};
use wayfold_sim::{Status, worlds};

use crate::guard::Reckless;
use crate::{navigate, post, reasons, slab, trip};

fn lidar(x: f64, beams: usize, field: f64, range: f64) -> Sensor {
    Sensor::lidar(Pose::new(x, 0.0, 0.0), beams, field.to_radians(), range).unwrap()
}

fn rover_with_margin(sensor: Sensor, margin: f64) -> Rig {
    let spec = RobotSpec { margin, ..RobotSpec::clone(worlds::rover(sensor.clone()).robot()) };
    Rig::new(Robot::new(spec).unwrap(), sensor, 0.05).unwrap()
}

#[test]
fn noise_does_not_let_a_corner_edge_up_to_a_wall() {
    let rig = rover_with_margin(lidar(0.0, 360, 360.0, 6.0).with_noise(0.03).unwrap(), 0.0);
    let mut scene = trip(rig, 6.0, [slab([0.6, 0.7], [-2.0, 2.0])]);
    (scene.start.heading, scene.time_limit) = (0.7, 30.0);
    let reckless = &mut Reckless(Guard::new(scene.rig.clone()), || Twist::new(0.2, 0.0));
    let episode = wayfold_sim::run(&scene, reckless);
    assert!(episode.metrics.clearance > 0.005, "{:?}", episode.metrics);
}

#[test]
fn a_robot_with_a_wide_margin_sets_off_on_sonars() {
    assert_eq!(
        navigate(&trip(rover_with_margin(worlds::chair_sonars(), 0.2), 3.0, [])).status,
        Status::Reached
    );
}

#[test]
fn the_robot_does_not_outrun_its_sensor() {
    let mut scene = trip(
        worlds::rover(lidar(0.0, 360, 360.0, 1.0)),
        6.0,
        [slab([4.0, 4.1], [-1.0, 1.0]), slab([-4.1, -4.0], [-1.0, 1.0])],
    );
    assert_eq!(navigate(&scene).status, Status::Reached);
    scene.time_limit = 6.0;
    for speed in [2.0, -2.0] {
        let episode =
            wayfold_sim::run(&scene, &mut Reckless(Guard::new(scene.rig.clone()), || Twist::new(speed, 0.0)));
        assert!((0.028..0.07).contains(&episode.metrics.clearance), "{:?}", episode.metrics);
    }
}

#[test]
fn a_sensor_that_cannot_keep_the_body_safe_is_refused() {
    let chair = worlds::chair(worlds::lidar()).robot().clone();
    assert_eq!(Rig::new(chair, lidar(0.0, 360, 360.0, 0.8), 0.05).unwrap_err().field, "the sensor's range");
    assert_eq!(Sensor::lidar(Pose::default(), 8, 3.0, 5.0).unwrap_err().field, "beams");
}

#[test]
fn a_thin_leg_is_not_forgotten_while_it_is_between_two_beams() {
    // It begins on the beam at 5°, and the next meets it too late for the robot to stop.
    let mut scene = trip(worlds::rover(lidar(0.0, 72, 360.0, 10.0)), 6.0, [post(0.9, 0.079, 0.005)]);
    assert_eq!(navigate(&scene).status, Status::Reached);
    scene.time_limit = 3.0;
    let reckless = &mut Reckless(Guard::new(scene.rig.clone()), || Twist::new(1.5, 0.0));
    assert_eq!(wayfold_sim::run(&scene, reckless).status, Status::Stuck);
}

#[test]
fn a_lidar_may_stand_proud_of_the_bumper() {
    assert_eq!(
        navigate(&trip(worlds::rover(lidar(0.27, 360, 270.0, 10.0)), 3.0, [])).status,
        Status::Reached
    );
}

#[test]
fn a_car_that_has_not_seen_its_sides_pulls_forward_before_it_turns() {
    let mut scene = trip(worlds::tractor(lidar(1.3, 180, 180.0, 10.0)), 8.0, []);
    scene.goal.as_mut().unwrap().at.y = 4.0;
    assert_eq!(navigate(&scene).status, Status::Reached);
}

#[test]
fn a_robot_that_cannot_see_where_it_must_go_says_so_unless_its_start_is_known_to_be_clear() {
    let facing_a_wall =
        trip(worlds::rover(lidar(0.25, 360, 270.0, 10.0)), -4.0, [slab([0.45, 0.6], [-3.0, 3.0])]);
    let narrow_field = trip(worlds::rover(lidar(0.25, 120, 120.0, 10.0)), 4.0, []);
    for mut scene in [facing_a_wall, narrow_field] {
        scene.time_limit = 15.0;
        let episode = navigate(&scene);
        assert_eq!((episode.status, reasons(&episode).last()), (Status::Stuck, Some(Reason::Blind)));
        scene.rig = scene.rig.with_clear_at_start(0.5).unwrap();
        assert_eq!(navigate(&scene).status, Status::Reached);
    }
}
