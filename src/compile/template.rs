//! A body with `{{path}}` placeholders.

use crate::error::Error;
use crate::format::MAX_PAYLOAD_BYTES;
use crate::json::{Json, Kind, escape_into};
use crate::matching::{Arguments, text_of};
use crate::path::Path;
use crate::read::Invalid;
use crate::wording::quoted;

#[derive(Debug)]
pub(crate) struct Template {
    pieces: Vec<Piece>,
    is_json: bool,
}

#[derive(Debug)]
enum Piece {
    Literal(String),
    /// The argument's text.
    Text(Path),
    /// The argument's JSON, in place of a whole string.
    Value(Path),
}

impl Template {
    pub fn compile(body: &str, is_json: bool) -> Result<Self, Invalid> {
        let pieces = match Json::parse(body) {
            Ok(json) if is_json => json_pieces(&json)?,
            _ => text_pieces(body)?,
        };
        Ok(Self { pieces, is_json })
    }

    pub fn placeholders(&self) -> impl Iterator<Item = &Path> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Text(path) | Piece::Value(path) => Some(path),
            Piece::Literal(_) => None,
        })
    }

    pub fn fill(&self, arguments: &Arguments<'_>) -> Result<String, Error> {
        let find = |path| arguments.first(path).filter(|value| value.kind() != Kind::Null);
        let mut body = String::new();
        for piece in &self.pieces {
            match piece {
                Piece::Literal(text) => body.push_str(text),
                Piece::Value(path) => {
                    body.push_str(&find(path).map_or("null".to_owned(), |value| value.compact()))
                }
                Piece::Text(path) => {
                    let text = find(path).map(text_of).unwrap_or_default();
                    if self.is_json { escape_into(&mut body, &text) } else { body.push_str(&text) }
                }
            }
            if body.len() > MAX_PAYLOAD_BYTES {
                return Err(Error::limit(
                    "With the arguments filled in, the response is larger than 16 MiB. This limit is fixed: \
                     repeat less of the arguments in the template."
                        .to_owned(),
                ));
            }
        }
        Ok(body)
    }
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
