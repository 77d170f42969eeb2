//! The tool lists of model APIs and of MCP, and the requests and replies that hold them.

use std::sync::Arc;

use super::normalize::Normalizer;
use super::{Definition, Definitions, marks_of, openapi};
use crate::format::{Route, ToolKind, may_write};
use crate::json_schema::{Components, Schema, Shared};
use crate::read::{self, Reader};
use crate::value::json::{Json, Kind, Tree, Value};

pub(super) const SHAPES: &str = "These are read: an OpenAI (chat or responses), Anthropic, Gemini or Bedrock tool list, \
    an MCP tools/list result, an OpenAPI 3 document, a request that holds such a list, JSON Lines of these, \
    and a list of { \"name\", \"kind\", \"inputSchema\" }.";

/// Members that hold a list of tools.
const LISTS: [&str; 5] = ["tools", "functions", "function", "functionDeclarations", "function_declarations"];
/// Members that hold one tool, or something with a list in it.
const WRAPPERS: [&str; 7] = ["function", "custom", "toolSpec", "result", "body", "config", "toolConfig"];
pub(super) const INPUTS: [&str; 5] =
    ["inputSchema", "input_schema", "parameters", "parametersJsonSchema", "parameters_json_schema"];
pub(super) const OUTPUTS: [&str; 5] =
    ["outputSchema", "output_schema", "response", "responseJsonSchema", "response_json_schema"];

pub(super) fn read_document(reader: &mut Reader, root: Value<'_>, found: &mut Definitions) {
    let holds_tools = read(reader, root, None, found);
    if !holds_tools && reader.diagnostics.is_empty() {
        reader.error("bad-value", "this is not a list of tool definitions".to_owned(), SHAPES);
    }
}

/// Reads the tools in `value`. Returns whether it is a tool or holds a list of tools, even an empty one. `holder` is
/// the list or wrapper around `value`, if that is a place where one tool is expected.
fn read(reader: &mut Reader, value: Value<'_>, holder: Option<Value<'_>>, found: &mut Definitions) -> bool {
    if value.kind() == Kind::List {
        return list(reader, value, found);
    }
    if value.has_any(&["openapi", "swagger"]) {
        openapi::read(reader, value, found);
        return true;
    }
    let member = |names: &[&'static str], kind| {
        names.iter().find_map(|&name| Some((name, value.get(name).filter(|inner| inner.kind() == kind)?)))
    };
    if let Some((name, tools)) = member(&LISTS, Kind::List) {
        return reader.inside(name, |reader| list(reader, tools, found));
    }
    if is_tool(value, holder.is_some()) {
        if let Some(definition) = tool(reader, value, holder, &found.shared) {
            found.add(reader, definition);
        }
        return true;
    }
    member(&WRAPPERS, Kind::Object).is_some_and(|(name, inner)| {
        let holder = matches!(name, "function" | "custom" | "toolSpec").then_some(value);
        reader.inside(name, |reader| read(reader, inner, holder, found))
    })
}

fn list(reader: &mut Reader, list: Value<'_>, found: &mut Definitions) -> bool {
    let mut holds_tools = list.is_empty();
    let items: Vec<_> = list.items().collect();
    let mut strangers = Vec::new();
    if let Some(tables) = items.last().and_then(|last| last.get("sharedSchemas")) {
        found.shared = tables.items().map(|table| shared_schemas(table, items.len())).collect();
    }
    for (index, &item) in items.iter().enumerate() {
        if reader.inside(&index.to_string(), |reader| read(reader, item, Some(list), found)) {
            holds_tools = true;
        } else if !is_run_by_provider(item) && !item.has("sharedSchemas") {
            strangers.push(index);
        }
    }
    for index in strangers.iter().filter(|_| holds_tools) {
        reader.error_at(
            &index.to_string(),
            "bad-value",
            "this item is not a tool definition".to_owned(),
            SHAPES,
        );
    }
    holds_tools
}

/// The package sends the `$defs` that many tools of its own list share only once, in the list's last item.
fn shared_schemas(table: Value<'_>, users: usize) -> Shared {
    let mut components = Components::used_by(users);
    table
        .members()
        .for_each(|(name, schema)| components.push(name.into(), &Tree::Verbatim(schema.compact())));
    Arc::new(components.into())
}

/// A schema whose `$defs` is the number of one of `shared`.
fn sharing_schema(value: Value<'_>, shared: &[Shared]) -> Option<Schema> {
    let shared = shared.get(value.member("$defs").source().parse::<usize>().ok()?)?;
    let own =
        value.members().filter(|(name, _)| name != "$defs").map(|(name, inner)| (name.into(), inner.into()));
    Schema::new(&Tree::Object(own.collect()), Some(Arc::clone(shared))).ok()
}

/// Whether the item is a tool that the model's provider runs, such as `{ "type": "web_search" }` or `{
/// "googleSearch": {} }`. The agent's code never sees its calls.
fn is_run_by_provider(item: Value<'_>) -> bool {
    match item.get("type") {
        Some(label) => !label.is_string("function"),
        None => {
            item.entries().any(|(_, inner)| inner.kind() == Kind::Object)
                && item.entries().all(|(_, inner)| matches!(inner.kind(), Kind::Object | Kind::Null))
        }
    }
}

