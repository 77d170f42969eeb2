//! Expected calls, and the trials of an evaluation file that hold them.

use serde::Serialize;

use super::document::version_is_known;
use super::{Reader, condition, parse_document};
use crate::error::{LoadError, place_in};
use crate::format::{Limits, MockCase};
use crate::value::json::{Kind, Value};
use crate::value::path::Path;
use crate::value::pattern::MAX_SIZE_PER_SET;
use crate::value::wording::quoted;

/// A call that should have been made.
pub(crate) struct Expectation {
    pub tool: String,
    /// Only its `when` and `raw` are set.
    pub case: MockCase,
    /// Arguments whose conditions apply only when they are given.
    pub optional: Vec<Path>,
}

/// One trial of an evaluation file. Its JSON stays text, so that numbers stay as written.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct TrialParts {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    expected: String,
    /// Each call's tool and argument text.
    calls: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    allow_extra: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<String>,
}

pub(crate) fn read_expectations(bytes: &[u8]) -> Result<Vec<Expectation>, LoadError> {
    let mut found = None;
    read_document(bytes, &mut |reader, list| found = expectations(reader, list))?;
    Ok(found.unwrap_or_default())
}

/// Reads one trial, or a list of them.
pub(crate) fn read_trials(bytes: &[u8]) -> Result<Vec<TrialParts>, LoadError> {
    let mut trials = Vec::new();
    read_document(bytes, &mut |reader, root| match root.kind() {
        Kind::List => each(reader, root, &mut |reader, item| trials.extend(trial(reader, item))),
        _ => trials.extend(trial(reader, root)),
    })?;
    Ok(trials)
}

type Visit<'v> = &'v mut dyn FnMut(&mut Reader, Value<'_>);

fn read_document(bytes: &[u8], read: Visit<'_>) -> Result<(), LoadError> {
    let document = parse_document(bytes).map_err(|error| LoadError { diagnostics: vec![*error] })?;
    let mut reader = Reader::at("", Limits::MOST);
    read(&mut reader, document.root());
    place_in(&document, &mut reader.diagnostics);
    if reader.diagnostics.is_empty() { Ok(()) } else { Err(LoadError { diagnostics: reader.diagnostics }) }
}

/// `Reader::list` would be compiled anew for each type of item.
fn each(reader: &mut Reader, list: Value<'_>, read: Visit<'_>) {
    if list.kind() != Kind::List {
        reader.wrong_type::<()>(list, "a list", "Put the items in square brackets.");
    }
    for (index, item) in list.items().enumerate() {
        reader.inside(&index.to_string(), |reader| read(reader, item));
    }
}

fn expectations(reader: &mut Reader, list: Value<'_>) -> Option<Vec<Expectation>> {
    reader.pattern_size_left = MAX_SIZE_PER_SET;
    let mut found = Vec::new();
    each(reader, list, &mut |reader, item| found.extend(expectation(reader, item)));
    Some(found)
}

fn expectation(reader: &mut Reader, value: Value<'_>) -> Option<Expectation> {
    if value.get("args").is_some() {
        let help =
            "Write \"raw\": { \"equals\": ... } or \"raw\": { \"subset\": ... }, or conditions in \"when\".";
        reader.error_at(
            "args",
            "unknown-field",
            "\"args\" is not a field of an expected call".to_owned(),
            help,
        );
        return None;
    }
    reader.object(value, "an expected call", &["tool", "when", "raw", "optional"])?;
    reader.require(value, "tool", "\"the tool's name\"");
    let tool = reader.field(value, "tool", Reader::text);
    let when = reader.field(value, "when", condition::conditions).unwrap_or_default();
    let raw = reader.field(value, "raw", condition::raw).map(Box::new);
    let optional = reader.field(value, "optional", |reader, list| reader.list(list, condition::path));
    let optional = optional.unwrap_or_default();
    for arg in optional.iter().filter(|&arg| when.iter().all(|condition| condition.arg != *arg)) {
        let message = format!("no condition is on {}", quoted(arg.as_str()));
        reader.error_at(
            "optional",
            "bad-value",
            message,
            "Spell it as the \"arg\" of a condition in \"when\".",
        );
    }
    Some(Expectation { tool: tool?, case: MockCase { when, raw, ..MockCase::default() }, optional })
}

fn trial(reader: &mut Reader, value: Value<'_>) -> Option<TrialParts> {
    version_is_known(reader, value).then_some(())?;
    let made = if value.get("transcript").is_some() { "transcript" } else { "calls" };
    let fields = ["version", "name", "id", "expected", made, "order", "allowExtra", "tools", "meta"];
    reader.object(value, "a trial", &fields)?;
    reader.require(value, "expected", "[{ \"tool\": ... }]");
    reader.require(value, made, "[{ \"tool\": ..., \"args\": ... }]");
    reader.field(value, "expected", expectations);
    let mut calls = Vec::new();
    if let Some(list) = value.get("calls") {
        reader.inside("calls", |reader| each(reader, list, &mut |reader, it| calls.extend(call(reader, it))));
    }
    let source = |name| value.get(name).map(|field| field.source().to_owned());
    Some(TrialParts {
        name: value.get("name").or(value.get("id")).map(as_written),
        order: reader.field(value, "order", |reader, order| {
            reader.choice(order, &["exact", "subsequence", "any"]).map(|_| as_written(order))
        }),
        allow_extra: reader.field(value, "allowExtra", Reader::flag),
        expected: source("expected")?,
        transcript: source("transcript"),
        tools: source("tools"),
        calls,
    })
}

/// It also takes a journal's entry, and the spelling of OpenAI's function calls and MCP's parameters.
fn call(reader: &mut Reader, value: Value<'_>) -> Option<(String, String)> {
    let [tool, args] = if value.get("name").is_some() { ["name", "arguments"] } else { ["tool", "args"] };
    let journalled = value.get("rawArgs");
    if journalled.is_none() {
        reader.object(value, "a call", &[tool, args, "id"])?;
    }
    reader.require(value, tool, "\"the tool's name\"");
    let text = journalled.or(value.get(args)).map(as_written).unwrap_or_default();
    Some((reader.field(value, tool, Reader::text)?, text))
}

fn as_written(value: Value<'_>) -> String {
    value.as_str().map_or_else(|| value.source().to_owned(), String::from)
}
