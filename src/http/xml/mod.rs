//! XML bodies, laid out as the `xml` keywords of an OpenAPI schema say. Reading and writing share the names.

mod element;
mod read;
mod write;

use std::borrow::Cow;

pub(super) use read::read;
pub(super) use write::write;

use super::keywords;
use crate::json_schema::{Shape, Types};
use crate::value::json::Value;

/// The key under which an element's own text goes, when no property of the schema stands for that text.
const TEXT: &str = "#text";

/// The kind of XML node that a value is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Element,
    Attribute,
    Text,
    /// Its items or members stand directly in its parent.
    Unwrapped,
}

struct Node<'a> {
    kind: Kind,
    /// Without a prefix.
    name: Cow<'a, str>,
    /// The schema's XML Object.
    xml: Value<'a>,
}

impl<'a> Node<'a> {
    /// `inherited` is the property's name, or for an item that of its list.
    fn of(shape: &Shape<'a>, inherited: &'a str) -> Self {
        let xml = shape.get("xml").unwrap_or(Value::NULL);
        let kind = match xml.member("nodeType").as_str().as_deref() {
            Some("attribute") => Kind::Attribute,
            Some("text" | "cdata") => Kind::Text,
            Some("none") => Kind::Unwrapped,
            None if inherited == TEXT => Kind::Text,
            None if xml.is_set("attribute") => Kind::Attribute,
            None if is_list(shape) && !xml.is_set("wrapped") => Kind::Unwrapped,
            _ => Kind::Element,
        };
        let stated = xml.get("name").or_else(|| shape.get(keywords::XML_NAME)).and_then(Value::as_str);
        Self { kind, name: stated.filter(|_| kind != Kind::Unwrapped).unwrap_or(inherited.into()), xml }
    }
}

fn is_list(shape: &Shape<'_>) -> bool {
    shape.types().meets(Types::LIST) && (shape.types() != Types::ANY || shape.has_any(&["items"]))
}

fn local_name(name: &str) -> &str {
    name.rsplit_once(':').map_or(name, |(_, local)| local)
}
