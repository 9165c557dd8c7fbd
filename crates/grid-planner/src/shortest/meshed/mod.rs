//! A small field, prepared in full.
//!
//! Visibility is computed on a triangle mesh. The *survey* runs a visibility sweep from every corner. It stores each
//! tangent, and each visible region as *windows*. A query reads its ends' connectors from the windows. It joins them by hub
//! labels on a *roadmap* or, where those would be too large, by the same A* with landmarks as on a large field.

mod collision;
mod distances;
mod hubs;
mod join;
mod labelling;
mod links;
mod locate;
mod mesh;
mod roadmap;
mod route;
mod sample;
mod stored;
mod survey;
mod triangulate;
mod view;
mod visibility;
mod windows;

pub(crate) use labelling::MOST_LABELLED;
pub(crate) use route::{End, Meshed};
