//! What is wrong with sets that do load. Findings are warnings or info, and never stop a load.

mod defined;
mod failures;
mod reach;
mod stale;

pub(crate) use defined::{Body, bodies_to_validate};
pub(crate) use stale::AgeLimit;

use crate::diagnostic::Diagnostic;
use crate::json::pointer_to;
use crate::mocks::{Listing, Plan, Source};

/// Takes a finding with the set that it is in. Its line and column are added later, from its pointer.
/// A finding that concerns no one set has no listing.
pub(crate) type Report<'r> = &'r mut dyn FnMut(Option<&Listing>, Diagnostic);

/// Runs every pass.
pub(crate) fn analyse(plan: &Plan, age_limit: Option<AgeLimit>, report: Report<'_>) {
    if let Some(limit) = age_limit {
        stale::check(plan, limit, report);
    }
    defined::check(plan, report);
    for tool in &plan.tools {
        reach::check(tool, report);
        failures::check(plan, tool, report);
    }
}

fn tool_pointer(source: &Source) -> String {
    pointer_to(&["tools", &source.mock.name])
}
