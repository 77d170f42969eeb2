//! From an XML body to the value that its schema describes.

use std::mem::take;

use indexmap::IndexMap;

use super::element::Element;
use super::{Kind, Node, TEXT, is_list, local_name};
use crate::http::typed;
use crate::json_schema::{Shape, Types};
use crate::value::json::{Tree, Value};

const MAX_UNWRAPPED: usize = 2;

/// `None` unless `text` is well formed. The root element may have any name.
pub(in crate::http) fn read(text: &str, shape: &Shape<'_>) -> Option<Tree> {
    Some(value(&Element::parse(text)?, shape))
}

fn value(element: &Element, shape: &Shape<'_>) -> Tree {
    if element.is_nil {
        return Value::NULL.into();
    }
    if is_list(shape) && !element.is_attribute {
        let items: Vec<&Element> = element.children.iter().filter(|child| !child.is_attribute).collect();
        return list(&items, shape);
    }
    let types = shape.types();
    let has_elements = element.children.iter().any(|child| !child.is_attribute);
    if !has_elements
        && (!types.meets(Types::OBJECT) || types.meets(Types::TEXT) && element.children.is_empty())
    {
        return scalar(&element.text, shape);
    }
    let mut unread = Unread { text: &element.text, groups: IndexMap::new() };
    for child in &element.children {
        unread.groups.entry(Unread::key(&child.name, child.is_attribute)).or_default().push(child);
    }
    let mut members = unread.members(shape, 0);
    // A child that the schema does not describe keeps its own name, unless a property has that name. A repeated child
    // becomes a list.
    let named = members.len();
    for group in unread.groups.values() {
        let Some(first) = group.first() else { continue };
        let name = if first.name.is_empty() { TEXT } else { &first.name };
        if !members.iter().take(named).any(|member| member.0 == name) {
            members.push((name.to_owned(), one_or_all(group, &shape.member(name))));
        }
    }
    if !unread.text.trim_ascii().is_empty() {
        members.push((TEXT.to_owned(), Tree::string(unread.text)));
    }
    Tree::Object(members)
}

/// XML Schema also spells a boolean as 1 or 0.
fn scalar(text: &str, shape: &Shape<'_>) -> Tree {
    let spelled = match text.trim_ascii() {
        "1" => "true",
        "0" => "false",
        _ => text,
    };
    typed::read_as(text, shape)
        .or_else(|| typed::read_as(spelled, shape))
        .unwrap_or_else(|| Tree::string(text))
}

fn list(items: &[&Element], shape: &Shape<'_>) -> Tree {
    Tree::List(items.iter().enumerate().map(|(index, item)| value(item, &shape.item(Some(index)))).collect())
}

fn one_or_all(group: &[&Element], shape: &Shape<'_>) -> Tree {
    match group {
        [only] => value(only, shape),
        _ => Tree::List(group.iter().map(|element| value(element, shape)).collect()),
    }
}

/// The children of one element that no property has taken yet, by name.
struct Unread<'e> {
    text: &'e str,
    groups: IndexMap<String, Vec<&'e Element>>,
}

impl<'e> Unread<'e> {
    fn key(name: &str, is_attribute: bool) -> String {
        if is_attribute { format!("@{}", local_name(name)) } else { local_name(name).to_owned() }
    }

    fn take(&mut self, node: &Node<'_>) -> Vec<&'e Element> {
        let name = if node.kind == Kind::Text { "" } else { &node.name };
        let key = Self::key(name, node.kind == Kind::Attribute);
        let Some(group) = self.groups.get_mut(&key) else { return Vec::new() };
        // A prefix counts only where it tells two of one name apart, as in `link` and `atom:link`.
        let prefix = node.xml.member("prefix").as_str().unwrap_or_default();
        let is_told_apart = group.iter().any(|element| element.prefix == prefix);
        group.extract_if(.., |element| !is_told_apart || element.prefix == prefix).collect()
    }

    /// `depth` counts the unwrapped objects above this one, because a schema may nest one inside itself.
    fn members(&mut self, shape: &Shape<'_>, depth: usize) -> Vec<(String, Tree)> {
        let mut members = Vec::new();
        for key in &shape.keys() {
            let member = shape.member(key);
            let node = Node::of(&member, key);
            let found = match node.kind {
                Kind::Text if !self.text.is_empty() => Some(scalar(take(&mut self.text), &member)),
                Kind::Unwrapped if is_list(&member) => {
                    let items = self.take(&Node::of(&member.item(None), key));
                    (!items.is_empty()).then(|| list(&items, &member))
                }
                Kind::Unwrapped if depth < MAX_UNWRAPPED => {
                    Some(self.members(&member, depth + 1)).filter(|inner| !inner.is_empty()).map(Tree::Object)
                }
                _ => Some(self.take(&node))
                    .filter(|group| !group.is_empty())
                    .map(|group| one_or_all(&group, &member)),
            };
            members.extend(found.map(|value| (key.clone(), value)));
        }
        members
    }
}
