//! Where one kind of vehicle can stand, and the short steps between those spots.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use grid_planner::{Bend, Point, Pose, Robot, Segment};

use super::areas::{Area, Areas, Body};
use super::stint::{Stint, duration};
use crate::driver::SAME_HEADING;
use crate::shortest::tree;

/// In milliseconds from the latest estimate. Whole numbers keep the order of claims exact.
pub(crate) type Time = i64;

/// Later than any plan, and safe to add to.
pub(crate) const FOREVER: Time = Time::MAX / 4;

/// When a vehicle that has broken down is taken to move again: in 30 years.
pub(crate) const LATER: Time = 1_000_000_000_000;

/// New plans must end by this time, so that they wait for no such vehicle.
pub(crate) const SOON: Time = LATER / 2;

pub(crate) fn millis(seconds: f64) -> Time {
    (seconds * 1000.0).ceil() as Time
}

/// A pose in which a vehicle may wait for as long as it must.
#[derive(Clone, Debug)]
pub(crate) struct Spot {
    pub pose: Pose,
    pub area: u32,
    /// The layout's node, if it is on one.
    pub node: Option<usize>,
    /// What a vehicle that passes has just driven. There is nothing if it always stops here.
    pub arrival: Option<Stint>,
    /// The steps that leave it, and those that end at it.
    pub steps: [Vec<u32>; 2],
}

/// One of the pieces that a lane is cut into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LanePiece {
    /// Its place in the layout.
    pub lane: usize,
    /// From 0.
    pub piece: usize,
    /// How many the lane has.
    pub pieces: usize,
}

/// The least that is released at a time.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub ends: [u32; 2],
    /// It holds the areas of both ends.
    pub area: u32,
    pub time: Time,
    pub stints: Arc<[Stint]>,
    pub lane: Option<LanePiece>,
}

#[derive(Clone, Debug)]
pub(crate) struct Roadmap {
    pub robot: Robot,
    pub body: Body,
    pub spots: Vec<Spot>,
    pub steps: Vec<Step>,
    /// The one vehicle that it is for, in free space.
    user: Option<usize>,
}

impl Roadmap {
    pub fn new(robot: &Robot, user: Option<usize>) -> Self {
        Self { robot: robot.clone(), body: Body::of(robot), spots: Vec::new(), steps: Vec::new(), user }
    }

    pub fn spot(&self, spot: u32) -> &Spot {
        &self.spots[spot as usize]
    }

    pub fn step(&self, step: u32) -> &Step {
        &self.steps[step as usize]
    }

    /// Whether each point of an outline is within the margin of one of the areas.
    pub fn is_within(&self, areas: &[&Area], outline: Vec<Point>) -> bool {
        /// In metres: what localisation may be off by, even for a robot with no margin.
        const LEAST: f64 = 0.02;
        outline
            .into_iter()
            .all(|point| areas.iter().any(|it| it.is_near(point, self.robot.margin.max(LEAST))))
    }

    pub fn standing(&self, areas: &mut Areas, pose: Pose) -> u32 {
        areas.add(self.body.at(pose), self.user)
    }

    pub fn swept(&self, areas: &mut Areas, ends: [u32; 2], stints: &[Stint]) -> u32 {
        let poses = ends.map(|it| self.spot(it).pose);
        // An order cannot say which way to make a half turn, so there must be room for both.
        let either_way = |it: &Stint| match it.segment.bend {
            Bend::Spin { turn, duration } if self.user.is_none() && turn.abs() > PI - SAME_HEADING => {
                Segment { bend: Bend::Spin { turn: turn + TAU.copysign(turn), duration }, ..it.segment }
            }
            _ => it.segment,
        };
        areas.add(self.body.swept(poses, stints.iter().map(either_way)), self.user)
    }

    pub fn add_spot(&mut self, pose: Pose, area: u32, node: Option<usize>, arrival: Option<Stint>) -> u32 {
        self.spots.push(Spot { pose, area, node, arrival, steps: Default::default() });
        self.spots.len() as u32 - 1
    }

    pub fn add_step(&mut self, ends: [u32; 2], area: u32, stints: Arc<[Stint]>, lane: Option<LanePiece>) {
        let [before, after] = ends.map(|it| self.spot(it).arrival);
        let time = millis(duration(&self.robot, before, &stints, after.is_none())).max(1);
        (0..2).for_each(|end| self.spots[ends[end] as usize].steps[end].push(self.steps.len() as u32));
        self.steps.push(Step { ends, area, time, stints, lane });
    }

    /// The steps that leave a spot (`end` 0) or end at it (`end` 1), each with the spot at its other end.
    pub fn around(&self, spot: u32, end: usize) -> impl Iterator<Item = (&Step, u32)> {
        self.spot(spot).steps[end].iter().map(move |&it| (self.step(it), self.step(it).ends[1 - end]))
    }

    /// For each spot, the time to the nearest of the `goals` with no other traffic; `u32::MAX` if there is no way.
    pub fn times_to(&self, goals: &[u32]) -> Arc<[u32]> {
        let before = |spot| self.around(spot as u32, 1).map(|(step, from)| (from as usize, step.time as f64));
        let search = tree(goals.iter().map(|&it| (it as usize, 0.0)), before);
        (0..self.spots.len() as u32).map(|it| search.value(it).map_or(u32::MAX, |time| time as u32)).collect()
    }
}
