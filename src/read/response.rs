//! A response, and a policy, which may be one.

use super::Reader;
use super::layout::{laid_out, layout};
use crate::format::{BodyFormat, Fallback, Fault, Headers, Limits, MockResponse, RpcError};
use crate::value::json::{Json, Kind, Value};
use crate::value::wording::{counted, quoted};

const FIELDS: [&str; 14] = [
    "json",
    "layout",
    "text",
    "format",
    "isError",
    "delayMs",
    "fault",
    "template",
    "status",
    "headers",
    "content",
    "rpcError",
    "structured",
    "mcp",
];

pub(crate) fn fallback(reader: &mut Reader, value: Value<'_>) -> Option<Fallback> {
    match value.kind() {
        Kind::Object => response(reader, value).map(|response| Fallback::Respond(Box::new(response))),
        _ if value.is_string("block") => Some(Fallback::Block),
        _ if value.is_string("live") => Some(Fallback::Live),
        _ => reader.unknown_word(value, &["block", "live"]),
    }
}

pub(super) fn response(reader: &mut Reader, value: Value<'_>) -> Option<MockResponse> {
    let errors_before = reader.diagnostics.len();
    if value.kind() != Kind::Object {
        return reader.wrong_type(value, "a response", "Write { \"json\": ... } or { \"text\": \"...\" }.");
    }
    reader.object(value, "a response", &FIELDS)?;
    let (body, format) = body(reader, value);
    let body_field = if value.get("json").is_some() { "json" } else { "text" };
    let status = reader.field(value, "status", |reader, status| reader.integer(status, 200..=599));
    if let Some(status @ (204 | 205 | 304)) = status.filter(|_| !body.is_empty()) {
        let message = format!("a response with status {status} has no body");
        reader.error_at(body_field, "bad-value", message, "Remove the body, or use status 200.");
    }
    let mut template = None;
    if reader.field(value, "template", Reader::flag) == Some(true)
        && reader.diagnostics.len() == errors_before
    {
        let is_json = body_field == "json" || format == BodyFormat::Json;
        template =
            reader.inside(body_field, |reader| reader.accept(super::template::template(&body, is_json)));
    }
    let delay =
        reader.field(value, "delayMs", |reader, delay| reader.integer(delay, 0..=MockResponse::MAX_DELAY_MS));
    let response = MockResponse {
        body,
        format,
        template,
        has_json_field: body_field == "json",
        status: status.map(|status| status as u16),
        delay_ms: delay.unwrap_or(0) as u32,
        is_error: reader.field(value, "isError", Reader::flag).unwrap_or(false),
        fault: reader.field(value, "fault", fault),
        headers: reader.field(value, "headers", headers),
        content: reader.field(value, "content", content).map(Box::new),
        rpc_error: reader.field(value, "rpcError", rpc_error).map(Box::new),
        structured: reader.field(value, "structured", Reader::flag),
        mcp: reader.field(value, "mcp", other_mcp_fields).map(Box::new),
        ..MockResponse::default()
    };
    (reader.diagnostics.len() == errors_before).then_some(response)
}

fn body(reader: &mut Reader, response: Value<'_>) -> (String, BodyFormat) {
    let stated = reader.field(response, "format", |reader, format| {
        [BodyFormat::Json, BodyFormat::Text].get(reader.choice(format, &["json", "text"])?).copied()
    });
    if response.get("json").is_some() {
        if response.get("text").is_some() {
            let message = "the response has both \"json\" and \"text\"".to_owned();
            reader.error("bad-value", message, "Keep one of them.");
        }
        let layout = reader.field(response, "layout", layout);
        let body = reader.inside("json", |reader| {
            let compact = response.get("json")?.compact();
            let spaced = layout.as_ref().map(|layout| laid_out(&compact, layout, Limits::MOST.body_bytes));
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
    if body.len() <= reader.limits.body_bytes {
        return Some(body);
    }
    let found = format!("the body has {}", counted(body.len(), "byte"));
    reader.over_limit(&found, "bodyBytes", reader.limits.body_bytes, Limits::MOST.body_bytes);
    None
}

fn fault(reader: &mut Reader, value: Value<'_>) -> Option<Fault> {
    let index = reader.choice(value, &["timeout", "reset", "malformed", "throw"])?;
    [Fault::Timeout, Fault::Reset, Fault::Malformed, Fault::Throw].get(index).copied()
}

fn headers(reader: &mut Reader, object: Value<'_>) -> Option<Headers> {
    for (name, _) in object.members().filter(|(name, _)| !is_token(name)) {
        let message = format!("{} cannot be a header's name", quoted(&name));
        reader.error_at(
            &name,
            "bad-value",
            message,
            "Use letters, digits and hyphens, with no space or colon.",
        );
    }
    reader.named(object, |reader, value| {
        let text = reader.text(value)?;
        if let Some(letter) =
            text.chars().find(|letter| !matches!(letter, '\t' | ' '..='~' | '\u{80}'..='\u{ff}'))
        {
            let message = format!("a header's value cannot hold {}", quoted(&letter.to_string()));
            reader.error(
                "bad-value",
                message,
                "Keep it to one line of Latin-1, and percent-encode the rest.",
            );
        }
        Some(text)
    })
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

fn other_mcp_fields(reader: &mut Reader, fields: Value<'_>) -> Option<Json> {
    if fields.kind() != Kind::Object {
        return reader.wrong_type(fields, "an object", "Write { \"_meta\": { ... } }.");
    }
    sized(reader, fields.compact()).map(|_| fields.into())
}

/// Whether `text` can be a header's name.
fn is_token(text: &str) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}
