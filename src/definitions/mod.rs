//! What the agent's tools are: one list, from whichever form their definitions came in.

mod lists;
mod mcp;
mod normalize;
mod openapi;
mod source;

use std::collections::HashMap;
use std::sync::Arc;

pub use lists::schema as read_schema;
use serde::Serialize;
pub use source::read_definitions;

use crate::error::{Diagnostic, Severity};
use crate::format::{Route, ToolKind};
use crate::http::keywords;
use crate::json_schema::{Schema, Shared};
use crate::read::Reader;
use crate::value::json::Json;
use crate::value::wording::quoted;

#[derive(Debug, Default)]
pub struct Definition {
    pub name: String,
    pub description: Option<String>,
    /// Never `Function`: to a model every tool is one, so that leaves a set free to say how it is reached.
    pub kind: Option<ToolKind>,
    pub route: Option<Route>,
    /// The same route at the other servers of an OpenAPI document.
    pub other_routes: Vec<Route>,
    /// The query that tells this operation from others on its route, such as `beta=true`.
    pub marks: String,
    /// The HTTP status of a success, unless it is 200.
    pub status: Option<u16>,
    pub input: Option<Schema>,
    pub output: Option<Schema>,
    /// Describes a success that is not JSON, or each item of one that is a stream.
    pub content: Option<Schema>,
    /// Describes the headers of a success, as one object.
    pub headers: Option<Schema>,
    pub media_type: Option<String>,
    /// A list of bodies.
    pub examples: Option<Json>,
    /// An error response of an OpenAPI operation: its status, output schema and examples.
    pub failure: Option<Box<Definition>>,
    pub read_only: bool,
    /// An MCP tool as its server listed it.
    pub listed: Option<Json>,
}

/// The definitions found in one document.
#[derive(Debug, Default)]
pub struct Definitions {
    pub tools: Vec<Arc<Definition>>,
    positions: HashMap<String, usize>,
    /// Components that the tools of a list name by number.
    shared: Vec<Shared>,
}

impl Definitions {
    /// Of several definitions with one name, the first counts. The tool is read-only only if all of them say so.
    fn add(&mut self, reader: &mut Reader, definition: Definition) {
        let position = *self.positions.entry(definition.name.clone()).or_insert(self.tools.len());
        if position == self.tools.len() {
            return self.tools.push(Arc::new(definition));
        }
        if let Some(first) = self.tools.get_mut(position).and_then(Arc::get_mut) {
            first.read_only &= definition.read_only;
        }
        let message =
            format!("{} is defined again, and its first definition counts", quoted(&definition.name));
        note(reader, "duplicate-tool", message, "If the two differ, rename or remove one.");
    }
}

fn marks_of(input: &Schema) -> String {
    input.keyword(keywords::MARKS).and_then(|marks| marks.as_str()).unwrap_or_default().into()
}

/// Adds a finding that does not stop loading, and that only lint shows.
fn note(reader: &mut Reader, code: &'static str, message: String, help: &str) {
    reader.diagnostics.push(Diagnostic::new(Severity::Info, code, reader.pointer(), message, help));
}

/// One of the agent's tools. A list of these is itself accepted as tool definitions.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ToolDefinition<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    kind: ToolKind,
    /// An http tool's method and URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<String>,
    /// The same at the other servers of an OpenAPI document.
    #[serde(skip_serializing_if = "Option::is_none")]
    other_requests: Option<Vec<String>>,
    /// The HTTP status of a success, unless it is 200.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    /// JSON Schema of the arguments.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<crate::format::written::ByName<Json>>"))]
    input_schema: Option<Json>,
    /// JSON Schema of a successful response.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<crate::format::written::ByName<Json>>"))]
    output_schema: Option<Json>,
    /// The media type of an http tool's success, unless it is `application/json`.
    #[serde(skip_serializing_if = "Option::is_none")]
    media_type: Option<String>,
    /// JSON Schema of a success that is not JSON, or of each item of one that is a stream.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<crate::format::written::ByName<Json>>"))]
    content_schema: Option<Json>,
    /// JSON Schema of a success's headers, as one object: those that it must have, `Location` and `X-Total-Count`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<crate::format::written::ByName<Json>>"))]
    headers_schema: Option<Json>,
    /// The bodies that an OpenAPI document gives as examples of a success.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Json>>"))]
    examples: Option<Json>,
    /// Whether it is known to change nothing.
    read_only: bool,
    /// An MCP tool's other fields, such as its title and annotations, and any schema that reading changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<crate::format::written::ByName<Json>>"))]
    mcp: Option<Json>,
}

impl Definition {
    /// `kind` and `route` are the definition's own, or what the sets add to them.
    pub fn described(&self, kind: Option<ToolKind>, route: Option<&Route>) -> ToolDefinition<'_> {
        let input_schema = self.input.as_ref().and_then(Schema::exported);
        let output_schema = self.output.as_ref().and_then(Schema::exported);
        let listed = self.listed.as_ref().map(Json::root);
        ToolDefinition {
            mcp: listed
                .and_then(|listed| mcp::other_fields(listed, input_schema.as_ref(), output_schema.as_ref())),
            name: &self.name,
            description: self.description.clone(),
            kind: kind.unwrap_or_default(),
            request: route.map(ToString::to_string),
            other_requests: (!self.other_routes.is_empty())
                .then(|| self.other_routes.iter().map(ToString::to_string).collect()),
            status: self.status,
            media_type: self.media_type.clone(),
            content_schema: self.content.as_ref().and_then(Schema::exported),
            headers_schema: self.headers.as_ref().and_then(Schema::exported),
            examples: self.examples.clone(),
            input_schema,
            output_schema,
            read_only: self.read_only,
        }
    }
}
