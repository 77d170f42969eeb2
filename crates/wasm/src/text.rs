//! Lossless reading and editing of JSON text.

use js_sys::Uint32Array;
use serde::{Deserialize, Serialize};
use toolmock::matching::Arguments;
use toolmock::read::layout_of;
use toolmock::value::json::Spans;
use toolmock::value::path::Path;
use toolmock_analysis::authoring::{self, Edit};
use wasm_bindgen::prelude::*;

use crate::{JsResult, Thrown, from_js, to_js};

/// `JsonEdit` in pkg/engine/json-editing.ts.
#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "lowercase")]
enum JsonEdit {
    Set { pointer: String, json: String },
    Insert { pointer: String, json: String },
    Remove { pointer: String },
    Move { pointer: String, to: usize },
    Rename { pointer: String, key: String },
}

#[wasm_bindgen]
pub fn edit_json(document: &str, edit: JsValue) -> JsResult<String> {
    Ok(match from_js("The edit", edit)? {
        JsonEdit::Set { pointer, json } => authoring::edit(document, &pointer, Edit::Set(&json)),
        JsonEdit::Insert { pointer, json } => authoring::edit(document, &pointer, Edit::Insert(&json)),
        JsonEdit::Remove { pointer } => authoring::edit(document, &pointer, Edit::Remove),
        JsonEdit::Move { pointer, to } => authoring::edit(document, &pointer, Edit::Move(to)),
        JsonEdit::Rename { pointer, key } => authoring::edit(document, &pointer, Edit::Rename(&key)),
    }?)
}

#[wasm_bindgen]
pub fn lay_out_json(text: &str, layout: JsValue) -> JsResult<String> {
    Ok(authoring::lay_out(text, &from_js("The layout", layout)?)?)
}

/// The `layout` with which a response's `json` is sent as exactly this text, or undefined if there is none.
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

/// Canonical JSON of the arguments without the paths in `ignore`. Returns undefined for malformed arguments.
#[wasm_bindgen]
pub fn call_identity(arguments: &str, ignore: Vec<String>) -> JsResult<Option<String>> {
    let ignore: Vec<Path> = ignore.iter().map(|path| Path::parse(path)).collect();
    let mut identity = None;
    Arguments::read(arguments, &mut Vec::new())?.apart_from(&ignore, |rest| {
        identity = Some(rest.canonical());
        true
    });
    Ok(identity)
}
