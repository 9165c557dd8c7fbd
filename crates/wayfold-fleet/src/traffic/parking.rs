//! Which places a vehicle may stay at for ever. With all of them taken, each must still be joined to every station: the
//! *well-formed infrastructure* of Čáp et al., *Complete Decentralized Method for On-Line Multi-Robot Trajectory Planning
//! in Well-Formed Infrastructures*.

use grid_planner::search::Search;

use super::areas::Areas;
use super::class::Class;
use crate::shortest::tree;

/// Why a place is not for parking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unfit {
    /// A vehicle in it would block the way to or from this station.
    Blocks(usize),
    /// It and another place block each other's way, or it has none.
    Cramped,
}

/// The ways of one class from its hub and back that pass the fewest places.
struct Ways<'a> {
    class: &'a Class,
    /// For each step, the places that it excludes.
    blockers: Vec<Vec<usize>>,
    trees: [Search; 2],
}

impl<'a> Ways<'a> {
    fn new(class: &'a Class, hub: u32, areas: &Areas, places_in: &[Vec<usize>]) -> Self {
        /// In milliseconds: longer than any detour.
        const BLOCKED: f64 = 1e9;
        let roadmap = &class.roadmap;
        let blockers_of =
            |area| areas.conflicts(area).iter().flat_map(|&it| &places_in[it as usize]).copied().collect();
        let blockers: Vec<Vec<usize>> = roadmap.steps.iter().map(|it| blockers_of(it.area)).collect();
        let trees = [0, 1].map(|end| {
            let cost = |&id: &u32| {
                let step = roadmap.step(id);
                (step.ends[1 - end] as usize, step.time as f64 + BLOCKED * blockers[id as usize].len() as f64)
            };
            tree([(hub as usize, 0.0)], |spot| roadmap.spots[spot].steps[end].iter().map(cost))
        });
        Self { class, blockers, trees }
    }

    /// The places that are passed between the hub and a spot, both ways; nothing if there is no way.
    fn passed(&self, spot: u32) -> Option<Vec<usize>> {
        let (roadmap, mut passed) = (&self.class.roadmap, Vec::new());
        for (end, tree) in self.trees.iter().enumerate() {
            tree.value(spot)?;
            for (far, near) in tree.back_trace(spot).zip(tree.back_trace(spot).skip(1)) {
                let steps =
                    roadmap.spot(near).steps[end].iter().filter(|&&it| roadmap.step(it).ends[1 - end] == far);
                passed.extend(steps.map(|&it| &self.blockers[it as usize]).min_by_key(|it| it.len())?);
            }
        }
        Some(passed)
    }
}

/// Keeps only the stations that each class can get to and leave, and the places that block nothing. `candidates` are
/// classes and spots, the most wanted first; the answer says what is wrong with each. A class's `hubs` entry is one of its
/// stations' spots, or if it has none, any spot.
pub(crate) fn choose(
    classes: &mut [Class],
    hubs: &[u32],
    areas: &Areas,
    candidates: &[(usize, u32)],
) -> Vec<Option<Unfit>> {
    let area = |place: usize| classes[candidates[place].0].place(candidates[place].1).area;
    let mut places_in = vec![Vec::new(); areas.len()];
    (0..candidates.len()).for_each(|place| places_in[area(place) as usize].push(place));
    let ways: Vec<_> =
        classes.iter().zip(hubs).map(|(class, &hub)| Ways::new(class, hub, areas, &places_in)).collect();

    let mut unfit = vec![None; candidates.len()];
    let mut served = Vec::new();
    for ways in &ways {
        let mut stations = ways.class.stations.clone();
        for (station, spots) in stations.iter_mut().enumerate() {
            let freest = spots.iter().filter_map(|&it| ways.passed(it)).min_by_key(Vec::len);
            freest
                .into_iter()
                .flatten()
                .for_each(|it| unfit[it] = unfit[it].or(Some(Unfit::Blocks(station))));
            spots.retain(|&it| ways.passed(it).is_some());
        }
        served.push(stations);
    }
    for (place, &(class, spot)) in candidates.iter().enumerate() {
        // Places that exclude each other are never both taken.
        let is_in_the_way =
            |&other: &usize| unfit[other].is_none() && !areas.conflict(area(place), area(other));
        match ways[class].passed(spot).map(|it| Vec::from_iter(it.into_iter().filter(is_in_the_way))) {
            _ if unfit[place].is_some() => {}
            Some(others) if others.iter().all(|&it| it > place) => {
                others.into_iter().for_each(|it| unfit[it] = Some(Unfit::Cramped))
            }
            _ => unfit[place] = Some(Unfit::Cramped),
        }
    }
    classes.iter_mut().zip(served).for_each(|(class, stations)| class.stations = stations);
    candidates
        .iter()
        .zip(&unfit)
        .filter(|it| it.1.is_none())
        .for_each(|(&(class, spot), _)| classes[class].parking.push(spot));
    unfit
}
