//! The ROS 2 messages that Wayfold reads and writes, and MCAP bags of them. It needs no ROS, and opens no socket.
//!
//! ```
//! use wayfold_msgs::{BagReader, BagWriter, PoseStamped};
//!
//! let goal = PoseStamped::new(12.5, "map", wayfold_geom::Pose::new(3.0, 4.0, 0.0));
//! let mut bag = BagWriter::new();
//! bag.write("/goal_pose", 12.5, &goal);
//!
//! let bytes = bag.finish();
//! let record = BagReader::new(&bytes[..]).next().unwrap()?;
//! assert_eq!((&*record.topic, record.decode::<PoseStamped>()?), ("/goal_pose", goal));
//! # Ok::<(), wayfold_msgs::BagError>(())
//! ```

mod bag_reader;
mod bag_writer;
mod convert;
mod messages;
mod schema;

pub use bag_reader::{BagError, BagReader, Record};
pub use bag_writer::BagWriter;
pub use messages::*;
pub use schema::{Byte, Bytes, Cells, Covariance, Field, Message};
