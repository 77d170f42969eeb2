//! `wildcard-route`: a route is spelled as another router's wildcard, and here takes only that very text.

use toolmock::error::{Diagnostic, Severity};
use toolmock::mocks::ToolPlan;
use toolmock::value::wording::quoted;

use super::{Report, tool_pointer};

pub(super) fn check(tool: &ToolPlan, report: Report<'_>) {
    // The route of a definition is the service's own, and may well hold such text.
    if tool.definition.as_ref().is_some_and(|definition| definition.route.is_some()) {
        return;
    }
    for source in &tool.sources {
        let Some((segment, help)) =
            source.mock.request.as_ref().and_then(|route| route.path.split('/').find_map(slip))
        else {
            continue;
        };
        let message = format!("{} is no wildcard in a request", quoted(segment));
        let pointer = tool_pointer(source) + "/request";
        report(
            Some(&source.listing),
            Diagnostic::new(Severity::Warning, "wildcard-route", &pointer, message, &help),
        );
    }
}

/// The segment, with what to write in its place.
fn slip(segment: &str) -> Option<(&str, String)> {
    let help = match segment
        .strip_prefix(':')
        .filter(|name| name.starts_with(|letter: char| letter.is_ascii_alphabetic()))
    {
        _ if segment.contains('*') => {
            "Write {name} for one segment, or {+name} for several. If the star is meant, write %2A."
                .to_owned()
        }
        Some(name) => {
            let name = name.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next()?;
            format!("Write {{{name}}}. If the colon is meant, write %3A.")
        }
        None => return None,
    };
    Some((segment, help))
}
