//! Words and punctuation, for FCL and for rules.

use alloc::format;
use alloc::string::ToString;

use super::error::{ReadError, on_line};
use super::values::number;
use crate::files::words::quoted;

/// The longer come first.
const PUNCTUATION: [&str; 8] = [":=", "..", ":", ";", "(", ")", ",", "|"];

/// A cursor. At the end of the text, its token is empty.
#[derive(Clone, Copy)]
pub(super) struct Tokens<'t> {
    /// From the present token on.
    rest: &'t str,
    /// That of the present token, or of the last one.
    pub line: usize,
}

impl<'t> Tokens<'t> {
    pub fn new(text: &'t str, line: usize) -> Self {
        let rest = text.trim_start();
        let skipped = if rest.is_empty() { "" } else { &text[..text.len() - rest.len()] };
        Self { rest, line: line + skipped.matches('\n').count() }
    }

    pub fn peek(&self) -> &'t str {
        let mark = |at: usize| PUNCTUATION.into_iter().find(|mark| self.rest[at..].starts_with(mark));
        mark(0).unwrap_or_else(|| {
            let mut ends = self
                .rest
                .char_indices()
                .filter(|&(at, c)| c.is_whitespace() || (!c.is_alphanumeric() && mark(at).is_some()));
            &self.rest[..ends.next().map_or(self.rest.len(), |(at, _)| at)]
        })
    }

    pub fn take(&mut self) -> &'t str {
        let token = self.peek();
        *self = Self::new(&self.rest[token.len()..], self.line);
        token
    }

    /// Whether the token is one of these, in either case.
    pub fn is_at(&self, tokens: &[&str]) -> bool {
        crate::files::words::is_one_of(self.peek(), tokens)
    }

    pub fn skip(&mut self, token: &str) -> bool {
        let is_there = self.is_at(&[token]);
        if is_there {
            self.take();
        }
        is_there
    }

    pub fn expect(&mut self, token: &str) -> Result<(), ReadError> {
        if self.skip(token) { Ok(()) } else { Err(self.unexpected(&quoted(token))) }
    }

    /// Takes a token that is not punctuation.
    pub fn word(&mut self, what: &str) -> Result<&'t str, ReadError> {
        if self.rest.is_empty() || self.is_at(&PUNCTUATION) {
            Err(self.unexpected(what))
        } else {
            Ok(self.take())
        }
    }

    /// Takes a word and gives it a meaning.
    pub fn word_as<T, E: ToString>(
        &mut self,
        what: &str,
        meaning: impl FnOnce(&'t str) -> Result<T, E>,
    ) -> Result<T, ReadError> {
        let line = self.line;
        meaning(self.word(what)?).map_err(|cause| on_line(line, cause))
    }

    pub fn number(&mut self) -> Result<f64, ReadError> {
        self.word_as("a number", number)
    }

    /// Takes all the text before the first of these tokens.
    pub fn text_until(&mut self, ends: &[&str]) -> &'t str {
        let start = self.rest;
        while !self.rest.is_empty() && !self.is_at(ends) {
            self.take();
        }
        &start[..start.len() - self.rest.len()]
    }

    pub fn unexpected(&self, wanted: &str) -> ReadError {
        let found = if self.rest.is_empty() { "the end".to_string() } else { quoted(self.peek()) };
        on_line(self.line, format!("expected {wanted}, but found {found}"))
    }
}
