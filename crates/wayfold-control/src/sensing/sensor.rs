//! Lidars, sonars and depth cameras, and what their ranges mean.

use core::f64::consts::TAU;

use arrayvec::ArrayVec;
use wayfold_geom::{Point, Pose, wrap};

use super::mask::Mask;
use crate::error::{Problem, RobotError, check, check_degrees, degrees};

/// The most sonars that a ring may have.
pub const MAX_SONARS: usize = 32;

/// The most beams that a lidar may have.
pub(super) const MAX_BEAMS: usize = 20_000;

/// In degrees. Beams that are farther apart let a leg or a post right up to the body unseen.
pub(super) const WIDEST_SPACING: f64 = 5.0;

/// The angle between the beams that a depth camera's points are gathered into.
pub(super) const CAMERA_SPACING: f64 = 1f64.to_radians();

/// Where a lidar's beams point, from its mount's heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Angles {
    /// Of the first beam.
    pub min: f64,
    /// From one beam to the next. It is negative if they run clockwise.
    pub increment: f64,
}

/// What one range says. The meanings are those of ROS (REP 117).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// A surface at this distance.
    Hit(f64),
    /// No echo: the sensor's range or more, or infinity.
    Clear,
    /// Something nearer than the sensor can measure: minus infinity, or a sonar's range under its least.
    TooNear,
    /// Nothing is known: NaN, a negative number, or a lidar's range under its least.
    Invalid,
}

/// What a lidar's driver means by a finite reading under its least range, such as 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Zero {
    /// The measurement failed.
    #[default]
    Invalid,
    /// There was no echo.
    NoEcho,
}

/// The kinds of sensor.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SensorKind {
    /// Thin beams in one plane.
    Lidar,
    /// Cones of this whole angle.
    Sonar {
        /// In radians.
        cone: f64,
    },
    /// Points in space.
    DepthCamera {
        /// How far above the floor it sits.
        height: f64,
        /// A point farther than this above the floor is an obstacle, and one farther below it is a drop-off.
        step: f64,
        /// The robot passes under what is higher than this.
        headroom: f64,
    },
}

/// A sensor whose numbers are all usable.
#[derive(Clone, Debug, PartialEq)]
pub struct Sensor {
    kind: SensorKind,
    /// One for each sonar, or else one.
    mounts: ArrayVec<Pose, MAX_SONARS>,
    angles: Angles,
    beams: usize,
    range: f64,
    min_range: f64,
    noise: f64,
    rate: Option<f64>,
    zero: Zero,
    blind: Mask,
}

impl Sensor {
    /// Thin beams spread evenly from right to left over a `field` about the mount's heading. The first and last
    /// are at its edges; over a whole turn the first is straight behind. A scan may bring other angles.
    pub fn lidar(mount: Pose, beams: usize, field: f64, range: f64) -> Result<Self, RobotError> {
        check_degrees("field", field, 1.0..=360.0)?;
        let fewest = libm::ceil(degrees(field) / WIDEST_SPACING).max(2.0);
        check("beams", beams as f64, fewest..=MAX_BEAMS as f64)?;
        let gaps = if field > TAU - 1e-9 { beams } else { beams - 1 };
        let angles = Angles { min: -field / 2.0, increment: field / gaps as f64 };
        Ok(Self { angles, beams, ..Self::new(SensorKind::Lidar, [mount], range)? })
    }

    /// Sonars, each of which gives the distance to the nearest surface inside a `cone` about its mount's heading.
    pub fn sonars(mounts: impl IntoIterator<Item = Pose>, cone: f64, range: f64) -> Result<Self, RobotError> {
        check_degrees("cone", cone, 0.1..=120.0)?;
        Self::new(SensorKind::Sonar { cone }, mounts, range)
    }

    /// A camera at this `height` that sees over a level `field` about the mount's heading. Its least range should be
    /// where its view of the floor begins. It takes 5 cm as a step, and 2 m as the robot's headroom.
    pub fn depth_camera(mount: Pose, height: f64, field: f64, range: f64) -> Result<Self, RobotError> {
        check_degrees("field", field, 2.0..=180.0)?;
        check("height", height, 0.01..=10.0)?;
        let beams = libm::round(field / CAMERA_SPACING) as usize;
        let angles = Angles { min: -CAMERA_SPACING * (beams - 1) as f64 / 2.0, increment: CAMERA_SPACING };
        let kind = SensorKind::DepthCamera { height, step: 0.05, headroom: 2.0 };
        Ok(Self { angles, beams, ..Self::new(kind, [mount], range)? })
    }

    fn new(kind: SensorKind, all: impl IntoIterator<Item = Pose>, range: f64) -> Result<Self, RobotError> {
        let (mut mounts, mut beams) = (ArrayVec::new(), 0);
        for mount in all {
            [mount.position.x, mount.position.y, mount.heading]
                .into_iter()
                .try_for_each(|value| check("mount", value, -1000.0..=1000.0))?;
            mounts.extend((beams < MAX_SONARS).then_some(mount));
            beams += 1;
        }
        check("the number of sonars", beams as f64, 1.0..=MAX_SONARS as f64)?;
        check("range", range, 0.05..=1000.0)?;
        Ok(Self {
            kind,
            mounts,
            angles: Angles { min: 0.0, increment: 0.0 },
            beams,
            range,
            min_range: 0.0,
            noise: 0.0,
            rate: None,
            zero: Zero::default(),
            blind: Mask::default(),
        })
    }

