//! JSON as layout editors save it: keys in any letter case, numbers and truth values as strings, and null for nothing.

use std::fmt::Display;

use serde_json::Value;

use crate::error::{ParseError, quoted};

/// A value, or the lack of one, with the path that errors name it by.
#[derive(Clone)]
pub(super) struct Loose<'a> {
    pub value: &'a Value,
    path: String,
}

impl<'a> Loose<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, path: String::new() }
    }

    pub fn get(&self, key: &str) -> Self {
        let mut members = self.value.as_object().into_iter().flatten();
        let value =
            members.find(|(name, _)| name.trim().eq_ignore_ascii_case(key)).map_or(&Value::Null, |it| it.1);
        Self { value, path: format!("{}{}{key}", self.path, if self.path.is_empty() { "" } else { "." }) }
    }

    pub fn has(&self, key: &str) -> bool {
        !self.get(key).value.is_null()
    }

    pub fn error(&self, predicate: impl Display) -> ParseError {
        ParseError::new(format!("`{}` {predicate}", self.path))
    }

    fn wrong(&self, wanted: &str) -> ParseError {
        match self.value {
            Value::Null => self.error("is missing"),
            Value::String(text) => self.error(format_args!("is {}; it must be {wanted}", quoted(text))),
            _ => self.error(format_args!("must be {wanted}")),
        }
    }

    /// What `read` makes of it, unless it is left out.
    pub fn optional<T>(
        &self,
        read: impl FnOnce(&Self) -> Result<T, ParseError>,
    ) -> Result<Option<T>, ParseError> {
        if self.value.is_null() || self.value == "" { Ok(None) } else { read(self).map(Some) }
    }

    /// A list that is left out is empty.
    pub fn items(&self) -> Result<Vec<Self>, ParseError> {
        let item = |(i, value)| Self { value, path: format!("{}[{i}]", self.path) };
        let list = self.optional(|_| self.value.as_array().ok_or_else(|| self.wrong("a list")))?;
        Ok(list.into_iter().flatten().enumerate().map(item).collect())
    }

    pub fn number(&self) -> Result<f64, ParseError> {
        let number = self.value.as_f64().or_else(|| self.value.as_str()?.trim().parse().ok());
        number.filter(|it: &f64| it.is_finite()).ok_or_else(|| self.wrong("a number"))
    }

    /// An id may be saved as a number.
    pub fn text(&self) -> Result<String, ParseError> {
        match self.value {
            Value::String(text) => Ok(text.trim().to_owned()),
            Value::Number(number) => Ok(number
                .as_f64()
                .filter(|_| number.is_f64())
                .map_or(number.to_string(), |it| it.to_string())),
            _ => Err(self.wrong("text")),
        }
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, ParseError> {
        let word = self.value.as_str().map_or_else(|| self.value.to_string(), |text| text.trim().to_owned());
        let names = || choices.iter().map(|it| it.0).collect::<Vec<_>>().join(" or ");
        choices
            .iter()
            .find(|it| it.0.eq_ignore_ascii_case(&word))
            .map(|it| it.1)
            .ok_or_else(|| self.wrong(&names()))
    }

    pub fn truth(&self) -> Result<bool, ParseError> {
        self.choice(&[("true", true), ("false", false)])
    }
}
