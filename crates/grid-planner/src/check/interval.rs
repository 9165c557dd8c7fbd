//! The motion from one sample to the next.

use wayfold_control::Robot;
use wayfold_geom::{Edge, Point, Pose, Vector, cross, direction, is_finite, left_of, wrap};
use wayfold_map::{Movement, SpeedZone};

use super::clearance::judge_zones;
use super::section::Section;
use super::violation::{Rule, Violation, earliest};

/// How far rounding may have moved two samples against each other, in metres, seconds and metres a second.
pub(super) const POSITION_SLACK: f64 = 1.5e-3;
pub(super) const TIME_SLACK: f64 = 1e-3;
const SPEED_SLACK: f64 = 1e-3;

/// The same for headings, in radians.
pub(super) const TURN_SLACK: f64 = 2e-3;

/// In seconds: stands for an unknown duration. It is so long that no rate can exceed its limit.
const UNTOLD_TIME: f64 = 1e6;

/// One row of a path that is known only at some places.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    /// Where the reference point is.
    pub position: Point,
    /// Which way the body faces. Unless every sample tells, all headings come from the direction of travel.
    pub heading: Option<f64>,
    /// In seconds.
    pub time: Option<f64>,
    /// Negative in reverse, or else without a sign.
    pub speed: Option<f64>,
}

/// How well the headings are known.
#[derive(Clone, Copy)]
pub(super) struct Slack {
    /// Whether they come from the direction of travel.
    pub is_derived: bool,
    /// The error that is allowed in the turn between two samples, in radians.
    pub turn: f64,
    /// The loss of margin that is allowed, for that error and for the unknown motion between samples.
    pub margin: f64,
}

/// A sample with its heading.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub index: usize,
    pub pose: Pose,
    pub time: Option<f64>,
    pub speed: Option<f64>,
    /// Whether it was inserted to hold the heading on a long straight. Such a node has no time.
    pub is_inserted: bool,
}

/// The heading changes evenly. The reference point follows an arc, or with derived headings the chord.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    from: Pose,
    pub chord: Vector,
    /// How far the direction of travel turns.
    bulge: f64,
    pub turn: f64,
    /// The length, negative in reverse.
    pub travel: f64,
    /// The move across the body's mean axis.
    pub slip: f64,
    pub duration: Option<f64>,
    /// Whether the duration comes from times, and not from speeds.
    pub is_timed: bool,
    speeds: Option<[f64; 2]>,
}

impl Interval {
    fn new(from: &Node, to: &Node, slack: Slack) -> Self {
        let (chord, turn) = (
            Edge::new(from.pose.position, to.pose.position).step(),
            wrap(to.pose.heading - from.pose.heading),
        );
        let (axis, bulge) =
            (direction(from.pose.heading + turn / 2.0), if slack.is_derived { 0.0 } else { turn });
        let length = chord.norm() / chord_share(bulge);
        let speeds = from.speed.zip(to.speed).map(|(first, last)| [first.abs(), last.abs()]);
        // Speeds alone do not tell how long the robot stood, or turned on the spot.
        let by_speed = speeds.map(|[first, last]| match first.min(last) > 0.0 {
            true => (2.0 * length / (first + last)).min(UNTOLD_TIME),
            false => UNTOLD_TIME,
        });
        let duration = from.time.zip(to.time).map(|(start, end)| end - start).or(by_speed);
        let (travel, slip) = (length.copysign(axis.dot(&chord)), cross(axis, chord));
        Self {
            from: from.pose,
            chord,
            bulge,
            turn,
            travel,
            slip,
            duration,
            is_timed: from.time.is_some(),
            speeds,
        }
    }
}

/// An arc's chord over its length.
fn chord_share(turn: f64) -> f64 {
    if turn == 0.0 { 1.0 } else { libm::sin(turn / 2.0) / (turn / 2.0) }
}

impl Movement for Interval {
    fn pose(&self, fraction: f64) -> Pose {
        let turned = direction(self.bulge * (fraction - 1.0) / 2.0);
        let scale = fraction * chord_share(self.bulge * fraction) / chord_share(self.bulge);
        let position = self.from.position + (self.chord * turned.x + left_of(self.chord) * turned.y) * scale;
        Pose { position, heading: self.from.heading + self.turn * fraction }
    }

