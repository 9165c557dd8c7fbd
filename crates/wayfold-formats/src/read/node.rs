//! The values of a TOML file or of a line of JSON as one kind of tree, so that one reader serves both.

use serde_json::Value as Json;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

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

    /// A key whose value is null counts as left out.
    pub fn json(json: Json, line: usize) -> Self {
        let value = match json {
            Json::Number(number) => number.as_f64().map_or(Value::Other, Value::Number),
            Json::Bool(switch) => Value::Switch(switch),
            Json::String(word) => Value::Word(word),
            Json::Array(items) => Value::List(items.into_iter().map(|item| Self::json(item, line)).collect()),
            Json::Object(entries) => {
                let given = entries.into_iter().filter(|(_, value)| !value.is_null());
                Value::Table(given.map(|(key, value)| (key, Self::json(value, line))).collect())
            }
            Json::Null => Value::Other,
        };
        Self { line, value }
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
