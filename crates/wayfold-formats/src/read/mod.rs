//! One reader for each kind of file.

#[cfg(feature = "scenes")]
pub(crate) mod arm;
pub(crate) mod columns;
#[cfg(feature = "scenes")]
pub(crate) mod drive;
#[cfg(feature = "dxf")]
mod dxf;
#[cfg(feature = "scenes")]
pub(crate) mod fleet_scene;
mod geojson;
mod indoor;
mod keyed;
pub(crate) mod layout;
pub(crate) mod layout_scene;
pub(crate) mod map_file;
mod mask;
mod movingai;
#[cfg(feature = "scenes")]
mod nav2;
mod obstacles;
mod occupancy;
mod order;
mod pixels;
pub(crate) mod places;
pub(crate) mod poses;
pub(crate) mod queries;
pub(crate) mod robot;
mod ros;
#[cfg(feature = "scenes")]
pub(crate) mod ros_node;
pub(crate) mod route;
pub(crate) mod scene_file;
mod scene_map;
mod sensor;
pub(crate) mod site;
mod table;
mod trajectory;
pub(crate) mod trips;
#[cfg(feature = "scenes")]
pub(crate) mod vehicle_state;
