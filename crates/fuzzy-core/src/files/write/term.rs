//! Terms, as fuzzylite writes them.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::formula;
use super::limits::check_height;
use super::text::numbers;
use crate::files::shapes;
use crate::{Shape, Term};

/// A term's parameters, and then its height unless that is 1.
pub(super) fn with_height(mut parameters: Vec<f64>, term: &Term<'_>) -> String {
    parameters.extend(Some(term.height).filter(|&height| height != 1.0 && !term.shape.is_crisp()));
    numbers(&parameters)
}

/// A term as fuzzylite writes it in FLL and FCL. `variables` are the names for a formula.
pub(super) fn fuzzylite_term(term: &Term<'_>, variables: &[String]) -> Result<String, String> {
    check_height(term)?;
    let (name, parameters) = match term.shape {
        Shape::Formula(steps) => return Ok(format!("Function {}", formula::text(steps, variables)?)),
        Shape::Linear(_) => ("Linear", shapes::parameters(&term.shape)),
        _ => shapes::written(shapes::FUZZYLITE, &term.shape)
            .unwrap_or(("Discrete", shapes::parameters(&term.shape))),
    };
    Ok(format!("{name} {}", with_height(parameters, term)))
}
