//! Work that is shared: among threads, and among the pairs of a table.

use std::fmt::Write;
use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use grid_planner::{Planner, Point};

use super::city::{self, City};
use crate::bench::timing::{once, rounded, timed};

fn pairs(places: &[Point]) -> Vec<[usize; 2]> {
    (0..places.len()).flat_map(|from| (0..from).map(move |to| [from, to])).collect()
}

pub fn threads(city: &City, side: usize) -> Result<String> {
    let field = city.builder(side)?.build()?;
    let places = city::places(&field, side, 40)?;
    let (pairs, mut table) =
        (pairs(&places), String::from("| Threads | Prepare, ms | Queries a second |\n|--:|--:|--:|\n"));
    for threads in [1, 2] {
        let (planner, prepare) = timed(|| {
            let mut planner = Planner::new(&field, 0.0)?.with_threads(NonZeroUsize::try_from(threads)?);
            planner.prepare();
            Ok(planner)
        })?;
        let (planner, pairs, places) = (&planner, &pairs, &places);
        let share = |first| {
            pairs
                .iter()
                .skip(first)
                .step_by(threads)
                .all(|&[from, to]| planner.route(places[from], places[to]).is_ok())
        };
        let (are_found, seconds) = timed(|| {
            Ok(std::thread::scope(|scope| {
                let running: Vec<_> = (0..threads).map(|first| scope.spawn(move || share(first))).collect();
                running.into_iter().all(|thread| thread.join().is_ok_and(|are_found| are_found))
            }))
        })?;
        ensure!(are_found, "a route was not found");
        writeln!(
            table,
            "| {threads} | {} | {} |",
            rounded(prepare * 1e3),
            rounded(pairs.len() as f64 / seconds)
        )?;
    }
    Ok(table)
}

/// Each from a fresh planner. The queries are a sample of the pairs, and their time includes preparing.
pub fn tables(city: &City) -> Result<String> {
    const SAMPLE: usize = 2000;
    let mut table = String::from(
        "| Side | Places | Table, ms | A query a pair, ms | Times quicker |\n|--:|--:|--:|--:|--:|\n",
    );
    for (side, count) in [(1024, 100), (1024, 1000), (4096, 100), (4096, 1000)] {
        let field = city.builder(side)?.build()?;
        let places = city::places(&field, side, count)?;
        let (distances, whole) = once(|| Ok(Planner::new(&field, 0.0)?.distances(&places)?))?;
        let (mut planner, pairs) = (Planner::new(&field, 0.0)?, pairs(&places));
        let ((), prepare) = once(|| {
            planner.prepare();
            Ok(())
        })?;
        let sample: Vec<_> = pairs.iter().step_by(pairs.len() / SAMPLE).collect();
        let agrees = |&&[from, to]: &&[usize; 2]| {
            let lengths = planner.route(places[from], places[to]).ok().zip(distances.between(from, to));
            lengths.is_some_and(|(route, length)| (route.length() - length).abs() <= 1e-6 * side as f64)
        };
        let (all_agree, seconds) = once(|| Ok(sample.iter().all(agrees)))?;
        ensure!(all_agree, "the table differs from a route");
        let singly = prepare + seconds * pairs.len() as f64 / sample.len() as f64;
        writeln!(
            table,
            "| {side} | {count} | {} |",
            [whole * 1e3, singly * 1e3, singly / whole].map(rounded).join(" | ")
        )?;
    }
    Ok(table)
}
