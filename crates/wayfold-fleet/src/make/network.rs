//! All the lanes that a layout may choose from, as a graph whose vertices are poses.

use grid_planner::search::Search;
use grid_planner::{Point, Pose, Segment};
use rustc_hash::FxHashMap;
use wayfold_geom::wrap;

use super::fleet::{Fleet, Users, includes};
use super::gate::Gate;
use super::parked::Parked;
use super::scan::length;
use super::tracks::{Cut, Kind, Track, Way};
use crate::shortest::tree;

/// In metres and radians. Poses that are nearer are one vertex.
pub(super) const SAME_PLACE: f64 = 2e-4;

/// What a metre costs off the tracks, forwards and in reverse, and what a stop costs in body lengths.
pub(super) const OFF_TRACK: f64 = 2.0;
const REVERSING: f64 = 2.5;
const STOPPING: f64 = 3.0;

/// In body lengths: what it costs to drive through a station that is not on a track.
const THROUGH_STATION: f64 = 100.0;

/// In body lengths. Ways that leave a track within this distance share a node, and so do those that join it.
const GATHER: f64 = 1.5;

/// Tracks have a vertex at every body length, or at fewer places if that would make more than this many.
const MOST_MARKS: f64 = 40_000.0;

pub(super) struct Network<'a> {
    pub fleet: &'a Fleet<'a>,
    pub parked: &'a Parked<'a>,
    pub vertices: Vec<Vertex>,
    pub links: Vec<Link>,
    /// The vertex of each station.
    pub stations: Vec<usize>,
    /// For each track, its links in order.
    pub tracks: Vec<Vec<usize>>,
    /// The vertices by their place, but for those of stations that have straights.
    index: FxHashMap<[i64; 2], Vec<usize>>,
}

#[derive(Default)]
pub(super) struct Vertex {
    pub pose: Pose,
    /// The links that leave it, and those that end at it.
    pub links: [Vec<usize>; 2],
    pub is_on_track: bool,
    /// Its number, if it is one of the evenly spaced vertices of a track.
    pub mark: Option<i64>,
    pub is_station: bool,
    pub is_waiting_place: bool,
}

/// A move in one gear, or a turn on the spot.
pub(super) struct Link {
    pub ends: [usize; 2],
    pub segments: Vec<Segment>,
    pub kind: Kind,
    pub cost: f64,
    /// Who can drive it, who has no need of it, and whose trips use it.
    pub users: Users,
    pub dropped_by: Users,
    pub used_by: Users,
}

impl Link {
    /// If it is a piece of a track: whether that street has two lanes.
    pub fn is_double(&self) -> Option<bool> {
        if let Kind::Track { is_double } = self.kind { Some(is_double) } else { None }
    }
}

pub(super) fn cost_off_track(segments: &[Segment], size: f64) -> f64 {
    let cost = |it: &Segment| match it.is_spin() {
        true => size * (STOPPING + (it.heading_at(1.0) - it.heading).abs()),
        false => it.length * if it.reverse { REVERSING } else { OFF_TRACK },
    };
    let gear_changes =
        segments.array_windows().filter(|[a, b]| !a.is_spin() && !b.is_spin() && !is_one_move(a, b));
    segments.iter().map(cost).sum::<f64>() + size * STOPPING * gear_changes.count() as f64
}

fn is_one_move(a: &Segment, b: &Segment) -> bool {
    !a.is_spin() && !b.is_spin() && a.crab_angle() == b.crab_angle()
}

impl<'a> Network<'a> {
    pub fn new(
        fleet: &'a Fleet<'a>,
        parked: &'a Parked<'a>,
        tracks: &[Track],
        mut ways: Vec<Way>,
        gates: &[Gate],
    ) -> Self {
        let (vertices, links, stations, index) = Default::default();
        let mut network = Self { fleet, parked, vertices, links, stations, tracks: Vec::new(), index };
        let spacing = fleet.size
            * (tracks.iter().map(|it| length(it.span)).sum::<f64>() / fleet.size / MOST_MARKS).ceil();
        for (track, cuts) in tracks.iter().zip(gather(tracks, &mut ways, GATHER * fleet.size)) {
            network.add_track(track, &cuts, spacing);
        }
        gates.iter().for_each(|gate| network.add_station(gate));
        for way in &ways {
            let first = network.links.len();
            network.add_way(&way.segments, way.kind, way.station);
            // The link at the track is the one that no other way shares.
            let own = &mut network.links[first..];
            let at_track = if way.cuts[0].is_some() { own.first_mut() } else { own.last_mut() };
            at_track
                .into_iter()
                .for_each(|link| link.cost = (link.cost + way.penalty).max(link.cost / OFF_TRACK));
        }
        network
    }

