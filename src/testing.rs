//! Short ways for unit tests to make JSON and mocks.

use crate::value::json::Json;
use crate::{Mocks, Outcome, Setup};

pub fn json(text: &str) -> Json {
    Json::parse(text).unwrap()
}

/// A set whose only tool is named `t`. `tool` is that tool's JSON.
pub fn set_of(name: &str, tool: &str) -> String {
    format!(r#"{{ "name": "{name}", "tools": {{ "t": {tool} }} }}"#)
}

/// Mocks whose tool `t` has these cases, given as the inside of a JSON list.
pub fn mocks_with(cases: &str) -> Mocks {
    setup_with(cases).load().unwrap()
}

pub fn setup_with(cases: &str) -> Setup {
    Setup::new().set(set_of("Set", &format!(r#"{{ "cases": [{cases}] }}"#)))
}

/// Whether a case with this `when` takes the arguments.
pub fn holds(when: &str, arguments: &str) -> bool {
    let mocks = mocks_with(&format!(r#"{{ "when": {when}, "respond": {{}} }}"#));
    mocks.decide("t", arguments).unwrap().outcome == Outcome::Case
}

/// Calls the tool `t`, and returns the body of its response.
pub fn body(mocks: &mut Mocks, arguments: &str) -> String {
    mocks.call("t", arguments).unwrap().response.unwrap().body
}
