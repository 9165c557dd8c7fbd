//! The Euclidean shortest route, for a point or a disc. None of this is the thesis'.
//!
//! A shortest route is made of tangents between the inflated convex corners, and of arcs round them. So it is a path in
//! the *tangent graph*, the visibility graph without the edges that no shortest route uses. The [`lazy`] graph is
//! computed as searches need it, and suits a field of any size that may change. Preparing a small field makes it
//! [`meshed`] instead, for the quickest queries. The two find tangents in different ways. They share the
//! [`graph`] that those make, its searches and its landmarks, and these terms:
//!
//! - A *pocket* is a shallow concave part of an outline, and its *chord* is the straight line across its mouth. With
//!   the pockets closed, the *simplified* outline has few corners. A *face* is one of its edges: a chord or a wall.
//! - An *end* is the start or the goal. A query *opens* the pockets that its ends are in.
//! - A *normal* points from a corner to the robot that touches it. The corner's *cone* is the range of normals that its
//!   faces allow.
//! - An *eye* is the place that visibility is computed from. A *link* is a tangent from there to a visible corner.
//! - A *connector* is a taut path from an end to a vertex of the graph.

mod astar;
mod bloom_filter;
mod buckets;
mod chords;
mod crossing;
mod explore;
mod graph;
mod landmarks;
mod lazy;
mod meshed;
mod payback;
mod query;
mod rows;
mod table;
mod tangents;

pub(crate) use lazy::LazyGraph;
pub(crate) use meshed::{End, MOST_LABELLED, Meshed};
pub(crate) use payback::{is_small, pays_to_prepare, trips_of_table};
