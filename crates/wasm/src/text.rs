//! Lossless reading and editing of JSON text.

use js_sys::Uint32Array;
use serde::Serialize;
use toolmock::matching::Arguments;
use toolmock::read::layout_of;
use toolmock::value::json::Spans;
use toolmock::value::path::Path;
use toolmock_analysis::authoring::{self, Edit};
use wasm_bindgen::prelude::*;

use crate::given::Given;
use crate::{JsResult, Thrown, to_js};

/// `text` is the JSON to set or insert, or the new key.
#[wasm_bindgen]
pub fn edit_json(document: &str, op: &str, pointer: &str, text: &str, to: usize) -> JsResult<String> {
    let change = match op {
        "set" => Edit::Set(text),
        "insert" => Edit::Insert(text),
        "rename" => Edit::Rename(text),
        "move" => Edit::Move(to),
        _ => Edit::Remove,
    };
    Ok(authoring::edit(document, pointer, change)?)
}

#[wasm_bindgen]
pub fn outline_json(text: &str, pointer: &str, depth: usize) -> JsResult<String> {
    Ok(authoring::outline(text, pointer, depth)?)
}

#[wasm_bindgen]
pub fn lay_out_json(text: &str, layout: &Given) -> JsResult<String> {
    Ok(authoring::lay_out(text, &layout.json_layout())?)
}

/// Undefined when no layout gives the text.
#[wasm_bindgen]
pub fn json_layout(text: &str) -> JsResult {
    to_js(&layout_of(text))
}

/// A refusal that says why the text is not JSON, or undefined if it is.
#[wasm_bindgen]
pub fn json_syntax_error(text: &str) -> JsValue {
    authoring::syntax_error(text).map_or(JsValue::UNDEFINED, |error| Thrown::from(error).into())
}

/// [`Spans`] in typed arrays, which cross in one copy however many values there are.
#[derive(Serialize)]
struct SpanArrays {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    starts: Uint32Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    ends: Uint32Array,
}

/// Undefined for text that is not JSON.
#[wasm_bindgen]
pub fn json_spans(text: &str) -> JsResult {
    let arrays = |spans: Spans| SpanArrays {
        starts: spans.starts.as_slice().into(),
        ends: spans.ends.as_slice().into(),
    };
    to_js(&Spans::of(text).map(arrays))
}

/// Nothing for malformed arguments.
#[wasm_bindgen]
pub fn call_identity(arguments: &str, ignore: Vec<String>) -> JsResult<Option<String>> {
    let ignore: Vec<Path> = ignore.iter().map(|path| Path::parse(path)).collect();
    let mut identity = None;
    Arguments::read(arguments, &mut Vec::new())?.apart_from(&ignore, &mut |rest| {
        identity = Some(rest.canonical());
        true
    });
    Ok(identity)
}
