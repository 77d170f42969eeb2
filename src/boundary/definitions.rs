//! Tool definitions, as JavaScript asks for them.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use super::engine::Engine;
use super::{Crossing, not_loaded, refusal, to_json};
use crate::definitions::{self, Definitions};
use crate::error::{Diagnostic, LoadError};
use crate::format::{Limits, MAX_SET_BYTES};
use crate::json_schema::{self, Schema};
use crate::read::{Reader, parse_document};

fn load(bytes: &[u8], is_users_text: bool) -> Crossing<Definitions> {
    let (definitions, mut diagnostics) = definitions::read_definitions(bytes, is_users_text);
    diagnostics.retain(Diagnostic::is_error);
    if diagnostics.is_empty() { Ok(definitions) } else { Err(not_loaded(LoadError { diagnostics })) }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn read_definitions(bytes: &[u8], is_users_text: bool) -> Crossing {
    let mut list = String::new();
    for tool in load(bytes, is_users_text)?.tools {
        list.extend([",", &to_json(&tool.described(tool.kind, tool.route.as_ref()))]);
        if list.len() > MAX_SET_BYTES {
            let message = "With its own copy of the schemas that it needs, each tool's definition adds up to over \
                64 MiB. This limit is fixed. Keep only the operations that the agent has.";
            return Err(refusal("limit", message, None));
        }
    }
    Ok(format!("[{}]", list.trim_start_matches(',')))
}

fn load_schema(json: &str) -> Crossing<Schema> {
    let refuse = |diagnostics| not_loaded(LoadError { diagnostics });
    let document = parse_document(json.as_bytes()).map_err(|error| refuse(vec![*error]))?;
    let mut reader = Reader::at("", Limits::MOST);
    definitions::read_schema(&mut reader, document.root()).ok_or_else(|| refuse(reader.diagnostics))
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn argument_paths(schema: &str) -> Crossing {
    Ok(to_json(&json_schema::argument_paths(&load_schema(schema)?)))
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn sample_from_schema(schema: &str, attempt: usize) -> Crossing {
    Ok(json_schema::sample(&load_schema(schema)?, attempt).compact())
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Engine {
    /// `null` for a tool that has none.
    pub fn definition(&self, name: &str) -> String {
        let tool = self.mocks().plan.tool(name);
        let described = tool.and_then(|tool| {
            Some(tool.definition.as_ref()?.described(Some(tool.kind()), tool.route.as_ref()))
        });
        described.map_or("null".to_owned(), |described| to_json(&described))
    }
}
