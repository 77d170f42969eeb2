//! Conditions that take one recorded value, with any credential in the place of each that was removed.

use toolmock::matching::text_of;
use toolmock::value::json::{Kind, Tree, Value};
use toolmock::value::text::nfc;

use super::call::REDACTED;

/// A pattern holds this many characters on each side of a credential. Plain comparisons hold the text between.
const CONTEXT: usize = 48;

/// What a pattern takes in the place of a credential that was a whole JSON value.
const ANY_JSON_VALUE: &str = r#"(?:"(?:[^"\\]|\\.)*"|[0-9]+)"#;
const ANY_WORD: &str = r#"[^\s&"']*"#;
const ANY_TEXT: &str = "(?s:.*)";

pub(super) fn object<const N: usize>(members: [(&str, Tree); N]) -> Tree {
    Tree::Object(members.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
}

pub(super) fn without_value(arg: &str, op: &str) -> Tree {
    object([("arg", Tree::string(arg)), ("op", Tree::string(op))])
}

/// The value goes in as text, which keeps every digit of a number.
pub(super) fn compared(arg: &str, op: &str, value: &str) -> Tree {
    let match_case = Tree::Verbatim("true".to_owned());
    let [arg, op, value] = [arg, op, value].map(Tree::string);
    object([("arg", arg), ("op", op), ("value", value), ("matchCase", match_case)])
}

/// `has_wide_gap` is that of the call.
pub(super) fn on_value(arg: &str, value: Option<Value<'_>>, has_wide_gap: bool) -> Vec<Tree> {
    match value.filter(|value| value.kind() != Kind::Null) {
        Some(value) => on_text(arg, &text_of(value), has_wide_gap),
        None => vec![without_value(arg, "isMissing")],
    }
}

/// There is no condition on a text that was all one credential, since a replay may also send none.
pub(super) fn on_text(arg: &str, text: &str, has_wide_gap: bool) -> Vec<Tree> {
    if text == REDACTED {
        return Vec::new();
    }
    if !text.contains(REDACTED) {
        return vec![compared(arg, "is", text)];
    }
    let text = nfc(text);
    let pieces = pieces(&text, has_wide_gap);
    let mut conditions = Vec::new();
    let mut pattern = "^".to_owned();
    for (index, (piece, gap)) in pieces.iter().enumerate() {
        let letters: Vec<char> = piece.chars().collect();
        match letters.first_chunk::<CONTEXT>().zip(letters.last_chunk::<CONTEXT>()) {
            Some((head, tail)) if letters.len() > 2 * CONTEXT => {
                let op = match index {
                    0 => "startsWith",
                    _ if gap.is_empty() => "endsWith",
                    _ => "contains",
                };
                conditions.push(compared(arg, op, piece));
                pattern.extend([
                    &escaped(&String::from_iter(head)),
                    ANY_TEXT,
                    &escaped(&String::from_iter(tail)),
                ]);
            }
            _ => pattern.push_str(&escaped(piece)),
        }
        pattern.push_str(gap);
    }
    conditions.push(compared(arg, "matches", &(pattern + "$")));
    conditions
}

/// A pattern for the whole of `text`.
pub(super) fn whole_pattern(text: &str, has_wide_gap: bool) -> String {
    let parts: String = pieces(text, has_wide_gap).iter().map(|(piece, gap)| escaped(piece) + gap).collect();
    format!("^{parts}$")
}

/// The text between the credentials, each piece with the pattern of the credential after it. The last has none.
fn pieces(text: &str, has_wide_gap: bool) -> Vec<(&str, &'static str)> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(REDACTED) {
        let (piece, gap, next) = match before.strip_suffix('"').zip(after.strip_prefix('"')) {
            Some((before, after)) => (before, ANY_JSON_VALUE, after),
            None => (before, if has_wide_gap { ANY_TEXT } else { ANY_WORD }, after),
        };
        pieces.push((piece, gap));
        rest = next;
    }
    pieces.push((rest, ""));
    pieces
}

fn escaped(text: &str) -> String {
    let mut pattern = String::with_capacity(text.len());
    for letter in text.chars() {
        if r"\^$.*+?()[]{}|".contains(letter) {
            pattern.push('\\');
        }
        pattern.push(letter);
    }
    pattern
}
