//! The lints that compare the sets with the agent's tool definitions.

mod arguments;
mod conditions;
mod names;
mod places;
mod responses;

pub use responses::{SchemaMismatch, bodies_to_validate};

use toolmock::error::{Diagnostic, Severity};
use toolmock::mocks::Plan;

use super::{Report, tool_pointer};

pub(super) fn check(plan: &Plan, report: Report<'_>) {
    names::check(plan, report);
    for tool in &plan.tools {
        arguments::check(tool, report);
        responses::check_kind(tool, report);
    }
}

fn warning(code: &'static str, pointer: &str, message: String, help: &str) -> Diagnostic {
    Diagnostic::new(Severity::Warning, code, pointer, message, help)
}

/// Lists the first `most` items and counts the rest, as in "a, b, c and 4 more".
fn first_few(mut items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let listed = items.by_ref().take(most).collect::<Vec<_>>().join(", ");
    match items.len() {
        0 => listed,
        rest => format!("{listed} and {rest} more"),
    }
}
