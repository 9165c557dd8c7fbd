//! An arm's links and limits.

use core::f64::consts::TAU;
use core::ops::RangeInclusive;

use wayfold_geom::Point;

use super::{Joints, MAX_LINKS, Posture};

/// A link, and the joint at its root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// From its joint to the next.
    pub length: f64,
    /// The least and the greatest angle.
    pub limits: [f64; 2],
    /// The most that the joint turns in a period.
    pub max_step: f64,
    /// In radians a second squared. Without it, one step does not limit the next.
    pub max_accel: Option<f64>,
}

/// An arm as it is described. [`Arm::new`] checks it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ArmSpec<'a> {
    /// From the base.
    pub links: &'a [Link],
    /// A link is all that lies within this distance of its axis.
    pub link_radius: f64,
    /// From one command to the next.
    pub period: f64,
    /// How far from a link's surface its sensors see.
    pub sensor_range: f64,
    /// The standard deviation of a sensed distance.
    pub noise: f64,
}

impl ArmSpec<'static> {
    /// The arm of Raheem's paper. The limits, the radius and the range, which it does not give, are ours.
    pub const PAPER: Self = {
        const fn link(low: f64, high: f64, step: f64) -> Link {
            let limits = [low.to_radians(), high.to_radians()];
            Link { length: 0.45, limits, max_step: step.to_radians(), max_accel: None }
        }
        let links = &const { [link(-90.0, 270.0, 0.9), link(-162.0, 162.0, 1.8)] };
        Self { links, link_radius: 0.02, period: 0.0025, sensor_range: 0.3, noise: 0.0 }
    };
}

/// Why an arm, or a posture of it, cannot be used. Joints and links are numbered from 1.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum ArmError {
    #[error("an arm has 2 to {MAX_LINKS} links, not {0}")]
    LinkCount(usize),
    #[error("`{name}` has {value}, which is not from {least} to {most}")]
    Range { name: &'static str, value: f64, least: f64, most: f64 },
    #[error("the limits of joint {0} must be a lower angle and then a higher one, from -360° to 360°")]
    Limits(usize),
    #[error("it needs {links} angles, one for each link, and has {given}")]
    AngleCount { given: usize, links: usize },
    #[error("it needs {links} limits of jerk, one for each link, and has {given}")]
    JerkCount { given: usize, links: usize },
    #[error("joint {joint} at {:.1}° is outside its limits, {:.1}° to {:.1}°",
        angle.to_degrees(), limits[0].to_degrees(), limits[1].to_degrees())]
    OutsideLimits { joint: usize, angle: f64, limits: [f64; 2] },
    #[error("the arm touches itself")]
    TouchesItself,
}

/// An arm whose numbers are all usable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arm {
    links: [Link; MAX_LINKS],
    count: usize,
    link_radius: f64,
    period: f64,
    sensor_range: f64,
    noise: f64,
    max_jerk: Option<Joints>,
}

impl Arm {
    /// Checks every number.
    pub fn new(spec: ArmSpec<'_>) -> Result<Self, ArmError> {
        let ArmSpec { link_radius, period, sensor_range, noise, .. } = spec;
        let count = spec.links.len();
        if !(2..=MAX_LINKS).contains(&count) {
            return Err(ArmError::LinkCount(count));
        }
        check("link_radius", link_radius, 0.0..=1.0)?;
        check("period", period, 1e-5..=1.0)?;
        check("sensor_range", sensor_range, 0.02..=100.0)?;
        check("noise", noise, 0.0..=sensor_range / 10.0)?;
        for (index, link) in spec.links.iter().enumerate() {
            check("links", link.length, 0.01..=10.0)?;
            check("max_step_deg", link.max_step.to_degrees(), 0.001..=45.0)?;
            let accel = link.max_accel.map_or(1.0, f64::to_degrees);
            check("max_accel_deg", accel, 0.1..=1e9)?;
            let [low, high] = link.limits;
            if !(-TAU <= low && low < high && high <= TAU) {
                return Err(ArmError::Limits(index + 1));
            }
        }
        let links = core::array::from_fn(|index| spec.links[index.min(count - 1)]);
        Ok(Self { links, count, link_radius, period, sensor_range, noise, max_jerk: None })
    }