    fn rates(&self) -> [f64; 3] {
        [self.travel.abs(), self.turn.abs(), 0.0]
    }
}

pub(super) fn check_numbers(samples: &[Sample]) -> Result<(), Violation> {
    let is_usable = |i: usize| {
        let Sample { position, heading, time, speed } = samples[i];
        let is_in_order =
            time.zip(samples[i.saturating_sub(1)].time).is_none_or(|(now, before)| now >= before);
        is_finite(position) && [heading, time, speed].into_iter().flatten().all(f64::is_finite) && is_in_order
    };
    (0..samples.len()).find(|&i| !is_usable(i)).map_or(Ok(()), |index| {
        let distance = samples[..index].array_windows().map(|[a, b]| (b.position - a.position).norm()).sum();
        let pose =
            Pose { position: samples[index].position, heading: samples[index].heading.unwrap_or_default() };
        Err(Violation { rule: Rule::Numbers, index, distance, pose, excess: None })
    })
}

/// A lone node makes one section that stands still.
pub(super) fn sections<'a>(
    robot: &Robot,
    nodes: impl Iterator<Item = &'a Node>,
    slack: Slack,
) -> Vec<Section<Interval>> {
    let mut nodes: Vec<_> = nodes.collect();
    if let [only] = nodes[..] {
        nodes.push(only);
    }
    let mut distance = 0.0;
    let section = |&[from, to]: &[&Node; 2]| {
        let motion = Interval::new(from, to, slack);
        let section = Section {
            motion,
            index: from.index,
            distance,
            length: motion.travel.abs(),
            angles: Default::default(),
        };
        distance = section.end();
        section
    };
    super::trailers::hitched(robot, nodes.array_windows().map(section).collect())
}

/// Judges the speeds that the samples state, and every speed in zones.
pub(super) fn judge_speeds(
    robot: &Robot,
    zones: &[SpeedZone],
    sections: &[Section<Interval>],
) -> Result<(), Violation> {
    /// In metres a second: how far the speed between samples may be below what they suggest.
    const MOST_DIP: f64 = 0.1;
    sections.iter().try_for_each(|section| {
        let Some(duration) = section.motion.duration else { return Ok(()) };
        let dip = (robot.max_accel * duration / 2.0).min(MOST_DIP);
        let mean = (section.length - POSITION_SLACK) / (duration + TIME_SLACK);
        let turn = (section.motion.turn.abs() - TURN_SLACK).max(0.0).copysign(section.motion.turn);
        let curvature = turn / (section.motion.travel + POSITION_SLACK.copysign(section.motion.travel));
        let spinning = robot.fastest_point(Vector::zeros(), turn / (duration + TIME_SLACK), section.angles);
        let in_zones = |speeds: [f64; 2]| {
            let swing = robot.fastest_point(Vector::x(), curvature, section.angles);
            let speeds = speeds.map(|v| match section.length > POSITION_SLACK {
                true => (v - dip).max(0.0) * swing,
                false => spinning,
            });
            judge_zones(robot, zones, section, [0.0, 1.0], speeds)
        };
        let Some([first, last]) = section.motion.speeds else { return in_zones([mean; 2]) };
        let change = ((last - first).abs() - SPEED_SLACK).max(0.0);
        let by_distance = (first + last) / (2.0 * (section.length + POSITION_SLACK));
        let accel = change
            * if section.motion.is_timed {
                by_distance.max(1.0 / (duration + TIME_SLACK))
            } else {
                by_distance
            };
        earliest([
            section.at_most(0.0, Rule::Speed, first, robot.max_speed),
            section.at_most(0.0, Rule::Accel, accel, robot.max_accel),
            judge_zones(robot, zones, section, [0.0; 2], [first; 2]),
            in_zones([first, last]),
            // If the positions show a higher speed than the samples state, that counts too.
            if mean > first.max(last) { in_zones([mean; 2]) } else { Ok(()) },
            section.at_most(1.0, Rule::Speed, last, robot.max_speed),
        ])
    })
}
