//! One vehicle on one site: what it can drive, where it can turn, and how fast.

use std::borrow::Cow;
use std::f64::consts::{PI, TAU};

use grid_planner::check::{MARGIN_SLACK, Rule, Sample, Violation};
use grid_planner::{
    Bend, Footprint, HitchAngles, Point, Pose, Robot, RobotSpec, Route, Segment, Site, Stretch,
};
use wayfold_geom::wrap;
use wayfold_map::layout::Rotation;

use crate::error::HasTrailers;
use crate::towing;

/// In radians: 1°. Lanes that meet within this angle need no turn, since drawn layouts are no more exact.
pub(crate) const SAME_HEADING: f64 = 0.0175;

#[derive(Clone, Copy)]
pub(crate) struct Driver<'a> {
    pub site: &'a Site,
    pub robot: &'a Robot,
}

impl<'a> Driver<'a> {
    pub fn new(site: &'a Site, robot: &'a Robot) -> Result<Self, HasTrailers> {
        let goes_only_forwards = robot.car().is_some() && !robot.may_reverse();
        (robot.trailers().is_empty() || goes_only_forwards).then_some(Self { site, robot }).ok_or(HasTrailers)
    }

    pub fn tows(&self) -> bool {
        !self.robot.trailers().is_empty()
    }

