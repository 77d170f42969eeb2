//! Multipart bodies: a form, whose parts have names, or a list, whose parts have only positions.

use super::body::{is_json, is_multipart, is_xml};
use super::{typed, xml};
use crate::json_schema::Shape;
use crate::value::json::{Json, Tree};
use crate::value::url::Field;

/// How deep lists of parts may lie in one another.
const MAX_DEPTH: usize = 4;

pub(super) struct Part<'a> {
    /// Empty for a part without a name.
    pub name: &'a str,
    pub content_type: &'a str,
    pub text: &'a str,
}

/// `None` when `content_type` names no boundary.
fn parts<'a>(text: &'a str, content_type: &str) -> Option<Vec<Part<'a>>> {
    let delimiter = format!("\r\n--{}", parameter(content_type, "boundary")?);
    let mut parts = Vec::new();
    // The first delimiter needs no line before it, and the last is followed by `--`.
    let rest = text.strip_prefix(delimiter.trim_ascii_start());
    let pieces = rest.unwrap_or(text).split(delimiter.as_str()).skip(rest.is_none().into());
    for piece in pieces.take_while(|piece| !piece.starts_with("--")) {
        let Some((headers, text)) = piece.split_once("\r\n\r\n") else { continue };
        let mut part = Part { name: "", content_type: "", text };
        for (name, value) in headers.split('\n').filter_map(|header| header.split_once(':')) {
            if name.eq_ignore_ascii_case("content-disposition") {
                part.name = parameter(value, "name").unwrap_or_default();
            } else if name.eq_ignore_ascii_case("content-type") {
                part.content_type = value;
            }
        }
        parts.push(part);
    }
    Some(parts)
}

/// The parts that have a name.
pub(super) fn fields(text: &str, content_type: &str) -> Option<Vec<Field>> {
    let mut parts = parts(text, content_type)?;
    parts.retain(|part| !part.name.is_empty());
    Some(parts.iter().map(|part| Field::new(part.name, part.text)).collect())
}

/// Every part, as an item of the list `shape`. `depth` starts at 0.
pub(super) fn items(text: &str, content_type: &str, shape: &Shape<'_>, depth: usize) -> Option<Tree> {
    let mut values = Vec::new();
    for Part { text, content_type, .. } in &parts(text, content_type)? {
        let shape = shape.item(Some(values.len()));
        let value = if is_json(content_type) {
            Json::parse(text).ok().map(|json| json.root().into())
        } else if is_xml(content_type) && !shape.allows_text(text) {
            xml::read(text, &shape)
        } else if is_multipart(content_type) && depth < MAX_DEPTH {
            items(text, content_type, &shape, depth + 1)
        } else {
            None
        };
        values.push(value.unwrap_or_else(|| typed::value(text, &shape)));
    }
    Some(Tree::List(values))
}

/// The value of `name=value` or `name="value"` among a header's parameters.
fn parameter<'h>(header: &'h str, name: &str) -> Option<&'h str> {
    let mut rest = header;
    loop {
        let (key, after) = rest.split_once('=')?;
        let (after, end) =
            after.trim_ascii_start().strip_prefix('"').map_or((after, ';'), |quoted| (quoted, '"'));
        let value;
        (value, rest) = after.split_once(end).unwrap_or((after, ""));
        if key.rsplit_once(';').map_or(key, |(_, own)| own).trim().eq_ignore_ascii_case(name) {
            return Some(value.trim());
        }
    }
}

/// The body, and its content type.
pub(super) fn write(parts: &[Part<'_>], media_type: &str) -> (String, String) {
    let mut boundary = "toolmock-z".to_owned();
    // The boundary must not occur in any part. Doubling its length each time finds one in few tries.
    while parts.iter().any(|part| part.text.contains(&boundary)) {
        boundary.push_str(&"z".repeat(boundary.len()));
    }
    let mut body = String::new();
    for Part { name, content_type, text } in parts {
        body += &format!("--{boundary}\r\n");
        if !name.is_empty() {
            let name = name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A");
            body += &format!("Content-Disposition: form-data; name=\"{name}\"\r\n");
        }
        if !content_type.is_empty() {
            body += &format!("Content-Type: {content_type}\r\n");
        }
        body += &format!("\r\n{text}\r\n");
    }
    (format!("{body}--{boundary}--\r\n"), format!("{media_type}; boundary={boundary}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back_even_if_a_part_holds_the_boundary() {
        let text = "a\r\n--toolmock-z\r\n\r\nb";
        let (body, content_type) =
            write(&[Part { name: "x\"\r\n", content_type: "", text }], "multipart/form-data");
        let [field] = &fields(&body, &content_type).unwrap()[..] else { panic!("one field was written") };
        assert_eq!((&*field.name, &*field.text), ("x%22%0D%0A", text));
    }

    #[test]
    fn a_parameter_is_not_found_inside_another() {
        assert_eq!(parameter(r#"form-data; filename="a; name=b"; NAME=c"#, "name"), Some("c"));
    }
}