    /// The same arm with a limit of jerk for each joint, in radians a second cubed.
    pub fn with_max_jerk(self, max_jerk: &[f64]) -> Result<Self, ArmError> {
        if max_jerk.len() != self.count {
            return Err(ArmError::JerkCount { given: max_jerk.len(), links: self.count });
        }
        max_jerk.iter().try_for_each(|jerk| check("max_jerk_deg", jerk.to_degrees(), 10.0..=1e12))?;
        Ok(Self { max_jerk: Some(self.each(|joint, _| max_jerk[joint])), ..self })
    }

    /// A joint's limit of jerk, which may be infinite.
    pub fn max_jerk(&self, joint: usize) -> f64 {
        self.max_jerk.map_or(f64::INFINITY, |max_jerk| max_jerk[joint])
    }

    /// From the base.
    #[inline]
    pub fn links(&self) -> &[Link] {
        &self.links[..self.count]
    }

    /// A link is all that lies within this distance of its axis.
    #[inline]
    pub fn link_radius(&self) -> f64 {
        self.link_radius
    }

    /// From one command to the next.
    pub fn period(&self) -> f64 {
        self.period
    }

    /// How far from a link's surface its sensors see.
    pub fn sensor_range(&self) -> f64 {
        self.sensor_range
    }

    /// The standard deviation of a sensed distance.
    pub fn noise(&self) -> f64 {
        self.noise
    }

    /// From the base to the tip of the straight arm.
    pub fn reach(&self) -> f64 {
        self.links().iter().map(|link| link.length).sum()
    }

    /// A number for each joint, from its index and its link.
    #[inline]
    pub fn each(&self, mut number: impl FnMut(usize, &Link) -> f64) -> Joints {
        Joints::from_fn(|joint, _| self.links().get(joint).map_or(0.0, |link| number(joint, link)))
    }

    /// Checks angles that the arm could take: one for each joint, within its limits, and not touching itself.
    pub fn angles(&self, angles: &[f64]) -> Result<Joints, ArmError> {
        if angles.len() != self.count {
            return Err(ArmError::AngleCount { given: angles.len(), links: self.count });
        }
        for (index, (&angle, &Link { limits, .. })) in angles.iter().zip(self.links()).enumerate() {
            if !(limits[0]..=limits[1]).contains(&angle) {
                return Err(ArmError::OutsideLimits { joint: index + 1, angle, limits });
            }
        }
        let angles = self.each(|joint, _| angles[joint]);
        if self.posture(&angles).self_gap() > 0.0 { Ok(angles) } else { Err(ArmError::TouchesItself) }
    }

    /// The nearest angles that are within the limits.
    pub fn within_limits(&self, angles: &Joints) -> Joints {
        self.each(|joint, link| angles[joint].clamp(link.limits[0], link.limits[1]))
    }

    /// The most that a joint's step may differ from its last, which may be infinite.
    pub fn max_step_change(&self, joint: usize) -> f64 {
        self.links[joint].max_accel.map_or(f64::INFINITY, |accel| accel * self.period * self.period)
    }

    /// Where the links are at these angles.
    #[inline]
    pub fn posture(&self, angles: &Joints) -> Posture {
        Posture::new(self.links().iter().map(|link| link.length), self.link_radius, angles)
    }

    /// Where the tip is at these angles.
    pub fn tip(&self, angles: &Joints) -> Point {
        self.posture(angles).joints()[self.count]
    }

    /// No point of an axis travels farther than this while the joints turn evenly by `turn`, from any posture.
    #[inline]
    pub fn sweep(&self, turn: &Joints) -> f64 {
        let mut heading = 0.0;
        let arcs = self.links().iter().zip(turn.iter()).map(|(link, turn)| {
            heading += turn;
            link.length * heading.abs()
        });
        arcs.sum()
    }
}

fn check(name: &'static str, value: f64, range: RangeInclusive<f64>) -> Result<(), ArmError> {
    let error = ArmError::Range { name, value, least: *range.start(), most: *range.end() };
    if range.contains(&value) { Ok(()) } else { Err(error) }
}
