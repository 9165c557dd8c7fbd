//! The tree of frames from `/tf` and `/tf_static`, as tf2's buffer keeps it.

use std::collections::{HashMap, VecDeque};

use nalgebra::Isometry3;
use wayfold_geom::Pose;
use wayfold_msgs::TransformStamped;

/// In seconds: how far back transforms are kept, and for how long the newest still holds.
const KEPT: f64 = 10.0;
const TOLERANCE: f64 = 1.0;

/// These bound the memory that a faulty publisher can take.
const MOST_FRAMES: usize = 2000;
const MOST_SAMPLES: usize = 2000;

#[derive(Default)]
pub(crate) struct Transforms {
    /// By their child frames.
    links: HashMap<String, Link>,
}

#[derive(Default)]
struct Link {
    parent: String,
    is_static: bool,
    /// The child's pose in the parent, with its time, the oldest first. There is at least one.
    samples: VecDeque<(f64, Isometry3<f64>)>,
}

/// ROS 1 wrote frames with a leading slash, and some drivers still do.
pub(crate) fn frame_name(id: &str) -> &str {
    id.trim_start_matches('/')
}

/// Its place and heading on the floor.
pub(crate) fn flattened(pose: &Isometry3<f64>) -> Pose {
    Pose::new(pose.translation.x, pose.translation.y, pose.rotation.euler_angles().2)
}

impl Transforms {
    pub fn add(&mut self, message: &TransformStamped, is_static: bool) -> Result<(), String> {
        let (parent, child) = (frame_name(&message.header.frame_id), frame_name(&message.child_frame_id));
        let pose = message
            .transform
            .isometry()
            .ok_or_else(|| format!("the transform from {parent} to {child} is not a pose"))?;
        if self.links.len() >= MOST_FRAMES && !self.links.contains_key(child) {
            return Err(format!("there are over {MOST_FRAMES} frames"));
        }
        let (link, time) = (self.links.entry(child.to_owned()).or_default(), message.header.stamp.seconds());
        if is_static || link.is_static || link.parent != parent {
            *link = Link { parent: parent.to_owned(), is_static, samples: VecDeque::new() };
        }
        let samples = &mut link.samples;
        samples.insert(samples.partition_point(|&(known, _)| known <= time), (time, pose));
        while samples.len() > MOST_SAMPLES || samples[0].0 < time - KEPT {
            samples.pop_front();
        }
        Ok(())
    }

    /// After the clock has jumped, only the static transforms still hold.
    pub fn forget_moving(&mut self) {
        self.links.retain(|_, link| link.is_static);
    }

    /// The pose of the frame `of` in the frame `within`. An error names the link that is missing or stale.
    pub fn pose(&self, of: &str, within: &str, time: f64) -> Result<Isometry3<f64>, String> {
        let [mut up, mut down] = [of, within].map(|frame| self.ancestors(frame_name(frame)));
        if up.last() != down.last() {
            return Err(format!("no transform from {within} to {of}"));
        }
        while !up.is_empty() && up.last() == down.last() {
            up.pop();
            down.pop();
        }
        let in_common_frame = |frames: Vec<&str>| {
            frames.into_iter().try_fold(Isometry3::identity(), |pose, frame| {
                Ok::<_, String>(self.link_at(frame, time)? * pose)
            })
        };
        Ok(in_common_frame(down)?.inverse() * in_common_frame(up)?)
    }

    /// The frame itself comes first. A loop ends at the length of the longest tree.
    fn ancestors<'a>(&'a self, frame: &'a str) -> Vec<&'a str> {
        let parent = |frame: &&str| self.links.get(*frame).map(|link| link.parent.as_str());
        std::iter::successors(Some(frame), parent).take(self.links.len() + 1).collect()
    }

    fn link_at(&self, child: &str, time: f64) -> Result<Isometry3<f64>, String> {
        let Link { parent, is_static, samples } = &self.links[child];
        let next = samples.partition_point(|&(known, _)| known <= time);
        let [(from, before), (to, after)] =
            [next.saturating_sub(1), next.min(samples.len() - 1)].map(|at| samples[at]);
        // A localiser stamps its transform up to a second or so ahead, so that the first that comes is in the future.
        if !is_static && !(from - 2.0 * TOLERANCE..=to + TOLERANCE).contains(&time) {
            return Err(format!("the transform from {parent} to {child} is {}", age_in_words(time - to)));
        }
        let share = if to > from { (time - from) / (to - from) } else { 0.0 };
        Ok(before.try_lerp_slerp(&after, share, 1e-9).unwrap_or(after))
    }
}

/// Of a message that is too old, or from the future.
pub(crate) fn age_in_words(age: f64) -> String {
    /// In seconds. No message is this late, so its stamp is of another clock.
    const OTHER_CLOCK: f64 = 3600.0;
    match age {
        _ if age.abs() > OTHER_CLOCK => "stamped by another clock; check `use_sim_time`".to_owned(),
        ..0.0 => "stamped in the future; synchronise the clocks".to_owned(),
        _ => "stale".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(links: &[(f64, [&str; 2], Pose)]) -> Transforms {
        let mut tree = Transforms::default();
        for &(time, frames, pose) in links {
            tree.add(&TransformStamped::new(time, frames, pose, 0.0), time == 0.0).unwrap();
        }
        tree
    }

    #[test]
    fn a_pose_is_interpolated_and_goes_through_the_common_ancestor_only() {
        let tree = tree(&[
            (1.0, ["map", "odom"], Pose::default()),
            (52.0, ["odom", "/base"], Pose::new(2.0, 0.0, 0.0)),
            (50.0, ["odom", "base"], Pose::default()),
            (0.0, ["base", "laser"], Pose::new(0.0, 1.0, 1.0)),
            (0.0, ["odom", "dock"], Pose::new(0.0, -1.0, 0.0)),
        ]);
        let pose = flattened(&tree.pose("laser", "dock", 51.5).unwrap());
        assert!(
            (pose.position - Pose::new(1.5, 2.0, 0.0).position).norm() < 1e-9
                && (pose.heading - 1.0).abs() < 1e-9
        );
        assert_eq!(tree.pose("laser", "map", 51.5).unwrap_err(), "the transform from map to odom is stale");
        assert_eq!(tree.pose("camera", "base", 51.5).unwrap_err(), "no transform from base to camera");
    }

    #[test]
    fn a_loop_of_frames_ends() {
        let tree = tree(&[(0.0, ["a", "b"], Pose::default()), (0.0, ["b", "a"], Pose::default())]);
        assert!(tree.pose("a", "c", 1.0).is_err() && tree.pose("a", "a", 1.0).is_ok());
    }
}
