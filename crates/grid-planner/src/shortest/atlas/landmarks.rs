//! For each post, its distance from a few [landmarks](crate::shortest::landmarks) round the field.
//!
//! Their bound holds for any values that differ by no more than the length of each step, so after a change they need
//! only be lowered where a new step breaks that.

use std::ops::{Index, IndexMut};

use wayfold_geom::{Bounds, Edge, Point};

use super::AtlasGraph;
use super::ends::End;
use super::flood::Flood;
use crate::effort::{Effort, Stopped, Work};
use crate::groups::Groups;
use crate::shortest::landmarks::GoalRange;
use crate::shortest::table::Table;

const LANDMARKS: usize = 32;

const UNREACHED: f32 = 1e30;

/// A repair leaves a value that is too high by this share, or rounding alone would send it across the field.
const ROUNDING: f32 = 4e-7;

/// Two cache lines.
#[derive(Clone, Copy)]
#[repr(align(128))]
struct Row([f32; LANDMARKS]);

pub(super) struct Landmarks {
    rows: Vec<Row>,
    /// The width of the bands of their floods.
    band: f64,
}

impl Landmarks {
    /// `progress` names the share of this work that is done.
    pub fn new(
        graph: &AtlasGraph,
        effort: &Effort,
        progress: impl Fn(f64) -> Work + Sync,
    ) -> Result<Self, Stopped> {
        let count = graph.atlas.post_numbers();
        let steps = graph
            .atlas
            .posts()
            .flat_map(|post| graph.steps(post).iter().map(move |step| (post, (step.to, step.length as f32))));
        let steps = Table::new(count, steps);
        let (landmarks, span) = (choose(graph, &steps), graph.grown.walls.bounds().span());
        let mut lengths: Vec<_> =
            steps.items.iter().step_by((steps.items.len() / 256) | 1).map(|step| step.1).collect();
        lengths.sort_unstable_by(f32::total_cmp);
        let band =
            lengths.get(lengths.len() / 4).map_or(1.0, |&length| f64::from(length)).max(span / 16384.0);
        let columns = effort.share(landmarks.len(), progress, |i| {
            let mut column = vec![UNREACHED; count];
            Flood { band, share: 1.0 }
                .run(&mut column[..], &[(landmarks[i], 0.0)], |post| steps.row(post).iter().copied());
            Ok(column)
        })?;
        drop(steps);
        let row = |post: usize| {
            Row(std::array::from_fn(|i| columns.get(i).map_or(UNREACHED, |column| column[post])))
        };
        Ok(Self { rows: (0..count).map(row).collect(), band })
    }

    /// Lowers values until the steps of these posts, which are new or have been found anew, are no shortcuts.
    pub fn repair(&mut self, graph: &AtlasGraph, posts: &[u32]) {
        let steps: Vec<_> =
            posts.iter().flat_map(|&post| graph.steps(post).iter().map(move |step| (post, step))).collect();
        self.rows.resize(graph.atlas.post_numbers(), Row([UNREACHED; LANDMARKS]));
        for i in 0..LANDMARKS {
            let both_ways = steps
                .iter()
                .flat_map(|&(post, step)| [(post, step.to, step.length), (step.to, post, step.length)]);
            let mut seeds: Vec<_> = both_ways
                .map(|(from, to, length)| (to, f64::from(self.rows[from as usize].0[i]) + length))
                .collect();
            seeds.retain(|&(post, value)| value < f64::from(self.rows[post as usize].0[i]));
            Flood { band: self.band, share: 1.0 - ROUNDING }.run(
                &mut Column(&mut self.rows, i),
                &seeds,
                |post| graph.steps(post).iter().map(|step| (step.to, step.length as f32)),
            );
        }
    }

    /// For routes from the first end to the second, unless the landmarks do not reach both.
    pub fn bound(&self, ends: [&End; 2]) -> Option<Bound<'_>> {
        let is_reached =
            |end: &&End| end.spurs.iter().any(|spur| self.rows[spur.post as usize].0[0] < UNREACHED);
        let range =
            GoalRange::new(ends[1].spurs.iter().map(|spur| (&self.rows[spur.post as usize].0, spur.length)));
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
    pub fn touch(&self, post: u32) -> u32 {
        let row = &self.rows[post as usize].0;
        row[0].to_bits() ^ row[LANDMARKS - 1].to_bits()
    }

    #[inline]
    pub fn least(&self, post: u32) -> f64 {
        self.range.least(&self.rows[post as usize].0)
    }
}

/// In the largest group of posts that steps join, those nearest to places spread evenly round its box.
fn choose(graph: &AtlasGraph, steps: &Table<(u32, f32)>) -> Vec<u32> {
    let count = graph.atlas.post_numbers();
    let (mut groups, mut sizes) = (Groups::new(count), vec![0u32; count]);
    graph
        .atlas
        .posts()
        .for_each(|post| steps.row(post).iter().for_each(|step| groups.join(post as usize, step.0 as usize)));
    graph.atlas.posts().for_each(|post| sizes[groups.leader(post as usize)] += 1);
    // Numbers of posts depend on the order in which threads came to them; those of corners do not.
    let rank = |&post: &u32| (sizes[groups.leader(post as usize)], graph.post(post).corner);
    let Some(largest) = graph.atlas.posts().max_by_key(rank).map(|post| groups.leader(post as usize)) else {
        return Vec::new();
    };
    let posts = graph.atlas.posts().filter(|&post| groups.leader(post as usize) == largest);
    let posts: Vec<_> = posts.map(|post| (graph.post(post).at, graph.post(post).corner, post)).collect();
    let corners = Bounds::around(posts.iter().map(|post| post.0)).corners();
    let nearest = |place: Point| {
        posts
            .iter()
            .min_by_key(|(at, corner, _)| ((at - place).norm_squared().to_bits(), *corner))
            .map(|post| post.2)
    };
    let round =
        |i: usize| Edge::new(corners[i % 4], corners[(i + 1) % 4]).at((i / 4 * 4) as f64 / LANDMARKS as f64);
    (0..LANDMARKS).filter_map(|i| nearest(round(i))).collect()
}

/// One landmark's values.
struct Column<'a>(&'a mut [Row], usize);

impl Index<usize> for Column<'_> {
    type Output = f32;

    fn index(&self, post: usize) -> &f32 {
        &self.0[post].0[self.1]
    }
}

impl IndexMut<usize> for Column<'_> {
    fn index_mut(&mut self, post: usize) -> &mut f32 {
        &mut self.0[post].0[self.1]
    }
}
