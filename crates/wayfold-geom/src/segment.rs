//! The lines, arcs, transitions, slides and turns on the spot that routes are made of.

use crate::{Point, Pose, Vector, direction};

/// How the body's heading changes along a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Bend {
    /// A line or an arc, with this curvature: one over the radius, positive to the body's left.
    Constant(f64),
    /// The steering angle changes evenly with distance, and curvature is tan(steer) / wheelbase.
    Transition {
        /// The steering angle at the start and at the end.
        steer: [f64; 2],
        /// The distance between the axles.
        wheelbase: f64,
    },
    /// A turn on the spot.
    Spin {
        /// The change of heading.
        turn: f64,
        /// How long it takes, from rest to rest.
        duration: f64,
    },
    /// A line at this angle to the body's heading, which does not change. It is for omnidirectional robots.
    Slide(f64),
}

/// A piece of a route, followed by the robot's reference point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Segment {
    /// Where it begins.
    pub start: Point,
    /// The body's heading at `start`.
    pub heading: f64,
    /// The distance along it, never negative.
    pub length: f64,
    /// How the heading changes.
    pub bend: Bend,
    /// Whether the body moves backwards, so that a positive curvature lowers its heading.
    pub reverse: bool,
}

impl Segment {
    /// A straight line forwards.
    #[inline]
    pub fn line(start: Point, heading: f64, length: f64) -> Self {
        Self::arc(start, heading, length, 0.0)
    }

    /// An arc of a circle forwards.
    #[inline]
    pub fn arc(start: Point, heading: f64, length: f64, curvature: f64) -> Self {
        Self { start, heading, length, bend: Bend::Constant(curvature), reverse: false }
    }

    /// The curvature at the start and at the end; 0 for a turn on the spot.
    #[inline]
    pub fn curvature(&self) -> [f64; 2] {
        match self.bend {
            Bend::Constant(curvature) => [curvature; 2],
            Bend::Transition { steer, wheelbase } => steer.map(|steer| libm::tan(steer) / wheelbase),
            Bend::Spin { .. } | Bend::Slide(_) => [0.0; 2],
        }
    }

    /// The curvature a `fraction` of the way along.
    pub fn curvature_at(&self, fraction: f64) -> f64 {
        self.part(0.0, fraction).curvature()[1]
    }

    /// The body's pose at the start.
    #[inline]
    pub fn start_pose(&self) -> Pose {
        Pose { position: self.start, heading: self.heading }
    }

    /// The body's pose a `fraction` of the way along, or through a turn on the spot.
    pub fn pose_at(&self, fraction: f64) -> Pose {
        let travel = self.travel() * fraction;
        let step = match self.bend {
            _ if fraction == 0.0 => return self.start_pose(),
            Bend::Transition { steer: [first, last], wheelbase } => {
                // Gauss' rule is good to about 1e-8 of the length where the body, and the wheels, turn only a little.
                let (tangent, change) = (libm::tan(first), (last - first) * fraction);
                let steepest = tangent.abs().max(libm::tan(first + change).abs());
                let bending = steepest * travel.abs() / wheelbase + change.abs() * (1.0 + steepest);
                let parts = (bending / 1.5).ceil().clamp(1.0, 4096.0);
                let mut sum = Vector::zeros();
                for (at, weight) in (0..parts as u32)
                    .flat_map(|i| GAUSS.map(|(at, weight)| ((f64::from(i) + at) / parts, weight)))
                {
                    sum += direction(
                        self.heading + mean_tangent(tangent, change * at) / wheelbase * travel * at,
                    ) * weight;
                }
                sum * (travel / parts)
            }
            Bend::Constant(curvature) if curvature != 0.0 && travel != 0.0 => {
                let half_turn = curvature * travel / 2.0;
                direction(self.heading + half_turn) * (2.0 * libm::sin(half_turn) / curvature)
            }
            Bend::Slide(angle) => direction(self.heading + angle) * travel,
            _ => direction(self.heading) * travel,
        };
        Pose { position: self.start + step, heading: self.heading_at(fraction) }
    }

    /// The body's heading a `fraction` of the way along. In a transition this is the thesis' equation 3.
    pub fn heading_at(&self, fraction: f64) -> f64 {
        self.heading
            + match self.bend {
                Bend::Constant(curvature) => curvature * self.travel() * fraction,
                Bend::Transition { steer: [first, last], wheelbase } => {
                    mean_tangent(libm::tan(first), (last - first) * fraction) / wheelbase
                        * self.travel()
                        * fraction
                }
                Bend::Spin { turn, .. } => turn * fraction,
                Bend::Slide(_) => 0.0,
            }
    }

    /// The angle from the body's heading to its direction of travel: 0 forwards, and π in reverse.
    #[inline]
    pub fn crab_angle(&self) -> f64 {
        let slide = if let Bend::Slide(angle) = self.bend { angle } else { 0.0 };
        if self.reverse { slide + std::f64::consts::PI } else { slide }
    }

    /// The direction of travel a `fraction` of the way along.
    pub fn course_at(&self, fraction: f64) -> f64 {
        self.heading_at(fraction) + self.crab_angle()
    }

    /// Whether the reference point moves backwards, straight or aslant.
    #[inline]
    pub fn goes_backwards(&self) -> bool {
        match self.bend {
            Bend::Slide(_) => libm::cos(self.crab_angle()) < -1e-9,
            _ => self.reverse,
        }
    }

