//! Finds the `{{path}}` placeholders in text or JSON.

use super::Reader;
use crate::error::Invalid;
use crate::format::{Name, Piece, Placeholder, Template};
use crate::value::json::{Json, Kind, escape_into};
use crate::value::path::{Path, Step};
use crate::value::wording::quoted;

/// Reports a bad placeholder at the reader's place.
pub(super) fn template(reader: &mut Reader, text: &str, is_json: bool) -> Option<Template> {
    let pieces = match Json::parse(text) {
        Ok(json) if is_json => json_pieces(&json, reader.tool_uses_records),
        _ => text_pieces(text, reader.tool_uses_records),
    };
    Some(Template { pieces: reader.accept(pieces)?, is_json })
}

/// The path of the argument that `text` stands for, if `text` is one placeholder and nothing else.
pub fn placeholder_argument(text: &str) -> Option<Path> {
    match text_pieces(text, true).ok()?.as_slice() {
        [Piece::Text(placeholder)]
            if placeholder.name.is_none() && placeholder.path.request_part().is_none() =>
        {
            Some(placeholder.path.clone())
        }
        _ => None,
    }
}

/// Everything but the strings with placeholders stays as it was written.
fn json_pieces(json: &Json, names_win: bool) -> Result<Vec<Piece>, Invalid> {
    let mut strings = Vec::new();
    json.root().strings(&mut |string| strings.push(string));
    let between =
        |start: usize, end: usize| Piece::Literal(json.text().get(start..end).unwrap_or_default().into());
    let mut pieces = Vec::new();
    let mut copied = 0;
    for string in strings {
        let span = string.span();
        match text_pieces(&string.as_str().unwrap_or_default(), names_win)?.as_slice() {
            [] | [Piece::Literal(_)] => {}
            [Piece::Text(placeholder)] => {
                pieces.extend([between(copied, span.start), Piece::Value(placeholder.clone())]);
                copied = span.end;
            }
            parts => {
                pieces.push(between(copied, span.start + 1));
                pieces.extend(parts.iter().map(escaped));
                copied = span.end - 1;
            }
        }
    }
    pieces.push(between(copied, json.text().len()));
    Ok(pieces)
}

fn escaped(piece: &Piece) -> Piece {
    let Piece::Literal(text) = piece else {
        return piece.clone();
    };
    let mut literal = String::new();
    escape_into(&mut literal, text);
    Piece::Literal(literal)
}

fn text_pieces(text: &str, names_win: bool) -> Result<Vec<Piece>, Invalid> {
    let mut pieces = Vec::new();
    let mut literal = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("}}") {
        rest = after;
        let Some((before, inside)) = before.rsplit_once("{{") else {
            literal.extend([before, "}}"]);
            continue;
        };
        literal.push_str(before);
        if !literal.is_empty() {
            pieces.push(Piece::Literal(std::mem::take(&mut literal)));
        }
        pieces.push(Piece::Text(Box::new(placeholder(inside.trim(), names_win)?)));
    }
    literal.push_str(rest);
    if !literal.is_empty() {
        pieces.push(Piece::Literal(literal));
    }
    Ok(pieces)
}

fn placeholder(written: &str, names_win: bool) -> Result<Placeholder, Invalid> {
    let refuse =
        |cause: &str, help| Err(Invalid::value(format!("the placeholder {} {cause}", quoted(written)), help));
    let (mut named, mut default, mut fallback) = (written, None, None);
    if let Some((before, after)) = written.split_once("??") {
        default = default_value(after).filter(|_| !before.is_empty());
        if default.is_none() && !before.is_empty() && is_fallback(after.trim()) {
            fallback = Some(Box::new(placeholder(after.trim(), names_win)?));
        }
        if default.is_some() || fallback.is_some() {
            named = before.trim_end();
        } else if names_win {
            let help = "Write a name, ?? and then another name, a number, text in double quotes, true, false, null or [].";
            return refuse("has no usable default", help);
        }
    }
    let optional = named.strip_suffix('?').filter(|_| names_win);
    let path = Path::parse(optional.unwrap_or(named).trim_end());
    if path.as_str().is_empty() {
        let help = "Write an argument's name inside it. To keep braces as text, write \"template\": false.";
        return Err(Invalid::value("the placeholder {{}} names no argument".to_owned(), help));
    }
    if path.has_wildcard() {
        return refuse(
            "has [*], which can find several values",
            "Name one item, as in [0], or the whole list.",
        );
    }
    let first = if let Some(Step::Key(first)) = path.steps().first() { first } else { path.as_str() };
    let name = Name::SPELLINGS.iter().find(|(_, spelling)| *spelling == first).map(|(name, _)| *name);
    let as_argument = (!names_win && (name.is_some() || named != written)).then(|| Path::parse(written));
    Ok(Placeholder { path, name, default, fallback, is_optional: optional.is_some(), as_argument })
}

/// Each name of a chain is read and looked up by recursion.
const MOST_FALLBACKS: usize = 16;

/// Whether the text after `??` starts with a name. Prose and text in single quotes are mistakes, and not names.
fn is_fallback(written: &str) -> bool {
    let first = written.split("??").next().unwrap_or_default().trim_end();
    let outside_brackets = first.split('[').next().unwrap_or_default();
    first.starts_with(|letter: char| letter.is_alphabetic() || matches!(letter, '$' | '_'))
        && !first.ends_with('?')
        && !outside_brackets.contains(char::is_whitespace)
        && written.matches("??").count() < MOST_FALLBACKS
}

fn default_value(written: &str) -> Option<Json> {
    let json = Json::parse(written.trim()).ok()?;
    let value = json.root();
    (!value.is_container() || (value.kind() == Kind::List && value.is_empty())).then_some(json)
}
