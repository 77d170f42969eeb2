//! Header and cookie parameters, read in the styles that the input schema states.

use super::Request;
use super::brackets::members;
use super::keywords::{self, COOKIE_STYLE, COOKIES, HEADERS, SEPARATOR, STYLE};
use crate::json_schema::Shape;
use crate::value::json::Tree;
use crate::value::url::{Field, decode};

/// The headers that the schema describes, each parsed as its type and style say. Their names are in lower case.
pub(super) fn structured(request: &Request, input: Option<&Shape<'_>>) -> Vec<(String, Tree)> {
    let Some(shape) = described(input, HEADERS) else { return Vec::new() };
    let mut fields = Vec::new();
    for (name, text) in request.headers.iter().filter(|header| shape.names(&header.0)) {
        // A header's items may have a space after each comma, and do when it is sent several times.
        let is_list = shape.member(name).has_any(&[SEPARATOR]);
        fields.push(Field::new(name, &if is_list { text.replace(", ", ",") } else { text.clone() }));
    }
    members(&fields, Some(&shape), false)
}

/// `None` for a request without cookies. A cookie that the schema does not describe stays as it was sent.
pub(super) fn cookies(request: &Request, input: Option<&Shape<'_>>) -> Option<Tree> {
    let shape = described(input, COOKIES);
    let mut fields = Vec::new();
    for (name, text) in request.header_value("cookie")?.split(';').filter_map(|pair| pair.split_once('=')) {
        let name = name.trim();
        let text = text.trim();
        let is_escaped = shape.as_ref().is_some_and(|shape| {
            shape.names(name) && keywords::text(&shape.member(name), STYLE) != COOKIE_STYLE
        });
        fields.push(match is_escaped {
            true => Field { encoded: Some(text.to_owned()), ..Field::new(name, &decode(text)) },
            false => Field::new(name, text),
        });
    }
    Some(Tree::Object(members(&fields, shape.as_ref(), false)))
}

fn described<'a>(input: Option<&Shape<'a>>, keyword: &str) -> Option<Shape<'a>> {
    Some(input?.beside(input?.get(keyword)?))
}
