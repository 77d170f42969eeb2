//! A set and its tools.

use std::sync::Arc;

use serde::Serialize;

use super::{MockCase, MockResponse, Route, TableSource};
use crate::value::json::Json;

/// Scripted answers for some tools.
#[derive(Debug, Default)]
pub struct MockSet {
    pub name: String,
    pub records: Vec<TableSource>,
    /// Where `{{$now}}` starts, in seconds since 1970.
    pub now: Option<i64>,
    pub tools: Vec<Arc<MockTool>>,
    /// What a mock MCP server says of itself, and the resources and prompts that it lists.
    pub mcp: Option<Json>,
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
pub struct MockTool {
    pub name: String,
    /// The kind, if this set states it.
    pub kind: Option<ToolKind>,
    pub request: Option<Route>,
    /// Tried in order. The first that holds answers.
    pub cases: Vec<MockCase>,
    /// Answers when no case does. With `None`, the next set is tried.
    pub otherwise: Option<MockResponse>,
    /// How many responses the cases hold in all.
    pub response_count: usize,
    /// Whether any case has a look-up or a write.
    pub uses_records: bool,
}

impl MockTool {
    pub fn responses(&self) -> impl Iterator<Item = &MockResponse> {
        self.cases.iter().flat_map(|case| &case.respond).chain(&self.otherwise)
    }
}
