//! How long a controller's step takes. Only the feature `timing` reads a clock.

use std::time::Duration;

/// The result of some work, and its time by the wall clock. Without the feature, that is 0.
pub(crate) fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let began = cfg!(feature = "timing").then(std::time::Instant::now);
    (work(), began.map_or(Duration::ZERO, |began| began.elapsed()))
}
