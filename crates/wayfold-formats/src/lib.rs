//! Wayfold's files: maps, scenes, robots and queries in; routes out as JSON, CSV, GeoJSON and VDA 5050 orders; lane
//! layouts in and out.
//!
//! ```
//! use wayfold_formats::{Answer, Encoder, Format, Map, MapOptions, Source};
//! use wayfold_geom::{Point, Route, Segment};
//!
//! // A reader takes a path, or bytes with a name.
//! let yard = Source::from_bytes("yard.toml", "obstacles = [{ polygon = [[2, 1], [3, 1], [3, 4], [2, 4]] }]");
//! let map = Map::read(yard, &MapOptions::default())?;
//! assert_eq!(map.field.clearance(Point::new(0.0, 2.0)), 2.0);
//!
//! let route = Route::new(vec![Segment::line(Point::new(0.0, 0.0), 0.0, 5.0)], Vec::new());
//! let stops = [Point::new(0.0, 0.0), Point::new(5.0, 0.0)];
//! let answer = Answer::new(&stops, Ok(&route), 1.0);
//! let mut json = Vec::new();
//! Encoder::new(Format::Json, &map.coordinates).answer(0, &answer, &mut json)?;
//! assert!(json.starts_with(br#"{"version":1,"status":"found","length":5.0"#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The feature `scenes` adds the readers of whole scenes for a drive or an arm, which return the simulator's types.
//! The feature `dxf` adds DXF drawings to the kinds of map.

// Some helpers serve only the readers of scenes.
#![cfg_attr(not(feature = "scenes"), allow(dead_code, unused_imports))]

mod coordinates;
mod crs;
mod curves;
mod error;
mod grids;
mod lane_record;
mod lenient;
mod map;
mod map_builder;
mod names;
mod options;
mod read;
mod segment_record;
mod source;
mod tangent;
mod units;
mod version;
mod write;

pub use coordinates::Coordinates;
pub use error::{ReadError, WriteError};
pub use grids::Grid;
pub use lenient::LenientReading;
pub use map::{Map, read_live_map};
pub use names::as_text;
pub use options::{Caution, Graded, Indoor, IndoorRule, MapOptions, Role, SpeedMask, SpeedUnit, Unknown};
#[cfg(feature = "scenes")]
pub use read::arm::{ArmSceneFile, read_arm_scenes};
pub use read::columns::{Columns, read_all_columns, read_columns};
#[cfg(feature = "scenes")]
pub use read::drive::{DriveScene, read_drive_scenes, read_pilot_scene};
#[cfg(feature = "scenes")]
pub use read::fleet_scene::{FleetScene, SceneVehicle, read_fleet_scenes};
pub use read::layout::{is_layout, read_layout};
pub use read::layout_scene::{LayoutScene, SceneStation, read_layout_scene};
pub use read::places::{Place, read_places};
pub use read::poses::PoseRow;
pub use read::queries::{Query, read_queries};
pub use read::robot::{read_robot, robot_from_json};
#[cfg(feature = "scenes")]
pub use read::ros_node::{NodeMode, NodeSetup, SensorMessage, SensorTopic, read_node_setup};
pub use read::route::{SavedRoute, read_routes};
pub use read::scene_file::{SceneFile, read_scene_robot};
pub use read::site::read_obstacles;
pub use read::trips::{read_trips, read_visits};
#[cfg(feature = "scenes")]
pub use read::vehicle_state::{ActionState, NodeState, VehicleError, VehicleState};
pub use source::{Source, read_text_file};
pub use units::Unit;
pub use write::answer::{Answer, Cause, Failure, Status};
pub use write::layout::{write_lif, write_plant_model, write_route_graph};
pub use write::matrix::MatrixRow;
pub use write::order::update::{OrderAction, OrderLink, OrderNode, Protocol};
pub use write::order::{
    OrderHeader, OrderVersion, Visit, write_lane_order, write_lane_station_order, write_order,
    write_station_order,
};
pub use write::timed::row_times;
pub use write::waypoints::CHORD_TOLERANCE;
pub use write::{Encoder, Format};
