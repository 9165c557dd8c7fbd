//! A vehicle's own turns between straight lanes: a transition to a notch of its steering, an arc, and a transition back.

use grid_planner::{Bend, Pose, Segment, Stretch};
use wayfold_geom::wrap;

use crate::driver::Driver;

/// From the roomiest turn to the tightest: its radius in body lengths, and the most of it that may be transitions.
const STYLES: [(f64, f64); 3] = [(1.2, 0.6), (0.8, 0.4), (0.5, 0.15)];

/// In radians. Beyond this the wheels are nearly square to the body.
const MOST_STEER: f64 = 1.4;

/// Segments from the origin along +x. The steering is straight at both ends.
#[derive(Clone)]
pub(super) struct Curve(Vec<Segment>);

impl Curve {
    fn of(parts: impl IntoIterator<Item = Segment>) -> Self {
        Self(chained(Pose::default(), parts.into_iter().filter(|part| part.length > 1e-9)))
    }

    pub fn end(&self) -> Pose {
        self.0.last().map(Segment::end_pose).unwrap_or_default()
    }

    /// From either end of a corner to where its two lanes cross.
    pub fn setback(&self) -> f64 {
        self.end().position.y / libm::sin(self.end().heading)
    }

    pub fn placed(&self, start: Pose) -> Vec<Segment> {
        chained(start, self.0.iter().copied())
    }
}

/// Each part moved to the end of the one before.
fn chained(mut pose: Pose, parts: impl Iterator<Item = Segment>) -> Vec<Segment> {
    let place = |part: Segment| {
        let placed = Segment { start: pose.position, heading: wrap(pose.heading), ..part };
        pose = placed.end_pose();
        placed
    };
    parts.map(place).collect()
}

/// The ways to turn by an angle, the roomiest first.
pub(super) fn corners(driver: &Driver<'_>, turn: f64) -> impl Iterator<Item = Curve> {
    STYLES.into_iter().map(move |(radius, share)| corner(driver, turn, radius * driver.size(), share))
}

fn corner(driver: &Driver<'_>, turn: f64, radius: f64, share: f64) -> Curve {
    let (robot, car) = (driver.robot, driver.robot.car());
    let wheelbase = car.map_or(1.0, |car| car.wheelbase);
    let wanted =
        libm::atan(wheelbase / radius).min(car.map_or(MOST_STEER, |car| car.max_steer.min(MOST_STEER)));
    let step = car.map(|car| car.steer_step).filter(|&step| step > 0.0);
    let steer = step.map_or(wanted, |step| (wanted / step + 1e-9).floor().max(1.0) * step);
    let curvature = libm::tan(steer) / wheelbase;

    let part = |length, bend| Segment { bend, ..Segment::line(Default::default(), 0.0, length) };
    let ramp = |length, steer: [f64; 2]| {
        part(length, Bend::Transition { steer: steer.map(|it| it * turn.signum()), wheelbase })
    };
    let speed = robot.limits_on(Stretch { curvature, ..Stretch::default() })[0];
    let turn_a_metre = ramp(1.0, [0.0, steer]).heading_at(1.0).abs();
    let brisk = robot.transition_length(Stretch::transition(false, curvature, steer, wheelbase), speed);
    let length = brisk.min(share * turn.abs() / (2.0 * turn_a_metre));
    let arc = part(
        (turn.abs() - 2.0 * length * turn_a_metre) / curvature,
        Bend::Constant(curvature.copysign(turn)),
    );
    Curve::of([ramp(length, [0.0, steer]), arc, ramp(length, [steer, 0.0])])
}

/// The way onto a parallel lane that is `offset` to the left.
pub(super) fn lane_change(driver: &Driver<'_>, offset: f64) -> Curve {
    /// In radians.
    const STEEPEST: f64 = 0.7;
    let (radius, share) = STYLES[0];
    let radius = driver.size() * radius.max(driver.size() / offset.abs());
    let mut turn = STEEPEST.copysign(offset);
    loop {
        let [out, back] = [turn, -turn].map(|turn| corner(driver, turn, radius, share));
        let between = (offset - 2.0 * out.end().position.y) / libm::sin(turn);
        if between >= 0.0 {
            return Curve::of(
                [out.0, vec![Segment::line(Default::default(), 0.0, between)], back.0].concat(),
            );
        }
        turn *= 0.9;
    }
}
