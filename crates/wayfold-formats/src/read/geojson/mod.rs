//! The geometry of a GeoJSON file (RFC 7946), in the file's own coordinates.

mod objects;
mod positions;

use std::io::{self, BufReader, Read};
use std::marker::PhantomData;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeSeed;
use wayfold_geom::Point;
use wayfold_map::Obstacle;

use super::{EMPTY, json_flaw, read_within};
use crate::crs::Crs;
use crate::error::{Flaw, quoted};
use objects::{Found, Part, Reader};

const MOST_MEGABYTES: u64 = 2048;

/// Geometries and the system that they are in.
#[derive(Default)]
pub(super) struct Shapes {
    pub obstacles: Vec<Obstacle>,
    pub crs: Option<Crs>,
}

/// The outermost object.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Document {
    r#type: String,
    crs: Option<Crs>,
    features: Option<Found>,
}

impl Shapes {
    pub fn read(path: &Path) -> Result<Self, Flaw> {
        let Document { r#type, crs, features } = parse(path, PhantomData::<Document>)?;
        let found = if r#type == "FeatureCollection" {
            features.ok_or(Flaw::new("the collection has no `features`"))?
        } else {
            drop(features);
            let mut found = Found::default();
            parse(
                path,
                Reader(&mut found, if r#type == "Feature" { Part::Feature } else { Part::Geometry }),
            )?;
            found
        };
        let mut shapes = Self { obstacles: found.shapes.obstacles, crs };
        shapes
            .name_system(found.shapes.crs)
            .map_err(|cause| Flaw::new(cause).at(format_args!("feature {}", found.first_with_crs)))?;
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

    fn name_system(&mut self, crs: Option<Crs>) -> Result<(), String> {
        match (&self.crs, crs) {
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
        Ok(())
    }
}

fn parse<T, Seed: for<'de> DeserializeSeed<'de, Value = T>>(path: &Path, seed: Seed) -> Result<T, Flaw> {
    const BUFFER_BYTES: usize = 1 << 16;
    read_within(path, MOST_MEGABYTES, |source| {
        let mut text = Text { source, is_blank: true };
        let mut json =
            serde_json::Deserializer::from_reader(BufReader::with_capacity(BUFFER_BYTES, &mut text));
        let parsed = seed.deserialize(&mut json).and_then(|value| json.end().map(|()| value));
        parsed.map_err(
            |error| if error.is_eof() && text.is_blank { Flaw::new(EMPTY) } else { json_flaw(error) },
        )
    })
}

struct Text<'a> {
    source: &'a mut dyn Read,
    /// Whether all that has been read is white space.
    is_blank: bool,
}

impl Read for Text<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        self.is_blank = self.is_blank && buffer[..length].trim_ascii().is_empty();
        Ok(length)
    }
}
