//! Rules in words.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::limits::refuse_if;
use super::names::Names;
use super::text::number;
use crate::files::Format;
use crate::files::words::{HEDGES, spelling};
use crate::{Condition, Design, Hedge, Rule};

/// Every rule of each block in words, with the names as they are: for a person to read.
pub fn rule_texts(design: &Design<'_>) -> Vec<Vec<String>> {
    let writer =
        RuleWriter { names: &Names::unchanged(design), inputs: design.inputs.len(), style: Style::Plain };
    let words = |rule| writer.sentence(rule, &rule_hedges(rule));
    design.blocks.iter().map(|block| block.rules.iter().map(words).collect()).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Plain,
    Fuzzylite,
    /// FCL as the standard has it.
    Standard,
}

pub(super) struct RuleWriter<'n> {
    pub names: &'n Names,
    pub inputs: usize,
    pub style: Style,
}

impl RuleWriter<'_> {
    /// The error is the part that the style cannot hold.
    pub fn rule(&self, rule: &Rule<'_>) -> Result<String, String> {
        refuse_if(rule.conclusions.is_empty(), || "a rule without a conclusion".into())?;
        if self.style != Style::Fuzzylite {
            return Ok(self.sentence(rule, &rule_hedges(rule)));
        }
        let negates_group = has(&rule.condition, |part| matches!(part, Condition::Not(_)));
        refuse_if(negates_group, || "\"not\" before a group of statements".into())?;
        Ok(self.sentence(rule, &fuzzylite_hedges(rule)?))
    }

    /// `hedges` are those of each conclusion.
    fn sentence(&self, rule: &Rule<'_>, hedges: &[Vec<Hedge>]) -> String {
        let conclusions = rule.conclusions.iter().zip(hedges);
        let conclusions: Vec<_> = conclusions
            .map(|(it, hedges)| self.statement(self.inputs + it.output, hedges, it.term))
            .collect();
        let between = if self.style == Style::Standard { ", " } else { " and " };
        let (condition, conclusions) = (self.condition(&rule.condition), conclusions.join(between));
        let text = format!("{} {condition} {} {conclusions}", self.keyword("if"), self.keyword("then"));
        if rule.weight == 1.0 {
            text
        } else {
            format!("{text} {} {}", self.keyword("with"), number(rule.weight))
        }
    }

    fn condition(&self, condition: &Condition<'_>) -> String {
        let join = |parts: &[Condition<'_>], word: &str| {
            let part = |part: &Condition<'_>| match (condition, part) {
                // "and" binds tighter than "or".
                (Condition::Any(_), Condition::All(_)) | (_, Condition::Is { .. } | Condition::Not(_)) => {
                    self.condition(part)
                }
                _ => format!("({})", self.condition(part)),
            };
            parts.iter().map(part).collect::<Vec<_>>().join(&format!(" {} ", self.keyword(word)))
        };
        match *condition {
            Condition::Is { variable, hedges, term } => self.statement(variable, hedges, term),
            Condition::All([]) => format!("{} is any", self.names.variables[0]),
            Condition::Any([]) => format!("{} is not any", self.names.variables[0]),
            Condition::All(parts) => join(parts, "and"),
            Condition::Any(parts) => join(parts, "or"),
            Condition::Not(part) => format!("{} ({})", self.keyword("not"), self.condition(part)),
        }
    }

    fn statement(&self, variable: usize, hedges: &[Hedge], term: usize) -> String {
        let hedges: String =
            hedges.iter().map(|&hedge| self.keyword(spelling(HEDGES, hedge, Format::Fll)) + " ").collect();
        format!(
            "{} {} {hedges}{}",
            self.names.variables[variable],
            self.keyword("is"),
            self.names.terms[variable][term]
        )
    }

    fn keyword(&self, word: &str) -> String {
        if self.style == Style::Standard { word.to_uppercase() } else { word.into() }
    }
}

/// The hedges of each conclusion, with "not" for a complement.
pub(super) fn rule_hedges(rule: &Rule<'_>) -> Vec<Vec<Hedge>> {
    let not = |is_complement: bool| is_complement.then_some(Hedge::Not).into_iter();
    rule.conclusions
        .iter()
        .map(|it| not(it.is_complement).chain(it.hedges.iter().copied()).collect())
        .collect()
}

/// The hedges to write on each conclusion, given that fuzzylite carries them on to the next.
pub(super) fn fuzzylite_hedges(rule: &Rule<'_>) -> Result<Vec<Vec<Hedge>>, String> {
    let mut carried: &[Hedge] = &[];
    let own = rule.conclusions.iter().map(|conclusion| {
        refuse_if(conclusion.is_complement, || {
            "the complement of a concluded term, as fuzzylite reads it".into()
        })?;
        let own =
            conclusion.hedges.strip_suffix(carried).ok_or("a hedge that is on an earlier conclusion only")?;
        carried = conclusion.hedges;
        Ok(own.to_vec())
    });
    own.collect()
}

/// Whether a rule has hedges, other than "not" on a statement, or "any": what only fuzzylite has.
pub(super) fn needs_fuzzylite(rule: &Rule<'_>) -> bool {
    let is_extended = |part: &Condition<'_>| match part {
        Condition::Is { hedges, .. } => !matches!(hedges, [] | [Hedge::Not]),
        Condition::All(parts) | Condition::Any(parts) => parts.is_empty(),
        Condition::Not(_) => false,
    };
    has(&rule.condition, is_extended)
        || rule.conclusions.iter().any(|conclusion| !conclusion.hedges.is_empty())
}

/// Whether a condition or any part of it passes a test.
pub(super) fn has(condition: &Condition<'_>, test: impl Fn(&Condition<'_>) -> bool + Copy) -> bool {
    test(condition)
        || match condition {
            Condition::Is { .. } => false,
            Condition::All(parts) | Condition::Any(parts) => parts.iter().any(|part| has(part, test)),
            Condition::Not(part) => has(part, test),
        }
}

/// Says which rule, from 1, has a part that cannot be held.
pub(super) fn in_rule(row: usize) -> impl Fn(String) -> String {
    move |part| format!("{part} (rule {})", row + 1)
}
