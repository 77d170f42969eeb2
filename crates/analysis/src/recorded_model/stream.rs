//! Stores a stream in little more room than its text, and gives its events back.
//!
//! What changes from event to event is taken out into the stream's *parts*: a text that came in pieces is one
//! part, whole. The events that remain are mostly equal, and are stored once with a count. Since a part is whole,
//! a value or a credential in it is found however the stream split it.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use toolmock::format::MAX_SET_BYTES;
use toolmock::value::json::{Json, Kind, Value};

use super::node::{Data, Node, container_in};
use super::replace::ARGUMENTS;

/// One event of a streamed answer, or one line of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ModelEvent {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub data: String,
}

/// Calls `leaf` with the key of each text and number that may belong to a part, and takes its node for that value.
struct Walk<'a, 'v> {
    key: String,
    /// How often each key has come in this event. Values of one event never share a part.
    counts: FxHashMap<String, usize>,
    position: usize,
    leaf: &'a mut dyn FnMut(String, &str, Value<'v>) -> Node,
}

impl<'v> Walk<'_, 'v> {
    fn value(&mut self, name: &str, value: Value<'v>) -> Node {
        match value.kind() {
            // Arguments that come as an object are whole, and their keys show which values are credentials.
            Kind::Object if ARGUMENTS.contains(&name) => value.into(),
            Kind::Object => self.object(value),
            Kind::List => Data::List(value.items().map(|item| self.value(name, item)).collect()).into(),
            Kind::Number if name == "sequence_number" && value.source() == self.position.to_string() => {
                Data::Position.into()
            }
            Kind::String if value.source() == r#""[DONE]""# && name == "data" => value.into(),
            Kind::String | Kind::Number => {
                let count = self.counts.entry(self.key.clone()).or_default();
                *count += 1;
                (self.leaf)(format!("{}#{count}{:?}", self.key, value.kind()), name, value)
            }
            _ => value.into(),
        }
    }

    fn object(&mut self, object: Value<'v>) -> Node {
        let outer = self.key.len();
        // These members say which block, choice or tool call the others belong to.
        let is_label = |name: &str| matches!(name, "event" | "type" | "thought") || name.ends_with("index");
        for (_, label) in object.members().filter(|(name, _)| is_label(name)) {
            self.key.extend(["|", label.source()]);
        }
        let labelled = self.key.len();
        let mut members = Vec::new();
        // OpenAI pads each event with random letters, so that its length on the wire tells nothing.
        for (name, value) in object.members().filter(|(name, _)| name != "obfuscation") {
            self.key.extend(["/", &name]);
            let node = self.value(&name, value);
            members.push((name.into(), node));
            self.key.truncate(labelled);
        }
        self.key.truncate(outer);
        Data::Object(members).into()
    }
}

fn walk<'v>(events: &'v [Json], leaf: &mut dyn FnMut(String, &str, Value<'v>) -> Node) -> Vec<Node> {
    let nodes = events.iter().enumerate().map(|(position, event)| {
        Walk { key: String::new(), counts: FxHashMap::default(), position, leaf }.object(event.root())
    });
    nodes.collect()
}

