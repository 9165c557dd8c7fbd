//! Whether preparing pays for a batch of trips.
//!
//! This is the ski-rental problem. Some of the trips are planned without preparing, and their cost is projected to the whole
//! batch. Costs are counted in visibility sweeps and not in time, so every machine decides alike.

use wayfold_geom::Point;

use super::lazy::TangentGraph;
use crate::effort::{Effort, Stopped};
use crate::inflated::Inflated;

/// A field with more corners is not meshed: that would take seconds, and a kilobyte or more for each corner.
const MOST_MESHED: usize = 250_000;

/// Measured costs, in sweeps from one side of a vertex: connecting a trip's two ends, and one expansion.
const ENDS: f64 = 10.0;
const EXPANSION: f64 = 1.0 / 64.0;

/// Measured costs of preparing, for each vertex, with and without a mesh.
const MESHING: f64 = 2.0;
const COMPLETING: f64 = 1.3;

/// Later trips find more of the graph known, so a batch's cost grows only with about this power of its size.
const GROWTH: f64 = 2.0 / 3.0;

/// Preparing also makes each answer come far sooner, so it is done once the batch would cost this share of it.
const SHARE: f64 = 0.5;

/// Fewer trips never cost that much.
const FEWEST: usize = 8;

/// A row of a table shares one search, which costs about as much as this many trips.
const TRIPS_IN_A_ROW: usize = 2;

/// Whether preparing would mesh the field.
pub(crate) fn is_small(inflated: &Inflated) -> bool {
    (1..=MOST_MESHED).contains(&inflated.walls.len()) && inflated.walls.is_as_built()
}

/// Trips that cost about what a table of distances does. Files often list neighbours together, so each place's partners
/// are spread through the list.
pub(crate) fn trips_of_table(places: &[Point]) -> Vec<[Point; 2]> {
    let count = places.len();
    let partners = TRIPS_IN_A_ROW.min(count / 2);
    let row = |from: usize| {
        (1..=partners).map(move |i| [places[from], places[(from + i * count / (2 * partners)) % count]])
    };
    (0..count).flat_map(row).collect()
}

/// The trips are in the field's coordinates, and may be `weight` times as long as the shortest. Preparing would be done for
/// this many `radii`, of which every trip needs only one.
pub(crate) fn pays_to_prepare(
    graph: TangentGraph,
    trips: &[[Point; 2]],
    weight: f64,
    radii: usize,
    effort: &Effort,
) -> Result<bool, Stopped> {
    if trips.len() < FEWEST {
        return Ok(false);
    }
    let inflated = graph.inflated;
    let limit = SHARE * radii as f64 * graph.size() * if is_small(inflated) { MESHING } else { COMPLETING };
    if ENDS * trips.len() as f64 >= limit {
        return Ok(true);
    }
    // A search covers an area that grows with the square of the trip.
    let area = |[from, to]: &[Point; 2]| (to - from).norm_squared();
    let (whole, before) = (trips.iter().map(area).sum::<f64>(), graph.sweeps());
    let (mut covered, mut expansions) = (0.0, 0);
    // Files are often sorted by length, so the trips are taken in the order of their reversed bits.
    let bits = trips.len().next_power_of_two().trailing_zeros();
    let order = (1..=1usize << bits).map(|i| i.reverse_bits() >> (usize::BITS - bits));
    for (done, trip) in (1..).zip(order.filter_map(|i| trips.get(i))) {
        covered += area(trip);
        let scale = (whole / covered).min(2.0 * trips.len() as f64 / f64::from(done));
        let projected = |expansions: usize, power: f64| {
            let searching = (graph.sweeps() - before) as f64 + EXPANSION * expansions as f64;
            ENDS * trips.len() as f64 + searching * libm::pow(scale, power)
        };
        // One long trip can cost a good share of preparing, so it is given up as soon as the answer is known.
        let pays = move |spent| projected(expansions + spent, GROWTH) >= limit;
        let mut meter = effort.meter().until(&pays);
        let outcome = match trip.map(|end| inflated.free_place(end)) {
            [Ok(from), Ok(to)] => graph.contacts([from, to], weight, &mut meter),
            _ => Ok(None),
        };
        if pays(meter.spent()) {
            return Ok(true);
        }
        outcome?;
        expansions += meter.spent();
        if done >= 4 && projected(expansions, 1.0) < limit {
            break;
        }
    }
    Ok(false)
}
