//! `no-failure-case`: a tool that only ever succeeds leaves the agent's error handling untested.

use toolmock::error::{Diagnostic, Severity};
use toolmock::format::{Fallback, MockResponse};
use toolmock::mocks::{Plan, ToolPlan};
use toolmock::value::wording::quoted;

use crate::lint::finding::{Report, tool_pointer};

/// A function counts as able to fail, because lint cannot know what it returns.
fn may_fail(response: &MockResponse) -> bool {
    response.is_failure() || response.function.is_some()
}

pub(super) fn check(plan: &Plan, tool: &ToolPlan, report: Report<'_>) {
    let Some(first) = tool.sources.iter().find(|source| source.mock.responses().next().is_some()) else {
        return;
    };
    let scripts_failure = tool.sources.iter().flat_map(|source| source.mock.responses()).any(may_fail);
    if scripts_failure
        || matches!(plan.policy_for(Some(tool)), Fallback::Respond(policy) if policy.is_failure())
    {
        return;
    }
    let message = format!(
        "{} only ever succeeds, so nothing tests how the agent takes its failure",
        quoted(&tool.name)
    );
    let help = "Add a response with \"isError\": true, a status of 400 or more, or a \"fault\".";
    let finding = Diagnostic::new(Severity::Info, "no-failure-case", &tool_pointer(first), message, help);
    report(Some(&first.listing), finding);
}
