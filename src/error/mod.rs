//! What can go wrong: diagnostics while sets load, and errors once they are loaded.

mod diagnostic;

use std::fmt;

pub(crate) use diagnostic::place_in;
pub use diagnostic::{Diagnostic, LoadError, Severity};

/// A call or a change of step that was refused. The mocks are as they were before it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// `limit`, `unknown-step` or `bad-value`. Later releases may add codes.
    pub code: &'static str,
    /// The cause and its remedy.
    pub message: String,
}

impl Error {
    #[doc(hidden)]
    pub fn bad_value(message: String) -> Self {
        Self { code: "bad-value", message }
    }

    #[doc(hidden)]
    pub fn syntax(message: String) -> Self {
        Self { code: "syntax", message }
    }

    #[doc(hidden)]
    pub fn limit(message: String) -> Self {
        Self { code: "limit", message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Why a value cannot be used. The code that finds this does not know the value's place, so the reader adds that.
#[derive(Debug)]
pub struct Invalid {
    pub code: &'static str,
    pub message: String,
    pub help: String,
}

impl Invalid {
    pub fn value(message: String, help: &str) -> Self {
        Self { code: "bad-value", message, help: help.to_owned() }
    }
}
