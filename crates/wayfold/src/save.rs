//! Writes a result as the kind of file that its name stands for, as the command line's `-o` does. A file appears whole
//! or not at all.

use std::path::Path;

use anyhow::{Context, Result};
use fuzzy_core::Engine;
use wayfold_formats::Encoder;

use crate::arm::Reach;
use crate::cli::fuzzy::convert::Target;
use crate::cli::output_file::{Kind, OutputFile, cannot_write};
use crate::cli::plan::{DEFAULT_PERIOD, KINDS, drawn, text_format};
use crate::cli::scenes::Played;
use crate::drive::Drive;
use crate::fuzzy::Plot;
use crate::plan::{Outcome, Picture, Router};

/// Any bytes, whatever the name.
pub fn bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = OutputFile::of_kind(path, ())?;
    file.write(bytes)?;
    OutputFile::replace_all(&mut [file])
}

/// What a router answered, as for `wayfold plan`.
pub fn routes(path: &Path, title: &str, router: &Router, outcomes: &[Outcome]) -> Result<()> {
    let (kind, map) = (kind_of(path, KINDS)?, router.map());
    let Some(format) = text_format(kind) else {
        return bytes(path, &drawn(&Picture::new(title, router, outcomes), kind));
    };
    let plain = Encoder::new(format, &map.coordinates);
    let encoder = router.robot().map_or(plain, |robot| plain.timed(&map.field, robot, DEFAULT_PERIOD));
    let mut text = encoder.head().into_bytes();
    for (index, outcome) in outcomes.iter().enumerate() {
        encoder.answer(index, &outcome.answer(), &mut text)?;
    }
    text.extend(encoder.tail().bytes());
    bytes(path, &text)
}

/// As for `wayfold drive`.
pub fn drive(path: &Path, title: &str, drive: &Drive<'_>) -> Result<()> {
    played(path, title, drive)
}

/// As for `wayfold arm`.
pub fn reach(path: &Path, title: &str, reach: &Reach<'_>) -> Result<()> {
    played(path, title, reach)
}

/// As for `wayfold fleet`.
pub fn shift(path: &Path, title: &str, simulation: &crate::fleet::Simulation<'_>) -> Result<()> {
    played(path, title, simulation)
}

fn played<P: Played>(path: &Path, title: &str, played: &P) -> Result<()> {
    let kind = kind_of(path, P::KINDS)?;
    let head = if kind == Kind::Csv { P::CSV_HEAD } else { "" };
    bytes(path, &[head.as_bytes(), &played.encode(kind, title)].concat())
}

/// As for `wayfold fuzzy convert` or `plot`. It returns notes on what the format holds differently.
pub fn engine(path: &Path, title: &str, engine: &Engine<'_>) -> Result<Vec<String>> {
    if let Ok(kind) = Kind::of(path, &[Kind::Svg, Kind::Png]) {
        let drawing = Plot::overview(title, engine)?;
        let image = if kind == Kind::Png { drawing.png() } else { drawing.svg().into_bytes() };
        return bytes(path, &image).map(|()| Vec::new());
    }
    let target = Target::of(path).ok().context("its name must end in .fll, .fis, .fcl, .rs, .svg or .png");
    let written = target.and_then(|target| Ok(target.write(engine)?)).with_context(|| cannot_write(path))?;
    bytes(path, written.text.as_bytes()).map(|()| written.notes)
}

fn kind_of(path: &Path, kinds: &[Kind]) -> Result<Kind> {
    Kind::of(path, kinds).with_context(|| cannot_write(path))
}
