//! The node's files and its replay, neither of which needs a network. `.ci/ros` tests the rest.

use std::path::Path;
use std::process::Command;

use wayfold::drive::{Drive, NavigatorKind, read_drive_scenes};
use wayfold_formats::{NodeSetup, ReadError, SensorMessage, Source, read_node_setup};

const ROBOT: &str = r#"robot = { kind = "differential", radius = 0.25, max_speed = 0.8, max_accel = 0.8, max_turn_rate_deg = 90, max_turn_accel_deg = 180 }"#;

const NAV2: &str = r#"
/**/controller_server:
  ros__parameters:
    goal_checker_plugins: ["precise"]
    precise: { xy_goal_tolerance: 0.1 }
    FollowPath: { max_vel_x: 0.26, min_vel_x: 0.0, decel_lim_x: -1.5 }
local_costmap:
  local_costmap:
    ros__parameters:
      robot_base_frame: base_footprint
      footprint: "[[0.3, 0.2], [0.3, -0.2], [-0.1, -0.2], [-0.1, 0.2]]"
      plugins: [voxels, sonars]
      voxels:
        observation_sources: scan depth
        scan: { topic: /scan, data_type: "LaserScan" }
        depth: { topic: /points, data_type: "PointCloud2" }
      sonars: { topics: [/sonar] }
      unused: { observation_sources: old, old: { topic: /old } }
velocity_smoother:
  ros__parameters:
    max_velocity: [0.5, 0.0, 2.0]
    min_velocity: [-0.5, 0.0, -2.0]
    max_accel: [2.5, 0.0, 3.2]
    max_decel: [-2.5, 0.0, -3.2]
"#;

fn read(name: &str, text: &str) -> Result<NodeSetup, ReadError> {
    read_node_setup(Source::from_bytes(name, text).with_file("nav2.yaml", NAV2))
}

#[test]
fn nav2s_file_gives_the_robot_its_sensors_and_its_tolerance() {
    let saved_on_windows = format!("\u{feff}{}", NAV2.replace('\n', "\r\n"));
    for setup in [read("p.YAML", &saved_on_windows), read("node.toml", "nav2_params = 'nav2.yaml'")]
        .map(Result::unwrap)
    {
        let robot = &setup.robot;
        assert_eq!((robot.max_speed, robot.max_accel, robot.may_reverse()), (0.26, 1.5, false));
        assert_eq!(
            (robot.footprint.corners().len(), &*setup.base_frame, setup.tolerances[0]),
            (4, "base_footprint", 0.1)
        );
        let sensors = Vec::from_iter(setup.sensors.iter().map(|sensor| (&*sensor.topic, sensor.message)));
        assert_eq!(
            sensors,
            [
                ("/points", SensorMessage::PointCloud),
                ("/scan", SensorMessage::LaserScan),
                ("/sonar", SensorMessage::Range)
            ]
        );
    }
}

#[test]
fn nav2s_file_is_read_under_other_names_and_spellings() {
    let other = NAV2
        .replace("    FollowPath:", "    odom_topic: filtered\n    controller_plugins: [Slow]\n    Slow:")
        .replace("plugins: [voxels, sonars]", "plugins: [voxels]\n      robot_radius: 0.1")
        + "collision_monitor:\n  ros__parameters:\n    observation_sources: [a, b]\n"
        + "    a: { type: scan, topic: scan }\n    b: { type: range, topic: rear }\n";
    for text in [other.replace("\"[[", "[[").replace("]]\"", "]]"), other.replace("[0.3,", "[.3,")] {
        assert_eq!(
            read("p.yaml", &text).unwrap().summary(),
            "The robot is 0.40 x 0.40 m, goes at up to 0.26 m/s and brakes at 1.5 m/s². It reads /points, rear, /scan and filtered"
        );
    }
}

