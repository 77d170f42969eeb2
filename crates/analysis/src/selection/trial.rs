//! Expected calls, and the trials of an evaluation file that hold them.

use serde::Serialize;
use toolmock::error::LoadError;
use toolmock::format::MockCase;
use toolmock::read::{Reader, as_written, condition, parse_or_refuse, read_whole, version_is_known};
use toolmock::value::json::{Kind, Value};
use toolmock::value::path::Path;
use toolmock::value::pattern::MAX_SIZE_PER_SET;
use toolmock::value::wording::quoted;

/// A call that should have been made.
pub struct Expectation {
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
pub struct TrialParts {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    expected: String,
    calls: Vec<TextCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    transcript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    allow_extra: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tools: Option<String>,
}

/// A call that a model made.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct TextCall {
    tool: String,
    /// The argument text.
    args: String,
}

pub fn read_expectations(bytes: &[u8]) -> Result<Vec<Expectation>, LoadError> {
    read_whole(&parse_or_refuse(bytes)?, expectations)
}

/// Reads one trial, or a list of them.
pub fn read_trials(bytes: &[u8]) -> Result<Vec<TrialParts>, LoadError> {
    read_whole(&parse_or_refuse(bytes)?, |reader, root| match root.kind() {
        Kind::List => reader.list(root, trial),
        _ => Some(vec![trial(reader, root)?]),
    })
}

fn expectations(reader: &mut Reader, list: Value<'_>) -> Option<Vec<Expectation>> {
    reader.pattern_size_left = MAX_SIZE_PER_SET;
    reader.list(list, expectation)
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
    for arg in optional.iter().filter(|&arg| when.iter().all(|entry| entry.arg() != Some(arg))) {
        let message = format!("no condition is on {}", quoted(arg.as_str()));
        reader.error_at("optional", "bad-value", message, "Spell it as a path in \"when\" is spelled.");
    }
    Some(Expectation { tool: tool?, case: MockCase { when, raw, ..MockCase::default() }, optional })
}

fn trial(reader: &mut Reader, value: Value<'_>) -> Option<TrialParts> {
    if !version_is_known(reader, value) {
        return None;
    }
    let made = if value.get("transcript").is_some() { "transcript" } else { "calls" };
    let fields = ["version", "name", "id", "expected", made, "order", "allowExtra", "tools", "meta"];
    reader.object(value, "a trial", &fields)?;
    reader.require(value, "expected", "[{ \"tool\": ... }]");
    reader.require(value, made, "[{ \"tool\": ..., \"args\": ... }]");
    reader.field(value, "expected", expectations);
    let calls = reader.field(value, "calls", |reader, list| reader.list(list, call)).unwrap_or_default();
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

/// Reads `{ tool, args }`, a journal's entry, or `{ name, arguments }` as OpenAI and MCP spell a call.
fn call(reader: &mut Reader, value: Value<'_>) -> Option<TextCall> {
    let [tool, args] = if value.get("name").is_some() { ["name", "arguments"] } else { ["tool", "args"] };
    let journalled = value.get("rawArgs");
    if journalled.is_none() {
        reader.object(value, "a call", &[tool, args, "id"])?;
    }
    reader.require(value, tool, "\"the tool's name\"");
    let text = journalled.or(value.get(args)).map(as_written).unwrap_or_default();
    Some(TextCall { tool: reader.field(value, tool, Reader::text)?, args: text })
}
