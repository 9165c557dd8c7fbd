//! The limits that a path of samples shows only through differences.
//!
//! Rounding swamps the differences between close samples, and samples far apart hide a short excess. So the intervals
//! are gathered into *strides* of several sizes. A stride breaks a limit only if no rounding error can explain it.

use wayfold_control::{Car, Robot};

use super::interval::{Interval, POSITION_SLACK, Slack, TIME_SLACK};
use super::section::Section;
use super::violation::{Rule, Violation, earliest};

/// A stride ends once it has gone this many metres or radians, or taken this many seconds.
const SIZES: [(f64, f64); 4] = [(0.0, 0.0), (0.25, 0.25), (0.25, f64::INFINITY), (1.0, 1.0)];

/// Intervals in succession, in one gear.
struct Stride<'a> {
    first: &'a Section<Interval>,
    last: &'a Section<Interval>,
    length: f64,
    travel: f64,
    slip: f64,
    turn: f64,
    /// How far a change of gear between two samples may have gone, out and back, unseen.
    unseen: f64,
    duration: f64,
}

fn strides<'a>(
    robot: &Robot,
    sections: &'a [Section<Interval>],
    (size, seconds): (f64, f64),
) -> Vec<Stride<'a>> {
    let mut strides: Vec<Stride> = Vec::new();
    for section in sections {
        let Interval { travel, slip, turn, duration, .. } = section.motion;
        let goes_on = |last: &Stride| {
            last.length.max(last.turn.abs()) < size && last.duration < seconds && last.travel * travel >= 0.0
        };
        if !strides.last().is_some_and(goes_on) {
            strides.push(Stride {
                first: section,
                last: section,
                length: 0.0,
                travel: 0.0,
                slip: 0.0,
                turn: 0.0,
                unseen: 0.0,
                duration: 0.0,
            });
        }
        let (last, duration) = (strides.len() - 1, duration.unwrap_or_default());
        let stride = &mut strides[last];
        stride.last = section;
        stride.length += section.length;
        stride.travel += travel;
        stride.slip += slip;
        stride.turn += turn;
        stride.unseen = stride.unseen.max(unseen(robot, section));
        stride.duration += duration;
    }
    strides
}

fn unseen(robot: &Robot, section: &Section<Interval>) -> f64 {
    /// In seconds. A longer gap between samples excuses no more unseen motion than this.
    const LONGEST_PERIOD: f64 = 0.25;
    let period = section.motion.duration.unwrap_or_default().min(LONGEST_PERIOD);
    let from_rest = robot.max_accel * period * period / 2.0;
    if section.length < from_rest { from_rest / 2.0 } else { 0.0 }
}

pub(super) fn judge_shape(
    robot: &Robot,
    sections: &[Section<Interval>],
    slack: Slack,
) -> Result<(), Violation> {
    earliest(SIZES.map(|size| {
        strides(robot, sections, size).iter().try_for_each(|stride| stride.judge_shape(robot, slack))
    }))
}

pub(super) fn judge_pace(
    robot: &Robot,
    sections: &[Section<Interval>],
    slack: Slack,
) -> Result<(), Violation> {
    if sections.iter().any(|section| section.motion.duration.is_none()) {
        return Ok(());
    }
    earliest(SIZES.into_iter().flat_map(|size| {
        let strides = strides(robot, sections, size);
        [
            strides.iter().try_for_each(|stride| stride.judge_rates(robot, slack)),
            strides
                .array_windows()
                .try_for_each(|[before, stride]| stride.judge_changes(before, robot, slack)),
            strides.array_windows().try_for_each(|three| Stride::judge_jerk(three, robot)),
        ]
    }))
}

/// The least and the most that a quotient may be.
#[derive(Clone, Copy)]
struct Bracket(f64, f64);

impl Bracket {
    fn of(over: f64, over_slack: f64, under: f64, under_slack: f64) -> Self {
        let (short, long) = ((under - under_slack).max(f64::MIN_POSITIVE), under + under_slack);
        let (low, high) = (over - over_slack, over + over_slack);
        Self((low / short).min(low / long), (high / short).max(high / long))
    }

    /// The least that two values in these ranges differ by.
    fn gap(self, other: Self) -> f64 {
        (self.0 - other.1).max(other.0 - self.1).max(0.0)
    }

    fn least(self) -> f64 {
        self.gap(Self(0.0, 0.0))
    }
}

