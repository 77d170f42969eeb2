//! The JSON of requests and answers. Turns share their equal parts, so a conversation takes memory in step with
//! its length.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxBuildHasher;
use toolmock::value::json::{Json, Kind, Value, quote_into};

pub(super) type Member = (Rc<str>, Node);

#[derive(Debug, Hash, PartialEq, Eq)]
pub(super) enum Data {
    /// `null`, `true` or `false`.
    Word(&'static str),
    /// A number as it was written, or the mark of a credential that was a number.
    Number(Rc<str>),
    Text(Rc<str>),
    List(Vec<Node>),
    Object(Vec<Member>),
    /// Text that a stream sent in pieces. `pieces` has the length of each, in characters.
    Streamed {
        text: Node,
        pieces: Vec<usize>,
    },
    /// In a stream's event: the next piece of the stream's part with this index.
    Next(usize),
    /// In a stream's event: the number of events before it.
    Position,
}

#[derive(Debug)]
struct Measured {
    data: Data,
    hash: u64,
    size: usize,
    depth: usize,
    /// These two are found when first asked for, and then serve every turn that shares the value.
    shape: OnceCell<u64>,
    has_mark: OnceCell<bool>,
}

/// A value that is cheap to clone, to hash and to measure.
#[derive(Clone, Debug)]
pub(super) struct Node(Rc<Measured>);

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || (self.0.hash == other.0.hash && self.0.data == other.0.data)
    }
}

impl Eq for Node {}

impl Hash for Node {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl From<Data> for Node {
    fn from(data: Data) -> Self {
        let around = |(size, depth): (usize, usize), extra: usize, child: &Node| {
            (size.saturating_add(child.size()).saturating_add(extra), depth.max(child.depth() + 1))
        };
        let (size, depth) = match &data {
            Data::Word(_) | Data::Next(_) | Data::Position => (4, 0),
            Data::Number(text) | Data::Text(text) => (text.len() + 2, 0),
            Data::List(items) => items.iter().fold((2, 1), |sum, item| around(sum, 1, item)),
            Data::Object(members) => {
                members.iter().fold((2, 1), |sum, (name, value)| around(sum, name.len() + 4, value))
            }
            Data::Streamed { text, .. } => around((0, 0), 0, text),
        };
        let hash = FxBuildHasher.hash_one(&data);
        Self(Rc::new(Measured { data, hash, size, depth, shape: OnceCell::new(), has_mark: OnceCell::new() }))
    }
}

impl From<Value<'_>> for Node {
    fn from(value: Value<'_>) -> Self {
        Self::from(match value.kind() {
            Kind::Null => Data::Word("null"),
            Kind::True => Data::Word("true"),
            Kind::False => Data::Word("false"),
            Kind::Number => Data::Number(value.source().into()),
            Kind::String => Data::Text(value.as_str().unwrap_or_default().into()),
            Kind::List => Data::List(value.items().map(Self::from).collect()),
            Kind::Object => {
                Data::Object(value.members().map(|(name, member)| (name.into(), member.into())).collect())
            }
        })
    }
}

/// The JSON in `text`, if that is a list or an object. Any other body is kept as text.
pub(super) fn container_in(text: &str) -> Option<Json> {
    Json::parse(text).ok().filter(|json| json.root().is_container())
}

pub(super) fn is_number(text: &str) -> bool {
    Json::parse(text).is_ok_and(|json| json.root().kind() == Kind::Number)
}

impl Node {
    pub fn text(text: &str) -> Self {
        Data::Text(text.into()).into()
    }

    pub fn number(number: usize) -> Self {
        Data::Number(number.to_string().into()).into()
    }

    pub fn object<'a>(members: impl IntoIterator<Item = (&'a str, Node)>) -> Self {
        Data::Object(members.into_iter().map(|(name, value)| (name.into(), value)).collect()).into()
    }

    pub fn of_body(body: &str) -> Self {
        container_in(body).map_or_else(|| Self::text(body), |json| json.root().into())
    }

    pub fn data(&self) -> &Data {
        &self.0.data
    }

    /// About how many bytes the value takes as compact JSON.
    pub fn size(&self) -> usize {
        self.0.size
    }

    pub fn depth(&self) -> usize {
        self.0.depth
    }

    pub fn cached_shape(&self, find: impl FnOnce() -> u64) -> u64 {
        *self.0.shape.get_or_init(find)
    }

    pub fn cached_has_mark(&self, find: impl FnOnce() -> bool) -> bool {
        *self.0.has_mark.get_or_init(find)
    }

    pub fn as_text(&self) -> Option<&Rc<str>> {
        if let Data::Text(text) = self.data() { Some(text) } else { None }
    }

    pub fn as_count(&self) -> Option<usize> {
        if let Data::Number(digits) = self.data() { digits.parse().ok() } else { None }
    }

    /// A list's items, and none for any other value.
    pub fn items(&self) -> &[Node] {
        if let Data::List(items) = self.data() { items } else { &[] }
    }

    /// An object's members, and none for any other value.
    pub fn members(&self) -> &[Member] {
        if let Data::Object(members) = self.data() { members } else { &[] }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.members().iter().find(|(key, _)| &**key == name).map(|(_, value)| value)
    }

    /// Whether `test` holds for any key, text or number in the value.
    pub fn any_text(&self, test: &impl Fn(&str) -> bool) -> bool {
        match self.data() {
            Data::Number(text) | Data::Text(text) => test(text),
            Data::List(items) => items.iter().any(|item| item.any_text(test)),
            Data::Object(members) => members.iter().any(|(name, value)| test(name) || value.any_text(test)),
            Data::Streamed { text, .. } => text.any_text(test),
            Data::Word(_) | Data::Next(_) | Data::Position => false,
        }
    }

    /// Text as it is, and any other value as compact JSON.
    pub fn to_body(&self) -> String {
        self.as_text().map_or_else(|| self.to_json(), |text| text.to_string())
    }

    pub fn to_json(&self) -> String {
        self.to_json_without("")
    }

    /// Compact JSON in which each member whose name starts with `left_out`, if that is not empty, is null.
    pub fn to_json_without(&self, left_out: &str) -> String {
        let mut out = String::new();
        self.write(&mut out, left_out);
        out
    }

    fn write(&self, out: &mut String, left_out: &str) {
        match self.data() {
            Data::Word(word) => out.push_str(word),
            Data::Number(digits) if is_number(digits) => out.push_str(digits),
            Data::Number(text) | Data::Text(text) => quote_into(out, text),
            Data::Streamed { text, .. } => text.write(out, left_out),
            Data::Next(_) | Data::Position => out.push_str("null"),
            Data::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.push_str(if index > 0 { "," } else { "" });
                    item.write(out, left_out);
                }
                out.push(']');
            }
            Data::Object(members) => {
                out.push('{');
                for (index, (name, value)) in members.iter().enumerate() {
                    out.push_str(if index > 0 { "," } else { "" });
                    quote_into(out, name);
                    out.push(':');
                    if !left_out.is_empty() && name.starts_with(left_out) {
                        out.push_str("null");
                    } else {
                        value.write(out, left_out);
                    }
                }
                out.push('}');
            }
        }
    }
}
