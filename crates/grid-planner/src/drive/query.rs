//! One query, from its stops to the finished route.

use std::f64::consts::{PI, TAU};

use wayfold_control::HitchAngles;
use wayfold_geom::{Edge, Pass, Pose, Route, Segment, Side, direction, heading, wrap};
use wayfold_map::{MAX_SPAN, NearWalls, SWEEP_TOLERANCE};

use super::budget::Budget;
use super::checker::Checker;
use super::connect::{Node, PartialPath};
use super::context::Context;
use super::discs::Discs;
use super::escape::Exit;
use super::leg::Leg;
use super::path::{Path, Piece};
use super::trip::{Docking, Stop};
use crate::PlanError;

/// The room beyond the margin that lines and arcs leave for the transitions, as a share of the body's width: for the
/// vehicle, and for trailers.
const SLACK: [f64; 2] = [0.004, 0.02];

/// In metres: a route ends this near to where it should.
const ARRIVED: f64 = 1e-4;

pub(super) struct Query<'a> {
    pub context: &'a Context,
    pub discs: &'a Discs,
    pub stops: Vec<Stop>,
    pub docking: Docking,
    pub budget: Budget,
}

/// The poses to choose from at each stop.
#[derive(Clone)]
struct Choices {
    /// Where the body is after any straight departure, and before any straight approach. Each has the cost of choosing it.
    poses: Vec<Vec<(Pose, f64)>>,
    /// The straight departure and approach, negative in reverse.
    straights: [f64; 2],
    /// Whether any heading will do at each stop.
    is_free: Vec<bool>,
}

/// A path without transitions, and the guides that it followed.
type Sketch = (Path, Vec<Route>);

