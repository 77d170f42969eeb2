//! What JavaScript calls. It only forwards, and is plain Rust apart from its attributes.
//!
//! Results cross as JSON text. `JSON.parse` then makes objects in the caller's own realm, and takes a
//! key such as `__proto__` as only a name.
#![cfg_attr(not(target_arch = "wasm32"), allow(dead_code))]

mod authoring;
mod definitions;
mod engine;
mod evidence;
mod linted;
mod loader;
#[cfg(feature = "schema")]
pub(crate) mod schemas;

use serde::Serialize;

use crate::error::{Diagnostic, Error, LoadError};
pub(crate) use crate::value::json::serialize as to_json;

/// JSON text either way. JavaScript gets the error thrown.
pub(crate) type Crossing<T = String> = Result<T, String>;

#[derive(Serialize)]
struct Refusal<'a> {
    code: &'a str,
    message: &'a str,
    diagnostics: Option<&'a Vec<Diagnostic>>,
}

fn refusal(code: &str, message: &str, diagnostics: Option<&Vec<Diagnostic>>) -> String {
    to_json(&Refusal { code, message, diagnostics })
}

pub(crate) fn refused(error: Error) -> String {
    refusal(error.code, &error.message, None)
}

pub(crate) fn not_loaded(error: LoadError) -> String {
    let code = error.diagnostics.first().map_or("bad-value", |first| first.code);
    refusal(code, &error.to_string(), Some(&error.diagnostics))
}
