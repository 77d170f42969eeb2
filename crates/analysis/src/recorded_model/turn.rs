//! A request to a model and its answer: as they cross from JavaScript, and as a recording keeps them.

use serde::{Deserialize, Serialize};

use super::gemini;
use super::node::{Node, container_in};
use super::stream::{ModelEvent, fold, unfold};

/// A request to a model.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ModelRequest {
    /// The method and the URL.
    pub line: String,
    pub body: String,
    /// Which run of a pass rate sent it. Empty outside a pass rate.
    pub run: String,
}

/// A model's answer. It has one of `text`, `base64` and `events`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ModelAnswer {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base64: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<ModelEvent>>,
    /// What ends a line of the stream, if that is not a line feed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub newline: Option<String>,
}

#[derive(Clone)]
pub(super) struct Turn {
    /// Unique in the file. It stays the same when other turns are dropped.
    pub number: u32,
    pub recorded_at: String,
    pub run: String,
    pub line: Node,
    pub body: Node,
    pub answer: Node,
}

impl ModelRequest {
    pub(super) fn body_node(&self) -> Node {
        let body = Node::of_body(&self.body);
        if body.get("contents").is_some() { gemini::normalized(&body) } else { body }
    }
}

impl ModelAnswer {
    /// Nothing if the answer nests too deeply to be read.
    pub(super) fn to_node(&self) -> Option<Node> {
        let headers =
            Node::object(self.headers.iter().map(|(name, value)| (name.as_str(), Node::text(value))));
        let mut members = vec![("status", Node::number(self.status.into())), ("headers", headers)];
        members.extend(self.newline.iter().map(|newline| ("newline", Node::text(newline))));
        members.extend(self.base64.iter().map(|base64| ("base64", Node::text(base64))));
        members.extend(self.text.iter().map(|text| match container_in(text) {
            Some(json) => ("json", json.root().into()),
            None => ("text", Node::text(text)),
        }));
        if let Some(events) = &self.events {
            let (parts, events) = fold(events)?;
            members.extend([("parts", parts), ("events", events)]);
        }
        Some(Node::object(members))
    }

    /// Nothing for a node that `to_node` cannot have made.
    pub(super) fn of(node: &Node) -> Option<Self> {
        let text = |name: &str| node.get(name).map(Node::to_body);
        let headers = node.get("headers")?.members().iter();
        let answer = Self {
            status: u16::try_from(node.get("status")?.as_count()?)
                .ok()
                .filter(|status| (200..600).contains(status))?,
            headers: headers.map(|(name, value)| (name.to_string(), value.to_body())).collect(),
            text: text("json").or_else(|| text("text")),
            base64: text("base64"),
            events: match node.get("events") {
                Some(events) => Some(unfold(node.get("parts")?, events)?),
                None => None,
            },
            newline: text("newline"),
        };
        (answer.text.is_some() || answer.base64.is_some() || answer.events.is_some()).then_some(answer)
    }
}
