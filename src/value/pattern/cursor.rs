//! Reads through a pattern, and names the place of an error.

use super::{MAX_SIZE, PatternError};
use crate::value::wording::grouped;

pub(super) type Parsed<T> = Result<T, PatternError>;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    source: &'a str,
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, rest: source }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn take(&mut self) -> Option<char> {
        let mut letters = self.rest.chars();
        let letter = letters.next();
        self.rest = letters.as_str();
        letter
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    pub fn take_while(&mut self, accept: fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|letter| !accept(letter)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at_checked(end).unwrap_or_default();
        self.rest = rest;
        taken
    }

    /// An error about what starts at the cursor.
    pub fn error(&self, cause: &str, remedy: &'static str) -> PatternError {
        let character = self.source.chars().count() - self.rest.chars().count() + 1;
        PatternError { cause: format!("{cause} at character {character}"), remedy, is_limit: false }
    }
}

pub(super) fn within_limit(size: usize) -> Parsed<usize> {
    if size <= MAX_SIZE {
        return Ok(size);
    }
    Err(PatternError {
        cause: format!("with its repetitions written out, its size is over {}", grouped(MAX_SIZE)),
        remedy: "This limit is fixed. Use + or * in place of a large count, or isOneOf for a list of texts.",
        is_limit: true,
    })
}
