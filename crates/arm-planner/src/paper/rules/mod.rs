//! The fuzzy blocks that tuning changes.

mod second;
mod third;

use fuzzy_core::Engine;
use wayfold_control::arm::{PATCHES, Scan};

use super::blocks::SECOND;
use super::third::THIRD;

/// The blocks after the first. Others may take their place if only their terms' numbers differ, as after `fuzzy_core`'s
/// tuning.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    /// From the trial step and what is in the way, a joint's step.
    pub second: &'a Engine<'a>,
    /// It folds the second link back, so that the first can carry it past something. The paper has none.
    pub third: Option<&'a Engine<'a>>,
    /// Whether what lies beyond a link's end counts as being on its nearer side. The paper leaves it out.
    pub sees_ends: bool,
}

impl Rules<'_> {
    /// The least gaps on the left and on the right of a link.
    pub(super) fn sides(&self, scan: &Scan, link: usize) -> [Option<f64>; 2] {
        if !self.sees_ends {
            return scan.sides(link);
        }
        let halves = [PATCHES / 2..PATCHES, 0..PATCHES / 2];
        halves.map(|half| half.filter_map(|patch| Some(scan.echo(link, patch)?.gap)).reduce(f64::min))
    }
}

impl Rules<'static> {
    /// The baseline.
    pub const PAPER: Self = Self { second: &SECOND, third: None, sees_ends: false };
    /// The paper's second block, a third that is set by hand, and an eye on the links' ends.
    pub const PLAIN: Self = Self { second: &SECOND, third: Some(&THIRD), sees_ends: true };
    /// Tuned in the simulator, from the plain ones, for the paper's arm among fixed obstacles.
    pub const TUNED: Self = Self { second: &second::ENGINE, third: Some(&third::ENGINE), sees_ends: true };
}
