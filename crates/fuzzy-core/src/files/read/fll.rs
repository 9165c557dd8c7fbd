//! The FuzzyLite Language: lines of `key: value`, under headings of the same form.

use alloc::format;
use alloc::string::String;

use bumpalo::Bump;

use super::draft::{Draft, DraftBlock, DraftRule, DraftVariable};
use super::error::{ReadError, on_line};
use super::term::{self, Surplus};
use super::values::{boolean, known, number};
use crate::files::shapes::FUZZYLITE;
use crate::files::words::{DEFUZZIFIERS, S_NORMS, T_NORMS, Table, is_one_of, meaning, quoted};

#[derive(Clone, Copy)]
enum Section {
    Engine,
    Input(usize),
    Output(usize),
    Block(usize),
}

pub(super) fn read<'t, 'a>(text: &'t str, arena: &'a Bump) -> Result<Draft<'t, 'a>, ReadError> {
    let draft = Draft { follows_fuzzylite: true, ..Draft::default() };
    let mut reader = Reader { draft, section: Section::Engine, arena };
    for (line, content) in (1..).zip(text.lines()) {
        let content = content.split('#').next().unwrap_or_default().trim();
        if !content.is_empty() {
            reader
                .line(line, content)
                .and_then(|()| reader.draft.check_size())
                .map_err(|cause| on_line(line, cause))?;
        }
    }
    Ok(reader.draft)
}

struct Reader<'t, 'a> {
    draft: Draft<'t, 'a>,
    section: Section,
    arena: &'a Bump,
}

impl<'t> Reader<'t, '_> {
    fn line(&mut self, line: usize, content: &'t str) -> Result<(), String> {
        let (key, value) = content
            .split_once(':')
            .ok_or_else(|| format!("expected \"key: value\", but found {}", quoted(content)))?;
        let (key, value, draft) = (key.trim().to_ascii_lowercase(), value.trim(), &mut self.draft);
        match (key.as_str(), self.section) {
            ("engine", Section::Engine) => draft.name = value,
            ("engine", _) => return Err("a second engine starts here, but a file holds one".into()),
            ("inputvariable" | "outputvariable", _) if value.is_empty() => {
                return Err("the variable has no name".into());
            }
            ("inputvariable", _) => {
                self.section = Section::Input(draft.inputs.len());
                draft.inputs.push(DraftVariable::new(line, value));
            }
            ("outputvariable", _) => {
                self.section = Section::Output(draft.outputs.len());
                draft.outputs.push(DraftVariable::new(line, value));
            }
            ("ruleblock", _) => {
                self.section = Section::Block(draft.blocks.len());
                draft.blocks.push(DraftBlock::new(value));
            }
            ("description", _) => {}
            ("rule", Section::Block(block)) => {
                draft.blocks[block].rules.push((line, DraftRule::Words(value)))
            }
            ("term", Section::Input(input)) => add_term(&mut draft.inputs[input], line, value, self.arena)?,
            ("term", Section::Output(output)) => {
                add_term(&mut draft.outputs[output], line, value, self.arena)?
            }
            (key, Section::Input(input)) => set_variable(&mut draft.inputs[input], key, value)?,
            (key, Section::Output(output)) => set_output(&mut draft.outputs[output], key, value)?,
            (key, Section::Block(block)) => set_block(&mut draft.blocks[block], key, value)?,
            (key, Section::Engine) => return Err(misplaced(key, "an engine")),
        }
        Ok(())
    }
}

fn add_term<'t, 'a>(
    variable: &mut DraftVariable<'t, 'a>,
    line: usize,
    value: &'t str,
    arena: &'a Bump,
) -> Result<(), String> {
    let (name, rest) = first_word(value);
    variable.add_term(line, name, term::parse(&[FUZZYLITE], first_word(rest), Surplus::Height, arena)?)
}

fn set_variable(draft: &mut DraftVariable<'_, '_>, key: &str, value: &str) -> Result<(), String> {
    let variable = &mut draft.settings.variable;
    match key {
        "enabled" => variable.is_enabled = boolean(value)?,
        "range" => variable.range = term::range(value)?,
        "lock-range" => variable.is_clamped = boolean(value)?,
        _ => return Err(misplaced(key, "this variable")),
    }
    Ok(())
}

fn set_output(output: &mut DraftVariable<'_, '_>, key: &str, value: &str) -> Result<(), String> {
    match key {
        // The second names are those of version 5.
        "aggregation" | "accumulation" => output.aggregation = optional(S_NORMS, "s-norm", value)?,
        "lock-previous" | "lock-valid" => output.settings.holds_previous = boolean(value)?,
        "default" => output.settings.default = Some(number(value)?).filter(|default| !default.is_nan()),
        "defuzzifier" => {
            let (name, detail) = first_word(value);
            output.defuzzifier = optional(DEFUZZIFIERS, "defuzzifier", name)?;
            if output.defuzzifier.is_some_and(|defuzzifier| defuzzifier.is_weighted()) {
                // Otherwise each term shows which kind it is.
                let kinds: &Table<bool> =
                    &[(true, &["TakagiSugeno"]), (false, &["", "Automatic", "Tsukamoto"])];
                output.is_sugeno = known(kinds, "kind of weighting", detail)?;
            } else if !detail.is_empty() {
                output.settings.resolution =
                    detail.parse().map_err(|_| format!("{} is not a number of samples", quoted(detail)))?;
            }
        }
        _ => return set_variable(output, key, value),
    }
    Ok(())
}

fn set_block(block: &mut DraftBlock<'_, '_>, key: &str, value: &str) -> Result<(), String> {
    let operators = &mut block.operators;
    match key {
        "enabled" => block.is_enabled = boolean(value)?,
        "conjunction" => operators.and = optional(T_NORMS, "t-norm", value)?.unwrap_or(operators.and),
        "disjunction" => operators.or = optional(S_NORMS, "s-norm", value)?.unwrap_or(operators.or),
        "implication" => {
            operators.implication = optional(T_NORMS, "t-norm", value)?.unwrap_or(operators.implication)
        }
        "activation" if is_one_of(value, &["General", "none", ""]) => {}
        // In version 5 it was the implication.
        "activation" => {
            let unknown = || format!("activation {} is not supported; only General is", quoted(value));
            operators.implication = meaning(T_NORMS, value).ok_or_else(unknown)?;
        }
        _ => return Err(misplaced(key, "a block of rules")),
    }
    Ok(())
}

fn optional<T: Copy>(table: &Table<T>, what: &str, word: &str) -> Result<Option<T>, String> {
    if is_one_of(word, &["none", ""]) { Ok(None) } else { known(table, what, word).map(Some) }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn misplaced(key: &str, owner: &str) -> String {
    format!("{} is not a property of {owner}", quoted(key))
}
