//! The landmark heuristic for A*, as in Goldberg and Harrelson's ALT.
//!
//! Each vertex has a row of distances, one from each of a few landmarks round the field. No path between two vertices is
//! shorter than the difference of their distances. That holds as long as the values at the two ends of each step differ by
//! no more than its length. So after a change, values are lowered only where a new step breaks that rule.

use std::ops::{Index, IndexMut};

use wayfold_geom::{Bounds, Edge, Point};

use super::buckets::BucketSearch;
use super::graph::{Connector, StepGraph, Terminal};
use super::table::Table;
use crate::effort::{Effort, Stopped, Work};
use crate::union_find::UnionFind;

const LANDMARKS: usize = 32;
const COLUMNS_AT_ONCE: usize = 8;

/// A vertex's distance from each landmark. It fills two cache lines.
#[derive(Clone, Copy)]
#[repr(align(128))]
struct Row([f32; LANDMARKS]);

pub(super) struct Landmarks {
    rows: Vec<Row>,
    /// The width of a bucket in the searches that fill the rows.
    band: f64,
}

const UNREACHED: f32 = 1e30;

/// A repair ignores a distance that is too high by only this share. Otherwise rounding errors would spread across the
/// field.
const ROUNDING: f32 = 4e-7;

impl Landmarks {
    /// For these vertices, which must be all, in order. `progress` names the share of this work that is done.
    pub fn new(
        graph: &impl StepGraph,
        vertices: &[u32],
        effort: &Effort,
        progress: impl Fn(f64) -> Work + Sync,
    ) -> Result<Self, Stopped> {
        let count = vertices.last().map_or(0, |&last| last as usize + 1);
        let steps = vertices.iter().flat_map(|&vertex| {
            graph.steps(vertex).iter().map(move |step| (vertex, (step.to, step.length as f32)))
        });
        let steps = Table::new(count, steps);
        let (landmarks, span) = (choose(graph, vertices, &steps), graph.inflated().walls.bounds().span());
        let mut lengths: Vec<_> =
            steps.items.iter().step_by((steps.items.len() / 256) | 1).map(|step| step.1).collect();
        lengths.sort_unstable_by(f32::total_cmp);
        let band =
            lengths.get(lengths.len() / 4).map_or(1.0, |&length| f64::from(length)).max(span / 16384.0);
        let mut rows = vec![Row([UNREACHED; LANDMARKS]); count];
        // A few columns at a time, so that the values are not all in memory twice.
        for first in (0..landmarks.len()).step_by(COLUMNS_AT_ONCE) {
            let progress = |done| progress((first as f64 + done * COLUMNS_AT_ONCE as f64) / LANDMARKS as f64);
            let columns = effort.share(COLUMNS_AT_ONCE, progress, |i| {
                let (mut column, seed) = (vec![UNREACHED; count], (landmarks[first + i], 0.0));
                BucketSearch { band, share: 1.0 }
                    .run(&mut column[..], &[seed], |vertex| steps.row(vertex).iter().copied());
                Ok(column)
            })?;
            for (vertex, Row(row)) in rows.iter_mut().enumerate() {
                row[first..].iter_mut().zip(&columns).for_each(|(value, column)| *value = column[vertex]);
            }
        }
        Ok(Self { rows, band })
    }

    /// How many vertices have a row.
    pub fn vertices(&self) -> usize {
        self.rows.len()
    }

    /// Lowers distances until the heuristic is consistent on the steps of these vertices, which are new or were
    /// computed again. The graph has used `count` numbers.
    pub fn repair(&mut self, graph: &impl StepGraph, count: usize, vertices: &[u32]) {
        let steps: Vec<_> = vertices
            .iter()
            .flat_map(|&vertex| graph.steps(vertex).iter().map(move |step| (vertex, step)))
            .collect();
        self.rows.resize(count, Row([UNREACHED; LANDMARKS]));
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
    pub fn bound(&self, ends: [&Terminal; 2]) -> Option<Bound<'_>> {
        let row = |connector: &Connector| &self.rows[connector.vertex as usize].0;
        let is_reached = |end: &&Terminal| {
            end.connectors
                .iter()
                .any(|connector| row(connector)[0] < UNREACHED && (end.check)(connector).is_some())
        };
        let (mut low, mut high) = ([f32::MAX; LANDMARKS], [f32::MIN; LANDMARKS]);
        for connector in ends[1].connectors.iter().filter(|connector| row(connector)[0] < UNREACHED) {
            let (row, length) = (row(connector), connector.length as f32);
            for i in 0..LANDMARKS {
                low[i] = -larger(-low[i], -(row[i] + length));
                high[i] = larger(high[i], row[i] - length);
            }
        }
        ends.iter().all(is_reached).then_some(Bound { rows: &self.rows, low, high })
    }
}

/// The landmarks as one query uses them.
pub(super) struct Bound<'a> {
    rows: &'a [Row],
    /// For each landmark, bounds on its distance from the goal.
    low: [f32; LANDMARKS],
    high: [f32; LANDMARKS],
}

impl Bound<'_> {
    #[inline]
    pub fn prefetch(&self, vertex: u32) -> u32 {
        let row = &self.rows[vertex as usize].0;
        row[0].to_bits() ^ row[LANDMARKS - 1].to_bits()
    }

    /// No route from a vertex to the goal is shorter.
    #[inline]
    pub fn least(&self, vertex: u32) -> f64 {
        let (row, mut gaps) = (&self.rows[vertex as usize].0, [0.0; LANDMARKS]);
        // The compiler turns loops of this form into vector instructions.
        for i in 0..LANDMARKS {
            gaps[i] = larger(self.low[i] - row[i], row[i] - self.high[i]);
        }
        let mut four = [0.0; 4];
        for &[a, b, c, d] in gaps.as_chunks().0 {
            four = [larger(four[0], a), larger(four[1], b), larger(four[2], c), larger(four[3], d)];
        }
        let least = larger(larger(four[0], four[1]), larger(four[2], four[3]));
        // A low bump in a wall may share no tangent with the rest of the field. Both ends can still be beside it.
        if row[0] < UNREACHED { least.into() } else { 0.0 }
    }
}

/// Unlike `f32::max`, this compiles to one vector instruction.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// The landmarks: the vertices of the largest connected component that are nearest to points spaced evenly round its
/// box.
fn choose(graph: &impl StepGraph, vertices: &[u32], steps: &Table<(u32, f32)>) -> Vec<u32> {
    let (mut groups, mut sizes) = (UnionFind::new(steps.rows()), vec![0u32; steps.rows()]);
    for &vertex in vertices {
        steps.row(vertex).iter().for_each(|step| groups.join(vertex as usize, step.0 as usize));
    }
    vertices.iter().for_each(|&vertex| sizes[groups.leader(vertex as usize)] += 1);
    // Numbers of vertices depend on the order in which threads came to them; those of corners do not.
    let rank = |&&vertex: &&u32| (sizes[groups.leader(vertex as usize)], graph.corner(vertex).1);
    let Some(largest) = vertices.iter().max_by_key(rank).map(|&vertex| groups.leader(vertex as usize)) else {
        return Vec::new();
    };
    let vertices = vertices.iter().filter(|&&vertex| groups.leader(vertex as usize) == largest);
    let vertices: Vec<_> =
        vertices.map(|&vertex| (graph.corner(vertex).0, graph.corner(vertex).1, vertex)).collect();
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
