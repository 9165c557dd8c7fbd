//! Mending the holes that missed echoes leave in a lidar's scan. They would pass for movers that have gone, and for corners.

use wayfold_control::View;

#[derive(Clone, Debug, Default)]
pub(super) struct Misses {
    /// Of the beams between two echoes of one surface: how many had none, and how many there were. Both fade.
    missed: f64,
    expected: f64,
    /// Empty if there is nothing to mend.
    mended: Vec<f64>,
}

impl Misses {
    /// Counts a scan's holes. A beam with no echo then takes the nearest one from so many beams beside it that all of
    /// them are hardly ever missed together.
    pub fn mend(&mut self, view: &View<'_>) {
        const HARDLY_EVER: f64 = 1e-5;
        const MOST_BESIDE: f64 = 8.0;
        let (ranges, silent) = (view.ranges(), view.sensor().range());
        (self.missed, self.expected) = (0.9 * self.missed, 0.9 * self.expected);
        for &[before, range, after] in ranges.array_windows() {
            if before < silent && (after - before).abs() < 0.1 {
                self.missed += f64::from(range >= silent);
                self.expected += 1.0;
            }
        }
        let share = self.missed / (self.expected + 1.0);
        let beside = (libm::log(HARDLY_EVER) / libm::log(share) / 2.0).min(MOST_BESIDE) as usize;
        self.mended.clear();
        self.mended.extend_from_slice(if beside > 0 { ranges } else { &[] });
        for (beam, range) in self.mended.iter_mut().enumerate().filter(|(_, range)| **range >= silent) {
            let around = &ranges[beam.saturating_sub(beside)..ranges.len().min(beam + beside + 1)];
            *range = around.iter().copied().filter(|&other| other > 0.0).fold(*range, f64::min);
        }
    }

    /// The scan that was last mended, which `view` must be of.
    pub fn mended<'a>(&'a self, view: &View<'a>) -> View<'a> {
        view.with_ranges(&self.mended).unwrap_or(*view)
    }
}
