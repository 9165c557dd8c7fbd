//! `wayfold check` for a lane layout.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use crate::Map;
use crate::cli::console;
use crate::cli::lane_args::{LaneArgs, drawn};
use crate::cli::output_file::{Kind, OutputFile};
use crate::layout::{Picture, Review, Vehicle, read_layout};

pub fn run(
    map: &Map,
    vehicles: Vec<Vehicle>,
    path: &Path,
    lane_args: &LaneArgs,
    pictures: &[PathBuf],
    is_json: bool,
) -> Result<ExitCode> {
    let create = |name: &PathBuf| OutputFile::create(name, &[Kind::Svg, Kind::Png, Kind::Html]);
    let mut files: Vec<_> = pictures.iter().map(create).collect::<Result<_>>()?;
    map.files.iter().try_for_each(|input| files.iter().try_for_each(|file| file.check_is_not(input)))?;
    let layout = read_layout(path, lane_args.layout_id.as_deref())?;
    let vehicles = lane_args.match_types(vehicles, &layout.vehicle_types)?;
    let reviews = vehicles.iter().map(|(vehicle, kind)| Review::new(map, &vehicle.robot, &layout, *kind));
    let reviews: Vec<_> = reviews.collect::<Result<_, _>>()?;

    let title = path.file_name().unwrap_or_default().to_string_lossy();
    files
        .iter_mut()
        .try_for_each(|file| file.write(&drawn(&Picture::of_reviews(&title, &reviews), file.kind)))?;
    OutputFile::commit_all(files)?;
    let text = |review: &Review<'_>| if is_json { review.json() } else { review.summary() };
    console::print(|stdout| reviews.iter().try_for_each(|review| writeln!(stdout, "{}", text(review))))?;
    Ok(if reviews.iter().all(|review| review.faults().is_empty()) {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
