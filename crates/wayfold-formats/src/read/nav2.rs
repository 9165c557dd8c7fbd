//! Nav2's parameter file, for a robot's footprint, limits and sensors.

use std::path::PathBuf;

use serde_json::Value;
use wayfold_control::{Chassis, Differential, Robot, RobotSpec};
use wayfold_geom::{Footprint, Point};

use super::robot::DEFAULT_MARGIN;
use crate::error::{ParseError, with_space_hint};
use crate::{ReadError, Source};

/// In seconds. Nav2's file does not say how late the wheels answer, so a slow drive is assumed.
const DELAY: f64 = 0.1;
const LAG: f64 = 0.1;

pub(super) struct Nav2Params {
    path: PathBuf,
    nodes: Value,
}

impl Nav2Params {
    pub fn read(source: &Source) -> Result<Self, ReadError> {
        let parse = |text: String| {
            serde_saphyr::from_str(&text)
                .map_err(|error| ParseError::new(with_space_hint(error.without_snippet(), &text)))
        };
        Ok(Self { nodes: source.parse(1, parse)?, path: source.path().to_owned() })
    }

    /// A node's parameters, under however many namespaces. They are null if it has none.
    fn of(&self, node: &str) -> &Value {
        fn find<'a>(tree: &'a Value, node: &str) -> Option<&'a Value> {
            tree.as_object()?.iter().find_map(|(name, inner)| {
                inner
                    .get("ros__parameters")
                    .filter(|_| name.rsplit('/').next() == Some(node))
                    .or_else(|| find(inner, node))
            })
        }
        find(&self.nodes, node).unwrap_or(&Value::Null)
    }

    pub fn robot(&self) -> Result<Robot, ReadError> {
        self.read_robot().map_err(|cause| ParseError::new(cause).in_file(&self.path))
    }

    fn read_robot(&self) -> Result<Robot, String> {
        let (smoother, server) = (self.of("velocity_smoother"), self.of("controller_server"));
        let names = server["controller_plugins"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let controllers = Vec::from_iter(names.chain(["FollowPath"]).map(|name| &server[name]));
        let is_a_cars = |it: &&Value| {
            it["motion_model"].as_str().is_some_and(|model| model.eq_ignore_ascii_case("ackermann"))
        };
        if controllers.iter().any(is_a_cars) {
            return Err(
                "it is a car's, but has no wheelbase or steering rate; describe the `robot` in a .toml"
                    .to_owned(),
            );
        }
        // Each is the least of the limits that the smoother and the controllers are given.
        let limit = |keys: &[&str], axis: usize, others: &[&str]| {
            let of_smoother = keys.iter().map(|key| &smoother[key][axis]);
            let all = of_smoother
                .chain(others.iter().flat_map(|key| controllers.iter().map(move |it| &it[key])))
                .filter_map(Value::as_f64);
            all.map(f64::abs)
                .reduce(f64::min)
                .ok_or_else(|| format!("velocity_smoother has no `{}`", keys[0]))
        };
        let max_speed = limit(&["max_velocity"], 0, &["vx_max", "max_vel_x", "desired_linear_vel"])?;
        let spec = RobotSpec {
            footprint: self.footprint()?,
            margin: DEFAULT_MARGIN + self.of("local_costmap")["footprint_padding"].as_f64().unwrap_or(0.0),
            max_speed,
            max_accel: limit(
                &["max_decel", "max_accel"],
                0,
                &["ax_max", "ax_min", "acc_lim_x", "decel_lim_x"],
            )?,
            delay: DELAY,
            chassis: Chassis::Differential(Differential {
                max_turn_rate: limit(&["max_velocity"], 2, &["wz_max", "max_vel_theta"])?,
                max_turn_accel: limit(&["max_decel", "max_accel"], 2, &["az_max", "acc_lim_theta"])?,
                max_jerk: None,
            }),
        };
        let robot = Robot::new(spec).and_then(|robot| robot.with_lag(LAG));
        let robot = robot.and_then(|robot| match limit(&["min_velocity"], 0, &["vx_min", "min_vel_x"]) {
            Ok(speed) if speed > 0.0 => robot.with_max_reverse_speed(speed.min(max_speed)),
            _ => Ok(robot.without_reverse()),
        });
        robot.map_err(|error| format!("its robot cannot be used: {error}"))
    }

    fn footprint(&self) -> Result<Footprint, String> {
        let costmap = self.of("local_costmap");
        // Nav2 wants the list in quotes, and takes numbers such as `.3`, as YAML does.
        let corners: Result<Vec<[f64; 2]>, _> = match &costmap["footprint"] {
            Value::Null => Ok(Vec::new()),
            Value::String(text) if text.trim().is_empty() => Ok(Vec::new()),
            Value::String(text) => {
                serde_saphyr::from_str(text).map_err(|error| error.without_snippet().to_string())
            }
            list => serde_json::from_value(list.clone()).map_err(|error| error.to_string()),
        };
        let corners = corners
            .map_err(|error| format!("local_costmap's `footprint` is not a list of corners: {error}"))?;
        let footprint = match costmap["robot_radius"].as_f64() {
            _ if !corners.is_empty() => Footprint::polygon(corners.into_iter().map(Point::from)),
            Some(radius) => Footprint::disc(radius),
            None => {
                return Err("local_costmap has neither a `footprint` nor a `robot_radius`".to_owned());
            }
        };
        footprint.map_err(|error| format!("local_costmap's footprint cannot be used: {error}"))
    }

    pub fn base_frame(&self) -> Option<String> {
        self.of("local_costmap")["robot_base_frame"].as_str().map(str::to_owned)
    }

    pub fn map_frame(&self) -> Option<String> {
        self.of("global_costmap")["global_frame"].as_str().map(str::to_owned)
    }

    pub fn odometry_topic(&self) -> Option<String> {
        let named = |node| self.of(node)["odom_topic"].as_str().map(str::to_owned);
        ["controller_server", "bt_navigator", "velocity_smoother"].into_iter().find_map(named)
    }

    pub fn is_stamped(&self) -> Option<bool> {
        self.of("controller_server")["enable_stamped_cmd_vel"].as_bool()
    }

    /// Those of the first goal checker, in metres and radians.
    pub fn tolerances(&self) -> [Option<f64>; 2] {
        let server = self.of("controller_server");
        let checker = &server[server["goal_checker_plugins"][0].as_str().unwrap_or("goal_checker")];
        ["xy_goal_tolerance", "yaw_goal_tolerance"]
            .map(|key| checker[key].as_f64().filter(|&value| value > 0.0))
    }

    /// The topic and the `kind` of each sensor that a layer of the local costmap, or the collision monitor, reads.
    pub fn sensors(&self) -> Vec<(String, &'static str)> {
        let costmap = self.of("local_costmap");
        let layers = costmap["plugins"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|name| costmap.get(name.as_str()?));
        let mut sensors = Vec::new();
        for layer in layers {
            for source in layer["observation_sources"]
                .as_str()
                .unwrap_or_default()
                .split_whitespace()
                .map(|name| &layer[name])
            {
                let kind = if source["data_type"] == "PointCloud2" { "point_cloud" } else { "laser_scan" };
                sensors.extend(source["topic"].as_str().map(|topic| (topic.to_owned(), kind)));
            }
            let ranges = layer["topics"].as_array().into_iter().flatten().filter_map(Value::as_str);
            sensors.extend(ranges.map(|topic| (topic.to_owned(), "range")));
        }
        let monitor = self.of("collision_monitor");
        for source in monitor["observation_sources"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|name| monitor.get(name.as_str()?))
        {
            let kinds = [("scan", "laser_scan"), ("pointcloud", "point_cloud"), ("range", "range")];
            let kind = kinds.into_iter().find(|(name, _)| {
                source["type"].as_str().unwrap_or("scan") == *name && source["enabled"] != false
            });
            sensors.extend(
                source["topic"].as_str().zip(kind).map(|(topic, (_, kind))| (topic.to_owned(), kind)),
            );
        }
        // Nav2's own file names one lidar both as `/scan` and as `scan`.
        sensors.sort_by(|a, b| a.0.trim_start_matches('/').cmp(b.0.trim_start_matches('/')));
        sensors.dedup_by(|a, b| a.0.trim_start_matches('/') == b.0.trim_start_matches('/'));
        sensors
    }
}
