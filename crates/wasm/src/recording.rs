//! Turning recorded calls into cases.

use toolmock_analysis::learn::learn;
use toolmock_analysis::recording::{self, CaseOptions, CleanCall};
use wasm_bindgen::prelude::*;

use crate::{JsResult, from_js, to_js};

/// Gives a `RecordedSet`. `runs` is a list of lists of `CleanCall`.
#[wasm_bindgen]
pub fn add_runs(set: &str, runs: JsValue, options: JsValue, replaces: Vec<String>) -> JsResult {
    let runs: Vec<Vec<CleanCall>> = from_js("The runs", runs)?;
    let options: CaseOptions = from_js("The options", options)?;
    to_js(&recording::add_runs(set, &runs, &options, &replaces)?)
}

/// Gives a `LearnedSet`. `set` has no tools yet.
#[wasm_bindgen]
pub fn learn_set(set: &str, runs: JsValue, options: JsValue) -> JsResult {
    let options: CaseOptions = from_js("The options", options)?;
    to_js(&learn(set, from_js("The runs", runs)?, &options)?)
}

/// Gives the `Footprint` of a `CleanCall`.
#[wasm_bindgen]
pub fn call_footprint(call: JsValue, ignore: Vec<String>) -> JsResult {
    to_js(&recording::footprint_of(&from_js("The call", call)?, &ignore))
}

#[wasm_bindgen]
pub fn body_bytes(response: &str) -> usize {
    recording::body_bytes(response)
}
