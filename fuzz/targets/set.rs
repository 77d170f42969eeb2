//! Checks that any bytes either load as a set or give errors with a line, and that a case which lint says can never
//! answer does not answer.
#![no_main]

use toolmock::{Setup, Severity};
use toolmock_analysis::Lint;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let findings = Setup::new().set(bytes).lint();
    assert!(findings.iter().all(|finding| finding.line.is_some()));
    let loaded = Setup::new().set(bytes).load();
    assert_eq!(loaded.is_err(), findings.iter().any(|finding| finding.severity == Severity::Error));
    let Ok(mocks) = loaded else { return };
    for arguments in ["", "{", r#"{"x":"a","y":5}"#, r#"{"x":[1,"É",{"k":null}]}"#, r#"{"x":true}"#] {
        let Some(case) = toolmock_fuzz::decide(&mocks, "t", arguments).and_then(|decision| decision.case)
        else {
            continue;
        };
        let pointer = format!("/tools/t/cases/{case}");
        let mut dead = findings.iter().filter(|it| matches!(it.code, "unreachable-case" | "contradiction"));
        assert!(dead.all(|finding| finding.pointer != pointer));
    }
});
