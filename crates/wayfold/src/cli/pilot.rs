//! `wayfold pilot`: from standard input to standard output, or from a log to a verdict.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;
use std::time::Instant;

use crate::drive::{DriveScene, NavigatorKind};
use crate::pilot::{LONGEST_LINE, Replay, Session, read_line, read_pilot_scene};
use anyhow::{Context, Result, bail};
use clap::Args;

use crate::cli::console::{BAD_INPUT, is_still_read, note, print};
use crate::cli::drive::navigator;
use crate::cli::output_file::{Kind, OutputFile, cannot_write, check_is_not};

const EXAMPLES: &str = r#"Examples:
  wayfold example scene
  echo '{"time": 0, "odometry": [0, 0, 0], "velocity": [0, 0], "scans": [], "goal": {"at": [5, 0]}}' |
    wayfold pilot scene.toml --log run.jsonl
  wayfold pilot scene.toml --replay run.jsonl -o run.html

Exit status: 0 the input ended or the replay agrees, 1 the replay differs, 2 a bad scene or log."#;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PilotArgs {
    /// A scene's .toml with the robot, its sensors and any map
    scene: PathBuf,
    /// Who drives [default: fuzzy, or in a replay the log's]
    #[arg(long, value_name = "NAME", value_parser = navigator(|kind| kind.has_guard()), ignore_case = true)]
    navigator: Option<&'static NavigatorKind>,
    /// Write each line and its answer to this file, as they come
    #[arg(long, value_name = "FILE", conflicts_with_all = ["replay", "output"])]
    log: Option<PathBuf>,
    /// Take the lines from a log, and say whether the decisions are the same
    #[arg(long, value_name = "LOG")]
    replay: Option<PathBuf>,
    /// Write the replay as a page (.html)
    #[arg(short, long, value_name = "FILE", requires = "replay")]
    output: Option<PathBuf>,
}

pub fn run(args: &PilotArgs) -> Result<ExitCode> {
    let source = read_pilot_scene(&args.scene)?;
    match &args.replay {
        Some(log) => replay(args, &source, log),
        None => serve(args, &source),
    }
}

fn serve(args: &PilotArgs, source: &DriveScene) -> Result<ExitCode> {
    let (mut session, mut status) = (begin(args, source)?, ExitCode::SUCCESS);
    let (mut input, mut output, mut line) = (io::stdin().lock(), io::stdout().lock(), Vec::new());
    for number in 1u64.. {
        if !read_line(&mut input, LONGEST_LINE, &mut line).context("cannot read standard input")? {
            break;
        }
        let answer = session.answer(&line);
        if !is_still_read(writeln!(output, "{}", answer.json()).and_then(|()| output.flush()))? {
            break;
        }
        answer.error.iter().for_each(|error| note(format_args!("line {number}: stopping: {error}")));
        answer.decision.notice.iter().for_each(|notice| note(format_args!("line {number}: {notice}")));
        if let Some((error, log)) = session.take_log_failure().zip(args.log.as_ref()) {
            note(format_args!("line {number}: {}: {error}; driving on without a log", cannot_write(log)));
            status = ExitCode::from(BAD_INPUT);
        }
    }
    Ok(status)
}

fn begin(args: &PilotArgs, source: &DriveScene) -> Result<Session> {
    let navigator = args.navigator.unwrap_or(NavigatorKind::DEFAULT);
    if let Some(objection) = navigator.objection(&source.scene) {
        bail!("{}: {objection}", args.scene.display());
    }
    static EPOCH: LazyLock<Instant> = LazyLock::new(Instant::now);
    let session = Session::new(source, &args.scene, navigator).with_clock(|| EPOCH.elapsed());
    let Some(log) = &args.log else { return Ok(session) };
    source.files.iter().chain([&args.scene]).try_for_each(|input| check_is_not(log, input))?;
    File::create(log).and_then(|file| session.with_log(file)).with_context(|| cannot_write(log))
}

fn replay(args: &PilotArgs, source: &DriveScene, log: &PathBuf) -> Result<ExitCode> {
    let page = args.output.as_deref().map(|name| OutputFile::create(name, &[Kind::Html])).transpose()?;
    let replay = Replay::run(source, &args.scene, log, args.navigator)?;
    let mut summary = replay.summary();
    if let Some(mut page) = page {
        replay.files().iter().chain([&args.scene, log]).try_for_each(|input| page.check_is_not(input))?;
        page.write(replay.html(&title(log))?.as_bytes())?;
        summary += &format!("\nWrote {}", page.name.display());
        OutputFile::commit_all(vec![page])?;
    }
    print(|stdout| writeln!(stdout, "{summary}"))?;
    Ok(if replay.differences() == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn title(log: &Path) -> String {
    log.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
