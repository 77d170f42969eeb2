//! A response as it is written.

use schemars::JsonSchema;

use super::ByName;
use crate::format::{self, BodyFormat, Fault, Layout, RpcError};
use crate::value::json::Json;

const MAX_DELAY_MS: i64 = format::MockResponse::MAX_DELAY_MS;

/// What a tool gives back. With no `json`, `text`, `base64` or `events` it is empty text.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct MockResponse {
    /// A JSON body. Its key order and number spellings are kept.
    json: Option<Json>,
    /// The white space that a `json` body is sent with. Without a layout, the body is compact.
    layout: Option<Layout>,
    /// A text body.
    text: Option<String>,
    /// A binary HTTP body.
    base64: Option<String>,
    /// An HTTP body of server-sent events, each sent after its own delay.
    events: Option<Vec<MockEvent>>,
    /// With "json", a `text` body keeps its bytes and is still handed over as JSON.
    format: Option<BodyFormat>,
    /// Marks the response as the tool's error.
    is_error: Option<bool>,
    /// How long the response takes.
    #[schemars(range(max = MAX_DELAY_MS))]
    delay_ms: Option<u32>,
    /// A failure of the transport, in place of an orderly response.
    fault: Option<Fault>,
    /// Whether `{{path}}` in the body's strings is filled from the arguments. True by default in a tool that uses records.
    template: Option<Templating>,
    /// Makes the case's writes although this response is an error. A case with no writes makes those of the next case.
    applied: Option<bool>,
    /// The HTTP status. 200 by default.
    #[schemars(range(min = 200, max = 599))]
    status: Option<u16>,
    /// HTTP response headers. A list of values gives a header several lines.
    headers: Option<ByName<HeaderValue>>,
    /// MCP content blocks, sent in place of the text block.
    content: Option<Vec<ContentBlock>>,
    /// An MCP protocol error, sent in place of a result.
    rpc_error: Option<RpcError>,
    /// Whether an MCP client gets a JSON body as `structuredContent` too. By default the tool's definition decides.
    structured: Option<bool>,
    /// Other fields of the MCP result or protocol error, such as `_meta`.
    mcp: Option<ByName<Json>>,
    /// What a JavaScript function returns or throws, where the body alone cannot say it.
    js: Option<JsDetails>,
}

/// What a JavaScript function returns or throws, where the body alone cannot say it.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct JsDetails {
    /// The values of the body that JSON has no type for, by their JSON Pointers.
    types: Option<ByName<JsType>>,
    /// Fields of the error that is thrown, such as `name`, `code` and `status`.
    error: Option<ByName<Json>>,
    /// True when the body is what the model was shown, so an AI SDK tool's `toModelOutput` is not applied to it.
    shown: Option<bool>,
}

/// In the body, a `Date` is ISO 8601 text, a `BigInt` is its digits as text, and `undefined` is null.
#[derive(JsonSchema)]
enum JsType {
    Date,
    BigInt,
    #[schemars(rename = "undefined")]
    Undefined,
}

/// "all" also fills header values and MCP content.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
enum Templating {
    All,
    #[schemars(untagged)]
    Flag(bool),
}

/// One value, or several.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum HeaderValue {
    One(String),
    Several(Vec<String>),
}

/// A server-sent event.
#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, rename_all = "camelCase")]
struct MockEvent {
    /// Its type. Clients take "message" by default.
    event: Option<String>,
    /// What a client that reconnects sends as Last-Event-ID.
    id: Option<String>,
    /// How many milliseconds a client waits before it reconnects.
    #[schemars(range(max = MAX_DELAY_MS))]
    retry: Option<u32>,
    /// Text is sent as it is, and any other value as JSON.
    data: Option<Json>,
    /// Text to send exactly, in place of the fields above: a comment, say, or a line of JSON.
    raw: Option<String>,
    /// How long this event comes after the one before.
    #[schemars(range(max = MAX_DELAY_MS))]
    delay_ms: Option<u32>,
}

/// A block of an MCP result, such as `{ "type": "text", "text": "Done" }`.
#[derive(JsonSchema)]
#[schemars(extend("additionalProperties" = true))]
pub struct ContentBlock {
    r#type: String,
}