impl Stride<'_> {
    fn judge_shape(&self, robot: &Robot, slack: Slack) -> Result<(), Violation> {
        /// The sideways slip that is allowed, as a share of the length: on a line, and at most. A turn is allowed more,
        /// since many planners give each pose the heading of the next move, which is off by half the turn.
        const DRIFT: [f64; 2] = [0.05, 0.2];
        // The violation is placed at the stride's last interval. So if one interval alone is at fault, it is reported
        // first.
        let section = self.last;
        if !slack.is_derived && !robot.is_omni() {
            let drift = (DRIFT[0] + self.turn.abs() / 2.0).min(DRIFT[1]);
            section.expect_zero(0.0, Rule::Slip, self.slip, POSITION_SLACK + drift * self.length)?;
        }
        if self.is_backwards() && !robot.may_reverse() {
            return Err(section.violation(0.0, Rule::Reverse));
        }
        let Some(car) = robot.car().filter(|_| robot.spin_limits().is_none()) else { return Ok(()) };
        match self.steering(&car, slack).least() {
            steer if steer <= car.max_steer => Ok(()),
            _ if self.length < POSITION_SLACK => Err(section.excess(0.0, Rule::HeadingJump, self.turn, 0.0)),
            _ => Err(section.excess(
                0.0,
                Rule::Lock,
                libm::atan(car.wheelbase * self.turn / self.length),
                car.max_steer,
            )),
        }
    }

    fn judge_rates(&self, robot: &Robot, slack: Slack) -> Result<(), Violation> {
        let (section, speed, turn_rate) = (self.first, self.speed().least(), self.turn_rate(slack).least());
        section.at_most(
            0.0,
            Rule::Speed,
            speed,
            robot.top_speed(self.is_backwards() && robot.may_reverse()),
        )?;
        let (limits, slowest) =
            (robot.turn_limits(), (speed - robot.max_accel * self.duration / 2.0).max(0.0));
        section.at_most(0.0, Rule::LateralAccel, slowest * turn_rate, limits.lateral_accel)?;
        // Without headings, the time that a turn on the spot takes is not known.
        if slack.is_derived {
            Ok(())
        } else {
            section.at_most(0.0, Rule::TurnRate, turn_rate, limits.turn_rate)
        }
    }

    fn judge_changes(&self, before: &Self, robot: &Robot, slack: Slack) -> Result<(), Violation> {
        let (section, apart) = (self.first, (before.duration + self.duration) / 2.0 + TIME_SLACK);
        let [first, last] = [before, self].map(|it| it.velocity(robot));
        section.at_most(0.0, Rule::Accel, first.gap(last) / apart, robot.max_accel)?;
        let is_slow = |it: &Self| it.speed().least() <= robot.max_accel * it.duration / 2.0;
        let may_have_spun = robot.spin_limits().is_some() && (is_slow(before) || is_slow(self));
        if let Some(car) = robot.car().filter(|_| before.travel * self.travel > 0.0 && !may_have_spun) {
            let apart =
                apart + before.lopsidedness(robot, &car, slack) + self.lopsidedness(robot, &car, slack);
            let change = self.steering(&car, slack).gap(before.steering(&car, slack));
            section.at_most(0.0, Rule::SteerRate, change / apart, car.steer_rate)?;
        }
        let change = if slack.is_derived { 0.0 } else { self.turn_rate(slack).gap(before.turn_rate(slack)) };
        section.at_most(0.0, Rule::TurnAccel, change / apart, robot.turn_limits().turn_accel)
    }

    /// The third divided difference of the distance is the jerk at some moment of the three strides.
    fn judge_jerk([first, middle, last]: &[Self; 3], robot: &Robot) -> Result<(), Violation> {
        let Some(jerk) = robot.max_jerk().filter(|_| middle.first.motion.is_timed) else { return Ok(()) };
        let accel = |before: &Self, after: &Self| {
            let (Bracket(a, b), Bracket(c, d)) = (before.velocity(robot), after.velocity(robot));
            let apart = (before.duration + after.duration) / 2.0;
            Bracket::of((c + d - a - b) / 2.0, (b - a + d - c) / 2.0, apart, TIME_SLACK)
        };
        let apart = (first.duration + middle.duration + last.duration) / 3.0 + TIME_SLACK;
        middle.first.at_most(0.0, Rule::Jerk, accel(first, middle).gap(accel(middle, last)) / apart, jerk)
    }

    /// The speed, negative in reverse. For a robot that slides, the sign means little and is left out.
    fn velocity(&self, robot: &Robot) -> Bracket {
        let speed @ Bracket(low, high) = self.speed();
        if robot.is_omni() { Bracket(speed.least(), high.max(-low)) } else { speed }
    }

    /// A slide at about 90° to the body does not count as backwards.
    fn is_backwards(&self) -> bool {
        self.travel < -POSITION_SLACK && self.travel.powi(2) - self.slip.powi(2) > 0.01 * self.length.powi(2)
    }

    fn speed(&self) -> Bracket {
        // An arc is not quite the way that was driven.
        let slack = POSITION_SLACK + self.length * self.turn * self.turn / 24.0;
        Bracket::of(self.travel, slack, self.duration, TIME_SLACK)
    }

    fn turn_rate(&self, slack: Slack) -> Bracket {
        Bracket::of(self.turn, slack.turn, self.duration, TIME_SLACK)
    }

    fn steering(&self, car: &Car, slack: Slack) -> Bracket {
        let turn_slack = slack.turn + self.unseen * libm::tan(car.max_steer.min(1.5)) / car.wheelbase;
        let Bracket(low, high) = Bracket::of(self.turn, turn_slack, self.length, POSITION_SLACK);
        Bracket(libm::atan(low * car.wheelbase), libm::atan(high * car.wheelbase))
    }

    /// How far in time from the middle of the stride the wheels may have had the stride's mean steering angle.
    ///
    /// The mean is that of the angle's tangent, over distance. So that moment shifts towards the faster end and towards
    /// the greater angle. The second shift is bounded by Jensen's gap, with the wheels turning as fast as they may.
    fn lopsidedness(&self, robot: &Robot, car: &Car, slack: Slack) -> f64 {
        let (Bracket(low, high), sweep) = (self.steering(car, slack), car.steer_rate * self.duration);
        let steepest = (high.max(-low) + sweep).min(car.max_steer);
        let by_speed = robot.max_accel * self.duration / (8.0 * self.speed().least());
        self.duration * (by_speed + libm::tan(steepest) * sweep / 12.0).min(0.5)
    }
}
