//! The local path, and the robot's place along it.

use std::sync::Arc;

use wayfold_control::{Dynamics, Goal};
use wayfold_geom::{Edge, Point, Vector, heading, wrap};

use crate::costmap::Costmap;

/// How far a path goes on towards a goal that lies beyond all that is known, in cells.
const ONWARD: f64 = 200.0;

/// Points one [`spacing`](Self::spacing) apart, from the robot on.
#[derive(Clone, Debug)]
pub(crate) struct LocalPath {
    points: Arc<[Point]>,
    /// The point that the robot is nearest to.
    at: usize,
    pub spacing: f64,
    /// Whether it ends at the goal, and not merely towards it.
    pub is_whole: bool,
    goal: Point,
}

impl LocalPath {
    pub fn new(costmap: &Costmap, mut cells: Vec<Point>, goal: Goal) -> Self {
        let (scale, last) = (&costmap.scale, cells[cells.len() - 1]);
        let (rest, spacing) = (Edge::new(last, goal.at), scale.cell);
        let onward = rest.at((ONWARD * scale.cell / rest.length()).min(1.0));
        let needed = costmap.clearance(last).min(scale.circumscribed) - scale.cell;
        cells.extend(
            along(Edge::new(last, onward), spacing)
                .take_while(|&point| costmap.clearance(point) >= needed.max(scale.least())),
        );
        let is_whole = (cells[cells.len() - 1] - goal.at).norm() <= goal.tolerance.max(scale.cell);
        Self { points: resampled(&cells, spacing).into(), at: 0, spacing, is_whole, goal: goal.at }
    }

    /// Whether it still serves a goal that the localiser may have moved, and is not running out on the way to a far one.
    pub fn leads_to(&self, goal: Goal) -> bool {
        match self.is_whole {
            true => (self.goal - goal.at).norm() <= (0.2 * goal.tolerance).max(0.05 * self.remaining()),
            false => self.remaining() > ONWARD / 2.0 * self.spacing || self.at == 0,
        }
    }

    /// What is still to be driven.
    pub fn ahead(&self) -> &[Point] {
        &self.points[self.at..]
    }

    pub fn remaining(&self) -> f64 {
        (self.ahead().len() - 1) as f64 * self.spacing
    }

    /// As [`remaining`](Self::remaining), but falling smoothly as the robot moves between points.
    pub fn distance_from(&self, robot: Point) -> f64 {
        let some_way_on = self.ahead().len().min(10) - 1;
        self.remaining() - some_way_on as f64 * self.spacing + (self.ahead()[some_way_on] - robot).norm()
    }

    /// The place with the least clearance in the stretch that a manoeuvre covers, but not where the robot stands.
    pub fn narrowest(&self, costmap: &Costmap) -> Point {
        let (scale, clearance) = (&costmap.scale, |point: &Point| costmap.clearance(*point));
        let stretch =
            self.next(4.0 * scale.circumscribed).iter().skip((scale.inscribed / self.spacing) as usize);
        *stretch
            .min_by(|a, b| clearance(a).total_cmp(&clearance(b)))
            .unwrap_or(&self.points[self.points.len() - 1])
    }

    /// The direction of its next stretch.
    pub fn setting_off(&self, costmap: &Costmap) -> Vector {
        let length = 3.0 * costmap.scale.circumscribed;
        onward(self.ahead(), 0, (length / self.spacing) as usize).try_normalize(1e-9).unwrap_or_default()
    }

    /// The points within a distance along it.
    pub fn next(&self, distance: f64) -> &[Point] {
        &self.ahead()[..self.ahead().len().min((distance / self.spacing) as usize + 1)]
    }

    /// Moves on to the point nearest the robot, and gives the distance to that.
    pub fn keep_up(&mut self, robot: Point) -> f64 {
        self.at = slide(&self.points, self.at, robot);
        (self.points[self.at] - robot).norm()
    }

