//! Checks that a JSON body is still JSON after its placeholders are filled with any arguments.
#![no_main]

use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (body, value) = text.split_once('|').unwrap_or((text, "\"\\"));
    let arguments = json!({ "a": value, "b": [value, { "c": 1.5 }] }).to_string();
    for respond in [
        json!({ "template": true, "text": body }),
        json!({ "template": true, "text": body, "format": "json" }),
        json!({ "template": true, "json": { body: [body] } }),
    ] {
        let Ok(mocks) = toolmock_fuzz::load(json!([{ "respond": respond }])) else { continue };
        let Some(reply) = toolmock_fuzz::decide(&mocks, "t", &arguments).and_then(|it| it.response) else {
            continue;
        };
        assert!(reply.format == toolmock::BodyFormat::Text || toolmock_fuzz::is_json(&reply.body));
    }
});
