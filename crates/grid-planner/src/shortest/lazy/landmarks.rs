//! For each vertex, its distance from a few [landmarks](crate::shortest::landmarks) round the field.
//!
//! The heuristic stays admissible as long as the values at the two ends of each step differ by no more than its length. So
//! after a change, values are lowered only where a new step breaks that rule.

use std::ops::{Index, IndexMut};

use wayfold_geom::{Bounds, Edge, Point};

use super::buckets::BucketSearch;
use super::ends::End;
use super::graph::{LANDMARKS, Landmarks, Row, TangentGraph};
use crate::effort::{Effort, Stopped, Work};
use crate::shortest::landmarks::GoalRange;
use crate::shortest::table::Table;
use crate::union_find::UnionFind;

const UNREACHED: f32 = 1e30;

/// A repair ignores a distance that is too high by only this share. Otherwise rounding errors would spread across the
/// field.
const ROUNDING: f32 = 4e-7;

impl Landmarks {
    /// `progress` names the share of this work that is done.
    pub fn new(
        graph: &TangentGraph,
        effort: &Effort,
        progress: impl Fn(f64) -> Work + Sync,
    ) -> Result<Self, Stopped> {
        let count = graph.lazy.vertex_numbers();
        let steps = graph.lazy.vertices().flat_map(|vertex| {
            graph.steps(vertex).iter().map(move |step| (vertex, (step.to, step.length as f32)))
        });
        let steps = Table::new(count, steps);
        let (landmarks, span) = (choose(graph, &steps), graph.inflated.walls.bounds().span());
        let mut lengths: Vec<_> =
            steps.items.iter().step_by((steps.items.len() / 256) | 1).map(|step| step.1).collect();
        lengths.sort_unstable_by(f32::total_cmp);
        let band =
            lengths.get(lengths.len() / 4).map_or(1.0, |&length| f64::from(length)).max(span / 16384.0);
        let columns = effort.share(landmarks.len(), progress, |i| {
            let mut column = vec![UNREACHED; count];
            BucketSearch { band, share: 1.0 }
                .run(&mut column[..], &[(landmarks[i], 0.0)], |vertex| steps.row(vertex).iter().copied());
            Ok(column)
        })?;
        drop(steps);
        let row = |vertex: usize| {
            Row(std::array::from_fn(|i| columns.get(i).map_or(UNREACHED, |column| column[vertex])))
        };
        Ok(Self { rows: (0..count).map(row).collect(), band })
    }

    /// Lowers distances until the heuristic is consistent on the steps of these vertices, which are new or were
    /// computed again.
    pub fn repair(&mut self, graph: &TangentGraph, vertices: &[u32]) {
        let steps: Vec<_> = vertices
            .iter()
            .flat_map(|&vertex| graph.steps(vertex).iter().map(move |step| (vertex, step)))
            .collect();
        self.rows.resize(graph.lazy.vertex_numbers(), Row([UNREACHED; LANDMARKS]));
        for i in 0..LANDMARKS {
            let both_ways = steps
                .iter()
                .flat_map(|&(vertex, step)| [(vertex, step.to, step.length), (step.to, vertex, step.length)]);
            let mut seeds: Vec<_> = both_ways
                .map(|(from, to, length)| (to, f64::from(self.rows[from as usize].0[i]) + length))
                .collect();
            seeds.retain(|&(vertex, value)| value < f64::from(self.rows[vertex as usize].0[i]));
            BucketSearch { band: self.band, share: 1.0 - ROUNDING }.run(
                &mut Column(&mut self.rows, i),
                &seeds,
                |vertex| graph.steps(vertex).iter().map(|step| (step.to, step.length as f32)),
            );
        }
    }

    /// For routes from the first end to the second, unless the landmarks do not reach both.
    pub fn bound(&self, ends: [&End; 2]) -> Option<Bound<'_>> {
        let is_reached = |end: &&End| {
            end.connectors.iter().any(|connector| self.rows[connector.vertex as usize].0[0] < UNREACHED)
        };
        let range = GoalRange::new(
            ends[1]
                .connectors
                .iter()
                .map(|connector| (&self.rows[connector.vertex as usize].0, connector.length)),
        );
        ends.iter().all(is_reached).then_some(Bound { rows: &self.rows, range })
    }
}

/// The landmarks as one query uses them.
pub(super) struct Bound<'a> {
    rows: &'a [Row],
    range: GoalRange<LANDMARKS>,
}

impl Bound<'_> {
    #[inline]
    pub fn prefetch(&self, vertex: u32) -> u32 {
        let row = &self.rows[vertex as usize].0;
        row[0].to_bits() ^ row[LANDMARKS - 1].to_bits()
    }

    #[inline]
    pub fn least(&self, vertex: u32) -> f64 {
        self.range.least(&self.rows[vertex as usize].0)
    }
}

/// The landmarks: the vertices of the largest connected component that are nearest to points spaced evenly round its
/// box.
fn choose(graph: &TangentGraph, steps: &Table<(u32, f32)>) -> Vec<u32> {
    let count = graph.lazy.vertex_numbers();
    let (mut groups, mut sizes) = (UnionFind::new(count), vec![0u32; count]);
    graph.lazy.vertices().for_each(|vertex| {
        steps.row(vertex).iter().for_each(|step| groups.join(vertex as usize, step.0 as usize))
    });
    graph.lazy.vertices().for_each(|vertex| sizes[groups.leader(vertex as usize)] += 1);
    // Numbers of vertices depend on the order in which threads came to them; those of corners do not.
    let rank = |&vertex: &u32| (sizes[groups.leader(vertex as usize)], graph.vertex(vertex).corner);
    let Some(largest) = graph.lazy.vertices().max_by_key(rank).map(|vertex| groups.leader(vertex as usize))
    else {
        return Vec::new();
    };
    let vertices = graph.lazy.vertices().filter(|&vertex| groups.leader(vertex as usize) == largest);
    let vertices: Vec<_> =
        vertices.map(|vertex| (graph.vertex(vertex).at, graph.vertex(vertex).corner, vertex)).collect();
    let corners = Bounds::around(vertices.iter().map(|vertex| vertex.0)).corners();
    let nearest = |place: Point| {
        vertices
            .iter()
            .min_by_key(|(at, corner, _)| ((at - place).norm_squared().to_bits(), *corner))
            .map(|vertex| vertex.2)
    };
    let round =
        |i: usize| Edge::new(corners[i % 4], corners[(i + 1) % 4]).at((i / 4 * 4) as f64 / LANDMARKS as f64);
    (0..LANDMARKS).filter_map(|i| nearest(round(i))).collect()
}

/// One landmark's values.
struct Column<'a>(&'a mut [Row], usize);

impl Index<usize> for Column<'_> {
    type Output = f32;

    fn index(&self, vertex: usize) -> &f32 {
        &self.0[vertex].0[self.1]
    }
}

impl IndexMut<usize> for Column<'_> {
    fn index_mut(&mut self, vertex: usize) -> &mut f32 {
        &mut self.0[vertex].0[self.1]
    }
}