    /// The vehicle without its trailers, which [`towing`] judges.
    fn tractor(&self) -> Cow<'a, Robot> {
        let alone = self.tows().then(|| Robot::new((**self.robot).clone()).ok()).flatten();
        alone.map_or(Cow::Borrowed(self.robot), Cow::Owned)
    }

    /// A train with a wider margin. Its routes stay clear though the trailers do not start just as the planner takes them to.
    pub fn widened_train(&self) -> Option<Robot> {
        let margin = self.tows().then_some(self.robot.margin + 4.0 * towing::ALLOWANCE)?;
        let tractor = Robot::new(RobotSpec { margin, ..(**self.robot).clone() }).ok()?;
        self.robot.trailers().iter().cloned().try_fold(tractor, Robot::with_trailer).ok()
    }

    pub fn fits(&self, pose: Pose) -> bool {
        self.site.field.fits(&self.robot.footprint, pose, (self.robot.margin - MARGIN_SLACK).max(0.0))
    }

    /// Sweeps the body along exact segments, and judges their shape.
    pub fn check(&self, segments: &[Segment]) -> Result<(), Violation> {
        let own = |segment: &Segment| match segment.bend {
            Bend::Spin { turn, .. } => self.spin(segment.start_pose(), turn),
            _ => *segment,
        };
        self.site
            .check_route(&self.tractor(), &Route::new(segments.iter().map(own).collect(), Vec::new()))?;
        segments.first().map_or(Ok(()), |first| self.check_start(first.start_pose()))
    }

    /// The same for arcs that follow a drawn curve, whose steering need not be at notches.
    pub fn check_sampled(&self, arcs: &[Segment]) -> Result<(), Violation> {
        let poses = arcs.iter().map(Segment::start_pose).chain(arcs.last().map(Segment::end_pose));
        let sample =
            |Pose { position, heading }| Sample { position, heading: Some(heading), time: None, speed: None };
        self.site.check_samples(&self.tractor(), &poses.map(sample).collect::<Vec<_>>())?;
        arcs.first().map_or(Ok(()), |first| self.check_start(first.start_pose()))
    }

    /// A route may start within its margin, but a lane may not.
    fn check_start(&self, pose: Pose) -> Result<(), Violation> {
        if self.fits(pose) { Ok(()) } else { Err(Violation::at_start(Rule::Margin, pose)) }
    }

    pub fn drives(&self, segments: &[Segment]) -> bool {
        self.check(segments).is_ok() && self.trailers_follow(segments)
    }

    /// Whether trailers get round the bends between two straights. That proves nothing yet, but picks curves that suit them.
    fn trailers_follow(&self, segments: &[Segment]) -> bool {
        if !self.tows() || segments.iter().all(|it| it.curvature() == [0.0; 2]) {
            return true;
        }
        let end = segments[segments.len() - 1].end_pose();
        let axles = self.robot.trailers().iter().map(|it| it.length - it.hitch).sum::<f64>();
        let whole = [segments, &[Segment::line(end.position, end.heading, axles.max(0.0) / 2.0)]].concat();
        towing::tow(&self.site.field, self.robot, &whole, HitchAngles::default(), towing::ALLOWANCE).is_ok()
    }

    pub fn spin(&self, from: Pose, turn: f64) -> Segment {
        let duration = self.robot.spin_limits().map_or(0.0, |limits| limits.spin_duration(turn));
        Segment { bend: Bend::Spin { turn, duration }, ..Segment::line(from.position, from.heading, 0.0) }
    }

    pub fn can_spin(&self) -> bool {
        self.robot.spin_limits().is_some()
    }

    /// Whether it has room for any turn on the spot.
    pub fn spins_freely_at(&self, place: Point) -> bool {
        self.can_spin()
            && self.site.field.clearance(place) >= self.robot.footprint.reach() + self.robot.margin
    }

    /// The turn on the spot from a pose to a heading: 0 if none is needed, and nothing if none is allowed.
    pub fn turn(&self, from: Pose, to: f64, rotation: Rotation) -> Option<Result<f64, Violation>> {
        if wrap(to - from.heading).abs() <= SAME_HEADING {
            return Some(Ok(0.0));
        }
        let turn = rotation.turn(from.heading, to).filter(|_| self.can_spin())?;
        if self.spins_freely_at(from.position) {
            return Some(Ok(turn));
        }
        // Near a half turn, a vehicle that may choose can go either way.
        let is_in_doubt = rotation == Rotation::Both && turn.abs() > PI - SAME_HEADING;
        let mut ways = [turn].into_iter().chain(is_in_doubt.then(|| turn - TAU.copysign(turn)));
        Some(ways.try_for_each(|way| self.check(&[self.spin(from, way)])).map(|()| turn))
    }

    /// The lowest limit of the speed zones that the body enters, or that a trailer can reach.
    pub fn zone_limit(&self, segments: &[Segment]) -> Option<f64> {
        let train = self.tows().then(|| Footprint::disc(self.robot.train_reach()).ok()).flatten();
        let body = train.as_ref().unwrap_or(&self.robot.footprint);
        let entered = self.site.speed_zones.iter().filter(|zone| {
            segments.iter().any(|it| {
                !zone.area.fits(body, it.start_pose(), 0.0) || !zone.area.sweeps_clear(body, it, 0.0)
            })
        });
        entered.map(|zone| zone.limit.speed(self.robot.max_speed)).reduce(f64::min)
    }

    /// A speed that is safe to hold all along the segments, in their gear, their bends and their zones.
    pub fn safe_speed(&self, segments: &[Segment]) -> f64 {
        let on = |segment| {
            self.robot.limits_on(Stretch { steering: 0.0, sharpness: 0.0, ..Stretch::from(segment) })[0]
        };
        segments.iter().map(on).chain(self.zone_limit(segments)).fold(self.robot.max_speed, f64::min)
    }

    /// The rate of a turn on the spot at either place, if a speed zone lowers it.
    pub fn turn_rate_limit(&self, places: [Point; 2]) -> Option<f64> {
        let (most, reach) = (self.robot.spin_limits()?.max_turn_rate, self.robot.footprint.reach());
        let near = self
            .site
            .speed_zones
            .iter()
            .filter(|zone| places.iter().any(|&it| zone.area.clearance(it) < reach));
        near.map(|zone| zone.limit.speed(self.robot.max_speed) / reach)
            .filter(|&rate| rate < most)
            .reduce(f64::min)
    }

    /// The body's longer side: the scale of all distances in a layout.
    pub fn size(&self) -> f64 {
        /// In metres. It bounds the work for a body that is nearly a point.
        const LEAST: f64 = 0.2;
        self.robot.footprint.bounds().span().max(LEAST)
    }

    /// How far the body or a trailer reaches to either side of a straight lane.
    pub fn half_width(&self) -> f64 {
        let bodies = self.robot.bodies(Pose::default(), HitchAngles::default()).map(|it| it.0.bounds());
        bodies.map(|body| body.max.y.max(-body.min.y)).fold(0.0, f64::max)
    }
}
