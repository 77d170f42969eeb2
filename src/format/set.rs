//! A set and its tools.

use std::sync::Arc;

use serde::Serialize;

#[cfg(feature = "schema")]
use super::{Limits, written, written_records};
use super::{MockCase, MockResponse, Route, TableSource, Unused};
use crate::value::json::Json;

/// Scripted answers for some tools.
#[derive(Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct MockSet {
    /// Where editors find this schema.
    #[cfg_attr(feature = "schema", schemars(rename = "$schema", with = "Option<String>"))]
    pub _schema: Unused,
    /// The format's version. Left out, it is 1.
    #[cfg_attr(feature = "schema", schemars(rename = "version", with = "Option<written::Version>"))]
    pub _version: Unused,
    /// Shown in decisions and explanations. Need not be unique.
    #[cfg_attr(feature = "schema", schemars(pattern(r"\S")))]
    pub name: String,
    /// What the set is for.
    #[cfg_attr(feature = "schema", schemars(rename = "description", with = "Option<String>"))]
    pub _description: Unused,
    /// Raises or lowers the limits for this set.
    #[cfg_attr(feature = "schema", schemars(rename = "limits", with = "Option<Limits>"))]
    pub _limits: Unused,
    /// Tables that the tools read and change, by name.
    #[cfg_attr(feature = "schema", schemars(with = "Option<written::ByName<written_records::MockTable>>"))]
    pub records: Vec<TableSource>,
    /// An ISO 8601 time, at which `{{$now}}` starts.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub now: Option<i64>,
    /// The mocked tools, by their exact names.
    #[cfg_attr(feature = "schema", schemars(with = "Option<written::ByName<MockTool>>"))]
    pub tools: Vec<Arc<MockTool>>,
    /// What a mock MCP server says of itself, and the resources and prompts that it lists.
    #[cfg_attr(feature = "schema", schemars(with = "Option<written::McpServerDescription>"))]
    pub mcp: Option<Json>,
    /// Any JSON of your own.
    #[cfg_attr(feature = "schema", schemars(rename = "meta", with = "Option<Json>"))]
    pub _meta: Unused,
}

/// How a tool is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ToolKind {
    #[default]
    Function,
    Http,
    Mcp,
}

impl ToolKind {
    pub const ALL: [Self; 3] = [Self::Function, Self::Http, Self::Mcp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Http => "http",
            Self::Mcp => "mcp",
        }
    }
}

/// One tool's answers in a set.
#[derive(Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct MockTool {
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub name: String,
    /// Stated once, it holds for all sets. Stated nowhere, it is "http" with a request and else "function".
    pub kind: Option<ToolKind>,
    /// An http tool's method and URL, such as "GET https://api.example/users/{id}".
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub request: Option<Route>,
    /// Picks the editor's form and templates: table, documents, form, reminder, escalation or any other text.
    #[cfg_attr(feature = "schema", schemars(rename = "shape", with = "Option<String>"))]
    pub _shape: Unused,
    /// Tried in order. The first that holds answers.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<MockCase>>"))]
    pub cases: Vec<MockCase>,
    /// Answers when no case does. "keepLooking", the default, moves on to the next set.
    #[cfg_attr(feature = "schema", schemars(with = "Option<written::Otherwise>"))]
    pub otherwise: Option<MockResponse>,
    /// Any JSON of your own.
    #[cfg_attr(feature = "schema", schemars(rename = "meta", with = "Option<Json>"))]
    pub _meta: Unused,
    /// How many responses the cases hold in all.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub response_count: usize,
    /// Whether any case has a look-up or a write.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub uses_records: bool,
}

impl MockTool {
    pub fn responses(&self) -> impl Iterator<Item = &MockResponse> {
        self.cases.iter().flat_map(|case| &case.respond).chain(&self.otherwise)
    }
}
