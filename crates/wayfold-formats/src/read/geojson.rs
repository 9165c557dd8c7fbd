//! The geometry of a GeoJSON file (RFC 7946), in the file's own coordinates.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::Path;

use geojson::{Geometry, GeometryValue, Position};
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use wayfold_geom::Point;
use wayfold_map::{Obstacle, Polygon};

use super::{EMPTY, read_within};
use crate::crs::Crs;
use crate::error::{Fault, quoted};

const MOST_MEGABYTES: u64 = 2048;

/// Together they keep what has been read, when a file is refused, under 1 GB.
const MOST_SHAPES: usize = 4_000_000;
const MOST_POSITIONS: usize = 20_000_000;

/// Geometries and the system that they are in.
#[derive(Default, Deserialize)]
#[serde(try_from = "Geometry")]
pub(super) struct Shapes {
    pub obstacles: Vec<Obstacle>,
    pub crs: Option<Crs>,
}

/// The outermost object. Features become shapes as they are read, and neither text nor properties are kept.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Document {
    r#type: String,
    crs: Option<Crs>,
    features: Option<Features>,
}

#[derive(Default)]
struct Features {
    shapes: Shapes,
    /// The number of the first that names a system.
    first_with_crs: usize,
}

impl<'de> Deserialize<'de> for Features {
    fn deserialize<D: Deserializer<'de>>(features: D) -> Result<Self, D::Error> {
        features.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Features {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of features")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut features: A) -> Result<Self, A::Error> {
        let (mut number, mut positions) = (0, 0);
        while let Some(Feature { geometry }) = features.next_element()? {
            number += 1;
            positions += geometry.places().count();
            let shapes = self.shapes.obstacles.len() + geometry.obstacles.len();
            for (count, most, name) in
                [(shapes, MOST_SHAPES, "shapes"), (positions, MOST_POSITIONS, "positions")]
            {
                if count > most {
                    return Err(de::Error::custom(format!(
                        "the first {number} features have {count} {name}; the limit is {most}"
                    )));
                }
            }
            if self.shapes.crs.is_none() {
                self.first_with_crs = number;
            }
            self.shapes
                .join(geometry)
                .map_err(|cause| de::Error::custom(format!("feature {number}: {cause}")))?;
        }
        Ok(self)
    }
}

#[derive(Deserialize)]
#[serde(expecting = "a Feature")]
struct Feature {
    #[serde(deserialize_with = "present_or_null")]
    geometry: Shapes,
}

/// A missing `geometry` is an error, since it may be a misspelt obstacle.
fn present_or_null<'de, D: Deserializer<'de>>(geometry: D) -> Result<Shapes, D::Error> {
    Option::deserialize(geometry).map(Option::unwrap_or_default)
}

impl Shapes {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let document: Document = parse(path)?;
        let Features { shapes: found, first_with_crs } = match document.r#type.as_str() {
            "FeatureCollection" => document.features.ok_or(Fault::new("the collection has no `features`"))?,
            "Feature" => Features { shapes: parse::<Feature>(path)?.geometry, first_with_crs: 1 },
            _ => Features { shapes: parse(path)?, first_with_crs: 1 },
        };
        let mut shapes = Self { obstacles: found.obstacles, crs: document.crs };
        let named = Self { obstacles: Vec::new(), crs: found.crs };
        shapes.join(named).map_err(|cause| Fault::new(cause).at(format_args!("feature {first_with_crs}")))?;
        Ok(shapes)
    }

    pub fn places(&self) -> impl Iterator<Item = Point> {
        self.obstacles.iter().flat_map(|obstacle| {
            let (first, holes) = match obstacle {
                Obstacle::Polygon(polygon) => (&polygon.outline[..], &polygon.holes[..]),
                Obstacle::Line(points) => (&points[..], &[][..]),
                Obstacle::Disc { center, .. } => (std::slice::from_ref(center), &[][..]),
            };
            first.iter().chain(holes.iter().flatten()).copied()
        })
    }

    fn join(&mut self, other: Self) -> Result<(), String> {
        match (&self.crs, other.crs) {
            (Some(ours), Some(theirs)) if !ours.agrees_with(&theirs) => {
                return Err(format!(
                    "the crs {} is not the file's {}",
                    quoted(&theirs.name()),
                    quoted(&ours.name())
                ));
            }
            (None, theirs) => self.crs = theirs,
            _ => {}
        }
        self.obstacles.extend(other.obstacles);
        Ok(())
    }
}

impl TryFrom<Geometry> for Shapes {
    type Error = String;

    fn try_from(geometry: Geometry) -> Result<Self, String> {
        // PostGIS names the system on each geometry.
        let crs = geometry.foreign_members.and_then(|mut members| members.remove("crs"));
        let mut shapes = Self { obstacles: Vec::new(), crs: crs.filter(|crs| !crs.is_null()).map(Crs) };
        shapes.obstacles = match geometry.value {
            GeometryValue::Point { coordinates } => vec![post(&coordinates)?],
            GeometryValue::MultiPoint { coordinates } => each(&coordinates, post)?,
            GeometryValue::LineString { coordinates } => vec![line(&coordinates)?],
            GeometryValue::MultiLineString { coordinates } => each(&coordinates, |part| line(part))?,
            GeometryValue::Polygon { coordinates } => vec![polygon(&coordinates)?],
            GeometryValue::MultiPolygon { coordinates } => each(&coordinates, |part| polygon(part))?,
            GeometryValue::GeometryCollection { geometries } => {
                geometries.into_iter().try_for_each(|member| shapes.join(member.try_into()?))?;
                return Ok(shapes);
            }
        };
        Ok(shapes)
    }
}

fn parse<T: DeserializeOwned>(path: &Path) -> Result<T, Fault> {
    const BUFFER_BYTES: usize = 1 << 16;
    read_within(path, MOST_MEGABYTES, |text| {
        let mut text = BufReader::with_capacity(BUFFER_BYTES, text);
        let begins_blank = text.fill_buf()?.trim_ascii().is_empty();
        serde_json::from_reader(text).map_err(|error| match error.is_eof() {
            true if begins_blank => Fault::new(EMPTY),
            true => Fault::new(format!("the file is cut off: {error}")),
            false => Fault::new(error),
        })
    })
}

fn each<T, U>(items: &[T], convert: impl Fn(&T) -> Result<U, String>) -> Result<Vec<U>, String> {
    // Collecting results would leave room to spare in each of millions of rings.
    let mut converted = Vec::with_capacity(items.len());
    for item in items {
        converted.push(convert(item)?);
    }
    Ok(converted)
}

fn point(position: &Position) -> Result<Point, String> {
    match *position.as_slice() {
        [x, y, ..] => Ok(Point::new(x, y)),
        _ => Err("a position needs two numbers".to_owned()),
    }
}

fn post(position: &Position) -> Result<Obstacle, String> {
    line(std::slice::from_ref(position))
}

fn line(positions: &[Position]) -> Result<Obstacle, String> {
    each(positions, point).map(Obstacle::Line)
}

fn polygon(rings: &[Vec<Position>]) -> Result<Obstacle, String> {
    let mut rings = rings.iter().map(|ring| each(ring, point));
    let outline = rings.next().transpose()?.unwrap_or_default();
    Ok(Obstacle::Polygon(Polygon { outline, holes: rings.collect::<Result<_, _>>()? }))
}
