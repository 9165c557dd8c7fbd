//! From a sensor's messages to a [`Sensor`] and its [`Scan`]s. The geometry comes from the messages and the transforms.

mod cloud;
mod laser;

use nalgebra::Isometry3;
use wayfold_control::{Scan, Sensor};
use wayfold_formats::SensorTopic;
use wayfold_geom::wrap;
use wayfold_msgs::{Header, LaserScan, PointCloud2, Range};

use crate::transforms::flattened;

/// In metres and radians: a lidar or sonar that moves more than this on the body is not where the navigator takes it to be.
const FIXED: [f64; 2] = [0.02, 0.02];

/// One message of a sensor.
#[derive(Clone, Debug)]
pub enum SensorReading {
    /// A lidar's.
    Laser(LaserScan),
    /// A depth camera's, or a 3D lidar's.
    Cloud(PointCloud2),
    /// A sonar's or an infrared ranger's.
    Range(Range),
}

/// A sensor whose geometry is known.
#[derive(Clone, Debug)]
pub(crate) struct Mounted {
    pub sensor: Sensor,
    /// The pose of its messages' frame, from the floor under the reference point.
    frame: Isometry3<f64>,
}

impl SensorReading {
    pub(crate) fn header(&self) -> &Header {
        match self {
            Self::Laser(LaserScan { header, .. })
            | Self::Cloud(PointCloud2 { header, .. })
            | Self::Range(Range { header, .. }) => header,
        }
    }

    /// The sensor that sends such messages `rate` times a second, from a frame with this pose.
    pub(crate) fn describe(
        &self,
        topic: &SensorTopic,
        frame: Isometry3<f64>,
        rate: f64,
    ) -> Result<Mounted, String> {
        let sensor = match self {
            Self::Laser(scan) => laser::describe(scan, topic, &frame)?,
            Self::Cloud(cloud) => cloud::describe(cloud, topic, &frame)?,
            Self::Range(range) => describe_ranger(range, topic, &frame)?,
        };
        let sensor = sensor.with_noise(topic.noise).and_then(|sensor| sensor.with_rate(rate));
        Ok(Mounted { sensor: sensor.map_err(|error| error.to_string())?, frame })
    }

    /// As a scan of the first sensor at time 0. Its frame now has the pose `frame`.
    pub(crate) fn scan(
        &self,
        topic: &SensorTopic,
        mounted: &Mounted,
        frame: &Isometry3<f64>,
    ) -> Result<Scan<'static>, String> {
        let moved = flattened(&mounted.frame).step_to(&flattened(frame));
        match self {
            Self::Cloud(cloud) => cloud::scan(cloud, topic, &mounted.sensor, frame),
            _ if moved.position.coords.norm() > FIXED[0] || wrap(moved.heading).abs() > FIXED[1] => {
                Err("its frame has moved on the robot".to_owned())
            }
            Self::Laser(scan) => laser::scan(scan, &mounted.sensor, frame),
            Self::Range(range) => Ok(Scan::new(0.0, vec![f64::from(range.range)])),
        }
    }
}

fn describe_ranger(message: &Range, topic: &SensorTopic, frame: &Isometry3<f64>) -> Result<Sensor, String> {
    if message.min_range >= message.max_range {
        return Err("its `min_range` is not under its `max_range`, so it measures no distance".to_owned());
    } else if (frame.rotation * nalgebra::Vector3::x()).z.abs() > 0.5 {
        return Err("it does not look along the floor".to_owned());
    }
    let range = f64::from(message.max_range).min(topic.range.unwrap_or(f64::MAX));
    let sensor = Sensor::sonars([flattened(frame)], message.field_of_view.into(), range);
    sensor
        .and_then(|sensor| sensor.with_min_range(f64::from(message.min_range).min(range / 2.0)))
        .map_err(|error| error.to_string())
}
