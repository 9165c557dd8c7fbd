//! The kinds of value that scenes and robots share.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};
use wayfold_geom::Point;

use super::error::KeyError;
use crate::error::quoted;
use crate::version;

/// A `version` that this program can read.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub(crate) struct Version(u32);

impl TryFrom<f64> for Version {
    type Error = String;

    fn try_from(stated: f64) -> Result<Self, String> {
        version::check(stated, Some(stated), version::SCENES).map(|()| Self(stated as u32))
    }
}

/// How a kind of value is written, for messages.
pub(crate) trait Form {
    const FORM: &str;
}

impl Form for String {
    const FORM: &str = "the name of a file";
}

/// Defines a list of this many finite numbers. Its errors show the `form`.
macro_rules! row {
    ($name:ident, $length:literal, $form:literal) => {
        #[doc = concat!("`", $form, "`")]
        #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
        pub(crate) struct $name(pub [f64; $length]);

        impl Form for $name {
            const FORM: &str = $form;
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
                value.deserialize_tuple($length, RowVisitor($form)).map(Self)
            }
        }
    };
}

row!(PlaceRow, 2, "[x, y]");
row!(PoseRow, 3, "[x, y, degrees]");
row!(TrackRow, 3, "[time, x, y]");
row!(PushRow, 3, "[time, forward, turn]");
row!(Interval, 2, "[from, to]");

pub(crate) fn points(rows: &[PlaceRow]) -> Vec<Point> {
    rows.iter().map(|row| row.0.into()).collect()
}

struct RowVisitor<const N: usize>(&'static str);

impl<'de, const N: usize> Visitor<'de> for RowVisitor<N> {
    type Value = [f64; N];

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<[f64; N], A::Error> {
        let problem = match <[f64; N]>::try_from(Vec::deserialize(SeqAccessDeserializer::new(items))?) {
            Ok(row) if row.iter().all(|number| number.is_finite()) => return Ok(row),
            Ok(row) => format!("is {row:?}, which is not finite"),
            Err(row) => {
                let has_commas = row.len() > N && row.iter().all(|number| number.fract() == 0.0);
                let hint = if has_commas { "; write decimals with a point, not a comma" } else { "" };
                format!("must be {}, but has {} numbers{hint}", self.0, row.len())
            }
        };
        Err(de::Error::custom(problem))
    }
}

/// A table, or a shorter form of the same thing. With serde's `untagged`, an error would not tell its cause.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum TableOr<Table, Short> {
    Table(Table),
    Short(Short),
}

impl<'de, Table: Deserialize<'de>, Short: Deserialize<'de> + Form> Deserialize<'de>
    for TableOr<Table, Short>
{
    fn deserialize<D: Deserializer<'de>>(value: D) -> Result<Self, D::Error> {
        value.deserialize_any(TableOrVisitor(PhantomData))
    }
}

struct TableOrVisitor<Table, Short>(PhantomData<(Table, Short)>);

impl<'de, Table: Deserialize<'de>, Short: Deserialize<'de> + Form> Visitor<'de>
    for TableOrVisitor<Table, Short>
{
    type Value = TableOr<Table, Short>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, or a table", Short::FORM)
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
        Table::deserialize(MapAccessDeserializer::new(table)).map(TableOr::Table)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        Short::deserialize(SeqAccessDeserializer::new(list)).map(TableOr::Short)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
        Short::deserialize(text.into_deserializer()).map(TableOr::Short)
    }
}

/// What the `word` that `key` holds stands for, in any letter case.
pub(crate) fn choice<T: Copy>(key: &str, word: &str, choices: &[(&str, T)]) -> Result<T, KeyError> {
    let found = choices.iter().find(|(name, _)| word.trim().eq_ignore_ascii_case(name));
    found.map(|&(_, meaning)| meaning).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        let allowed = match names[..] {
            [first, second] => format!("{first:?} or {second:?}"),
            _ => format!("one of {}", names.join(", ")),
        };
        KeyError::of(key, format!("is {}; it must be {allowed}", quoted(word)))
    })
}
