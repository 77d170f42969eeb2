//! Finds the `{{path}}` placeholders in a body.

use crate::error::Invalid;
use crate::format::{Piece, Template};
use crate::value::json::{Json, escape_into};
use crate::value::path::Path;
use crate::value::wording::quoted;

pub(super) fn template(body: &str, is_json: bool) -> Result<Template, Invalid> {
    let pieces = match Json::parse(body) {
        Ok(json) if is_json => json_pieces(&json)?,
        _ => text_pieces(body)?,
    };
    Ok(Template { pieces, is_json })
}

/// Everything but the strings with placeholders stays as it was written.
fn json_pieces(json: &Json) -> Result<Vec<Piece>, Invalid> {
    let mut strings = Vec::new();
    json.root().strings(&mut |string| strings.push(string));
    let between =
        |start: usize, end: usize| Piece::Literal(json.text().get(start..end).unwrap_or_default().into());
    let (mut pieces, mut copied) = (Vec::new(), 0);
    for string in strings {
        let span = string.span();
        match text_pieces(&string.as_str().unwrap_or_default())?.as_slice() {
            [] | [Piece::Literal(_)] => {}
            [Piece::Text(path)] => {
                pieces.extend([between(copied, span.start), Piece::Value(path.clone())]);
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
    match piece {
        Piece::Text(path) | Piece::Value(path) => Piece::Text(path.clone()),
        Piece::Literal(text) => {
            let mut literal = String::new();
            escape_into(&mut literal, text);
            Piece::Literal(literal)
        }
    }
}

fn text_pieces(text: &str) -> Result<Vec<Piece>, Invalid> {
    let (mut pieces, mut literal, mut rest) = (Vec::new(), String::new(), text);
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
        pieces.push(Piece::Text(placeholder(inside.trim())?));
    }
    literal.push_str(rest);
    pieces.extend((!literal.is_empty()).then_some(Piece::Literal(literal)));
    Ok(pieces)
}

fn placeholder(written: &str) -> Result<Path, Invalid> {
    let path = Path::parse(written);
    if written.is_empty() {
        let help = "Write an argument's name inside it, or remove \"template\" to keep braces as text.";
        return Err(Invalid::value("the placeholder {{}} names no argument".to_owned(), help));
    }
    if path.has_wildcard() {
        let message = format!("the placeholder {} has [*], which can find several values", quoted(written));
        return Err(Invalid::value(message, "Name one item, as in [0], or the whole list."));
    }
    Ok(path)
}
