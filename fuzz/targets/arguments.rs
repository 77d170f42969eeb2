//! Checks that arguments are malformed exactly when serde_json says so, and that no comparison panics on them.
#![no_main]

use std::sync::LazyLock;

use serde_json::json;
use toolmock::Mocks;

static MOCKS: LazyLock<Mocks> = LazyLock::new(|| {
    let values =
        [json!("é"), json!(5), json!("5.0"), json!([1, { "k": null }]), json!("[true]"), json!(true)];
    let when = |arg, op, value| json!({ "when": [{ "arg": arg, "op": op, "value": value }], "respond": {} });
    let mut cases = Vec::new();
    for value in &values {
        cases.extend([when("x", "is", value), when("y[*]", "is", value), when("z", "endsWith", value)]);
        cases.push(json!({ "raw": { "equals": { "a": value }, "ignore": ["id", "a[0]"] }, "respond": {} }));
        cases.push(json!({ "raw": { "subset": { "b": value } }, "respond": {} }));
    }
    let bounds = json!([-1.5, 1e30]);
    cases.push(when("n", "between", &bounds));
    toolmock_fuzz::load(cases.into()).unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(decision) = toolmock_fuzz::decide(&MOCKS, "t", text) else { return };
    let trimmed = text.trim_matches([' ', '\t', '\n', '\r']);
    let is_object = trimmed.is_empty() || trimmed.starts_with('{') && toolmock_fuzz::is_json(text);
    assert_eq!(decision.malformed_args, !is_object);
});
