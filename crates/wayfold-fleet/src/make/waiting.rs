//! Adds places to wait: lay-bys beside the lanes that are used, in which a vehicle is clear of every other lane.

use grid_planner::{Field, Pose, Segment};
use rustc_hash::FxHashSet;

use super::curves::lane_change;
use super::fleet::{Users, includes};
use super::gate::Gate;
use super::network::Network;
use super::parked::bodies;
use super::tracks::{Kind, Track};
use crate::brief::Brief;

/// From a lane to its lay-by, as a multiple of the distance at which vehicles can just pass. The rest is for the swing of a
/// body that turns in.
const OFFSET: f64 = 1.4;

/// The straight before and after the place itself, in body lengths.
const STRAIGHT: f64 = 0.5;

struct LayBy {
    /// The way in, and the way out.
    ways: [Vec<Segment>; 2],
    users: Users,
    /// The pieces of track that it lies beside.
    pieces: Vec<usize>,
}

/// They are taken nearest to the stations first, for each station in turn.
pub(super) fn add(network: &mut Network<'_>, tracks: &[Track], gates: &[Gate], brief: &Brief) {
    let mut starts: Vec<_> = (0..tracks.len())
        .flat_map(|track| (0..network.tracks[track].len()).map(move |piece| (track, piece)))
        .filter(|&(track, piece)| network.links[network.tracks[track][piece]].used_by != 0)
        .collect();
    let mut parked: Vec<_> = network.parked.bodies.iter().map(|it| it.1.clone()).collect();
    let (mut taken, mut beside) = (0, FxHashSet::default());
    // Where fewer are wanted than there are stations, they are spread over the list. With the usual stride, a
    // station that is added to the list moves none of them.
    let wanted = brief.waiting_places.max(1);
    let is_usual = wanted == gates.len().div_ceil(Brief::STATIONS_A_WAITING_PLACE);
    let stride = if is_usual { Brief::STATIONS_A_WAITING_PLACE } else { (gates.len() / wanted).max(1) };
    for gate in gates.iter().step_by(stride).cycle() {
        let distance = |&(track, piece): &(usize, usize)| {
            (network.links[network.tracks[track][piece]].segments[0].start - gate.pose.position).norm()
        };
        starts.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
        let mut untried = std::iter::from_fn(|| starts.pop()).take_while(|_| taken < brief.waiting_places);
        let found = untried.find_map(|(track, piece)| {
            let lay_by = LayBy::new(network, &tracks[track], &network.tracks[track][piece..], brief)?;
            lay_by.pieces.iter().all(|it| !beside.contains(it)).then_some(())?;
            lay_by.is_clear(network, &parked).map(|bodies| (lay_by, bodies))
        });
        let Some((lay_by, bodies)) = found else { return };
        lay_by.add_to(network);
        beside.extend(lay_by.pieces);
        parked.push(bodies);
        taken += 1;
    }
}

impl LayBy {
    /// One that leaves a track at the start of its first piece, on the side that traffic keeps to.
    fn new(network: &Network<'_>, track: &Track, pieces: &[usize], brief: &Brief) -> Option<Self> {
        let (fleet, first) = (network.fleet, &network.links[pieces[0]]);
        let driver = &fleet.drivers[*fleet.order.iter().find(|&&it| includes(first.used_by, it))?];
        let (offset, straight) =
            (OFFSET * brief.keep.sign() * fleet.passing_distance(), STRAIGHT * fleet.size);
        let [out, back] = [offset, -offset].map(|offset| lane_change(driver, offset));
        let (start, mut users) = (first.segments[0].start_pose(), first.used_by);
        let [begins, needed] = [track.locate(start.position).x, 2.0 * (out.end().position.x + straight)];
        let (last, spare) =
            pieces.iter().map(|&it| &network.links[it]).enumerate().find_map(|(i, piece)| {
                users &= piece.used_by;
                Some((i, track.locate(piece.segments[0].end()).x - begins - needed)).filter(|it| it.1 >= 0.0)
            })?;
        let line = |from: Pose, length| Segment::line(from.position, from.heading, length);
        let before = line(start.then(&out.end()), straight + spare);
        let after = line(before.end_pose(), straight);
        let ways = [
            [out.placed(start), vec![before]].concat(),
            [vec![after], back.placed(after.end_pose())].concat(),
        ];
        let users =
            fleet.those(|it, driver| includes(users, it) && ways.iter().all(|way| driver.drives(way)));
        (users != 0).then(|| Self { ways, users, pieces: pieces[..=last].to_vec() })
    }

    fn pose(&self) -> Pose {
        self.ways[1][0].start_pose()
    }

    /// The bodies that may wait in it, if they block no lane and if those at stations and in other lay-bys do not block it.
    fn is_clear(&self, network: &Network<'_>, parked: &[Field]) -> Option<Field> {
        let (fleet, bodies) = (network.fleet, bodies(network.fleet, self.users, self.pose())?);
        let margin = fleet.drivers.iter().map(|it| it.robot.margin).fold(0.0, f64::max);
        let passes = |bodies: &Field, users: Users, segments: &[Segment]| {
            let center = bodies.bounds().center();
            fleet.among(users).all(|(_, driver)| {
                let (body, reach) = (&driver.robot.footprint, driver.robot.footprint.reach() + margin);
                let mut near =
                    segments.iter().filter(|it| (it.start - center).norm() < it.length + reach + fleet.size);
                near.all(|it| match it.is_spin() {
                    true => bodies.clearance(it.start) >= reach,
                    false => {
                        bodies.fits(body, it.start_pose(), margin) && bodies.sweeps_clear(body, it, margin)
                    }
                })
            })
        };
        let mut used = network.links.iter().filter(|link| link.used_by != 0);
        let is_clear = used.all(|link| passes(&bodies, link.used_by, &link.segments))
            && parked.iter().all(|other| self.ways.iter().all(|way| passes(other, self.users, way)));
        is_clear.then_some(bodies)
    }

    fn add_to(&self, network: &mut Network<'_>) {
        let first = network.links.len();
        self.ways.iter().for_each(|way| network.add_way(way, Kind::Turn, None));
        network.links[first..].iter_mut().for_each(|link| link.used_by = self.users);
        let vertex = network.vertex(self.pose());
        network.vertices[vertex].is_waiting_place = true;
    }
}
