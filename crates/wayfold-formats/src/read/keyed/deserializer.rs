//! Lets serde read the tree of `toml-spanner`, with messages for people who edit the file.
//!
//! The `toml` crate has such a deserializer, but takes four times the memory on a large scene.

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, Error, Expected, IntoDeserializer, Visitor};
use serde::{Deserialize, forward_to_deserialize_any};
use serde_path_to_error::Segment;
use toml_spanner::Item;

use super::error::{KeyError, NOT_A_NUMBER, Step, Within};
use super::values::Version;

pub(super) fn deserialize<T: DeserializeOwned>(item: &Item<'_>) -> Result<T, KeyError> {
    serde_path_to_error::deserialize(Value(item)).map_err(|error| {
        let step = |segment: &Segment| match segment {
            Segment::Seq { index } => Step::Index(*index),
            other => Step::Key(other.to_string()),
        };
        let outer: Vec<_> = error.path().iter().map(step).collect();
        let mut error = error.into_inner();
        error.path.splice(..0, outer);
        error
    })
}

struct Value<'a>(&'a Item<'a>);

impl<'a> IntoDeserializer<'a, KeyError> for Value<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn must_be(expected: &str) -> KeyError {
    KeyError::custom(format_args!("must be {expected}"))
}

impl Value<'_> {
    fn number(&self) -> Result<f64, KeyError> {
        self.0.as_f64().ok_or_else(|| KeyError::predicate(NOT_A_NUMBER))
    }
}

impl<'a> Deserializer<'a> for Value<'a> {
    type Error = KeyError;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, KeyError> {
        if let Some(table) = self.0.as_table() {
            visitor.visit_map(MapDeserializer::new(table.iter().map(|(key, item)| (key.name, Value(item)))))
        } else if let Some(list) = self.0.as_array() {
            visitor.visit_seq(SeqDeserializer::new(list.iter().map(Value)))
        } else if let Some(text) = self.0.as_str() {
            visitor.visit_str(text)
        } else {
            Err(must_be(&format!("{}", &visitor as &dyn Expected)))
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_some(self)
    }

    fn deserialize_bool<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_bool(self.0.as_bool().ok_or_else(|| must_be("true or false, without quotes"))?)
    }

    fn deserialize_f64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_f64(self.number()?)
    }

    fn deserialize_u64<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, KeyError> {
        /// Past this, an `f64` skips whole numbers.
        const LARGEST: f64 = (1u64 << 53) as f64;
        match self.number()? {
            number @ 0.0..=LARGEST if number.fract() == 0.0 => visitor.visit_u64(number as u64),
            number => {
                Err(KeyError::custom(format_args!("is {number}; it must be whole, from 0 to {LARGEST}")))
            }
        }
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, KeyError> {
        visitor.visit_str(self.0.as_str().ok_or_else(|| must_be("a word in quotes"))?)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, KeyError> {
        self.0.as_array().ok_or_else(|| must_be("a list, in square brackets"))?;
        self.deserialize_any(visitor)
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        known: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, KeyError> {
        let table = self.0.as_table().ok_or_else(|| must_be("a table"))?;
        // The version comes first, since a newer file may well have keys that we do not know.
        if let Some(version) = table.get("version").filter(|_| known.contains(&"version")) {
            Version::deserialize(Value(version)).within("version")?;
        }
        match table.iter().map(|(key, _)| key.name).find(|key| !known.contains(key)) {
            Some(key) => Err(KeyError::unknown_key(key, known, &visitor as &dyn Expected).under(key)),
            None => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        <W: Visitor<'a>>
        i8 i16 i32 i64 u8 u16 u32 f32 char str bytes byte_buf unit unit_struct newtype_struct tuple tuple_struct map enum
        identifier ignored_any
    }
}
