//! A Bloom filter with one hash: a quick first test of whether a number is in a short list.

/// A bit for each number, modulo 1024.
pub(super) struct BloomFilter([u64; 16]);

impl BloomFilter {
    #[inline]
    pub fn new(numbers: impl Iterator<Item = u32>) -> Self {
        let mut words = [0; 16];
        numbers.for_each(|number| words[number as usize / 64 % 16] |= 1 << (number % 64));
        Self(words)
    }

    /// False only if it is not in the list.
    #[inline]
    pub fn may_hold(&self, number: u32) -> bool {
        self.0[number as usize / 64 % 16] >> (number % 64) & 1 == 1
    }
}
