//! Values of inputs as they are typed: `NAME=VALUE`.

use anyhow::{Context, Result, ensure};
use fuzzy_core::Design;

pub type Setting = (String, f64);

pub fn setting(text: &str) -> Result<Setting, String> {
    let (name, value) =
        text.rsplit_once('=').ok_or("expected NAME=VALUE, with a point as the decimal mark")?;
    let value = value.trim().parse().ok().filter(|value: &f64| value.is_finite());
    Ok((name.trim().to_owned(), value.ok_or("the value is not a finite number")?))
}

/// The value of each input that has been given one.
pub fn assign(design: &Design<'_>, settings: &[Setting]) -> Result<Vec<Option<f64>>> {
    let mut values = vec![None; design.inputs.len()];
    for (name, value) in settings {
        ensure!(values[input_named(design, name)?].replace(*value).is_none(), "--at gives {name} twice");
    }
    Ok(values)
}

/// Letter case matters only where it tells two inputs apart.
pub fn input_named(design: &Design<'_>, name: &str) -> Result<usize> {
    let names = || design.inputs.iter().map(|input| input.name);
    let found = names()
        .position(|own| own == name)
        .or_else(|| names().position(|own| own.to_lowercase() == name.to_lowercase()));
    found.with_context(|| {
        format!("there is no input {name:?}; the inputs are {}", names().collect::<Vec<_>>().join(", "))
    })
}

/// With every digit, so that `--at` takes it back to the very same place.
pub fn typed(design: &Design<'_>, values: &[f64]) -> String {
    let settings = design.inputs.iter().zip(values).map(|(input, value)| format!("{}={value}", input.name));
    settings.collect::<Vec<_>>().join(",")
}
