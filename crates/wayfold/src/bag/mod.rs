//! Drives and routes as ROS 2 bags in MCAP files, for Foxglove, RViz and `ros2 bag play`.

mod drive;
mod frames;
mod map;
mod sensors;

pub use drive::of_drive;
use frames::{BASE, EPOCH, MAP, ODOM};
use grid_planner::{Field, Pose, Robot, Route};
use wayfold_control::Timeline;
use wayfold_msgs::{BagWriter, Odometry, Path, TFMessage, TransformStamped, Twist};

/// The map and a `/plan` for each route, a second apart. A robot that has just one route drives it.
pub fn of_routes(map: &Field, routes: &[&Route], robot: Option<&Robot>) -> Vec<u8> {
    /// In seconds, and the most that are written.
    const PERIOD: f64 = 0.05;
    const MOST_STEPS: f64 = 100_000.0;
    let mut bag = BagWriter::new();
    map::write(&mut bag, map);
    for (time, route) in (0..).map(|second| EPOCH + f64::from(second)).zip(routes) {
        bag.write_latched("/plan", time, &Path::of_route(time, MAP, route));
    }
    if let (Some(robot), [route]) = (robot, routes) {
        let timeline = Timeline::new(route, robot, Pose::default());
        let steps = (timeline.duration() / PERIOD).ceil().clamp(1.0, MOST_STEPS);
        for time in (0..=steps as u32).map(|step| timeline.duration() * f64::from(step) / steps) {
            let state = timeline.at(time);
            let mut twist = Twist::new(state.speed, state.turn_rate);
            twist.linear.y = state.slide;
            write_motion(&mut bag, EPOCH + time, state.pose, Pose::default(), twist);
        }
    }
    bag.finish()
}

/// `origin` is the odometry's, on the map.
fn write_motion(bag: &mut BagWriter, time: f64, odometry: Pose, origin: Pose, twist: Twist) {
    let transforms = [([MAP, ODOM], origin), ([ODOM, BASE], odometry)];
    let transforms = transforms.map(|(frames, pose)| TransformStamped::new(time, frames, pose, 0.0)).into();
    bag.write("/tf", time, &TFMessage { transforms });
    bag.write("/odom", time, &Odometry::new(time, [ODOM, BASE], odometry, twist));
}
