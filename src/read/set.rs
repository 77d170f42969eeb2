//! A set and its tools.

use std::sync::Arc;

use super::document::{report_duplicate_keys, version_is_known};
use super::{Reader, case, mcp_server, record_use, response, table};
use crate::format::{Limits, MockCase, MockResponse, MockSet, MockTool, Route, ToolKind};
use crate::value::json::{Kind, Value};
use crate::value::wording::{counted, grouped, preview};

/// Reads as much of a set as is sound. Whatever it leaves out has a diagnostic.
pub fn set(reader: &mut Reader, value: Value<'_>) -> Option<MockSet> {
    if !version_is_known(reader, value) {
        return None;
    }
    if value.get("scenario").is_some() && value.get("name").is_none() {
        let help = "Load it with loadMocks from toolmock/node. If it is meant as a set, write \"name\".";
        reader.error_at("scenario", "unknown-field", "this is a scenario, not a set".to_owned(), help);
        return None;
    }
    reader.object(
        value,
        "a set",
        &["$schema", "version", "name", "description", "limits", "records", "now", "tools", "mcp", "meta"],
    )?;
    report_duplicate_keys(reader, value);
    reader.require(value, "name", "\"what this set is for\"");
    reader.field(value, "$schema", Reader::text);
    reader.field(value, "description", Reader::text);
    reader.limits = reader.field(value, "limits", limits).unwrap_or(Limits::DEFAULT);
    let name = reader.field(value, "name", Reader::name).unwrap_or_default();
    let tools = reader.field(value, "tools", |reader, tools| reader.named(tools, tool)).unwrap_or_default();
    let tools = tools.into_iter().map(|(name, tool)| Arc::new(MockTool { name, ..tool })).collect();
    let mcp = reader.field(value, "mcp", mcp_server::description);
    let records = reader.field(value, "records", table::tables).unwrap_or_default();
    Some(MockSet { name, tools, mcp, records, now: reader.field(value, "now", case::time) })
}

fn limits(reader: &mut Reader, value: Value<'_>) -> Option<Limits> {
    reader.object(value, "the limits", &["conditions", "cases", "bodyBytes"])?;
    let mut limit = |name: &str, default: usize, most: usize| {
        let Some(asked) = reader.field(value, name, |reader, asked| reader.integer(asked, 1..=i64::MAX))
        else {
            return default;
        };
        if asked > most as i64 {
            let asked = value.get(name).map(preview).unwrap_or_default();
            let message = format!("{asked} is more than a set may ask for, which is {}", grouped(most));
            reader.error_at(
                name,
                "limit",
                message,
                &format!("Write {most} or less. It cannot be raised further."),
            );
        }
        asked.min(most as i64) as usize
    };
    let default = Limits::DEFAULT;
    let most = Limits::MOST;
    Some(Limits {
        conditions: limit("conditions", default.conditions, most.conditions),
        cases: limit("cases", default.cases, most.cases),
        body_bytes: limit("bodyBytes", default.body_bytes, most.body_bytes),
    })
}

fn tool(reader: &mut Reader, value: Value<'_>) -> Option<MockTool> {
    reader.object(value, "a tool", &["kind", "request", "shape", "cases", "otherwise", "meta"])?;
    reader.field(value, "shape", Reader::text);
    let uses_records = value.get("cases").is_some_and(|cases| cases.items().any(record_use::uses_records));
    reader.tool_uses_records = uses_records;
    let mut cases = reader.field(value, "cases", cases).unwrap_or_default();
    let mut response_count = 0;
    for case in &mut cases {
        case.responses_before = response_count;
        response_count += case.respond.len();
    }
    Some(MockTool {
        kind: reader.field(value, "kind", kind),
        request: reader.field(value, "request", request),
        otherwise: reader.field(value, "otherwise", otherwise),
        cases,
        response_count,
        uses_records,
        ..MockTool::default()
    })
}

pub fn kind(reader: &mut Reader, value: Value<'_>) -> Option<ToolKind> {
    ToolKind::ALL.get(reader.choice(value, &ToolKind::ALL.map(ToolKind::name))?).copied()
}

pub fn request(reader: &mut Reader, value: Value<'_>) -> Option<Route> {
    let route = Route::parse(&reader.text(value)?);
    reader.accept(route)
}

fn cases(reader: &mut Reader, list: Value<'_>) -> Option<Vec<MockCase>> {
    let count = list.items().count();
    if count > reader.limits.cases {
        let found = format!("the tool has {}", counted(count, "case"));
        reader.over_limit(&found, "cases", reader.limits.cases, Limits::MOST.cases);
    }
    if count > Limits::MOST.cases {
        return None;
    }
    let cases = reader.numbered(list, case::case)?;
    Some(cases.into_iter().map(|(position, case)| MockCase { position, ..case }).collect())
}

fn otherwise(reader: &mut Reader, value: Value<'_>) -> Option<MockResponse> {
    match value.kind() {
        Kind::Object => response::response_or_function(reader, value),
        _ if value.is_string("keepLooking") => None,
        _ => reader.unknown_word(value, &["keepLooking"]),
    }
}
