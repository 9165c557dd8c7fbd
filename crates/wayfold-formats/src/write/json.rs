//! Answers as JSON, one object a line.

use serde::{Serialize, Serializer};
use wayfold_geom::{Pass, ProfileRow, Segment, Side};

use crate::segment_record::SegmentRecord;
use crate::{Answer, Coordinates, Failure, version};

#[derive(Serialize)]
struct Record<'a> {
    version: u32,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    outline_stray: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    limits_jerk: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fell_back_to: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    follows_drawing: bool,
    query_us: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<[f64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metres_per_unit: Option<f64>,
    #[serde(flatten)]
    route: Option<RouteRecord<'a>>,
    #[serde(flatten)]
    failure: Option<&'a Failure>,
}

#[derive(Serialize)]
struct RouteRecord<'a> {
    #[serde(serialize_with = "segments")]
    segments: &'a [Segment],
    #[serde(serialize_with = "passes")]
    passes: &'a [Pass],
    #[serde(serialize_with = "profile", skip_serializing_if = "<[_]>::is_empty")]
    profile: &'a [ProfileRow],
}

#[derive(Serialize)]
struct PassRecord {
    obstacle: usize,
    side: &'static str,
    at: [f64; 2],
}

pub(super) fn append(answer: &Answer<'_>, coordinates: &Coordinates, text: &mut Vec<u8>) {
    let route = answer.result.ok();
    let record = Record {
        version: version::ROUTES,
        status: answer.status().as_str(),
        length: route.map(|route| route.length()),
        duration: route.and_then(|route| route.duration()),
        outline_stray: answer.outline_stray,
        limits_jerk: route.and_then(|route| route.limits_jerk),
        fell_back_to: route.filter(|route| route.is_fallback).map(|_| "wave"),
        follows_drawing: answer.follows_drawing,
        query_us: answer.query_us,
        origin: coordinates.origin().map(Into::into),
        metres_per_unit: Some(coordinates.metres_per_unit()).filter(|&metres| metres != 1.0),
        route: route.map(|route| RouteRecord {
            segments: &route.segments,
            passes: &route.passes,
            profile: &route.profile,
        }),
        failure: answer.result.err(),
    };
    append_json(&record, text);
    text.push(b'\n');
}

fn segments<S: Serializer>(segments: &[Segment], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(segments.iter().map(SegmentRecord::from))
}

fn profile<S: Serializer>(rows: &[ProfileRow], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(rows.iter().map(|row| [row.distance, row.speed, row.left, row.right]))
}

fn passes<S: Serializer>(passes: &[Pass], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(passes.iter().map(|pass| PassRecord {
        obstacle: pass.obstacle,
        side: if pass.side == Side::Left { "left" } else { "right" },
        at: pass.at.into(),
    }))
}

pub(super) fn append_json(value: &impl Serialize, text: &mut Vec<u8>) {
    serde_json::to_writer(text, value).expect("records with named fields always serialise to memory");
}
