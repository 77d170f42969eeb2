//! Tool definitions, as JavaScript asks for them.

use std::sync::Arc;

use js_sys::{Array, Reflect};
use wasm_bindgen::prelude::*;

use super::engine::Engine;
use super::{JsResult, to_js};
use crate::definitions::{self, Definition};
use crate::error::{Diagnostic, LoadError};
use crate::format::{Limits, Route, ToolKind};
use crate::json_schema::{self, Schema, Shared};
use crate::read::{Reader, parse_document};
use crate::value::json::Json;

/// The components of a large OpenAPI document. They stay here, and JavaScript asks for those that it needs.
#[wasm_bindgen]
pub struct SharedSchemas(Shared);

#[wasm_bindgen]
impl SharedSchemas {
    /// The same for all that hold the same components.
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
        to_js(&needed.iter().map(|component| component.0.as_str()).collect::<Vec<_>>())
    }

    pub fn argument_paths(&self, schema: &str) -> JsResult {
        to_js(&json_schema::argument_paths(&self.complete(schema)?))
    }

    pub fn sample_from_schema(&self, schema: &str, attempt: usize) -> JsResult {
        to_js(&json_schema::sample(&self.complete(schema)?, attempt))
    }
}

impl SharedSchemas {
    fn complete(&self, schema: &str) -> Result<Schema, LoadError> {
        Ok(Schema::plain(parse(schema)?, Some(Arc::clone(&self.0))))
    }
}

/// The [`SharedSchemas`] that the exported text of `schema` lacks, or undefined.
pub(super) fn kept_apart(schema: Option<&Schema>) -> JsValue {
    schema.and_then(Schema::kept_apart).map(|shared| SharedSchemas(Arc::clone(shared))).into()
}

/// A `ToolDefinition`, with `sharedByInput` and `sharedByOutput` for what its schemas lack, and its `failure`.
fn described(tool: &Definition, kind: Option<ToolKind>, route: Option<&Route>) -> JsResult {
    let object = to_js(&tool.described(kind, route))?;
    let failure = tool.failure.as_deref().map(|failure| described(failure, kind, None)).transpose()?;
    for (name, value) in [
        ("sharedByInput", kept_apart(tool.input.as_ref())),
        ("sharedByOutput", kept_apart(tool.output.as_ref().or(tool.content.as_ref()))),
        ("failure", failure.unwrap_or(JsValue::UNDEFINED)),
    ] {
        Reflect::set(&object, &name.into(), &value)?;
    }
    Ok(object)
}

#[wasm_bindgen]
pub fn read_definitions(bytes: &[u8], is_users_text: bool) -> JsResult {
    let (definitions, mut diagnostics) = definitions::read_definitions(bytes, is_users_text);
    diagnostics.retain(Diagnostic::is_error);
    if !diagnostics.is_empty() {
        return Err(LoadError { diagnostics }.into());
    }
    let list = Array::new();
    for tool in &definitions.tools {
        list.push(&described(tool, tool.kind, tool.route.as_ref())?);
    }
    Ok(list.into())
}

fn parse(json: &str) -> Result<Json, LoadError> {
    parse_document(json.as_bytes()).map_err(|error| LoadError { diagnostics: vec![*error] })
}

fn load_schema(json: &str) -> Result<Schema, LoadError> {
    let document = parse(json)?;
    let mut reader = Reader::at("", Limits::MOST);
    definitions::read_schema(&mut reader, document.root())
        .ok_or(LoadError { diagnostics: reader.diagnostics })
}

#[wasm_bindgen]
pub fn argument_paths(schema: &str) -> JsResult {
    to_js(&json_schema::argument_paths(&load_schema(schema)?))
}

#[wasm_bindgen]
pub fn sample_from_schema(schema: &str, attempt: usize) -> JsResult {
    to_js(&json_schema::sample(&load_schema(schema)?, attempt))
}

#[wasm_bindgen]
impl Engine {
    /// Undefined for a tool that has none.
    pub fn definition(&self, name: &str) -> JsResult {
        let tool = self.mocks().plan.tool(name);
        match tool.and_then(|tool| Some((tool, tool.definition.as_deref()?))) {
            Some((tool, definition)) => described(definition, Some(tool.kind()), tool.route.as_ref()),
            None => Ok(JsValue::UNDEFINED),
        }
    }
}
