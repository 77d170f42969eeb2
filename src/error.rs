//! What can go wrong once the sets are loaded.

use std::fmt;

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
    pub(crate) fn limit(message: String) -> Self {
        Self { code: "limit", message }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
