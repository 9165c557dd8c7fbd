//! The geometry of a GeoJSON file (RFC 7946), in the file's own coordinates.
//!
//! The `geojson` crate is about as fast. But it builds each geometry whole, so one huge MultiPolygon takes twice the
//! memory, and cannot be refused for its size before that is spent.

mod objects;
mod positions;
mod shapes;

use std::io::{self, BufReader, Read};
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::DeserializeSeed;
use serde_json::{Map, Value};

use crate::Source;
use crate::crs::Crs;
use crate::error::{EMPTY, ParseError, json_error};
use objects::{Found, Part, Reader};
pub(super) use shapes::Shapes;

const MOST_MEGABYTES: u64 = 2048;

/// The outermost object.
#[derive(Deserialize)]
#[serde(expecting = "a GeoJSON object")]
struct Document {
    r#type: String,
    crs: Option<Crs>,
    features: Option<Found>,
}

impl Shapes {
    pub fn read(source: &Source) -> Result<Self, ParseError> {
        let Document { r#type, crs, features } = parse(source, PhantomData::<Document>)?;
        let found = if r#type == "FeatureCollection" {
            features.ok_or(ParseError::new("the collection has no `features`"))?
        } else {
            drop(features);
            let mut found = Found::default();
            parse(
                source,
                Reader(&mut found, if r#type == "Feature" { Part::Feature } else { Part::Geometry }),
            )?;
            found
        };
        let mut shapes = Self { obstacles: found.shapes.obstacles, ends: found.shapes.ends, crs };
        shapes
            .name_system(found.shapes.crs)
            .map_err(|cause| ParseError::new(cause).at(format_args!("feature {}", found.first_with_crs)))?;
        Ok(shapes)
    }
}

/// The properties of each feature. Only an indoor plan needs them, so they have a pass of their own.
pub(super) fn read_properties(source: &Source) -> Result<Vec<Map<String, Value>>, ParseError> {
    #[derive(Deserialize)]
    struct Object {
        properties: Option<Map<String, Value>>,
        /// IMDF has it beside the properties.
        feature_type: Option<Value>,
        features: Option<Vec<Object>>,
    }
    let mut outermost = parse(source, PhantomData::<Object>)?;
    let properties = |Object { properties, feature_type, .. }| {
        properties
            .into_iter()
            .flatten()
            .chain(feature_type.map(|it| ("feature_type".to_owned(), it)))
            .collect()
    };
    Ok(outermost.features.take().unwrap_or_else(|| vec![outermost]).into_iter().map(properties).collect())
}

fn parse<T, Seed: for<'de> DeserializeSeed<'de, Value = T>>(
    source: &Source,
    seed: Seed,
) -> Result<T, ParseError> {
    const BUFFER_BYTES: usize = 1 << 16;
    source.stream_text(MOST_MEGABYTES, |source| {
        let mut text = Text { source, is_blank: true };
        let mut json =
            serde_json::Deserializer::from_reader(BufReader::with_capacity(BUFFER_BYTES, &mut text));
        let parsed = seed.deserialize(&mut json).and_then(|value| json.end().map(|()| value));
        parsed.map_err(|error| {
            if error.is_eof() && text.is_blank { ParseError::new(EMPTY) } else { json_error(error) }
        })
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