fn as_json(ModelEvent { event, id, data }: &ModelEvent) -> Option<Json> {
    let mut json = String::from("{");
    for (name, text) in [("event", event), ("id", id)] {
        json.extend(text.iter().map(|text| format!(r#""{name}":{},"#, Json::string(text).text())));
    }
    let data = container_in(data).unwrap_or_else(|| Json::string(data));
    Json::parse(&format!(r#"{json}"data":{}}}"#, data.text())).ok()
}

/// The parts of a stream, and its events. Nothing if an event nests too deeply to be read.
pub(super) fn fold(events: &[ModelEvent]) -> Option<(Node, Node)> {
    let events: Vec<Json> = events.iter().map(as_json).collect::<Option<_>>()?;
    let mut parts: IndexMap<String, (bool, Vec<Value<'_>>)> = IndexMap::new();
    walk(&events, &mut |key, name, value| {
        let is_name = matches!(name, "id" | "name") || name.ends_with("_id") || name.ends_with("Id");
        parts.entry(key).or_insert((value.kind() == Kind::String && !is_name, vec![])).1.push(value);
        Data::Position.into()
    });
    parts.retain(|_, (_, values)| {
        values.windows(2).any(|two| matches!(two, [a, b] if a.source() != b.source()))
    });
    let nodes = walk(&events, &mut |key, _, value| {
        parts.get_index_of(&key).map_or_else(|| value.into(), |index| Data::Next(index).into())
    });
    let counted = nodes.chunk_by(|a, b| a == b).filter_map(|equal| {
        let times = (equal.len() > 1).then(|| ("times".into(), Node::number(equal.len())));
        Some(Data::Object(times.into_iter().chain(equal.first()?.members().iter().cloned()).collect()).into())
    });
    let parts = parts.values().map(|(is_in_pieces, values)| match is_in_pieces {
        true => joined(values),
        false => Some(Data::List(values.iter().map(|&value| value.into()).collect()).into()),
    });
    Some((Data::List(parts.collect::<Option<_>>()?).into(), Data::List(counted.collect()).into()))
}

/// The pieces are joined as they were written, since a stream may cut between the two escapes of one character.
fn joined(values: &[Value<'_>]) -> Option<Node> {
    let mut written = String::new();
    let mut pieces = Vec::new();
    for value in values {
        let inside = value.source().get(1..value.source().len() - 1)?;
        let start = inside.get(..4).unwrap_or_default().to_ascii_lowercase();
        let continues_character = [r"\udc", r"\udd", r"\ude", r"\udf"].contains(&start.as_str());
        pieces.push(value.as_str()?.chars().count() - usize::from(continues_character));
        written.push_str(inside);
    }
    let text = Json::parse(&format!("\"{written}\"")).ok()?.root().into();
    Some(Data::Streamed { text, pieces }.into())
}

/// The last piece takes the rest of the text, so an edited text still comes whole.
fn pieces_of(part: &Node) -> Vec<Node> {
    let Data::Streamed { text, pieces } = part.data() else {
        return part.items().to_vec();
    };
    let text = text.to_body();
    let mut letters = text.chars();
    let lengths = pieces.iter().copied().take(pieces.len().saturating_sub(1)).chain([usize::MAX]);
    lengths.map(|length| Node::text(&letters.by_ref().take(length).collect::<String>())).collect()
}

/// The events that `fold` was given. Nothing if the parts do not fit the events, as in a damaged file.
pub(super) fn unfold(parts: &Node, events: &Node) -> Option<Vec<ModelEvent>> {
    let mut parts: Vec<_> = parts.items().iter().map(|part| pieces_of(part).into_iter()).collect();
    let mut unfolded = Vec::new();
    let mut room = MAX_SET_BYTES;
    for event in events.items() {
        for _ in 0..event.get("times").map_or(Some(1), Node::as_count)? {
            room = room.checked_sub(event.size())?;
            let event = filled(event, &mut parts, unfolded.len())?;
            let text = |name: &str| event.get(name).map(Node::to_body);
            unfolded.push(ModelEvent { event: text("event"), id: text("id"), data: text("data")? });
        }
    }
    parts.iter().all(|rest| rest.len() == 0).then_some(unfolded)
}

fn filled(node: &Node, parts: &mut [std::vec::IntoIter<Node>], position: usize) -> Option<Node> {
    Some(match node.data() {
        Data::Next(index) => parts.get_mut(*index)?.next()?,
        Data::Position => Node::number(position),
        Data::List(items) => {
            Data::List(items.iter().map(|item| filled(item, parts, position)).collect::<Option<_>>()?).into()
        }
        Data::Object(members) => {
            let members =
                members.iter().map(|(name, value)| Some((name.clone(), filled(value, parts, position)?)));
            Data::Object(members.collect::<Option<_>>()?).into()
        }
        _ => node.clone(),
    })
}
