//! Makes a layout in five stages.
//!
//! 1. [`streets`] finds the straight aisles along the site's main [`axes`], and each gets a [track](tracks) either way.
//! 2. [`junctions`] joins the tracks by the vehicles' own [`curves`], and [`docking`] joins the stations to them.
//! 3. [`trips`] finds the cheapest way between each two stations. Where there is none, or only a long one, the planner
//!    adds a [`bridge`]. Trips avoid [`parked`] vehicles, and [`thinning`] leaves a station few curves.
//! 4. [`waiting`] adds lay-bys beside the lanes that trips use.
//! 5. [`assemble`] keeps only what is used, and names it.
//!
//! A street moves only for a station that would block it, and ids are made of coordinates. So a change to the site
//! changes little but the lanes of the trips that it touches.

mod assemble;
mod axes;
mod bridge;
mod curves;
mod docking;
mod fleet;
mod gate;
mod junctions;
mod network;
mod parked;
mod scan;
mod single_lanes;
mod streets;
mod thinning;
mod tracks;
mod trips;
mod waiting;

use grid_planner::Site;
use wayfold_map::layout::Layout;

use crate::brief::Brief;
use crate::error::{Cause, LayoutError, Unjoined};
use crate::fault::Fault;
use crate::graph::LaneGraph;
use fleet::Fleet;
use gate::Gate;
use parked::Parked;

/// A layout on which each vehicle can drive between all the stations that it serves.
///
/// The same site and brief always give the same layout.
#[doc(alias = "roadmap")]
pub fn lay_out(site: &Site, brief: &Brief) -> Result<Layout, LayoutError> {
    check_brief(site, brief)?;
    let fleet = Fleet::new(site, brief)?;
    let mut unjoined = Vec::new();
    let gates: Vec<_> =
        (0..brief.stations.len()).map(|it| Gate::new(&fleet, brief, it, &mut unjoined)).collect();

    let parked = Parked::new(&fleet, &gates);
    let tracks = tracks::along(&streets::find(&fleet, &gates), brief.keep);
    let mut ways = junctions::join(&fleet, &tracks);
    ways.extend(docking::join(&fleet, &tracks, &gates, &parked));
    let mut network = network::Network::new(&fleet, &parked, &tracks, ways, &gates);
    for &vehicle in &fleet.order {
        unjoined.extend(trips::mark(&mut network, &gates, vehicle));
    }
    refuse(unjoined)?;
    // A lay-by is proved clear of single bodies only.
    if !fleet.drivers.iter().any(|it| it.tows()) {
        waiting::add(&mut network, &tracks, &gates, brief);
    }

    let layout = assemble::layout(&network, &gates, brief);
    prove(site, brief, &layout).map(|()| layout)
}

fn check_brief(site: &Site, brief: &Brief) -> Result<(), LayoutError> {
    if !(1..=Brief::MOST_VEHICLES).contains(&brief.vehicles.len()) {
        return Err(LayoutError::VehicleCount(brief.vehicles.len()));
    } else if !(2..=Brief::MOST_STATIONS).contains(&brief.stations.len()) {
        return Err(LayoutError::StationCount(brief.stations.len()));
    }
    let outside = brief.stations.iter().find(|it| {
        let sum = it.pose.heading + it.approach + it.depart.unwrap_or_default();
        !site.field.covers(it.pose.position) || !sum.is_finite()
    });
    outside.map_or(Ok(()), |station| Err(LayoutError::OutsideMap(station.name.clone())))
}

/// Judges the finished layout as any other is judged, since its nodes allow fewer turns than its parts did.
fn prove(site: &Site, brief: &Brief, layout: &Layout) -> Result<(), LayoutError> {
    let mut unjoined = Vec::new();
    for (vehicle, own) in brief.vehicles.iter().enumerate() {
        let served: Vec<_> =
            (0..brief.stations.len()).filter(|&it| brief.stations[it].is_served_by(own)).collect();
        for fault in LaneGraph::new(site, &own.robot, layout, vehicle)?.unjoined(&served) {
            if let Fault::Unjoined { station, other, is_reached } = fault {
                let cause = if is_reached { Cause::NoWayTo(other) } else { Cause::NoWayFrom(other) };
                unjoined.push(Unjoined { station, vehicle, cause });
            }
        }
    }
    refuse(unjoined)
}

fn refuse(mut unjoined: Vec<Unjoined>) -> Result<(), LayoutError> {
    unjoined.sort_by_key(|it| (it.station, it.vehicle));
    if unjoined.is_empty() { Ok(()) } else { Err(LayoutError::Unjoined(unjoined)) }
}
