//! The engine's small rules, for TypeScript that needs one outside a call.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use toolmock::error::Error;
use toolmock::format::{self, Limits, MAX_PAYLOAD_BYTES, MAX_SET_BYTES, Op, OperandKind, Route};
use toolmock::value::json::MAX_DEPTH;
use toolmock::value::path::{self, Path, Step};
use toolmock::value::pattern::Pattern;
use toolmock::value::wording::closest;
use toolmock::{http, read};
use toolmock_analysis::selection::MOST_MISMATCHES;
use wasm_bindgen::prelude::*;

use crate::{JsResult, from_js, to_js};

/// The limits that the engine holds.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct EngineLimits {
    /// The limits of a set that has no `limits` of its own.
    defaults: DefaultLimits,
    /// The largest size of a set, a scenario or tool definitions.
    document_bytes: usize,
    /// The largest size of a call's arguments, and the highest limit that a set may give a body.
    payload_bytes: usize,
    /// How deep lists and objects may nest.
    nesting: usize,
    /// The most mismatches that are counted between a call and an expected call.
    mismatches: usize,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct DefaultLimits {
    conditions: usize,
    cases: usize,
    body_bytes: usize,
}

#[wasm_bindgen]
pub fn limits() -> JsResult {
    let Limits { conditions, cases, body_bytes } = Limits::DEFAULT;
    to_js(&EngineLimits {
        defaults: DefaultLimits { conditions, cases, body_bytes },
        document_bytes: MAX_SET_BYTES,
        payload_bytes: MAX_PAYLOAD_BYTES,
        nesting: MAX_DEPTH,
        mismatches: MOST_MISMATCHES,
    })
}

/// A [`Step`] as JavaScript has it: a key, a position in a list, or null for any position.
#[derive(Deserialize, Serialize)]
#[serde(remote = "Step", untagged)]
enum JsStep {
    Key(Box<str>),
    Index(usize),
    Each,
}

#[derive(Deserialize, Serialize)]
struct PathStep(#[serde(with = "JsStep")] Step);

fn steps_from(steps: JsValue) -> JsResult<Vec<Step>> {
    let steps: Vec<PathStep> = from_js("The path", steps)?;
    Ok(steps.into_iter().map(|step| step.0).collect())
}

#[wasm_bindgen]
pub fn spell_path(steps: JsValue) -> JsResult<String> {
    Ok(path::spell(&steps_from(steps)?))
}

/// The steps of a path, as `spell_path` takes them. Text that is not a path is one key.
#[wasm_bindgen]
pub fn path_steps(written: &str) -> Result<JsValue, serde_wasm_bindgen::Error> {
    let steps = match Path::parse(written).steps() {
        [] => vec![PathStep(Step::Key(written.into()))],
        steps => steps.iter().cloned().map(PathStep).collect(),
    };
    steps.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
}

#[wasm_bindgen]
pub fn matched_fields() -> Vec<String> {
    read::MATCHED_FIELDS.map(str::to_owned).into()
}

#[wasm_bindgen]
pub fn may_be_left_out(steps: JsValue, siblings: Vec<String>) -> JsResult<bool> {
    Ok(read::may_be_left_out(&steps_from(steps)?, &siblings))
}

/// What an editor needs to know about a comparison.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct ComparisonFacts {
    name: Op,
    takes: OperandKind,
    /// Whether `matchCase` applies to the comparison.
    compares_letters: bool,
}

#[wasm_bindgen]
pub fn read_comparison(spelling: &str) -> JsResult {
    let facts =
        |op: Op| ComparisonFacts { name: op, takes: op.takes(), compares_letters: op.compares_letters() };
    to_js(&Op::parse(spelling).map(facts))
}

#[wasm_bindgen]
pub fn placeholder_argument(text: &str) -> Option<String> {
    read::placeholder_argument(text).map(|path| path.as_str().to_owned())
}

/// The parts of a tool's `request`.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct RouteParts {
    method: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    path: String,
}

fn route_from(written: &str) -> Result<Route, Error> {
    Route::parse(written).map_err(|invalid| Error::bad_value(invalid.message))
}

#[wasm_bindgen]
pub fn split_route(route: &str) -> JsResult {
    let Route { method, origin, path, .. } = route_from(route)?;
    to_js(&RouteParts { method, origin, path })
}

#[wasm_bindgen]
pub fn build_request(route: &str, arguments: &str, layout: JsValue) -> JsResult {
    to_js(&http::build_request(route_from(route)?, arguments, &from_js("The request's layout", layout)?)?)
}

/// The operations of a GraphQL document, or undefined for text that is no document.
#[wasm_bindgen]
pub fn graphql_operations(document: &str) -> JsResult {
    to_js(&http::graphql::operations_of(document))
}

/// Whether a call may change something, judged by its definition, its MCP server's hint and its HTTP method.
#[wasm_bindgen]
pub fn may_write(
    defined_read_only: Option<bool>,
    hinted_read_only: Option<bool>,
    method: Option<String>,
) -> bool {
    format::may_write(&[defined_read_only, hinted_read_only], method.as_deref())
}

/// The name among `known` that `name` most likely stands for.
#[wasm_bindgen]
pub fn nearest_name(name: &str, known: Vec<String>) -> Option<String> {
    closest(name, known.iter().map(String::as_str)).map(str::to_owned)
}

const MOST_CACHED_PATTERNS: usize = 256;

thread_local! {
    /// A validator asks about the same few patterns again and again. One that does not compile is `None`.
    static PATTERNS: RefCell<FxHashMap<String, Option<Pattern>>> = RefCell::default();
}

/// Whether a JSON Schema `pattern` is found in `text`. Nothing when the engine cannot run it, or not on so much text.
#[wasm_bindgen]
pub fn schema_pattern_matches(pattern: String, text: &str) -> Option<bool> {
    PATTERNS.with_borrow_mut(|cache| {
        if cache.len() >= MOST_CACHED_PATTERNS {
            cache.clear();
        }
        cache
            .entry(pattern)
            .or_insert_with_key(|source| Pattern::compile_ecma(source).ok())
            .as_ref()?
            .search(text)
    })
}