/// Whether `value` defines a tool. Many other objects have a `name`, so a tool also needs an input schema, or inside
/// a list some other field of a tool.
fn is_tool(value: Value<'_>, is_listed: bool) -> bool {
    let hints = &["description", "type", "kind", "request", "readOnly", "outputSchema"];
    let is_plain = is_listed && (value.has_any(hints) || value.entries().count() == 1);
    // OpenAI's `tool_search`, for example, has parameters but is never called by a name.
    let is_nameless_kind = is_listed && !value.has("name") && value.has("type") && is_run_by_provider(value);
    (value.has_any(&INPUTS) && !is_nameless_kind) || (value.has("name") && is_plain)
}

fn tool(
    reader: &mut Reader,
    value: Value<'_>,
    holder: Option<Value<'_>>,
    shared: &[Shared],
) -> Option<Definition> {
    let stated = |name: &str| value.get(name).filter(|inner| inner.kind() != Kind::Null);
    let is_stated = |name: &str| stated(name).is_some();
    reader.require(value, "name", "\"the name that the model calls\"");
    let name = reader.field(value, "name", Reader::name);
    let route = is_stated("request").then(|| reader.field(value, "request", read::request)).flatten();
    let is_mcp = stated("inputSchema").is_some_and(|schema| !schema.has("json"))
        && !is_stated("type")
        && !is_stated("readOnly");
    let kind = match stated("kind") {
        Some(_) => reader.field(value, "kind", read::kind),
        None if route.is_some() => Some(ToolKind::Http),
        None => is_mcp.then_some(ToolKind::Mcp),
    };
    if route.is_some() && kind.is_some_and(|kind| kind != ToolKind::Http) {
        let message = "only a tool of kind http takes a request".to_owned();
        reader.error_at("request", "bad-value", message, "Remove \"kind\" or \"request\".");
        return None;
    }
    let mut schema = |names: &[&'static str]| {
        let name = names.iter().find(|name| is_stated(name))?;
        sharing_schema(stated(name)?, shared).or_else(|| reader.field(value, name, schema))
    };
    let input = schema(&INPUTS);
    let output = schema(&OUTPUTS);
    let content = schema(&["contentSchema"]);
    let headers = schema(&["headersSchema"]);
    // These are what `readToolDefinitions` gives of an OpenAPI operation.
    let of_http = |name: &str| stated(name).filter(|_| route.is_some());
    let other_routes = of_http("otherRequests")
        .and_then(|_| reader.field(value, "otherRequests", |reader, list| reader.list(list, other_route)));
    let media_type = of_http("mediaType").and_then(|_| reader.field(value, "mediaType", Reader::text));
    let examples = of_http("examples").filter(|list| list.kind() == Kind::List).map(Json::from);
    let hint = value.member("annotations").member("readOnlyHint").as_bool();
    let flag = stated("readOnly").and_then(|_| reader.field(value, "readOnly", Reader::flag));
    let claims = [flag, hint, holder.and_then(|holder| holder.member("readOnly").as_bool())];
    let read_only = !may_write(&claims, route.as_ref().map(|route| &*route.method));
    let status = reader.field(value, "status", |reader, status| reader.integer(status, 200..=299));
    Some(Definition {
        name: name?,
        description: value.member("description").as_str().map(String::from),
        kind: kind.filter(|&kind| kind != ToolKind::Function),
        status: status.filter(|&status| status != 200).map(|status| status as u16),
        // A definition from `readToolDefinitions` has the MCP tool's other fields under `mcp`.
        listed: stated("mcp").or((kind == Some(ToolKind::Mcp)).then_some(value)).map(Json::from),
        marks: input.as_ref().map(marks_of).unwrap_or_default(),
        read_only,
        route,
        input,
        output,
        content,
        headers,
        other_routes: other_routes.unwrap_or_default(),
        media_type,
        examples,
        failure: None,
    })
}

fn other_route(reader: &mut Reader, value: Value<'_>) -> Option<Route> {
    let route = Route::parse_with_host_parameters(&reader.text(value)?);
    reader.accept(route)
}

/// Whether `value` is what `JSON.stringify` makes of a schema of zod 3 or 4.
fn is_zod(value: Value<'_>) -> bool {
    value.has_any(&["_def", "def"])
}

pub fn schema(reader: &mut Reader, value: Value<'_>) -> Option<Schema> {
    // The AI SDK's `jsonSchema()` and Bedrock each wrap the schema in an object.
    let in_bedrock = value.get("json").filter(|_| value.entries().count() == 1);
    let value = value.get("jsonSchema").or(in_bedrock).unwrap_or(value);
    // The MCP SDK takes a plain object of zod schemas.
    let is_zod_shape = !value.has("properties") && value.entries().any(|(_, inner)| is_zod(inner));
    if is_zod(value) || is_zod_shape {
        let help = "Convert it first, as z.toJSONSchema(z.object({ ... })) does.";
        reader.error("bad-value", "this is a zod schema, not a JSON Schema".to_owned(), help);
        return None;
    }
    if value.kind() != Kind::Object {
        let help = "Write one like { \"type\": \"object\", \"properties\": { ... } }.";
        return reader.wrong_type(value, "a JSON Schema", help);
    }
    let mut normalizer = Normalizer::of(value);
    let tree = normalizer.schema(value);
    normalizer.note_unresolved(reader);
    reader.accept(Schema::new(&tree, None))
}
