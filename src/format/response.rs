//! A scripted response, its template, and the policy that stands behind all sets.

use serde::{Deserialize, Serialize};

use super::{OuterTemplates, Template};
use crate::value::json::Json;

pub type Headers = Vec<(String, String)>;

/// What a tool gives back. With no `json`, `text`, `base64` or `events` it is empty text.
#[derive(Debug, Default)]
pub struct MockResponse {
    /// The text to send. A `json` body is already laid out.
    pub body: String,
    pub base64: Option<String>,
    pub events: Option<Vec<Event>>,
    pub format: BodyFormat,
    pub is_error: bool,
    pub delay_ms: u32,
    pub fault: Option<Fault>,
    /// The body's placeholders, if it has any to fill.
    pub template: Option<Template>,
    /// The case makes its writes even though this response is an error. If the case has no writes, the next case that
    /// takes the call makes its own.
    pub applied: bool,
    pub status: Option<u16>,
    pub headers: Option<Headers>,
    /// MCP content blocks, sent in place of the text block.
    pub content: Option<Box<Json>>,
    /// An MCP protocol error, sent in place of a result.
    pub rpc_error: Option<Box<RpcError>>,
    /// Whether an MCP client gets a JSON body as `structuredContent` too. By default the tool's definition decides.
    pub structured: Option<bool>,
    /// Other fields of the MCP result or protocol error, such as `_meta`.
    pub mcp: Option<Box<Json>>,
    /// What a JavaScript function returns or throws, where the body alone cannot say it.
    pub js: Option<Box<Json>>,
    /// Whether the body was written as `json`.
    pub has_json_field: bool,
    /// The white space of a `json` body, which the values of its placeholders get too.
    pub layout: Option<Box<Layout>>,
    /// The placeholders of headers and MCP content, which `"template": "all"` also fills.
    pub outer_templates: Option<Box<OuterTemplates>>,
    /// The number of the JavaScript function that gives the response.
    pub function: Option<u32>,
}

impl MockResponse {
    /// The longest that a JavaScript timer waits.
    pub const MAX_DELAY_MS: i64 = i32::MAX as i64;

    /// Where the body was written, as a pointer from the response.
    pub fn body_field(&self) -> &'static str {
        match self.has_json_field {
            true => "/json",
            false if self.events.is_some() => "/events",
            false if self.base64.is_some() => "/base64",
            false if self.body.is_empty() => "",
            false => "/text",
        }
    }

    pub fn each_template(&self, visit: &mut dyn FnMut(&Template)) {
        self.template.iter().for_each(&mut *visit);
        if let Some(outer) = &self.outer_templates {
            outer.headers.iter().for_each(&mut *visit);
            outer.content.iter().for_each(visit);
        }
    }

    /// Whether the response is the same for every call, and leads to no write.
    pub fn is_fixed(&self) -> bool {
        matches!(self, Self { template: None, outer_templates: None, function: None, applied: false, .. })
    }

    /// Whether the agent is told of a failure, in any of the ways that one can be scripted.
    pub fn is_failure(&self) -> bool {
        self.is_error || self.status >= Some(400) || self.fault.is_some() || self.rpc_error.is_some()
    }
}

/// The white space of a JSON body.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct Layout {
    /// One level of indentation. With it, each member and item has a line of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indent: Option<String>,
    /// What ends those lines. A line feed by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub newline: Option<String>,
    /// What follows a key: ": " by default with an `indent`, and otherwise ":".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colon: Option<String>,
    /// What follows a member or an item. "," by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comma: Option<String>,
    /// What follows the whole value, such as a line feed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<String>,
}

/// One event of a stream, ready to send.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(rename = "ReplyEvent"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Event {
    /// As it goes on the wire, with the blank line that ends it.
    pub text: String,
    /// How long it comes after the one before.
    pub delay_ms: u32,
}

/// What happens to a call that no set answers.
#[derive(Debug)]
pub enum Fallback {
    Block,
    Live,
    Respond(Box<MockResponse>),
}

/// How a body is handed to the caller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum BodyFormat {
    Json,
    #[default]
    Text,
}

/// A call that hangs, a dropped connection, a corrupt payload, or an exception.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Fault {
    Timeout,
    Reset,
    Malformed,
    Throw,
}

/// A JSON-RPC error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
#[non_exhaustive]
pub struct RpcError {
    /// Such as -32602 for invalid parameters.
    pub code: i32,
    /// What the client is told.
    pub message: String,
    /// Any JSON that says more. In Rust, its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Json>"))]
    pub data: Option<String>,
}
