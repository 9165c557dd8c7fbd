//! GeoJSON's objects, which become shapes as they are read. Neither text nor properties are kept.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::positions::{Count, GeometryType, Item, Positions};
use super::shapes::Shapes;
use crate::crs::Crs;

/// All that has been read of a file.
#[derive(Default)]
pub(super) struct Found {
    pub shapes: Shapes,
    /// The number of the first feature that names a system.
    pub first_with_crs: usize,
    /// How many features have begun.
    features: usize,
    count: Count,
}

impl<'de> Deserialize<'de> for Found {
    fn deserialize<D: Deserializer<'de>>(features: D) -> Result<Self, D::Error> {
        let mut found = Self::default();
        Reader(&mut found, Part::Features).deserialize(features)?;
        Ok(found)
    }
}

impl Found {
    fn error<E: de::Error>(&self, cause: String) -> E {
        match self.features {
            0 => E::custom(cause),
            number => E::custom(format_args!("feature {number}: {cause}")),
        }
    }

    fn feature<'de, A: MapAccess<'de>>(&mut self, mut members: A) -> Result<(), A::Error> {
        self.features += 1;
        let mut geometry = None;
        while let Some(key) = members.next_key()? {
            if let Key::Geometry = key {
                once(&mut geometry, "geometry", members.next_value_seed(Reader(self, Part::Geometry))?)?;
            } else {
                members.next_value::<IgnoredAny>()?;
            }
        }
        self.shapes.ends.push(self.shapes.obstacles.len());
        // A null geometry is allowed. A missing one is refused, since a misspelt key would drop an obstacle.
        geometry.map(drop).ok_or_else(|| de::Error::missing_field("geometry"))
    }

    fn geometry<'de, A: MapAccess<'de>>(&mut self, mut members: A) -> Result<(), A::Error> {
        let (mut kind, mut coordinates, mut has_parts) = (None::<GeometryType>, None, None);
        let mut positions = Positions::default();
        while let Some(key) = members.next_key()? {
            match key {
                Key::Type => once(&mut kind, "type", members.next_value()?)?,
                Key::Coordinates => {
                    let item = members.next_value_seed(positions.reader(&mut self.count))?;
                    once(&mut coordinates, "coordinates", item)?;
                }
                Key::Geometries => {
                    let is_list = members.next_value_seed(Reader(self, Part::Geometries))?;
                    once(&mut has_parts, "geometries", is_list)?;
                }
                // PostGIS names the system on each geometry.
                Key::Crs => {
                    self.name_system(members.next_value()?).map_err(|cause| self.error::<A::Error>(cause))?
                }
                Key::Geometry | Key::Other => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        let kind = kind.ok_or_else(|| de::Error::missing_field("type"))?;
        match (kind == GeometryType::GeometryCollection, has_parts == Some(true)) {
            (true, false) => Err(de::Error::missing_field("geometries")),
            (false, true) => Err(self.error("only a GeometryCollection has `geometries`".to_owned())),
            (false, false) if matches!(coordinates, None | Some(Item::Null)) => {
                Err(de::Error::missing_field("coordinates"))
            }
            _ => positions
                .add_to(&mut self.shapes.obstacles, kind, &mut self.count)
                .map_err(|cause| self.error(cause)),
        }
    }

    fn name_system(&mut self, crs: Option<Crs>) -> Result<(), String> {
        if self.shapes.crs.is_none() {
            self.first_with_crs = self.features;
        }
        self.shapes.name_system(crs)
    }
}

fn once<T, E: de::Error>(member: &mut Option<T>, name: &'static str, value: T) -> Result<(), E> {
    member.replace(value).map_or(Ok(()), |_| Err(E::duplicate_field(name)))
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Key {
    Type,
    Crs,
    Geometry,
    Geometries,
    Coordinates,
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy)]
pub(super) enum Part {
    Features,
    Feature,
    Geometries,
    Geometry,
}

/// Adds one part of a file to what was found, and tells whether it was more than a null.
pub(super) struct Reader<'a>(pub &'a mut Found, pub Part);

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, part: D) -> Result<bool, D::Error> {
        part.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = bool;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.1 {
            Part::Features => "a list of features",
            Part::Feature => "a Feature",
            Part::Geometries => "a list of geometries",
            Part::Geometry => "a geometry",
        })
    }

    fn visit_unit<E: de::Error>(self) -> Result<bool, E> {
        match self.1 {
            Part::Feature => Err(E::invalid_type(de::Unexpected::Unit, &self)),
            _ => Ok(false),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<bool, A::Error> {
        let item = match self.1 {
            Part::Features => Part::Feature,
            Part::Geometries => Part::Geometry,
            _ => return Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
        };
        while items.next_element_seed(Reader(self.0, item))?.is_some() {}
        Ok(true)
    }

    fn visit_map<A: MapAccess<'de>>(self, members: A) -> Result<bool, A::Error> {
        match self.1 {
            Part::Feature => self.0.feature(members)?,
            Part::Geometry => self.0.geometry(members)?,
            _ => return Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
        Ok(true)
    }
}
