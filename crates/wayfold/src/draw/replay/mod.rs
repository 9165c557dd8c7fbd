//! What the pages of a plan, a drive and an arm share. A drive and an arm are simulated a second time, to read the
//! planner's state at each step.

mod coordinates;
mod events;
mod routes;
mod rules;
mod surfaces;

use std::collections::BTreeSet;

pub use coordinates::{pose_facts, show_coordinates};
pub use events::{Event, show_events};
pub use routes::{PLANNED, Routes};
pub use rules::Rules;
use surfaces::SURFACE;
pub use surfaces::{MEMORY, Surfaces};
use wayfold_render::{Shape, Style, Viewer};

use super::{Legend, Sample, palette};

pub const ECHO: Style = Style::stroke(palette::REVERSE, 2.2);

/// These limits keep a page to a few megabytes, however long the run. The first is ten minutes at 20 Hz.
const MOST_MOMENTS: usize = 12_000;
const MOST_ECHOES: usize = 400_000;
const MOST_LOOKS_AT_MEMORY: usize = 600;

pub fn add_to_legend(legend: &mut Legend) {
    legend.add(Sample::Disc(1.1, ECHO), "echo");
    legend.add(Sample::Disc(1.0, SURFACE), "remembered surface");
}

/// Which steps of a run a page shows, as its *moments*. Scans and the occupancy grid are too large for every moment, so
/// this also says how often they are redrawn.
pub struct Schedule {
    /// The number of the step that each moment shows. The first and the last step are among them.
    pub steps: Vec<usize>,
    /// In moments.
    pub scan_stride: usize,
    pub memory_stride: usize,
}

impl Schedule {
    /// `last` is the number of the run's last step, and `echoes` the most in one scan. The `notable` steps are always
    /// shown.
    pub fn new(last: usize, echoes: usize, notable: impl Iterator<Item = usize>) -> Self {
        let evenly = (0..last).step_by(last.div_ceil(MOST_MOMENTS).max(1)).chain([last]);
        let steps = Vec::from_iter(BTreeSet::from_iter(evenly.chain(notable)));
        let scan_stride = (steps.len() * echoes).div_ceil(MOST_ECHOES).max(1);
        Self { scan_stride, memory_stride: steps.len().div_ceil(MOST_LOOKS_AT_MEMORY), steps }
    }

    /// Shows each scan's echoes from its moment until the next is due. Call it last, so that nothing hides them.
    pub fn show_scans(&self, viewer: &mut Viewer, scans: Vec<(usize, Shape)>) {
        for (moment, echoes) in scans {
            viewer.show(moment..moment + self.scan_stride, |drawing| {
                drawing.on_layer("readings", |drawing| drawing.draw(echoes, ECHO));
            });
        }
    }

    /// The moment that shows a step, if one does.
    pub fn moment(&self, step: usize) -> Option<usize> {
        self.steps.binary_search(&step).ok()
    }

    /// The first moment that shows this step or a later one, or else the last.
    pub fn moment_from(&self, step: usize) -> usize {
        self.steps.partition_point(|&shown| shown < step).min(self.steps.len() - 1)
    }
}
