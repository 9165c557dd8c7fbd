//! The GeoJSON of points and directed lines that Nav2's route server reads.

use std::collections::HashSet;

use serde_json::{Value, json};
use wayfold_geom::Point;
use wayfold_map::layout::Layout;

use super::lif::least_speed;
use crate::lane_record::{self, LaneRecord};
use crate::{WriteError, version};

/// In metres. The server drives straight from node to node, so a curve becomes chords that stray no more than this.
const CHORD_TOLERANCE: f64 = 0.005;

/// The lanes of one vehicle type, as a route graph in the frame `map`.
pub fn write_route_graph(layout: &Layout, vehicle_type: usize) -> Result<String, WriteError> {
    let (mut numbers, mut points, mut lines) = (Numbers::default(), Vec::new(), Vec::new());
    let mut ends = vec![0; layout.nodes.len()];
    let lanes: Vec<_> =
        layout.lanes.iter().filter_map(|lane| Some((lane, lane.access_of(vehicle_type)?))).collect();
    let used: HashSet<_> = lanes.iter().flat_map(|(lane, _)| lane.ends).collect();
    for (i, node) in layout.nodes.iter().enumerate().filter(|(i, _)| used.contains(i)) {
        let stations = layout.stations.iter().filter(|it| it.nodes.contains(&i));
        let own = json!({
            "version": version::LAYOUTS,
            "id": node.id,
            "waiting_place": node.is_waiting_place,
            "stations": Value::from_iter(stations.map(|it| json!({ "name": it.name, "heading": it.heading }))),
        });
        ends[i] = numbers.of(&node.id)?;
        points.push(point(json!({ "id": ends[i], "frame": "map", lane_record::KEY: own }), node.position));
    }
    for (lane, access) in lanes {
        let (mut places, mut from) = (lane.points(CHORD_TOLERANCE), ends[lane.ends[0]]);
        if lane.is_straight() {
            places = lane.ends.map(|end| layout.nodes[end].position).to_vec();
        }
        for (i, chord) in places.array_windows::<2>().enumerate() {
            let is_last = i + 2 == places.len();
            let to =
                if is_last { ends[lane.ends[1]] } else { numbers.of(&format!("{} node {i}", lane.id))? };
            points.extend((!is_last).then(|| point(json!({ "id": to, "frame": "map" }), chord[1])));
            let mut metadata =
                json!({ "single_lane": lane.single_lane.is_some(), "reverse": lane.segments[0].reverse });
            least_speed(&[*access]).into_iter().for_each(|speed| metadata["abs_speed_limit"] = speed.into());
            let id = numbers.of(&format!("{} edge {i}", lane.id))?;
            let mut properties =
                json!({ "id": id, "startid": from, "endid": to, "metadata": metadata, "lane": lane.id });
            if i == 0 {
                properties[lane_record::KEY] = json!(LaneRecord::of(lane, Some(access.rotation)));
            }
            let geometry = json!({ "type": "LineString", "coordinates": chord.map(<[f64; 2]>::from) });
            lines.push(json!({ "type": "Feature", "properties": properties, "geometry": geometry }));
            from = to;
        }
    }
    let features: Vec<_> = points.iter().chain(&lines).map(Value::to_string).collect();
    Ok(format!(
        "{{\"type\":\"FeatureCollection\",\"name\":\"graph\",\"features\":[\n{}\n]}}\n",
        features.join(",\n")
    ))
}

fn point(properties: Value, place: Point) -> Value {
    json!({ "type": "Feature", "properties": properties, "geometry": { "type": "Point", "coordinates": [place.x, place.y] } })
}

/// Nav2's ids, which are 16 bits in its messages. Each is a hash of a name, so that it lasts when others come and go.
#[derive(Default)]
struct Numbers(HashSet<u16>);

impl Numbers {
    fn of(&mut self, name: &str) -> Result<u16, WriteError> {
        // FNV-1a.
        let hash = name
            .bytes()
            .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        let mut numbers = (0..=u16::MAX).map(|step| ((hash ^ hash >> 16) as u16).wrapping_add(step));
        numbers.find(|&number| self.0.insert(number)).ok_or(WriteError::TooManyIds)
    }
}