    fn add_track(&mut self, track: &Track, cuts: &[f64], spacing: f64) {
        let marks = (track.span[0] / spacing).ceil() as i64..=(track.span[1] / spacing).floor() as i64;
        let marks = marks.map(|mark| (mark as f64 * spacing, Some(mark)));
        let apart = marks.filter(|(along, _)| cuts.iter().all(|cut| (cut - along).abs() > spacing / 4.0));
        let mut places: Vec<_> = cuts.iter().map(|&cut| (cut, None)).chain(apart).collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        places.dedup_by(|a, b| a.0 - b.0 < SAME_PLACE);
        let mut pieces = Vec::new();
        for &[(from, _), (to, mark)] in places.array_windows() {
            let (line, cost) = (track.line(from, to), (to - from) * track.cost_at(from.midpoint(to)));
            let ends = [from, to].map(|along| self.vertex(track.pose(along)));
            ends.iter().for_each(|&end| self.vertices[end].is_on_track = true);
            self.vertices[ends[1]].mark = mark;
            let kind = Kind::Track { is_double: track.is_double };
            pieces.push(self.add_link(ends, &[line], kind, cost + self.parked.cost(&[line], None)));
        }
        self.tracks.push(pieces);
    }

    /// A station with straights gets a vertex of its own, so that there is no other way in or out.
    fn add_station(&mut self, gate: &Gate) {
        let station = match gate.lines() {
            None => self.vertex(gate.pose),
            Some([approach, departure]) => {
                let [entry, exit] = [gate.entry(), gate.exit()].map(|pose| self.vertex(pose));
                self.vertices.push(Vertex { pose: gate.pose, ..Vertex::default() });
                let own = self.vertices.len() - 1;
                self.add_link([entry, own], &[approach], Kind::Spur, approach.length);
                self.add_link([own, exit], &[departure], Kind::Spur, departure.length);
                own
            }
        };
        (self.vertices[station].pose, self.vertices[station].is_station) = (gate.pose, true);
        self.stations.push(station);
    }

    /// Adds a link for each move and each turn on the spot. The way may serve a station.
    pub fn add_way(&mut self, segments: &[Segment], kind: Kind, station: Option<usize>) {
        let is_spur = kind == Kind::Spur;
        for (i, part) in segments.chunk_by(|a, b| !is_spur && is_one_move(a, b)).enumerate() {
            let ends = [part[0].start_pose(), part[part.len() - 1].end_pose()].map(|pose| self.vertex(pose));
            let stop = if i > 0 && !is_spur { STOPPING * self.fleet.size } else { 0.0 };
            if ends[0] != ends[1] {
                let cost = cost_off_track(part, self.fleet.size) + self.parked.cost(part, station);
                self.add_link(ends, part, kind, cost + stop);
            }
        }
    }

    /// Returns its number, which is that of an earlier link if the two are the same.
    fn add_link(&mut self, ends: [usize; 2], segments: &[Segment], kind: Kind, cost: f64) -> usize {
        let is_same = |a: &Segment, b: &Segment| {
            (a.length - b.length).abs()
                + (a.heading_at(1.0) - a.heading - b.heading_at(1.0) + b.heading).abs()
                < 1e-3
        };
        let earlier = self.vertices[ends[0]].links[0].iter().copied().find(|&link| {
            let Link { ends: theirs, segments: others, .. } = &self.links[link];
            *theirs == ends
                && others.len() == segments.len()
                && others.iter().zip(segments).all(|(a, b)| is_same(a, b))
        });
        earlier.unwrap_or_else(|| {
            let (link, users) = (self.links.len(), self.fleet.users(segments));
            self.links.push(Link {
                ends,
                segments: segments.to_vec(),
                kind,
                cost,
                users,
                dropped_by: 0,
                used_by: 0,
            });
            [0, 1].into_iter().for_each(|end| self.vertices[ends[end]].links[end].push(link));
            link
        })
    }

