//! When a navigator planned anew, and what was wrong with its old route.
//!
//! Navigators do not say why they plan. The cause is read from the old route and what they had sensed by then.

use std::ops::RangeInclusive;

use wayfold_control::Intent;
use wayfold_geom::{Bounds, Point, Pose, heading};
use wayfold_sim::Step;

use super::trip::Trip;
use super::truth::{Truth, edges};
use crate::draw::Marker;
use crate::draw::replay::{Event, Routes};
use crate::drive::inspect::Inspect;
use crate::words::fixed;

/// In metres: about one cell of the occupancy grid, which is the error of an obstacle point in it.
const BLUR: f64 = 0.1;
/// In metres. A robot that is farther than this from its route has left it.
const OFF_ROUTE: f64 = 0.15;

pub struct Replans<'a> {
    trip: Trip<'a>,
    pub routes: Routes,
    pub events: Vec<Event>,
    causes: Vec<Cause>,
    /// The rest of the last route when it was last followed, and the intent that it served.
    last: Option<(Vec<Point>, Intent)>,
    is_dropped: bool,
    /// What the navigator has been given since its last route began.
    pub news: Option<&'static str>,
}

/// Why a route replaced the one before.
pub struct Cause {
    step: usize,
    pub words: String,
    pub place: Option<Point>,
}

impl<'a> Replans<'a> {
    pub fn new(trip: Trip<'a>) -> Self {
        Self {
            trip,
            routes: Routes::default(),
            events: Vec::new(),
            causes: Vec::new(),
            last: None,
            is_dropped: false,
            news: None,
        }
    }

    /// Call it after each of the navigator's steps.
    pub fn note(&mut self, index: usize, step: &Step, intent: Intent, navigator: &dyn Inspect) {
        let route = navigator.route();
        let is_same = |(old, _): &(Vec<Point>, Intent)| !route.is_empty() && is_end_of(old, &route);
        if let Some((old, _)) = self.last.as_mut().filter(|last| !self.is_dropped && is_same(last)) {
            *old = route;
            return;
        }
        if let Some((old, _)) = &self.last {
            self.routes.give_up(index, || old.clone());
        }
        self.is_dropped = route.is_empty();
        if route.is_empty() {
            return;
        }
        let news = self.news.take();
        let mut event =
            Event::new(Marker::NewRoute, index, step.pose.position, format!("{:.2} s: ", step.time));
        match &self.last {
            None => event.text += &format!("first route, of {} m", fixed(length(&route), 1)),
            Some((old, old_intent)) => {
                let (words, place) = match news {
                    Some(news) => (format!("it was given {news}"), None),
                    None if *old_intent == intent => self.cause_of_replan(old, step, navigator),
                    None if self.trip.source.scene.via.is_empty() => {
                        ("its goal has changed".to_owned(), None)
                    }
                    None => ("it has passed a via point".to_owned(), None),
                };
                let [new, old] = [&route, old].map(|route| fixed(length(route), 1));
                event.text +=
                    &format!("new route of {new} m, where {old} m were left of the old. Cause: {words}");
                event.causes.extend(place);
                self.causes.push(Cause { step: index, words, place });
            }
        }
        self.events.push(event);
        self.routes.begin(index, route.clone());
        self.last = Some((route, intent));
    }

    /// Of the first new route during some steps.
    pub fn cause_during(&self, steps: &RangeInclusive<usize>) -> Option<&Cause> {
        self.causes.iter().find(|cause| steps.contains(&cause.step))
    }

    /// What was wrong with the old route, in words, and the place that they refer to.
    fn cause_of_replan(
        &self,
        old: &[Point],
        step: &Step,
        navigator: &dyn Inspect,
    ) -> (String, Option<Point>) {
        let truth = Truth(self.trip);
        let in_words = |place| self.trip.source.coordinates.in_words(place);
        if let Some(place) = self.first_obstruction(old, step, navigator) {
            let what = match truth.mover_lately_at(place, step.time) {
                Some(mover) => mover,
                None if self.trip.source.scene.map.is_some() => "an unmapped obstacle".to_owned(),
                None => "an obstacle".to_owned(),
            };
            return (format!("it sensed {what} on the old route, at {}", in_words(place)), Some(place));
        }
        if let Some((mover, place)) = truth.first_crossing(old, step) {
            return (format!("{mover} crosses the old route at {}", in_words(place)), Some(place));
        }
        let off = edges(old).map(|edge| edge.distance_squared(step.pose.position)).reduce(f64::min);
        let words = match off.map(f64::sqrt) {
            _ if length(old) < self.trip.source.scene.rig.robot().footprint.reach() => {
                "the old route had ended".to_owned()
            }
            Some(off) if off > OFF_ROUTE => format!("it was {} m off the old route", fixed(off, 2)),
            _ => "it could not get on along the old route".to_owned(),
        };
        (words, None)
    }

    /// The first obstacle point in the occupancy grid that the map lacks, and that the body would hit on a route.
    fn first_obstruction(&self, route: &[Point], step: &Step, navigator: &dyn Inspect) -> Option<Point> {
        let scene = &self.trip.source.scene;
        let (body, room) = (&scene.rig.robot().footprint, scene.rig.margin() + BLUR);
        let area = Bounds::around(route.iter().copied()).grown(body.reach() + room);
        let surfaces =
            navigator.memory()?.surfaces().map(|point| step.pose.to_world(step.estimate.to_body(point)));
        let is_unmapped = |point: Point| scene.map.as_ref().is_none_or(|map| map.clearance(point) > BLUR);
        let surfaces: Vec<_> = surfaces.filter(|&point| area.contains(point) && is_unmapped(point)).collect();
        edges(route).find_map(|edge| {
            let axes = Pose { position: edge.to, heading: heading(edge.step()) }.axes();
            let gaps = surfaces.iter().map(|&point| (point, body.clearance(axes.to_body(point), room)));
            gaps.filter(|&(_, gap)| gap < room).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(point, _)| point)
        })
    }
}

/// Whether `route` is the remaining part of `old`. A route shifts a little whenever the navigator corrects its pose.
fn is_end_of(old: &[Point], route: &[Point]) -> bool {
    route.len() <= old.len() && old.iter().rev().zip(route.iter().rev()).all(|(a, b)| (a - b).norm() < BLUR)
}

fn length(line: &[Point]) -> f64 {
    edges(line).map(|edge| edge.length()).sum()
}
