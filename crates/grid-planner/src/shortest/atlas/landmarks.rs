//! The coarse level: for each post, its distance from a few landmarks round the field.
//!
//! No route between two posts is shorter than the difference of their values. That holds for any values that differ
//! by no more than the length of each step, so after a change they need only be lowered where a new step breaks it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Index, IndexMut};

use wayfold_geom::{Bounds, Edge, Point};

use super::Chart;
use super::ends::End;
use crate::effort::{Effort, Stopped, Work};
use crate::groups::Groups;
use crate::shortest::table::Table;

const LANDMARKS: usize = 16;

const UNREACHED: f32 = 1e30;

/// A repair leaves a value that is too high by this share, or rounding alone would send it across the field.
const ROUNDING: f32 = 4e-7;

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([f32; LANDMARKS]);

pub(super) struct Landmarks(Vec<Row>);

impl Landmarks {
    /// `progress` names the share of this work that is done.
    pub fn new(
        chart: &Chart,
        effort: &Effort,
        progress: impl Fn(f64) -> Work + Sync,
    ) -> Result<Self, Stopped> {
        let count = chart.atlas.post_numbers();
        let steps = chart
            .atlas
            .posts()
            .flat_map(|post| chart.steps(post).iter().map(move |step| (post, (step.to, step.length as f32))));
        let steps = Table::new(count, steps);
        let landmarks = choose(chart, &steps);
        let columns = effort.share(landmarks.len(), progress, |i| {
            let mut column = vec![UNREACHED; count];
            lower(&mut column[..], [(landmarks[i], 0.0)], 1.0, |post| steps.row(post).iter().copied());
            Ok(column)
        })?;
        drop(steps);
        let row = |post: usize| {
            Row(std::array::from_fn(|i| columns.get(i).map_or(UNREACHED, |column| column[post])))
        };
        Ok(Self((0..count).map(row).collect()))
    }

    /// Lowers values until the steps of these posts, which are new or have been found anew, are no shortcuts.
    pub fn repair(&mut self, chart: &Chart, posts: &[u32]) {
        let steps: Vec<_> =
            posts.iter().flat_map(|&post| chart.steps(post).iter().map(move |step| (post, step))).collect();
        self.0.resize(chart.atlas.post_numbers(), Row([UNREACHED; LANDMARKS]));
        for i in 0..LANDMARKS {
            let both_ways = steps
                .iter()
                .flat_map(|&(post, step)| [(post, step.to, step.length), (step.to, post, step.length)]);
            let seeds: Vec<_> = both_ways
                .map(|(from, to, length)| (to, f64::from(self.0[from as usize].0[i]) + length))
                .collect();
            lower(&mut Column(&mut self.0, i), seeds, 1.0 - ROUNDING, |post| {
                chart.steps(post).iter().map(|step| (step.to, step.length as f32))
            });
        }
    }

    /// For routes from the first end to the second, unless the landmarks do not reach both.
    pub fn bound(&self, ends: [&End; 2]) -> Option<Bound<'_>> {
        let is_reached =
            |end: &&End| end.ramps.iter().any(|ramp| self.0[ramp.post as usize].0[0] < UNREACHED);
        let (mut low, mut high) = ([f32::MAX; LANDMARKS], [f32::MIN; LANDMARKS]);
        for ramp in &ends[1].ramps {
            for (i, &value) in self.0[ramp.post as usize].0.iter().enumerate() {
                low[i] = low[i].min(value + ramp.length as f32);
                high[i] = high[i].max(value - ramp.length as f32);
            }
        }
        ends.iter().all(is_reached).then_some(Bound { rows: &self.0, low, high })
    }
}

/// No route to the goal is shorter than by how much a post's value lies outside a range.
pub(super) struct Bound<'a> {
    rows: &'a [Row],
    low: [f32; LANDMARKS],
    high: [f32; LANDMARKS],
}

impl Bound<'_> {
    #[inline]
    pub fn touch(&self, post: u32) -> u32 {
        self.rows[post as usize].0[0].to_bits()
    }

    #[inline]
    pub fn least(&self, post: u32) -> f64 {
        // Unlike `f32::max`, this compiles to one vector instruction.
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        let (row, mut four) = (&self.rows[post as usize].0, [0.0; 4]);
        for i in 0..LANDMARKS {
            four[i % 4] = larger(four[i % 4], larger(self.low[i] - row[i], row[i] - self.high[i]));
        }
        larger(larger(four[0], four[1]), larger(four[2], four[3])).into()
    }
}

/// In the largest group of posts that steps join, those nearest to places spread evenly round its box.
fn choose(chart: &Chart, steps: &Table<(u32, f32)>) -> Vec<u32> {
    let count = chart.atlas.post_numbers();
    let (mut groups, mut sizes) = (Groups::new(count), vec![0u32; count]);
    chart
        .atlas
        .posts()
        .for_each(|post| steps.row(post).iter().for_each(|step| groups.join(post as usize, step.0 as usize)));
    chart.atlas.posts().for_each(|post| sizes[groups.leader(post as usize)] += 1);
    // Numbers of posts depend on the order in which threads came to them; those of corners do not.
    let rank = |&post: &u32| (sizes[groups.leader(post as usize)], chart.post(post).corner);
    let Some(largest) = chart.atlas.posts().max_by_key(rank).map(|post| groups.leader(post as usize)) else {
        return Vec::new();
    };
    let posts = chart.atlas.posts().filter(|&post| groups.leader(post as usize) == largest);
    let posts: Vec<_> = posts.map(|post| (chart.post(post).at, chart.post(post).corner, post)).collect();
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

/// A wave over every step, taut or not, from seeds with their values. It goes on only where it lowers a value
/// below that `share` of itself.
/// It needs no marks but those values.
fn lower<Steps: Iterator<Item = (u32, f32)>>(
    values: &mut (impl IndexMut<usize, Output = f32> + ?Sized),
    seeds: impl IntoIterator<Item = (u32, f64)>,
    share: f32,
    steps: impl Fn(u32) -> Steps,
) {
    let mut front = BinaryHeap::new();
    let offer = |front: &mut BinaryHeap<_>, known: &mut f32, post: u32, value: f64| {
        // Rounding down keeps every difference within its step's length.
        let value = if f64::from(value as f32) > value { (value as f32).next_down() } else { value as f32 };
        if value < *known * share {
            *known = value;
            front.push(Reverse(u64::from(value.to_bits()) << 32 | u64::from(post)));
        }
    };
    seeds.into_iter().for_each(|(post, value)| offer(&mut front, &mut values[post as usize], post, value));
    while let Some(Reverse(key)) = front.pop() {
        let (value, post) = (f32::from_bits((key >> 32) as u32), key as u32);
        if value == values[post as usize] {
            for (next, length) in steps(post) {
                offer(&mut front, &mut values[next as usize], next, f64::from(value) + f64::from(length));
            }
        }
    }
}
