//! Drives a scene with one of our navigators, and tells or shows what happened.
//!
//! ```
//! use wayfold::drive::{Drive, NavigatorKind, Status, read_drive_scenes};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("hall.toml");
//! std::fs::write(&path, r#"
//!     start = [0, 0, 0]
//!     goal = [5, 1]
//!     sensor = { kind = "lidar", beams = 360, field_deg = 360, range = 8 }
//!     [robot]
//!     kind = "differential"
//!     radius = 0.25
//!     max_speed = 1
//!     max_accel = 1
//!     max_turn_rate_deg = 90
//!     max_turn_accel_deg = 180
//! "#)?;
//! let scenes = read_drive_scenes(&path)?;
//! let drive = Drive::run(&scenes[0], NavigatorKind::DEFAULT);
//! assert_eq!(drive.episode.status, Status::Reached);
//! println!("{}", drive.summary());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod inspect;
mod navigators;
#[cfg(feature = "draw")]
pub(crate) mod picture;
mod records;
mod summary;
pub(crate) mod wording;

pub use inspect::Inspect;
pub use navigators::NavigatorKind;
pub use summary::Totals;
pub use wayfold_formats::{DriveScene, SceneFile, read_drive_scenes};
pub use wayfold_sim::{Episode, Status};
pub use wheelchair::behaviours::Weights;

/// A scene that has been driven.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drive<'a> {
    /// What was asked.
    pub source: &'a DriveScene,
    /// Who drove.
    pub navigator: &'static NavigatorKind,
    /// What happened.
    pub episode: Episode,
    /// For each decision: the weights of a chair's behaviours, if they steered.
    pub weights: Vec<Option<Weights>>,
}

impl<'a> Drive<'a> {
    /// Plays the scene to its end.
    pub fn run(source: &'a DriveScene, navigator: &'static NavigatorKind) -> Self {
        let (episode, weights) = navigator.play(&source.scene);
        Self::new(source, navigator, episode, weights)
    }

    /// A scene that has been played by a navigator, or by a controller of your own as [`NavigatorKind::OUTSIDE`].
    pub fn new(
        source: &'a DriveScene,
        navigator: &'static NavigatorKind,
        episode: Episode,
        weights: Vec<Option<Weights>>,
    ) -> Self {
        Self { source, navigator, episode, weights }
    }

    /// A new controller that makes the same decisions again.
    pub(crate) fn navigator_again(&self) -> Box<dyn Inspect> {
        if self.navigator.name != NavigatorKind::OUTSIDE.name {
            return self.navigator.inspectable(&self.source.scene);
        }
        Box::new(inspect::Recorded(
            self.episode.steps.iter().filter_map(|step| Some((step.time, step.decision?))).collect(),
        ))
    }
}
