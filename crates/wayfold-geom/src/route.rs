//! What a planner returns.

use crate::{Bend, Point, Segment};

/// A side of the robot, as seen along its way. Left is the side that +y is on for one who faces +x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Side {
    /// The robot turns left round an obstacle on this side.
    Left,
    /// The robot turns right round an obstacle on this side.
    Right,
}

impl Side {
    /// 1 for left and -1 for right: the sign of the curvature round an obstacle on this side.
    #[inline]
    pub fn sign(self) -> f64 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }

    /// The other side.
    #[inline]
    pub fn opposite(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }
}

/// An obstacle that a route bends round.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pass {
    /// The number of the obstacle's outline in its field. Obstacles that touch have one outline.
    pub obstacle: usize,
    /// The side of the robot that the obstacle is on.
    pub side: Side,
    /// The first corner of the obstacle that the robot touches.
    pub at: Point,
}

/// The speed and the free room at one place along a route. Between rows, the square of the speed is linear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ProfileRow {
    /// From the start of the route.
    pub distance: f64,
    /// Never negative, whatever the gear.
    pub speed: f64,
    /// From the reference point to the nearest obstacle anywhere on the left of the body's axis, up to 10 m.
    pub left: f64,
    /// The same on the right.
    pub right: f64,
}

/// A whole way from a start to a goal. It has no segments when the two are the same.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Route {
    /// Each begins where the one before ends.
    pub segments: Vec<Segment>,
    /// The obstacles that the route bends round, in order.
    pub passes: Vec<Pass>,
    /// For a robot with limits, rows at most 1 m apart from start to goal; otherwise none.
    pub profile: Vec<ProfileRow>,
    /// Whether the method that was asked for found no way on some leg, so that its fallback did.
    pub is_fallback: bool,
    /// How long a car stands on the way while its wheels turn, in seconds.
    pub steering_time: f64,
    /// How far the robot creeps at first, to leave its margin or a keep-out zone.
    pub escape: f64,
    /// Whether the profile was timed to a limit on jerk. It is `None` if that is not known, or if there is no profile.
    pub limits_jerk: Option<bool>,
}

impl Route {
    /// A route of these segments and passes.
    pub fn new(segments: Vec<Segment>, passes: Vec<Pass>) -> Self {
        Self { segments, passes, ..Self::default() }
    }

    /// How long the route takes, with its turns on the spot and its steering at rest, if it has a profile.
    pub fn duration(&self) -> Option<f64> {
        let driving =
            self.profile.array_windows().map(|[a, b]| 2.0 * (b.distance - a.distance) / (a.speed + b.speed));
        let spinning = self
            .segments
            .iter()
            .map(|s| if let Bend::Spin { duration, .. } = s.bend { duration } else { 0.0 });
        (!self.profile.is_empty())
            .then(|| driving.chain(spinning).fold(self.steering_time, |sum, time| sum + time))
    }

    /// The sum of the segments' lengths.
    pub fn length(&self) -> f64 {
        // `sum` would give -0 for an empty route.
        self.segments.iter().fold(0.0, |sum, segment| sum + segment.length)
    }

    /// Continues the route with a `leg` that starts at its end. Neither may have a profile.
    pub fn append(&mut self, leg: Self) {
        self.segments.extend(leg.segments);
        self.passes.extend(leg.passes);
        self.is_fallback |= leg.is_fallback;
    }

    /// Points from start to goal, whose chords stray at most `tolerance` from the route.
    pub fn points(&self, tolerance: f64) -> Vec<Point> {
        let mut points = Vec::new();
        for segment in &self.segments {
            // The next segment's own start is more exact than this one's computed end.
            points.pop();
            points.extend(segment.points(tolerance));
        }
        points
    }
}
