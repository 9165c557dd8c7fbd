//! Parsers of values that several commands take.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// A choice among the values of a library's type, which knows nothing of clap.
pub fn one_of<T: Copy + Send + Sync>(choices: &'static [(&str, T)]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(|name| {
        let chosen = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(&name));
        chosen.map(|choice| choice.1).ok_or("not one of the choices")
    })
}

pub fn finite(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| match text.trim().replace(',', ".") {
        with_point if text.contains(',') && with_point.parse::<f64>().is_ok() => {
            format!("it has a decimal comma; write it as {with_point}")
        }
        _ => format!("{text:?} is not a finite number"),
    })
}
