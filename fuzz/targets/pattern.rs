//! Checks that a pattern which regex-lite accepts unchanged matches the same ASCII texts after toolmock translates it.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (pattern, text) = input.split_once('\n').unwrap_or((input, "aB k-1"));
    // toolmock differs from regex-lite on purpose here: it reads these as JavaScript does, or skips other white space.
    let differs = ["\\<", "\\>", "{", "x", "--"].iter().any(|part| pattern.contains(part));
    for match_case in [true, false] {
        let condition = json!({ "arg": "x", "op": "matches", "value": pattern, "matchCase": match_case });
        let Ok(mocks) = toolmock_fuzz::load(json!([{ "when": [condition], "respond": {} }])) else {
            continue;
        };
        let decision = toolmock_fuzz::decide(&mocks, "t", &json!({ "x": text }).to_string());
        let plain = regex_lite::RegexBuilder::new(pattern).case_insensitive(!match_case).build();
        let only_ascii = input.is_ascii() && !pattern.contains("\\u") && !pattern.contains("\\U");
        if let (Some(decision), Ok(plain), true) = (decision, plain, only_ascii && !differs) {
            assert_eq!(decision.case.is_some(), plain.is_match(text));
        }
    }
});
