//! Rules in words, as FLL and FCL have them.

use alloc::format;
use alloc::vec;
use alloc::vec::Vec;

use bumpalo::Bump;

use super::error::{ReadError, on_line};
use super::names::Names;
use super::tokens::Tokens;
use crate::check::MOST_NESTING;
use crate::files::words::{HEDGES, meaning};
use crate::{Conclusion, Condition, Hedge, Rule};

const MOST_HEDGES: usize = 32;

/// What may follow a term.
const AFTER_TERM: [&str; 7] = ["and", "or", "then", "with", ")", ",", ""];

pub(super) fn parse<'a>(
    tokens: Tokens<'_>,
    names: &Names<'_>,
    follows_fuzzylite: bool,
    arena: &'a Bump,
) -> Result<Rule<'a>, ReadError> {
    let mut parser = Parser { tokens, names, arena };
    parser.tokens.expect("if")?;
    let condition = parser.any(0)?;
    parser.tokens.expect("then")?;
    let mut conclusions = vec![parser.conclusion()?];
    while parser.tokens.skip("and") || parser.tokens.skip(",") {
        conclusions.push(parser.conclusion()?);
    }
    let weight = if parser.tokens.skip("with") { parser.tokens.number()? } else { 1.0 };
    if !parser.tokens.is_at(&[""]) {
        return Err(parser.tokens.unexpected("the end of the rule"));
    }
    let conclusions =
        resolve_hedges(conclusions, follows_fuzzylite, arena).map_err(|cause| on_line(tokens.line, cause))?;
    Ok(Rule { condition, conclusions, weight })
}

/// In fuzzylite, the hedges of a conclusion also modify the strength for the rule's later conclusions. In other
/// programs they do not, and "not" takes the term's complement.
pub(super) fn resolve_hedges<'a>(
    mut conclusions: Vec<Conclusion<'a>>,
    follows_fuzzylite: bool,
    arena: &'a Bump,
) -> Result<&'a [Conclusion<'a>], &'static str> {
    let mut carried: &[Hedge] = &[];
    for conclusion in &mut conclusions {
        if follows_fuzzylite {
            if conclusion.hedges.len() + carried.len() > MOST_HEDGES {
                return Err("the rule's conclusions have too many hedges");
            }
            carried = arena.alloc_slice_copy(&[conclusion.hedges, carried].concat());
            conclusion.hedges = carried;
        } else if let [Hedge::Not, rest @ ..] = conclusion.hedges {
            (conclusion.is_complement, conclusion.hedges) = (true, rest);
        }
    }
    Ok(arena.alloc_slice_copy(&conclusions))
}

/// Joins parts by `All` or `Any`, unless there is only one.
pub(super) fn joined<'a>(
    parts: &[Condition<'a>],
    join: fn(&'a [Condition<'a>]) -> Condition<'a>,
    arena: &'a Bump,
) -> Condition<'a> {
    if let [only] = parts { *only } else { join(arena.alloc_slice_copy(parts)) }
}

/// "any" is true, and stays so under all hedges but "not".
pub(super) fn hedged_any(hedges: &[Hedge]) -> Condition<'static> {
    if crate::engine::negates(hedges) { Condition::Any(&[]) } else { Condition::All(&[]) }
}

struct Parser<'p, 'a> {
    tokens: Tokens<'p>,
    names: &'p Names<'p>,
    arena: &'a Bump,
}

impl<'a> Parser<'_, 'a> {
    fn any(&mut self, depth: usize) -> Result<Condition<'a>, ReadError> {
        let mut parts = vec![self.all(depth)?];
        while self.tokens.skip("or") {
            parts.push(self.all(depth)?);
        }
        Ok(joined(&parts, Condition::Any, self.arena))
    }

    fn all(&mut self, depth: usize) -> Result<Condition<'a>, ReadError> {
        let mut parts = vec![self.part(depth)?];
        while self.tokens.skip("and") {
            parts.push(self.part(depth)?);
        }
        Ok(joined(&parts, Condition::All, self.arena))
    }

    fn part(&mut self, depth: usize) -> Result<Condition<'a>, ReadError> {
        if depth > MOST_NESTING {
            Err(on_line(self.tokens.line, format!("the rule is nested more than {MOST_NESTING} deep")))
        } else if self.tokens.skip("(") {
            let inner = self.any(depth + 1)?;
            self.tokens.expect(")").map(|()| inner)
        } else if self.tokens.skip("not") {
            Ok(match self.part(depth + 1)? {
                Condition::Is { variable, hedges, term } => Condition::Is {
                    variable,
                    hedges: self.arena.alloc_slice_copy(&[&[Hedge::Not], hedges].concat()),
                    term,
                },
                inner => Condition::Not(self.arena.alloc(inner)),
            })
        } else {
            self.statement()
        }
    }

    fn statement(&mut self) -> Result<Condition<'a>, ReadError> {
        let variable = self.tokens.word_as("a variable", |name| self.names.variable(name))?;
        let hedges = self.hedges()?;
        if self.names.term(variable, self.tokens.peek()).is_err() && self.tokens.skip("any") {
            return Ok(hedged_any(hedges));
        }
        Ok(Condition::Is { variable, hedges, term: self.term(variable)? })
    }

    fn conclusion(&mut self) -> Result<Conclusion<'a>, ReadError> {
        let is_bracketed = self.tokens.skip("(");
        let output = self.tokens.word_as("an output", |name| self.names.output(name))?;
        let (hedges, term) = (self.hedges()?, self.term(self.names.inputs + output)?);
        if is_bracketed {
            self.tokens.expect(")")?;
        }
        Ok(Conclusion { output, hedges, term, is_complement: false })
    }

    /// Takes "is" and the hedges. The last word is the term, even if it is spelt like a hedge.
    fn hedges(&mut self) -> Result<&'a [Hedge], ReadError> {
        self.tokens.expect("is")?;
        let mut hedges = Vec::new();
        loop {
            let mut after = self.tokens;
            match meaning(HEDGES, after.take()).filter(|_| !after.is_at(&AFTER_TERM)) {
                Some(_) if hedges.len() == MOST_HEDGES => {
                    return Err(on_line(after.line, "a term has too many hedges"));
                }
                Some(hedge) => hedges.push(hedge),
                None => return Ok(self.arena.alloc_slice_copy(&hedges)),
            }
            self.tokens = after;
        }
    }

    fn term(&mut self, variable: usize) -> Result<usize, ReadError> {
        self.tokens.word_as("a term", |name| self.names.term(variable, name))
    }
}
