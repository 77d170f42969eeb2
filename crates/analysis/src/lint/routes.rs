//! `wildcard-route`: a route has a wildcard as other routers spell it, such as `*` or `:id`. toolmock reads it as text.

use toolmock::error::{Diagnostic, Severity};
use toolmock::format::Route;
use toolmock::mocks::ToolPlan;
use toolmock::value::wording::quoted;

use crate::lint::finding::{Report, tool_pointer};

pub(super) fn check(tool: &ToolPlan, report: Report<'_>) {
    // The route of a definition is the service's own, and may well hold such text.
    if tool.definition.as_ref().is_some_and(|definition| definition.route.is_some()) {
        return;
    }
    for source in &tool.sources {
        let Some(segment) = source.mock.request.as_ref().and_then(Route::foreign_wildcard) else { continue };
        let help = if segment.contains('*') {
            "Write {name} for one segment, or {+name} for several. If the star is meant, write %2A."
        } else {
            "Only a whole segment can be written :name. Write {name}, or %3A if the colon is meant."
        };
        let message = format!("{} is no wildcard in a request", quoted(segment));
        let pointer = tool_pointer(source) + "/request";
        report(
            Some(&source.listing),
            Diagnostic::new(Severity::Warning, "wildcard-route", &pointer, message, help),
        );
    }
}