    /// The vertex at a pose, which is added if there is none.
    pub fn vertex(&mut self, pose: Pose) -> usize {
        let is_facing = |&it: &usize| wrap(self.vertices[it].pose.heading - pose.heading).abs() < SAME_PLACE;
        let found = self.vertices_at(pose.position).find(is_facing);
        found.unwrap_or_else(|| {
            self.index.entry(cell(pose.position)).or_default().push(self.vertices.len());
            self.vertices.push(Vertex { pose, ..Vertex::default() });
            self.vertices.len() - 1
        })
    }

    pub fn vertices_at(&self, place: Point) -> impl Iterator<Item = usize> {
        let [x, y] = cell(place);
        let around =
            (0..9).filter_map(move |i| self.index.get(&[x + i % 3 - 1, y + i / 3 - 1])).flatten().copied();
        around.filter(move |&it| (self.vertices[it].pose.position - place).norm() < SAME_PLACE)
    }

    /// The links of a vehicle that leave a vertex (`end` 0) or lead to it (`end` 1).
    pub fn links_at(
        &self,
        vertex: usize,
        end: usize,
        vehicle: usize,
    ) -> impl Iterator<Item = (usize, &Link)> {
        let links = self.vertices[vertex].links[end].iter().map(|&link| (link, &self.links[link]));
        links.filter(move |(_, link)| includes(link.users & !link.dropped_by, vehicle))
    }

    /// The cheapest ways from a vertex (`end` 0) or to it (`end` 1).
    pub fn tree(&self, root: usize, end: usize, vehicle: usize) -> Search {
        self.tree_by(root, end, vehicle, |_| true)
    }

    /// The same, by only some of the links at the root.
    pub fn tree_by(
        &self,
        root: usize,
        end: usize,
        vehicle: usize,
        is_open: impl Fn(usize) -> bool,
    ) -> Search {
        let is_open = &is_open;
        tree([(root, 0.0)], |at| {
            let is_in_the_way = at != root && self.vertices[at].is_station && !self.vertices[at].is_on_track;
            let passing = if is_in_the_way { THROUGH_STATION * self.fleet.size } else { 0.0 };
            let links = self.links_at(at, end, vehicle).filter(move |it| at != root || is_open(it.0));
            links.map(move |(_, link)| (link.ends[1 - end], link.cost + passing))
        })
    }
}

fn cell(place: Point) -> [i64; 2] {
    [place.x, place.y].map(|it| (it / (2.0 * SAME_PLACE)).floor() as i64)
}

/// Lets curves share nodes, by lengthening them along their tracks. Returns the places of each track's nodes.
fn gather(tracks: &[Track], ways: &mut [Way], within: f64) -> Vec<Vec<f64>> {
    let mut ends_on = vec![Vec::new(); tracks.len()];
    for (i, way) in ways.iter().enumerate() {
        for (end, Cut { track, along }) in (0..2).filter_map(|end| Some((end, way.cuts[end]?))) {
            ends_on[track].push((along, i, end));
        }
    }
    let gather_on = |(track, mut ends): (&Track, Vec<(f64, usize, usize)>)| {
        // Those that leave move back to the node before, and then those that join move on to the node after.
        for (moving, sign) in [(0, 1.0), (1, -1.0)] {
            ends.sort_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)));
            let mut node = f64::INFINITY;
            for (along, way, end) in &mut ends {
                let (way, gap) = (&mut ways[*way], (*along - node).abs());
                let touching = if *end == 0 { way.segments.first() } else { way.segments.last() };
                if *end != moving
                    || gap > within
                    || way.kind == Kind::Spur
                    || touching.is_none_or(Segment::is_spin)
                {
                    node = *along;
                } else if gap > SAME_PLACE / 2.0 {
                    let at = if moving == 0 { 0 } else { way.segments.len() };
                    way.segments.insert(at, track.line(along.min(node), along.max(node)));
                    // That part is on the track, and costs no more than it does.
                    way.penalty -= gap * (OFF_TRACK - 1.0);
                    *along = node;
                }
            }
        }
        ends.into_iter().map(|(along, ..)| along).collect()
    };
    tracks.iter().zip(ends_on).map(gather_on).collect()
}
