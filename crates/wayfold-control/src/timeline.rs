//! Where a robot is at each moment of a route.

use alloc::vec::Vec;

use wayfold_geom::{Bend, Pose, ProfileRow, Route, Segment};

use crate::{HitchAngles, Robot, Stretch, TOWING_STEP};

/// The robot at one moment.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RobotState {
    /// Of the reference point.
    pub pose: Pose,
    /// From the start of the route.
    pub distance: f64,
    /// Negative in reverse.
    pub speed: f64,
    /// Positive to the left.
    pub curvature: f64,
    /// In radians a second.
    pub turn_rate: f64,
    /// The angle of a car's steered wheels; 0 for any other robot.
    pub steer: f64,
    /// From the body's heading to the line that `speed` is along; 0 unless the robot slides.
    pub slide: f64,
    /// Of its trailers.
    pub angles: HitchAngles,
}

impl Robot {
    /// Each segment, with the trailers' angles at its start. The trailers begin in line with the vehicle.
    pub fn hitch_angles_along<'a>(
        &self,
        segments: &'a [Segment],
    ) -> impl Iterator<Item = (&'a Segment, HitchAngles)> {
        segments.iter().scan(HitchAngles::default(), |angles, segment| {
            Some((segment, core::mem::replace(angles, self.hitch_angles_after(segment, *angles))))
        })
    }

    /// The trailers' angles at the end of a segment, given the `angles` at its start.
    pub fn hitch_angles_after(&self, segment: &Segment, angles: HitchAngles) -> HitchAngles {
        if self.trailers().is_empty() {
            return angles;
        }
        let turn = match segment.bend {
            Bend::Spin { turn, .. } => turn.abs(),
            _ => Stretch::from(segment).curvature * segment.length,
        };
        let steps = self.towing(angles, segment.length.max(turn), TOWING_STEP, |at| segment.pose_at(at));
        steps.last().map_or(angles, |[_, end]| end.angles)
    }
}

/// A part of a segment along which the square of the speed is linear.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpeedSpan {
    /// Where it begins and ends, as fractions of the segment.
    pub part: [f64; 2],
    /// The unsigned speeds at those two places.
    pub speeds: [f64; 2],
}

/// The parts of each segment between the rows of the profile. A turn on the spot has none.
pub fn speed_spans(route: &Route) -> impl Iterator<Item = (&Segment, Vec<SpeedSpan>)> {
    /// In metres. Rounding leaves such slivers where a row is at a joint.
    const SLIVER: f64 = 1e-9;
    let mut end = 0.0;
    route.segments.iter().map(move |segment| {
        let start = end;
        end += segment.length;
        let first = route.profile.partition_point(|row| row.distance <= start).saturating_sub(1);
        let rows = route.profile[first..].array_windows().take_while(|[a, _]| a.distance < end);
        let spans = rows.filter_map(|[a, b]| {
            let ends = [a.distance.max(start), b.distance.min(end)];
            let part = ends.map(|distance| (distance - start) / segment.length);
            (ends[1] - ends[0] > SLIVER)
                .then(|| SpeedSpan { part, speeds: ends.map(|at| speed_between(a, b, at)) })
        });
        (segment, spans.collect())
    })
}

fn speed_between(a: &ProfileRow, b: &ProfileRow, distance: f64) -> f64 {
    let share = (distance - a.distance) / (b.distance - a.distance);
    libm::sqrt(a.speed * a.speed * (1.0 - share) + b.speed * b.speed * share)
}

enum Action {
    Drive(SpeedSpan),
    /// Speeding up for this share of the time, and slowing down for as long.
    Spin {
        turn: f64,
        ramp: f64,
    },
    /// At rest, a car turns its wheels from this angle to that of the segment.
    Steer {
        from: f64,
    },
}

struct Phase<'a> {
    segment: &'a Segment,
    /// Along the route, to where the segment begins.
    offset: f64,
    action: Action,
    /// At its start.
    angles: HitchAngles,
    start: f64,
    duration: f64,
}

/// Where a robot is at each moment of its route: the route as a timed trajectory.
#[doc(alias = "Trajectory")]
pub struct Timeline<'a> {
    robot: Robot,
    phases: Vec<Phase<'a>>,
    /// For a route that takes no time.
    resting: Pose,
    /// Of the segments that have been added.
    length: f64,
    angles: HitchAngles,
}

