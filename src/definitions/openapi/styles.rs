//! Turns the `style` and `explode` of a parameter or of a form's field into the keywords that requests are read by.

use super::{Api, text};
use crate::http::keywords::{BRACKETS, COOKIE_STYLE, JSON, KEY_SEPARATOR, PREFIX, SEPARATOR, STYLE, XML};
use crate::http::{is_json, is_xml};
use crate::value::json::{Tree, Value};

/// How many parts of a schema are looked at for its types.
const MOST_PARTS: usize = 64;

pub(super) type Keywords = Vec<(String, Tree)>;

/// How a value is sent.
pub(super) enum Sent {
    /// The value is sent under its own name, in the style that the keywords describe.
    Named(Keywords),
    /// An object whose members are fields of their own.
    Spread,
}

impl<'a> Api<'a> {
    /// Whether `schema`, or a part or alternative of it, is of the type `name`.
    pub(super) fn may_be(&self, schema: Value<'a>, name: &str) -> bool {
        let mut parts = vec![schema];
        for next in 0..MOST_PARTS {
            let Some(&part) = parts.get(next) else { break };
            let stated = part.member("type");
            let is_implied = name == "object" && !part.has("type") && part.has("properties");
            if is_implied || stated.is_string(name) || stated.lists(name) {
                return true;
            }
            parts.extend(part.member("$ref").as_str().and_then(|link| self.follow(&link)));
            for keyword in ["allOf", "anyOf", "oneOf"] {
                parts.extend(part.member(keyword).items());
            }
        }
        false
    }

    /// The style of a value that is sent as a document of `media_type`. It is empty if the value is sent as plain
    /// text.
    pub(super) fn style_for(&self, media_type: &str, schema: Value<'a>) -> &'static str {
        if is_json(media_type) {
            JSON
        } else if is_xml(media_type) && self.may_be(schema, "object") {
            XML
        } else {
            ""
        }
    }

    /// `owner` is a Parameter Object or an Encoding Object.
    pub(super) fn sent(&self, owner: Value<'a>, name: &str, schema: Value<'a>) -> Sent {
        let usual = if owner.says("in", "path") || owner.says("in", "header") { "simple" } else { "form" };
        let style = text(owner, "style").unwrap_or_else(|| usual.to_owned());
        let is_exploded =
            owner.member("explode").as_bool().unwrap_or(style == "form" || style == COOKIE_STYLE);
        let is_list = self.may_be(schema, "array");
        let is_object = !is_list && self.may_be(schema, "object");
        let has_pairs = is_exploded && is_object;
        let named = format!(";{name}=");
        let (prefix, separator) = match &*style {
            BRACKETS => return Sent::in_style(BRACKETS),
            "simple" => ("", ","),
            "label" => (".", if is_exploded { "." } else { "," }),
            "matrix" if has_pairs => (";", ";"),
            "matrix" => (&*named, if is_exploded { &named } else { "," }),
            _ if has_pairs => return Sent::Spread,
            _ if is_exploded => ("", ""),
            "spaceDelimited" => ("", " "),
            "pipeDelimited" => ("", "|"),
            _ => ("", ","),
        };
        let mut keywords = Vec::new();
        state(&mut keywords, STYLE, if style == COOKIE_STYLE { COOKIE_STYLE } else { "" });
        state(&mut keywords, PREFIX, prefix);
        state(&mut keywords, SEPARATOR, if is_list || is_object { separator } else { "" });
        state(&mut keywords, KEY_SEPARATOR, if has_pairs { "=" } else { "" });
        Sent::Named(keywords)
    }
}

impl Sent {
    pub fn in_style(style: &str) -> Self {
        let mut keywords = Vec::new();
        state(&mut keywords, STYLE, style);
        Self::Named(keywords)
    }
}

/// Adds a keyword, unless its text is empty.
pub(super) fn state(keywords: &mut Keywords, name: &str, text: &str) {
    if !text.is_empty() {
        keywords.push((name.to_owned(), Tree::string(text)));
    }
}
