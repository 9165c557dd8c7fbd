//! Engines in files: fuzzylite's FLL, MATLAB's FIS and IEC 61131-7's FCL; and as Rust source.
//!
//! ```
//! use fuzzy_core::Slot;
//! use fuzzy_core::files::{self, Format};
//!
//! let text = "
//!     InputVariable: heat
//!       range: 0 40
//!       term: high Ramp 20 40
//!     OutputVariable: fan
//!       range: 0 900
//!       defuzzifier: WeightedSum
//!       term: fast Constant 900
//!     RuleBlock:
//!       rule: if heat is high then fan is fast";
//! let file = files::read(text, Format::Fll)?;
//! let mut scratch = vec![Slot::EMPTY; file.engine().scratch_len()];
//! assert_eq!(file.engine().evaluate(&[30.0], &mut scratch)?.output(0), Ok(450.0));
//! assert!(files::write(file.engine(), Format::Fis)?.text.contains("DefuzzMethod='wtsum'"));
//!
//! let error = files::read(&text.replace("is fast", "is quick"), Format::Fll).unwrap_err();
//! assert_eq!(error.to_string(), r#"line 10: "fan" has no term "quick""#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod engine_file;
mod format;
mod matlab;
mod read;
pub(crate) mod shapes;
mod words;
mod write;

pub use self::format::Format;
pub use engine_file::EngineFile;
pub use read::{MOST_BYTES, ReadError, read};
pub use write::{WriteError, Written, rule_texts, rust_source, write};
