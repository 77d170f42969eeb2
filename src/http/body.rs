//! Tells a request's body apart as JSON, a form or plain text.

use crate::error::Error;
use crate::matching::Arguments;
use crate::value::json::{Json, is_space};

/// Names and values in the order sent. A name may repeat.
pub(super) type Fields = Vec<(String, String)>;

pub(super) enum Body<'a> {
    Absent,
    Json(Json),
    Form(Fields),
    Text(&'a str),
    /// Labelled as JSON, and not.
    Malformed(&'a str),
}

impl<'a> Body<'a> {
    pub fn read(text: &'a str, content_type: &str) -> Result<Self, Error> {
        let Some(first) = text.bytes().find(|&byte| !is_space(byte)) else {
            return Ok(Self::Absent);
        };
        let media_type = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let labelled_json = media_type.ends_with("/json") || media_type.ends_with("+json");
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
            "application/x-www-form-urlencoded" => Self::Form(url_encoded(text)),
            "multipart/form-data" => multipart(text, content_type).map_or(Self::Text(text), Self::Form),
            _ => Self::Text(text),
        })
    }
}

pub(super) fn url_encoded(text: &str) -> Fields {
    form_urlencoded::parse(text.as_bytes()).into_owned().collect()
}

fn multipart(text: &str, content_type: &str) -> Option<Fields> {
    let delimiter = format!("\r\n--{}", parameter(content_type, "boundary")?);
    let field = |part: &str| {
        let (headers, value) = part.split_once("\r\n\r\n")?;
        let name = headers.lines().find_map(|header| parameter(header, "name"))?;
        Some((name.to_owned(), value.to_owned()))
    };
    Some(text.split(delimiter.as_str()).filter_map(field).collect())
}

/// The value of `name=value` or `name="value"` among a header's parameters.
fn parameter<'h>(header: &'h str, name: &str) -> Option<&'h str> {
    let mut parameters = header.split(';').skip(1).filter_map(|parameter| parameter.split_once('='));
    Some(
        parameters
            .find(|parameter| parameter.0.trim().eq_ignore_ascii_case(name))?
            .1
            .trim()
            .trim_matches('"'),
    )
}
