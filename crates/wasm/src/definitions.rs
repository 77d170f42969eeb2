//! Tool definitions, as JavaScript asks for them.

use std::sync::Arc;

use serde::Serialize;
use toolmock::definitions::{self, Definition, ToolDefinition};
use toolmock::error::{Diagnostic, LoadError};
use toolmock::format::{Limits, Route, ToolKind};
use toolmock::json_schema::{Schema, Shared};
use toolmock::read::{Reader, parse_document};
use toolmock::value::json::Json;
use toolmock_analysis::argument_paths::argument_paths as paths_in;
use toolmock_analysis::sample::sample;
use wasm_bindgen::prelude::*;

use crate::engine::Engine;
use crate::{JsResult, to_js};

/// The components of a large OpenAPI document. They stay in the wasm, and JavaScript asks for those that it needs.
#[wasm_bindgen]
pub struct SharedSchemas(Shared);

#[wasm_bindgen]
impl SharedSchemas {
    /// A number that is equal for two `SharedSchemas` exactly when they hold the same components.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// The JSON that a `$ref` names.
    pub fn target(&self, link: &str) -> Option<String> {
        Some(self.0.get()?.target(link)?.text().to_owned())
    }

    /// The names that belong under the `$defs` of `schema`.
    pub fn needed_by(&self, schema: &str) -> JsResult {
        let schema = parse(schema)?;
        let needed = self.0.get().map(|components| components.needed_by(schema.root())).unwrap_or_default();
        to_js(&needed.keys().collect::<Vec<_>>())
    }

    pub fn argument_paths(&self, schema: &str, most_steps: Option<usize>) -> JsResult {
        to_js(&paths_in(&self.complete(schema)?, most_steps))
    }

    pub fn sample_from_schema(&self, schema: &str, attempt: usize) -> JsResult<String> {
        Ok(sample(&self.complete(schema)?, attempt))
    }
}

impl SharedSchemas {
    fn complete(&self, schema: &str) -> Result<Schema, LoadError> {
        Ok(Schema::plain(parse(schema)?, Some(Arc::clone(&self.0))))
    }
}

/// The [`SharedSchemas`] that the exported text of `schema` lacks, or undefined.
pub(crate) fn kept_apart(schema: Option<&Schema>) -> JsValue {
    schema.and_then(Schema::kept_apart).map(|shared| SharedSchemas(Arc::clone(shared))).into()
}

/// `EngineDefinition` in pkg/engine/definitions.ts.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct EngineDefinition<'a> {
    definition: ToolDefinition<'a>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    shared_by_input: JsValue,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    shared_by_output: JsValue,
    failure: Option<Box<Self>>,
}

fn described<'a>(
    tool: &'a Definition,
    kind: Option<ToolKind>,
    route: Option<&Route>,
) -> EngineDefinition<'a> {
    EngineDefinition {
        definition: tool.described(kind, route),
        shared_by_input: kept_apart(tool.input.as_ref()),
        shared_by_output: kept_apart(
            tool.output.as_ref().or(tool.content.as_ref()).or(tool.headers.as_ref()),
        ),
        failure: tool.failure.as_deref().map(|failure| Box::new(described(failure, kind, None))),
    }
}

#[wasm_bindgen]
pub fn read_definitions(bytes: &[u8], is_users_text: bool) -> JsResult {
    let (definitions, mut diagnostics) = definitions::read_definitions(bytes, is_users_text);
    diagnostics.retain(Diagnostic::is_error);
    if !diagnostics.is_empty() {
        return Err(LoadError::new(diagnostics).into());
    }
    let tools = definitions.tools.iter().map(|tool| described(tool, tool.kind, tool.route.as_ref()));
    to_js(&tools.collect::<Vec<_>>())
}

fn parse(json: &str) -> Result<Json, LoadError> {
    parse_document(json.as_bytes()).map_err(|error| LoadError::new(vec![*error]))
}

fn load_schema(json: &str) -> Result<Schema, LoadError> {
    let document = parse(json)?;
    let mut reader = Reader::at("", Limits::MOST);
    definitions::read_schema(&mut reader, document.root()).ok_or(LoadError::new(reader.diagnostics))
}

#[wasm_bindgen]
pub fn argument_paths(schema: &str, most_steps: Option<usize>) -> JsResult {
    to_js(&paths_in(&load_schema(schema)?, most_steps))
}

#[wasm_bindgen]
pub fn sample_from_schema(schema: &str, attempt: usize) -> JsResult<String> {
    Ok(sample(&load_schema(schema)?, attempt))
}

#[wasm_bindgen]
impl Engine {
    /// Returns undefined for a tool that has no definition.
    pub fn definition(&self, name: &str) -> JsResult {
        let definition = self.mocks.plan.tool(name).and_then(|tool| {
            Some(described(tool.definition.as_deref()?, Some(tool.kind()), tool.route.as_ref()))
        });
        to_js(&definition)
    }
}
