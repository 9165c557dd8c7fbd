//! Small perceptrons that train to the same bits on any CPU, and run on borrowed weights without an allocator.
//!
//! ```
//! use nn_core::{Activation, Layer, Network};
//!
//! // |a - b|, as the sum of two rectifiers. Each layer has its biases, then a row of weights for each input.
//! const LAYERS: &[Layer] = &[Layer::new(2, Activation::Relu), Layer::new(1, Activation::Linear)];
//! const PARAMETERS: &[f32] = &[0.0, 0.0, 1.0, -1.0, -1.0, 1.0, 0.0, 1.0, 1.0];
//! static DISTANCE: Network = Network::constant(2, LAYERS, PARAMETERS);
//!
//! let mut scratch = [0.0; DISTANCE.scratch_len()];
//! assert_eq!(DISTANCE.run(&[2.0, 5.0], &mut scratch)?, [3.0]);
//! # Ok::<(), nn_core::RunError>(())
//! ```
//!
//! | Feature | Adds | Needs |
//! |---|---|---|
//! | `alloc` | `Model`, which owns its weights and writes them as Rust source | An allocator |
//! | `serde` (default) | Saving and loading a `Model` | An allocator |
//! | `train` (default) | `Training`: back-propagation on `ndarray` data | `std` |

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(feature = "train")]
extern crate std;

mod activation;
mod kernel;
#[cfg(feature = "alloc")]
mod model;
mod network;
#[cfg(feature = "serde")]
mod saved;
#[cfg(feature = "train")]
mod train;

pub use activation::Activation;
#[cfg(feature = "alloc")]
pub use model::{Model, Origin};
#[cfg(feature = "train")]
pub use ndarray;
pub use network::{Layer, Network, RunError, ShapeError};
#[cfg(feature = "train")]
pub use train::{Loss, Optimizer, Progress, Report, StopReason, TrainError, Training, Validation};

#[cfg(all(doctest, feature = "serde", feature = "train"))]
#[doc = include_str!("../README.md")]
struct Readme;
