//! Computes the whole lazy graph at once.
//!
//! A tangent is clear in both directions, so each vertex sweeps only towards greater y. That halves the work.

use std::sync::atomic::Ordering;

use wayfold_geom::Bounds;

use super::astar::{BEARING_ERROR, leeway};
use super::graph::{Landmarks, Seen, Step, TangentGraph};
use super::sectors::Directions;
use super::steps::BOTH_SIDES;
use crate::effort::{Effort, Stopped, Work};
use crate::shortest::table::Table;

/// A step takes 24 bytes. Among many small, scattered obstacles the steps grow with the square of the corners. Beyond
/// this number, preparing does nothing and the graph stays lazy.
const MOST_STEPS: usize = 16_000_000;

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
        const SAMPLE: usize = 64;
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
            let found = effort.share(
                jobs.len(),
                |done| Work::Preparing(FINDING * done),
                |i| Ok(self.sweep_upwards(jobs[i].iter())),
            )?;
            self.keep(found);
        }
        let landmarks =
            Landmarks::new(self, effort, |done| Work::Preparing(FINDING + (1.0 - FINDING) * done))?;
        self.lazy.landmarks.get_or_init(|| landmarks);
        Ok(())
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
        let steps: Vec<_> = found.iter().map(|found| &found.steps[..]).collect();
        // Each step is listed at both of its vertices, by its job and its place there.
        let listed = steps.iter().zip(0..).flat_map(|(steps, job)| {
            steps.iter().zip(0..).flat_map(move |((from, step), i)| [(*from, (job, i)), (step.to, (job, i))])
        });
        let by_vertex: Table<(u32, u32)> = Table::new(self.lazy.vertex_numbers(), listed);
        let furthest = furthest_departures(self.lazy.vertex_numbers(), &steps);
        let slack = leeway(self.inflated.radius) + BEARING_ERROR;
        for &(number, seen) in found.iter().flat_map(|found| &found.seen_boxes) {
            let step = |&(job, i): &(u32, u32)| {
                let (from, step) = steps[job as usize][i as usize];
                let step @ Step { to, bearings: [_, bearing], sides: [_, side], .. } =
                    if from == number { step } else { step.reversed(from) };
                let onward =
                    f64::from(furthest[to as usize][side as usize]) - side.sign() * f64::from(bearing);
                Step { is_last: onward < -slack, ..step }
            };
            self.vertex(number).steps.get_or_init(|| {
                let steps: Box<[_]> = by_vertex.row(number).iter().map(step).collect();
                let reached = Bounds::around(steps.iter().map(|step| self.vertex(step.to).at));
                self.lazy.seen_boxes().push(Seen::new(number, seen.union(&reached)));
                steps
            });
        }
        self.lazy.has_all_steps.store(true, Ordering::Release);
    }
}

/// For each vertex and side, the greatest bearing at which a step leaves, measured in the direction of travel.
fn furthest_departures(vertices: usize, steps: &[&[(u32, Step)]]) -> Vec<[f32; 2]> {
    let mut furthest = vec![[f32::MIN; 2]; vertices];
    for &(from, step) in steps.iter().copied().flatten() {
        for (vertex, Step { bearings: [bearing, _], sides: [side, _], .. }) in
            [(from, step), (step.to, step.reversed(from))]
        {
            let known = &mut furthest[vertex as usize][side as usize];
            *known = known.max(side.sign() as f32 * bearing);
        }
    }
    furthest
}
