//! Takes out of a request to Gemini what differs between two runs of one conversation.

use indexmap::IndexSet;

use super::node::{Data, Member, Node};

pub(super) fn normalized(body: &Node) -> Node {
    let body = with_numbered_calls(body, &mut IndexSet::new());
    let Some(Data::List(contents)) = body.get("contents").map(Node::data) else {
        return body;
    };
    let runs = contents.chunk_by(|a, b| is_from_model(a) && is_from_model(b));
    with_member(&body, "contents", &Data::List(runs.filter_map(joined_content).collect()).into())
}

/// Gemini need not give a tool call an id, and clients then make up a random one. All that such an id says is which
/// result belongs to which call, and its number in the request says the same.
fn with_numbered_calls(node: &Node, ids: &mut IndexSet<Node>) -> Node {
    let mut member = |(name, value): &Member| {
        let value = match &**name {
            "contents" | "parts" | "functionCall" | "functionResponse" => with_numbered_calls(value, ids),
            "id" if node.get("name").is_some() => {
                Node::text(&format!("call {}", ids.insert_full(value.clone()).0 + 1))
            }
            _ => value.clone(),
        };
        (name.clone(), value)
    };
    match node.data() {
        Data::Object(members) => Data::Object(members.iter().map(&mut member).collect()).into(),
        Data::List(items) => {
            Data::List(items.iter().map(|item| with_numbered_calls(item, ids)).collect()).into()
        }
        _ => node.clone(),
    }
}

fn is_from_model(content: &Node) -> bool {
    let has_parts = content.get("parts").is_some_and(|parts| !parts.items().is_empty());
    has_parts && content.get("role").and_then(Node::as_text).is_some_and(|role| &**role == "model")
}

/// Google's client sends a streamed answer back chunk by chunk. A freed value or a credential that the stream split
/// can only be found once the chunks are one text again.
fn joined_content(run: &[Node]) -> Option<Node> {
    let first = run.first()?;
    if !is_from_model(first) {
        return Some(first.clone());
    }
    let parts: Vec<&Node> =
        run.iter().filter_map(|content| content.get("parts")).flat_map(Node::items).collect();
    let texts = parts.chunk_by(|a, b| {
        text_of(a).is_some() && text_of(b).is_some() && a.get("thought") == b.get("thought")
    });
    Some(with_member(first, "parts", &Data::List(texts.flat_map(joined_parts).collect()).into()))
}

/// The first part with the whole text, and then what else the later parts hold, such as a signature.
fn joined_parts(parts: &[&Node]) -> Vec<Node> {
    let [first, rest @ ..] = parts else {
        return Vec::new();
    };
    if rest.is_empty() {
        return vec![Node::clone(first)];
    }
    let text: String = parts.iter().filter_map(|part| text_of(part)).collect();
    let mut joined = vec![with_member(first, "text", &Node::text(&text))];
    for part in rest {
        let others = part.members().iter().filter(|(name, _)| !matches!(&**name, "text" | "thought"));
        joined.extend(others.map(|(name, value)| Node::object([(&**name, value.clone())])));
    }
    joined
}

fn text_of(part: &Node) -> Option<&str> {
    part.get("text")?.as_text().map(|text| &**text)
}

fn with_member(object: &Node, wanted: &str, new: &Node) -> Node {
    let members = object.members().iter();
    Node::object(members.map(|(name, old)| (&**name, Node::clone(if &**name == wanted { new } else { old }))))
}
