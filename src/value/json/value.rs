//! A borrowed view of one scanned value.

use std::borrow::Cow;
use std::ops::Range;

use super::{Kind, Node};
use crate::value::number::Decimal;

#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    pub(super) text: &'a str,
    pub(super) node: &'a Node,
    pub(super) below: &'a [Node],
}

/// The values directly inside a list, or the keys and values of an object in turn.
#[derive(Clone)]
pub struct Children<'a> {
    text: &'a str,
    rest: &'a [Node],
}

impl<'a> Iterator for Children<'a> {
    type Item = Value<'a>;

    fn next(&mut self) -> Option<Value<'a>> {
        let (node, rest) = self.rest.split_first()?;
        let (below, rest) = rest.split_at_checked(node.descendants as usize)?;
        self.rest = rest;
        Some(Value { text: self.text, node, below })
    }
}

impl<'a> Value<'a> {
    pub const NULL: Value<'static> = Value {
        text: "null",
        node: &Node { kind: Kind::Null, escaped: false, ascii: true, start: 0, end: 4, descendants: 0 },
        below: &[],
    };

    pub const EMPTY_OBJECT: Value<'static> = Value {
        text: "{}",
        node: &Node { kind: Kind::Object, escaped: false, ascii: true, start: 0, end: 2, descendants: 0 },
        below: &[],
    };

    pub fn kind(self) -> Kind {
        self.node.kind
    }

    pub fn is_container(self) -> bool {
        matches!(self.kind(), Kind::List | Kind::Object)
    }

    /// Whether this is `""`, `[]` or `{}`.
    pub fn is_empty(self) -> bool {
        if self.is_container() { self.below.is_empty() } else { self.source() == "\"\"" }
    }

    /// Where the value stands in the text that was scanned, in bytes.
    pub fn span(self) -> Range<usize> {
        self.node.start as usize..self.node.end as usize
    }

    /// The value as it was written.
    pub fn source(self) -> &'a str {
        self.text.get(self.span()).unwrap_or_default()
    }

    /// Like [`source`](Self::source), as bytes, which saves the check for character boundaries.
    pub fn source_bytes(self) -> &'a [u8] {
        self.text.as_bytes().get(self.span()).unwrap_or_default()
    }

    fn between_quotes(self) -> Range<usize> {
        self.node.start as usize + 1..self.node.end as usize - 1
    }

    pub fn as_bool(self) -> Option<bool> {
        matches!(self.kind(), Kind::True | Kind::False).then(|| self.kind() == Kind::True)
    }

    pub fn as_str(self) -> Option<Cow<'a, str>> {
        if self.kind() != Kind::String {
            return None;
        }
        let written = self.text.get(self.between_quotes())?;
        Some(if self.node.escaped { unescape(written).into() } else { written.into() })
    }

    /// The bytes of a string that is ASCII without escapes, and so needs neither decoding nor normalising.
    pub fn as_plain(self) -> Option<&'a [u8]> {
        let plain = self.kind() == Kind::String && self.node.ascii && !self.node.escaped;
        if plain { self.text.as_bytes().get(self.between_quotes()) } else { None }
    }

    pub fn as_number(self) -> Option<Decimal<'a>> {
        if self.kind() == Kind::Number { Decimal::parse(self.source_bytes()) } else { None }
    }

    pub(super) fn children_if(self, kind: Kind) -> Children<'a> {
        Children { text: self.text, rest: if self.kind() == kind { self.below } else { &[] } }
    }

    /// A list's items; none for any other value.
    pub fn items(self) -> Children<'a> {
        self.children_if(Kind::List)
    }

    /// An object's keys and values as written, duplicates included; none for any other value.
    pub fn entries(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + Clone {
        let mut children = self.children_if(Kind::Object);
        std::iter::from_fn(move || Some((children.next()?, children.next()?)))
    }

    /// The entries, with their keys decoded.
    pub fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Value<'a>)> + Clone {
        self.entries().map(|(key, value)| (key.as_str().unwrap_or_default(), value))
    }

    /// The members, sorted by the code points of their keys. Of duplicate keys the last wins.
    pub fn sorted_members(self) -> Vec<(Cow<'a, str>, Value<'a>)> {
        let mut members: Vec<_> = self.members().collect();
        members.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(b.1.node.start.cmp(&a.1.node.start)));
        members.dedup_by(|later, kept| later.0 == kept.0);
        members
    }

    /// The member named `key`. Of duplicate keys the last wins.
    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        let is_key = |name: Value<'_>| {
            if name.node.escaped {
                name.is_string(key)
            } else {
                name.text.as_bytes().get(name.between_quotes()) == Some(key.as_bytes())
            }
        };
        self.entries().filter(|&(name, _)| is_key(name)).last().map(|(_, value)| value)
    }

    /// A quick test for a duplicate key at any depth. It never misses one, but may be true when there is none.
    pub fn may_repeat_a_key(self) -> bool {
        let text = self.text.as_bytes();
        let mut rest = self.below;
        let mut node = self.node;
        let mut keys = Vec::new();
        loop {
            if node.kind == Kind::Object && repeats_a_key(text, rest, node.descendants as usize, &mut keys) {
                return true;
            }
            let [next, after @ ..] = rest else { return false };
            node = next;
            rest = after;
        }
    }

    /// Whether this is the string `text`, exactly.
    pub fn is_string(self, text: &str) -> bool {
        self.as_str().is_some_and(|decoded| decoded == text)
    }

    /// Every string that is not a key, in the order written.
    pub fn strings(self, visit: &mut dyn FnMut(Value<'a>)) {
        if self.kind() == Kind::String {
            visit(self);
        }
        for inner in self.items().chain(self.entries().map(|(_, value)| value)) {
            inner.strings(visit);
        }
    }

    /// The type as a message names it: "a list", "text".
    pub fn type_name(self) -> &'static str {
        match self.kind() {
            Kind::Null => "null",
            Kind::True | Kind::False => "a boolean",
            Kind::Number => "a number",
            Kind::String => "text",
            Kind::List => "a list",
            Kind::Object => "an object",
        }
    }
}