    /// What the search would now pay for the rest of it.
    pub fn cost(&self, costmap: &Costmap, goal: Point) -> f64 {
        let cost = |&point: &Point| costmap.cost(costmap.clearance(point)) + costmap.berths.cost(point);
        self.ahead().iter().map(cost).sum::<f64>() * self.spacing
            + (goal - self.points[self.points.len() - 1]).norm()
    }

    /// The distance along the path to the first place that has turned out to be too narrow.
    pub fn blocked_at(&self, costmap: &Costmap) -> Option<f64> {
        let (least, mut most) = (costmap.scale.least() - costmap.scale.cell / 2.0, 0.0_f64);
        // It may begin too near something, as long as it gets no nearer.
        let is_blocked = |&point: &Point| {
            let clearance = costmap.clearance(point);
            most = most.max(clearance);
            clearance < least.min(most - self.spacing)
        };
        self.ahead().iter().position(is_blocked).map(|at| at as f64 * self.spacing)
    }

    /// The middle of the first gap that it leads through which is narrower than the body. Cells are too coarse to
    /// tell, so this measures between the surfaces themselves.
    pub fn first_pinch(&self, costmap: &Costmap) -> Option<Point> {
        let (scale, points) = (&costmap.scale, self.ahead());
        let pinch = |&[from, to]: &[Point; 2]| {
            let step = Edge::new(from, to);
            let near: Vec<_> =
                costmap.surfaces_in(step.bounds().grown(scale.inscribed + 2.0 * scale.cell)).collect();
            let gaps = near
                .iter()
                .filter(|&&left| step.side(left) > 0.0)
                .flat_map(|&left| near.iter().map(move |&right| Edge::new(left, right)));
            let mut shut = gaps.filter(|gap| gap.length() < 2.0 * (scale.inscribed - scale.blur));
            shut.find(|gap| gap.crosses(&step)).map(|gap| gap.at(0.5))
        };
        points
            .array_windows()
            .filter(|[from, _]| costmap.clearance(*from) < scale.inscribed + scale.cell)
            .find_map(pinch)
    }

    /// The index of the point [`ahead`](Self::ahead) to head for, and a speed limit. From that speed the robot can slow for
    /// the bend there, and stop within `open` metres, with the share `ease` of its braking.
    pub fn subgoal(
        &self,
        costmap: &Costmap,
        robot: Point,
        open: f64,
        limits: &Dynamics,
        ease: f64,
        top: f64,
    ) -> (usize, f64) {
        let scale = &costmap.scale;
        let farthest = farthest_in_sight(
            costmap,
            self.next(2.0 * scale.circumscribed + top * top / limits.max_accel),
            robot,
        );
        let (subgoal, after) = (
            self.ahead()[farthest],
            onward(self.ahead(), farthest, (scale.inflation / self.spacing) as usize),
        );
        let (distance, bend) =
            ((subgoal - robot).norm(), wrap(heading(after) - heading(subgoal - robot)).abs());
        let at_bend = if after.norm() > scale.inscribed {
            top.min(limits.max_turn_rate * scale.inflation / bend)
        } else {
            top
        };
        let before_bend = (at_bend * at_bend
            + 2.0 * ease * limits.max_accel * (distance - scale.inflation).max(0.0))
        .sqrt();
        let to_end = if open < self.remaining() { open } else { open.max(distance) };
        (farthest, limits.stopping_speed(ease * to_end).min(before_bend))
    }
}

