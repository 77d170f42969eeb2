//! Fills a body's placeholders from a call.

use crate::error::Error;
use crate::format::{MAX_PAYLOAD_BYTES, Piece, Template};
use crate::matching::{Arguments, text_of};
use crate::value::json::{Kind, escape_into};

pub(super) fn fill(template: &Template, arguments: &Arguments<'_>) -> Result<String, Error> {
    let find = |path| arguments.first(path).filter(|value| value.kind() != Kind::Null);
    let mut body = String::new();
    for piece in &template.pieces {
        match piece {
            Piece::Literal(text) => body.push_str(text),
            Piece::Value(path) => {
                body.push_str(&find(path).map_or("null".to_owned(), |value| value.compact()))
            }
            Piece::Text(path) => {
                let text = find(path).map(text_of).unwrap_or_default();
                if template.is_json { escape_into(&mut body, &text) } else { body.push_str(&text) }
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
