//! A radio link that loses, delays and repeats messages.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::script::{PERIOD, Radio};

pub(super) struct Link<T> {
    radio: Radio,
    random: Pcg64Mcg,
    /// By the period in which they arrive.
    on_the_way: BTreeMap<u64, Vec<T>>,
}

impl<T: Clone> Link<T> {
    pub fn new(radio: Radio, stream: u64) -> Self {
        Self {
            radio,
            random: Pcg64Mcg::seed_from_u64(radio.seed.wrapping_mul(2) ^ stream),
            on_the_way: BTreeMap::new(),
        }
    }

    pub fn send(&mut self, tick: u64, message: T) {
        let [is_lost, is_repeated] =
            [self.radio.lost, self.radio.repeated].map(|it| self.random.random::<f64>() < it);
        for message in std::iter::repeat_n(message, if is_lost { 0 } else { 1 + usize::from(is_repeated) }) {
            let late = (self.random.random::<f64>() * self.radio.delay / PERIOD).round() as u64;
            self.on_the_way.entry(tick.saturating_add(late)).or_default().push(message.clone());
        }
    }

    /// It must be asked in every period.
    pub fn receive(&mut self, tick: u64) -> Vec<T> {
        self.on_the_way.remove(&tick).unwrap_or_default()
    }
}
