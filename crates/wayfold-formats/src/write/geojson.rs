//! Answers as a GeoJSON collection, in the map's own coordinates.

use serde::Serialize;

use super::json::append_json;
use super::waypoints::waypoints;
use crate::{Answer, Coordinates, Failure};

pub(super) const TAIL: &str = "\n]}\n";

type Line = Vec<[f64; 2]>;

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature<'a> {
    properties: Properties<'a>,
    geometry: Option<Geometry>,
}

#[derive(Serialize)]
struct Properties<'a> {
    query: usize,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
    #[serde(flatten)]
    failure: Option<&'a Failure>,
}

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    LineString(Line),
    MultiLineString(Vec<Line>),
}

pub(super) fn head(coordinates: &Coordinates) -> String {
    let crs = coordinates.crs.as_ref().map(|crs| format!(r#""crs":{},"#, crs.0)).unwrap_or_default();
    format!(r#"{{"type":"FeatureCollection",{crs}"features":["#)
}

pub(super) fn append(index: usize, answer: &Answer<'_>, coordinates: &Coordinates, text: &mut Vec<u8>) {
    let route = answer.result.ok();
    let geometry = route.zip(answer.stops.first()).map(|(route, &start)| {
        let line = waypoints(start, route, coordinates).iter().map(|waypoint| waypoint.place).collect();
        if coordinates.is_degrees() { cut_at_antimeridian(line) } else { Geometry::LineString(line) }
    });
    let properties = Properties {
        query: index + 1,
        status: answer.status().as_str(),
        length: route.map(|route| route.length()),
        failure: answer.result.err(),
    };
    text.extend_from_slice(if index == 0 { b"\n" } else { b",\n" });
    append_json(&Feature { properties, geometry }, text);
}

/// RFC 7946, section 3.1.9: uncut, the line would be drawn the long way round the Earth.
fn cut_at_antimeridian(line: Line) -> Geometry {
    let (mut parts, mut part) = (Vec::new(), Line::new());
    for [x, y] in line {
        if let Some(&[last_x, last_y]) = part.last().filter(|last| (x - last[0]).abs() > 180.0) {
            let edge = 180f64.copysign(last_x);
            let (before, after) = ((edge - last_x).abs(), (x + edge).abs());
            let latitude = last_y + (y - last_y) * before / (before + after).max(f64::MIN_POSITIVE);
            part.push([edge, latitude]);
            parts.push(std::mem::replace(&mut part, vec![[-edge, latitude]]));
        }
        part.push([x, y]);
    }
    if parts.is_empty() {
        return Geometry::LineString(part);
    }
    parts.push(part);
    Geometry::MultiLineString(parts)
}
