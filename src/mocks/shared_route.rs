//! Which of the tools on one route a request is for, when none of them answers it.

use super::plan::ToolPlan;
use crate::format::MockCase;
use crate::http::RequestArguments;
use crate::matching::{Arguments, entry_holds};
use crate::value::json::{Json, Value, quote};

/// The arguments that name the operation in GraphQL, JSON-RPC and the query APIs of AWS.
const NAMING: [&str; 4] = ["operationName", "query", "method", "Action"];

pub(super) enum Meant {
    /// By its place in the list.
    Tool(usize),
    /// The request is for this GraphQL operation, and no tool is.
    Unknown(String),
    Unclear,
}

pub(super) fn meant(tools: &[(&ToolPlan, RequestArguments)]) -> Meant {
    let Some(Ok(sent)) = tools.first().filter(|_| tools.len() > 1).map(|first| Json::parse(&first.1.text))
    else {
        return Meant::Unclear;
    };
    let sent = sent.root();
    let operation = graphql_operation(sent);
    let letters = |name: &str| name.replace(['_', '-', ' '], "").to_ascii_lowercase();
    let has_its_name =
        |tool: &ToolPlan| operation.as_deref().is_some_and(|name| letters(name) == letters(&tool.name));
    let by_case = NAMING.into_iter().find_map(|key| {
        let value = sent.get(key)?;
        tools.iter().position(|(tool, _)| asks_for(tool, key, value))
    });
    match by_case.or_else(|| tools.iter().position(|(tool, _)| has_its_name(tool))) {
        Some(index) => Meant::Tool(index),
        None => operation.map_or(Meant::Unclear, Meant::Unknown),
    }
}

/// Its `operationName`, or else the name that its `query` starts with.
fn graphql_operation(sent: Value<'_>) -> Option<String> {
    let stated = sent.get("operationName").and_then(Value::as_str).filter(|name| !name.is_empty());
    stated.map(String::from).or_else(|| {
        let query = sent.get("query")?.as_str()?;
        let (kind, rest) = query.trim_start().split_once(char::is_whitespace)?;
        let name = rest
            .trim_start()
            .split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')
            .next()?;
        (matches!(kind, "query" | "mutation" | "subscription") && !name.is_empty()).then(|| name.to_owned())
    })
}

/// Whether a case of `tool` asks for this value of `key`, and would not take just any.
fn asks_for(tool: &ToolPlan, key: &str, value: Value<'_>) -> bool {
    let alone = |json: &str| format!("{{{}:{json}}}", quote(key));
    let (this, other) = (alone(value.source()), alone(r#""?""#));
    let (mut nodes, mut other_nodes) = (Vec::new(), Vec::new());
    let (Ok(this), Ok(other)) =
        (Arguments::read(&this, &mut nodes), Arguments::read(&other, &mut other_nodes))
    else {
        return false;
    };
    let asks = |case: &MockCase| {
        let mut compared = case.raw.iter().flat_map(|raw| raw.subset.iter().chain(&raw.equals));
        case.when.iter().any(|entry| entry_holds(entry, &this) && !entry_holds(entry, &other))
            || compared
                .any(|json| json.root().get(key).is_some_and(|own| own.canonical() == value.canonical()))
    };
    value.as_str().is_some() && tool.sources.iter().any(|source| source.mock.cases.iter().any(asks))
}
