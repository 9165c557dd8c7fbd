//! Between messages and Wayfold's own times, poses and routes.

use nalgebra::{Isometry3, UnitQuaternion};
use wayfold_geom::{self as geom, Route};

use crate::messages::*;

impl Time {
    /// In seconds.
    pub fn seconds(&self) -> f64 {
        f64::from(self.sec) + f64::from(self.nanosec) * 1e-9
    }
}

impl From<f64> for Time {
    fn from(seconds: f64) -> Self {
        let sec = seconds.floor();
        Self { sec: sec as i32, nanosec: (((seconds - sec) * 1e9).round() as u32).min(999_999_999) }
    }
}

impl From<f64> for Duration {
    fn from(seconds: f64) -> Self {
        let Time { sec, nanosec } = seconds.into();
        Self { sec, nanosec }
    }
}

impl Header {
    /// For a time in seconds.
    pub fn new(time: f64, frame: &str) -> Self {
        Self { stamp: time.into(), frame_id: frame.to_owned() }
    }
}

/// None unless all its numbers are finite and the rotation has a length.
fn isometry([x, y, z]: [f64; 3], rotation: &Quaternion) -> Option<Isometry3<f64>> {
    let rotation = nalgebra::Quaternion::new(rotation.w, rotation.x, rotation.y, rotation.z);
    let is_finite = [x, y, z, rotation.norm()].iter().all(|value| value.abs() < 1e9);
    Some(Isometry3::from_parts(
        [x, y, z].into(),
        UnitQuaternion::try_new(rotation, 1e-6).filter(|_| is_finite)?,
    ))
}

impl Pose {
    /// In space; none if a number is not finite or the quaternion is 0.
    pub fn isometry(&self) -> Option<Isometry3<f64>> {
        isometry([self.position.x, self.position.y, self.position.z], &self.orientation)
    }
}

impl Transform {
    /// As [`Pose::isometry`].
    pub fn isometry(&self) -> Option<Isometry3<f64>> {
        isometry([self.translation.x, self.translation.y, self.translation.z], &self.rotation)
    }
}

impl From<geom::Pose> for Pose {
    fn from(geom::Pose { position, heading }: geom::Pose) -> Self {
        let (z, w) = libm::sincos(heading / 2.0);
        Self {
            position: Point { x: position.x, y: position.y, z: 0.0 },
            orientation: Quaternion { x: 0.0, y: 0.0, z, w },
        }
    }
}

impl PoseStamped {
    /// For a pose on the floor.
    pub fn new(time: f64, frame: &str, pose: geom::Pose) -> Self {
        Self { header: Header::new(time, frame), pose: pose.into() }
    }
}

impl TransformStamped {
    /// For a child frame that has this pose in its parent, and is level at this height.
    pub fn new(time: f64, [parent, child]: [&str; 2], pose: geom::Pose, height: f64) -> Self {
        let Pose { position: Point { x, y, .. }, orientation: rotation } = pose.into();
        let transform = Transform { translation: Vector3 { x, y, z: height }, rotation };
        Self { header: Header::new(time, parent), child_frame_id: child.to_owned(), transform }
    }
}

impl Twist {
    /// Forwards, and about the vertical.
    pub fn new(speed: f64, turn_rate: f64) -> Self {
        Self {
            linear: Vector3 { x: speed, ..Vector3::default() },
            angular: Vector3 { z: turn_rate, ..Vector3::default() },
        }
    }
}

impl Odometry {
    /// With no covariances.
    pub fn new(time: f64, [parent, child]: [&str; 2], pose: geom::Pose, twist: Twist) -> Self {
        let mut odometry =
            Self { header: Header::new(time, parent), child_frame_id: child.to_owned(), ..Self::default() };
        (odometry.pose.pose, odometry.twist.twist) = (pose.into(), twist);
        odometry
    }
}

impl Path {
    /// Of these poses.
    pub fn new(time: f64, frame: &str, poses: impl IntoIterator<Item = geom::Pose>) -> Self {
        let poses = poses.into_iter().map(|pose| PoseStamped::new(time, frame, pose)).collect();
        Self { header: Header::new(time, frame), poses }
    }

    /// Of a route's poses, 5 cm or 0.1 radians apart. A very long route's are farther apart.
    pub fn of_route(time: f64, frame: &str, route: &Route) -> Self {
        let spacing = (route.length() / 50_000.0).max(0.05);
        let poses = route.segments.iter().flat_map(|segment| {
            let turn = (segment.heading_at(1.0) - segment.heading).abs();
            let parts = (segment.length / spacing).max(turn / 0.1).ceil().max(1.0);
            (1..=parts as u32).map(move |part| segment.pose_at(f64::from(part) / parts))
        });
        Self::new(
            time,
            frame,
            route.segments.first().map(|first| first.start_pose()).into_iter().chain(poses),
        )
    }
}

impl OccupancyGrid {
    /// A grid along its frame's axes, whose first cell has its outer corner at `corner`. `cells` go row by row.
    pub fn new(header: Header, corner: geom::Point, resolution: f64, width: usize, cells: Vec<u8>) -> Self {
        let info = MapMetaData {
            map_load_time: header.stamp.clone(),
            resolution: resolution as f32,
            width: width as u32,
            height: (cells.len() / width) as u32,
            origin: geom::Pose { position: corner, heading: 0.0 }.into(),
        };
        Self { header, info, data: crate::Cells(cells) }
    }
}

#[test]
fn a_stamp_keeps_its_microseconds_and_a_zero_quaternion_is_no_pose() {
    assert!((Time::from(1_798_000_000.123_456).seconds() - 1_798_000_000.123_456).abs() < 1e-6);
    assert_eq!(Time::from(0.999_999_999_9), Time { sec: 0, nanosec: 999_999_999 });
    assert!(Pose::default().isometry().is_none());
    let turned = Pose::from(geom::Pose::new(1.0, 2.0, 0.5)).isometry().unwrap();
    assert!((turned.rotation.euler_angles().2 - 0.5).abs() < 1e-12);
}
