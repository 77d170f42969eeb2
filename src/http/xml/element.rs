//! XML text as a tree. No DTD is read, so no entity expands and nothing is fetched.

use std::collections::HashSet;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// Each level may become a list and an object, and JSON nests only so deep.
const MAX_DEPTH: usize = 48;
/// Each element is looked up in the schema, which is slow.
const MAX_ELEMENTS: usize = 50_000;
/// Attributes in this namespace, such as `xsi:type`, describe an element and are no part of its value.
pub(super) const INSTANCE_NAMESPACE: &str = "http://www.w3.org/2001/XMLSchema-instance";

#[derive(Default)]
pub(super) struct Element {
    /// Without its prefix. Empty for a run of text between elements.
    pub name: String,
    pub prefix: String,
    pub text: String,
    pub is_attribute: bool,
    pub is_nil: bool,
    /// The element's attributes, and then its contents in order.
    pub children: Vec<Element>,
}

impl Element {
    /// Returns the root element. `None` unless the document is well formed and within the limits.
    pub fn parse(text: &str) -> Option<Self> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let (mut open, mut room) = (Vec::<Self>::new(), MAX_ELEMENTS);
        let mut instance_prefixes = HashSet::new();
        loop {
            let text = match &reader.read_event().ok()? {
                Event::Start(tag) if open.len() < MAX_DEPTH => {
                    if let Some(parent) = open.last_mut() {
                        parent.end_text();
                    }
                    let element = Self::started(tag, &mut instance_prefixes)?;
                    room = room.checked_sub(1 + element.children.len())?;
                    open.push(element);
                    continue;
                }
                Event::End(_) => {
                    let mut ended = open.pop()?;
                    if ended.children.iter().any(|child| !child.is_attribute) {
                        ended.end_text();
                    }
                    let Some(parent) = open.last_mut() else { return Some(ended) };
                    parent.children.push(ended);
                    continue;
                }
                Event::Text(text) => text.replace("\r\n", "\n"),
                Event::CData(text) => text.replace("\r\n", "\n"),
                Event::GeneralRef(name) => unescape(&format!("&{};", &**name)).ok()?.into_owned(),
                Event::Start(_) | Event::Eof => return None,
                _ => continue,
            };
            if let Some(element) = open.last_mut() {
                element.text.push_str(&text);
            }
        }
    }

    fn named(written: &str) -> Self {
        let (prefix, name) = written.rsplit_once(':').unwrap_or(("", written));
        Self { name: name.to_owned(), prefix: prefix.to_owned(), ..Self::default() }
    }

    fn started(tag: &BytesStart<'_>, instance_prefixes: &mut HashSet<String>) -> Option<Self> {
        let mut element = Self::named(tag.name().0);
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.ok()?;
            let mut child = Self::named(attribute.key.0);
            child.text = unescape(&attribute.value).ok()?.into_owned();
            child.is_attribute = true;
            if child.prefix != "xmlns" && child.name != "xmlns" {
                element.children.push(child);
            } else if child.text == INSTANCE_NAMESPACE {
                instance_prefixes.insert(child.name.clone());
            }
        }
        element.children.retain(|child| {
            let is_about = child.prefix == "xsi" || instance_prefixes.contains(&child.prefix);
            element.is_nil |= is_about && child.name == "nil" && matches!(&*child.text, "true" | "1");
            !is_about
        });
        Some(element)
    }

    /// Text beside elements is a child of its own, unless it is only indentation.
    fn end_text(&mut self) {
        let text = std::mem::take(&mut self.text);
        if !text.trim_ascii().is_empty() {
            self.children.push(Self { text, ..Self::default() });
        }
    }
}
