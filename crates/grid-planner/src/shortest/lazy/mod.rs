//! The lazy tangent graph (a reduced visibility graph) of a field of any size. It is computed piece by piece, as
//! searches reach each piece.
//!
//! It has a *vertex* at each convex corner of the simplified outlines, and a *step*, or directed edge, for each clear
//! tangent between two vertices. A chain of walls is simplified when it first becomes visible. A vertex gets its steps
//! when a search first expands it. Both results are cached for all threads, until the field changes nearby. Preparing
//! computes the whole graph, and adds landmarks as a heuristic for long routes.

mod astar;
mod buckets;
mod chain;
mod change;
mod distances;
mod ends;
mod graph;
mod horizon;
mod landmarks;
mod prepare;
mod route;
mod scan;
mod sectors;
mod steps;
mod sweep;

pub(crate) use graph::LazyGraph;
