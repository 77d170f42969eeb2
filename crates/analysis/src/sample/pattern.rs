//! Text that a pattern matches: the first of its alternatives, with the first letter that each class accepts.

use toolmock::value::pattern::{Pattern, Work};
use toolmock::value::text::LetterCase;

const MAX_BYTES: usize = 100_000;
const MAX_SOURCE_BYTES: usize = 10_000;
/// Nested groups are written by recursion, so their number is limited to protect the stack.
const MAX_GROUPS: usize = 250;
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890_-./:@+ !#$%&*";

/// The engine cannot run look-arounds, back-references or `\p{..}`.
pub(super) fn can_run(source: &str) -> bool {
    Pattern::compile(source, LetterCase::Counts).is_ok()
}

/// A pattern that the engine cannot run is taken to match.
pub(super) fn finds(source: &str, text: &str) -> bool {
    Pattern::compile(source, LetterCase::Counts)
        .ok()
        .is_none_or(|pattern| pattern.is_found_in(text, &Work::default()))
}

/// Parts that may repeat do so until the text is `length` bytes long. With a `length` of 0, nothing optional is written.
pub(super) fn sample(source: &str, nth: usize, length: usize) -> Option<String> {
    let source = &with_a_letter_for_each_category(source);
    if source.len() > MAX_SOURCE_BYTES || source.matches('(').count() > MAX_GROUPS {
        return None;
    }
    let write =
        |missing| Writer { rest: source, nth, is_lean: length == 0, missing, groups: Vec::new() }.sequence();
    let shortest = write(0)?;
    if shortest.len() >= length { Some(shortest) } else { write(length - shortest.len()) }
}

/// The engine has no tables for `\p{..}`. A letter of the category can stand for it, in a class or outside.
fn with_a_letter_for_each_category(source: &str) -> String {
    const LETTERS: [(&str, &str); 6] =
        [("Lu", "A"), ("Upper", "A"), ("N", "1"), ("Z", " "), ("P", "!"), ("S", "~")];
    let mut pieces = source.split("\\p{");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for (category, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
        plain.extend([LETTERS.iter().find(|row| category.starts_with(row.0)).map_or("a", |row| row.1), rest]);
    }
    plain
}

struct Writer<'a> {
    rest: &'a str,
    nth: usize,
    is_lean: bool,
    /// How many bytes repetitions should still add.
    missing: usize,
    /// The text of each numbered group, for a back-reference.
    groups: Vec<String>,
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

    /// Writes text for everything up to the end of the pattern, or of the current group.
    fn sequence(&mut self) -> Option<String> {
        let mut text = String::new();
        let mut is_first_alternative = true;
        while !self.rest.is_empty() && !self.skip(')') {
            if self.skip('|') {
                is_first_alternative = false;
                continue;
            }
            let part = self.part()?;
            let (least, most) = self.repetition().unwrap_or((1, 1));
            if is_first_alternative && !part.is_empty() {
                let usual = least.max(usize::from(!self.is_lean && most > 1)).min(most);
                let more = self.missing.div_ceil(part.len()).min(most.saturating_sub(usual));
                self.missing = self.missing.saturating_sub(more * part.len());
                if (usual + more).checked_mul(part.len())? > MAX_BYTES.saturating_sub(text.len()) {
                    return None;
                }
                text.push_str(&part.repeat(usual + more));
            }
        }
        Some(text)
    }

    fn part(&mut self) -> Option<String> {
        let first = self.rest.chars().next()?;
        let length = match first {
            '(' => return self.group(),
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
        match source.strip_prefix('\\').and_then(|number| number.parse::<usize>().ok()) {
            Some(number) => self.groups.get(number.checked_sub(1)?).cloned(),
            None => self.letter(source),
        }
    }

    fn group(&mut self) -> Option<String> {
        let sign = self.rest.strip_prefix("(?").map(|rest| rest.strip_prefix('<').unwrap_or(rest));
        let is_look_around = sign.is_some_and(|rest| rest.starts_with(['=', '!']));
        let length = if sign.is_some() { self.rest.find([':', '>', ')', '=', '!'])? + 1 } else { 1 };
        let opening = self.take(length)?;
        if opening.ends_with(')') {
            return Some(String::new());
        }
        let number = self.groups.len();
        let is_numbered = opening.ends_with(['(', '>']);
        self.groups.extend(is_numbered.then(String::new));
        // A look-around takes up none of the text's length.
        let missing = if is_look_around { std::mem::take(&mut self.missing) } else { 0 };
        let text = self.sequence()?;
        self.missing += missing;
        if let Some(group) = self.groups.get_mut(number).filter(|_| is_numbered) {
            group.clone_from(&text);
        }
        Some(if is_look_around { String::new() } else { text })
    }

    /// A letter that the class or escape `source` accepts.
    fn letter(&self, source: &str) -> Option<String> {
        let letters = letters_of(source);
        letters.get(self.nth).or(letters.last()).cloned()
    }

    /// Reads a quantifier, and gives the least and the most repetitions that it allows.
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

fn letters_of(class: &str) -> Vec<String> {
    let pattern = Pattern::compile(class, LetterCase::Counts);
    let mut offered = [LETTERS, class].concat();
    // A range may be given by its codes, as in `[\u4e00-\u9fa5]`.
    let code = class.split_once("\\u").and_then(|(_, rest)| u32::from_str_radix(rest.get(..4)?, 16).ok());
    offered.extend(code.and_then(char::from_u32));
    let mut letters: Vec<String> = offered.chars().map(String::from).collect();
    letters
        .retain(|letter| pattern.as_ref().is_ok_and(|pattern| pattern.is_found_in(letter, &Work::default())));
    letters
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

#[cfg(test)]
mod tests {
    use super::sample;

    #[test]
    fn text_follows_the_first_alternative_and_repeats_what_a_group_wrote() {
        assert_eq!(sample(r"^(cat|dog)-\d{2}-\1$", 0, 1).unwrap(), "cat-11-cat");
    }

    #[test]
    fn repetitions_grow_to_the_wanted_length_within_their_bounds() {
        assert_eq!(sample("^a{1,3}b+$", 0, 6).unwrap(), "aaabbb");
        assert_eq!(sample("^ab*$", 0, 0).unwrap(), "a");
    }

    #[test]
    fn a_look_around_writes_nothing_and_huge_text_is_refused() {
        assert_eq!(sample("^(?!x+)a(?<=a)$", 0, 1).unwrap(), "a");
        assert_eq!(sample("(a{1000}){1000}", 0, 1), None);
    }
}
