//! From a value to the XML body that its schema describes.

use super::element::INSTANCE_NAMESPACE;
use super::{Kind, Node};
use crate::json_schema::Shape;
use crate::value::json::{self, Value};

/// `name` is the root's, unless its schema states one.
pub(in crate::http) fn write(value: Value<'_>, shape: &Shape<'_>, name: &str) -> String {
    let mut document = Content::default();
    document.add_node(&Node { kind: Kind::Element, ..Node::of(shape, name) }, value, shape);
    document.inner
}

/// What goes in an element.
#[derive(Default)]
struct Content {
    attributes: String,
    inner: String,
}

impl Content {
    fn add_node(&mut self, node: &Node<'_>, value: Value<'_>, shape: &Shape<'_>) {
        let [prefix, namespace] =
            ["prefix", "namespace"].map(|key| node.xml.member(key).as_str().unwrap_or_default());
        let colon = if prefix.is_empty() { "" } else { ":" };
        let name = as_name(&format!("{prefix}{colon}{}", node.name));
        let declare = |content: &mut Self| {
            let start = format!(" xmlns{colon}{prefix}=\"");
            if !namespace.is_empty() && !content.attributes.contains(&start) {
                content.attributes += &format!("{start}{}\"", escaped(&namespace));
            }
        };
        match node.kind {
            Kind::Element => {
                let mut content = Self::default();
                declare(&mut content);
                if value.kind() == json::Kind::Null {
                    content.attributes += &format!(r#" xmlns:xsi="{INSTANCE_NAMESPACE}" xsi:nil="true""#);
                }
                content.add_parts(&node.name, value, shape);
                self.inner += &format!("<{name}{}>{}</{name}>", content.attributes, content.inner);
            }
            Kind::Attribute if value.kind() != json::Kind::Null => {
                if !prefix.is_empty() {
                    declare(self);
                }
                self.attributes += &format!(r#" {name}="{}""#, escaped(&value.as_text()));
            }
            _ => self.add_parts(&node.name, value, shape),
        }
    }

    /// A list's items, an object's members, or else the text.
    fn add_parts(&mut self, name: &str, value: Value<'_>, shape: &Shape<'_>) {
        for (index, item) in value.items().enumerate() {
            let shape = shape.item(Some(index));
            self.add_node(&Node::of(&shape, name), item, &shape);
        }
        for (key, member) in value.members() {
            let shape = shape.member(&key);
            let node = Node::of(&shape, &key);
            // A list that the schema does not describe repeats its name, as it is read.
            let repeats = member.kind() == json::Kind::List && !super::is_list(&shape);
            self.add_node(
                &Node { kind: if repeats { Kind::Unwrapped } else { node.kind }, ..node },
                member,
                &shape,
            );
        }
        if !value.is_container() && value.kind() != json::Kind::Null {
            self.inner += &escaped(&value.as_text());
        }
    }
}

/// A map's key may be any text, and must not become markup.
fn as_name(text: &str) -> String {
    let may_start = |letter: char| !letter.is_ascii() || letter.is_ascii_alphabetic() || letter == '_';
    let mut name = if text.chars().next().is_some_and(may_start) { "" } else { "_" }.to_owned();
    for letter in text.chars() {
        name.push(if may_start(letter) || matches!(letter, '-' | '.' | '0'..=':') { letter } else { '_' });
    }
    name
}

fn escaped(text: &str) -> String {
    quick_xml::escape::escape(text).into_owned()
}
