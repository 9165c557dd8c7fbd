//! `wayfold layout`: from the options to the files.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use grid_planner::Pose;
use wayfold_formats::{Place, SceneStation, read_places};

use crate::cli::console;
use crate::cli::lane_args::{choose_type, drawn, read_vehicles};
use crate::cli::map_args::{MapArgs, map_id};
use crate::cli::output_file::{Kind, OutputFile, cannot_write};
use crate::cli::progress::Progress;
use crate::layout::{
    Commission, Picture, brief, read_layout_scene, write_lif, write_plant_model, write_route_graph,
};

const EXAMPLES: &str = "\
Examples:
  wayfold layout site.toml -o site.lif.json -o site.xml -o site.geojson -o site.html
  wayfold layout warehouse.yaml --stations stations.csv --robot tug.toml -o site.lif.json -o site.png

Exit status: 0 done, 1 a station cannot be joined, 2 bad input.";

const KINDS: &[Kind] = &[Kind::Json, Kind::Xml, Kind::GeoJson, Kind::Svg, Kind::Png, Kind::Html];

#[derive(Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct LayoutArgs {
    /// A scene's .toml with its stations, or any other map
    map: PathBuf,
    /// A CSV headed name,x,y,heading_deg and perhaps approach,depart, for a map that has no stations
    #[arg(long, value_name = "FILE")]
    stations: Option<PathBuf>,
    /// The vehicle's file [default: the scene's robot or vehicle_types]
    #[arg(long, value_name = "FILE")]
    robot: Option<PathBuf>,
    /// Write LIF (.lif.json), an openTCS model (.xml), Nav2's route graph (.geojson), or a .svg, .png or .html; repeat it for several
    #[arg(short, long = "output", value_name = "FILE")]
    outputs: Vec<PathBuf>,
    /// Whose lanes go into a .xml or a .geojson, which hold only one type
    #[arg(long, value_name = "NAME")]
    vehicle_type: Option<String>,
    /// The vehicles' name for the map, in LIF [default: the map's file name without its extension]
    #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
    map_id: Option<String>,
    /// Print a JSON object in place of the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    map_args: MapArgs,
}

pub fn run(args: &LayoutArgs) -> Result<ExitCode> {
    let mut files: Vec<_> =
        args.outputs.iter().map(|name| OutputFile::create(name, KINDS)).collect::<Result<_>>()?;
    let (scene, name) = (read_layout_scene(&args.map)?, || args.map.display().to_string());
    let vehicles = read_vehicles(args.robot.as_deref(), &args.map, &scene)?;
    let types: Vec<_> = vehicles.iter().map(|it| it.kind.clone()).collect();
    let has_one_type = files.iter().any(|file| matches!(file.kind, Kind::Xml | Kind::GeoJson));
    ensure!(has_one_type || args.vehicle_type.is_none(), "--vehicle-type needs -o FILE.xml or FILE.geojson");
    let chosen = if has_one_type { choose_type(&types, args.vehicle_type.as_deref())? } else { 0 };
    let listed = match (&args.stations, scene.stations.is_empty()) {
        (Some(table), true) => read_stations(table)?,
        (Some(_), false) => bail!("{} has stations of its own, so leave out --stations", name()),
        (None, true) => bail!("{} has no `stations`; list them there, or give --stations FILE", name()),
        (None, false) => Vec::new(),
    };

    let progress = Progress::begin("Reading the map");
    let map = args.map_args.read(&args.map)?;
    for input in map.files.iter().chain(&args.stations).chain(&args.robot) {
        files.iter().try_for_each(|file| file.check_is_not(input))?;
    }
    progress.say(|| "Laying out the lanes".to_owned());
    let brief = brief(&map, &scene, vehicles, &listed).with_context(name)?;
    let commission = Commission::new(&map, &brief).with_context(name)?;

    // Without a layout, the pictures show where it fails, and the other files are left alone.
    files.retain(|file| {
        commission.layout().is_some() || matches!(file.kind, Kind::Svg | Kind::Png | Kind::Html)
    });
    let (title, stem) = (args.map.file_name().unwrap_or_default().to_string_lossy(), map_id(&args.map));
    for file in &mut files {
        let text = match (file.kind, commission.layout()) {
            (Kind::Json, Some(layout)) => {
                write_lif(layout, &stem, args.map_id.as_ref().unwrap_or(&stem), SystemTime::now())
            }
            (Kind::Xml, Some(layout)) => {
                Ok(write_plant_model(layout, chosen, &brief.vehicles[chosen].robot, &stem))
            }
            (Kind::GeoJson, Some(layout)) => write_route_graph(layout, chosen),
            (kind, _) => {
                file.write(&drawn(&Picture::new(&title, &commission), kind))?;
                continue;
            }
        };
        let text = text.with_context(|| cannot_write(&file.name))?;
        file.write(text.as_bytes())?;
    }
    progress.finish();
    let mut summary = commission.summary();
    summary.extend(files.iter().map(|file| format!("\nWrote {}", file.name.display())));
    OutputFile::commit_all(files)?;
    if args.json {
        console::note(std::mem::replace(&mut summary, commission.json()));
    }
    console::print(|stdout| writeln!(stdout, "{summary}"))?;
    Ok(if commission.layout().is_some() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read_stations(table: &Path) -> Result<Vec<SceneStation>> {
    let station = |Place { name, at, heading, straights: [depart, approach], line }| {
        let heading = heading
            .with_context(|| format!("{}: line {line}: a station needs a heading_deg", table.display()))?;
        let (pose, depart) = (Pose { position: at, heading }, Some(depart).filter(|&it| it != 0.0));
        Ok(SceneStation { name, pose, approach, depart, vehicle_types: Vec::new() })
    };
    read_places(table)?.into_iter().map(station).collect()
}
