//! `unknown-tool` and `unmocked-tool`: the sets and the definitions name different tools.

use toolmock::error::{Diagnostic, Severity};
use toolmock::mocks::{Plan, ToolPlan};
use toolmock::value::json::pointer_to;
use toolmock::value::wording::{closest, counted, quoted};

use crate::lint::finding::{Report, first_few, tool_pointer, warning};

/// Each suggestion searches every definition, so only this many unknown tools get one.
const MAX_SUGGESTIONS: usize = 200;
const MOST_NAMED: usize = 30;

pub(super) fn check(plan: &Plan, report: Report<'_>) {
    let (defined, unknown): (Vec<&ToolPlan>, Vec<_>) =
        plan.tools.iter().filter(|tool| !tool.is_mcp_read()).partition(|tool| tool.definition.is_some());
    if defined.is_empty() {
        return;
    }
    let unmocked: Vec<&str> = defined
        .iter()
        .filter(|tool| tool.sources.is_empty() && !tool.has_own_policy())
        .map(|tool| &*tool.name)
        .collect();
    for (number, tool) in unknown.into_iter().enumerate() {
        // If the tool was renamed, its new name is one that no set mocks, so those names are searched first.
        let meant = (number < MAX_SUGGESTIONS).then(|| {
            closest(&tool.name, unmocked.iter().copied())
                .or_else(|| closest(&tool.name, defined.iter().map(|tool| &*tool.name)))
        });
        let help = match meant.flatten() {
            Some(meant) => format!("Did you mean {}?", quoted(meant)),
            None => "Give it the name of one of the agent's tools, or remove it.".to_owned(),
        };
        let finding = |pointer: String| {
            warning(
                "unknown-tool",
                &pointer,
                format!("the agent has no tool named {}", quoted(&tool.name)),
                &help,
            )
        };
        for source in &tool.sources {
            report(Some(&source.listing), finding(tool_pointer(source)));
        }
        if tool.has_own_policy() {
            report(None, finding(pointer_to(&["policies", &tool.name])));
        }
    }
    if !unmocked.is_empty() && !plan.inputs.listings.is_empty() {
        let names = first_few(unmocked.iter().map(|name| quoted(name)), MOST_NAMED);
        let message = format!("the agent has {} that no set mocks: {names}", counted(unmocked.len(), "tool"));
        let help = "Their calls are left to the policy. toolmock init writes a set that has them all.";
        report(None, Diagnostic::new(Severity::Info, "unmocked-tool", "/tools", message, help));
    }
}
