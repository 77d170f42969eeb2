//! Answers questions about toolmock's mock sets, and helps to write them. Nothing here decides what a call gets.
//!
//! [`Lint`] finds what is wrong with sets:
//!
//! ```
//! use toolmock_analysis::Lint;
//!
//! let findings = toolmock::Setup::new()
//!     .set(r#"{ "name": "Usual", "tools": { "getTime": {} } }"#)
//!     .tools(r#"[{ "name": "get_time", "input_schema": { "type": "object" } }]"#)
//!     .lint();
//! assert_eq!(findings[0].code, "unknown-tool");
//! ```

// The hidden modules are public for `toolmock-wasm` alone, and may change in any release.
#[doc(hidden)]
pub mod argument_paths;
#[doc(hidden)]
pub mod authoring;
#[doc(hidden)]
pub mod evidence;
#[doc(hidden)]
pub mod learn;
#[doc(hidden)]
pub mod lint;
#[doc(hidden)]
pub mod recorded_model;
#[doc(hidden)]
pub mod recording;
#[doc(hidden)]
pub mod sample;
#[doc(hidden)]
pub mod selection;

pub use lint::Lint;
