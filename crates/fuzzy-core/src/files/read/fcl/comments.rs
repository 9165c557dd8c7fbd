//! FCL's comments, which may stand anywhere.

use alloc::string::String;

use crate::files::read::error::{ReadError, on_line};

/// How each kind starts and ends.
const COMMENTS: [(&str, &str); 4] = [("(*", "*)"), ("/*", "*/"), ("//", "\n"), ("#", "\n")];

/// The text with a space for each comment, and every line where it was.
pub(crate) fn without_comments(mut rest: &str) -> Result<String, ReadError> {
    let mut text = String::with_capacity(rest.len());
    while let Some(first) = rest.chars().next() {
        let Some((start, end)) = COMMENTS.into_iter().find(|(start, _)| rest.starts_with(start)) else {
            text.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        let length = match rest[start.len()..].find(end) {
            Some(inside) => start.len() + inside + end.len(),
            None if end == "\n" => rest.len(),
            None => return Err(on_line(1 + text.matches('\n').count(), "this comment is never closed")),
        };
        text.push(' ');
        text.extend(rest[..length].matches('\n'));
        rest = &rest[length..];
    }
    Ok(text)
}
