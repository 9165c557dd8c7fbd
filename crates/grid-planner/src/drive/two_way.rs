//! Two searches over poses, one from each end. Leaving a tight place is far easier than finding the way into it, so
//! the second runs backwards from the targets.

use super::driver::Driver;
use super::moves::{Distance, VehicleMoves};
use super::path::Path;
use super::stops::Terminal;
use crate::poses::PoseSearch;
use crate::search::Progress;

/// A search that fails is repeated with finer steps.
pub(super) const FINENESSES: [f64; 2] = [1.0, 3.0];

/// A way from one of the seeds to one of the targets.
pub(super) struct Meeting {
    pub seed: usize,
    pub target: usize,
    pub path: Path,
}

/// Lets the two searches expand in turn. It fails when either is exhausted, as that end is then shut in.
pub(super) fn meet<'a>(
    driver: &'a Driver<'a>,
    [seeds, targets]: [&[Terminal]; 2],
    fineness: f64,
    distance: Option<Distance<'a>>,
    budget: usize,
) -> Option<Meeting> {
    let mut searches = [([seeds, targets], false), ([targets, seeds], true)]
        .map(|(ends, is_backwards)| VehicleMoves::search(driver, ends, is_backwards, fineness, distance));
    for expansion in 0..driver.vehicle.affordable(budget) {
        let search = &mut searches[expansion % 2];
        match search.run(1) {
            Progress::Paused => {}
            Progress::Exhausted => return None,
            Progress::Reached(node) => return meeting(search, node),
        }
    }
    None
}

fn meeting(search: &mut PoseSearch<VehicleMoves<'_>>, node: u32) -> Option<Meeting> {
    let ((other_end, connection), (own_end, states)) = (search.moves.ending.take()?, search.way_to(node));
    let steps = search.moves.path_through(&states);
    Some(match search.moves.is_backwards {
        false => {
            Meeting { seed: own_end, target: other_end, path: steps.into_iter().chain(connection).collect() }
        }
        true => Meeting {
            seed: other_end,
            target: own_end,
            path: connection.into_iter().chain(steps.undone()).collect(),
        },
    })
}
