//! A rule engine that answers an AI agent's tool calls from scripted mock sets.
//!
//! Load sets with [`Setup`], then give each call to [`Mocks`]. The npm package `toolmock` is this crate
//! compiled to WebAssembly, so both decide alike.
//!
//! ```
//! use toolmock::{Outcome, Setup};
//!
//! let set = r#"{ "name": "Weather", "tools": { "forecast": { "cases": [
//!     { "when": [{ "arg": "city", "op": "is", "value": "Oslo" }], "respond": { "json": { "celsius": -3 } } }
//! ] } } }"#;
//! let mut mocks = Setup::new().set(set).load()?;
//!
//! let hit = mocks.call("forecast", r#"{"city":"OSLO"}"#)?;
//! assert_eq!(hit.response.map(|reply| reply.body).as_deref(), Some(r#"{"celsius":-3}"#));
//!
//! let miss = mocks.explain("forecast", r#"{"city":"Oslo "}"#)?;
//! assert_eq!(miss.decision.outcome, Outcome::Blocked);
//! assert!(miss.text.contains("Only spaces differ"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Where to start reading:
//
// - `matching/comparisons.rs` says when a condition holds.
// - `mocks/set_order.rs` and `mocks/answer.rs` say in which order sets and cases are tried.
// - `mocks/routing/` says which tool an HTTP request is for, and when it may go live.
// - `read/` turns JSON into the types of `format/`, and `explain/` says why a call got its answer.
//
// A module uses only those in the layers below its own. `tests/layers.rs` has the table, and holds it.
// The modules are public for the crates in `crates/` alone, and may change in any release.
#[doc(hidden)]
pub mod definitions;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod format;
#[doc(hidden)]
pub mod http;
#[doc(hidden)]
pub mod json_schema;
#[doc(hidden)]
pub mod matching;
#[doc(hidden)]
pub mod mocks;
#[doc(hidden)]
pub mod read;
#[doc(hidden)]
pub mod value;

#[cfg(test)]
mod testing;

pub use error::{Diagnostic, Error, LoadError, Severity};
pub use explain::{CaseTrace, Check, CheckKind, Explanation, Nearest, SetResult, SetTrace};
pub use format::{BodyFormat, Event, Fault, RpcError};
pub use http::Request;
pub use mocks::{Change, ChangedRow, Decision, Mocks, Outcome, Policy, Reply, RowChange, Setup};
