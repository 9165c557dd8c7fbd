//! Marks the links that one vehicle's trips use, between each two of its stations.

use grid_planner::Planner;
use grid_planner::search::Search;

use super::bridge::Bridges;
use super::fleet::{Users, includes, turning_room};
use super::gate::Gate;
use super::network::Network;
use super::thinning::drop_spare_curves;
use crate::error::{Cause, Unjoined};
use crate::towing;

/// A trip gets a bridge if it is longer than this many times the shortest way, plus this many turning rooms. Lanes at
/// right angles make a trip up to √2 times longer by themselves.
const DETOUR: f64 = 1.45;
const MANOEUVRES: f64 = 8.0;

/// Returns the stations that it cannot join.
pub(super) fn mark(network: &mut Network<'_>, gates: &[Gate], vehicle: usize) -> Vec<Unjoined> {
    let driver = network.fleet.drivers[vehicle];
    let mut bridges = Bridges::new(&driver, gates, vehicle);
    let stations: Vec<_> = (0..gates.len()).filter(|&it| includes(gates[it].users, vehicle)).collect();
    let (others, mut is_first_round) = (!(1 << vehicle), true);
    // Each round takes a link from the vehicle, and there are only so many bridges.
    loop {
        let unjoined = connect(network, &mut bridges, &stations);
        if !unjoined.is_empty() {
            return unjoined;
        } else if std::mem::take(&mut is_first_round) {
            shorten(network, &bridges, &stations);
        }
        // Only lanes that are the best for some trip are of interest, and they are few.
        let best = used_links(network, &stations, vehicle);
        for (link, is_used) in network.links.iter_mut().zip(best) {
            link.dropped_by |= Users::from(!is_used) << vehicle;
        }
        drop_spare_curves(network, gates, &stations, vehicle);
        let used = used_links(network, &stations, vehicle);
        network.links.iter_mut().zip(used).for_each(|(link, it)| link.used_by |= Users::from(it) << vehicle);
        let unfit = if driver.tows() { unfit_for_trailers(network, &stations, vehicle) } else { Vec::new() };
        if unfit.is_empty() {
            return Vec::new();
        }
        unfit.into_iter().for_each(|link| network.links[link].users &= others);
        for link in &mut network.links {
            (link.used_by, link.dropped_by) = (link.used_by & others, link.dropped_by & others);
        }
    }
}

/// For each link, whether the cheapest trip between some two stations takes it.
fn used_links(network: &Network<'_>, stations: &[usize], vehicle: usize) -> Vec<bool> {
    let mut is_used = vec![false; network.links.len()];
    for &from in stations {
        let tree = network.tree(network.stations[from], 0, vehicle);
        stations
            .iter()
            .flat_map(|&to| links_to(network, &tree, to, vehicle))
            .for_each(|it| is_used[it] = true);
    }
    is_used
}

/// The bends among the used links in or after which the trailers may not be clear.
fn unfit_for_trailers(network: &Network<'_>, stations: &[usize], vehicle: usize) -> Vec<usize> {
    let leaving = |vertex: usize| -> Vec<_> {
        network
            .links_at(vertex, 0, vehicle)
            .filter(|it| includes(it.1.used_by, vehicle))
            .map(|it| it.0)
            .collect()
    };
    let mishaps = towing::mishaps(
        &network.fleet.site.field,
        network.fleet.drivers[vehicle].robot,
        [stations.iter().flat_map(|&it| leaving(network.stations[it])).collect(), Vec::new()],
        |link| &network.links[link].segments,
        |link| leaving(network.links[link].ends[1]),
        // The finished lanes are cut otherwise, so their check follows slightly different trains.
        2.0 * towing::ALLOWANCE,
    );
    mishaps.into_iter().map(|it| it.bend).collect()
}

/// From the last to the first.
fn links_to(network: &Network<'_>, tree: &Search, station: usize, vehicle: usize) -> Vec<usize> {
    let vertices: Vec<_> = tree.back_trace(network.stations[station] as u32).map(|it| it as usize).collect();
    let between = |&[to, from]: &[usize; 2]| {
        let links = network.links_at(from, 0, vehicle).filter(|(_, link)| link.ends[1] == to);
        links.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost)).map(|(link, _)| link)
    };
    vertices.array_windows().filter_map(between).collect()
}

/// Sorts the stations into groups that are joined both ways, with bridges where needed. All but the largest group are
/// unjoined.
fn connect(network: &mut Network<'_>, bridges: &mut Bridges<'_>, stations: &[usize]) -> Vec<Unjoined> {
    let (vehicle, gates) = (bridges.vehicle, bridges.gates);
    let place = |station: usize| gates[station].pose.position;
    let leads = |network: &Network<'_>, [from, to]: [usize; 2]| {
        network.tree(network.stations[from], 0, vehicle).value(network.stations[to] as u32).is_some()
    };
    let mut join = |network: &mut Network<'_>, station: usize, group: &[usize]| {
        let distance = |other: &&usize| (place(**other) - place(station)).norm();
        let other =
            *group.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("no group is empty");
        for (ends, cause) in
            [([other, station], Cause::NoWayFrom(other)), ([station, other], Cause::NoWayTo(other))]
        {
            if !(leads(network, ends) || bridges.add(network, ends) && leads(network, ends)) {
                return Err(cause);
            }
        }
        Ok(())
    };
    let mut groups = Vec::<Vec<usize>>::new();
    for &station in stations {
        match groups.iter_mut().find(|group| join(network, station, group).is_ok()) {
            Some(group) => group.push(station),
            None => groups.push(vec![station]),
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    }
    let mut unjoined = Vec::new();
    for group in groups.iter().skip(1) {
        let cause = join(network, group[0], &groups[0]).err();
        unjoined.extend(
            cause
                .into_iter()
                .flat_map(|cause| group.iter().map(move |&station| Unjoined { station, vehicle, cause })),
        );
    }
    unjoined
}

/// Bridges the worst detour from each station.
fn shorten(network: &mut Network<'_>, bridges: &Bridges<'_>, stations: &[usize]) {
    let (vehicle, driver) = (bridges.vehicle, network.fleet.drivers[bridges.vehicle]);
    let Ok(disc) = Planner::new(&driver.site.field, driver.half_width() + driver.robot.margin) else {
        return;
    };
    let allowance = MANOEUVRES * turning_room(&driver);
    for &from in stations {
        let tree = network.tree(network.stations[from], 0, vehicle);
        let excess = |&to: &usize| {
            let links = links_to(network, &tree, to, vehicle).into_iter();
            let length: f64 = links.flat_map(|link| &network.links[link].segments).map(|it| it.length).sum();
            let [start, goal] =
                [bridges.gates[from].exit(), bridges.gates[to].entry()].map(|pose| pose.position);
            let straights = bridges.gates[from].straights[1].abs() + bridges.gates[to].straights[0].abs();
            let over = |shortest: f64| {
                Some(length - straights - allowance - DETOUR * shortest).filter(|&it| it > 0.0)
            };
            over((goal - start).norm())?;
            Some((over(disc.route(start, goal).ok()?.length())?, to))
        };
        if let Some((_, to)) = stations.iter().filter_map(excess).max_by(|a, b| a.0.total_cmp(&b.0)) {
            bridges.add_short_cut(network, [from, to]);
        }
    }
}
