//! Computes the whole lazy graph at once.
//!
//! A tangent is clear in both directions, so each vertex sweeps only towards greater y. That halves the work.

use std::sync::atomic::Ordering;

use wayfold_geom::Bounds;

use super::graph::{Seen, TangentGraph};
use super::steps::BOTH_SIDES;
use crate::effort::{Effort, Stopped, Work};
use crate::shortest::graph::{Step, both_ways};
use crate::shortest::landmarks::Landmarks;
use crate::shortest::tangents::Directions;

/// A step takes 24 bytes. Among many small, scattered obstacles the steps grow with the square of the corners. Beyond
/// this number, preparing does nothing and the graph stays lazy.
const MOST_STEPS: usize = 16_000_000;

/// How many chains stand for the whole field in an estimate.
const SAMPLE: usize = 64;

/// The share of the time that finding the steps takes.
const FINDING: f64 = 0.8;

/// The results of the upward sweeps from some vertices.
#[derive(Default)]
struct Found {
    steps: Vec<(u32, Step)>,
    seen_boxes: Vec<(u32, Bounds)>,
}

impl TangentGraph<'_> {
    /// Finds every step, and the landmarks' values, unless the steps would be too many.
    pub fn prepare(&self, effort: &Effort) -> Result<(), Stopped> {
        const CHAINS_IN_A_JOB: usize = 64;
        effort.report(Work::Preparing(0.0))?;
        if !self.lazy.has_all_steps.load(Ordering::Acquire) {
            let chains: Vec<_> = self.inflated.walls.chains_in_box(self.inflated.walls.bounds()).collect();
            let stride = chains.len().div_ceil(SAMPLE).max(1);
            if stride > 1
                && 2 * self.sweep_upwards(chains.iter().step_by(stride)).steps.len() * stride > MOST_STEPS
            {
                return Ok(());
            }
            let jobs: Vec<_> = chains.chunks(CHAINS_IN_A_JOB).collect();
            self.keep(effort.share(
                jobs.len(),
                |done| Work::Preparing(FINDING * done),
                |i| Ok(self.sweep_upwards(jobs[i].iter())),
            )?);
        }
        let progress = |done| Work::Preparing(FINDING + (1.0 - FINDING) * done);
        let landmarks = Landmarks::new(self, &Vec::from_iter(self.lazy.vertices()), effort, progress)?;
        self.lazy.landmarks.get_or_init(|| landmarks);
        Ok(())
    }

    /// About how many vertices the whole graph has.
    pub fn size(&self) -> f64 {
        let (walls, stride) = (&self.inflated.walls, self.inflated.walls.numbers().div_ceil(SAMPLE).max(1));
        // A chain is drawn with a chance in proportion to its corners.
        let sample = (0..walls.numbers() as u32).step_by(stride).map(|corner| walls.chain_of(corner));
        let sample = sample.filter(|&chain| !walls.chain(chain).is_empty());
        sample
            .map(|chain| (self.vertices_of(chain).count() * stride) as f64 / walls.chain(chain).len() as f64)
            .sum()
    }

    /// How many sweeps have been made for steps that are kept.
    pub fn sweeps(&self) -> usize {
        self.lazy.seen_boxes().len()
    }

    fn sweep_upwards<'c>(&self, chains: impl Iterator<Item = &'c u32>) -> Found {
        let mut found = Found::default();
        for vertex in chains.flat_map(|&chain| self.vertices_of(chain)) {
            let seen = self.find_steps(vertex, &BOTH_SIDES, Directions::Upwards, |step| {
                found.steps.push((vertex, step))
            });
            found.seen_boxes.push((vertex, seen));
        }
        found.steps.shrink_to_fit();
        found
    }

    /// Gives each vertex its own steps and those back from the others, unless it has them already.
    fn keep(&self, found: Vec<Found>) {
        let (tangents, seen_boxes): (Vec<_>, Vec<_>) =
            found.into_iter().map(|found| (found.steps, found.seen_boxes)).unzip();
        let mut lists = both_ways(self.lazy.vertex_numbers(), self.inflated.radius, tangents);
        for (number, seen) in seen_boxes.into_iter().flatten() {
            let steps = std::mem::take(&mut lists[number as usize]);
            self.vertex(number).steps.get_or_init(|| {
                let reached = Bounds::around(steps.iter().map(|step| self.vertex(step.to).at));
                self.lazy.seen_boxes().push(Seen::new(number, seen.union(&reached)));
                steps
            });
        }
        self.lazy.has_all_steps.store(true, Ordering::Release);
    }
}
