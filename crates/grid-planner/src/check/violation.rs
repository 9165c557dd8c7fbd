//! What a route does wrong, and where.

use std::fmt;

use wayfold_geom::Pose;

/// The first place where a route breaks a rule. It reads as a clause that says what is wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Violation {
    /// What is broken.
    pub rule: Rule,
    /// The segment that it is on, or the sample that it is at or after, counted from 0.
    pub index: usize,
    /// Along the route from its start.
    pub distance: f64,
    /// The body's pose there.
    pub pose: Pose,
    /// What was found and what is allowed, in metres, radians and seconds, if the rule is about a number.
    pub excess: Option<[f64; 2]>,
}

impl Violation {
    /// A rule that is broken where a route starts.
    pub fn at_start(rule: Rule, pose: Pose) -> Self {
        Self { rule, index: 0, distance: 0.0, pose, excess: None }
    }
}

/// What a route must keep to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Every number is finite, no length is negative, and time does not run backwards.
    Numbers,
    /// The body touches nothing.
    Collision,
    /// The body keeps its margin.
    Margin,
    /// Each segment begins where the one before ends.
    Gap,
    /// The heading is continuous, and a car does not turn on the spot.
    HeadingJump,
    /// A car's steering jumps only at a change of gear.
    SteeringJump,
    /// A differential robot's curvature jumps only at rest.
    CurvatureJump,
    /// The reference point moves along the body's axis.
    Slip,
    /// A car steers no further than its lock, the greatest steering angle.
    Lock,
    /// A car's steering is at a notch, a whole multiple of its steering step, at both ends of each segment.
    Series,
    /// Only a robot that may reverse does.
    Reverse,
    /// The profile's rows rise from 0 to the length, at most 1 m apart, with no two at rest in succession.
    Profile,
    /// The robot is at rest at the ends, at changes of gear and at turns on the spot.
    Rest,
    /// The top speed.
    Speed,
    /// The limit of each zone that any body is in, on the fastest point.
    SpeedZone,
    /// The acceleration along the way.
    Accel,
    /// A car's sideways acceleration.
    LateralAccel,
    /// How fast a car's wheels are turned.
    SteerRate,
    /// How fast a differential robot turns.
    TurnRate,
    /// How fast its rate of turn changes.
    TurnAccel,
    /// In a one-way zone the reference point travels within 90° of the zone's direction.
    OneWay,
    /// How far a trailer turns against the body ahead of it.
    HitchAngle,
    /// A trailer touches nothing, and keeps the margin.
    Trailer,
    /// How fast the acceleration along the way changes.
    Jerk,
}

impl Rule {
    /// The word that files use.
    pub fn as_str(self) -> &'static str {
        self.words().0
    }

    /// The word, the clause and the unit.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Numbers => ("numbers", "a number is not finite, or a length or a time runs backwards", ""),
            Self::Collision => ("collision", "the body hits an obstacle", ""),
            Self::Margin => ("margin", "the body comes nearer to an obstacle than its margin", ""),
            Self::Gap => ("gap", "the route has a gap of", " m"),
            Self::HeadingJump => ("heading_jump", "the heading jumps by", "°"),
            Self::SteeringJump => ("steering_jump", "without a change of gear, the steering jumps by", "°"),
            Self::CurvatureJump => ("curvature_jump", "while the robot moves, the curvature jumps by", " /m"),
            Self::Slip => ("slip", "the body slips sideways by", " m"),
            Self::Lock => ("lock", "the steering angle is", "°"),
            Self::Series => ("series", "the steering misses a notch of the series by", "°"),
            Self::Reverse => ("reverse", "the robot reverses, which it may not", ""),
            Self::Profile => ("profile", "the profile does not go on from here in steps of up to 1 m", ""),
            Self::Rest => ("rest", "the robot must be at rest, but its speed is", " m/s"),
            Self::Speed => ("speed", "the speed is", " m/s"),
            Self::SpeedZone => ("speed_zone", "in a speed zone, the speed of the fastest point is", " m/s"),
            Self::Accel => ("accel", "the acceleration is", " m/s²"),
            Self::Jerk => ("jerk", "the jerk is", " m/s³"),
            Self::LateralAccel => ("lateral_accel", "the sideways acceleration is", " m/s²"),
            Self::SteerRate => ("steer_rate", "the steering rate is", "°/s"),
            Self::TurnRate => ("turn_rate", "the turn rate is", "°/s"),
            Self::OneWay => ("one_way", "the robot goes against a one-way zone", ""),
            Self::HitchAngle => ("hitch_angle", "a trailer's angle is", "°"),
            Self::Trailer => ("trailer", "a trailer comes nearer to an obstacle than the margin", ""),
            Self::TurnAccel => ("turn_accel", "the turn acceleration is", "°/s²"),
        }
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (_, clause, unit) = self.rule.words();
        let shown =
            |value: f64| (if unit.starts_with('°') { value.to_degrees() } else { value } * 1e4).round() / 1e4;
        match self.excess {
            None => write!(formatter, "{clause}"),
            Some([found, 0.0]) => write!(formatter, "{clause} {}{unit}", shown(found)),
            Some([found, limit]) => {
                write!(formatter, "{clause} {}{unit}; the limit is {}{unit}", shown(found), shown(limit))
            }
        }
    }
}

impl std::error::Error for Violation {}

/// Of violations at one place, the one that is listed first.
pub(super) fn earliest(verdicts: impl IntoIterator<Item = Result<(), Violation>>) -> Result<(), Violation> {
    let violations = verdicts.into_iter().filter_map(Result::err);
    violations.min_by(|a, b| a.distance.total_cmp(&b.distance)).map_or(Ok(()), Err)
}
