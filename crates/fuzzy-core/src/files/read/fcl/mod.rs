//! The Fuzzy Control Language of IEC 61131-7, with what jFuzzyLogic and fuzzylite add to it.

mod comments;
mod variable;

use alloc::format;
use alloc::vec::Vec;

use bumpalo::Bump;

pub(super) use self::comments::without_comments;
use self::variable::setting;
use super::draft::{Draft, DraftBlock, DraftRule, DraftVariable};
use super::error::{ReadError, on_line};
use super::tokens::Tokens;
use super::values::known;
use crate::files::words::{S_NORMS, T_NORMS, quoted};
use crate::{SNorm, TNorm};

const SECTIONS: [&str; 6] =
    ["VAR_INPUT", "VAR_OUTPUT", "FUZZIFY", "DEFUZZIFY", "RULEBLOCK", "END_FUNCTION_BLOCK"];
const IN_BLOCK: [&str; 6] = ["AND", "OR", "ACT", "ACCU", "RULE", "END_RULEBLOCK"];

/// The standard pairs these by De Morgan's law, so a block need name only one of a pair.
const DUALS: [(TNorm, SNorm); 3] = [
    (TNorm::Minimum, SNorm::Maximum),
    (TNorm::Product, SNorm::Probabilistic),
    (TNorm::BoundedDifference, SNorm::BoundedSum),
];

/// `text` has no comments. `names_fuzzylite` is whether they said that it follows fuzzylite.
pub(super) fn read<'t, 'a>(
    text: &'t str,
    names_fuzzylite: bool,
    arena: &'a Bump,
) -> Result<Draft<'t, 'a>, ReadError> {
    let mut reader =
        Reader { tokens: Tokens::new(text, 1), draft: Draft::default(), has_semicolons: false, arena };
    reader.tokens.expect("FUNCTION_BLOCK")?;
    reader.draft.name = title(&mut reader.tokens, &SECTIONS)?;
    while !reader.tokens.skip("END_FUNCTION_BLOCK") {
        reader.section()?;
    }
    if !reader.tokens.is_at(&[""]) {
        return Err(reader.tokens.unexpected("the end of the file, which holds one function block"));
    }
    // Only fuzzylite ends rules without a semicolon.
    reader.draft.follows_fuzzylite = names_fuzzylite || !reader.has_semicolons;
    variable::apply_defaults(&mut reader.draft);
    Ok(reader.draft)
}

struct Reader<'t, 'a> {
    tokens: Tokens<'t>,
    draft: Draft<'t, 'a>,
    has_semicolons: bool,
    arena: &'a Bump,
}

impl<'t> Reader<'t, '_> {
    fn section(&mut self) -> Result<(), ReadError> {
        if self.tokens.skip("VAR_INPUT") {
            self.declare(|draft| &mut draft.inputs)
        } else if self.tokens.skip("VAR_OUTPUT") {
            self.declare(|draft| &mut draft.outputs)
        } else if self.tokens.skip("FUZZIFY") {
            let input = declared(&mut self.tokens, &mut self.draft.inputs, "VAR_INPUT")?;
            variable::read(&mut self.tokens, input, "END_FUZZIFY", self.arena)
        } else if self.tokens.skip("DEFUZZIFY") {
            let output = declared(&mut self.tokens, &mut self.draft.outputs, "VAR_OUTPUT")?;
            variable::read(&mut self.tokens, output, "END_DEFUZZIFY", self.arena)
        } else if self.tokens.skip("RULEBLOCK") {
            self.block()
        } else {
            Err(self.tokens.unexpected(&format!("one of {}", SECTIONS.join(", "))))
        }
    }

    fn declare<F>(&mut self, list: F) -> Result<(), ReadError>
    where
        F: for<'d, 'a> Fn(&'d mut Draft<'t, 'a>) -> &'d mut Vec<DraftVariable<'t, 'a>>,
    {
        while !self.tokens.skip("END_VAR") {
            let (line, name) = (self.tokens.line, self.tokens.word("a variable or END_VAR")?);
            if self.draft.variables().any(|other| other.name == name) {
                return Err(on_line(line, format!("{} is declared twice", quoted(name))));
            }
            list(&mut self.draft).push(DraftVariable::new(line, name));
            self.draft.check_size().map_err(|cause| on_line(line, cause))?;
            if !self.tokens.skip(",") {
                self.tokens.expect(":")?;
                self.tokens
                    .word_as("REAL", |word| known(&[((), &["REAL", "LREAL"])], "type; use REAL", word))?;
                self.tokens.skip(";");
            }
        }
        Ok(())
    }

    fn block(&mut self) -> Result<(), ReadError> {
        let number = self.draft.blocks.len();
        self.draft.blocks.push(DraftBlock::new(title(&mut self.tokens, &IN_BLOCK)?));
        let (mut and, mut or) = (None, None);
        loop {
            self.draft.check_size().map_err(|cause| on_line(self.tokens.line, cause))?;
            let (tokens, block) = (&mut self.tokens, &mut self.draft.blocks[number]);
            if tokens.skip("RULE") {
                tokens.word("the rule's number")?;
                tokens.expect(":")?;
                block.rules.push((
                    tokens.line,
                    DraftRule::Words(tokens.text_until(&[";", "RULE", "END_RULEBLOCK"])),
                ));
                self.has_semicolons |= tokens.skip(";");
            } else if tokens.skip("AND") {
                and = Some(setting(tokens, T_NORMS, "t-norm")?);
            } else if tokens.skip("OR") {
                or = Some(setting(tokens, S_NORMS, "s-norm")?);
            } else if tokens.skip("ACT") {
                block.operators.implication = setting(tokens, T_NORMS, "t-norm")?;
            } else if tokens.skip("ACCU") {
                block.aggregation = Some((tokens.line, setting(tokens, S_NORMS, "s-norm")?));
            } else if tokens.skip("END_RULEBLOCK") {
                let pair = DUALS
                    .into_iter()
                    .find(|pair| Some(pair.0) == and || Some(pair.1) == or)
                    .unwrap_or(DUALS[0]);
                (block.operators.and, block.operators.or) = (and.unwrap_or(pair.0), or.unwrap_or(pair.1));
                return Ok(());
            } else {
                return Err(tokens.unexpected(&format!("one of {}", IN_BLOCK.join(", "))));
            }
        }
    }
}

/// The name after a heading, which may be empty or several words. A misspelt first statement must not be taken for it.
fn title<'t>(tokens: &mut Tokens<'t>, next: &[&str]) -> Result<&'t str, ReadError> {
    let name = tokens.text_until(&[next, &[":", ":="]].concat()).trim();
    if tokens.is_at(next) { Ok(name) } else { Err(tokens.unexpected(&format!("one of {}", next.join(", ")))) }
}

fn declared<'v, 't, 'a>(
    tokens: &mut Tokens<'_>,
    variables: &'v mut [DraftVariable<'t, 'a>],
    section: &str,
) -> Result<&'v mut DraftVariable<'t, 'a>, ReadError> {
    let (line, name) = (tokens.line, tokens.word("a variable")?);
    let exact = variables.iter().position(|variable| variable.name == name);
    let found =
        exact.or_else(|| variables.iter().position(|variable| variable.name.eq_ignore_ascii_case(name)));
    let number =
        found.ok_or_else(|| on_line(line, format!("{} is not declared in {section}", quoted(name))))?;
    if !variables[number].terms.is_empty() {
        return Err(on_line(line, format!("{} has its terms already", quoted(name))));
    }
    variables[number].line = line;
    Ok(&mut variables[number])
}
