//! Keeps numbers in their order while they move.

use alloc::vec::Vec;
use core::ops::Range;

/// Neighbours keep at least this share of the distance that they began with.
const LEAST_GAP: f64 = 0.1;

/// Parameters that move places on one axis. All lengths are in the parameters' unit.
#[derive(Clone, Debug)]
pub(super) struct Chain {
    pub parameters: Range<usize>,
    /// Where each begins, in rising order. Those that begin together may part in either order.
    pub starts: Vec<f64>,
    /// They stay between these.
    pub bounds: [f64; 2],
}

impl Chain {
    /// Changes the offsets as little as possible, so that the order holds.
    pub fn restore_order(&self, offsets: &mut [f64]) {
        let offsets = &mut offsets[self.parameters.clone()];
        // Less the least gaps, the places need only not fall from one to the next.
        let slack = |start: f64| (1.0 - LEAST_GAP) * start;
        let mut order = Vec::from_iter(0..offsets.len());
        order.sort_by(|&a, &b| {
            self.starts[a].total_cmp(&self.starts[b]).then(offsets[a].total_cmp(&offsets[b]))
        });
        let places = rising(order.iter().map(|&link| slack(self.starts[link]) + offsets[link]));
        for (link, place) in order.into_iter().zip(places) {
            let (place, start) =
                (place.clamp(slack(self.bounds[0]), slack(self.bounds[1])), slack(self.starts[link]));
            if place != start + offsets[link] {
                offsets[link] = place - start;
            }
        }
    }
}

/// Isotonic regression, by pooling adjacent violators: the nearest sequence that never falls.
fn rising(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut pools: Vec<(f64, usize)> = Vec::new();
    for value in values {
        let (mut mean, mut count) = (value, 1);
        while let Some((other, more)) = pools.pop_if(|(other, _)| *other > mean) {
            (mean, count) =
                ((mean * count as f64 + other * more as f64) / (count + more) as f64, count + more);
        }
        pools.push((mean, count));
    }
    pools.into_iter().flat_map(|(mean, count)| core::iter::repeat_n(mean, count)).collect()
}

#[test]
fn places_that_would_cross_stop_a_tenth_of_their_distance_apart() {
    let chain = Chain { parameters: 0..3, starts: [1.0, 2.0, 3.0].into(), bounds: [0.0, 4.0] };
    let mut offsets = [1.0, -1.0, 5.0];
    chain.restore_order(&mut offsets);
    assert!(
        offsets.iter().zip([0.45, -0.45, 0.9]).all(|(found, wanted)| (found - wanted).abs() < 1e-12),
        "{offsets:?}"
    );
    let mut harmless = [0.1, 0.3, -0.2];
    chain.restore_order(&mut harmless);
    assert_eq!(harmless, [0.1, 0.3, -0.2]);
}
