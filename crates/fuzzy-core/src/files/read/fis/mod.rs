//! MATLAB's FIS: sections of `Key=value`, then a table of rules.

mod rule;

use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use bumpalo::Bump;

use super::draft::{Draft, DraftBlock, DraftRule, DraftShape, DraftVariable};
use super::error::{ReadError, on_line, whole};
use super::term::{self, Surplus};
use super::values::{boolean, known, number};
use crate::files::format::names_fuzzylite;
use crate::files::matlab;
use crate::files::shapes::{EXTENDED_FIS, MATLAB};
use crate::files::words::{DEFUZZIFIERS, S_NORMS, T_NORMS, is_one_of, quoted};
use crate::{Defuzzifier, SNorm, Shape};

#[derive(Clone, Copy, PartialEq)]
enum Section {
    None,
    System,
    Input(usize),
    Output(usize),
    Rules,
}

/// A count that the file states. If fewer parts are found, some were lost.
struct StatedCount {
    line: usize,
    of: Counted,
    count: usize,
}

enum Counted {
    Inputs,
    Outputs,
    Rules,
    Terms(Section),
}

pub(super) fn read<'t, 'a>(text: &'t str, arena: &'a Bump) -> Result<Draft<'t, 'a>, ReadError> {
    let blocks = vec![DraftBlock::new("")];
    let draft = Draft { blocks, follows_fuzzylite: names_fuzzylite(text), ..Draft::default() };
    let (section, aggregation) = (Section::None, SNorm::Maximum);
    let mut reader = Reader { draft, section, defuzzifier: None, aggregation, stated_counts: vec![], arena };
    for (line, content) in (1..).zip(text.lines().map(str::trim)) {
        if !is_blank(content) {
            reader
                .line(line, content)
                .and_then(|()| reader.draft.check_size())
                .map_err(|cause| on_line(line, cause))?;
        }
    }
    reader.finish()
}

struct Reader<'t, 'a> {
    draft: Draft<'t, 'a>,
    section: Section,
    defuzzifier: Option<Defuzzifier>,
    aggregation: SNorm,
    stated_counts: Vec<StatedCount>,
    arena: &'a Bump,
}

