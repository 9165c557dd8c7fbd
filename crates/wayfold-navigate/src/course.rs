//! The way that the robot is about to drive, which the speed limit looks along.

use wayfold_geom::{Axes, Point, Pose};

/// The poses that the robot means to pass, evenly spaced, from where it will be when the command takes effect.
#[derive(Clone, Debug, Default)]
pub(crate) struct Course(pub Vec<Axes>);

impl Course {
    /// In metres: between its poses, and its greatest length.
    pub const SPACING: f64 = 0.2;
    pub const LONGEST: f64 = 12.0;

    /// From poses that may be nearer together than the spacing.
    pub fn set(&mut self, poses: impl IntoIterator<Item = Pose>) {
        let (mut distance, mut last) = (0.0, None::<Point>);
        self.0.clear();
        for pose in poses {
            distance += last.replace(pose.position).map_or(0.0, |last| (pose.position - last).norm());
            while self.0.len() as f64 * Self::SPACING <= distance.min(Self::LONGEST) {
                self.0.push(pose.axes());
            }
            if distance > Self::LONGEST {
                break;
            }
        }
    }

    /// Between two of its poses, the nearer.
    pub fn at(&self, distance: f64) -> Axes {
        self.0[((distance / Self::SPACING + 0.5) as usize).min(self.0.len() - 1)]
    }
}
