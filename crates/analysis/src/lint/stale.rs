//! `stale-recording`: the longer ago a response was recorded, the less it says about the real tool.

use toolmock::error::{Diagnostic, Severity};
use toolmock::mocks::Plan;
use toolmock::value::wording::{counted, quoted};

use crate::lint::finding::{Report, tool_pointer};

const SECONDS_A_DAY: i64 = 86_400;

/// How old a recording may be. The engine has no clock, so the caller says what time it is.
#[derive(Clone, Copy, Debug)]
pub struct AgeLimit {
    /// In seconds since 1970.
    pub now: i64,
    pub days: u32,
}

/// Gives one finding for each tool of a set, at its oldest case, because a recording's cases all go stale together.
pub(super) fn check(plan: &Plan, limit: AgeLimit, report: Report<'_>) {
    let earliest = limit.now.saturating_sub(i64::from(limit.days) * SECONDS_A_DAY);
    for source in plan.tools.iter().flat_map(|tool| &tool.sources) {
        let times =
            source.mock.cases.iter().filter_map(|case| Some((case.recorded.as_ref()?.at?, case.position)));
        let stale = times.filter(|(at, _)| *at < earliest);
        let Some((at, position)) = stale.clone().min() else {
            continue;
        };
        let age = counted((limit.now.saturating_sub(at) / SECONDS_A_DAY) as usize, "day");
        let (tool, allowed) = (quoted(&source.mock.name), counted(limit.days as usize, "day"));
        let mut message = format!("this case of {tool} was recorded {age} ago, past the limit of {allowed}");
        if let others @ 1.. = stale.count() - 1 {
            message.extend([", like ", &counted(others, "other")]);
        }
        let pointer = format!("{}/cases/{position}/recorded/at", tool_pointer(source));
        let help = "Refresh a read-only tool with `toolmock drift --update`, and record any other again.";
        report(
            Some(&source.listing),
            Diagnostic::new(Severity::Warning, "stale-recording", &pointer, message, help),
        );
    }
}