impl<'t, 'a> Reader<'t, 'a> {
    fn line(&mut self, line: usize, content: &'t str) -> Result<(), String> {
        if let Some((heading, rest)) = content.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            if !is_blank(rest.trim()) {
                return Err(format!("expected the end of the line, but found {}", quoted(rest.trim())));
            }
            return self.begin(line, heading.trim());
        } else if self.section == Section::Rules {
            let rule = rule::parse(content, &self.draft, self.arena)?;
            self.draft.blocks[0].rules.push((line, DraftRule::Ready(rule)));
            return Ok(());
        } else if self.section == Section::None {
            return Err(format!("expected [System], but found {}", quoted(content)));
        }
        let (key, value) = content
            .split_once('=')
            .ok_or_else(|| format!("expected Key=value, but found {}", quoted(content)))?;
        let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
        let of = match key.as_str() {
            "numinputs" => Counted::Inputs,
            "numoutputs" => Counted::Outputs,
            "numrules" => Counted::Rules,
            "nummfs" => Counted::Terms(self.section),
            key if self.section == Section::System => return self.set_system(key, unquoted(value)),
            key => return self.set_variable(line, key, value),
        };
        let count = value.parse().map_err(|_| format!("{} is not a count", quoted(value)))?;
        self.stated_counts.push(StatedCount { line, of, count });
        Ok(())
    }

    fn begin(&mut self, line: usize, heading: &str) -> Result<(), String> {
        let (Draft { inputs, outputs, .. }, is) = (&mut self.draft, |name: &str| is_one_of(heading, &[name]));
        let (input, output) = (format!("Input{}", inputs.len() + 1), format!("Output{}", outputs.len() + 1));
        self.section = match self.section {
            Section::None if is("System") => Section::System,
            Section::None => return Err("the first section must be [System]".into()),
            Section::Rules => return Err("no section may follow [Rules]".into()),
            _ if is("Rules") => Section::Rules,
            _ if is(&input) => {
                inputs.push(DraftVariable::new(line, ""));
                Section::Input(inputs.len() - 1)
            }
            _ if is(&output) => {
                outputs.push(DraftVariable::new(line, ""));
                Section::Output(outputs.len() - 1)
            }
            _ => {
                return Err(format!(
                    "expected [{input}], [{output}] or [Rules], but found {}",
                    quoted(heading)
                ));
            }
        };
        Ok(())
    }

    fn set_system(&mut self, key: &str, value: &'t str) -> Result<(), String> {
        let operators = &mut self.draft.blocks[0].operators;
        match key {
            "name" => self.draft.name = value,
            // The terms and the defuzzifier show the type.
            "type" => known(
                &[((), &["mamdani", "sugeno", "tsukamoto", "larsen", "hybrid"])],
                "type of system",
                value,
            )?,
            "version" => self.draft.follows_fuzzylite |= number(value) == Ok(6.0),
            "disablestructuralchecks" => {}
            "andmethod" | "ormethod" | "impmethod" | "aggmethod" if value.is_empty() => {}
            "andmethod" => operators.and = known(T_NORMS, "t-norm", value)?,
            "ormethod" => operators.or = known(S_NORMS, "s-norm", value)?,
            "impmethod" => operators.implication = known(T_NORMS, "t-norm", value)?,
            "aggmethod" => self.aggregation = known(S_NORMS, "s-norm", value)?,
            "defuzzmethod" => self.defuzzifier = Some(known(DEFUZZIFIERS, "defuzzifier", value)?),
            "typereductionmethod" => return Err("type-2 systems are not supported".into()),
            _ => return Err(format!("{} is not a property of the system", quoted(key))),
        }
        Ok(())
    }

    fn variable(&mut self, section: Section) -> Option<&mut DraftVariable<'t, 'a>> {
        match section {
            Section::Input(input) => self.draft.inputs.get_mut(input),
            Section::Output(output) => self.draft.outputs.get_mut(output),
            _ => None,
        }
    }

    fn set_variable(&mut self, line: usize, key: &str, value: &'t str) -> Result<(), String> {
        let surplus = if self.draft.follows_fuzzylite { Surplus::Height } else { Surplus::Padding };
        let (arena, inputs) = (self.arena, self.draft.inputs.len());
        let variable = self.variable(self.section).ok_or("this line is outside any variable")?;
        let (settings, next_term) = (&mut variable.settings, format!("mf{}", variable.terms.len() + 1));
        match key {
            "name" => variable.name = unquoted(value),
            "range" => settings.variable.range = term::range(&bracketed(value)?.replace(',', " "))?,
            // fuzzylite 5 writes these.
            "enabled" => settings.variable.is_enabled = boolean(value)?,
            "lockrange" => settings.variable.is_clamped = boolean(value)?,
            "lockprevious" | "lockvalid" => settings.holds_previous = boolean(value)?,
            "default" => settings.default = Some(number(value)?).filter(|default| !default.is_nan()),
            _ if key == next_term => {
                let (name, shape, parameters) =
                    split_term(value).ok_or("a term is written 'name':'shape',[numbers]")?;
                let mut meaning =
                    term::parse(&[MATLAB, EXTENDED_FIS], (shape, bracketed(parameters)?), surplus, arena)?;
                if let DraftShape::Shape(Shape::Linear(numbers), _) = &mut meaning
                    && numbers.iter().skip(inputs + 1).all(|&padding| padding == 0.0)
                {
                    *numbers = &numbers[..numbers.len().min(inputs + 1)];
                }
                if let (DraftShape::Shape(shape, _), Surplus::Padding) = (&meaning, surplus)
                    && let Some((triangle, height)) = matlab::uncrossed(*shape)
                {
                    meaning = DraftShape::Shape(triangle, height);
                }
                variable.add_term(line, name, meaning)?;
            }
            _ => {
                return Err(format!(
                    "expected Name, Range, NumMFs or {}, but found {}",
                    next_term.to_uppercase(),
                    quoted(key)
                ));
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<Draft<'t, 'a>, ReadError> {
        for StatedCount { line, of, count } in core::mem::take(&mut self.stated_counts) {
            let (what, found) = match of {
                Counted::Inputs => ("inputs", self.draft.inputs.len()),
                Counted::Outputs => ("outputs", self.draft.outputs.len()),
                Counted::Rules => ("rules", self.draft.blocks[0].rules.len()),
                Counted::Terms(section) => {
                    ("terms", self.variable(section).map_or(0, |variable| variable.terms.len()))
                }
            };
            // Someone who adds a rule by hand may forget the count, and nothing is lost by that.
            if found < count {
                return Err(on_line(line, format!("this says {count} {what}, but the file has {found}")));
            }
        }
        if let Some(nameless) = self.draft.variables().find(|variable| variable.name.is_empty()) {
            return Err(on_line(nameless.line, "the variable has no Name"));
        } else if self.section != Section::Rules {
            return Err(whole("there is no [Rules] section"));
        }
        for output in &mut self.draft.outputs {
            (output.defuzzifier, output.aggregation) = (self.defuzzifier, Some(self.aggregation));
            if !self.draft.follows_fuzzylite {
                output.defuzzifier = self.defuzzifier.map(matlab::defuzzifier);
                output.settings.default =
                    output.settings.default.or(matlab::default(&output.settings.variable));
            }
        }
        Ok(self.draft)
    }
}

/// Whether trimmed text is at most a comment.
fn is_blank(text: &str) -> bool {
    text.is_empty() || text.starts_with(['%', '#'])
}

/// `'name':'shape',[numbers]`, where the name may hold anything.
fn split_term(value: &str) -> Option<(&str, &str, &str)> {
    let (head, parameters) = value.split_at(value.rfind('[')?);
    let (name, shape) = head.trim_end().strip_suffix(',')?.rsplit_once(':')?;
    Some((unquoted(name.trim()), unquoted(shape.trim()), parameters))
}

fn unquoted(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"')).unwrap_or(value)
}

fn bracketed(value: &str) -> Result<&str, String> {
    let inside = value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    inside.ok_or_else(|| format!("expected numbers in [brackets], but found {}", quoted(value)))
}
