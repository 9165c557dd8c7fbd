//! A lane layout in the formats that fleet managers import. Places are in metres on the plane of the map's field.

mod lif;
mod nav2;
mod opentcs;

pub(crate) use lif::WAITING_PLACE;
pub use lif::write_lif;
pub use nav2::write_route_graph;
pub(crate) use opentcs::HEADING;
pub use opentcs::write_plant_model;
