//! A response, and a policy, which may be one.

use super::document::read_value;
use super::layout::{laid_out, layout};
use super::template::template;
use super::{Reader, http_response};
use crate::error::LoadError;
use crate::format::{BodyFormat, Fallback, Fault, Layout, Limits, MockResponse, OuterTemplates, RpcError};
use crate::matching::count_of;
use crate::value::json::{Json, Kind, Value};
use crate::value::wording::counted;

const FIELDS: [&str; 18] = [
    "json",
    "layout",
    "text",
    "format",
    "isError",
    "delayMs",
    "fault",
    "template",
    "applied",
    "status",
    "headers",
    "content",
    "rpcError",
    "structured",
    "mcp",
    "js",
    "base64",
    "events",
];

pub fn fallback(reader: &mut Reader, value: Value<'_>) -> Option<Fallback> {
    match value.kind() {
        Kind::Object => response(reader, value).map(|response| Fallback::Respond(Box::new(response))),
        _ if value.is_string("block") => Some(Fallback::Block),
        _ if value.is_string("live") => Some(Fallback::Live),
        _ => reader.unknown_word(value, &["block", "live"]),
    }
}

pub(super) fn response(reader: &mut Reader, value: Value<'_>) -> Option<MockResponse> {
    let errors_before = reader.diagnostics.len();
    let (mut response, templating) = untemplated(reader, value)?;
    add_templates(reader, &mut response, templating);
    (reader.diagnostics.len() == errors_before).then_some(response)
}

fn untemplated(reader: &mut Reader, value: Value<'_>) -> Option<(MockResponse, Templating)> {
    let errors_before = reader.diagnostics.len();
    if value.kind() != Kind::Object {
        return reader.wrong_type(value, "a response", "Write { \"json\": ... } or { \"text\": \"...\" }.");
    }
    reader.object(value, "a response", &FIELDS)?;
    let body_field = body_field(reader, value);
    let layout = value.get("json").and_then(|_| reader.field(value, "layout", layout));
    let (mut body, format) = body(reader, value, layout.as_ref());
    let base64 = reader.field(value, "base64", http_response::base64);
    let events = reader.field(value, "events", http_response::events);
    body.extend(events.iter().flatten().map(|event| event.text.as_str()));
    let status = reader.field(value, "status", |reader, status| reader.integer(status, 200..=599));
    if let Some(status @ (204 | 205 | 304)) = status.filter(|_| !body.is_empty() || base64.is_some()) {
        let message = format!("a response with status {status} has no body");
        reader.error_at(body_field, "bad-value", message, "Remove the body, or use status 200.");
    }
    let delay = reader.field(value, "delayMs", delay);
    let response = MockResponse {
        body,
        format,
        base64,
        events,
        applied: reader.field(value, "applied", Reader::flag).unwrap_or(false),
        has_json_field: body_field == "json",
        layout: layout.map(Box::new),
        status: status.map(|status| status as u16),
        delay_ms: delay.unwrap_or(0),
        is_error: reader.field(value, "isError", Reader::flag).unwrap_or(false),
        fault: reader.field(value, "fault", fault),
        headers: reader.field(value, "headers", http_response::headers),
        content: reader.field(value, "content", content).map(Box::new),
        rpc_error: reader.field(value, "rpcError", rpc_error).map(Box::new),
        structured: reader.field(value, "structured", Reader::flag),
        mcp: reader.field(value, "mcp", other_mcp_fields).map(Box::new),
        js: reader.field(value, "js", js_details).map(Box::new),
        ..MockResponse::default()
    };
    let default = if reader.tool_uses_records { Templating::All } else { Templating::None };
    let templating = reader.field(value, "template", templating).unwrap_or(default);
    (reader.diagnostics.len() == errors_before).then_some((response, templating))
}

/// JavaScript writes each function of a set as an object with only this member, whose number stands for it.
const FUNCTION: &str = "$function";

pub(super) fn response_or_function(reader: &mut Reader, value: Value<'_>) -> Option<MockResponse> {
    match value.get(FUNCTION).filter(|_| reader.allows_functions).and_then(count_of) {
        Some(number) => Some(MockResponse { function: Some(number as u32), ..MockResponse::default() }),
        None => response(reader, value),
    }
}

