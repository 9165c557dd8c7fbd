//! A wave over the posts that follows only taut routes.
//!
//! Its nodes are visits to a post, so one that is reached again by a shorter way is simply gone on from again. That
//! keeps the result within its bound whenever the estimates are, even if they are not consistent.

use std::hint::black_box;

use wayfold_geom::Side;

use super::AtlasGraph;
use super::ends::Spur;
use super::steps::{ARCS_APART, Step};
use crate::grown::slack;
use crate::search::{Front, Search};
use crate::shortest::NONE;

/// How wrong a difference of bearings may be.
pub(super) const BEARING_ERROR: f64 = 1e-6;

/// How far a robot may turn the wrong way and still count as taut. A point that does so a little may have won a tie.
pub(super) fn leeway(radius: f64) -> f64 {
    if radius == 0.0 { 1e-3 } else { slack(radius) }
}

/// A taut way to a post.
#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub length: f64,
    pub post: u32,
    pub bearing: f32,
    pub side: Side,
    /// The visit that this one goes on from. The first ones are the spurs, in order, and have none.
    pub previous: u32,
    /// For a disc, the visit to the same post before this one.
    rival: u32,
}

/// What a wave is heading for.
pub(super) trait Aim {
    /// No route from a post to there is shorter, unless the result may be too long by the same share.
    fn remaining(&self, post: u32) -> f64;

    /// False only if no spur leads from a post to there.
    fn may_end_at(&self, post: u32) -> bool;

    /// Reads the memory that [`Self::remaining`] will.
    fn touch(&self, _post: u32) -> u32 {
        0
    }
}

/// What a wave has found. Its memory is kept from query to query.
#[derive(Default)]
pub(super) struct Visits {
    pub all: Vec<Visit>,
    /// For each post, one more than the number of its latest visit, or 0.
    latest: Vec<u32>,
    /// The steps that go on from the present visit, each with the roll before it in its length.
    onward: Vec<Step>,
    radius: f64,
    /// How far a robot may turn the wrong way.
    slack: f64,
}

impl Visits {
    /// Starts a wave at an end's spurs.
    pub fn begin(&mut self, graph: &AtlasGraph, spurs: &[Spur], search: &mut Search, aim: &impl Aim) {
        self.all.drain(..).for_each(|visit| self.latest[visit.post as usize] = 0);
        if self.latest.len() < graph.atlas.most_posts {
            // Fresh zeroes take no memory until they are written to.
            self.latest = vec![0; 2 * graph.atlas.most_posts];
        }
        self.radius = graph.grown.radius;
        self.slack = leeway(self.radius);
        search.clear();
        for &Spur { post, side, bearing, length, .. } in spurs {
            let visit = Visit { length, post, bearing, side, previous: NONE, rival: NONE };
            if self.is_beaten(&visit, NONE) {
                self.all.push(visit);
            } else {
                search.seed(node(self.add(visit)), length, aim.remaining(post));
            }
        }
    }

    /// The visit that a node stands for, unless a later one has beaten it.
    #[inline]
    pub fn standing(&self, node: u32) -> Option<(u32, Visit)> {
        let (number, visit) = (node - 1, self.all[node as usize - 1]);
        (self.latest[visit.post as usize] == node || !self.is_beaten(&visit, number))
            .then_some((number, visit))
    }

    /// Offers the steps that keep the way taut.
    #[inline]
    pub fn go_on(&mut self, graph: &AtlasGraph, number: u32, front: &mut Front, aim: &impl Aim) {
        let from = self.all[number as usize];
        self.onward.clear();
        for step in graph.steps_on(from.post, from.side).iter().filter(|step| step.sides[0] == from.side) {
            let rolled =
                self.roll(&from, step.bearings[0]).filter(|_| !step.is_last || aim.may_end_at(step.to));
            self.onward.extend(rolled.map(|rolled| Step { length: rolled + step.length, ..*step }));
        }
        // Touching what each step will need lets the memory fetch it all at once, which a large field gains by.
        black_box(
            self.onward.iter().fold(0, |all, step| all ^ aim.touch(step.to) ^ graph.post(step.to).corner),
        );
        for i in 0..self.onward.len() {
            let Step { length: cost, to: post, bearings: [_, bearing], sides: [_, side], .. } =
                self.onward[i];
            let visit =
                Visit { length: from.length + cost, post, bearing, side, previous: number, rival: NONE };
            if !self.is_beaten(&visit, NONE) {
                front.offer(node(self.add(visit)), cost, || aim.remaining(post));
            }
        }
    }

    /// The length of the route that leaves a visit by another end's spur, if it can.
    #[inline]
    pub fn leave(&self, visit: &Visit, spur: &Spur) -> Option<f64> {
        let rolled = match self.radius {
            0.0 => 0.0,
            _ => self.roll(visit, spur.bearing).filter(|_| spur.side != visit.side)?,
        };
        Some(visit.length + rolled + spur.length)
    }

    /// How far the robot rolls on to a bearing, unless that is behind it or on another arc.
    #[inline]
    fn roll(&self, from: &Visit, bearing: f32) -> Option<f64> {
        let angle = from.side.sign() * f64::from(bearing - from.bearing);
        (-self.slack..f64::from(ARCS_APART / 2.0)).contains(&angle).then(|| self.radius * angle.abs())
    }

    /// Whether a visit after number `since` gets to the same place on the post's circle at least as soon.
    #[inline]
    fn is_beaten(&self, visit: &Visit, since: u32) -> bool {
        let mut rival = self.latest[visit.post as usize].wrapping_sub(1);
        while rival != NONE && rival != since {
            let other = &self.all[rival as usize];
            if self.radius == 0.0 {
                return other.length <= visit.length;
            }
            // One that would have to turn back wins only by a margin, which shows that neither is on the route.
            let angle = other.side.sign() * f64::from(visit.bearing - other.bearing);
            let margin = if other.side == visit.side && angle >= 0.0 {
                -1e-9
            } else {
                1e-9 + BEARING_ERROR * self.radius
            };
            if angle.abs() < f64::from(ARCS_APART / 2.0)
                && visit.length - other.length >= self.radius * angle.abs() + margin
            {
                return true;
            }
            rival = other.rival;
        }
        false
    }

    #[inline]
    fn add(&mut self, visit: Visit) -> u32 {
        let number = self.all.len() as u32;
        let rival = std::mem::replace(&mut self.latest[visit.post as usize], number + 1).wrapping_sub(1);
        self.all.push(Visit { rival, ..visit });
        number
    }
}

/// The search's node for the goal.
pub(super) const GOAL: u32 = 0;

fn node(visit: u32) -> u32 {
    visit + 1
}
