//! One message from a sensor.

use wayfold_geom::Pose;

use crate::{Angles, Reading, Sensor, Slice};

/// One sweep of a lidar, one range from each sonar of a ring, or one frame of a depth camera. The fields are those of
/// ROS's `LaserScan`.
#[derive(Clone, Debug, PartialEq)]
pub struct Scan<'a> {
    /// The sensor's number in the rig.
    pub sensor: usize,
    /// When the first beam was measured.
    pub time: f64,
    /// From one beam to the next, in seconds. With it, a lidar's scan is de-skewed.
    pub time_increment: f64,
    /// Of a lidar's beams. Without them there must be one range for each beam of its [`Sensor`].
    pub angles: Option<Angles>,
    /// As the driver gave them; see [`Sensor::read`].
    pub ranges: Slice<'a, f64>,
    /// A depth camera's: x forward and y to the left of its mount, and z up from the floor. Include the floor itself.
    pub points: Slice<'a, [f64; 3]>,
}

impl<'a> Scan<'a> {
    /// Ranges of the first sensor, all measured at one time.
    pub fn new(time: f64, ranges: impl Into<Slice<'a, f64>>) -> Self {
        Self {
            sensor: 0,
            time,
            time_increment: 0.0,
            angles: None,
            ranges: ranges.into(),
            points: Slice::default(),
        }
    }

    /// A depth camera's frame.
    pub fn of_points(sensor: usize, time: f64, points: impl Into<Slice<'a, [f64; 3]>>) -> Self {
        Self { sensor, points: points.into(), ..Self::new(time, Slice::default()) }
    }

    /// When the last beam was measured.
    pub fn end_time(&self) -> f64 {
        self.time + (self.time_increment * self.ranges.len().saturating_sub(1) as f64).max(0.0)
    }

    /// What a beam's range says. One in a declared blind sector is invalid.
    pub fn reading(&self, sensor: &Sensor, index: usize) -> Reading {
        let angles = self.angles.unwrap_or(sensor.angles());
        let is_blind = sensor.is_blind_at(angles.min + angles.increment * index as f64);
        if is_blind { Reading::Invalid } else { sensor.read(self.ranges[index]) }
    }

    /// Where a beam starts on the body, and which way its axis points.
    pub fn beam(&self, sensor: &Sensor, index: usize) -> Pose {
        match self.angles.filter(|_| !sensor.is_sonar()) {
            Some(Angles { min, increment }) => {
                sensor.mount().then(&Pose::new(0.0, 0.0, min + increment * index as f64))
            }
            None => sensor.beam(index),
        }
    }
}
