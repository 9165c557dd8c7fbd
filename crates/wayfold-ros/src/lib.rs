//! A Wayfold navigator as a ROS 2 node, with no ROS build. `docs/guides/from-nav2.md` says how to use the program.
//!
//! [`Navigation`] is the node without its network: messages in, commands out.
//!
//! ```
//! use wayfold_formats::{Source, read_node_setup};
//! use wayfold_ros::Navigation;
//!
//! let file = r#"robot = { kind = "differential", radius = 0.2, max_speed = 1, max_accel = 1, max_turn_rate_deg = 90, max_turn_accel_deg = 180 }"#;
//! let mut navigation = Navigation::new(read_node_setup(Source::from_bytes("node.toml", file))?);
//! assert_eq!(navigation.step(10.0), None);
//! assert!(navigation.status().message.starts_with("waiting for"));
//! # Ok::<(), wayfold_formats::ReadError>(())
//! ```

mod args;
mod clock;
mod inputs;
mod job;
mod maps;
mod navigation;
mod node;
mod outputs;
mod path;
mod planning;
mod replay;
mod sensors;
mod task;
mod transforms;

pub use args::RosArgs;
pub use inputs::Input;
pub use job::{Ending, Failure, Job, Problem, Progress, Ticket};
pub use navigation::{Level, Navigation, Status};
pub use node::{Exit, run};
pub use replay::{BagReplay, replay};
pub use sensors::SensorReading;
