//! How one argument is spelled in a path, query or form. Reading and writing share it, so the two agree.

use std::borrow::Cow;

use super::{brackets, keywords, typed, xml};
use crate::json_schema::{Shape, Types};
use crate::value::json::{Json, Kind, Tree, Value};
use crate::value::url::{Field, decode, encode, push_pair, with_escaped_spaces};

/// The [`keywords`] of one argument. Each is empty where it is not stated.
pub(super) struct Style<'a> {
    shape: &'a Shape<'a>,
    name: Cow<'a, str>,
    prefix: Cow<'a, str>,
    separator: Cow<'a, str>,
    key_separator: Cow<'a, str>,
}

impl<'a> Style<'a> {
    pub fn of(shape: &'a Shape<'a>) -> Self {
        let text = |keyword| keywords::text(shape, keyword);
        Self {
            shape,
            name: text(keywords::STYLE),
            prefix: text(keywords::PREFIX),
            separator: text(keywords::SEPARATOR),
            key_separator: text(keywords::KEY_SEPARATOR),
        }
    }

    /// The value of an argument that was sent once for each of `fields`.
    pub fn read(&self, fields: &[brackets::Leaf<'_>]) -> Tree {
        let shape = self.shape;
        let types = self.shape.types();
        let mut pieces = Vec::new();
        for (_, field) in fields {
            self.split(field, &mut pieces);
        }
        if let [(_, only)] = fields {
            if self.name == keywords::JSON
                && let Ok(json) = Json::parse(&only.text)
                && (json.root().kind() == Kind::String || !shape.allows_text(&only.text))
            {
                return json.root().into();
            }
            if self.name == keywords::XML
                && let Some(value) = xml::read(&only.text, shape)
            {
                return value;
            }
            let text = self.without_prefix(&only.text);
            let is_whole =
                pieces.len() < 2 || text.starts_with('{') || (types != Types::ANY && shape.allows_text(text));
            let whole = typed::read_as(text, shape).filter(|_| is_whole);
            if let Some(value) = whole.or_else(|| self.object(&pieces)) {
                return value;
            }
            if !types.meets(Types::LIST) {
                return Tree::string(text);
            }
        }
        let items = if types.meets(Types::LIST) { &shape.item(None) } else { shape };
        Tree::List(pieces.iter().map(|text| typed::value(text, items)).collect())
    }

    /// Reads the pieces as alternating keys and values, if the argument is an object and cannot be a list.
    fn object(&self, pieces: &[String]) -> Option<Tree> {
        let types = self.shape.types();
        if self.separator.is_empty() || !types.meets(Types::OBJECT) || types.meets(Types::LIST) {
            return None;
        }
        let mut members = Vec::new();
        for pair in pieces.chunks(2) {
            let [key, text] = pair else { return None };
            members.push((key.clone(), typed::value(text, &self.shape.member(key))));
        }
        Some(Tree::Object(members))
    }

    /// An empty value in the matrix style has no `=`.
    fn without_prefix<'t>(&self, text: &'t str) -> &'t str {
        let is_bare = self.prefix.strip_suffix('=') == Some(text);
        if is_bare { "" } else { text.strip_prefix(&*self.prefix).unwrap_or(text) }
    }

    /// Splits a field at its separators. An escaped separator is part of an item, unless the field has no unescaped
    /// one: many clients escape them all.
    fn split(&self, field: &Field, pieces: &mut Vec<String>) {
        if self.separator.is_empty() {
            return pieces.push(self.without_prefix(&field.text).to_owned());
        }
        let delimiters = [&self.prefix, &self.separator, &self.key_separator];
        let has_bare = |text: &&str| delimiters.iter().any(|one| !one.is_empty() && text.contains(&***one));
        let encoded = field.encoded.as_deref().filter(has_bare);
        let text = self.without_prefix(encoded.unwrap_or(&field.text));
        let mut add =
            |piece: &str| pieces.push(if encoded.is_some() { decode(piece).into() } else { piece.into() });
        for piece in text.split(&*self.separator).filter(|_| !text.is_empty()) {
            match piece.split_once(&*self.key_separator).filter(|_| !self.key_separator.is_empty()) {
                Some((key, value)) => {
                    add(key);
                    add(value);
                }
                None => add(piece),
            }
        }
    }

    /// Adds the argument as encoded `name=value` pairs. By default a list repeats its name, and null is left out.
    pub fn write_fields(&self, name: &str, value: Value<'_>, pairs: &mut String) {
        let mut add = |name: &str, value: Value<'_>| {
            if value.kind() != Kind::Null {
                push_pair(pairs, name, &self.write_value(value));
            }
        };
        if self.name == keywords::BRACKETS || (name.ends_with(']') && value.kind() == Kind::Object) {
            brackets::write(name, value, &mut add);
        } else if value.kind() == Kind::List && self.separator.is_empty() && self.name != keywords::JSON {
            value.items().for_each(|item| add(name, item));
        } else {
            add(name, value);
        }
    }

    /// Writes the argument as one percent-encoded value.
    pub fn write_value(&self, value: Value<'_>) -> String {
        if self.name == keywords::JSON {
            return encode(&value.compact());
        }
        if self.name == keywords::XML && value.is_container() {
            return encode(&xml::write(value, self.shape, "value"));
        }
        let piece = |value: Value<'_>| {
            let text = encode(&value.as_text());
            if self.separator == "." { text.replace('.', "%2E") } else { text }
        };
        let bare = |delimiter: &str| {
            with_escaped_spaces(&encode(delimiter))
                .replace("%2C", ",")
                .replace("%3B", ";")
                .replace("%3D", "=")
        };
        let prefix = bare(&self.prefix);
        if self.separator.is_empty() || !value.is_container() {
            return prefix + &piece(value);
        }
        let separator = bare(&self.separator);
        let between = bare(if self.key_separator.is_empty() { &self.separator } else { &self.key_separator });
        let pairs = value.entries().map(|(key, inner)| format!("{}{between}{}", piece(key), piece(inner)));
        prefix + &value.items().map(piece).chain(pairs).collect::<Vec<_>>().join(&separator)
    }
}
