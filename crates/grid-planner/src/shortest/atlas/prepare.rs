//! Works out a whole atlas at once.
//!
//! A step back is as clear as the step there, so each post looks only towards greater y, which halves the work.

use std::sync::atomic::Ordering;

use wayfold_geom::Bounds;

use super::landmarks::Landmarks;
use super::sectors::Directions;
use super::spread::{BEARING_ERROR, leeway};
use super::steps::{BOTH_SIDES, Step};
use super::{AtlasGraph, Seen};
use crate::effort::{Effort, Stopped, Work};
use crate::shortest::table::Table;

/// Each takes 24 bytes. Among many small, far-apart obstacles they grow with the square of the corners, and are then
/// left to the queries.
const MOST_STEPS: usize = 16_000_000;

/// The share of the time that finding the steps takes.
const FINDING: f64 = 0.8;

/// What some posts found by looking upwards.
#[derive(Default)]
struct Found {
    steps: Vec<(u32, Step)>,
    seen_boxes: Vec<(u32, Bounds)>,
}

impl AtlasGraph<'_> {
    /// Finds every step, and the landmarks' values, unless the steps would be too many.
    pub fn prepare(&self, effort: &Effort) -> Result<(), Stopped> {
        const CHAINS_IN_A_JOB: usize = 64;
        const SAMPLE: usize = 64;
        effort.report(Work::Preparing(0.0))?;
        if !self.atlas.has_all_steps.load(Ordering::Acquire) {
            let chains: Vec<_> = self.grown.walls.chains_in_box(self.grown.walls.bounds()).collect();
            let stride = chains.len().div_ceil(SAMPLE).max(1);
            if stride > 1 && 2 * self.look_up(chains.iter().step_by(stride)).steps.len() * stride > MOST_STEPS
            {
                return Ok(());
            }
            let jobs: Vec<_> = chains.chunks(CHAINS_IN_A_JOB).collect();
            let found = effort.share(
                jobs.len(),
                |done| Work::Preparing(FINDING * done),
                |i| Ok(self.look_up(jobs[i].iter())),
            )?;
            self.keep(found);
        }
        let landmarks =
            Landmarks::new(self, effort, |done| Work::Preparing(FINDING + (1.0 - FINDING) * done))?;
        self.atlas.landmarks.get_or_init(|| landmarks);
        Ok(())
    }

    fn look_up<'c>(&self, chains: impl Iterator<Item = &'c u32>) -> Found {
        let mut found = Found::default();
        for post in chains.flat_map(|&chain| self.posts_of(chain)) {
            let seen = self
                .find_steps(post, &BOTH_SIDES, Directions::Upwards, |step| found.steps.push((post, step)));
            found.seen_boxes.push((post, seen));
        }
        found.steps.shrink_to_fit();
        found
    }

    /// Gives each post its own steps and those back from the others, unless it has them already.
    fn keep(&self, found: Vec<Found>) {
        let steps: Vec<_> = found.iter().map(|found| &found.steps[..]).collect();
        // Each step is listed at both of its posts, by its job and its place there.
        let listed = steps.iter().zip(0..).flat_map(|(steps, job)| {
            steps.iter().zip(0..).flat_map(move |((from, step), i)| [(*from, (job, i)), (step.to, (job, i))])
        });
        let by_post: Table<(u32, u32)> = Table::new(self.atlas.post_numbers(), listed);
        let furthest = furthest_departures(self.atlas.post_numbers(), &steps);
        let slack = leeway(self.grown.radius) + BEARING_ERROR;
        for &(number, seen) in found.iter().flat_map(|found| &found.seen_boxes) {
            let step = |&(job, i): &(u32, u32)| {
                let (from, step) = steps[job as usize][i as usize];
                let step @ Step { to, bearings: [_, bearing], sides: [_, side], .. } =
                    if from == number { step } else { step.reversed(from) };
                let onward =
                    f64::from(furthest[to as usize][side as usize]) - side.sign() * f64::from(bearing);
                Step { is_last: onward < -slack, ..step }
            };
            self.post(number).steps.get_or_init(|| {
                let steps: Box<[_]> = by_post.row(number).iter().map(step).collect();
                let reached = Bounds::around(steps.iter().map(|step| self.post(step.to).at));
                self.atlas.seen_boxes().push(Seen::new(number, seen.union(&reached)));
                steps
            });
        }
        self.atlas.has_all_steps.store(true, Ordering::Release);
    }
}

/// For each post and side, how far round in the direction of travel the last of its steps leaves.
fn furthest_departures(posts: usize, steps: &[&[(u32, Step)]]) -> Vec<[f32; 2]> {
    let mut furthest = vec![[f32::MIN; 2]; posts];
    for &(from, step) in steps.iter().copied().flatten() {
        for (post, Step { bearings: [bearing, _], sides: [side, _], .. }) in
            [(from, step), (step.to, step.reversed(from))]
        {
            let known = &mut furthest[post as usize][side as usize];
            *known = known.max(side.sign() as f32 * bearing);
        }
    }
    furthest
}
