//! The file that sets up `wayfold-ros`. `docs/reference/ros.md` says what each key means.

use serde::Deserialize;
use wayfold_control::{Rig, Robot, RobotError, Sensor, Zero};
use wayfold_geom::Pose;
use wayfold_sim::PERIOD;

use super::keyed::{Interval, KeyError, TableOr, Version, bounded, choice, each, first_given, read_toml};
use super::nav2::Nav2Params;
use super::robot::{RobotKeys, robot_in};
use crate::{ReadError, Source, Unknown};

/// All that a ROS 2 node must be told. The rest comes from its messages.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NodeSetup {
    /// What is driven.
    pub robot: Robot,
    /// Who decides.
    pub mode: NodeMode,
    /// There is at least one.
    pub sensors: Vec<SensorTopic>,
    /// Before any remapping.
    pub odometry_topic: String,
    /// The frame that the robot's footprint is in.
    pub base_frame: String,
    /// The localiser's frame; none for a robot that has no map, and is given goals in the frame of its odometry.
    pub map_frame: Option<String>,
    /// What a map's unknown cells count as.
    pub unknown: Unknown,
    /// Whether velocities are `TwistStamped`, if the file says.
    pub is_stamped: Option<bool>,
    /// In metres and in radians: how near to a goal is near enough.
    pub tolerances: [f64; 2],
    /// In seconds: a goal is given up once the robot has stood for this long.
    pub patience: f64,
    /// The usual time between two commands.
    pub period: f64,
    has_people: bool,
    least_width: f64,
    clear_at_start: f64,
}

/// What a node does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeMode {
    /// It drives to goals with `mobile-nav`.
    Fuzzy,
    /// It drives to goals, or by a joystick, with `wheelchair`.
    Wheelchair,
    /// It only guards another program's commands.
    Guard,
}

/// The type of a sensor's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SensorMessage {
    /// `sensor_msgs/LaserScan`.
    LaserScan,
    /// `sensor_msgs/PointCloud2`.
    PointCloud,
    /// `sensor_msgs/Range`.
    Range,
}

/// A sensor, with what its messages do not say.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SensorTopic {
    /// Before any remapping.
    pub topic: String,
    /// What is published there.
    pub message: SensorMessage,
    /// The standard deviation of a range.
    pub noise: f64,
    /// It is believed no farther than this.
    pub range: Option<f64>,
    /// What a lidar's driver means by 0.
    pub zero: Zero,
    /// In radians, as its scans count them: where a lidar's beams hit the robot.
    pub blind: Vec<[f64; 2]>,
    /// A cloud's point is an obstacle if it is between these heights above the floor.
    pub heights: [f64; 2],
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a node's file")]
struct NodeKeys {
    version: Option<Version>,
    robot: Option<TableOr<RobotKeys, String>>,
    nav2_params: Option<String>,
    navigator: Option<String>,
    sensors: Option<Vec<TopicKeys>>,
    base_frame: Option<String>,
    map_frame: Option<String>,
    has_map: Option<bool>,
    unknown: Option<String>,
    stamped: Option<bool>,
    goal_tolerance: Option<f64>,
    heading_tolerance_deg: Option<f64>,
    patience: Option<f64>,
    period: Option<f64>,
    people: Option<bool>,
    least_width: Option<f64>,
    clear_at_start: f64,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sensor")]
struct TopicKeys {
    topic: String,
    kind: Option<String>,
    noise: Option<f64>,
    range: Option<f64>,
    zero: Option<String>,
    blind_deg: Option<Vec<Interval>>,
    step: Option<f64>,
    headroom: Option<f64>,
}

/// Reads a node's `.toml`, or Nav2's parameter file in place of one.
pub fn read_node_setup(source: impl Into<Source>) -> Result<NodeSetup, ReadError> {
    let source = source.into();
    if matches!(source.extension().as_str(), "yaml" | "yml") {
        let params = Nav2Params::read(&source)?;
        return NodeKeys::default()
            .build(&source, Some(params))
            .map_err(|error| error.located(&source, None));
    }
    read_toml(&source, 1, |keys: NodeKeys| {
        let params =
            keys.nav2_params.as_ref().map(|name| Nav2Params::read(&source.beside(name))).transpose()?;
        keys.build(&source, params)
    })
}

impl NodeKeys {
    fn build(self, source: &Source, nav2: Option<Nav2Params>) -> Result<NodeSetup, KeyError> {
        let nav2 = nav2.as_ref();
        let robot = match (robot_in("robot", self.robot.as_ref(), source)?, nav2) {
            (Some(robot), _) => robot,
            (None, Some(nav2)) => nav2.robot()?,
            (None, None) => return Err(KeyError::of("robot", "is missing; give it, or `nav2_params`")),
        };
        let modes =
            [("fuzzy", NodeMode::Fuzzy), ("wheelchair", NodeMode::Wheelchair), ("guard", NodeMode::Guard)];
        let mode = choice("navigator", self.navigator.as_deref().unwrap_or("fuzzy"), &modes)?;
        if mode == NodeMode::Wheelchair && (robot.car().is_some() || !robot.trailers().is_empty()) {
            return Err(KeyError::of("navigator", "cannot be \"wheelchair\" for a car or a train"));
        }
        let unknowns = [("blocked", Unknown::Blocked), ("free", Unknown::Free)];
        let has_map = self.has_map.unwrap_or(mode != NodeMode::Guard);
        let [tolerance, heading_tolerance] = nav2.map_or([None; 2], Nav2Params::tolerances);
        let setup = NodeSetup {
            robot,
            mode,
            sensors: self.sensors(nav2)?,
            odometry_topic: nav2.and_then(Nav2Params::odometry_topic).unwrap_or("odom".to_owned()),
            base_frame: self
                .base_frame
                .or(nav2.and_then(Nav2Params::base_frame))
                .unwrap_or("base_link".to_owned()),
            map_frame: has_map
                .then(|| self.map_frame.or(nav2.and_then(Nav2Params::map_frame)).unwrap_or("map".to_owned())),
            unknown: choice("unknown", self.unknown.as_deref().unwrap_or("blocked"), &unknowns)?,
            is_stamped: self.stamped.or(nav2.and_then(Nav2Params::is_stamped)),
            tolerances: [
                bounded!(self.goal_tolerance, 0.01..=100.0)?.or(tolerance).unwrap_or(0.25),
                bounded!(self.heading_tolerance_deg, 0.5..=180.0)?
                    .map(f64::to_radians)
                    .or(heading_tolerance)
                    .unwrap_or(0.25),
            ],
            patience: bounded!(self.patience, 1.0..=1e6)?.unwrap_or(60.0),
            period: self.period.unwrap_or(PERIOD),
            has_people: self.people != Some(false),
            least_width: self.least_width.unwrap_or(Rig::LEAST_WIDTH),
            clear_at_start: self.clear_at_start,
        };
        // The real sensors are known only later, but a wrong number should be refused now.
        setup.rig(Sensor::lidar(Pose::default(), 360, 6.0, 1000.0)?, [])?;
        Ok(setup)
    }

