//! Tunes the terms of engines that someone wrote: on a table, or against any cost.

mod active_set;
mod axis;
#[cfg(feature = "minimise")]
mod by_cost;
mod changes;
mod numbers;
mod on_table;
mod order;
mod parameters;
#[cfg(feature = "minimise")]
mod portable;
mod settings;

#[cfg(feature = "minimise")]
pub use by_cost::{Minimised, Search};
pub use changes::{Change, changes};
pub use on_table::{Tuned, TunedOutput};
pub use settings::Tuning;
