//! The Euclidean shortest route, for a point or a disc. None of this is the thesis'.
//!
//! A shortest route is made of tangents between the inflated convex corners, and of arcs round them. So it is a path in
//! the *tangent graph*, the visibility graph without the edges that no shortest route uses. The [`lazy`] graph is
//! computed as searches need it, and suits a field of any size that may change. Preparing a small field makes it
//! [`meshed`] instead, for the quickest queries. The two share these terms:
//!
//! - A *pocket* is a shallow concave part of an outline, and its *chord* is the straight line across its mouth. With
//!   the pockets closed, the *simplified* outline has few corners. A *face* is one of its edges: a chord or a wall.
//! - An *end* is the start or the goal. A query *opens* the pockets that its ends are in.
//! - A *normal* points from a corner to the robot that touches it. The corner's *cone* is the range of normals that its
//!   faces allow.
//! - An *eye* is the place that visibility is computed from. A *link* is a tangent from there to a visible corner.
//! - A *connector* is a taut path from an end to a vertex of the graph.

mod bloom_filter;
mod chords;
mod explore;
mod landmarks;
mod lazy;
mod meshed;
mod query;
mod table;
mod tangents;

pub(crate) use lazy::LazyGraph;
pub(crate) use meshed::{End, Meshed};
