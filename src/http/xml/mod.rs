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

/// The member for an object's own text, where no property stands for that.
const TEXT: &str = "#text";

/// What a value is in the document.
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
