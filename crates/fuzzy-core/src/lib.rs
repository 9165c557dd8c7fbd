//! Fuzzy inference that is exact by default, allocates nothing, and says so when no rule fires.
//!
//! ```
//! use fuzzy_core::Shape::{Ramp, Triangle};
//! use fuzzy_core::{Defuzzifier, Engine, Gap, Output, Slot, Term, Variable, engine};
//!
//! static BRAKE: Engine = engine! {
//!     inputs: &[
//!         Variable::new("distance", [0.0, 10.0], &[
//!             Term::new("near", Ramp(4.0, 0.0)),
//!             Term::new("far", Ramp(2.0, 10.0)),
//!         ]),
//!         Variable::new("speed", [0.0, 2.0], &[Term::new("high", Ramp(0.0, 2.0))]),
//!     ],
//!     outputs: &[Output::new(Defuzzifier::Centroid, Variable::new("force", [0.0, 100.0], &[
//!         Term::new("light", Triangle(0.0, 20.0, 40.0)),
//!         Term::new("hard", Triangle(60.0, 80.0, 100.0)),
//!     ]))],
//!     rules: {
//!         if distance is near and speed is high then force is hard;
//!         if distance is far then force is light;
//!     }
//! };
//!
//! let mut scratch = [Slot::EMPTY; BRAKE.scratch_len()];
//! let force = BRAKE.evaluate(&[1.0, 1.5], &mut scratch)?.output(0)?;
//! assert!((force - 80.0).abs() < 1e-12);
//! // No rule speaks of standing still near an obstacle.
//! assert_eq!(BRAKE.evaluate(&[1.0, 0.0], &mut scratch)?.output(0), Err(Gap::NoRule));
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```
//!
//! The feature `alloc` adds `Engine::coverage`, and `files` (the default) adds that and the module `files`, which
//! reads and writes FLL, FIS and FCL. Neither needs `std`. The features `learn` and `minimise` do; they add the module
//! `learn`, which makes engines from data and tunes them.

#![no_std]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod angle;
mod answer;
mod check;
mod const_loop;
#[cfg(feature = "alloc")]
mod coverage;
mod defuzzify;
mod design;
mod engine;
mod error;
mod evaluate;
#[cfg(feature = "files")]
pub mod files;
mod formula;
#[cfg(feature = "learn")]
pub mod learn;
mod line;
mod macros;
mod norm;
mod options;
mod peaks;
mod rule;
mod shape;
mod slot;
mod variable;

pub use answer::Answer;
pub use check::{Flaw, Part};
#[cfg(feature = "alloc")]
pub use coverage::Coverage;
pub use design::Design;
pub use engine::Engine;
pub use error::{Gap, InputError};
pub use formula::{Binary, Step, Unary};
pub use norm::{SNorm, TNorm};
pub use options::{Options, Sampling};
pub use rule::{Block, Conclusion, Condition, Hedge, Operators, Rule};
pub use shape::Shape;
pub use slot::Slot;
pub use variable::{Defuzzifier, Output, Term, Variable};

#[cfg(all(doctest, feature = "files"))]
#[doc = include_str!("../README.md")]
struct Readme;
