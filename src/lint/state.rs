//! `unset-state`: a case waits for a state value that no case stores.

use rustc_hash::FxHashMap;

use super::{Report, tool_pointer};
use crate::error::{Diagnostic, Severity};
use crate::format::MockCase;
use crate::matching::{Extent, strictly_equal, text_of};
use crate::mocks::{Plan, Source};
use crate::value::json::{Json, Kind, pointer_to};
use crate::value::wording::{closest, preview, quoted};

/// Of names or values, only so many are looked through for the one that was meant.
const MOST_CANDIDATES: usize = 200;
/// Each finding repeats its tool's name, however long that is, and costs a search. So they end after this much.
const MOST_EFFORT: usize = 10_000_000;
const EFFORT_OF_SEARCH: usize = 10_000;

pub(super) fn check(plan: &Plan, report: Report<'_>) {
    let sources = || plan.tools.iter().flat_map(|tool| &tool.sources);
    // By name, and then by canonical JSON, which is the same for values that state takes as one.
    let mut stored: FxHashMap<&str, FxHashMap<String, &Json>> = FxHashMap::default();
    for case in sources().flat_map(|source| &source.mock.cases) {
        for (name, value) in case.set_state.iter().filter(|(name, value)| !waits_for(case, name, value)) {
            stored.entry(name).or_default().insert(value.root().canonical(), value);
        }
    }
    let mut effort = 0;
    for source in sources() {
        for case in &source.mock.cases {
            for (name, value) in case.when_state.iter().filter(|(_, value)| value.root().kind() != Kind::Null)
            {
                let meant = match stored.get(name.as_str()) {
                    Some(values) if values.contains_key(&value.root().canonical()) => continue,
                    Some(values) => similar_value(value, values),
                    None => closest(name, stored.keys().copied().take(MOST_CANDIDATES)).map(quoted),
                };
                report(Some(&source.listing), finding(source, case, name, value, meant));
                effort += EFFORT_OF_SEARCH + source.mock.name.len();
                if effort >= MOST_EFFORT {
                    return;
                }
            }
        }
    }
}

/// A case cannot be the first to store what it waits for.
fn waits_for(case: &MockCase, name: &str, value: &Json) -> bool {
    let mut needed = case.when_state.iter();
    needed.any(|needed| needed.0 == name && strictly_equal(needed.1.root(), value.root(), Extent::Whole))
}

/// A stored value that is spelled nearly so, or has the same text in another type.
fn similar_value(value: &Json, stored: &FxHashMap<String, &Json>) -> Option<String> {
    let texts: Vec<_> =
        stored.values().take(MOST_CANDIDATES).map(|it| (text_of(it.root()), it.root())).collect();
    let own = text_of(value.root());
    let near = closest(&own, texts.iter().map(|(text, _)| &**text));
    let with_text = |wanted: &str| texts.iter().find(|(text, _)| text == wanted);
    with_text(&own).or_else(|| with_text(near?)).map(|(_, value)| preview(*value))
}

fn finding(source: &Source, case: &MockCase, name: &str, value: &Json, meant: Option<String>) -> Diagnostic {
    let pointer =
        tool_pointer(source) + &pointer_to(&["cases", &case.position.to_string(), "whenState", name]);
    let message = format!(
        "no other case stores {} in {}, so this one never answers",
        preview(value.root()),
        quoted(name)
    );
    let help = match meant {
        Some(meant) => format!("Did you mean {meant}?"),
        None => "Store it with \"setState\". If another set does, lint the two together.".to_owned(),
    };
    Diagnostic::new(Severity::Warning, "unset-state", &pointer, message, &help)
}