    /// Whether it is a turn on the spot.
    #[inline]
    pub fn is_spin(&self) -> bool {
        matches!(self.bend, Bend::Spin { .. })
    }

    /// Whether the robot must be at rest between this segment and the next: at a change of gear, a turn on the spot, or
    /// a jump of the curvature or of the direction in which it slides.
    pub fn stops_before(&self, next: &Self) -> bool {
        const SAME: f64 = 1e-9;
        self.is_spin()
            || next.is_spin()
            || crate::wrap(self.crab_angle() - next.crab_angle()).abs() > SAME
            || (self.curvature()[1] - next.curvature()[0]).abs() > SAME
    }

    /// The point at `distance` from the start.
    pub fn point_at(&self, distance: f64) -> Point {
        self.pose_at(if self.length > 0.0 { distance / self.length } else { 0.0 }).position
    }

    /// The body's pose at the end.
    pub fn end_pose(&self) -> Pose {
        self.pose_at(1.0)
    }

    /// Where it ends.
    pub fn end(&self) -> Point {
        self.end_pose().position
    }

    /// The piece between two fractions of the way.
    #[must_use]
    pub fn part(&self, from: f64, to: f64) -> Self {
        let bend = match self.bend {
            Bend::Transition { steer: [first, last], wheelbase } => {
                Bend::Transition { steer: [from, to].map(|at| first * (1.0 - at) + last * at), wheelbase }
            }
            Bend::Spin { turn, duration } => {
                Bend::Spin { turn: turn * (to - from), duration: duration * (to - from) }
            }
            constant => constant,
        };
        let Pose { position: start, heading } = self.pose_at(from);
        Self { start, heading, length: self.length * (to - from), bend, reverse: self.reverse }
    }

    /// Evenly spaced points from start to end, whose chords stray at most `tolerance` from the segment.
    pub fn points(&self, tolerance: f64) -> impl Iterator<Item = Point> + use<> {
        /// Keeps a tolerance of 0 from asking for endless points.
        const MOST_CHORDS: f64 = 65536.0;
        // A chord of length c strays c² · curvature / 8.
        let [first, last] = self.curvature();
        let needed = self.length * libm::sqrt(first.abs().max(last.abs()) / (8.0 * tolerance));
        let chords = if needed > 1.0 { needed.ceil().min(MOST_CHORDS) } else { 1.0 };
        let segment = *self;
        (0..=chords as u32).map(move |i| segment.pose_at(f64::from(i) / chords).position)
    }

    /// The length, negative in reverse.
    #[inline]
    fn travel(&self) -> f64 {
        if self.reverse { -self.length } else { self.length }
    }
}

/// The mean of tan(steer) while the steering changes evenly by `change`, from an angle with this `tangent`.
fn mean_tangent(tangent: f64, change: f64) -> f64 {
    // -ln(cos(first + change) / cos(first)), in a form that keeps its digits for a small change.
    let (sin, cos) = libm::sincos(change / 2.0);
    if change == 0.0 { tangent } else { -libm::log1p(-2.0 * sin * (sin + tangent * cos)) / change }
}

/// The places and weights of the six-point Gauss-Legendre rule, from 0 to 1.
const GAUSS: [(f64, f64); 6] = [
    (0.03376524289842403, 0.08566224618958514),
    (0.16939530676686776, 0.18038078652406936),
    (0.38069040695840156, 0.23395696728634552),
    (0.6193095930415985, 0.23395696728634552),
    (0.8306046932331322, 0.18038078652406936),
    (0.9662347571015759, 0.08566224618958514),
];

#[cfg(test)]
mod tests {
    use super::*;
    use std::f64::consts::PI;

    #[test]
    fn chords_of_a_right_turn_keep_to_the_tolerance() {
        let half_circle = Segment::arc(Point::new(0.0, 2.0), 0.0, 2.0 * PI, -0.5);
        let points: Vec<_> = half_circle.points(0.01).collect();
        assert!((points[points.len() - 1] - Point::new(0.0, -2.0)).norm() < 1e-12);
        for pair in points.windows(2) {
            let middle = (pair[0].coords + pair[1].coords) / 2.0;
            assert!((1.99..1.995).contains(&middle.norm()));
        }
    }

    #[test]
    fn a_transition_ends_where_small_steps_of_a_car_do() {
        for (steer, length, reverse) in
            [([0.0, 0.6], 1.1, false), ([1.2, -0.9], 7.0, true), ([0.3, 0.3], 2.0, false)]
        {
            let bend = Bend::Transition { steer, wheelbase: 1.2 };
            let segment = Segment { bend, reverse, ..Segment::line(Point::new(1.0, 2.0), 0.4, length) };
            let (mut pose, step) = (segment.start_pose(), segment.travel() / 1e5);
            for i in 0..100_000 {
                let turn = (steer[0] + (steer[1] - steer[0]) * (f64::from(i) + 0.5) / 1e5).tan() / 1.2 * step;
                pose = Pose {
                    position: pose.position + direction(pose.heading + turn / 2.0) * step,
                    heading: pose.heading + turn,
                };
            }
            for end in [segment.end_pose(), segment.part(0.3, 1.0).end_pose()] {
                assert!(
                    (end.position - pose.position).norm() + (end.heading - pose.heading).abs() < 1e-7,
                    "{end:?} {pose:?}"
                );
            }
        }
    }
}
