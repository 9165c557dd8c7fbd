//! Rows of different lengths, stored end to end.

use std::ops::Range;

/// In place of a number: no corner, node or row.
pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Table<T> {
    /// Where each row begins, and where the last one ends.
    starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T: Clone> Table<T> {
    /// From items with their rows. Within a row they keep their order.
    pub fn new(rows: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; rows + 1];
        items.clone().for_each(|(row, _)| starts[row as usize + 1] += 1);
        for row in 0..rows {
            starts[row + 1] += starts[row];
        }
        let mut sorted = items.clone().next().map_or(Vec::new(), |(_, any)| vec![any; starts[rows] as usize]);
        let mut free = starts.clone();
        items.for_each(|(row, item)| {
            sorted[free[row as usize] as usize] = item;
            free[row as usize] += 1;
        });
        Self { starts, items: sorted }
    }
}

impl<T> Table<T> {
    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a row lies among all the items. There is nothing in a row past the last.
    #[inline]
    pub fn range(&self, row: u32) -> Range<u32> {
        self.starts.get(row as usize..row as usize + 2).map_or(0..0, |ends| ends[0]..ends[1])
    }

    #[inline]
    pub fn slice(&self, range: Range<u32>) -> &[T] {
        &self.items[range.start as usize..range.end as usize]
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[T] {
        self.slice(self.range(row))
    }

    pub fn row_mut(&mut self, row: u32) -> &mut [T] {
        let range = self.range(row);
        &mut self.items[range.start as usize..range.end as usize]
    }

    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Table<U> {
        Table { starts: self.starts.clone(), items: self.items.iter().map(convert).collect() }
    }
}
