//! Text that a pattern matches: the first of its alternatives, and the first letter that each part takes.

use crate::value::pattern::{Pattern, Work};
use crate::value::text::LetterCase;

const MAX_BYTES: usize = 100_000;
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890_-./:@+ ";

/// A pattern that cannot be run here, as with a look-ahead, gets the benefit of the doubt.
pub(super) fn finds(source: &str, text: &str) -> bool {
    Pattern::compile(source, LetterCase::Counts)
        .ok()
        .is_none_or(|pattern| pattern.is_found_in(text, &Work::new()))
}

/// Parts that may repeat do so until the text is `length` bytes long. At 0 nothing optional is written.
pub(super) fn sample(source: &str, nth: usize, length: usize) -> Option<String> {
    // This also bounds its size and nesting.
    Pattern::compile(source, LetterCase::Counts).ok()?;
    let write = |missing| Writer { rest: source, nth, is_lean: length == 0, missing }.sequence();
    let shortest = write(0)?;
    if shortest.len() >= length { Some(shortest) } else { write(length - shortest.len()) }
}

struct Writer<'a> {
    rest: &'a str,
    nth: usize,
    is_lean: bool,
    /// How many bytes repetitions should still add.
    missing: usize,
}

impl<'a> Writer<'a> {
    fn take(&mut self, bytes: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at_checked(bytes)?;
        self.rest = rest;
        Some(taken)
    }

    fn skip(&mut self, prefix: char) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Up to the end of the pattern or of the group.
    fn sequence(&mut self) -> Option<String> {
        let (mut text, mut is_first_alternative) = (String::new(), true);
        while !self.rest.is_empty() && !self.skip(')') {
            if self.skip('|') {
                is_first_alternative = false;
                continue;
            }
            let part = self.part()?;
            let (least, most) = self.repetition().unwrap_or((1, 1));
            if is_first_alternative && !part.is_empty() {
                let usual = least.max(usize::from(!self.is_lean && most > 1));
                let more = self.missing.div_ceil(part.len()).min(most.saturating_sub(usual));
                self.missing = self.missing.saturating_sub(more * part.len());
                ((usual + more).checked_mul(part.len())? + text.len() <= MAX_BYTES).then_some(())?;
                text.push_str(&part.repeat(usual + more));
            }
        }
        Some(text)
    }

    fn part(&mut self) -> Option<String> {
        let first = self.rest.chars().next()?;
        let length = match first {
            '(' => {
                let opening =
                    if self.rest.starts_with("(?") { self.rest.find([':', '>', ')'])? + 1 } else { 1 };
                return if self.take(opening)?.ends_with(')') {
                    Some(String::new())
                } else {
                    self.sequence()
                };
            }
            '[' => class_length(self.rest)?,
            '\\' => match self.rest.chars().nth(1)? {
                'u' => 6,
                'x' => 4,
                letter => 1 + letter.len_utf8(),
            },
            _ => first.len_utf8(),
        };
        let source = self.take(length)?;
        if matches!(source, "^" | "$" | "\\b" | "\\B") {
            return Some(String::new());
        }
        if !matches!(first, '[' | '\\' | '.') {
            return Some(source.to_owned());
        }
        let pattern = Pattern::compile(source, LetterCase::Counts).ok()?;
        let (mut taken, mut left) = (None, self.nth + 1);
        for letter in [LETTERS, source].concat().chars().map(String::from) {
            if left > 0 && pattern.is_found_in(&letter, &Work::new()) {
                (taken, left) = (Some(letter), left - 1);
            }
        }
        taken
    }

    fn repetition(&mut self) -> Option<(usize, usize)> {
        let (length, range) = match self.rest.chars().next()? {
            '?' => (1, (0, 1)),
            '*' => (1, (0, usize::MAX)),
            '+' => (1, (1, usize::MAX)),
            _ => {
                let (inside, _) = self.rest.strip_prefix('{')?.split_once('}')?;
                let (least, most) = inside.split_once(',').unwrap_or((inside, inside));
                (inside.len() + 2, (least.parse().ok()?, most.parse().unwrap_or(usize::MAX)))
            }
        };
        self.take(length)?;
        self.skip('?');
        Some(range)
    }
}

fn class_length(source: &str) -> Option<usize> {
    let mut escaped = false;
    let closes = |byte| {
        let closes = byte == b']' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    };
    Some(source.bytes().position(closes)? + 1)
}
