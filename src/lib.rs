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

// A module uses only those in the layers below its own. `tests/layers.rs` has the table, and holds it.
mod authoring;
mod boundary;
mod definitions;
mod error;
mod evidence;
mod explain;
mod format;
mod http;
mod json_schema;
mod lint;
mod matching;
mod mocks;
mod read;
mod selection;
mod value;

#[cfg(feature = "schema")]
#[doc(hidden)]
pub use boundary::schemas::schemas;
pub use error::{Diagnostic, Error, LoadError, Severity};
pub use explain::{CaseTrace, Check, CheckKind, Explanation, Nearest, SetResult, SetTrace};
pub use format::{BodyFormat, Event, Fault, RpcError};
pub use http::Request;
pub use mocks::{Change, ChangedRow, Decision, Mocks, Outcome, Policy, Reply, RowChange, Setup};
