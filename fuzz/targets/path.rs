//! Checks that any text can be a condition's path, and that it finds a top-level key that is spelled the same.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|path: &str| {
    let loaded = toolmock_fuzz::load(json!([
        { "when": [{ "arg": path, "op": "is", "value": "whole" }], "respond": {} },
        { "raw": { "equals": { "a": [{ "b": 1 }, [2]] }, "ignore": [path] }, "respond": {} },
    ]));
    assert_eq!(loaded.is_err(), path.is_empty());
    let Ok(mocks) = loaded else { return };
    let case =
        |arguments: &str| toolmock_fuzz::decide(&mocks, "t", arguments).and_then(|decision| decision.case);
    assert_eq!(case(&json!({ path: "whole" }).to_string()), Some(0));
    assert_eq!(case(r#"{"a":[{"b":1},[2]]}"#), Some(1));
});
