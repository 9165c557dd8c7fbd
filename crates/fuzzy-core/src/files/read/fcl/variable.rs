//! The inside of FUZZIFY and DEFUZZIFY.

use alloc::format;
use alloc::vec::Vec;

use bumpalo::Bump;

use crate::files::read::draft::{Draft, DraftShape, DraftVariable};
use crate::files::read::error::{ReadError, on_line};
use crate::files::read::term::{self, Surplus};
use crate::files::read::tokens::Tokens;
use crate::files::read::values::{known, number};
use crate::files::shapes::{FUZZYLITE, JFUZZYLOGIC, parameters};
use crate::files::words::{DEFUZZIFIERS, S_NORMS, Table};
use crate::{Defuzzifier, Output, Shape};

pub(super) fn read<'t, 'a>(
    tokens: &mut Tokens<'t>,
    variable: &mut DraftVariable<'t, 'a>,
    end: &str,
    arena: &'a Bump,
) -> Result<(), ReadError> {
    let is_output = end == "END_DEFUZZIFY";
    while !tokens.skip(end) {
        if tokens.skip("TERM") {
            let (line, name) = (tokens.line, tokens.word("the term's name")?);
            let meaning = assigned(tokens, |tokens| meaning(tokens, is_output, arena))?;
            variable.add_term(line, name, meaning).map_err(|cause| on_line(line, cause))?;
        } else if tokens.skip("RANGE") {
            variable.settings.variable.range = assigned(tokens, |tokens| pair(tokens, ".."))?;
        } else if is_output && tokens.skip("METHOD") {
            variable.defuzzifier = Some(setting(tokens, DEFUZZIFIERS, "defuzzifier")?);
        } else if is_output && tokens.skip("ACCU") {
            variable.aggregation = Some(setting(tokens, S_NORMS, "s-norm")?);
        } else if is_output && tokens.skip("DEFAULT") {
            assigned(tokens, |tokens| default(tokens, &mut variable.settings))?;
        } else if is_output && tokens.skip("LOCK") {
            locks(tokens, &mut variable.settings)?;
        } else {
            let others = if is_output { ", METHOD, ACCU, DEFAULT" } else { "" };
            return Err(tokens.unexpected(&format!("TERM, RANGE{others} or {end}")));
        }
    }
    Ok(())
}

/// `:= value;`
fn assigned<'t, T>(
    tokens: &mut Tokens<'t>,
    value: impl FnOnce(&mut Tokens<'t>) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    tokens.expect(":=")?;
    let value = value(tokens)?;
    tokens.expect(";").map(|()| value)
}

fn pair(tokens: &mut Tokens<'_>, between: &str) -> Result<[f64; 2], ReadError> {
    tokens.expect("(")?;
    let first = tokens.number()?;
    tokens.expect(between)?;
    let second = tokens.number()?;
    tokens.expect(")").map(|()| [first, second])
}

fn meaning<'t, 'a>(
    tokens: &mut Tokens<'t>,
    is_output: bool,
    arena: &'a Bump,
) -> Result<DraftShape<'t, 'a>, ReadError> {
    let mut points = Vec::new();
    while tokens.is_at(&["("]) {
        points.push(pair(tokens, ",")?);
        tokens.skip(",");
    }
    if !points.is_empty() {
        return Ok(DraftShape::Shape(Shape::Discrete(arena.alloc_slice_copy(&points)), 1.0));
    }
    let (line, word) = (tokens.line, tokens.word("points, a number or a shape")?);
    match number(word) {
        Ok(value) if is_output => Ok(DraftShape::Shape(Shape::Constant(value), 1.0)),
        Ok(place) => Ok(DraftShape::Shape(Shape::Triangle(place, place, place), 1.0)),
        Err(_) if word == "COSINE" || word == "cosine" => {
            Err(on_line(line, "jFuzzyLogic's cosine is not supported"))
        }
        Err(_) => term::parse(
            &[JFUZZYLOGIC, FUZZYLITE],
            (word, tokens.text_until(&[";", "TERM"])),
            Surplus::Height,
            arena,
        )
        .map_err(|cause| on_line(line, cause)),
    }
}

/// A number, `NC` for no change, or both with a bar between.
fn default(tokens: &mut Tokens<'_>, output: &mut Output<'_>) -> Result<(), ReadError> {
    if !tokens.is_at(&["NC"]) {
        output.default = Some(tokens.number()?).filter(|default| !default.is_nan());
        tokens.skip("|");
    }
    output.holds_previous |= tokens.skip("NC");
    Ok(())
}

/// fuzzylite's `LOCK : RANGE | PREVIOUS;`
fn locks(tokens: &mut Tokens<'_>, output: &mut Output<'_>) -> Result<(), ReadError> {
    tokens.expect(":")?;
    loop {
        match tokens.word_as("a lock", |word| {
            known(&[(true, &["RANGE"]), (false, &["PREVIOUS", "VALID"])], "lock", word)
        })? {
            true => output.variable.is_clamped = true,
            false => output.holds_previous = true,
        }
        if !tokens.skip("|") {
            return tokens.expect(";");
        }
    }
}

/// Fills in what the file leaves to convention, once its dialect is known.
pub(super) fn apply_defaults(draft: &mut Draft<'_, '_>) {
    for variable in draft.inputs.iter_mut().chain(&mut draft.outputs) {
        let is_unstated = variable.settings.variable.range.iter().all(|end| end.is_infinite());
        if is_unstated && !draft.follows_fuzzylite {
            let places = variable.terms.iter().flat_map(|term| places(&term.meaning)).map(|x| [x, x]);
            let span = places.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
            variable.settings.variable.range = span.unwrap_or(variable.settings.variable.range);
        }
        let is_crisp =
            |meaning: &DraftShape<'_, '_>| matches!(meaning, DraftShape::Shape(Shape::Constant(_), _));
        let has_singletons = variable.terms.iter().all(|term| is_crisp(&term.meaning));
        let takes_center =
            matches!(variable.defuzzifier, Some(Defuzzifier::Centroid | Defuzzifier::WeightedAverage));
        if takes_center && has_singletons && !draft.follows_fuzzylite {
            variable.defuzzifier = Some(Defuzzifier::SingletonCentroid);
        }
    }
}

/// The places that a variable without a range must span: a term's corners, or where its tails have died down.
fn places(meaning: &DraftShape<'_, '_>) -> Vec<f64> {
    let around = |center: f64, reach: f64| [center - reach, center + reach].into();
    match *meaning {
        DraftShape::Shape(Shape::Discrete(points), _) => points.iter().map(|point| point[0]).collect(),
        DraftShape::Shape(Shape::Gaussian(mean, deviation), _) => around(mean, 4.0 * deviation),
        DraftShape::Shape(Shape::Bell(center, width, slope), _) => {
            around(center, width * libm::pow(999.0, 0.5 / slope))
        }
        DraftShape::Shape(Shape::Sigmoid(center, slope), _) => around(center, 9.0 / slope),
        DraftShape::Shape(
            shape @ (Shape::Triangle(..) | Shape::Trapezoid(..) | Shape::Ramp(..) | Shape::Constant(_)),
            _,
        ) => parameters(&shape),
        _ => [f64::NEG_INFINITY, f64::INFINITY].into(),
    }
}

/// `: WORD;`
pub(super) fn setting<T: Copy>(
    tokens: &mut Tokens<'_>,
    table: &Table<T>,
    what: &str,
) -> Result<T, ReadError> {
    tokens.expect(":")?;
    let meaning = tokens.word_as(what, |word| known(table, what, word))?;
    tokens.expect(";").map(|()| meaning)
}
