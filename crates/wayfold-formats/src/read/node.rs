//! The values of a TOML file or of a line of JSON as one kind of tree, so that one reader serves both.

use std::collections::HashSet;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::quoted;

/// A value and its line.
pub(super) struct Node {
    pub line: usize,
    pub value: Value,
}

pub(super) enum Value {
    Number(f64),
    Switch(bool),
    Word(String),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
    /// A date, or a null in a list: nothing that any key takes.
    Other,
}

impl Node {
    /// The entries in the order of the file. `line_of` tells the line of a byte.
    pub fn toml_table(table: &DeTable<'_>, line_of: &impl Fn(usize) -> usize) -> Vec<(String, Self)> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        entries
            .into_iter()
            .map(|(key, value)| (key.get_ref().to_string(), Self::toml(value, line_of)))
            .collect()
    }

    fn toml(spanned: &Spanned<DeValue<'_>>, line_of: &impl Fn(usize) -> usize) -> Self {
        let value = match spanned.get_ref() {
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
                .map_or(Value::Other, |whole| Value::Number(whole as f64)),
            DeValue::Float(number) => number.as_str().parse().map_or(Value::Other, Value::Number),
            DeValue::Boolean(switch) => Value::Switch(*switch),
            DeValue::String(word) => Value::Word(word.to_string()),
            DeValue::Array(items) => {
                Value::List(items.iter().map(|item| Self::toml(item, line_of)).collect())
            }
            DeValue::Table(table) => Value::Table(Self::toml_table(table, line_of)),
            DeValue::Datetime(_) => Value::Other,
        };
        Self { line: line_of(spanned.span().start), value }
    }

    /// One line of JSON. A key whose value is null counts as left out.
    pub fn json(text: &str, line: usize) -> serde_json::Result<Self> {
        let mut json = serde_json::Deserializer::from_str(text);
        let node = JsonLine(line).deserialize(&mut json)?;
        json.end().map(|()| node)
    }

    pub fn number(&self) -> Option<f64> {
        if let Value::Number(number) = self.value { Some(number) } else { None }
    }

    pub fn switch(&self) -> Option<bool> {
        if let Value::Switch(switch) = self.value { Some(switch) } else { None }
    }

    pub fn word(&self) -> Option<&str> {
        if let Value::Word(word) = &self.value { Some(word) } else { None }
    }

    pub fn list(&self) -> Option<&[Self]> {
        if let Value::List(items) = &self.value { Some(items) } else { None }
    }

    pub fn table(&self) -> Option<&[(String, Self)]> {
        if let Value::Table(entries) = &self.value { Some(entries) } else { None }
    }

    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.list()?.iter().map(Self::number).collect()
    }
}

/// Reads the values on the line with this number. serde_json's own tree would keep the last of two equal keys.
#[derive(Clone, Copy)]
struct JsonLine(usize);

impl<'de> DeserializeSeed<'de> for JsonLine {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Node, D::Error> {
        json.deserialize_any(self).map(|value| Node { line: self.0, value })
    }
}

impl<'de> Visitor<'de> for JsonLine {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Other)
    }

    fn visit_bool<E>(self, switch: bool) -> Result<Value, E> {
        Ok(Value::Switch(switch))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, word: &str) -> Result<Value, E> {
        Ok(Value::Word(word.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element_seed(self).transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let (mut entries, mut keys) = (Vec::new(), HashSet::new());
        while let Some(key) = members.next_key::<String>()? {
            if !keys.insert(key.clone()) {
                return Err(de::Error::custom(format_args!("the key {} is given twice", quoted(&key))));
            }
            entries.push((key, members.next_value_seed(self)?));
        }
        entries.retain(|(_, node)| !matches!(node.value, Value::Other));
        Ok(Value::Table(entries))
    }
}
