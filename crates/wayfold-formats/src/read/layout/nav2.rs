//! Nav2's route graph. As in its server, an edge is the straight line between its nodes, whatever is drawn for it.

use serde_json::Value;
use wayfold_geom::Point;
use wayfold_map::SpeedLimit;
use wayfold_map::layout::{Layout, Node, Station};

use super::builder::{Builder, Drawn, only_access};
use super::loose::Loose;
use super::shape::Facing;
use crate::error::ParseError;
use crate::lane_record;
use crate::read::trajectory::Trajectory;

struct Chord<'a> {
    properties: Loose<'a>,
    ends: [usize; 2],
    speed: Option<SpeedLimit>,
}

pub(super) fn read(root: &Loose<'_>) -> Result<Layout, ParseError> {
    let (mut builder, mut chords) = (Builder::without_types(), Vec::new());
    let is_point = |it: &Loose<'_>| {
        it.get("geometry").get("type").text().is_ok_and(|it| it.eq_ignore_ascii_case("Point"))
    };
    let (points, lines): (Vec<_>, Vec<_>) = root.get("features").items()?.into_iter().partition(is_point);
    points.iter().try_for_each(|point| add_node(&mut builder, point))?;
    let mut degrees = vec![0; points.len()];
    for line in &lines {
        let properties = line.get("properties");
        let end = |key| {
            builder
                .node(&properties.get(key).text()?)
                .map_err(|error| properties.get(key).error(format_args!("is wrong: {error}")))
        };
        let (ends, speed) = ([end("startid")?, end("endid")?], speed(&properties.get("metadata"))?);
        ends.iter().for_each(|&end| degrees[end] += 1);
        chords.push(Chord { properties, ends, speed });
    }
    // Wayfold writes a curve as chords in succession, which name their lane.
    let is_one_lane = |a: &Chord<'_>, b: &Chord<'_>| {
        let [ours, theirs] = [a, b].map(|it| it.properties.get("lane").value);
        !ours.is_null()
            && ours == theirs
            && a.ends[1] == b.ends[0]
            && degrees[b.ends[0]] == 2
            && a.speed == b.speed
    };
    for lane in chords.chunk_by(is_one_lane) {
        let (first, ends) = (&lane[0].properties, [lane[0].ends[0], lane[lane.len() - 1].ends[1]]);
        let places = [ends[0]].into_iter().chain(lane.iter().map(|chord| chord.ends[1]));
        let curve =
            Some(Trajectory::new(None, None, places.map(|node| (builder.place(node), 1.0)).collect()));
        let id = first.get(if first.has("lane") { "lane" } else { "id" }).text()?;
        let is_reverse = first.get("metadata").get("reverse").optional(Loose::truth)? == Some(true);
        let facing = Facing::Tangential(if is_reverse { std::f64::consts::PI } else { 0.0 });
        let record: &Value = first.get(lane_record::KEY).value;
        builder.add_edge(Drawn { id, ends, curve, facing, access: only_access(lane[0].speed), record })?;
    }
    Ok(without_loose_nodes(builder.layout))
}

fn add_node(builder: &mut Builder, point: &Loose<'_>) -> Result<(), ParseError> {
    let (properties, coordinates) = (point.get("properties"), point.get("geometry").get("coordinates"));
    let (key, own) = (properties.get("id").text()?, properties.get(lane_record::KEY));
    let [x, y, ..] = &coordinates.items()?[..] else { return Err(coordinates.error("must be [x, y]")) };
    let node = Node {
        id: own.get("id").optional(Loose::text)?.unwrap_or_else(|| key.clone()),
        position: Point::new(x.number()?, y.number()?),
        heading: None,
        is_waiting_place: own.get("waiting_place").optional(Loose::truth)? == Some(true),
    };
    let node = builder.add_node(key, node)?;
    own.get("stations").items()?.iter().try_for_each(|station| {
        let (name, heading) = (station.get("name").text()?, station.get("heading").optional(Loose::number)?);
        builder.add_station(Station { name, nodes: vec![node], heading })
    })
}

/// In Nav2, a limit of 0 is none.
fn speed(metadata: &Loose<'_>) -> Result<Option<SpeedLimit>, ParseError> {
    let limit =
        |key| Ok::<_, ParseError>(metadata.get(key).optional(Loose::number)?.filter(|&limit| limit != 0.0));
    Ok(limit("abs_speed_limit")?
        .map(SpeedLimit::MetresASecond)
        .or(limit("speed_limit")?.map(SpeedLimit::Percent)))
}

/// The nodes between the chords of a curve are no places to start from.
fn without_loose_nodes(mut layout: Layout) -> Layout {
    let lanes = layout.lanes.iter_mut().flat_map(|lane| &mut lane.ends);
    let references: Vec<_> = lanes.chain(layout.stations.iter_mut().flat_map(|it| &mut it.nodes)).collect();
    let mut used: Vec<_> = references.iter().map(|node| **node).collect();
    used.sort_unstable();
    used.dedup();
    references.into_iter().for_each(|node| *node = used.partition_point(|it| it < node));
    layout.nodes = used.into_iter().map(|node| layout.nodes[node].clone()).collect();
    layout
}
