//! Tells a request's body apart as JSON, a form or plain text.

use super::multipart;
use crate::error::Error;
use crate::matching::Arguments;
use crate::value::json::{Json, is_space};
use crate::value::url::{Field, form_fields};

pub(super) const URL_ENCODED: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data";

pub(super) enum Body<'a> {
    Absent,
    Json(Json),
    Form(Vec<Field>),
    Text(&'a str),
    /// The body is labelled as JSON, but is not JSON.
    Malformed(&'a str),
}

impl<'a> Body<'a> {
    pub fn read(text: &'a str, content_type: &str) -> Result<Self, Error> {
        let Some(first) = text.bytes().find(|&byte| !is_space(byte)) else {
            return Ok(Self::Absent);
        };
        let media_type = media_type(content_type);
        let labelled_json = is_json(content_type);
        // Unless told otherwise, fetch labels JSON as plain text and curl labels it as a form.
        if labelled_json || matches!(first, b'{' | b'[') {
            match Json::parse(text) {
                Ok(json) => return Ok(Self::Json(json)),
                Err(syntax) if syntax.is_limit() => return Err(Arguments::past_limit(syntax, text)),
                Err(_) if labelled_json || media_type.is_empty() => return Ok(Self::Malformed(text)),
                Err(_) => {}
            }
        }
        Ok(match media_type.as_str() {
            URL_ENCODED => Self::Form(form_fields(text)),
            MULTIPART => multipart::fields(text, content_type).map_or(Self::Text(text), Self::Form),
            _ => Self::Text(text),
        })
    }
}

/// The content type without its parameters, and in lower case.
pub(crate) fn media_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

pub fn is_json(content_type: &str) -> bool {
    let media_type = media_type(content_type);
    media_type.ends_with("/json") || media_type.ends_with("+json")
}

pub(crate) fn is_xml(content_type: &str) -> bool {
    let media_type = media_type(content_type);
    media_type.ends_with("/xml") || media_type.ends_with("+xml")
}

pub(crate) fn is_multipart(content_type: &str) -> bool {
    media_type(content_type).starts_with("multipart/")
}

/// Whether the content type is JSON Lines or a JSON text sequence. OpenAPI describes both as a list.
pub(crate) fn is_json_sequence(content_type: &str) -> bool {
    let media_type = media_type(content_type);
    ["jsonl", "ndjson", "json-seq"].iter().any(|end| media_type.ends_with(end))
}

/// Reads a body of JSON Lines, or a JSON text sequence, as one list.
pub(super) fn json_sequence(text: &str) -> Option<Json> {
    let separator = if text.starts_with('\x1e') { '\x1e' } else { '\n' };
    let values: Vec<&str> = text.split(separator).filter(|value| !value.trim().is_empty()).collect();
    Json::parse(&format!("[{}]", values.join(","))).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_recognised_under_any_label_and_is_malformed_only_under_its_own_or_none() {
        assert!(matches!(Body::read(" {}", URL_ENCODED), Ok(Body::Json(_))));
        assert!(matches!(
            Body::read("{a", "Application/Problem+JSON; charset=utf-8"),
            Ok(Body::Malformed(_))
        ));
        assert!(matches!(Body::read("{a", ""), Ok(Body::Malformed(_))));
        assert!(matches!(Body::read("{a", "text/plain"), Ok(Body::Text(_))));
        assert!(matches!(Body::read("\r\n", "application/json"), Ok(Body::Absent)));
    }
}
