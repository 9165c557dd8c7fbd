//! Turns the links that are used into a layout: few nodes, ids that last, and each vehicle's speeds and turns.

use grid_planner::union_find::UnionFind;
use grid_planner::{Pose, Segment, SpeedLimit};
use rustc_hash::FxHashSet;
use wayfold_geom::wrap;
use wayfold_map::layout::{Access, Lane, Layout, Node, Rotation, Station};

use super::fleet::{Users, includes};
use super::gate::Gate;
use super::network::{Link, Network, SAME_PLACE};
use super::single_lanes;
use crate::brief::Brief;
use crate::driver::Driver;

/// A long lane keeps a node at every so many marks of its track, since a fleet manager reserves whole lanes.
const MARKS_A_LANE: i64 = 10;

/// A lane between vertices.
struct Run {
    ends: [usize; 2],
    segments: Vec<Segment>,
    users: Users,
    is_double: Option<bool>,
}

pub(super) fn layout(network: &Network<'_>, gates: &[Gate], brief: &Brief) -> Layout {
    let runs = runs(network);
    let (mut nodes, node_of) = nodes(network, &runs);
    let mut headings = vec![[Vec::new(), Vec::new()]; nodes.len()];
    for run in &runs {
        for (end, vertex) in run.ends.into_iter().enumerate() {
            headings[node_of[vertex]][end].push((network.vertices[vertex].pose.heading, run.users));
        }
    }
    let mut stations = Vec::new();
    for ((&vertex, gate), given) in network.stations.iter().zip(gates).zip(&brief.stations) {
        let (node, heading) = (node_of[vertex], gate.pose.heading);
        headings[node].iter_mut().for_each(|headings| headings.push((heading, gate.users)));
        nodes[node].position = gate.pose.position;
        stations.push(Station { name: given.name.clone(), nodes: vec![node], heading: Some(heading) });
    }
    let drivers = &network.fleet.drivers;
    let rotations: Vec<Vec<_>> = (nodes.iter().zip(&headings))
        .map(|(node, headings)| {
            (0..drivers.len()).map(|it| rotation(&drivers[it], it, node, headings)).collect()
        })
        .collect();

    let mut ids = FxHashSet::default();
    let lane = |run: &Run| {
        let ends = run.ends.map(|vertex| node_of[vertex]);
        let access = |(vehicle_type, driver): (usize, &Driver<'_>)| Access {
            vehicle_type,
            max_speed: Some(SpeedLimit::MetresASecond(rounded_down(driver.safe_speed(&run.segments)))),
            max_turn_rate: driver.turn_rate_limit(ends.map(|node| nodes[node].position)).map(rounded_down),
            rotation: ends.map(|node| rotations[node][vehicle_type]),
        };
        Lane {
            id: unique(format!("{}--{}", nodes[ends[0]].id, nodes[ends[1]].id), &mut ids),
            ends,
            segments: run.segments.clone(),
            is_sampled: false,
            single_lane: None,
            access: network.fleet.among(run.users).map(access).collect(),
        }
    };
    let mut lanes: Vec<_> = runs.iter().map(lane).collect();
    single_lanes::mark(&mut lanes, &runs.iter().map(|run| run.is_double).collect::<Vec<_>>(), network.fleet);
    lanes.sort_by(|a, b| a.id.cmp(&b.id));
    Layout {
        vehicle_types: brief.vehicles.iter().map(|it| it.kind.clone()).collect(),
        nodes,
        lanes,
        stations,
    }
}

/// To three decimals, but never to 0.
fn rounded_down(limit: f64) -> f64 {
    if limit < 1e-3 { limit } else { (limit * 1e3 + 1e-9).floor() / 1e3 }
}

/// The moves that are used. The pieces of a track are joined where nothing happens between them.
fn runs(network: &Network<'_>) -> Vec<Run> {
    let run = |links: &[&Link]| {
        let (first, last) = (links[0], links[links.len() - 1]);
        let whole =
            Segment { length: links.iter().map(|link| link.segments[0].length).sum(), ..first.segments[0] };
        let segments = if links.len() > 1 { vec![whole] } else { first.segments.clone() };
        Run {
            ends: [first.ends[0], last.ends[1]],
            segments,
            users: first.used_by,
            is_double: first.is_double(),
        }
    };
    let limits = |link: &Link| -> Vec<_> {
        network.fleet.among(link.used_by).map(|it| it.1.zone_limit(&link.segments)).collect()
    };
    let goes_on = |a: &&Link, b: &&Link| {
        let vertex = &network.vertices[a.ends[1]];
        let used = vertex.links.iter().flatten().filter(|&&link| network.links[link].used_by != 0).count();
        a.ends[1] == b.ends[0]
            && used == 2
            && !vertex.is_station
            && a.used_by == b.used_by
            && limits(a) == limits(b)
    };
    let (mut runs, mut seen) = (Vec::new(), FxHashSet::default());
    for track in &network.tracks {
        // Two tracks in line share links.
        let links = track.iter().filter(|&&link| seen.insert(link)).map(|&link| &network.links[link]);
        for mut rest in links.filter(|link| link.used_by != 0).collect::<Vec<_>>().chunk_by(goes_on) {
            let is_kept =
                |link: &&Link| network.vertices[link.ends[1]].mark.is_some_and(|it| it % MARKS_A_LANE == 0);
            // No such node is within two pieces of another.
            while let Some(last) = (2..rest.len().saturating_sub(3)).find(|&i| is_kept(&rest[i])) {
                runs.push(run(&rest[..=last]));
                rest = &rest[last + 1..];
            }
            runs.push(run(rest));
        }
    }
    let is_move =
        |link: &&Link| link.used_by != 0 && link.is_double().is_none() && !link.segments[0].is_spin();
    runs.extend(network.links.iter().filter(is_move).map(|link| run(&[link])));
    runs
}

