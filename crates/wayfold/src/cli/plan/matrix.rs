//! `wayfold plan --matrix`: the distances between many places.

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use crate::plan::{Matrix, MatrixRow, Router, read_places};
use anyhow::{Context, Result, ensure};

use crate::cli::console;
use crate::cli::output_file::{Kind, OutputFile};
use crate::cli::progress::Progress;

/// Without files or `prints_json`, standard output takes the CSV.
pub fn run(
    mut router: Router,
    threads: NonZeroUsize,
    table: &Path,
    mut files: Vec<OutputFile>,
    prints_json: bool,
    progress: &Progress,
) -> Result<ExitCode> {
    for file in &files {
        let is_table = matches!(file.kind, Kind::Csv | Kind::Json);
        ensure!(is_table, "cannot write {}: --matrix writes only .csv and .json", file.name.display());
    }
    let (places, start) = (read_places(table)?, Instant::now());
    Matrix::prepare(&mut router, &places);
    let matrix =
        Matrix::with_threads(&router, &places, threads).with_context(|| table.display().to_string())?;
    let mut summary = matrix.summary(start.elapsed());
    progress.finish();

    let lines = |is_json: bool| {
        let rows = matrix.rows().map(move |row| if is_json { row.json() } else { row.csv() });
        (!is_json).then(|| MatrixRow::csv_head(&places)).into_iter().chain(rows)
    };
    for file in &mut files {
        lines(file.kind == Kind::Json).try_for_each(|line| file.write(&line))?;
        summary += &format!("\nWrote {}", file.name.display());
    }
    if prints_json || files.is_empty() {
        console::print(|stdout| lines(prints_json).try_for_each(|line| stdout.write_all(&line)))?;
    }
    OutputFile::commit_all(files)?;
    console::note(summary);
    Ok(ExitCode::SUCCESS)
}
