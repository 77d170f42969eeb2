//! Tool definitions, as JavaScript asks for them.

use wasm_bindgen::prelude::*;

use super::engine::Engine;
use super::{JsResult, to_js};
use crate::definitions;
use crate::error::{Diagnostic, Error, LoadError};
use crate::format::{Limits, MAX_SET_BYTES};
use crate::json_schema::{self, Schema};
use crate::read::{Reader, parse_document};

#[wasm_bindgen]
pub fn read_definitions(bytes: &[u8], is_users_text: bool) -> JsResult {
    let (definitions, mut diagnostics) = definitions::read_definitions(bytes, is_users_text);
    diagnostics.retain(Diagnostic::is_error);
    if !diagnostics.is_empty() {
        return Err(LoadError { diagnostics }.into());
    }
    let (mut list, mut size) = (Vec::new(), 0);
    for tool in &definitions.tools {
        let described = tool.described(tool.kind, tool.route.as_ref());
        size += described.bytes();
        if size > MAX_SET_BYTES {
            let message = "With its own copy of the schemas that it needs, each tool's definition adds up to over \
                64 MiB. This limit is fixed. Keep only the operations that the agent has.";
            return Err(Error::limit(message.to_owned()).into());
        }
        list.push(described);
    }
    to_js(&list)
}

fn load_schema(json: &str) -> Result<Schema, LoadError> {
    let document =
        parse_document(json.as_bytes()).map_err(|error| LoadError { diagnostics: vec![*error] })?;
    let mut reader = Reader::at("", Limits::MOST);
    definitions::read_schema(&mut reader, document.root())
        .ok_or(LoadError { diagnostics: reader.diagnostics })
}

#[wasm_bindgen]
pub fn argument_paths(schema: &str) -> JsResult {
    to_js(&json_schema::argument_paths(&load_schema(schema)?))
}

/// As JSON text.
#[wasm_bindgen]
pub fn sample_from_schema(schema: &str, attempt: usize) -> JsResult<String> {
    Ok(json_schema::sample(&load_schema(schema)?, attempt).compact())
}

#[wasm_bindgen]
impl Engine {
    /// Undefined for a tool that has none.
    pub fn definition(&self, name: &str) -> JsResult {
        let tool = self.mocks().plan.tool(name);
        to_js(&tool.and_then(|tool| {
            Some(tool.definition.as_ref()?.described(Some(tool.kind()), tool.route.as_ref()))
        }))
    }
}
