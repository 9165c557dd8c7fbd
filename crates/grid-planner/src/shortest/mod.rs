//! The Euclidean shortest route, for a point or a disc. None of this is the thesis'.
//!
//! A shortest route is made of tangents between convex corners, grown by the radius, and of arcs round them.
//! Shallow pockets are lidded first, which leaves few corners. The atlas finds tangents as searches need them, and
//! suits a field of any size that may change. Preparing a small field meshes it instead, for the quickest queries.

mod atlas;
mod explore;
mod lids;
mod meshed;
mod table;
mod tangents;
mod task;

pub(crate) use atlas::Atlas;
pub(crate) use meshed::{End, Meshed};

const NONE: u32 = u32::MAX;
