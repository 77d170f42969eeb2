//! Checks a case that uses a table: neither `decide` nor a refused call changes a row, and every row stays JSON.
//! The input is a case, and then the arguments of each call, one to a line.
#![no_main]

use toolmock::{BodyFormat, Setup};
use toolmock_analysis::Lint;

const TABLE: &str = r#"{ "hidden": ["h"], "rows": [
    { "id": 1, "a": "x", "n": 1.50, "tags": ["p"], "o": { "k": null }, "h": 0 },
    { "id": "j2", "a": "2027-01-31", "n": "7", "tags": [] }
] }"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.lines();
    let case = lines.next().unwrap_or_default();
    let set = format!(r#"{{"name":"fuzz","tools":{{"t":{{"cases":[{case}]}}}}}}"#);
    let setup = Setup::new().set(set).table("t", TABLE).now("2027-01-31");
    _ = setup.clone().lint();
    let Ok(mut mocks) = setup.load() else { return };
    let loaded = mocks.records("t", None).unwrap();
    for arguments in lines.take(8) {
        let before = mocks.records("t", None).unwrap();
        let explained = mocks.explain("t", arguments).map(|explanation| explanation.decision);
        assert_eq!(mocks.records("t", None).unwrap(), before);
        let called = mocks.call("t", arguments);
        assert_eq!(called, explained);
        let after = mocks.records("t", None).unwrap();
        assert!(after.iter().all(|row| toolmock_fuzz::is_json(row)));
        match called {
            Err(_) => assert_eq!(after, before),
            Ok(decision) => {
                assert!(decision.changes.is_empty() || after != before);
                let reply = decision.response.filter(|reply| reply.format == BodyFormat::Json);
                assert!(reply.is_none_or(|reply| toolmock_fuzz::is_json(&reply.body)));
            }
        }
    }
    assert_eq!(mocks.fork().records("t", None).unwrap(), loaded);
    mocks.reset();
    assert!(mocks.changes().is_empty());
});