/// The number of the farthest of a path's points that can be headed straight for, with as much clearance and as wide a
/// berth round people as the path itself has.
fn farthest_in_sight(costmap: &Costmap, points: &[Point], from: Point) -> usize {
    const TRIED_EVERY: usize = 3;
    /// In metres.
    const BERTH_CUT: f64 = 0.15;
    let (scale, berths) = (&costmap.scale, &costmap.berths);
    let mut best = ((scale.inscribed / scale.cell) as usize).min(points.len() - 1);
    let (mut needed, mut berth) =
        (costmap.clearance(from).min(scale.inflation), berths.gap(Edge::new(from, from)));
    for (number, &point) in points.iter().enumerate() {
        needed = needed.min(costmap.clearance(point));
        if number > best && (number % TRIED_EVERY == 0 || number + 1 == points.len()) {
            let (line, least) =
                (Edge::new(from, point), needed - (0.3 * (needed - scale.inscribed)).max(scale.cell / 3.0));
            berth = berth.min(berths.gap(Edge::new(point, point)));
            if berths.gap(line) < berth - BERTH_CUT
                || !has_clearance(costmap, line, least)
                || !keeps_one_way(costmap, line)
            {
                break;
            }
            best = number;
        }
    }
    best
}

/// Whether a short cut stays well out of the one-way zones that it goes against.
fn keeps_one_way(costmap: &Costmap, line: Edge) -> bool {
    const MOST_COST: f64 = 2.0;
    let step = line.step() * (costmap.scale.cell / line.length());
    let is_cheap = |to: Point| {
        costmap
            .one_way
            .cost(Edge::new(to - step, to), costmap.scale.circumscribed)
            .is_some_and(|cost| cost < MOST_COST)
    };
    costmap.one_way.is_empty() || along(line, costmap.scale.inscribed / 2.0).all(is_cheap)
}

/// Strides over what the clearance already shows to be free.
fn has_clearance(costmap: &Costmap, line: Edge, least: f64) -> bool {
    let (length, cell, mut done) = (line.length(), costmap.scale.cell, 0.0);
    let mut spare = 0.0_f64;
    while done < length && spare >= 0.0 {
        done = (done + spare.max(1.5 * cell)).min(length);
        spare = costmap.clearance(line.at(done / length)) - least;
    }
    spare >= 0.0
}

/// Some of a path's points, with straight lines in place of its staircase of cells.
pub(crate) fn straightened(costmap: &Costmap, mut points: &[Point]) -> Vec<Point> {
    let mut corners = vec![points[0]];
    while points.len() > 1 {
        points = &points[farthest_in_sight(costmap, points, points[0]).max(1)..];
        corners.push(points[0]);
    }
    resampled(&corners, costmap.scale.cell)
}

/// The number of the point that is nearest to `place`, among those that a walk from number `from` comes to.
pub(crate) fn slide(points: &[Point], from: usize, place: Point) -> usize {
    /// A path through cells zigzags, so the very next point may be farther though a later one is nearer.
    const GLANCE: usize = 4;
    let mut at = from;
    loop {
        let distance = |number: &usize| (points[*number] - place).norm_squared();
        let beside = at.saturating_sub(GLANCE)..points.len().min(at + GLANCE + 1);
        match beside.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(nearest) if distance(&nearest) < distance(&at) => at = nearest,
            _ => return at,
        }
    }
}

/// From a point of a path to the one that is `count` farther on, or to its end.
pub(crate) fn onward(points: &[Point], from: usize, count: usize) -> Vector {
    points[(from + count).min(points.len() - 1)] - points[from]
}

/// Points at most `spacing` apart, without the edge's start.
fn along(edge: Edge, spacing: f64) -> impl Iterator<Item = Point> {
    let parts = if edge.length() > 0.0 { (edge.length() / spacing) as u32 + 1 } else { 0 };
    (1..=parts).map(move |part| edge.at(f64::from(part) / f64::from(parts)))
}

/// Points evenly spaced along a line through others, and its end.
pub(crate) fn resampled(line: &[Point], spacing: f64) -> Vec<Point> {
    let (mut points, mut to_next) = (vec![line[0]], spacing);
    for edge in line.array_windows().map(|&[from, to]| Edge::new(from, to)) {
        while to_next <= edge.length() {
            points.push(edge.at(to_next / edge.length()));
            to_next += spacing;
        }
        to_next -= edge.length();
    }
    points.push(line[line.len() - 1]);
    points
}
