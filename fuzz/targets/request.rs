//! Checks that any route and request give a decision or a clear error.
#![no_main]

use serde_json::json;
use toolmock::{Request, Setup};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [route, arg, url, content_type, body] = input.splitn(5, '|').collect::<Vec<_>>()[..] else { return };
    let case = json!({ "when": [{ "arg": arg, "op": "isNotEmpty" }], "respond": {} });
    let set =
        json!({ "name": "fuzz", "tools": { "t": { "request": format!("POST {route}"), "cases": [case] } } });
    let Ok(mocks) = Setup::new().set(set.to_string()).load() else { return };
    let request = Request::new("POST", url).header("content-type", content_type).body(body);
    assert_eq!(mocks.explain_request(&request).map(|it| it.decision), mocks.decide_request(&request));
});
