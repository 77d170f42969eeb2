//! The written forms of fields that are held differently once loaded. Only their schemas are used.
#![allow(dead_code)]

use std::collections::BTreeMap;

use schemars::JsonSchema;

use super::{MockResponse, MockSet};
use crate::value::json::Json;

pub type ByName<T> = BTreeMap<String, T>;

#[derive(JsonSchema)]
#[schemars(inline)]
pub struct Version(#[schemars(range(min = 1, max = super::VERSION))] u8);

#[derive(JsonSchema)]
#[schemars(inline, rename_all = "camelCase")]
pub enum Otherwise {
    KeepLooking,
    #[schemars(untagged)]
    Respond(Box<MockResponse>),
}

#[derive(JsonSchema)]
#[schemars(inline, untagged)]
pub enum Responses {
    One(Box<MockResponse>),
    Sequence(#[schemars(length(min = 1))] Vec<MockResponse>),
}

/// A value of the state that all tools share.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub enum StateValue {
    Text(String),
    Number(f64),
    Flag(bool),
    Unset,
}

/// "all" also fills header values and MCP content.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub enum Templating {
    All,
    #[schemars(untagged)]
    Flag(bool),
}

/// One value, or several.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub enum HeaderValue {
    One(String),
    Several(Vec<String>),
}

/// A server-sent event.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, rename_all = "camelCase")]
pub struct MockEvent {
    /// Its type. Clients take "message" by default.
    event: Option<String>,
    /// What a client that reconnects sends as Last-Event-ID.
    id: Option<String>,
    /// How many milliseconds a client waits before it reconnects.
    #[schemars(range(max = MockResponse::MAX_DELAY_MS))]
    retry: Option<u32>,
    /// Text is sent as it is, and any other value as JSON.
    data: Option<Json>,
    /// Text to send exactly, in place of the fields above: a comment, say, or a line of JSON.
    raw: Option<String>,
    /// How long it comes after the one before.
    #[schemars(range(max = MockResponse::MAX_DELAY_MS))]
    delay_ms: Option<u32>,
}

/// A block of an MCP result, such as `{ "type": "text", "text": "Done" }`.
#[derive(JsonSchema)]
#[schemars(extend("additionalProperties" = true))]
pub struct ContentBlock {
    r#type: String,
}

/// Each part is as an MCP server sends it, with any further fields.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, rename_all = "camelCase")]
pub struct McpServerDescription {
    server_info: Option<McpServerInfo>,
    /// Hosts put them in the model's prompt.
    instructions: Option<String>,
    resources: Option<Vec<McpResource>>,
    resource_templates: Option<Vec<McpResourceTemplate>>,
    prompts: Option<Vec<McpPrompt>>,
}

#[derive(JsonSchema)]
#[schemars(inline, extend("additionalProperties" = true))]
struct McpServerInfo {
    name: String,
    version: String,
}

#[derive(JsonSchema)]
#[schemars(inline, extend("additionalProperties" = true))]
struct McpResource {
    uri: String,
    name: String,
}

#[derive(JsonSchema)]
#[schemars(inline, rename_all = "camelCase", extend("additionalProperties" = true))]
struct McpResourceTemplate {
    uri_template: String,
    name: String,
}

#[derive(JsonSchema)]
#[schemars(inline, extend("additionalProperties" = true))]
struct McpPrompt {
    name: String,
}

/// What happens to a call that no set answers: it is blocked, goes to the real tool, or gets this response.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub enum Policy {
    Block,
    Live,
    #[schemars(untagged)]
    Respond(Box<MockResponse>),
}

/// A path relative to the scenario file, or the set itself.
#[derive(JsonSchema)]
#[schemars(inline, untagged)]
enum SetOrPath {
    Path(String),
    Inline(MockSet),
}

/// The sets, steps and policies of one conversation.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Scenario {
    /// Where editors find this schema.
    #[schemars(rename = "$schema")]
    schema: Option<String>,
    /// The format's version. Left out, it is 1.
    version: Option<Version>,
    /// The scenario's name.
    #[schemars(pattern(r"\S"))]
    scenario: String,
    /// What the scenario is for.
    description: Option<String>,
    /// Tried in order, after those of the current step. Each is a path relative to this file, or a set.
    sets: Option<Vec<SetOrPath>>,
    steps: Option<Vec<ScenarioStep>>,
    /// For every tool without a policy of its own. "block" by default.
    policy: Option<Policy>,
    /// Policies by tool name, or by an origin such as "https://api.example".
    policies: Option<ByName<Policy>>,
    /// Tool definitions: a path relative to this file, or the definitions themselves.
    tools: Option<Json>,
    /// Tables by name. Their rows lie over those of the sets.
    records: Option<ByName<super::written_records::ScenarioTable>>,
    /// An ISO 8601 time, at which `{{$now}}` starts.
    now: Option<String>,
    /// Any JSON of your own.
    meta: Option<Json>,
}

/// A part of a conversation with sets of its own.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct ScenarioStep {
    name: String,
    /// Tried first while this step is current.
    sets: Option<Vec<SetOrPath>>,
}
