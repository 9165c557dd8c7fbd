//! Leaves each station the few of the planner's curves that are worth having.
//!
//! Each curve is the best for some trip, so without this a station gets nearly all of them.

use super::gate::Gate;
use super::network::Network;
use super::tracks::Kind;

/// What a station's mean trip must save by a further curve, as a share of what the curve costs.
const WORTH: f64 = 0.5;

/// The cost of a trip for which there is no way. It outweighs any other saving.
const NO_WAY: f64 = 1e9;

/// No station loses its way to or from another.
pub(super) fn drop_spare_curves(
    network: &mut Network<'_>,
    gates: &[Gate],
    stations: &[usize],
    vehicle: usize,
) {
    for &station in stations {
        for (end, pose) in [gates[station].exit(), gates[station].entry()].into_iter().enumerate() {
            let vertex = network.vertex(pose);
            for link in spare(network, stations, vertex, end, vehicle) {
                network.links[link].dropped_by |= 1 << vehicle;
            }
        }
    }
}

/// Of the links that leave a vertex (`end` 0) or lead to it (`end` 1). Those that save the most are kept first.
fn spare(network: &Network<'_>, stations: &[usize], vertex: usize, end: usize, vehicle: usize) -> Vec<usize> {
    let links = network.links_at(vertex, end, vehicle).map(|it| it.0);
    let (curves, fixed): (Vec<_>, Vec<_>) = links.partition(|&it| network.links[it].kind == Kind::Planned);
    if curves.is_empty() {
        return curves;
    }
    let trips_by = |first: &[usize]| -> Vec<f64> {
        let tree = network.tree_by(vertex, end, vehicle, |link| first.contains(&link));
        stations.iter().map(|&it| tree.value(network.stations[it] as u32).unwrap_or(NO_WAY)).collect()
    };
    let mut best = trips_by(&fixed);
    let mut open: Vec<_> =
        curves.into_iter().map(|it| (it, trips_by(&[it]), price(network, it, end, vehicle))).collect();
    loop {
        let gains = open.iter().map(|(_, trips, price)| {
            let saved: f64 = best.iter().zip(trips).map(|(old, new)| (old - new).max(0.0)).sum();
            saved / stations.len() as f64 - WORTH * price
        });
        match gains.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((i, gain)) if gain > 0.0 => {
                best.iter_mut().zip(open.remove(i).1).for_each(|(old, new)| *old = old.min(new));
            }
            _ => return open.into_iter().map(|it| it.0).collect(),
        }
    }
}

/// What the whole way costs, from this link to a track or a fork. One that another vehicle uses is there already.
fn price(network: &Network<'_>, link: usize, end: usize, vehicle: usize) -> f64 {
    let onward = |&link: &usize| {
        let at = network.links[link].ends[1 - end];
        let (vertex, mut links) = (&network.vertices[at], network.links_at(at, end, vehicle));
        let is_plain = !vertex.is_on_track && !vertex.is_station && vertex.links[1 - end].len() == 1;
        links.next().filter(|_| is_plain && links.next().is_none()).map(|it| it.0)
    };
    let mut way: Vec<usize> = Vec::new();
    for link in std::iter::successors(Some(link), onward) {
        if way.contains(&link) {
            break;
        }
        way.push(link);
    }
    way.into_iter().map(|it| &network.links[it]).filter(|it| it.used_by == 0).map(|it| it.cost).sum()
}
