//! Vectors in joint space.

/// The most links that an arm can have.
pub const MAX_LINKS: usize = 6;

/// A number for each joint, from the base. Those past the arm's last joint are 0.
pub type Joints = nalgebra::SVector<f64, MAX_LINKS>;
