//! When the arm's planner changed its path, and what was wrong with the old one. A path is drawn as the path of the tip.

use arm_planner::{Joints, Planner, Reason};
use wayfold_geom::Point;

use super::Reach;
use super::events::{event, nearest_mover};
use crate::draw::Marker;
use crate::draw::replay::{Event, Routes};
use crate::words::{fixed, mover_name};

/// In radians: the spacing at which a path is sampled.
const SPACING: f64 = 2_f64.to_radians();
/// In radians. The planner trims its path all the time, so only one that strays from the old by this much is new.
const NEW: f64 = 15_f64.to_radians();
/// How many postures of a path are compared with the old one.
const COMPARED: usize = 16;

pub struct Plans<'a> {
    reach: &'a Reach<'a>,
    pub routes: Routes,
    pub events: Vec<Event>,
    /// The last path that was new, and when.
    last: Option<(Vec<Joints>, usize)>,
    is_dropped: bool,
}

impl<'a> Plans<'a> {
    pub fn new(reach: &'a Reach<'a>) -> Self {
        Self { reach, routes: Routes::default(), events: Vec::new(), last: None, is_dropped: false }
    }

    /// Call it after each of the planner's steps.
    pub fn note(&mut self, iteration: usize, planner: &Planner) {
        let (step, corners) = (&self.reach.episode.steps[iteration], planner.path());
        let left = self.last.as_ref().map(|(old, since)| (ahead_of(&step.angles, old), *since));
        if corners.is_empty() || step.reason == Some(Reason::Unreachable) {
            self.routes.give_up(iteration, || tips(self.reach, left.map_or(&[], |(left, _)| left)));
            self.is_dropped = true;
            return;
        }
        let path = filled_in(step.angles, &corners);
        let is_as_before =
            !self.is_dropped && self.last.as_ref().is_some_and(|(old, _)| keeps_to(&path, old));
        // While it searches, a path that it has found is still to be checked.
        if is_as_before || step.reason == Some(Reason::Searching) {
            return;
        }
        let (words, place) = match left {
            None => ("first path".to_owned(), None),
            Some((left, since)) => {
                self.routes.give_up(iteration, || tips(self.reach, left));
                let (cause, place) = self.fault_of(left, since, iteration, planner);
                (format!("new path. Cause: {cause}"), place)
            }
        };
        let event = event(self.reach, Marker::NewRoute, iteration, &words);
        self.events.push(Event { causes: Vec::from_iter(place), ..event });
        self.routes.begin(iteration, tips(self.reach, &path));
        (self.last, self.is_dropped) = (Some((path, iteration)), false);
    }

    /// Why the path changed, in words, and the place of the cause.
    fn fault_of(
        &self,
        old: &[Joints],
        since: usize,
        now: usize,
        planner: &Planner,
    ) -> (String, Option<Point>) {
        let arm = &self.reach.task.scene.arm;
        let nearest_surface = |angles: &Joints| {
            let posture = arm.posture(angles);
            planner
                .surfaces()
                .iter()
                .map(|&point| (point, posture.gap(point)))
                .min_by(|a, b| a.1.total_cmp(&b.1))
        };
        let surfaces: Vec<_> = old.iter().filter_map(nearest_surface).collect();
        let within = |room: f64| surfaces.iter().find(|&&(_, gap)| gap < room).map(|&(point, _)| point);
        let sensed = |where_, at: Point| {
            (
                format!(
                    "it sensed something {where_} the old path, at {},{}",
                    fixed(at.x, 3),
                    fixed(at.y, 3)
                ),
                Some(at),
            )
        };
        let has_been =
            |reason| self.reach.episode.steps[since..=now].iter().any(|it| it.reason == Some(reason));
        if let Some(at) = within(0.0) {
            sensed("on", at)
        } else if let Some((index, at, _)) =
            nearest_mover(self.reach, now).filter(|_| has_been(Reason::Yielding))
        {
            (format!("it gives way to movers. Nearest: {}", mover_name(index)), Some(at))
        } else if let Some(at) = within(arm.sensor_range()) {
            sensed("near", at)
        } else if has_been(Reason::Limited) {
            ("the guard held it up on the old path".to_owned(), None)
        } else {
            ("the search found a better path, with nothing sensed on the old one".to_owned(), None)
        }
    }
}

fn tips(reach: &Reach<'_>, path: &[Joints]) -> Vec<Point> {
    path.iter().map(|angles| reach.task.scene.arm.tip(angles)).collect()
}

/// A path from its posture that is nearest to these angles.
fn ahead_of<'a>(angles: &Joints, path: &'a [Joints]) -> &'a [Joints] {
    let off = |index: &usize| (path[*index] - angles).norm_squared();
    &path[(0..path.len()).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or(0)..]
}

fn keeps_to(path: &[Joints], old: &[Joints]) -> bool {
    let mut compared = path.iter().rev().step_by(path.len().div_ceil(COMPARED));
    compared.all(|posture| old.iter().any(|near| (near - posture).amax() < NEW))
}

fn filled_in(start: Joints, corners: &[Joints]) -> Vec<Joints> {
    let mut path = vec![start];
    for to in corners {
        let from = path[path.len() - 1];
        let parts = ((to - from).amax() / SPACING).ceil();
        path.extend((1..=parts as u32).map(|part| from.lerp(to, f64::from(part) / parts)));
    }
    path
}
