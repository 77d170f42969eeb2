//! What an MCP server listed of a tool, beyond what every definition has.

use super::lists::{INPUTS, OUTPUTS};
use crate::value::json::{Json, Tree, Value};

/// Fields that MCP does not have, or that a definition gives back as they came.
const OWN_FIELDS: [&str; 8] = ["name", "description", "type", "kind", "request", "status", "readOnly", "mcp"];

/// The fields of `listed` that the rest of its definition does not give back. `input` and `output` are its
/// schemas as they were read, so a schema is here only if reading changed it.
pub(super) fn other_fields(listed: Value<'_>, input: Option<&Json>, output: Option<&Json>) -> Option<Json> {
    let is_changed = |schema: Value<'_>, read: Option<&Json>| {
        // The AI SDK's wrapper is no schema.
        !schema.has("jsonSchema") && read.is_some_and(|read| read.root().compact() != schema.compact())
    };
    let others = listed.members().filter(|(name, value)| match &**name {
        "inputSchema" => is_changed(*value, input),
        "outputSchema" => is_changed(*value, output),
        "annotations" => value.compact() != r#"{"readOnlyHint":true}"#,
        name => !(OWN_FIELDS.contains(&name) || INPUTS.contains(&name) || OUTPUTS.contains(&name)),
    });
    let fields: Vec<(String, Tree)> = others.map(|(name, value)| (name.into(), value.into())).collect();
    if fields.is_empty() {
        return None;
    }
    Json::parse(&Tree::Object(fields).compact()).ok()
}
