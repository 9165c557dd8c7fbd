//! The Euclidean shortest route, for a point or a disc. None of this is the thesis'.
//!
//! A shortest route is made of tangents between convex corners, grown by the radius, and of arcs round them. The
//! [`atlas`] finds tangents as searches need them, and suits a field of any size that may change. Preparing a small
//! field makes it [`meshed`] instead, for the quickest queries. The two share these terms:
//!
//! - A *lid* closes a shallow *pocket* of an outline, which leaves few corners. A *face* is a lid, or a wall under none.
//! - A query *lifts* the lids of the pockets that its ends are in.
//! - A *normal* points from a corner to the robot that touches it, and the corner's *cone* holds those that its faces allow.
//! - A *link* is a tangent to a corner that is in view from an *eye*.
//! - A *spur* is a taut way from an end to the graph of tangents between corners.

mod atlas;
mod explore;
mod landmarks;
mod lids;
mod meshed;
mod query;
mod sieve;
mod table;
mod tangents;

pub(crate) use atlas::Atlas;
pub(crate) use meshed::{End, Meshed};

const NONE: u32 = u32::MAX;
