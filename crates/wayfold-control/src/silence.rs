//! Believing a sonar that hears nothing.

use crate::{MAX_SONARS, Reading, View};

/// How long each sonar has had no echo. One silence may be a missed echo, so it must last before it counts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Silence([u8; MAX_SONARS]);

impl Silence {
    /// The scans in a row that it takes. If 5% of echoes are missed, that is once in three million by chance.
    pub const SCANS: usize = 5;

    /// Counts one more scan.
    pub fn listen(&mut self, view: &View<'_>) {
        for (run, &range) in self.0.iter_mut().zip(view.ranges()) {
            *run = if view.sensor().read(range) == Reading::Clear { run.saturating_add(1) } else { 0 };
        }
    }

    /// Whether this sonar's silence can be believed.
    pub fn has_lasted(&self, sonar: usize) -> bool {
        self.0.get(sonar).is_some_and(|&run| usize::from(run) >= Self::SCANS)
    }
}