/// The nodes, and the node of each vertex that is used. Vertices at one place are one node only if a vehicle can turn
/// there, so that an importer which knows no headings cannot send a car back the way it came.
fn nodes(network: &Network<'_>, runs: &[Run]) -> (Vec<Node>, Vec<usize>) {
    let (vertices, mut groups) = (&network.vertices, UnionFind::new(network.vertices.len()));
    let spins = network.links.iter().filter(|link| link.used_by != 0 && link.segments[0].is_spin());
    spins.for_each(|spin| groups.join(spin.ends[0], spin.ends[1]));
    let mut used: Vec<_> =
        runs.iter().flat_map(|run| run.ends).chain(network.stations.iter().copied()).collect();
    used.sort_unstable();
    used.dedup();
    for &vertex in &used {
        let place = vertices[vertex].pose.position;
        let here: Vec<_> = network.vertices_at(place).collect();
        if here.contains(&vertex) && network.fleet.drivers.iter().any(|it| it.spins_freely_at(place)) {
            groups.join(vertex, here[0]);
        }
    }
    let mut members: Vec<_> = used.into_iter().map(|vertex| (groups.leader(vertex), vertex)).collect();
    members.sort_unstable();
    let (mut nodes, mut ids) = (Vec::new(), FxHashSet::default());
    for group in members.chunk_by(|a, b| a.0 == b.0) {
        let (own, first) = (|| group.iter().map(|it| &vertices[it.1]), vertices[group[0].1].pose);
        let is_one_heading = own().all(|it| wrap(it.pose.heading - first.heading).abs() < SAME_PLACE);
        let mut stations = own().filter(|it| it.is_station).map(|it| it.pose.heading);
        // Off the tracks, a vehicle comes to a station's node only to serve it.
        let served = stations.next().filter(|_| stations.next().is_none() && !own().any(|it| it.is_on_track));
        let can_turn = network.fleet.drivers.iter().any(|it| it.spins_freely_at(first.position));
        let node = Node {
            id: unique(id_at(first, is_one_heading && !can_turn), &mut ids),
            position: first.position,
            heading: if is_one_heading { Some(wrap(first.heading)) } else { served },
            is_waiting_place: own().any(|it| it.is_waiting_place),
        };
        nodes.push((node, group));
    }
    nodes.sort_by(|a, b| a.0.id.cmp(&b.0.id));
    let mut node_of = vec![usize::MAX; vertices.len()];
    for (node, (_, group)) in nodes.iter().enumerate() {
        group.iter().for_each(|it| node_of[it.1] = node);
    }
    (nodes.into_iter().map(|(node, _)| node).collect(), node_of)
}

/// The place in centimetres, and perhaps the heading in degrees.
fn id_at(pose: Pose, has_heading: bool) -> String {
    // Round coordinates often end in half a centimetre, where the last bit would decide.
    let [x, y] = [pose.position.x, pose.position.y].map(|it| (it * 100.0 + 1e-3).round() as i64);
    let degrees = ((pose.heading.to_degrees() + 1e-3).round() as i64).rem_euclid(360);
    if has_heading { format!("x{x}y{y}h{degrees}") } else { format!("x{x}y{y}") }
}

fn unique(id: String, taken: &mut FxHashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{id}.{number}"));
    [id.clone()].into_iter().chain(numbered).find(|id| taken.insert(id.clone())).unwrap_or_default()
}

/// A rule for a node under which every turn that it allows is clear. `headings` are those that vehicles leave with, and
/// those that they arrive with.
fn rotation(driver: &Driver<'_>, vehicle: usize, node: &Node, headings: &[Vec<(f64, Users)>; 2]) -> Rotation {
    if driver.spins_freely_at(node.position) {
        return Rotation::Both;
    }
    let own = |end: usize| headings[end].iter().filter(move |it| includes(it.1, vehicle)).map(|it| it.0);
    let suits = |&rotation: &Rotation| {
        let turn = |heading, to| driver.turn(Pose { position: node.position, heading }, to, rotation);
        own(1).all(|from| own(0).all(|to| matches!(turn(from, to), Some(Ok(_)))))
    };
    [Rotation::None, Rotation::Left, Rotation::Right, Rotation::Both]
        .into_iter()
        .find(suits)
        .unwrap_or(Rotation::None)
}
