//! Checks that any bytes given as tool definitions either load or give errors, wherever their `$ref`s lead.
#![no_main]

use toolmock::{Request, Setup};
use toolmock_analysis::Lint;

const SET: &str = r#"{ "name": "fuzz", "tools": { "t": { "cases": [
    { "when": [{ "arg": "x", "op": "is", "value": 2 }, { "arg": "y[*].y[0]", "op": "gt", "value": 1 }], "respond": {} },
    { "raw": { "subset": { "x": { "y": [true] } } }, "respond": { "template": true, "text": "{{x.z}}" } }
] } } }"#;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let setup = Setup::new().set(SET).tools(bytes);
    let has_errors = setup.clone().lint().iter().any(|finding| finding.severity == toolmock::Severity::Error);
    let loaded = setup.load();
    assert_eq!(loaded.is_err(), has_errors);
    if let Ok(mocks) = loaded {
        mocks.decide_request(&Request::new("POST", "/a/1?y=2&y=x")).unwrap();
    }
});
