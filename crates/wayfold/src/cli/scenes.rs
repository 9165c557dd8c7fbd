//! What `wayfold drive`, `arm` and `fleet` share: scenes played on every core, and their answers written in order.

use std::fmt::Display;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Args;
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;

use crate::cli::console;
use crate::cli::console::print;
use crate::cli::output_file::{Kind, OutputFile};

/// Each thread plays about this many scenes before their answers are written and dropped.
const SCENES_IN_A_ROUND: usize = 16;

#[derive(Args)]
pub struct SceneArgs {
    /// A scene's .toml, or a .jsonl with one scene on each line
    pub scene: PathBuf,
    /// Play only the scene on this line of a .jsonl
    #[arg(long, value_name = "N")]
    line: Option<usize>,
    /// Write a picture (.svg, .png), a film (.gif), a page (.html), the trace (.csv), the answers (.json) or a drive's ROS 2 bag (.mcap); repeat it for several
    #[arg(short, long = "output", value_name = "FILE")]
    pub outputs: Vec<PathBuf>,
    /// Print one JSON object for each scene, and the summary on standard error
    #[arg(long)]
    pub json: bool,
}

impl SceneArgs {
    /// Whether the scene on this line is to be played.
    pub fn is_chosen(&self, line: Option<usize>) -> bool {
        self.line.is_none() || line == self.line
    }
}

/// A scene that has been read.
pub trait Source: Sync {
    /// Its line, in a `.jsonl`.
    fn line(&self) -> Option<usize>;

    /// The other files that it was read from.
    fn files(&self) -> &[PathBuf];
}

/// A scene that has been played.
pub trait Played: Send {
    const CSV_HEAD: &str;
    /// The files that it can be written as.
    const KINDS: &[Kind];
    type Totals: Default + Display;

    fn encode(&self, kind: Kind, title: &str) -> Vec<u8>;

    /// A few lines for a person, and whether it ended well.
    fn verdict(&self) -> (String, bool);

    fn add_to(&self, totals: &mut Self::Totals);
}

/// Implements [`Played`] by the library's methods, which have the same names for each kind of scene. A kind
/// of file that only one of them has comes last, with its method.
macro_rules! played {
    ($played:ident, $totals:ty, $is_success:expr $(, $kind:ident => $method:path)?) => {
        impl $crate::cli::scenes::Played for $played<'_> {
            const CSV_HEAD: &'static str = $played::CSV_HEAD;
            const KINDS: &'static [$crate::cli::output_file::Kind] = {
                use $crate::cli::output_file::Kind::*;
                &[Svg, Png, Gif, Html, Csv, Json $(, $kind)?]
            };
            type Totals = $totals;

            fn encode(&self, kind: $crate::cli::output_file::Kind, title: &str) -> Vec<u8> {
                use $crate::cli::output_file::Kind;
                match kind {
                    Kind::Json => (self.json() + "\n").into_bytes(),
                    Kind::Csv => self.csv(),
                    Kind::Svg => self.svg(title).into_bytes(),
                    Kind::Png => self.png(title),
                    Kind::Gif => self.gif(title),
                    Kind::Html => self.html(title).into_bytes(),
                    $(Kind::$kind => $method(self),)?
                    _ => unreachable!("it is not among the kinds of this scene"),
                }
            }

            fn verdict(&self) -> (String, bool) {
                (self.summary(), $is_success(self))
            }

            fn add_to(&self, totals: &mut $totals) {
                totals.add(self);
            }
        }
    };
}
pub(crate) use played;

pub fn run<'a, S: Source, P: Played>(
    args: &SceneArgs,
    scenes: &'a [S],
    play: impl Fn(&'a S) -> P + Sync,
) -> Result<ExitCode> {
    let scenes: Vec<_> = scenes.iter().filter(|scene| args.is_chosen(scene.line())).collect();
    if let Some(line) = args.line {
        ensure!(!scenes.is_empty(), "{}: no scene of a .jsonl is on line {line}", args.scene.display());
    }
    let mut files = create_outputs(args, &scenes, P::KINDS, P::CSV_HEAD)?;
    let (mut summary, has_succeeded) = play_all(args, &scenes, play, &mut files)?;
    summary.extend(files.iter().map(|file| format!("\nWrote {}", file.name.display())));
    OutputFile::commit_all(files)?;
    if args.json {
        console::note(summary);
    } else {
        print(|stdout| writeln!(stdout, "{summary}"))?;
    }
    Ok(if has_succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn create_outputs(
    args: &SceneArgs,
    scenes: &[&impl Source],
    kinds: &[Kind],
    csv_head: &str,
) -> Result<Vec<OutputFile>> {
    let mut files: Vec<OutputFile> = Vec::new();
    for name in &args.outputs {
        let mut file = OutputFile::create(name, kinds)?;
        let inputs = scenes.iter().flat_map(|scene| scene.files());
        inputs.chain([&args.scene]).try_for_each(|input| file.check_is_not(input))?;
        files.iter().try_for_each(|other| file.check_differs(other))?;
        match file.kind {
            Kind::Csv => file.write(csv_head.as_bytes())?,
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

/// Returns the summary, and whether to exit with success. A batch succeeds even if some of its episodes end badly.
fn play_all<'a, S: Source, P: Played>(
    args: &SceneArgs,
    scenes: &[&'a S],
    play: impl Fn(&'a S) -> P + Sync,
    files: &mut [OutputFile],
) -> Result<(String, bool)> {
    let kinds: Vec<_> = files.iter().map(|file| file.kind).chain(args.json.then_some(Kind::Json)).collect();
    let progress = ProgressBar::new(scenes.len() as u64).with_finish(ProgressFinish::AndClear);
    let name = args.scene.file_name().unwrap_or_default().to_string_lossy();
    let play_one = |&scene: &&'a S| {
        let (played, title) =
            (play(scene), scene.line().map_or(name.to_string(), |line| format!("{name}, line {line}")));
        let encoded: Vec<_> = kinds.iter().map(|&kind| played.encode(kind, &title)).collect();
        progress.inc(1);
        (played, encoded)
    };
    let mut totals = P::Totals::default();
    for round in scenes.chunks(SCENES_IN_A_ROUND * rayon::current_num_threads()) {
        for (played, encoded) in round.par_iter().with_max_len(1).map(play_one).collect::<Vec<_>>() {
            files.iter_mut().zip(&encoded).try_for_each(|(file, bytes)| file.write(bytes))?;
            encoded
                .get(files.len())
                .map_or(Ok(()), |json| progress.suspend(|| print(|stdout| stdout.write_all(json))))?;
            if scenes[0].line().is_none() || args.line.is_some() {
                return Ok(played.verdict());
            }
            played.add_to(&mut totals);
        }
    }
    Ok((totals.to_string(), true))
}