#[test]
fn a_wrong_file_is_refused_with_its_place_and_cause() {
    for (name, text, words) in [
        ("node.toml", "period = 0.1".to_owned(), "`robot` is missing"),
        ("node.toml", format!("{ROBOT}\nsensor = []"), "line 2"),
        ("node.toml", format!("{ROBOT}\nperiod = 9"), "`period` is 9"),
        (
            "node.toml",
            format!("{ROBOT}\nsensors = [{{ topic = 'a' }}, {{ topic = 'a' }}]"),
            "another sensor's",
        ),
        (
            "node.toml",
            format!("{ROBOT}\nsensors = [{{ topic = 'a', kind = 'range', zero = 'no_echo' }}]"),
            "`zero` is not a key",
        ),
        ("p.yaml", NAV2.replace("velocity_smoother", "other"), "velocity_smoother has no `max_velocity`"),
        ("p.yaml", NAV2.replace("max_vel_x: 0.26", "motion_model: Ackermann"), "wheelbase"),
        ("p.yaml", NAV2.replace("[-0.1, 0.2]]", "[-0.1]]"), "not a list of corners"),
        ("p.yaml", "a: [".to_owned(), "line 1"),
    ] {
        let error = read(name, &text).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(words), "{error}");
    }
}

/// The exit status, and all that was printed.
fn replay(folder: &Path, bag: &[u8], node: &str, ros_args: &[&str]) -> (Option<i32>, String) {
    std::fs::write(folder.join("run.mcap"), bag).unwrap();
    std::fs::write(folder.join("node.toml"), node).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_wayfold-ros"));
    let output = command
        .current_dir(folder)
        .args(["node.toml", "--replay", "run.mcap", "-o", "run.html"])
        .args(ros_args)
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn bag_of(more: &str) -> Vec<u8> {
    let scene = format!(
        "{ROBOT}\nstart = [0, 0, 0]\ngoal = [6, 0]\nobstacles = [{{ center = [3, 0], radius = 0.6 }}]\n{more}"
    );
    wayfold::bag::of_drive(&Drive::run(
        &read_drive_scenes(Source::from_bytes("scene.toml", scene)).unwrap()[0],
        NavigatorKind::DEFAULT,
    ))
}

const LIDAR: &str =
    "sensor = { kind = 'lidar', beams = 360, field_deg = 360, range = 8, rate = 10, mount = [0.1, 0, 90] }";

#[test]
fn a_drives_own_bag_replays_with_nothing_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let (status, said) = replay(folder.path(), &bag_of(LIDAR), ROBOT, &[]);
    assert!(
        status == Some(0)
            && said.contains("scan: 10.0 Hz")
            && said.contains("seeking the goal")
            && !said.contains("stopping"),
        "{said}"
    );
    assert!(std::fs::read_to_string(folder.path().join("run.html")).unwrap().contains("Nothing is wrong"));
}

#[test]
fn late_wheels_and_a_mast_are_found() {
    let bag = bag_of(&format!("{LIDAR}\nflaws = {{ lag = 0.3, masts_deg = [[20, 30]] }}"));
    let (status, said) = replay(tempfile::tempdir().unwrap().path(), &bag, ROBOT, &[]);
    assert!(status == Some(1) && said.contains("lag = 0.3") && said.contains("add [[19, 30]]"), "{said}");
}

#[test]
fn a_bag_with_other_topics_or_cut_short_says_so() {
    let (folder, bag) = (tempfile::tempdir().unwrap(), bag_of(LIDAR));
    let node = format!("{ROBOT}\nsensors = [{{ topic = 'laser' }}]");
    let (status, said) = replay(folder.path(), &bag, &node, &[]);
    assert!(
        status == Some(2)
            && said.contains("waiting for: laser")
            && said.contains("/scan (sensor_msgs/msg/LaserScan)"),
        "{said}"
    );
    assert!(!folder.path().join("run.html").exists());
    assert_eq!(replay(folder.path(), &bag, &node, &["--ros-args", "-r", "laser:=scan"]).0, Some(0));
    let (status, said) = replay(folder.path(), &bag[..bag.len() / 2], ROBOT, &[]);
    assert!(status == Some(1) && said.contains("cut short"), "{said}");
    assert!(
        replay(folder.path(), b"not a bag at all", ROBOT, &[]).1.contains("run.mcap: it is not an MCAP file")
    );
}