    /// The same sensor, whose ranges have this standard deviation.
    pub fn with_noise(self, noise: f64) -> Result<Self, RobotError> {
        check("noise", noise, 0.0..=1.0)?;
        Ok(Self { noise, ..self })
    }

    /// The same sensor, which cannot measure less than this.
    pub fn with_min_range(self, min_range: f64) -> Result<Self, RobotError> {
        check("min_range", min_range, 0.0..=self.range / 2.0)?;
        Ok(Self { min_range, ..self })
    }

    /// The same sensor, which gives this many scans a second. Otherwise one is expected each control period.
    pub fn with_rate(self, rate: f64) -> Result<Self, RobotError> {
        check("rate", rate, 0.5..=1000.0)?;
        Ok(Self { rate: Some(rate), ..self })
    }

    /// The same lidar, whose driver means this by 0.
    pub fn with_zero(self, zero: Zero) -> Result<Self, RobotError> {
        self.need_lidar("zero")?;
        Ok(Self { zero, ..self })
    }

    /// The same lidar, whose beams hit the robot itself from one angle anticlockwise to another, as its scans count
    /// angles. Nothing is known there.
    pub fn with_blind_sector(mut self, from: f64, to: f64) -> Result<Self, RobotError> {
        self.need_lidar("blind")?;
        [from, to].into_iter().try_for_each(|angle| check_degrees("blind", angle, -360.0..=360.0))?;
        self.blind.add(from, if to < from { to + TAU } else { to });
        Ok(self)
    }

    /// The same depth camera with another [step and headroom](SensorKind::DepthCamera). Other sensors have none.
    pub fn with_heights(mut self, new_step: f64, new_headroom: f64) -> Result<Self, RobotError> {
        check("step", new_step, 0.001..=1.0)?;
        check("headroom", new_headroom, new_step..=100.0)?;
        if let SensorKind::DepthCamera { step, headroom, .. } = &mut self.kind {
            (*step, *headroom) = (new_step, new_headroom);
        }
        Ok(self)
    }

    fn need_lidar(&self, field: &'static str) -> Result<(), RobotError> {
        (self.kind == SensorKind::Lidar)
            .then_some(())
            .ok_or(RobotError { field, problem: Problem::LidarOnly })
    }

    /// What it is.
    #[inline]
    pub fn kind(&self) -> SensorKind {
        self.kind
    }

    /// The number of beams or sonars. A depth camera's points are gathered into one beam for each degree.
    #[inline]
    pub fn beams(&self) -> usize {
        self.beams
    }

    /// Where a beam starts on the body, and which way its axis points.
    #[inline]
    pub fn beam(&self, index: usize) -> Pose {
        let mount = self.mounts[if self.is_sonar() { index } else { 0 }];
        Pose { heading: mount.heading + self.angles.min + self.angles.increment * index as f64, ..mount }
    }

    /// Where it sits on the body. For a ring of sonars, that of the first.
    pub fn mount(&self) -> Pose {
        self.mounts[0]
    }

    /// Those of a scan that brings none.
    pub fn angles(&self) -> Angles {
        self.angles
    }

    /// The angle from one beam to the next. Sonars have none.
    #[inline]
    pub fn spacing(&self) -> Option<f64> {
        (!self.is_sonar()).then_some(self.angles.increment)
    }

    /// Whether its field takes in a bearing from the body's heading.
    pub(crate) fn faces(&self, bearing: f64) -> bool {
        let half_field = self.cone().map_or(-self.angles.min, |cone| cone / 2.0);
        self.mounts.iter().any(|mount| wrap(mount.heading - bearing).abs() <= half_field + 1e-9)
    }

    /// The greatest distance from the reference point to where a beam starts.
    pub fn farthest_mount(&self) -> f64 {
        self.mounts().map(|mount| mount.coords.norm()).fold(0.0, f64::max)
    }

    /// The places where beams start.
    pub(crate) fn mounts(&self) -> impl Iterator<Item = Point> {
        self.mounts.iter().map(|mount| mount.position)
    }

    /// Whether it is a ring of sonars.
    #[inline]
    pub fn is_sonar(&self) -> bool {
        self.cone().is_some()
    }

    /// The whole angle of a sonar's cone.
    #[inline]
    pub fn cone(&self) -> Option<f64> {
        if let SensorKind::Sonar { cone } = self.kind { Some(cone) } else { None }
    }

    /// From this distance on, a range means that there was no echo.
    #[inline]
    pub fn range(&self) -> f64 {
        self.range
    }

    /// The least distance that it can measure.
    #[inline]
    pub fn min_range(&self) -> f64 {
        self.min_range
    }

    /// The standard deviation of a range.
    #[inline]
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// Scans a second, if that was given.
    pub fn rate(&self) -> Option<f64> {
        self.rate
    }

    /// What it means by 0.
    pub fn zero(&self) -> Zero {
        self.zero
    }

    /// Whether a beam at this angle is declared to hit the robot itself.
    pub fn is_blind_at(&self, angle: f64) -> bool {
        self.blind.has(angle)
    }

    pub(super) fn blind(&self) -> Mask {
        self.blind
    }

    /// What a range says.
    #[inline]
    pub fn read(&self, range: f64) -> Reading {
        if range >= self.range {
            Reading::Clear
        } else if range > 0.0 && range >= self.min_range {
            Reading::Hit(range)
        } else if range == f64::NEG_INFINITY || (range >= 0.0 && self.is_sonar()) {
            Reading::TooNear
        } else if range >= 0.0 && self.zero == Zero::NoEcho {
            Reading::Clear
        } else {
            Reading::Invalid
        }
    }
}
