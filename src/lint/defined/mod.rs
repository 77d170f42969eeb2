//! Holds the sets against the agent's tool definitions.

mod arguments;
mod conditions;
mod names;
mod places;
mod responses;

pub(crate) use responses::{Body, bodies_to_validate};

use super::{Report, tool_pointer};
use crate::error::{Diagnostic, Severity};
use crate::mocks::Plan;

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

/// `a, b, c and 4 more`.
fn first_few(items: &mut dyn ExactSizeIterator<Item = String>, most: usize) -> String {
    let mut listed = String::new();
    for (index, item) in items.take(most).enumerate() {
        listed.push_str(if index == 0 { "" } else { ", " });
        listed.push_str(&item);
    }
    match items.len() {
        0 => listed,
        rest => format!("{listed} and {rest} more"),
    }
}
