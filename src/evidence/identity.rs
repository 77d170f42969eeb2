//! Tells a case from others in reports, where its set's name and its index may repeat.

use std::fmt::Write;

use crate::format::MockCase;
use crate::value::json::Json;
use crate::value::wording::shown;

/// A fingerprint of what the case needs and answers, and what it needs in words.
pub(crate) fn identity(case: &MockCase) -> [String; 2] {
    let needs = needs(case);
    let mut hash = fold(0x811c_9dc5, needs.as_bytes());
    for response in &case.respond {
        let [high, low] = response.status.unwrap_or(0).to_be_bytes();
        let fault = response.fault.map_or(0, |fault| fault as u8 + 1);
        hash = fold(fold(hash, response.body.as_bytes()), &[high, low, fault, response.is_failure().into()]);
    }
    [hash.to_string(), shown(&needs)]
}

/// FNV-1a. It is spelled out because fingerprints are stored, and a library's hash may change.
fn fold(hash: u32, bytes: &[u8]) -> u32 {
    bytes.iter().fold(hash, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

fn needs(case: &MockCase) -> String {
    let mut text = String::new();
    let mut add = |subject: &str, verb: &str, value: Option<&Json>| {
        _ = write!(text, "{}{subject} {verb}", if text.is_empty() { "" } else { " and " });
        if let Some(value) = value {
            text.extend([" ", &value.root().compact()]);
        }
    };
    for condition in &case.when {
        add(condition.arg.as_str(), condition.op.name(), condition.value.as_ref());
    }
    if let Some(raw) = &case.raw {
        let pattern = raw.matches.as_ref().map(|matches| &matches.0);
        for (verb, value) in
            [("subset", raw.subset.as_ref()), ("equals", raw.equals.as_ref()), ("matches", pattern)]
        {
            value.into_iter().for_each(|value| add("raw", verb, Some(value)));
        }
    }
    for (name, value) in &case.when_state {
        add(&format!("state {name}"), "is", Some(value));
    }
    text
}
