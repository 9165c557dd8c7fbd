//! From a formula's steps back to infix that fuzzylite reads too: it has no minus sign and no exponents.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::limits::refuse_if;
use crate::files::Format;
use crate::files::words::{quoted, spelling};
use crate::{Binary, Step, Unary};

/// The binding of a text that never needs brackets.
const ATOM: u8 = u8::MAX;

pub(super) fn text(steps: &[Step], variables: &[String]) -> Result<String, String> {
    let mut stack: Vec<(String, u8)> = Vec::new();
    for &step in steps {
        let mut pop = || stack.pop().unwrap_or_default();
        let part = match step {
            Step::Number(value) if value < 0.0 => (format!("~{}", -value), Binary::TIGHTEST),
            Step::Number(value) => (value.abs().to_string(), ATOM),
            Step::Variable(variable) => (name(&variables[variable], variables)?, ATOM),
            Step::X if variables.iter().any(|name| name == "x") => {
                return Err("a formula of x beside a variable named x".into());
            }
            Step::X => ("x".into(), ATOM),
            Step::Unary(function) => unary(function, pop()),
            Step::Binary(function) => {
                let (right, left) = (pop(), pop());
                binary(function, left, right)
            }
        };
        stack.push(part);
    }
    Ok(stack.pop().unwrap_or_default().0)
}

/// FIS keeps names that a formula could not be read with.
fn name(name: &str, variables: &[String]) -> Result<String, String> {
    let is_word = !name.starts_with(|c: char| c.is_ascii_digit())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_unique = variables.iter().filter(|other| *other == name).count() == 1;
    refuse_if(!(is_word && is_unique), || format!("the name {} in a formula", quoted(name)))
        .map(|()| name.into())
}

fn unary(function: Unary, argument: (String, u8)) -> (String, u8) {
    let name = spelling(Unary::NAMES, function, Format::Fll);
    match function {
        Unary::Negate | Unary::Not => (format!("{name}{}", bound(argument, ATOM)), Binary::TIGHTEST),
        _ => (format!("{name}({})", argument.0), ATOM),
    }
}

fn binary(function: Binary, left: (String, u8), right: (String, u8)) -> (String, u8) {
    let name = spelling(Binary::NAMES, function, Format::Fll);
    let Some(binding) = function.binding() else { return (format!("{name}({}, {})", left.0, right.0), ATOM) };
    let from_right = u8::from(function == Binary::Power);
    (bound(left, binding + from_right) + " " + name + " " + &bound(right, binding + 1 - from_right), binding)
}

fn bound((text, binding): (String, u8), least: u8) -> String {
    if binding < least { format!("({text})") } else { text }
}
