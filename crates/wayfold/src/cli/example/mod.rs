//! `wayfold example`: starter files, which are compiled in.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};

use crate::cli::console;
use crate::cli::output_file::OutputFile;

const EXAMPLES: &str = "\
Examples:
  wayfold example map
  wayfold example car -o tug.toml";

#[derive(Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
pub struct ExampleArgs {
    /// What to write
    #[arg(value_enum, ignore_case = true)]
    name: Starter,
    /// Where to write it [default: NAME.toml]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it is there
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Starter {
    /// A yard with obstacles and zones, for `wayfold plan`
    Map,
    /// A robot that steers like a car
    Car,
    /// A robot on two driven wheels
    Rover,
    /// A forklift that steers its rear wheel, and can turn on the spot
    Forklift,
    /// A tug with two trailers
    Train,
    /// A robot that can also slide sideways
    Omni,
    /// A warehouse with stations and a vehicle, for `wayfold layout`
    Site,
    /// Five vehicles with their tasks, for `wayfold fleet`
    Fleet,
    /// A robot among obstacles that it must sense, for `wayfold drive`
    Scene,
    /// A wheelchair that takes a side door, for `wayfold drive`
    Chair,
    /// An arm among obstacles, for `wayfold arm`
    Arm,
}

impl Starter {
    /// The file's usual name, its text, and a command that uses it where `FILE` stands.
    fn parts(self) -> (&'static str, &'static str, &'static str) {
        const ON_MAP: &str = "plan FILE --from 3,3 --to 27,17 --radius 0.4 -o route.html";
        const WITH_ROBOT: &str = "plan map.toml --robot FILE --from 3,3,90 --to 27,17,0 -o route.html";
        const WITH_TRAIN: &str = "plan map.toml --robot FILE --from 3,6,90 --to 27,17,0 -o route.html";
        const BY_CHAIR: &str = "drive FILE --navigator wheelchair -o run.html";
        match self {
            Self::Map => ("map.toml", include_str!("map.toml"), ON_MAP),
            Self::Car => ("car.toml", include_str!("car.toml"), WITH_ROBOT),
            Self::Rover => ("rover.toml", include_str!("rover.toml"), WITH_ROBOT),
            Self::Forklift => ("forklift.toml", include_str!("forklift.toml"), WITH_ROBOT),
            Self::Train => ("train.toml", include_str!("train.toml"), WITH_TRAIN),
            Self::Omni => ("omni.toml", include_str!("omni.toml"), WITH_ROBOT),
            Self::Site => {
                ("site.toml", include_str!("site.toml"), "layout FILE -o site.lif.json -o site.html")
            }
            Self::Fleet => ("fleet.toml", include_str!("fleet.toml"), "fleet FILE -o shift.html"),
            Self::Scene => ("scene.toml", include_str!("scene.toml"), "drive FILE -o run.html"),
            Self::Chair => ("chair.toml", include_str!("chair.toml"), BY_CHAIR),
            Self::Arm => ("arm.toml", include_str!("arm.toml"), "arm FILE -o run.html"),
        }
    }
}

pub fn run(args: &ExampleArgs) -> Result<ExitCode> {
    let (usual_name, text, command) = args.name.parts();
    let path = args.output.clone().unwrap_or_else(|| usual_name.into());
    let name = path.display().to_string();
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    ensure!(is_toml, "cannot write {name}: its name must end in .toml");
    ensure!(
        args.force || path.symlink_metadata().is_err(),
        "{name} is there already; choose another name with -o FILE, or replace it with --force"
    );
    let mut file = OutputFile::of_kind(&path, ())?;
    file.write(text.as_bytes())?;
    OutputFile::commit_all(vec![file])?;
    let word = if name.contains(' ') { format!("\"{name}\"") } else { name.clone() };
    let when = if command.contains("map.toml") { "After `wayfold example map`, try" } else { "Try" };
    console::print(|stdout| {
        writeln!(stdout, "Wrote {name}. {when}:\n  wayfold {}", command.replace("FILE", &word))
    })?;
    Ok(ExitCode::SUCCESS)
}
