//! How long a lane layout takes, and how large it is, for stations at random on a map.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use wayfold::layout::{Brief, Commission, Vehicle, Workplace};
use wayfold_formats::{Map, MapOptions, read_robot};

use super::poses::at_random;
use super::timing::{once, rounded};

pub fn run(map: &Path, robots: &[PathBuf], count: usize) -> Result<()> {
    let map = Map::read(map, &MapOptions::default())?;
    println!("| Vehicle | Stations | Nodes | Edges | Seconds |\n|---|--:|--:|--:|--:|");
    for file in robots {
        let (robot, name) = (read_robot(file)?, file.file_stem().unwrap_or_default().to_string_lossy());
        // A map may have closed rooms, so stations are kept only where the planner can go from the first.
        let (poses, planner) =
            (at_random(&map, &robot, 2 * count)?, grid_planner::DrivePlanner::new(&map.field, &robot));
        let reached = poses.iter().filter(|&&pose| planner.route(poses[0], pose).is_ok()).take(count);
        let stations = reached.enumerate().map(|(i, &pose)| Workplace::new(&i.to_string(), pose)).collect();
        let brief = Brief::new(vec![Vehicle::new(&name, robot)], stations);
        let (commission, seconds) = once(|| Ok(Commission::new(&map, &brief)?))?;
        let layout = commission.layout().with_context(|| commission.summary())?;
        let [stations, nodes, edges] = [layout.stations.len(), layout.nodes.len(), layout.lanes.len()];
        println!("| {name} | {stations} | {nodes} | {edges} | {} |", rounded(seconds));
    }
    Ok(())
}