/// What a function returned, or a sweep's fault. It is sent as it is, and never filled in.
pub fn read_final_response(json: &[u8]) -> Result<MockResponse, LoadError> {
    read_value(json, false, untemplated).map(|(response, _)| response)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Templating {
    None,
    Body,
    All,
}

fn templating(reader: &mut Reader, value: Value<'_>) -> Option<Templating> {
    match value.as_bool() {
        Some(is_on) => Some(if is_on { Templating::Body } else { Templating::None }),
        None if value.is_string("all") => Some(Templating::All),
        None => reader.wrong_type(
            value,
            "a boolean or \"all\"",
            "Write true or false without quotes, or \"all\".",
        ),
    }
}

fn add_templates(reader: &mut Reader, response: &mut MockResponse, templating: Templating) {
    let body_field = response.body_field().trim_start_matches('/');
    if templating != Templating::None && matches!(body_field, "json" | "text") {
        let is_json = response.has_json_field || response.format == BodyFormat::Json;
        let body = reader.inside(body_field, |reader| template(reader, &response.body, is_json));
        response.template = body.filter(|body| !body.is_constant());
    }
    if templating == Templating::All {
        let mut headers = Vec::new();
        for (name, value) in response.headers.iter().flatten() {
            headers.extend(reader.inside("headers", |it| it.inside(name, |it| template(it, value, false))));
        }
        let content = response.content.as_ref().map(|content| content.root().compact());
        let content = reader.inside("content", |reader| template(reader, &content?, true));
        response.outer_templates = Some(Box::new(OuterTemplates { headers, content }));
    }
}

/// The field that holds the body. A response has only one.
fn body_field(reader: &mut Reader, response: Value<'_>) -> &'static str {
    let mut present =
        ["json", "text", "base64", "events"].into_iter().filter(|name| response.get(name).is_some());
    let field = present.next().unwrap_or("text");
    if let Some(other) = present.next() {
        reader.error(
            "bad-value",
            format!("the response has both \"{field}\" and \"{other}\""),
            "Keep one of them.",
        );
    } else if matches!(field, "base64" | "events") {
        let is_set = |name: &&str| {
            response.get(name).is_some_and(|value| value.as_bool() != Some(false) && !value.is_string("all"))
        };
        for name in ["format", "template"].into_iter().filter(is_set) {
            reader.error_at(
                name,
                "bad-value",
                format!("\"{name}\" does not apply to \"{field}\""),
                "Remove it.",
            );
        }
    }
    field
}

pub(super) fn delay(reader: &mut Reader, value: Value<'_>) -> Option<u32> {
    reader.integer(value, 0..=MockResponse::MAX_DELAY_MS).map(|delay| delay as u32)
}

fn body(reader: &mut Reader, response: Value<'_>, layout: Option<&Layout>) -> (String, BodyFormat) {
    let stated = reader.field(response, "format", |reader, format| {
        [BodyFormat::Json, BodyFormat::Text].get(reader.choice(format, &["json", "text"])?).copied()
    });
    if response.get("json").is_some() {
        let body = reader.inside("json", |reader| {
            let compact = response.get("json")?.compact();
            let spaced = layout.map(|layout| laid_out(&compact, layout, Limits::MOST.body_bytes));
            sized(reader, spaced.unwrap_or(compact))
        });
        return (body.unwrap_or_default(), stated.unwrap_or(BodyFormat::Json));
    }
    if response.get("layout").is_some() {
        let message = "only a \"json\" body has a layout".to_owned();
        reader.error_at("layout", "bad-value", message, "Remove it. A text body is sent as it is.");
    }
    let text =
        reader.field(response, "text", |reader, text| reader.text(text).and_then(|text| sized(reader, text)));
    let unreadable = text.is_none() && response.get("text").is_some();
    let text = text.unwrap_or_default();
    if stated == Some(BodyFormat::Json)
        && !unreadable
        && let Err(syntax) = Json::parse(&text)
    {
        reader.error_at(
            if response.get("text").is_some() { "text" } else { "format" },
            if syntax.is_limit() { "limit" } else { "bad-value" },
            format!("\"format\" is \"json\" but the text is not: {}", syntax.cause_with_position(&text)),
            "Correct the text or remove \"format\". To send a corrupt payload, use \"fault\": \"malformed\".",
        );
    }
    (text, stated.unwrap_or(BodyFormat::Text))
}

fn sized(reader: &mut Reader, body: String) -> Option<String> {
    fits(reader, body.len()).map(|()| body)
}

pub(super) fn fits(reader: &mut Reader, body_bytes: usize) -> Option<()> {
    if body_bytes <= reader.limits.body_bytes {
        return Some(());
    }
    let found = format!("the body has {}", counted(body_bytes, "byte"));
    reader.over_limit(&found, "bodyBytes", reader.limits.body_bytes, Limits::MOST.body_bytes);
    None
}

fn fault(reader: &mut Reader, value: Value<'_>) -> Option<Fault> {
    let index = reader.choice(value, &["timeout", "reset", "malformed", "throw"])?;
    [Fault::Timeout, Fault::Reset, Fault::Malformed, Fault::Throw].get(index).copied()
}

fn content(reader: &mut Reader, list: Value<'_>) -> Option<Json> {
    reader.list(list, |reader, block| match block.get("type").map(Value::kind) {
        Some(Kind::String) => Some(()),
        _ => reader.wrong_type(
            block,
            "a block with a \"type\"",
            "Write { \"type\": \"text\", \"text\": \"...\" }.",
        ),
    })?;
    sized(reader, list.compact()).map(|_| list.into())
}

fn rpc_error(reader: &mut Reader, value: Value<'_>) -> Option<RpcError> {
    reader.object(value, "an RPC error", &["code", "message", "data"])?;
    reader.require(value, "code", "-32603, or another JSON-RPC code");
    reader.require(value, "message", "\"what went wrong\"");
    let code =
        reader.field(value, "code", |reader, code| reader.integer(code, i32::MIN.into()..=i32::MAX.into()));
    let message = reader.field(value, "message", Reader::text);
    let data = reader.field(value, "data", |reader, data| sized(reader, data.compact()));
    Some(RpcError { code: code? as i32, message: message?, data })
}

fn js_details(reader: &mut Reader, details: Value<'_>) -> Option<Json> {
    reader.object(details, "what a response is in JavaScript", &["types", "error", "shown"])?;
    reader.field(details, "types", |reader, types| reader.named(types, js_type));
    reader.field(details, "error", |reader, fields| reader.named(fields, |_, _| Some(())));
    reader.field(details, "shown", Reader::flag);
    sized(reader, details.compact()).map(|_| details.into())
}

fn js_type(reader: &mut Reader, name: Value<'_>) -> Option<()> {
    let known = ["Date", "BigInt", "undefined"];
    if known.iter().any(|it| name.is_string(it)) { Some(()) } else { reader.unknown_word(name, &known) }
}

fn other_mcp_fields(reader: &mut Reader, fields: Value<'_>) -> Option<Json> {
    if fields.kind() != Kind::Object {
        return reader.wrong_type(fields, "an object", "Write { \"_meta\": { ... } }.");
    }
    sized(reader, fields.compact()).map(|_| fields.into())
}
