//! The queries to time. Each has a route, since a refusal is far quicker and would lower the mean.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use grid_planner::{Bounds, Planner, Point};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use wayfold_formats::{Map, Query, read_queries};

/// A start and a goal.
pub type Trip = [Point; 2];

/// At most `count` of the rows that have a route.
pub fn from_table(path: &Path, map: &Map, planner: &Planner, count: usize) -> Result<Vec<Trip>> {
    let on_plane = |query: &Query| {
        let ends = map.coordinates.to_plane(query.from).zip(map.coordinates.to_plane(query.to));
        ends.map(Trip::from).with_context(|| format!("line {} of the table is off the map", query.line))
    };
    let mut trips: Vec<_> = read_queries(path, map)?.iter().map(on_plane).collect::<Result<_>>()?;
    trips.retain(|trip| has_route(planner, trip));
    ensure!(!trips.is_empty(), "no query of the table has a route");
    Ok(evenly(&trips, count))
}

/// `count` trips between places drawn evenly from `bounds`, the same at every run.
pub fn at_random(bounds: Bounds, planner: &Planner, count: usize) -> Result<Vec<Trip>> {
    const DRAWS_FOR_EACH: usize = 10_000;
    let mut random = Pcg64::seed_from_u64(1);
    let mut place =
        || bounds.min + bounds.size().map(|side| side * f64::from(random.next_u32()) / 2f64.powi(32));
    let drawn = std::iter::repeat_with(|| [place(), place()]).take(count.saturating_mul(DRAWS_FOR_EACH));
    let trips: Vec<_> = drawn.filter(|trip| has_route(planner, trip)).take(count).collect();
    ensure!(trips.len() == count, "too few random places have a route between them; give a table of queries");
    Ok(trips)
}

/// Scenario files are sorted by length, so their first rows would be no fair sample.
pub fn evenly<T: Copy>(all: &[T], most: usize) -> Vec<T> {
    let count = most.min(all.len());
    (0..count).map(|i| all[(2 * i + 1) * all.len() / (2 * count)]).collect()
}

fn has_route(planner: &Planner, &[from, to]: &Trip) -> bool {
    from != to && planner.route(from, to).is_ok()
}

#[cfg(test)]
mod tests {
    use super::evenly;

    #[test]
    fn a_sample_spans_the_table_and_repeats_no_row() {
        assert_eq!(evenly(&[0, 1, 2, 3, 4, 5, 6, 7, 8], 3), [1, 4, 7]);
        assert_eq!(evenly(&[0, 1], 3), [0, 1]);
    }
}
