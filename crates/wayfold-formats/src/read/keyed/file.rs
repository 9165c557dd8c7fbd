//! From a file's text to a struct, and from a [`KeyError`] to a line of that text.

use std::hint::black_box;

use serde::de::DeserializeOwned;
use toml_spanner::{Arena, ErrorKind, Item};

use super::deserializer::deserialize;
use super::error::{KeyError, Step};
use super::json_line;
use crate::Source;
use crate::error::{BARE_CARRIAGE_RETURNS, ParseError, ReadError, with_space_hint};

pub(crate) const MOST_SCENE_MEGABYTES: u64 = 64;
const MOST_BATCH_MEGABYTES: u64 = 1024;

const BACKSLASH: &str =
    r"a backslash in double quotes begins an escape; write a path with / in place of each \";
const ONE_OBJECT: &str = "each line must be one whole JSON object";

/// Reads a TOML file as `Keys`, and gives them to `build`.
pub(crate) fn read_toml<Keys: DeserializeOwned, T>(
    source: &Source,
    most_megabytes: u64,
    build: impl FnOnce(Keys) -> Result<T, KeyError>,
) -> Result<T, ReadError> {
    let (text, arena) = (source.parse(most_megabytes, Ok)?, Arena::new());
    let tree = parse_toml(&text, &arena).map_err(|error| error.in_file(source.path()))?;
    keys_of(&tree).and_then(build).map_err(|error| {
        let line = offset_of(&error.path, &tree).map(|offset| line_at(&text, offset));
        error.located(source, line)
    })
}

/// Reads one JSON object as `Keys`, and gives them to `build`. Errors call it by this `name`.
pub(crate) fn read_json<Keys: DeserializeOwned, T>(
    name: &str,
    json: &str,
    build: impl FnOnce(Keys) -> Result<T, KeyError>,
) -> Result<T, ReadError> {
    let arena = Arena::new();
    let tree = parse_json(json, &arena).map_err(KeyError::new);
    tree.and_then(|tree| build(keys_of(&tree)?)).map_err(|error| error.located(&name.into(), None))
}

/// Reads the one scene of a `.toml`, or one from each line of a `.jsonl`. `build` also gets the number of that line.
#[cfg(feature = "scenes")]
pub(crate) fn read_scenes<Keys: DeserializeOwned, T>(
    source: &Source,
    mut build: impl FnMut(Keys, Option<usize>) -> Result<T, KeyError>,
) -> Result<Vec<T>, ReadError> {
    match source.extension().as_str() {
        "toml" => Ok(vec![read_toml(source, MOST_SCENE_MEGABYTES, |keys| build(keys, None))?]),
        "jsonl" | "ndjson" => {
            let text = source.parse(MOST_BATCH_MEGABYTES, Ok)?;
            let scene = |(number, line)| {
                let arena = Arena::new();
                let tree = parse_json(line, &arena).map_err(KeyError::new);
                let scene = tree.and_then(|tree| build(keys_of(&tree)?, Some(number)));
                scene.map_err(|error| error.located(source, Some(number)))
            };
            (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).map(scene).collect()
        }
        _ => Err(ParseError::new("a scene's name must end in .toml, or in .jsonl for one scene a line")
            .in_file(source.path())),
    }
}

fn keys_of<Keys: DeserializeOwned>(tree: &Item<'_>) -> Result<Keys, KeyError> {
    // A Windows path such as "maps\new.yaml" parses, but with a line feed in it.
    let has_escape = |key: &&str| tree[*key].as_str().is_some_and(|name| name.contains(char::is_control));
    match ["map", "robot"].into_iter().find(has_escape) {
        Some(key) => Err(KeyError::new(BACKSLASH).under(key)),
        None => deserialize(tree),
    }
}

/// Where the innermost value on the path begins. A key that is missing is blamed on its table.
fn offset_of(path: &[Step], tree: &Item<'_>) -> Option<u32> {
    let values = path.iter().scan(tree, |value, step| {
        *value = match step {
            Step::Key(key) => value[key.as_str()].item()?,
            Step::Index(index) => value[*index].item()?,
        };
        Some(value.span().start)
    });
    values.last()
}

fn line_at(text: &str, offset: u32) -> usize {
    1 + text.bytes().take(offset as usize).filter(|&byte| byte == b'\n').count()
}

/// Refuses a text whose tree would not fit in memory, since the parser would abort the process.
fn check_memory(text: &str) -> Result<(), String> {
    /// The most that a list, a table or an entry of either takes, with the room that the arena keeps for growth.
    const BYTES_A_PART: usize = 128;
    let parts = text.bytes().filter(|byte| matches!(byte, b'[' | b'{' | b',' | b'=')).count();
    let bytes = parts.saturating_mul(BYTES_A_PART);
    let reserved = black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes);
    reserved.map_err(|_| format!("its values need {} MB, which this computer lacks", bytes >> 20))
}

fn parse_toml<'a>(text: &'a str, arena: &'a Arena) -> Result<Item<'a>, ParseError> {
    check_memory(text).map_err(ParseError::new)?;
    let document = toml_spanner::parse(text, arena).map_err(|error| {
        let line = line_at(text, error.span().start);
        let message = match error.kind() {
            ErrorKind::UnexpectedEof => {
                "the file ends within a value, or in an unclosed list or table".to_owned()
            }
            _ => error.message(text),
        };
        ParseError::on_line(line, syntax_cause(&message, text.lines().nth(line - 1).unwrap_or_default()))
    })?;
    Ok(document.into_table().into_item())
}

/// For the commonest mistakes, the parser's own message about a line of TOML does not name the cause.
fn syntax_cause(message: &str, line: &str) -> String {
    if line.trim_end().contains('\r') {
        return BARE_CARRIAGE_RETURNS.to_owned();
    }
    let code = line.split('#').next().unwrap_or_default();
    if code.split('"').skip(1).step_by(2).any(|quoted| quoted.contains('\\')) {
        return BACKSLASH.to_owned();
    }
    match code.split('=').skip(1).find_map(with_decimal_comma) {
        Some((whole, fraction)) => {
            format!("{whole},{fraction} has a decimal comma; write it as {whole}.{fraction}")
        }
        None => with_space_hint(message, line),
    }
}

/// The digits before and after the comma, if a value begins as `-0,3` does.
fn with_decimal_comma(value: &str) -> Option<(&str, &str)> {
    let (whole, rest) = value.trim_start().split_once(',')?;
    let fraction = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
    (whole.parse::<i32>().is_ok() && !fraction.is_empty()).then_some((whole, fraction))
}

fn parse_json<'a>(line: &str, arena: &'a Arena) -> Result<Item<'a>, String> {
    check_memory(line)?;
    let tree = json_line::parse(line, arena).map_err(|error| {
        let cause = error.to_string().replace("at line 1 column", "at column");
        match error.is_data() {
            true => cause,
            false if line.contains("}\r{") => BARE_CARRIAGE_RETURNS.to_owned(),
            false if cause.starts_with("invalid escape") => BACKSLASH.to_owned(),
            false => format!("{cause}; {ONE_OBJECT}"),
        }
    })?;
    if tree.as_table().is_some() { Ok(tree) } else { Err(ONE_OBJECT.to_owned()) }
}
