//! The lazy tangent graph (a reduced visibility graph) of a field of any size. It is computed piece by piece, as
//! searches reach each piece.
//!
//! A chain of walls is simplified when it first becomes visible. A vertex gets its steps when a search first expands it.
//! Both results are cached for all threads, until the field changes nearby. Preparing computes the whole graph, and adds
//! landmarks as a heuristic for long routes.

mod chain;
mod change;
mod ends;
mod graph;
mod horizon;
mod prepare;
mod route;
mod scan;
mod sectors;
mod steps;
mod sweep;

pub(crate) use graph::{LazyGraph, TangentGraph};
