//! `LaserScan`s, from a lidar that may be mounted at any heading or upside down.

use std::f64::consts::TAU;

use nalgebra::{Isometry3, Vector3};
use wayfold_control::{Angles, RobotError, Scan, Sensor};
use wayfold_formats::SensorTopic;
use wayfold_geom::{Pose, wrap};
use wayfold_msgs::LaserScan;

use crate::transforms::flattened;

/// In metres: nothing farther off matters, and some drivers give infinity as their range.
const FARTHEST: f64 = 100.0;
/// The cosine of the greatest tilt, 10°.
const LEVEL: f64 = 0.985;

/// The heading on the body of a scan's angle 0, and 1 if its angles grow anticlockwise as seen from above or else -1.
fn orientation(frame: &Isometry3<f64>) -> (f64, f64) {
    (flattened(frame).heading, (frame.rotation * Vector3::z()).z.signum())
}

/// On the body.
fn angles(scan: &LaserScan, frame: &Isometry3<f64>) -> Result<Angles, String> {
    let ((heading, sense), numbers) =
        (orientation(frame), [scan.angle_min, scan.angle_increment, scan.time_increment]);
    if scan.ranges.len() < 2
        || scan.angle_increment == 0.0
        || !numbers.iter().all(|number| number.is_finite())
    {
        return Err("it has no ranges, or its angles or times are not numbers".to_owned());
    }
    Ok(Angles {
        min: heading + sense * f64::from(scan.angle_min),
        increment: sense * f64::from(scan.angle_increment),
    })
}

pub(super) fn describe(
    scan: &LaserScan,
    topic: &SensorTopic,
    frame: &Isometry3<f64>,
) -> Result<Sensor, String> {
    if (frame.rotation * Vector3::z()).z.abs() < LEVEL {
        return Err("its plane is not level".to_owned());
    }
    let (Angles { min, increment }, beams) = (angles(scan, frame)?, scan.ranges.len());
    let (span, (heading, sense)) = (increment * (beams - 1) as f64, orientation(frame));
    // A `Sensor` looks along the middle of its field.
    let mount = Pose { heading: wrap(min + span / 2.0), ..flattened(frame) };
    let field = if span.abs() + 1.5 * increment.abs() > TAU { TAU } else { span.abs() };
    let range = f64::from(scan.range_max).min(topic.range.unwrap_or(FARTHEST));
    let build = || -> Result<Sensor, RobotError> {
        let lidar = Sensor::lidar(mount, beams, field, range)?
            .with_min_range(f64::from(scan.range_min).min(range / 2.0))?;
        topic.blind.iter().try_fold(lidar.with_zero(topic.zero)?, |lidar, sector| {
            let [from, to] = sector.map(|angle| wrap(heading + sense * angle - mount.heading));
            if sense > 0.0 { lidar.with_blind_sector(from, to) } else { lidar.with_blind_sector(to, from) }
        })
    };
    build().map_err(|error| error.to_string())
}

pub(super) fn scan(
    scan: &LaserScan,
    sensor: &Sensor,
    frame: &Isometry3<f64>,
) -> Result<Scan<'static>, String> {
    let (angles, ranges) =
        (angles(scan, frame)?, Vec::from_iter(scan.ranges.iter().map(|&range| f64::from(range))));
    let angles = Some(Angles { min: wrap(angles.min - sensor.mount().heading), ..angles });
    Ok(Scan { time_increment: scan.time_increment.into(), angles, ..Scan::new(0.0, ranges) })
}
