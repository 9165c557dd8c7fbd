//! When a missing echo means free space. Sensors miss some echoes, so several readings in a row must have none.

use super::{Beam, MAX_SONARS};

/// The accepted probability that a run of missing echoes is due to misses alone.
const HARDLY_EVER: f64 = 1e-6;

/// How often a sensor misses an echo, as measured, and how long each of its sonars has been silent.
#[derive(Clone, Copy, Debug)]
pub struct Silence {
    runs: [u8; MAX_SONARS],
    /// Each sonar's latest echo.
    echoes: [f64; MAX_SONARS],
    /// Of the readings between two echoes of one surface: how many had no echo, and how many there were. Both decay with
    /// time.
    missed: f64,
    expected: f64,
}

impl Default for Silence {
    /// Until it is measured, one echo in ten is taken to be missed.
    fn default() -> Self {
        Self { runs: [0; MAX_SONARS], echoes: [f64::INFINITY; MAX_SONARS], missed: 1.0, expected: 10.0 }
    }
}

impl Silence {
    /// Echoes whose ranges differ by less than this, in metres, are of one surface.
    const SAME_SURFACE: f64 = 0.1;

    /// Counts one more scan of a ring of sonars. A miss is a short silence between two scans with an echo.
    pub fn listen_to_sonars(&mut self, beams: impl Iterator<Item = Beam>) {
        for ((run, last), beam) in self.runs.iter_mut().zip(&mut self.echoes).zip(beams) {
            if let Beam::Echo(range) = beam {
                if *run < 4 && (range - *last).abs() < Self::SAME_SURFACE * f64::from(*run + 1) {
                    self.missed = 0.998 * self.missed + f64::from(*run);
                    self.expected = 0.998 * self.expected + f64::from(*run + 1);
                }
                *last = range;
            }
            *run = if matches!(beam, Beam::Clear(_)) { run.saturating_add(1) } else { 0 };
        }
    }

    /// Counts one more scan of a lidar. A miss is a silent beam between two with an echo.
    pub fn listen_to_lidar(&mut self, beams: impl Iterator<Item = Beam>) {
        let (mut before, mut middle, mut missed, mut expected) = (Beam::Unknown, Beam::Unknown, 0.0, 0.0);
        for after in beams {
            if let (Beam::Echo(before), Beam::Echo(after)) = (before, after)
                && (after - before).abs() < Self::SAME_SURFACE
            {
                missed += f64::from(matches!(middle, Beam::Clear(_)));
                expected += 1.0;
            }
            (before, middle) = (middle, after);
        }
        if expected > 0.0 {
            (self.missed, self.expected) = (0.9 * self.missed + missed, 0.9 * self.expected + expected);
        }
    }

    /// How many readings in a row, of one sonar or of neighbouring beams, must have no echo before the space counts as
    /// free.
    pub fn convincing_run(&self) -> usize {
        const LONGEST: f64 = 24.0;
        let share = (self.missed / self.expected).min(0.9);
        libm::ceil(libm::log(HARDLY_EVER) / libm::log(share)).clamp(1.0, LONGEST) as usize
    }

    /// For how many scans a sonar has had no echo.
    pub fn run_of(&self, sonar: usize) -> usize {
        self.runs.get(sonar).map_or(0, |&run| run.into())
    }
}
