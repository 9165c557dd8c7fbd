//! `wayfold fleet`: from the options to a simulated shift, or to a real one.

mod broker;
mod journal;
mod mqtt;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use rayon::prelude::*;

use crate::cli::map_args::MapArgs;
use crate::cli::output_file::Kind;
use crate::cli::scenes::{self, SceneArgs, Source};
use crate::fleet::{Fleet, FleetScene, Locking, Options, Simulation, Status, Totals, read_fleet_scenes};
use crate::layout::read_layout;

const EXAMPLES: &str = "\
Examples:
  wayfold example fleet
  wayfold fleet fleet.toml -o shift.html -o jams.png -o tasks.csv
  wayfold fleet fleet.toml --sizing
  wayfold fleet fleet.toml --broker mqtt://localhost --manufacturer acme

Exit status: 0 done, 1 the shift was not finished, 2 bad input.";

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("outputs", |it| it.help("Write a page (.html), a picture of the jams (.svg, .png), a film (.gif), the tasks (.csv) or the answers (.json); repeat it for several")))]
pub struct FleetArgs {
    #[command(flatten)]
    scenes: SceneArgs,
    /// Drive on this LIF file, openTCS model or Nav2 route graph, and name its stations [default: lanes are made for the scene]
    #[arg(long, value_name = "FILE")]
    layout: Option<PathBuf>,
    /// Which layout of a LIF file is meant, if it has several
    #[arg(long, value_name = "ID", requires = "layout")]
    layout_id: Option<String>,
    /// Release whole lanes, for vehicles that know only the layout's own nodes
    #[arg(long)]
    whole_lanes: bool,
    /// How the floor is shared
    #[arg(long, value_enum, ignore_case = true, value_name = "NAME", default_value = "in-order")]
    locking: LockingName,
    /// Leave out a vehicle that is off the floor, and keep the lanes as they are; repeat it for several
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
    /// Also play the shift with fewer vehicles, and say how many are worth having
    #[arg(long, conflicts_with = "broker")]
    sizing: bool,
    /// How many threads play scenes and sizes [default: every core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    master: broker::BrokerArgs,
    #[command(flatten)]
    map_args: MapArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum LockingName {
    /// Vehicles pass each piece of floor in a planned order
    InOrder,
    /// The baseline: a vehicle sets off only when its whole route is free
    WholeRoutes,
}

pub fn run(args: &FleetArgs) -> Result<ExitCode> {
    let path = &args.scenes.scene;
    let options = Options {
        layout: args.layout.as_ref().map(|it| read_layout(it, args.layout_id.as_deref())).transpose()?,
        needs_lanes: args.master.is_wanted(),
        whole_lanes: args.whole_lanes,
        locking: if matches!(args.locking, LockingName::InOrder) {
            Locking::InOrder
        } else {
            Locking::WholeRoutes
        },
        without: args.without.clone(),
    };
    let mut all = read_fleet_scenes(path, &args.map_args.options(), options.layout.as_ref())
        .map_err(MapArgs::with_hint)?;
    all.retain(|it| args.scenes.is_chosen(it.line));
    let set_up = |mut scene: FleetScene| {
        let place =
            scene.line.map_or(path.display().to_string(), |line| format!("{}, line {line}", path.display()));
        scene.map.files.extend(args.layout.clone());
        Fleet::new(scene, options.clone()).context(place)
    };
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, usize::from)).build()?;
    let fleets: Vec<_> = threads
        .install(|| all.into_par_iter().map(set_up).collect::<Vec<_>>())
        .into_iter()
        .collect::<Result<_>>()?;
    if args.master.is_wanted() {
        ensure!(fleets.len() == 1, "--broker runs one scene; choose it with --line N");
        return broker::run(&args.master, &fleets[0], path, args.scenes.json);
    }
    let wants_traces =
        args.scenes.json || args.scenes.outputs.iter().any(|it| Kind::of(it, &[Kind::Csv]).is_err());
    let play = |fleet| {
        let simulation = if wants_traces { Fleet::simulate(fleet) } else { fleet.simulate_briefly() };
        if args.sizing { simulation.with_sizes() } else { simulation }
    };
    threads.install(|| scenes::run(&args.scenes, &fleets, play))
}

impl Source for Fleet {
    fn line(&self) -> Option<usize> {
        self.scene().line
    }

    fn files(&self) -> &[PathBuf] {
        &self.scene().map.files
    }
}

scenes::played!(Simulation, Totals, |it: &Simulation<'_>| it.outcome.status == Status::Done);