impl Query<'_> {
    pub async fn answer(self) -> Result<Route, PlanError> {
        self.check_range()?;
        if self.stops.is_empty() {
            return Ok(Route::default());
        }
        self.budget.step().await;
        let (exit, choices) = self.choices()?;
        let mut checker = self.checker(&choices, exit.angles);
        let choices = self.with_room(&mut checker, choices);
        let (mut driven, mut failed_leg) = (None, 0);
        // A path that cannot be given its transitions is rare. The search then finds another.
        for may_follow in [true, false] {
            let sketch = match self.sketch(&mut checker, &choices, exit.angles, may_follow).await {
                Ok(sketch) => Some(sketch),
                Err(leg) => {
                    failed_leg = leg;
                    self.sketch_backwards(&mut checker, &choices).await
                }
            };
            let Some((path, guides)) = sketch else { break };
            let segments = checker.add_transitions(&path, exit.angles, !exit.segments.is_empty()).await;
            driven = segments
                .filter(|segments| self.arrives(path.start, segments))
                .map(|segments| (path.start, segments, guides));
            if driven.is_some() {
                break;
            }
        }
        let (start, segments, guides) =
            driven.or_else(|| self.taut(&choices)).ok_or_else(|| self.failure(failed_leg))?;
        self.budget.step().await;
        let start = exit.segments.first().map_or(start, Segment::start_pose);
        let mut route = Route::new(exit.segments, Vec::new());
        route.escape = route.length();
        for Route { passes, is_fallback, .. } in guides {
            route.passes.extend(passes.into_iter().filter(|pass| is_passed(pass, &segments)));
            route.is_fallback |= is_fallback;
        }
        route.segments.extend(segments);
        self.context.time(start, &mut route, &[]);
        Ok(route)
    }

    fn check_range(&self) -> Result<(), PlanError> {
        // A field with no obstacles has no bounds, but a profile has a row for every metre.
        let is_on_map = |stop: &Stop| {
            self.context.site.field.covers(stop.position)
                && stop.heading.is_none_or(f64::is_finite)
                && (stop.position - self.stops[0].position).norm() <= 2.0 * MAX_SPAN
        };
        let outside = self.stops.iter().position(|stop| !is_on_map(stop));
        outside.map_or(Ok(()), |stop| Err(PlanError::OutsideMap { stop, at: self.stops[stop].position }))
    }

    /// The poses that planning starts from. If the start is inside the margin, they follow the exit that is returned
    /// too.
    pub fn departure(&self, stop: usize) -> Option<(Exit, Vec<Pose>)> {
        let (context, depart) = (self.context, self.docking.depart);
        let poses = context.poses_at(&self.stops[stop], true);
        if !poses.is_empty() {
            return Some((Exit::default(), poses));
        }
        let mut exits = context.exits(context.roomiest(&self.stops[stop]).0);
        let departs = |exit: &Exit| matches!(exit.segments[..], [line] if line.reverse == (depart < 0.0));
        exits.retain(|exit| depart == 0.0 || departs(exit));
        // From a gap that is too narrow for the margin, the shortest way out may be on the wrong side.
        let goals = self.stops.get(stop + 1).map_or(Vec::new(), |next| context.poses_at(next, false));
        let leads_on = exits.iter().position(|exit| self.discs.connects([exit.end], &goals));
        let exit = exits.into_iter().nth(leads_on.unwrap_or(0))?;
        let end = exit.end;
        Some((exit, vec![end]))
    }

    fn choices(&self) -> Result<(Exit, Choices), PlanError> {
        let (context, last, Docking { depart, approach, .. }) =
            (self.context, self.stops.len() - 1, self.docking);
        let blocked = |stop: usize| PlanError::Blocked {
            stop,
            at: self.stops[stop].position,
            obstruction: context.obstruction(&self.stops[stop], stop == 0),
        };
        let (exit, starts) = self.departure(0).ok_or_else(|| blocked(0))?;
        let mut poses = vec![starts.into_iter().map(|pose| (pose, 0.0)).collect::<Vec<_>>()];
        for stop in 1..=last {
            let mut here: Vec<_> = self
                .likely_poses(stop)
                .chain(context.poses_at(&self.stops[stop], false))
                .map(|pose| (pose, 0.0))
                .collect();
            here.extend(self.tolerated(poses[stop - 1][0].0).into_iter().filter(|_| stop == last));
            poses.push(Some(here).filter(|here| !here.is_empty()).ok_or_else(|| blocked(stop))?);
        }
        let escaped: f64 = exit.segments.iter().map(|segment| segment.length).sum();
        let depart = if escaped > 0.0 { (depart.abs() - escaped).max(0.0).copysign(depart) } else { depart };
        let straights = if last == 0 { [0.0; 2] } else { [depart, approach] };
        for (stop, travel, outwards) in
            [(0, straights[0], 1.0), (last, straights[1], -1.0)].into_iter().filter(|it| it.1 != 0.0)
        {
            let is_allowed =
                (travel > 0.0 || context.vehicle.robot.may_reverse()) && travel.abs() <= MAX_SPAN;
            poses[stop].retain_mut(|(pose, _)| {
                let (end, robot) = (
                    std::mem::replace(pose, pose.then(&Pose::new(outwards * travel, 0.0, 0.0))),
                    &context.vehicle.robot,
                );
                let line = context.vehicle.segment(if stop == 0 { end } else { *pose }, Piece::line(travel));
                is_allowed
                    && context.fits(*pose)
                    && context.site.field.sweeps_clear(&robot.footprint, &line, robot.margin)
                    && context.goes_the_right_way(&line, 1e-6)
            });
            if poses[stop].is_empty() {
                return Err(PlanError::NoStraight { stop, travel });
            }
        }
        let mut is_free: Vec<_> = self.stops.iter().map(|stop| stop.heading.is_none()).collect();
        is_free[0] &= exit.segments.is_empty() && straights[0] == 0.0;
        is_free[last] &= straights[1] == 0.0;
        Ok((exit, Choices { poses, straights, is_free }))
    }

    /// Where a heading is free: those of a circle through the stop and its neighbours, and of the chord between those.
    fn likely_poses(&self, stop: usize) -> impl Iterator<Item = Pose> {
        let (before, here) = (self.stops[stop - 1], self.stops[stop]);
        let arriving = heading(here.position - before.position);
        let mut headings: Vec<_> = before
            .heading
            .map(|first| arriving + wrap(arriving - first.rem_euclid(TAU)))
            .into_iter()
            .collect();
        if let Some(next) = self.stops.get(stop + 1) {
            let [chord, leaving] = [before, here].map(|from| heading(next.position - from.position));
            headings.extend([chord, arriving + wrap(leaving - chord), leaving]);
            headings.extend(next.heading.map(|last| leaving + wrap(leaving - last.rem_euclid(TAU))));
        }
        let poses = headings.into_iter().map(move |heading| Pose { position: here.position, heading });
        poses.filter(move |&pose| here.heading.is_none() && self.context.fits(pose))
    }

    /// Other poses within the goal's tolerance, each with a cost, so that the goal itself is preferred.
    fn tolerated(&self, from: Pose) -> Vec<(Pose, f64)> {
        /// In seconds, at the edge of the tolerance.
        const COST: f64 = 1.0;
        let (goal, Docking { tolerance, heading_tolerance, .. }) =
            (self.stops[self.stops.len() - 1], self.docking);
        if !(tolerance > 0.0 || heading_tolerance > 0.0) {
            return Vec::new();
        }
        let [reach, turn] = [tolerance.min(MAX_SPAN), heading_tolerance.min(PI)].map(|it| 0.99 * it.max(0.0));
        let ahead = goal.heading.map_or(heading(goal.position - from.position), |it| heading(direction(it)));
        let around = (0..8).map(|i| goal.position + direction(ahead + f64::from(i) * TAU / 8.0) * reach);
        let places = [goal.position].into_iter().chain(around.filter(|_| reach > 0.0));
        let turns = [0.0, turn, -turn].into_iter().take(if turn > 0.0 { 3 } else { 1 });
        let poses = places
            .flat_map(|position| turns.clone().map(move |turn| Pose { position, heading: ahead + turn }));
        // Where it stands, or straight on from there, it needs no turn at all.
        let straight_on = from.then(&Pose::new(from.to_body(goal.position).x, 0.0, 0.0));
        let is_near = |pose: &Pose| {
            (pose.position - goal.position).norm() <= tolerance.max(0.0)
                && (goal.heading.is_none() || wrap(pose.heading - ahead).abs() <= heading_tolerance.max(0.0))
        };
        let plain = [from, straight_on].into_iter().filter(is_near).map(|pose| (pose, 0.0));
        plain
            .chain(poses.skip(1).map(|pose| (pose, COST)))
            .filter(|&(pose, _)| self.context.fits(pose))
            .collect()
    }

    /// The query's collision checker. Its margins have room for the transitions, but no more than the stops allow.
    fn checker(&self, choices: &Choices, angles: HitchAngles) -> Checker<'_> {
        let (context, robot) = (self.context, &self.context.vehicle.robot);
        let [slack, behind] = SLACK.map(|share| share * robot.footprint.bounds().size().y);
        let margin = robot.margin.max(2.0 * SWEEP_TOLERANCE);
        let clearance = |&(pose, _): &(Pose, f64)| {
            context.site.field.body_gap(&robot.footprint, pose, margin + 2.0 * slack)
        };
        let tightest = choices
            .poses
            .iter()
            .map(|poses| poses.iter().map(clearance).fold(0.0, f64::max))
            .fold(f64::MAX, f64::min);
        let room =
            choices.poses[0].iter().map(|&(pose, _)| context.trailer_room(pose, angles)).fold(0.0, f64::max);
        let margins =
            [((margin + tightest) / 2.0).min(tightest - 1e-8), robot.margin + behind.min(room / 2.0)];
        Checker { context, budget: self.budget.clone(), margins, walls: NearWalls::default() }
    }

    fn with_room(&self, checker: &mut Checker<'_>, mut choices: Choices) -> Choices {
        choices
            .poses
            .iter_mut()
            .filter(|poses| poses.len() > 1)
            .for_each(|poses| poses.retain(|&(pose, _)| checker.fits(pose)));
        choices
    }

    /// The path through all the stops, or the leg that has none. Each leg sets off from all the good ends of the last.
    async fn sketch<'a>(
        &'a self,
        checker: &mut Checker<'a>,
        choices: &Choices,
        angles: HitchAngles,
        may_follow: bool,
    ) -> Result<Sketch, usize> {
        let (vehicle, last) = (&self.context.vehicle, choices.poses.len() - 1);
        let [depart, approach] = choices.straights.map(Piece::line);
        let start = |&(pose, cost): &(Pose, f64)| {
            let rest =
                PartialPath { cost, ..PartialPath::new(vehicle.after(pose, depart.reversed()), angles) };
            let angles = checker.keeps_rules(rest.end, angles, &[depart])?;
            Some(rest.extended(vehicle, &[depart], pose, (angles, Default::default())))
        };
        let (mut partials, mut guides): (Vec<_>, _) =
            (choices.poses[0].iter().filter_map(start).collect(), Vec::new());
        for stop in 1..=last {
            partials.first().ok_or(stop - 1)?;
            partials.iter_mut().for_each(|partial| partial.path.pin());
            let goal = |&(pose, cost): &(Pose, f64)| {
                let onward = Some(approach).filter(|line| stop == last && line.length() > 0.0);
                Node { is_last: stop == last, ..Node::new(pose, onward, cost) }
            };
            // A poor heading at a via point can cost a whole loop on the next leg.
            let spread = if stop == last {
                0.0
            } else {
                8.0 * vehicle.scale * vehicle.cost_per_metre(false) + 2.0 * vehicle.stop_cost()
            };
            let (goals, is_free) = (
                choices.poses[stop].iter().map(goal).collect(),
                [stop == 1 && choices.is_free[0], choices.is_free[stop]],
            );
            let mut leg = Leg {
                checker,
                discs: self.discs,
                starts: partials,
                goals,
                is_free,
                spread,
                guide: Route::default(),
            };
            partials = leg.plan(may_follow).await.into_iter().map(|(_, partial)| partial).collect();
            guides.push(leg.guide);
        }
        let mut path = partials.into_iter().next().ok_or(last.saturating_sub(1))?.path;
        path.pin();
        path.push(approach);
        Ok((path, guides))
    }

    /// A robot that may reverse can drive any path from its other end. So a route one way means a route the other way.
    async fn sketch_backwards<'a>(&'a self, checker: &mut Checker<'a>, choices: &Choices) -> Option<Sketch> {
        let vehicle = &self.context.vehicle;
        if !vehicle.robot.may_reverse() || vehicle.has_trailers() || !self.context.site.one_way.is_empty() {
            return None;
        }
        let mut mirrored =
            Choices { straights: [-choices.straights[1], -choices.straights[0]], ..choices.clone() };
        mirrored.poses.reverse();
        mirrored.is_free.reverse();
        let (path, _) = self.sketch(checker, &mirrored, HitchAngles::default(), true).await.ok()?;
        let start = path.pieces.iter().fold(path.start, |pose, &piece| vehicle.after(pose, piece));
        let pins = path.pins.iter().rev().map(|pin| path.pieces.len() - pin).collect();
        Some((
            Path { start, pins, pieces: path.pieces.into_iter().rev().map(Piece::reversed).collect() },
            Vec::new(),
        ))
    }

    fn arrives(&self, start: Pose, segments: &[Segment]) -> bool {
        let (end, goal) =
            (segments.last().map_or(start.position, Segment::end), self.stops[self.stops.len() - 1]);
        self.stops.len() == 1 || (end - goal.position).norm() < ARRIVED + self.docking.tolerance.max(0.0)
    }

    /// A round robot that turns on the spot can follow the taut route itself, however narrow, if it stops at each bend.
    fn taut(&self, choices: &Choices) -> Option<(Pose, Vec<Segment>, Vec<Route>)> {
        let vehicle = &self.context.vehicle;
        let is_round = vehicle.robot.car().is_none()
            && vehicle.robot.footprint.radius() > 0.0
            && !vehicle.has_trailers();
        let (poses, [depart, approach]) = (
            choices.poses.iter().map(|poses| poses[0].0).collect::<Vec<_>>(),
            choices.straights.map(Piece::line),
        );
        let start = is_round.then(|| vehicle.after(poses[0], depart.reversed()))?;
        let (mut segments, mut guides) = (vec![vehicle.segment(start, depart)], Vec::new());
        let spin =
            |from: Pose, heading: f64| vehicle.segment(from, Piece::Spin(wrap(heading - from.heading)));
        for &[from, to] in poses.array_windows() {
            let guide = self.discs.inner().route([from.position, to.position])?;
            segments.extend(guide.segments.first().map(|first| spin(from, first.heading)));
            segments.extend(&guide.segments);
            segments.push(spin(guide.segments.last().map_or(from, Segment::end_pose), to.heading));
            guides.push(guide);
        }
        segments.push(vehicle.segment(poses[poses.len() - 1], approach));
        segments.retain(|segment| {
            segment.length > 0.0 || (segment.heading_at(1.0) - segment.heading).abs() > 1e-9
        });
        let is_whole = segments.array_windows().all(|[a, b]| (a.end() - b.start).norm() < ARRIVED)
            && self.arrives(start, &segments);
        (is_whole && self.context.faults(&segments, HitchAngles::default()).is_empty())
            .then_some((start, segments, guides))
    }

    /// Why a leg failed. The leg tried only some values of a free heading, so here every range of headings is tested.
    fn failure(&self, stop: usize) -> PlanError {
        let ends = [stop, stop + 1]
            .map(|stop| self.stops.get(stop).map_or(Vec::new(), |stop| self.context.distinct_poses_at(stop)));
        let [mut starts, mut goals] = ends;
        if starts.is_empty() {
            starts.extend(self.departure(stop).into_iter().flat_map(|(_, poses)| poses));
        }
        if let (true, Some(&from)) = (stop + 2 == self.stops.len(), starts.first()) {
            goals.extend(self.tolerated(from).into_iter().map(|(pose, _)| pose));
        }
        if self.discs.connects(starts, &goals) {
            PlanError::NoDrivableRoute { stop }
        } else {
            PlanError::NoRoute { stop }
        }
    }
}

/// Whether the driven route has a corner of the taut one on the same side, where it comes nearest to it.
fn is_passed(pass: &Pass, segments: &[Segment]) -> bool {
    let ends = segments.iter().map(|segment| segment.start).skip(1).chain(segments.last().map(Segment::end));
    let chords = segments.iter().zip(ends).map(|(segment, end)| Edge::new(segment.start, end));
    let nearest = chords
        .filter(|chord| chord.from != chord.to)
        .min_by(|a, b| a.distance_squared(pass.at).total_cmp(&b.distance_squared(pass.at)));
    nearest.is_some_and(|chord| (chord.side(pass.at) > 0.0) == (pass.side == Side::Left))
}
