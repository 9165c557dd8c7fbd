//! Forward kinematics and distances for a batch of postures at once, one in each lane of a vector.
//!
//! Everything here is inlined, so that it is compiled for each width of vector that a CPU may have. It uses only
//! operations that IEEE 754 defines exactly, so every CPU gives the same bits.

use std::f32::consts::{PI, TAU};

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use wayfold_control::arm::MAX_LINKS;

use crate::full::disc::Disc;
use crate::{Arm, Point};

/// How many manoeuvres are rolled out at once.
pub(super) const BATCH: usize = 16;

/// A number for each manoeuvre of a batch.
pub(super) type Wide<S> = f32x16<S>;

#[derive(Clone, Copy)]
pub(super) struct Postures<S: Simd> {
    links: [Axis<S>; MAX_LINKS],
    count: usize,
    radius: f32,
}

#[derive(Clone, Copy)]
struct Axis<S: Simd> {
    from: [Wide<S>; 2],
    to: [Wide<S>; 2],
    direction: [Wide<S>; 2],
    length: f32,
    /// The square of a share of the distance that the link moved since the sample before. It is taken from squared
    /// distances, so that a link cannot jump over a thin obstacle between two samples.
    blur: Wide<S>,
}

impl<S: Simd> Postures<S> {
    #[inline(always)]
    pub fn new(arm: &Arm, angles: &[Wide<S>; MAX_LINKS]) -> Self {
        let zero = Wide::splat(angles[0].simd, 0.0);
        let axis = Axis { from: [zero; 2], to: [zero; 2], direction: [zero; 2], length: 0.0, blur: zero };
        let mut postures =
            Self { links: [axis; MAX_LINKS], count: arm.links().len(), radius: arm.link_radius() as f32 };
        for (axis, link) in postures.links.iter_mut().zip(arm.links()) {
            axis.length = link.length as f32;
        }
        postures.move_to(angles, 0.0);
        postures
    }

    /// `blur` is the share of each link's motion by which it is widened.
    #[inline(always)]
    pub fn move_to(&mut self, angles: &[Wide<S>; MAX_LINKS], blur: f32) {
        let zero = Wide::splat(angles[0].simd, 0.0);
        let (mut heading, mut from, mut root_moved) = (zero, [zero; 2], zero);
        for (axis, &angle) in self.links[..self.count].iter_mut().zip(angles) {
            heading += angle;
            let direction = [sin(heading + PI / 2.0), sin(heading)];
            let to = [from[0] + direction[0] * axis.length, from[1] + direction[1] * axis.length];
            let (x, y) = (to[0] - axis.to[0], to[1] - axis.to[1]);
            let moved = (x * x + y * y) * (blur * blur);
            *axis = Axis { from, to, direction, length: axis.length, blur: moved.max(root_moved) };
            (from, root_moved) = (to, moved);
        }
    }

    /// A distance that is greater than any other, to start a minimum from.
    #[inline(always)]
    pub fn far(&self) -> Wide<S> {
        Wide::splat(self.links[0].blur.simd, 1e9)
    }

    /// The square of the distance from the links' axes to a point, less their blur.
    #[inline(always)]
    pub fn distance_squared(&self, point: Point) -> Wide<S> {
        let simd = self.links[0].blur.simd;
        let point = [Wide::splat(simd, point.x as f32), Wide::splat(simd, point.y as f32)];
        let mut least = self.far();
        for axis in &self.links[..self.count] {
            least = least.min(axis.distance_squared(point) - axis.blur);
        }
        least
    }

    /// The gap from the arm's surface that a squared distance from its axes amounts to.
    #[inline(always)]
    pub fn gap_from(&self, distance_squared: Wide<S>) -> Wide<S> {
        distance_squared.max(0.0).sqrt() - self.radius
    }

    #[inline(always)]
    pub fn gap(&self, disc: &Disc) -> Wide<S> {
        self.gap_from(self.distance_squared(disc.center)) - disc.radius as f32
    }

    /// The farthest that any joint, or the tip, is from its place in other postures.
    #[inline(always)]
    pub fn distance_to(&self, other: &Self) -> Wide<S> {
        let mut most = -self.far();
        for (own, other) in self.links[..self.count].iter().zip(&other.links) {
            let (x, y) = (own.to[0] - other.to[0], own.to[1] - other.to[1]);
            most = most.max(x * x + y * y);
        }
        most.sqrt()
    }

    /// The distance from the base to the farthest joint, or to the tip.
    #[inline(always)]
    pub fn extent(&self) -> Wide<S> {
        let mut most = -self.far();
        for own in &self.links[..self.count] {
            most = most.max(own.to[0] * own.to[0] + own.to[1] * own.to[1]);
        }
        most.sqrt()
    }

    /// The least gap between links that share no joint. Links that cross are missed, but their ends meet first.
    #[inline(always)]
    pub fn self_gap(&self) -> Wide<S> {
        let mut least = self.far();
        for far in 2..self.count {
            let (far, nearer) = (&self.links[far], &self.links[..far - 1]);
            for near in nearer {
                least = least.min(near.distance_squared(far.to)).min(far.distance_squared(near.from));
            }
            let near = &nearer[nearer.len() - 1];
            least = least.min(near.distance_squared(far.from)).min(far.distance_squared(near.to));
        }
        self.gap_from(least) - self.radius
    }
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    fn distance_squared(&self, point: [Wide<S>; 2]) -> Wide<S> {
        let ([x, y], [cos, sin]) = ([point[0] - self.from[0], point[1] - self.from[1]], self.direction);
        let (along, across) = (x * cos + y * sin, y * cos - x * sin);
        let beyond = along - along.max(0.0).min(self.length);
        beyond * beyond + across * across
    }
}

/// To within 1e-4, by a minimax polynomial on a quarter turn.
#[inline(always)]
fn sin<S: Simd>(angle: Wide<S>) -> Wide<S> {
    let wrapped = angle - (angle * (1.0 / TAU)).round_ties_even() * TAU;
    let x = wrapped.min(PI - wrapped).max(-PI - wrapped);
    let square = x * x;
    x * (0.999_696_8 + square * (-0.165_673_1 + square * 0.007_514_4))
}

/// 1 at contact, falling to 0 at a gap of `near`, and above 1 in an overlap.
#[inline(always)]
pub(super) fn nearness<S: Simd>(gap: Wide<S>, near: f32) -> Wide<S> {
    let share = (1.0 - gap * (1.0 / near)).max(0.0);
    share * share
}