/// Whether the object whose members are the first `count` of `nodes` may have a duplicate key. A key with an escape
/// counts as one, since it may spell any other key.
fn repeats_a_key<'a>(text: &'a [u8], nodes: &[Node], count: usize, keys: &mut Vec<&'a [u8]>) -> bool {
    const FEW: usize = 32;
    keys.clear();
    let mut at = 0;
    while let Some([name, value, ..]) = nodes.get(at..count) {
        let key = text.get(name.start as usize..name.end as usize).unwrap_or_default();
        if name.escaped || (keys.len() < FEW && keys.contains(&key)) {
            return true;
        }
        keys.push(key);
        at += 2 + value.descendants as usize;
    }
    keys.len() > FEW && {
        let mut seen = rustc_hash::FxHashSet::default();
        !keys.iter().all(|key| seen.insert(*key))
    }
}

/// Decodes escapes that the scanner has checked. A lone surrogate becomes U+FFFD.
fn unescape(written: &str) -> String {
    let mut text = String::with_capacity(written.len());
    let mut rest = written;
    while let Some((before, escape)) = rest.split_once('\\') {
        text.push_str(before);
        let (letter, length) = match escape.as_bytes().first() {
            Some(b'u') => unicode_escape(escape),
            Some(b'b') => ('\u{8}', 1),
            Some(b'f') => ('\u{c}', 1),
            Some(b'n') => ('\n', 1),
            Some(b'r') => ('\r', 1),
            Some(b't') => ('\t', 1),
            other => (char::from(other.copied().unwrap_or(b'\\')), 1),
        };
        text.push(letter);
        rest = escape.get(length..).unwrap_or_default();
    }
    text + rest
}

/// The character that `uXXXX` or `uXXXX\uXXXX` stands for, and the bytes it takes.
fn unicode_escape(escape: &str) -> (char, usize) {
    let unit = |at: usize| escape.get(at..at + 4).and_then(|hex| u16::from_str_radix(hex, 16).ok());
    let second = if escape.get(5..7) == Some("\\u") { unit(7) } else { None };
    match char::decode_utf16(unit(1).into_iter().chain(second)).next() {
        Some(Ok(letter)) if letter.len_utf16() == 2 => (letter, 11),
        Some(Ok(letter)) => (letter, 5),
        _ => (char::REPLACEMENT_CHARACTER, 5),
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::json;

    #[test]
    fn the_last_duplicate_key_wins_however_it_is_escaped() {
        let object = json(r#"{"a":1,"b":{"a":9},"\u0061":2}"#);
        assert_eq!(object.root().get("a").unwrap().source(), "2");
        assert_eq!(object.root().canonical(), r#"{"a":2,"b":{"a":9}}"#);
    }

    #[test]
    fn a_duplicate_key_is_noticed_in_small_large_and_nested_objects() {
        let many: String = (0..40).map(|key| format!(r#""{key}":0,"#)).collect();
        for text in [r#"[{"b":{"a":1,"a":2}}]"#.to_owned(), format!(r#"{{{many}"39":1}}"#)] {
            assert!(json(&text).root().may_repeat_a_key(), "{text}");
        }
        assert!(!json(&format!(r#"{{{many}"a":{{"a":1}}}}"#)).root().may_repeat_a_key());
    }

    #[test]
    fn a_lone_surrogate_is_replaced_and_takes_no_neighbour_with_it() {
        assert_eq!(json(r#""\ud83d\ude00\ud83d\u0041""#).root().as_str().unwrap(), "😀\u{fffd}A");
    }
}
