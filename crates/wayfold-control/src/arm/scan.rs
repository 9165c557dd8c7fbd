//! What the proximity sensors along an arm give.

use core::f64::consts::{FRAC_PI_2, PI};

use wayfold_geom::{Point, Vector, cross, direction, is_finite, left_of};

use super::{Arm, Joints, MAX_LINKS, Posture};

const STRIPS: usize = 20;
const WEDGES: usize = 24;

/// The number of patches on a link. They run up its right side in strips, round its far end in wedges, and
/// down its left side. The link before watches its root.
pub const PATCHES: usize = 2 * STRIPS + WEDGES;

/// The nearest surface in front of a patch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Echo {
    /// Where it is, with the arm's base at the origin.
    pub point: Point,
    /// Its distance from the link's surface.
    pub gap: f64,
}

/// One period's readings: the joint angles, and for each patch of each link the nearest surface within range.
/// A patch without an echo is clear.
#[derive(Clone, Debug, PartialEq)]
pub struct Scan {
    arm: Arm,
    angles: Joints,
    posture: Posture,
    echoes: [[Echo; PATCHES]; MAX_LINKS],
    /// A bit for each patch that has an echo.
    heard: [u64; MAX_LINKS],
    is_valid: bool,
}

impl Scan {
    /// A scan at these angles in which nothing is sensed yet.
    pub fn new(arm: &Arm, angles: Joints) -> Self {
        Self {
            arm: *arm,
            angles,
            posture: arm.posture(&angles),
            echoes: [[Echo { point: Point::origin(), gap: 0.0 }; PATCHES]; MAX_LINKS],
            heard: [0; MAX_LINKS],
            is_valid: angles.iter().all(|angle| angle.is_finite()),
        }
    }

    /// Adds a surface point that was sensed from a link, numbered from 0. One that is out of range, or behind a
    /// nearer one, is dropped. One that is not finite makes the scan invalid.
    ///
    /// # Panics
    ///
    /// If the arm has no such link.
    pub fn record(&mut self, link: usize, point: Point) {
        // A point on the border of two patches belongs to both.
        const BORDER: f64 = 1e-6;
        self.is_valid &= is_finite(point);
        let (place, gap) = self.locate(link, point);
        if gap <= self.arm.sensor_range() && (-BORDER..PATCHES as f64 + BORDER).contains(&place) {
            for patch in [place - BORDER, place + BORDER].map(|place| (place as usize).min(PATCHES - 1)) {
                if self.echo(link, patch).is_none_or(|echo| gap < echo.gap) {
                    self.echoes[link][patch] = Echo { point, gap };
                    self.heard[link] |= 1 << patch;
                }
            }
        }
    }

    /// The joint angles.
    pub fn angles(&self) -> &Joints {
        &self.angles
    }

    /// Where the links are.
    pub fn posture(&self) -> &Posture {
        &self.posture
    }

    /// Whether all its numbers were finite.
    pub fn is_valid(&self) -> bool {
        self.is_valid
    }

    /// What one patch senses.
    #[inline]
    pub fn echo(&self, link: usize, patch: usize) -> Option<Echo> {
        (self.heard[link] >> patch & 1 == 1).then(|| self.echoes[link][patch])
    }

    /// A link's echoes in order, each after the number of its patch.
    #[inline]
    pub fn echoes(&self, link: usize) -> impl Iterator<Item = (usize, Echo)> {
        let mut left = self.heard[link];
        core::iter::from_fn(move || {
            let patch = left.trailing_zeros() as usize;
            left &= left.wrapping_sub(1);
            Some((patch, *self.echoes[link].get(patch)?))
        })
    }

    /// The least gaps beside a link, on its left and on its right. What is beyond its end is left out.
    pub fn sides(&self, link: usize) -> [Option<f64>; 2] {
        [STRIPS + WEDGES..PATCHES, 0..STRIPS]
            .map(|side| side.filter_map(|patch| Some(self.echo(link, patch)?.gap)).reduce(f64::min))
    }

    /// The line at which a patch begins, and the one before it ends: a point of the axis, and the unit vector
    /// outwards. There are `PATCHES + 1`.
    #[inline]
    pub fn border(&self, link: usize, border: usize) -> (Point, Vector) {
        let axis = self.posture.axis(link);
        let ahead = axis.step() / self.arm.links()[link].length;
        if border <= STRIPS {
            (axis.at(border as f64 / STRIPS as f64), -left_of(ahead))
        } else if border < STRIPS + WEDGES {
            let turn = direction((border - STRIPS) as f64 * PI / WEDGES as f64 - FRAC_PI_2);
            (axis.to, ahead * turn.x + left_of(ahead) * turn.y)
        } else {
            (axis.at((PATCHES - border) as f64 / STRIPS as f64), left_of(ahead))
        }
    }

    /// Whether some link sees that nothing is within `slack` of this point.
    pub fn is_clear(&self, point: Point, slack: f64) -> bool {
        self.arm.links().iter().enumerate().any(|(link, sizes)| {
            if !self.posture.axis(link).is_near(point, self.arm.sensor_range() + self.arm.link_radius()) {
                return false;
            }
            let (place, gap) = self.locate(link, point);
            let strips = STRIPS as f64 * slack / sizes.length;
            let wedges = WEDGES as f64 / PI * slack / (gap + self.arm.link_radius()).max(slack);
            let [first, last] = [place - strips.max(wedges), place + strips.max(wedges)];
            let depth = |patch| self.echo(link, patch).map_or(self.arm.sensor_range(), |echo| echo.gap);
            first >= 0.0
                && last < PATCHES as f64
                && (first as usize..=last as usize).all(|patch| gap + slack < depth(patch))
        })
    }

    /// A point's place round a link, counted in patches, and its gap.
    #[inline]
    fn locate(&self, link: usize, point: Point) -> (f64, f64) {
        let (axis, length) = (self.posture.axis(link), self.arm.links()[link].length);
        let offset = point - axis.from;
        let (along, across) = (axis.step().dot(&offset) / length, cross(axis.step(), offset) / length);
        let (place, distance) = if along > length {
            let turn = libm::atan2(across, along - length) + FRAC_PI_2;
            (STRIPS as f64 + turn * WEDGES as f64 / PI, (point - axis.to).norm())
        } else {
            let strips = along / length * STRIPS as f64;
            (if across < 0.0 { strips } else { PATCHES as f64 - strips }, across.abs())
        };
        (place, distance - self.arm.link_radius())
    }
}
