//! Numbered results that are worked out when they are first asked for, by any thread.

use std::sync::OnceLock;

const SLOTS: usize = 128;

/// Memory is taken a chunk at a time, so one for millions costs little until it is used.
pub(crate) struct LazyVec<T> {
    chunks: Vec<OnceLock<Box<[OnceLock<T>; SLOTS]>>>,
}

impl<T> LazyVec<T> {
    pub fn new(numbers: usize) -> Self {
        let mut lazy = Self { chunks: Vec::new() };
        lazy.make_room(numbers);
        lazy
    }

    pub fn make_room(&mut self, numbers: usize) {
        self.chunks.resize_with(self.chunks.len().max(numbers.div_ceil(SLOTS)), OnceLock::new);
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<&T> {
        self.chunks[number as usize / SLOTS].get()?[number as usize % SLOTS].get()
    }

    #[inline]
    pub fn get_or_make(&self, number: u32, make: impl FnOnce() -> T) -> &T {
        let chunk =
            self.chunks[number as usize / SLOTS].get_or_init(|| Box::new([const { OnceLock::new() }; SLOTS]));
        chunk[number as usize % SLOTS].get_or_init(make)
    }

    pub fn get_mut(&mut self, number: u32) -> Option<&mut T> {
        self.slot(number)?.get_mut()
    }

    /// Takes a result away, so that it is worked out again.
    pub fn take(&mut self, number: u32) -> Option<T> {
        self.slot(number)?.take()
    }

    fn slot(&mut self, number: u32) -> Option<&mut OnceLock<T>> {
        Some(&mut self.chunks[number as usize / SLOTS].get_mut()?[number as usize % SLOTS])
    }
}
