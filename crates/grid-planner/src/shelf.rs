//! Numbered results that are worked out when they are first asked for, by any thread.

use std::sync::OnceLock;

const SLOTS: usize = 128;

/// Memory is taken a drawer at a time, so a shelf for millions costs little until it is used.
pub(crate) struct Shelf<T> {
    drawers: Vec<OnceLock<Box<[OnceLock<T>; SLOTS]>>>,
}

impl<T> Shelf<T> {
    pub fn new(numbers: usize) -> Self {
        let mut shelf = Self { drawers: Vec::new() };
        shelf.make_room(numbers);
        shelf
    }

    pub fn make_room(&mut self, numbers: usize) {
        self.drawers.resize_with(self.drawers.len().max(numbers.div_ceil(SLOTS)), OnceLock::new);
    }

    #[inline]
    pub fn get(&self, number: u32) -> Option<&T> {
        self.drawers[number as usize / SLOTS].get()?[number as usize % SLOTS].get()
    }

    #[inline]
    pub fn get_or_make(&self, number: u32, make: impl FnOnce() -> T) -> &T {
        let drawer = self.drawers[number as usize / SLOTS]
            .get_or_init(|| Box::new([const { OnceLock::new() }; SLOTS]));
        drawer[number as usize % SLOTS].get_or_init(make)
    }

    pub fn get_mut(&mut self, number: u32) -> Option<&mut T> {
        self.slot(number)?.get_mut()
    }

    /// Takes a result away, so that it is worked out again.
    pub fn take(&mut self, number: u32) -> Option<T> {
        self.slot(number)?.take()
    }

    fn slot(&mut self, number: u32) -> Option<&mut OnceLock<T>> {
        Some(&mut self.drawers[number as usize / SLOTS].get_mut()?[number as usize % SLOTS])
    }
}
