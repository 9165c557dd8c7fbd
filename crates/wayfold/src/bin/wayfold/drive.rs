//! `wayfold drive`: from the options to the episodes.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use wayfold::drive::{Drive, DriveScene, Navigator, Totals, read_drive_scenes};

use crate::output_file::OutputFile;

const EXAMPLES: &str = "\
Examples:
  wayfold drive fixtures/drive/clutter.toml -o run.png -o run.gif -o run.csv
  wayfold drive scenes.jsonl --navigator fuzzy-paper --json

Exit status: 0 done, 1 the goal was not reached, 2 bad input.";

/// Each thread plays about this many scenes before their answers are written and dropped.
const SCENES_IN_A_ROUND: usize = 16;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct DriveArgs {
    /// A scene's .toml, or a .jsonl with one scene on each line
    scene: PathBuf,
    /// Who drives
    #[arg(long, value_name = "NAME", value_parser = navigator(), ignore_case = true)]
    #[arg(default_value = Navigator::DEFAULT.name)]
    navigator: &'static Navigator,
    /// Play only the scene on this line of a .jsonl
    #[arg(long, value_name = "N")]
    line: Option<usize>,
    /// Write a picture (.svg, .png), a film (.gif), the trace (.csv) or the answers (.json); repeat it for several
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Print one JSON object for each scene, and the summary on standard error
    #[arg(long)]
    json: bool,
}

fn navigator() -> impl TypedValueParser<Value = &'static Navigator> {
    let names =
        Navigator::ALL.iter().map(|navigator| PossibleValue::new(navigator.name).help(navigator.about));
    PossibleValuesParser::new(names)
        .try_map(|name| Navigator::named(&name).ok_or("there is no such navigator"))
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Json,
    Csv,
    Svg,
    Png,
    Gif,
}

impl Kind {
    fn of(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "json" | "jsonl" => Self::Json,
            "csv" => Self::Csv,
            "svg" => Self::Svg,
            "png" => Self::Png,
            "gif" => Self::Gif,
            _ => bail!("its name must end in .svg, .png, .gif, .csv or .json"),
        })
    }

    fn encode(self, drive: &Drive<'_>, file: &Path) -> Vec<u8> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let title = drive.source.line.map_or(name.to_string(), |line| format!("{name}, line {line}"));
        match self {
            Self::Json => (drive.json() + "\n").into_bytes(),
            Self::Csv => drive.csv(),
            Self::Svg => drive.svg(&title).into_bytes(),
            Self::Png => drive.png(&title),
            Self::Gif => drive.gif(&title),
        }
    }
}

pub fn run(args: &DriveArgs) -> Result<ExitCode> {
    let mut scenes = read_drive_scenes(&args.scene)?;
    if let Some(line) = args.line {
        scenes.retain(|scene| scene.line == Some(line));
        ensure!(!scenes.is_empty(), "{}: no scene of a .jsonl is on line {line}", args.scene.display());
    }
    let mut files = create_outputs(args, &scenes)?;
    let (mut summary, has_failed) = play(args, &scenes, &mut files)?;
    summary.extend(files.iter().map(|file| format!("\nWrote {}", file.name.display())));
    OutputFile::commit_all(files)?;
    if args.json {
        crate::note(summary);
    } else {
        print((summary + "\n").as_bytes())?;
    }
    Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn create_outputs(args: &DriveArgs, scenes: &[DriveScene]) -> Result<Vec<OutputFile<Kind>>> {
    let mut files: Vec<OutputFile<Kind>> = Vec::new();
    for name in &args.outputs {
        let mut file = OutputFile::create_as(name, Kind::of)?;
        let inputs = scenes.iter().flat_map(|scene| &scene.files);
        inputs.chain([&args.scene]).try_for_each(|input| file.check_is_not(input))?;
        files.iter().try_for_each(|other| file.check_differs(other))?;
        match file.kind {
            Kind::Csv => file.write(Drive::CSV_HEAD.as_bytes())?,
            Kind::Json => {}
            _ => ensure!(
                scenes.len() == 1,
                "{} can show only one scene; choose it with --line N",
                name.display()
            ),
        }
        files.push(file);
    }
    Ok(files)
}

/// The summary, and whether a lone scene failed. A batch does not fail for the answers that it gives.
fn play(args: &DriveArgs, scenes: &[DriveScene], files: &mut [OutputFile<Kind>]) -> Result<(String, bool)> {
    let kinds: Vec<_> = files.iter().map(|file| file.kind).chain(args.json.then_some(Kind::Json)).collect();
    let progress = ProgressBar::new(scenes.len() as u64).with_finish(ProgressFinish::AndClear);
    let play_one = |scene| {
        let drive = Drive::run(scene, args.navigator);
        let encoded: Vec<_> = kinds.iter().map(|kind| kind.encode(&drive, &args.scene)).collect();
        progress.inc(1);
        (drive, encoded)
    };
    let mut totals = Totals::default();
    for round in scenes.chunks(SCENES_IN_A_ROUND * rayon::current_num_threads()) {
        for (drive, encoded) in round.par_iter().with_max_len(1).map(play_one).collect::<Vec<_>>() {
            files.iter_mut().zip(&encoded).try_for_each(|(file, bytes)| file.write(bytes))?;
            encoded.get(files.len()).map_or(Ok(()), |json| progress.suspend(|| print(json)))?;
            if drive.source.line.is_none() || args.line.is_some() {
                return Ok((drive.summary(), !drive.episode.status.is_success()));
            }
            totals.add(&drive);
        }
    }
    Ok((totals.to_string(), false))
}

fn print(bytes: &[u8]) -> Result<()> {
    match io::stdout().write_all(bytes) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
