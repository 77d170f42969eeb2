//! What JavaScript calls. It only forwards.
//!
//! Arguments cross as text, and a call's answer as a number. Other results of a fixed shape become plain objects
//! through serde-wasm-bindgen. Users' JSON stays text inside them, which keeps big numbers exact, and what
//! users have keyed becomes a `Map`, in which `__proto__` is only a name.
// Only in the wasm does anything call these.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

mod definitions;
mod engine;
mod evidence;
mod given;
mod loader;
mod records;
mod rules;
#[cfg(feature = "schema")]
pub mod schemas;
mod text;

use js_sys::Function;
use serde::Serialize;
use toolmock::error::{Diagnostic, Error, LoadError};
use toolmock::value::mask::Mask;
use toolmock::value::path::names_in;
use wasm_bindgen::JsValue;

/// This allocator is quicker than the standard library's.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

type JsResult<T = JsValue> = Result<T, Thrown>;

/// What JavaScript catches: a [`EngineRefusal`], or an exception of its own that is passed on.
pub struct Thrown(JsValue);

/// Why the engine would not do what it was asked.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct EngineRefusal {
    /// Tells it from anything else that is thrown.
    is_refusal: bool,
    code: String,
    message: String,
    /// For sets or options that cannot be loaded.
    #[serde(skip_serializing_if = "Option::is_none")]
    diagnostics: Option<Vec<Diagnostic>>,
}

impl Thrown {
    fn refusal(code: &str, message: String, diagnostics: Option<Vec<Diagnostic>>) -> Self {
        let refusal = EngineRefusal { is_refusal: true, code: code.to_owned(), message, diagnostics };
        to_js(&refusal).map_or_else(|failure| failure, Self)
    }
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self::refusal(error.code, error.message, None)
    }
}

impl From<LoadError> for Thrown {
    fn from(error: LoadError) -> Self {
        let code = error.diagnostics.first().map_or("bad-value", |first| first.code);
        Self::refusal(code, error.to_string(), Some(error.diagnostics))
    }
}

impl From<JsValue> for Thrown {
    fn from(exception: JsValue) -> Self {
        Self(exception)
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

fn to_js(value: &impl Serialize) -> JsResult {
    serde_wasm_bindgen::to_value(value).map_err(|error| Thrown(error.into()))
}

/// A user's value that the engine is about to put into words.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
struct ValueToShow<'a> {
    /// As a condition's `arg`, or a state value's name. Empty for all the arguments, or for no one place.
    path: &'a str,
    /// The names along the path.
    names: Vec<&'a str>,
    /// Whether the path leads into a request's query.
    in_query: bool,
    /// The whole value as JSON. With an empty path it may be any text.
    text: &'a str,
}

/// Runs `work` with a mask that asks `function` about each [`ValueToShow`]. If that fails, the value is hidden.
fn with_mask<T>(function: Option<Function>, work: impl FnOnce(Mask<'_>) -> T) -> T {
    let Some(function) = function else {
        return work(Mask::NONE);
    };
    let ask = |path: &str, text: &str| {
        let names = names_in(path);
        let value =
            to_js(&ValueToShow { path, in_query: names.first() == Some(&"$query"), names, text }).ok()?;
        function.call1(&JsValue::UNDEFINED, &value).ok()?.as_string()
    };
    work(Mask(Some(&|path, text| {
        Some(ask(path, text).unwrap_or_else(|| "(hidden)".to_owned())).filter(|shown| shown != text)
    })))
}
