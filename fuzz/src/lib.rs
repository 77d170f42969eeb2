//! What the fuzz targets share.

use serde_json::{Value, json};
use toolmock::{Decision, LoadError, Mocks, SetResult, Setup};

/// Mocks whose one tool, `t`, has these cases.
pub fn load(cases: Value) -> Result<Mocks, LoadError> {
    Setup::new().set(json!({ "name": "fuzz", "tools": { "t": { "cases": cases } } }).to_string()).load()
}

pub fn is_json(text: &str) -> bool {
    serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

/// The call's decision, unless it is past a limit. Panics if the index and the trace disagree on it.
pub fn decide(mocks: &Mocks, tool: &str, arguments: &str) -> Option<Decision> {
    let explanation =
        mocks.explain(tool, arguments).inspect_err(|error| assert_eq!(error.code, "limit")).ok()?;
    let reached = explanation.trace.iter().filter(|set| set.result != SetResult::NotReached);
    let first = reached.flat_map(|set| &set.cases).find(|case| case.holds);
    assert_eq!(first.map(|case| case.case), explanation.decision.case);
    Some(explanation.decision)
}
