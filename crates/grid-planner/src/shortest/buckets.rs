//! Computes each vertex's distance from a landmark, by Dijkstra's algorithm with a bucket queue (delta-stepping).
//!
//! It visits every vertex for every landmark, so it avoids the general search's heap. Each bucket, or *band*, holds a
//! range of distances. A vertex whose distance falls again within its band is visited again.

use std::collections::VecDeque;
use std::ops::IndexMut;

/// Further bands count as this one, which costs only more visits.
const MOST_BANDS: usize = 1 << 16;

pub(super) struct BucketSearch {
    /// The width of a band: about the length of a short step.
    pub band: f64,
    /// A value is replaced only by one that is less than this share of it.
    pub share: f32,
}

impl BucketSearch {
    /// Relaxes every step, taut or not, from seeds with their distances, until no distance falls.
    pub fn run<Steps: Iterator<Item = (u32, f32)>>(
        &self,
        values: &mut (impl IndexMut<usize, Output = f32> + ?Sized),
        seeds: &[(u32, f64)],
        steps: impl Fn(u32) -> Steps,
    ) {
        let (mut bands, mut spare) = (VecDeque::<Vec<(u32, f32)>>::new(), Vec::new());
        let (mut lowest, per_unit) =
            (seeds.iter().map(|seed| seed.1).fold(f64::MAX, f64::min), 1.0 / self.band);
        let offer = |bands: &mut VecDeque<Vec<_>>, lowest: f64, known: &mut f32, vertex: u32, value: f64| {
            if value < f64::from(*known * self.share) {
                // Rounding down keeps every difference within its step's length.
                *known =
                    f32::from_bits((value as f32).to_bits() - u32::from(f64::from(value as f32) > value));
                let band = (((value - lowest) * per_unit) as usize).min(MOST_BANDS);
                if band >= bands.len() {
                    bands.resize_with(band + 1, Vec::new);
                }
                bands[band].push((vertex, *known));
            }
        };
        seeds.iter().for_each(|&(vertex, value)| {
            offer(&mut bands, lowest, &mut values[vertex as usize], vertex, value)
        });
        while let Some(band) = bands.front_mut() {
            if band.is_empty() {
                bands.pop_front();
                lowest += self.band;
                continue;
            }
            std::mem::swap(band, &mut spare);
            for (vertex, value) in spare.drain(..) {
                if value == values[vertex as usize] {
                    for (next, length) in steps(vertex) {
                        offer(
                            &mut bands,
                            lowest,
                            &mut values[next as usize],
                            next,
                            f64::from(value) + f64::from(length),
                        );
                    }
                }
            }
        }
    }
}
