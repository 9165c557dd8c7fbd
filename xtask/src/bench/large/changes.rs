//! One change and the next route, against a fresh build and route.

use std::fmt::Write;

use anyhow::{Result, ensure};
use grid_planner::{Cell, Obstacle, Planner, Point, Raster, Workspace};

use super::city::{self, City};
use crate::bench::timing::{once, rounded};

const TRIPS: usize = 20;

/// Of a pallet and of a patch, in cells.
const SIZE: usize = 12;

const CHANGES: [&str; 4] = ["Add", "Move", "Remove", "Clear a patch"];

pub fn table(city: &City, side: usize) -> Result<String> {
    let places = city::places(&city.builder(side)?.build()?, side, 2 * TRIPS)?;
    let trips = places.as_chunks::<2>().0;
    let heads = CHANGES.map(|change| format!("{change}, ms")).join(" | ");
    let mut table = format!(
        "| Planner | Fresh build and route, ms | {heads} | Times quicker |\n|---|{}\n",
        "--:|".repeat(CHANGES.len() + 2)
    );
    for (name, is_prepared) in [("Not prepared", false), ("Prepared", true)] {
        let route = |mut planner: Planner, &[from, to]: &[Point; 2]| {
            if is_prepared {
                planner.prepare();
            }
            anyhow::Ok(planner.route(from, to)?)
        };
        let builds = if is_prepared { &trips[..2] } else { trips };
        let mut fresh = 0.0;
        for trip in builds {
            let parts = city.builder(side)?;
            fresh += once(|| route(Planner::new(&parts.build()?, 0.0)?, trip))?.1 / builds.len() as f64;
        }

        let (mut workspace, mut times) = (Workspace::new(city.builder(side)?)?, [0.0; CHANGES.len()]);
        for trip in trips {
            let before = route(workspace.planner(0.0)?, trip)?;
            let spots = [1, 2, 3].map(|quarter| before.segments[before.segments.len() * quarter / 4].start);
            let pallet =
                |at: Point| Obstacle::rectangle(at.map(|v| v - 0.3), at.map(|v| v - 0.3 + SIZE as f64));
            let mut id = None;
            for (change, time) in times.iter_mut().enumerate() {
                let (after, seconds) = once(|| {
                    match (change, id) {
                        (0, _) => id = Some(workspace.add(pallet(spots[0]))?),
                        (1, Some(id)) => workspace.replace(id, pallet(spots[1]))?,
                        (2, Some(id)) => workspace.remove(id)?,
                        _ => {
                            let [column, row] = [spots[2].x, spots[2].y]
                                .map(|v| (v as usize).saturating_sub(SIZE / 2).min(side - SIZE));
                            workspace.patch(Cell { column, row }, Raster::from_fn(SIZE, SIZE, |_| false)?)?;
                        }
                    }
                    // A pallet may close the only way.
                    Ok(route(workspace.planner(0.0)?, trip).map_or(f64::INFINITY, |route| route.length()))
                })?;
                ensure!(
                    change != 2 || (after / before.length() - 1.0).abs() < 1e-6,
                    "taking the pallet away did not restore the route"
                );
                *time += seconds / TRIPS as f64;
            }
        }
        let ratio = fresh * times.len() as f64 / times.iter().sum::<f64>();
        writeln!(
            table,
            "| {name} | {} | {} | {} |",
            rounded(fresh * 1e3),
            times.map(|time| rounded(time * 1e3)).join(" | "),
            rounded(ratio)
        )?;
    }
    Ok(table)
}
