//! Engines from data: neuro-fuzzy learning (ANFIS), and the tuning of an engine that you wrote.
//!
//! | To | Use | In MATLAB |
//! |---|---|---|
//! | Make a Sugeno engine from a table | [`Learning::fit`] | `genfis` and `anfis` |
//! | Improve an engine on a table | [`Tuning::fit`] | `tunefis` |
//! | Improve engines against any cost | `Tuning::minimise`, with the feature `minimise` | `tunefis` with a cost function |
//!
//! The same data and seed give the same bits on any CPU.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use fuzzy_core::Slot;
//! use fuzzy_core::learn::{Learning, Table};
//!
//! let rows = (0..200).map(|row| f64::from(row) / 40.0).flat_map(|angle| [angle, angle.sin()]);
//! let rows = Vec::from_iter(rows);
//! let learnt = Learning::default().fit(&Table::new(&["angle", "sine"], &rows)?, |_| ControlFlow::Continue(()))?;
//! assert!(learnt.held_out.error < learnt.linear.error / 100.0);
//!
//! let engine = learnt.engine.engine();
//! let sine = engine.evaluate(&[1.0], &mut vec![Slot::EMPTY; engine.scratch_len()])?.output(0)?;
//! assert!((sine - 0.841).abs() < 0.005);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod anfis;
mod damping;
mod error;
mod gram;
mod held_out;
mod progress;
mod random;
mod table;
mod tune;

pub use anfis::{Layout, Learning, Learnt, Role};
pub use error::LearnError;
pub use held_out::HeldOut;
pub use progress::{Progress, Stage};
pub use table::Table;
pub use tune::{Change, Tuned, TunedOutput, Tuning, changes};
#[cfg(feature = "minimise")]
pub use tune::{Minimised, Search};
