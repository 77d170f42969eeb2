//! A hash of the fields that a case's `id` in reports does not cover. It hashes the fields as written, so a field
//! that is added to the format later counts too.

use crate::value::json::{Kind, Value};
use crate::value::text::fnv_step;

/// The fields that the `id` stands for, and those that change nothing.
const IN_ID: [&str; 6] = ["when", "whenState", "respond", "label", "recorded", "meta"];
const OF_RAW_IN_ID: [&str; 3] = ["subset", "equals", "matches"];
const OF_RESPONSE_IN_ID: [&str; 5] = ["json", "text", "status", "fault", "isError"];

/// Zero for a case with no such field. The order of the fields does not count.
/// Reports store it, so it must stay the same for the same case.
pub(super) fn other_fields(case: Value<'_>) -> u32 {
    let respond = case.get("respond").unwrap_or(Value::NULL);
    let responses = respond.items().chain((respond.kind() == Kind::Object).then_some(respond));
    let of_responses = (1..)
        .zip(responses)
        .map(|(nth, response)| apart_from(response, &OF_RESPONSE_IN_ID).wrapping_mul(2 * nth + 1));
    of_responses.fold(apart_from(case, &IN_ID), u32::wrapping_add)
}

fn apart_from(object: Value<'_>, known: &[&str]) -> u32 {
    let others = object.members().filter(|(key, _)| !known.contains(&&**key));
    let print = |key: &str, value: Value<'_>| match key {
        "raw" => apart_from(value, &OF_RAW_IN_ID),
        _ => key.bytes().chain(value.canonical().bytes()).fold(1, fnv_step),
    };
    others.map(|(key, value)| print(&key, value)).fold(0, u32::wrapping_add)
}