    fn sensors(&self, nav2: Option<&Nav2Params>) -> Result<Vec<SensorTopic>, KeyError> {
        let usual = |(topic, kind): (String, &str)| TopicKeys {
            topic,
            kind: Some(kind.to_owned()),
            ..TopicKeys::default()
        };
        let mut from_nav2: Vec<_> = nav2.iter().flat_map(|nav2| nav2.sensors()).map(usual).collect();
        from_nav2.extend(from_nav2.is_empty().then(|| usual(("scan".to_owned(), "laser_scan"))));
        let all = self.sensors.as_ref().unwrap_or(&from_nav2);
        if all.is_empty() {
            return Err(KeyError::of("sensors", "is empty"));
        }
        each("sensors", all, |keys| match all.iter().filter(|other| other.topic == keys.topic).count() {
            1 => keys.build(),
            _ => Err(KeyError::of("topic", "is another sensor's too")),
        })
    }
}

impl TopicKeys {
    fn build(&self) -> Result<SensorTopic, KeyError> {
        use SensorMessage::{LaserScan, PointCloud, Range};
        let kinds = [("laser_scan", LaserScan), ("point_cloud", PointCloud), ("range", Range)];
        let message = choice("kind", self.kind.as_deref().unwrap_or("laser_scan"), &kinds)?;
        let foreign = first_given!(self: zero, blind_deg).filter(|_| message != LaserScan);
        if let Some(key) = foreign.or(first_given!(self: step, headroom).filter(|_| message != PointCloud)) {
            return Err(KeyError::of(key, "is not a key of this kind of sensor"));
        }
        let zeros = [("invalid", Zero::Invalid), ("no_echo", Zero::NoEcho)];
        let step = bounded!(self.step, 0.001..=1.0)?.unwrap_or(0.05);
        Ok(SensorTopic {
            topic: self.topic.clone(),
            message,
            noise: bounded!(self.noise, 0.0..=1.0)?.unwrap_or(0.01),
            range: bounded!(self.range, 0.05..=1000.0)?,
            zero: choice("zero", self.zero.as_deref().unwrap_or("invalid"), &zeros)?,
            blind: self.blind_deg.iter().flatten().map(|sector| sector.0.map(f64::to_radians)).collect(),
            heights: [step, bounded!(self.headroom, step..=100.0)?.unwrap_or(2.0)],
        })
    }
}

impl NodeSetup {
    /// The body, the limits and the topics, for a person to check.
    pub fn summary(&self) -> String {
        let (robot, topics) =
            (&self.robot, Vec::from_iter(self.sensors.iter().map(|sensor| &*sensor.topic)).join(", "));
        let (size, speed, accel) = (robot.footprint.bounds().size(), robot.max_speed, robot.max_accel);
        let (length, width, odometry) = (size.x, size.y, &self.odometry_topic);
        format!(
            "The robot is {length:.2} x {width:.2} m, goes at up to {speed} m/s and brakes at {accel} m/s². It reads {topics} and {odometry}"
        )
    }

    /// The robot with these sensors.
    pub fn rig(&self, first: Sensor, others: impl IntoIterator<Item = Sensor>) -> Result<Rig, RobotError> {
        let rig = others
            .into_iter()
            .try_fold(Rig::new(self.robot.clone(), first, self.period)?, Rig::with_sensor)?;
        let rig = rig.with_least_width(self.least_width)?.with_clear_at_start(self.clear_at_start)?;
        Ok(if self.has_people { rig } else { rig.without_people() })
    }
}
