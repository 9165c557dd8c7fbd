//! Routes to be judged: Wayfold's own JSON, VDA 5050 orders, or a table of poses.

use serde::Deserialize;
use serde::de::IgnoredAny;
use wayfold_control::Robot;
use wayfold_geom::{Point, ProfileRow, Route, Segment};

use super::order::Order;
use super::poses::{self, PoseRow};
use crate::error::{ParseError, json_error, quoted};
use crate::segment_record::SegmentRecord;
use crate::{Coordinates, ReadError, Source, version};

const MOST_MEGABYTES: u64 = 256;

/// One route of a file, on the plane of the map's field.
#[derive(Clone, Debug, PartialEq)]
pub enum SavedRoute {
    /// Exact segments, and perhaps a profile. Its passes are not read.
    Segments(Route),
    /// The same, along curves that were drawn in a layout. It is no more exact than they are.
    Drawn(Route),
    /// The rows of a table; at least one.
    Poses(Vec<PoseRow>),
    /// Poses along a VDA 5050 order; at least one. Each has a heading, and its speed is the limit up to the next.
    Order(Vec<PoseRow>),
}

/// Reads the routes in a `.json` or `.jsonl` that Wayfold wrote or that holds VDA 5050 orders, or in a table of poses
/// in the map's own coordinates. Each comes with the number of its query, from 1. Queries that had no route are left out, but there must be one.
pub fn read_routes(
    source: impl Into<Source>,
    coordinates: &Coordinates,
    robot: &Robot,
) -> Result<Vec<(usize, SavedRoute)>, ReadError> {
    let source = source.into();
    source.parse(MOST_MEGABYTES, |text| {
        let routes = match source.extension().as_str() {
            "json" | "jsonl" => parse(&text, coordinates, robot)?,
            "geojson" => {
                return Err(ParseError::new("a route to judge is a .json of segments or a .csv of poses"));
            }
            _ => poses::parse(&text, coordinates)?
                .into_iter()
                .map(|(query, rows)| (query, SavedRoute::Poses(rows)))
                .collect(),
        };
        if routes.is_empty() { Err(ParseError::new("the file holds no route")) } else { Ok(routes) }
    })
}

/// The keys that tell an object's format. They are read first, so that a newer format is refused for its version.
#[derive(Deserialize)]
#[serde(expecting = "an order, or an object as `wayfold plan --json` writes")]
struct Head {
    version: Option<serde_json::Value>,
    /// Only a VDA 5050 order has it.
    #[serde(rename = "orderId")]
    order_id: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Record {
    status: Option<String>,
    origin: Option<[f64; 2]>,
    metres_per_unit: Option<f64>,
    limits_jerk: Option<bool>,
    #[serde(default)]
    follows_drawing: bool,
    segments: Option<Vec<SegmentRecord>>,
    #[serde(default)]
    profile: Vec<[f64; 4]>,
}

fn parse(text: &str, map: &Coordinates, robot: &Robot) -> Result<Vec<(usize, SavedRoute)>, ParseError> {
    let wheelbase = robot.car().map_or(1.0, |car| car.wheelbase);
    let mut bodies = serde_json::Deserializer::from_str(text);
    let mut route = |head: Head| {
        if head.order_id.is_some() {
            Order::check_version(head.version.as_ref())?;
            return Ok(Some(SavedRoute::Order(
                Order::deserialize(&mut bodies).map_err(json_error)?.poses()?,
            )));
        }
        if let Some(stated) = head.version {
            version::check(quoted(&stated.to_string().replace('"', "")), stated.as_f64(), version::ROUTES)
                .map_err(|problem| ParseError::new(format!("`version` {problem}")))?;
        }
        let record = Record::deserialize(&mut bodies).map_err(json_error)?;
        let saved = if record.follows_drawing { SavedRoute::Drawn } else { SavedRoute::Segments };
        Ok::<_, ParseError>(record.route(map, wheelbase)?.map(saved))
    };
    let mut routes = Vec::new();
    for (query, head) in (1..).zip(serde_json::Deserializer::from_str(text).into_iter()) {
        let route =
            route(head.map_err(json_error)?).map_err(|error| error.at(format_args!("route {query}")))?;
        routes.extend(route.map(|route| (query, route)));
    }
    Ok(routes)
}

impl Record {
    fn route(self, map: &Coordinates, wheelbase: f64) -> Result<Option<Route>, ParseError> {
        if self.segments.is_none() && self.status.as_ref().is_some_and(|status| status != "found") {
            return Ok(None);
        }
        let records = self.segments.as_ref().ok_or_else(|| ParseError::new("it has no `segments`"))?;
        let own_plane = self.own_plane(map)?;
        let segment = |(number, record): (usize, &SegmentRecord)| {
            let segment = record.segment(wheelbase);
            let moved = |segment| own_plane.as_ref().map_or(Ok(segment), |own| moved(segment, own, map));
            segment
                .and_then(moved)
                .map_err(|cause| ParseError::new(cause).at(format_args!("segment {number}")))
        };
        let mut route = Route::new((1..).zip(records).map(segment).collect::<Result<_, _>>()?, Vec::new());
        let row = |&[distance, speed, left, right]: &[f64; 4]| ProfileRow { distance, speed, left, right };
        route.limits_jerk = self.limits_jerk;
        route.profile = self.profile.iter().map(row).collect();
        Ok(Some(route))
    }

    /// The route's plane, if it is not the map's: editing a map in degrees moves its origin.
    fn own_plane(&self, map: &Coordinates) -> Result<Option<Coordinates>, ParseError> {
        let (ours, theirs) = (self.metres_per_unit.unwrap_or(1.0), map.metres_per_unit());
        if (ours / theirs - 1.0).abs() > 1e-12 {
            return Err(ParseError::new(format!("`metres_per_unit` is {ours}, but the map's is {theirs}")));
        }
        match (self.origin.map(Point::from), map.origin()) {
            (ours, theirs) if ours == theirs => Ok(None),
            (Some(origin), Some(_)) => Ok(Some(map.with_origin(origin))),
            (Some(_), None) => {
                Err(ParseError::new("it has an `origin`, but the map is not in longitude and latitude"))
            }
            (None, _) => {
                Err(ParseError::new("it has no `origin`, which a route needs on a map of the Earth"))
            }
        }
    }
}

fn moved(segment: Segment, from: &Coordinates, to: &Coordinates) -> Result<Segment, String> {
    let start =
        to.to_plane(from.to_map(segment.start)).ok_or("with this `origin`, it is far from the map")?;
    let heading = to.heading_to_plane(start, from.heading_to_map(segment.start, segment.heading));
    Ok(Segment { start, heading, ..segment })
}
