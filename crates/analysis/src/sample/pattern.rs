//! Text that a pattern matches: the first of its alternatives and the first letter that each part takes, or any by chance.

use toolmock::value::pattern::{Pattern, Work};
use toolmock::value::text::LetterCase;

use super::luck::Luck;

const MAX_BYTES: usize = 100_000;
const MAX_SOURCE_BYTES: usize = 10_000;
/// Each may lie within the one before, and is written by recursion.
const MAX_GROUPS: usize = 250;
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890_-./:@+ !#$%&*";

/// A pattern that cannot be run here, as with a look-ahead, gets the benefit of the doubt.
pub(super) fn finds(source: &str, text: &str) -> bool {
    Pattern::compile(source, LetterCase::Counts)
        .ok()
        .is_none_or(|pattern| pattern.is_found_in(text, &Work::default()))
}

/// Parts that may repeat do so until the text is `length` bytes long. At 0 nothing optional is written.
pub(super) fn sample(source: &str, nth: usize, length: usize, luck: &mut Luck) -> Option<String> {
    let source = &with_a_letter_for_each_category(source);
    (source.len() <= MAX_SOURCE_BYTES && source.matches('(').count() <= MAX_GROUPS).then_some(())?;
    let writes_look_ahead = luck.strikes(2);
    let mut write = |missing| {
        let (is_lean, groups) = (length == 0, Vec::new());
        Writer { rest: source, nth, is_lean, missing, writes_look_ahead, groups, luck }.sequence()
    };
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
    /// Whether what a look-around asks for is written where it stands. Otherwise the rest must have it by chance.
    writes_look_ahead: bool,
    /// The text of each numbered group, for a back-reference.
    groups: Vec<String>,
    luck: &'a mut Luck,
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
        let (mut text, mut is_chosen, mut alternatives) = (String::new(), true, 1);
        while !self.rest.is_empty() && !self.skip(')') {
            if self.skip('|') {
                alternatives += 1;
                is_chosen = self.luck.strikes(alternatives);
                if is_chosen {
                    text.clear();
                }
                continue;
            }
            let before = self.rest;
            let part = self.part()?;
            let source = before.get(..before.len() - self.rest.len())?;
            let (least, most) = self.repetition().unwrap_or((1, 1));
            if is_chosen && !part.is_empty() {
                let usual = least
                    .max(usize::from(!self.is_lean && most > 1))
                    .saturating_add(self.luck.amount(2))
                    .min(most);
                let more = self.missing.div_ceil(part.len()).min(most.saturating_sub(usual));
                self.missing = self.missing.saturating_sub(more * part.len());
                ((usual + more).checked_mul(part.len())? <= MAX_BYTES.saturating_sub(text.len()))
                    .then_some(())?;
                // By chance, each repetition of a class takes another letter.
                let is_varied = self.luck.is_on() && usual + more > 1 && source.starts_with(['[', '.']);
                let letters = if is_varied { letters_of(source) } else { Vec::new() };
                for _ in 0..usual + more {
                    text.push_str(letters.get(self.luck.pick(letters.len())).unwrap_or(&part));
                }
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
        let looks_for = sign.and_then(|rest| rest.bytes().next()).filter(|sign| b"=!".contains(sign));
        let length = if sign.is_some() { self.rest.find([':', '>', ')', '=', '!'])? + 1 } else { 1 };
        let opening = self.take(length)?;
        if opening.ends_with(')') {
            return Some(String::new());
        }
        let number = self.groups.len();
        let is_numbered = opening.ends_with(['(', '>']);
        self.groups.extend(is_numbered.then(String::new));
        // A look-around takes up none of the text's length.
        let missing = if looks_for.is_some() { std::mem::take(&mut self.missing) } else { 0 };
        let text = self.sequence()?;
        self.missing += missing;
        if let Some(group) = self.groups.get_mut(number).filter(|_| is_numbered) {
            group.clone_from(&text);
        }
        Some(if looks_for.is_none_or(|sign| sign == b'=' && self.writes_look_ahead) {
            text
        } else {
            String::new()
        })
    }

    /// One that the class or escape `source` takes.
    fn letter(&mut self, source: &str) -> Option<String> {
        let letters = letters_of(source);
        let place = if self.luck.is_on() { self.luck.pick(letters.len()) } else { self.nth };
        letters.get(place).or(letters.last()).cloned()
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
