//! A line of JSON as the tree that a TOML file becomes.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use toml_spanner::{Arena, Array, Item, Key, Table};

use crate::error::quoted;

/// A key whose value is null counts as left out. Any other null is NaN, which no key takes.
pub(super) fn parse<'a>(text: &str, arena: &'a Arena) -> serde_json::Result<Item<'a>> {
    let mut json = serde_json::Deserializer::from_str(text);
    let item = Builder(arena).deserialize(&mut json)?;
    json.end().map(|()| item)
}

/// serde_json's own tree would keep the last of two equal keys.
#[derive(Clone, Copy)]
struct Builder<'a>(&'a Arena);

impl<'de, 'a> DeserializeSeed<'de> for Builder<'a> {
    type Value = Item<'a>;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Item<'a>, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de, 'a> Visitor<'de> for Builder<'a> {
    type Value = Item<'a>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Item<'a>, E> {
        Ok(f64::NAN.into())
    }

    fn visit_bool<E>(self, switch: bool) -> Result<Item<'a>, E> {
        Ok(switch.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Item<'a>, E> {
        Ok((number as f64).into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Item<'a>, E> {
        Ok((number as f64).into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Item<'a>, E> {
        Ok(number.into())
    }

    fn visit_str<E>(self, word: &str) -> Result<Item<'a>, E> {
        Ok(self.0.alloc_str(word).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Item<'a>, A::Error> {
        let mut list = Array::new();
        while let Some(item) = items.next_element_seed(self)? {
            list.push(item, self.0);
        }
        Ok(list.into_item())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Item<'a>, A::Error> {
        let (mut table, mut keys) = (Table::new(), HashSet::new());
        while let Some(key) = members.next_key::<String>()? {
            let key = self.0.alloc_str(&key);
            if !keys.insert(key) {
                return Err(de::Error::custom(format_args!("the key {} is given twice", quoted(key))));
            }
            let item = members.next_value_seed(self)?;
            if !item.as_f64().is_some_and(f64::is_nan) {
                table.insert_unique(Key::new(key), item, self.0);
            }
        }
        Ok(table.into_item())
    }
}
