//! The parts of a response that only HTTP carries: headers, bytes and event streams.

use super::Reader;
use crate::format::{Event, Headers, MockResponse};
use crate::value::json::{Kind, Value};
use crate::value::wording::quoted;

/// Reads a response's headers. A header with a list of values gives one line for each value.
pub(super) fn headers(reader: &mut Reader, object: Value<'_>) -> Option<Headers> {
    for (name, _) in object.members().filter(|(name, _)| !is_token(name)) {
        let message = format!("{} cannot be a header's name", quoted(&name));
        reader.error_at(
            &name,
            "bad-value",
            message,
            "Use letters, digits and hyphens, with no space or colon.",
        );
    }
    let named = reader.named(object, |reader, value| match value.kind() {
        Kind::List => reader.list(value, header_value),
        _ => header_value(reader, value).map(|text| vec![text]),
    })?;
    let lines = named.into_iter().flat_map(|(name, all)| all.into_iter().map(move |one| (name.clone(), one)));
    Some(lines.collect())
}

fn header_value(reader: &mut Reader, value: Value<'_>) -> Option<String> {
    let text = reader.text(value)?;
    if let Some(letter) =
        text.chars().find(|letter| !matches!(letter, '\t' | ' '..='~' | '\u{80}'..='\u{ff}'))
    {
        let message = format!("a header's value cannot hold {}", quoted(&letter.to_string()));
        reader.error("bad-value", message, "Keep it to one line of Latin-1, and percent-encode the rest.");
    }
    Some(text)
}

/// Whether `text` can be a header's name.
fn is_token(text: &str) -> bool {
    !text.is_empty()
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

/// Reads base64, removing the line breaks that encoders add and restoring any missing padding.
pub(super) fn base64(reader: &mut Reader, value: Value<'_>) -> Option<String> {
    let mut text = reader.text(value)?;
    text.retain(|letter| !letter.is_ascii_whitespace());
    text.truncate(text.trim_end_matches('=').len());
    let stray = text.chars().find(|letter| !letter.is_ascii_alphanumeric() && !"+/".contains(*letter));
    let message = match stray {
        Some(letter) => format!("base64 cannot hold {}", quoted(&letter.to_string())),
        None if text.len() % 4 == 1 => "the base64 is cut short".to_owned(),
        None => {
            super::response::fits(reader, text.len() * 3 / 4)?;
            let padding = text.len().next_multiple_of(4) - text.len();
            return Some(text + &"=".repeat(padding));
        }
    };
    reader.error(
        "bad-value",
        message,
        "Write the bytes in standard base64, with + and /, and no data: prefix.",
    );
    None
}

pub(super) fn events(reader: &mut Reader, list: Value<'_>) -> Option<Vec<Event>> {
    let events = reader.list(list, event)?;
    super::response::fits(reader, events.iter().map(|event| event.text.len()).sum())?;
    Some(events)
}

fn event(reader: &mut Reader, value: Value<'_>) -> Option<Event> {
    reader.object(value, "an event", &["event", "id", "retry", "data", "raw", "delayMs"])?;
    let delay = reader.field(value, "delayMs", super::response::delay);
    let mut text = String::new();
    for name in ["event", "id"] {
        if let Some(line) = reader.field(value, name, one_line) {
            text.extend([name, ": ", &line, "\n"]);
        }
    }
    let retry =
        reader.field(value, "retry", |reader, retry| reader.integer(retry, 0..=MockResponse::MAX_DELAY_MS));
    text.extend(retry.map(|retry| format!("retry: {retry}\n")));
    if let Some(data) = value.get("data") {
        let data = data.as_str().map_or_else(|| data.compact(), String::from);
        for line in data.replace("\r\n", "\n").split(['\n', '\r']) {
            text.extend(["data: ", line, "\n"]);
        }
    }
    let has_fields = ["event", "id", "retry", "data"].iter().any(|name| value.get(name).is_some());
    if value.get("raw").is_none() {
        if !has_fields {
            reader.require(value, "data", "\"text\", or any JSON");
        }
        text.push('\n');
    } else if has_fields {
        let message =
            "\"raw\" is the event's whole text, so it can have only \"delayMs\" beside it".to_owned();
        reader.error("bad-value", message, "Remove \"raw\" or the other fields.");
    } else {
        text = reader.field(value, "raw", Reader::text)?;
    }
    Some(Event { text, delay_ms: delay.unwrap_or(0) })
}

fn one_line(reader: &mut Reader, value: Value<'_>) -> Option<String> {
    let text = reader.text(value)?;
    if text.contains(['\n', '\r']) {
        reader.error("bad-value", "a line break would end this field".to_owned(), "Keep it to one line.");
    }
    Some(text)
}
