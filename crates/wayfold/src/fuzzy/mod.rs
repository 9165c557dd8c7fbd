//! Fuzzy engines from files, reports on their training, and pictures of both.

mod explanation;
#[cfg(feature = "draw")]
mod fit_plot;
mod fit_report;
#[cfg(feature = "draw")]
mod plot;
mod rows;
#[cfg(feature = "draw")]
mod surface;
#[cfg(feature = "draw")]
mod terms;

use std::path::{Path, PathBuf};

use fuzzy_core::files::{self, EngineFile, Format};
use wayfold_formats::{Source, read_text_file};

pub use self::explanation::Explanation;
pub use self::fit_report::FitReport;
#[cfg(feature = "draw")]
pub use self::plot::{Plot, TooManyPanels};
pub use self::rows::{Evaluated, Misses, evaluate_rows, sampling_named};
pub use crate::words::brief;

/// Why a file is not an engine.
#[derive(Debug, thiserror::Error)]
pub enum EngineError {
    /// Its name does not tell its format.
    #[error("{}: an engine's name must end in .fll, .fis or .fcl", .0.display())]
    Extension(PathBuf),
    /// It cannot be read as text.
    #[error(transparent)]
    Text(#[from] wayfold_formats::ReadError),
    /// Its text is at fault.
    #[error("{}: {}", .0.display(), .1)]
    Content(PathBuf, files::ReadError),
}

/// The format that a file's name stands for.
pub fn format_of(path: &Path) -> Option<Format> {
    Format::from_extension(path.extension()?.to_str()?)
}

/// Reads an FLL, FIS or FCL file.
pub fn read_engine(source: impl Into<Source>) -> Result<EngineFile, EngineError> {
    let source = source.into();
    let path = source.path();
    let format = format_of(path).ok_or_else(|| EngineError::Extension(path.to_owned()))?;
    let text = read_text_file(source.clone(), files::MOST_BYTES as u64 >> 20)?;
    files::read(&text, format).map_err(|error| EngineError::Content(path.to_owned(), error))
}