impl<'a> Timeline<'a> {
    /// On a route that takes no time, the robot is at `resting`.
    pub fn new(route: &'a Route, robot: &Robot, resting: Pose) -> Self {
        let (phases, angles) = (Vec::new(), HitchAngles::default());
        let mut timeline = Self { robot: robot.clone(), phases, resting, length: 0.0, angles };
        for (segment, spans) in speed_spans(route) {
            if let Some(before) = timeline.phases.last().map(|last| last.segment) {
                let from = robot.steering_on(before)[1];
                timeline.push(segment, Action::Steer { from }, robot.pause_between(before, segment));
            }
            if let (Some(limits), Bend::Spin { turn, duration }) = (robot.spin_limits(), segment.bend) {
                let unused =
                    (1.0 - 4.0 * turn.abs() / (limits.max_turn_accel * duration * duration)).max(0.0);
                timeline.push(
                    segment,
                    Action::Spin { turn, ramp: (1.0 - libm::sqrt(unused)) / 2.0 },
                    duration,
                );
            }
            for span in spans {
                let duration =
                    2.0 * segment.length * (span.part[1] - span.part[0]) / (span.speeds[0] + span.speeds[1]);
                timeline.push(segment, Action::Drive(span), duration);
            }
            timeline.length += segment.length;
        }
        timeline
    }

    fn push(&mut self, segment: &'a Segment, action: Action, duration: f64) {
        if duration > 0.0 {
            let (offset, angles, start) = (self.length, self.angles, self.duration());
            let phase = Phase { segment, offset, action, angles, start, duration };
            self.angles = phase.at(&self.robot, 1.0).angles;
            self.phases.push(phase);
        }
    }

    /// In seconds.
    pub fn duration(&self) -> f64 {
        self.phases.last().map_or(0.0, |last| last.start + last.duration)
    }

    /// After the end, the robot rests at the goal.
    pub fn at(&self, time: f64) -> RobotState {
        match self.phases[..self.phases.partition_point(|phase| phase.start <= time)].last() {
            Some(phase) => phase.at(&self.robot, ((time - phase.start) / phase.duration).min(1.0)),
            None => RobotState::at_rest(self.resting, 0.0, self.angles),
        }
    }
}

impl RobotState {
    fn at_rest(pose: Pose, distance: f64, angles: HitchAngles) -> Self {
        Self { pose, distance, speed: 0.0, curvature: 0.0, turn_rate: 0.0, steer: 0.0, slide: 0.0, angles }
    }
}

impl Phase<'_> {
    /// After a `share` of its time.
    fn at(&self, robot: &Robot, share: f64) -> RobotState {
        let segment = self.segment;
        let moved = |from: f64, to: f64| {
            let part = segment.part(from, to);
            let (distance, angles) =
                (self.offset + to * segment.length, robot.hitch_angles_after(&part, self.angles));
            RobotState {
                steer: robot.wheel_angle(robot.steering_on(&part)[1]),
                ..RobotState::at_rest(segment.pose_at(to), distance, angles)
            }
        };
        match self.action {
            Action::Drive(SpeedSpan { part: [from, to], speeds: [first, last] }) => {
                let speed = first + (last - first) * share;
                let fraction = from + (to - from) * share * (first + speed) / (first + last);
                let (speed, curvature) =
                    (if segment.reverse { -speed } else { speed }, segment.curvature_at(fraction));
                let slide = if let Bend::Slide(angle) = segment.bend { angle } else { 0.0 };
                RobotState { speed, curvature, turn_rate: speed * curvature, slide, ..moved(from, fraction) }
            }
            Action::Spin { turn, ramp } => {
                let (done, pace) = trapezoid(share, ramp);
                RobotState { turn_rate: pace * turn / self.duration, ..moved(0.0, done) }
            }
            Action::Steer { from } => {
                let steer = from + (robot.steering_on(segment)[0] - from) * share;
                // Towards a right angle the curvature has no bound.
                let rolls = |_: &_| steer.abs() < 1.5;
                let curvature = robot.car().filter(rolls).map_or(0.0, |car| libm::tan(steer) / car.wheelbase);
                RobotState {
                    steer: robot.wheel_angle(steer),
                    curvature,
                    ..RobotState::at_rest(segment.start_pose(), self.offset, self.angles)
                }
            }
        }
    }
}

/// How much of a move from rest to rest is done after a `share` of its time, and how fast that grows.
fn trapezoid(share: f64, ramp: f64) -> (f64, f64) {
    if share > 0.5 {
        let (to_do, pace) = trapezoid(1.0 - share, ramp);
        return (1.0 - to_do, pace);
    }
    let top = 1.0 / (1.0 - ramp);
    if share < ramp {
        (top * share * share / (2.0 * ramp), top * share / ramp)
    } else {
        (top * (share - ramp / 2.0), top)
    }
}
