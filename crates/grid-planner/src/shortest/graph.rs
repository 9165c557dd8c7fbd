//! The tangent graph as the searches see it, however it is stored.
//!
//! It has a *vertex* at each convex corner of the simplified outlines, and a *step*, or directed edge, for each clear
//! tangent between two vertices.

use std::cmp::Ordering;
use std::f32::consts::PI;

use wayfold_geom::{Point, Side, Vector};

use crate::inflated::{Arc, Inflated, slack};
use crate::taut::turn;

/// A *bearing* tells where the robot is on a corner's circle. It is the angle of the normal, plus this much for each
/// free arc before the robot's own.
pub(super) const ARCS_APART: f32 = 16.0;

/// How wrong a difference of bearings may be.
pub(super) const BEARING_ERROR: f64 = 1e-6;

/// A point's step that is shorter than this is exempt from the test of tautness. On a long route its length is lost in
/// rounding, so it may win a tie although it is not taut.
const SHORTEST_AIMED: f64 = 1e-3;

pub(super) trait StepGraph: Sync {
    fn inflated(&self) -> &Inflated;

    /// No vertex's number reaches this.
    fn most_vertices(&self) -> usize;

    /// A vertex's place and its corner.
    fn corner(&self, vertex: u32) -> (Point, u32);

    /// All steps from a vertex, in [their order](Step::order).
    fn steps(&self, vertex: u32) -> &[Step];

    /// Those that leave with the vertex on this side.
    fn steps_on(&self, vertex: u32, side: Side) -> &[Step];
}

/// A taut path from an end to a vertex. A disc's last line has not been checked for collisions.
#[derive(Clone, Copy, Debug)]
pub(super) struct Connector {
    pub vertex: u32,
    pub side: Side,
    pub length: f64,
    /// The normal at which it arrives.
    pub normal: [f32; 2],
    /// Its number among the end's arrivals.
    pub arrival: u32,
}

/// An end as a search sees it.
#[derive(Clone, Copy)]
pub(super) struct Terminal<'a> {
    pub at: Point,
    pub connectors: &'a [Connector],
    /// The bearing at which a connector arrives, unless it is blocked. Few connectors are ever asked about.
    pub check: &'a (dyn Fn(&Connector) -> Option<f32> + Sync),
}

/// A clear tangent from one vertex to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub length: f64,
    pub to: u32,
    /// Where it leaves its vertex and where it comes to the next, as bearings.
    pub bearings: [f32; 2],
    /// The sides that the two are on.
    pub sides: [Side; 2],
    /// Whether it is known to be a dead end: no taut step follows it, so it can lead only to the start or the goal.
    pub is_last: bool,
}

impl Step {
    pub fn new(inflated: &Inflated, to: u32, length: f64, sides: [Side; 2], bearings: [f32; 2]) -> Self {
        let bearings = match inflated.is_point() && length < SHORTEST_AIMED {
            true => [sides[0], sides[1].opposite()].map(|side| side.sign() as f32 * PI),
            false => bearings,
        };
        Self { length, to, bearings, sides, is_last: false }
    }

    /// How far round its vertex it leaves, in the direction of travel.
    fn departure(&self) -> f32 {
        self.sides[0].sign() as f32 * self.bearings[0]
    }

    /// Left before right, and then from the furthest round. So the steps that keep a path taut come first on each side.
    pub fn order(&self, other: &Self) -> Ordering {
        let is_right = |step: &Self| step.sides[0] == Side::Right;
        is_right(self).cmp(&is_right(other)).then(other.departure().total_cmp(&self.departure()))
    }

    /// The way back along a step that leaves this vertex.
    pub fn reversed(self, from: u32) -> Self {
        let Self { length, bearings: [leaving, arriving], sides: [first, last], .. } = self;
        Self {
            length,
            to: from,
            bearings: [arriving, leaving],
            sides: [last.opposite(), first.opposite()],
            is_last: false,
        }
    }
}

/// Those of a vertex's steps that leave with it on this side.
#[inline]
pub(super) fn on_side(steps: &[Step], side: Side) -> &[Step] {
    let (left, right) = steps.split_at(steps.partition_point(|step| step.sides[0] == Side::Left));
    if side == Side::Left { left } else { right }
}

/// The bearing of a robot that touches a corner at `normal`.
pub(super) fn bearing(inflated: &Inflated, corner: u32, cone: &Arc, normal: Vector) -> f32 {
    let arcs = if inflated.is_point() { &[][..] } else { &inflated.rim(corner).arcs };
    let arc = arcs.iter().position(|arc| arc.contains(normal)).unwrap_or_default();
    turn(cone.middle(), normal) as f32 + ARCS_APART * arc as f32
}

/// How far a robot may turn away from a corner and still count as taut. After a tie in length, a point's path may do so
/// a little.
pub(super) fn leeway(radius: f64) -> f64 {
    if radius == 0.0 { 1e-3 } else { slack(radius) }
}

/// Gives each vertex its steps in order, with the dead ends marked. Each tangent is listed once, with the vertex that it
/// leaves. The lists are freed as they are used, which keeps the peak of memory low.
pub(super) fn both_ways(vertices: usize, radius: f64, tangents: Vec<Vec<(u32, Step)>>) -> Vec<Box<[Step]>> {
    let pair = |&(from, step): &(u32, Step)| [(from, step), (step.to, step.reversed(from))];
    let (mut counts, mut furthest) = (vec![0u32; vertices], vec![[f32::MIN; 2]; vertices]);
    for (vertex, step) in tangents.iter().flatten().flat_map(pair) {
        let known = &mut furthest[vertex as usize][step.sides[0] as usize];
        *known = known.max(step.departure());
        counts[vertex as usize] += 1;
    }
    let (mut lists, slack) = (vec![Vec::new(); vertices], leeway(radius) + BEARING_ERROR);
    for (vertex, step) in tangents.into_iter().flatten().flat_map(|tangent| pair(&tangent)) {
        let Step { to, bearings: [_, bearing], sides: [_, side], .. } = step;
        let onward = f64::from(furthest[to as usize][side as usize]) - side.sign() * f64::from(bearing);
        let list = &mut lists[vertex as usize];
        list.reserve_exact(counts[vertex as usize] as usize - list.len());
        list.push(Step { is_last: onward < -slack, ..step });
    }
    lists.iter_mut().for_each(|list| list.sort_unstable_by(Step::order));
    lists.into_iter().map(Vec::into_boxed_slice).collect()
}
