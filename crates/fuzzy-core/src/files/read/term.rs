//! From a shape's name and its numbers to a term.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bumpalo::Bump;

use super::draft::DraftShape;
use super::values::number;
use crate::Shape;
use crate::files::shapes::{self, Notation};
use crate::files::words::{is_one_of, quoted};

/// How to read numbers beyond those that the shape needs.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Surplus {
    /// There may be one.
    Height,
    Padding,
}

/// `parameters` is a formula, or numbers between spaces.
pub(super) fn parse<'t, 'a>(
    notations: &[&'static [Notation]],
    (name, parameters): (&str, &'t str),
    surplus: Surplus,
    arena: &'a Bump,
) -> Result<DraftShape<'t, 'a>, String> {
    if is_one_of(name, &["Function"]) {
        return Ok(DraftShape::Formula(parameters));
    }
    let numbers = numbers(parameters)?;
    let (shape, rest) = if is_one_of(name, &["Linear"]) {
        (Shape::Linear(arena.alloc_slice_copy(&numbers)), &[][..])
    } else if is_one_of(name, &["Discrete", "discretemf"]) {
        let (points, rest) = numbers.as_chunks();
        (Shape::Discrete(arena.alloc_slice_copy(points)), rest)
    } else {
        let notation = notations.iter().find_map(|notations| shapes::named(notations, name));
        let notation = notation.ok_or_else(|| format!("{} is not a known shape", quoted(name)))?;
        let arity = notation.arity();
        let most = if surplus == Surplus::Height { arity + 1 } else { usize::MAX };
        if !(arity..=most).contains(&numbers.len()) {
            return Err(format!("{} takes {arity} numbers, not {}", notation.name, numbers.len()));
        }
        (notation.shape(&numbers), &numbers[arity..])
    };
    let height = rest.first().filter(|_| surplus == Surplus::Height);
    Ok(DraftShape::Shape(shape, height.copied().unwrap_or(1.0)))
}

/// A comma may follow a number, but one inside it could as well be a decimal mark, and is refused.
pub(super) fn numbers(text: &str) -> Result<Vec<f64>, String> {
    text.split_whitespace().map(|word| number(word.strip_suffix(',').unwrap_or(word))).collect()
}

pub(super) fn range(text: &str) -> Result<[f64; 2], String> {
    numbers(text)?.try_into().map_err(|_| format!("a range is two numbers, not {}", quoted(text)))
}
