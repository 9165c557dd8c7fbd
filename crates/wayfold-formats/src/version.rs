//! The versions of the formats that we both write and read. A file that states none is of version 1.
//!
//! A version is raised when a key or a column changes its meaning, and files of every earlier one must still be read.

use std::fmt::Display;

/// Of scenes and robots.
pub(crate) const SCENES: u32 = 1;

/// Of routes, as JSON and as CSV.
pub(crate) const ROUTES: u32 = 1;

/// Of what Wayfold adds to a lane layout.
pub(crate) const LAYOUTS: u32 = 1;

/// The column of a CSV that has it. Another tool's table may well have one named `version`.
pub(crate) const COLUMN: &str = "wayfold_version";

/// What is wrong with a stated version, as in "`version` is 2; ...". `number` is its value, if it is a number.
pub(crate) fn check(stated: impl Display, number: Option<f64>, newest: u32) -> Result<(), String> {
    let advice = match number.filter(|&number| number >= 1.0 && number.fract() == 0.0) {
        Some(number) if number <= newest.into() => return Ok(()),
        Some(_) => ", so the file needs a newer Wayfold",
        None => "",
    };
    Err(format!("is {stated}; this program reads version {newest}{advice}"))
}
