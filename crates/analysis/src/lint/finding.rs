//! What all the lints use to report a finding.

use toolmock::error::{Diagnostic, Severity};
use toolmock::mocks::{Listing, Source};
use toolmock::value::json::pointer_to;

/// Receives each finding with the set that it is in, or with `None` if it concerns no one set. The finding's line and
/// column are worked out later from its pointer.
pub(super) type Report<'r> = &'r mut dyn FnMut(Option<&Listing>, Diagnostic);

pub(super) fn tool_pointer(source: &Source) -> String {
    pointer_to(&["tools", &source.mock.name])
}

pub(super) fn warning(code: &'static str, pointer: &str, message: String, help: &str) -> Diagnostic {
    Diagnostic::new(Severity::Warning, code, pointer, message, help)
}

/// Lists the first `most` items and counts the rest, as in "a, b, c and 4 more".
pub(super) fn first_few(mut items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let listed = items.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match items.len() {
        0 => listed,
        rest => format!("{listed} and {rest} more"),
    }
}
