//! What a call gets, and from where.

use serde::{Serialize, Serializer};

use crate::format::{BodyFormat, Event, Fault, Headers, MockResponse, RpcError, ToolKind};

/// What answered a call: a case, a set's `otherwise`, or the policy's own response.
/// If nothing did, the policy lets it go live or blocks it. Later releases may add outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Outcome {
    Case,
    Otherwise,
    Policy,
    Live,
    Blocked,
}

/// The answer to a call. Later releases may add fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Decision {
    /// The tool's name. For a request that no route takes, its method and URL.
    pub tool: String,
    /// What answered.
    pub outcome: Outcome,
    /// The name of the set that answered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set: Option<String>,
    /// Its index in the list that it came in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub set_index: Option<usize>,
    /// The step whose list that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    /// The index of the case that answered, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<usize>,
    /// That case's label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Where the case was written, if it is a stub.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stub: Option<String>,
    /// A function answers. Until it has run there is no response.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<bool>", extend("const" = true)))]
    pub computed: bool,
    /// The answer is a fault sweep's fault.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<bool>", extend("const" = true)))]
    pub injected: bool,
    /// The rows that the call leaves other than it found them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<ChangedRow>>"))]
    pub changes: Vec<ChangedRow>,
    /// The call writes although an earlier case that would refuse it could not be checked. This says which.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped_guard: Option<String>,
    /// The arguments were not a JSON object.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<bool>", extend("const" = true)))]
    pub malformed_args: bool,
    /// Absent when the call is blocked or goes live.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<Reply>,
}

impl Decision {
    pub(crate) fn bare(tool: &str, outcome: Outcome) -> Self {
        Self {
            tool: tool.to_owned(),
            outcome,
            set: None,
            set_index: None,
            step: None,
            case: None,
            label: None,
            stub: None,
            computed: false,
            injected: false,
            changes: Vec::new(),
            skipped_guard: None,
            malformed_args: false,
            response: None,
        }
    }
}

/// A row that one call changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ChangedRow {
    /// The table's name.
    pub table: String,
    /// The row's key.
    pub key: String,
    /// What becomes of the row.
    pub change: RowChange,
}

/// What becomes of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum RowChange {
    Created,
    Updated,
    Deleted,
}

/// A scripted response, ready to send.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Reply {
    /// The text, or the JSON made compact with its key order and number spellings as written.
    pub body: String,
    /// A binary body, in standard base64. `body` is then empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base64: Option<String>,
    /// The events of a stream. `body` is then all of their text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<Event>>,
    /// Whether the body is handed to callers as JSON.
    pub format: BodyFormat,
    /// What the agent sees: the body, or nothing for a status of 500 or more.
    pub output: String,
    /// Set by `isError`, a status of 400 or more, a fault or an RPC error.
    pub is_error: bool,
    /// How long the response takes.
    pub delay_ms: u32,
    /// For an http tool it is 200 unless stated. A response with `isError` that states none has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    /// As written, but that the values in a list are joined with commas.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_object")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<crate::format::written::ByName<String>>"))]
    pub headers: Option<Vec<(String, String)>>,
    /// Only when a header has several values: every header, with one entry for each value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header_lines: Option<Vec<(String, String)>>,
    /// A failure of the transport.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
    /// MCP content blocks. In Rust, their JSON text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<crate::format::written::ContentBlock>>"))]
    pub content: Option<String>,
    /// An MCP protocol error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rpc_error: Option<RpcError>,
    /// Whether an MCP client gets a JSON body as `structuredContent` too, if the response says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub structured: Option<bool>,
    /// Other fields of the MCP result or protocol error. In Rust, their JSON text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        feature = "schema",
        schemars(with = "Option<crate::format::written::ByName<crate::value::json::Json>>")
    )]
    pub mcp: Option<String>,
    /// What a JavaScript function returns or throws, where the body alone cannot say it. In Rust, its JSON text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<crate::format::written::JsDetails>"))]
    pub js: Option<String>,
}

/// The parts of a response that may hold placeholders.
pub(super) struct FilledParts {
    pub body: String,
    pub headers: Option<Headers>,
    pub content: Option<String>,
}

impl FilledParts {
    pub fn as_written(response: &MockResponse) -> Self {
        Self {
            body: response.body.clone(),
            headers: response.headers.clone(),
            content: response.content.as_ref().map(|content| content.root().compact()),
        }
    }
}

impl Reply {
    pub(super) fn new(response: &MockResponse, parts: FilledParts, kind: ToolKind) -> Self {
        let FilledParts { body, headers: lines, content } = parts;
        let headers = lines.as_deref().map(joined);
        Self {
            base64: response.base64.clone(),
            events: response.events.clone(),
            header_lines: lines.filter(|lines| Some(lines) != headers.as_ref()),
            output: if response.status >= Some(500) { String::new() } else { body.clone() },
            body,
            format: response.format,
            is_error: response.is_failure(),
            delay_ms: response.delay_ms,
            status: response.status.or((kind == ToolKind::Http && !response.is_error).then_some(200)),
            headers,
            fault: response.fault,
            content,
            rpc_error: response.rpc_error.as_deref().cloned(),
            structured: response.structured,
            mcp: response.mcp.as_ref().map(|fields| fields.root().compact()),
            js: response.js.as_ref().map(|details| details.root().compact()),
        }
    }
}

/// The lines of one header stand together.
fn joined(lines: &[(String, String)]) -> Headers {
    let join = |lines: &[(String, String)]| {
        let values: Vec<&str> = lines.iter().map(|(_, value)| value.as_str()).collect();
        Some((lines.first()?.0.clone(), values.join(", ")))
    };
    lines.chunk_by(|a, b| a.0 == b.0).filter_map(join).collect()
}

fn as_object<S: Serializer>(pairs: &Option<Vec<(String, String)>>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().flatten().map(|(name, value)| (name, value)))
}
