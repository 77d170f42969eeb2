//! What a set says of the MCP server that it stands for. It is passed on as written, so only its shape is checked.

use super::Reader;
use crate::value::json::{Json, Kind, Value};

pub(super) fn description(reader: &mut Reader, value: Value<'_>) -> Option<Json> {
    let fields = ["serverInfo", "instructions", "resources", "resourceTemplates", "prompts"];
    reader.object(value, "an MCP server's description", &fields)?;
    reader.field(value, "instructions", Reader::text);
    reader.field(value, "serverInfo", |reader, info| with_texts(reader, info, &["name", "version"]));
    reader.field(value, "resources", |reader, list| {
        reader.list(list, |reader, item| with_texts(reader, item, &["uri", "name"]))
    });
    reader.field(value, "resourceTemplates", |reader, list| {
        reader.list(list, |reader, item| with_texts(reader, item, &["uriTemplate", "name"]))
    });
    reader.field(value, "prompts", |reader, list| {
        reader.list(list, |reader, item| with_texts(reader, item, &["name"]))
    });
    Some(value.into())
}

/// An object that has these fields as text, and any others.
fn with_texts(reader: &mut Reader, value: Value<'_>, names: &[&str]) -> Option<()> {
    if value.kind() != Kind::Object {
        return reader.wrong_type(value, "an object", "Write it as the MCP server sends it.");
    }
    for name in names {
        reader.require(value, name, "\"...\"");
        reader.field(value, name, Reader::text);
    }
    Some(())
}
