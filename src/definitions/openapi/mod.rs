//! OpenAPI 3: each operation is an http tool.

mod input;

use std::sync::Arc;

use super::normalize::{Normalizer, note_unresolved};
use super::{Definition, Definitions};
use crate::format::{Route, ToolKind, may_write};
use crate::json_schema::{Schema, Shared, follow_ref};
use crate::read::Reader;
use crate::value::json::{Kind, Tree, Value};
use crate::value::wording::preview;

const METHODS: [&str; 9] = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
const MAX_REF_CHAIN: usize = 32;

struct Api<'a> {
    document: Value<'a>,
    requests: Direction<'a>,
    responses: Direction<'a>,
}

/// The schemas of requests or of responses, which differ in what they require.
struct Direction<'a> {
    normalizer: Normalizer<'a>,
    shared: Shared,
}

pub(super) fn read(reader: &mut Reader, document: Value<'_>, found: &mut Definitions) {
    let field = if document.get("openapi").is_some() { "openapi" } else { "swagger" };
    let version = member(document, field);
    if !version.source().trim_start_matches('"').starts_with('3') {
        let message = format!("this is version {} of OpenAPI, and only version 3 is read", preview(version));
        return reader.error_at(field, "version", message, "Convert it, as swagger2openapi does.");
    }
    let direction =
        |absent_if| Direction { normalizer: Normalizer::within(document, absent_if), shared: Arc::default() };
    let mut api = Api { document, requests: direction("readOnly"), responses: direction("writeOnly") };
    reader.inside("paths", |reader| {
        for (path, item) in member(document, "paths").members().filter(|(path, _)| !path.starts_with("x-")) {
            reader.inside(&path, |reader| api.path(reader, &path, item, found));
        }
    });
    for Direction { normalizer, shared } in [api.requests, api.responses] {
        shared.get_or_init(|| normalizer.into_components(reader));
    }
}

/// Null where there is none, which in turn has no members or items.
fn member<'a>(object: Value<'a>, name: &str) -> Value<'a> {
    object.get(name).unwrap_or(Value::NULL)
}

fn text(object: Value<'_>, name: &str) -> Option<String> {
    member(object, name).as_str().filter(|text| !text.trim().is_empty()).map(String::from)
}

/// The schema of the first JSON media type of a body, response or parameter.
fn json_schema(owner: Value<'_>) -> Option<Value<'_>> {
    schema_for(owner, &["json", "*/*"])
}

fn schema_for<'a>(owner: Value<'a>, media_types: &[&str]) -> Option<Value<'a>> {
    let offered = member(owner, "content").members();
    let find = |part: &&str| offered.clone().find(|(name, _)| name.contains(part))?.1.get("schema");
    media_types.iter().find_map(find).filter(|schema| schema.kind() == Kind::Object)
}

impl<'a> Api<'a> {
    /// What stands at the end of a chain of `$ref`s, if that is in the document.
    fn resolved(&self, mut value: Value<'a>) -> Option<Value<'a>> {
        for _ in 0..MAX_REF_CHAIN {
            let Some(link) = member(value, "$ref").as_str() else {
                return Some(value);
            };
            value = follow_ref(self.document, &link)?;
        }
        None
    }

    fn resolved_or_noted(&self, reader: &mut Reader, value: Value<'a>) -> Option<Value<'a>> {
        self.resolved(value).or_else(|| {
            note_unresolved(reader, &text(value, "$ref")?);
            None
        })
    }

    fn path(&mut self, reader: &mut Reader, path: &str, item: Value<'a>, found: &mut Definitions) {
        let Some(item) = self.resolved(item) else {
            let message = format!("the $ref {} is not in this document", preview(member(item, "$ref")));
            let help = "Nothing is fetched. Bundle the definitions into one file.";
            return reader.error_at("$ref", "bad-value", message, help);
        };
        for (method, operation) in item.members().filter(|(method, _)| METHODS.contains(&&**method)) {
            reader.inside(&method, |reader| {
                let request = format!("{method} {}", self.url(path, &[operation, item, self.document]));
                let Some(route) = reader.accept(Route::parse(&request)) else { return };
                // FastAPI gives all the methods of one handler the same id.
                let id =
                    text(operation, "operationId").filter(|id| !found.positions.contains_key(id.as_str()));
                let name = id.unwrap_or_else(|| name_for(&method, path));
                let definition = self.operation(reader, item, operation, route);
                found.add(reader, Definition { name, ..definition });
            });
        }
    }

    /// The first server of the innermost of `owners` that has any, then the path.
    fn url(&self, path: &str, owners: &[Value<'_>]) -> String {
        let server = owners.iter().find_map(|&owner| member(owner, "servers").items().next());
        let server = server.unwrap_or(Value::NULL);
        let mut base = text(server, "url").unwrap_or_default();
        for (name, variable) in member(server, "variables").members() {
            if let Some(default) = variable.get("default") {
                base = base.replace(&format!("{{{name}}}"), &crate::matching::text_of(default));
            }
        }
        let base = match base.split_once("//") {
            Some((scheme, rest)) => {
                let (host, below) = rest.split_once('/').unwrap_or((rest, ""));
                let is_known = scheme.starts_with("http") && !host.is_empty() && !host.contains(['{', '*']);
                if is_known { base.clone() } else { format!("/{below}") }
            }
            None => format!("/{}", base.trim_start_matches(['.', '/'])),
        };
        // Some documents tell operations on one path apart with a query or fragment.
        let path = path.split(['?', '#']).next().unwrap_or_default().trim_start_matches('/');
        format!("{}/{path}", base.trim().trim_end_matches('/')).replace(' ', "%20")
    }

    fn operation(
        &mut self,
        reader: &mut Reader,
        item: Value<'a>,
        operation: Value<'a>,
        route: Route,
    ) -> Definition {
        let input = self.input(reader, item, operation);
        let (status, response) = success(member(operation, "responses"));
        let output = self.resolved_or_noted(reader, response).and_then(json_schema).map(|schema| {
            // Without its `$ref` the schema shows its type, which MCP clients look for.
            let target = self.resolved(schema).filter(|target| target.kind() == Kind::Object);
            self.responses.normalizer.schema(target.unwrap_or(schema))
        });
        let summary = [text(operation, "summary"), text(operation, "description")];
        let summary: Vec<String> = summary.into_iter().flatten().collect();
        Definition {
            description: (!summary.is_empty()).then(|| summary.join("\n\n")),
            kind: Some(ToolKind::Http),
            status: status.filter(|&status| status != 200),
            input: self.requests.finish(reader, &input),
            output: output.and_then(|output| self.responses.finish(reader, &output)),
            read_only: !may_write(&[member(operation, "readOnly").as_bool()], Some(&route.method)),
            route: Some(route),
            ..Definition::default()
        }
    }
}

impl Direction<'_> {
    fn finish(&mut self, reader: &mut Reader, schema: &Tree) -> Option<Schema> {
        self.normalizer.note_unresolved(reader);
        let uses = std::mem::take(&mut self.normalizer.used);
        reader.accept(Schema::new(schema, uses, Some(Arc::clone(&self.shared))))
    }
}

/// The lowest 2xx response. `default` stands for it only where nothing else is listed.
fn success(responses: Value<'_>) -> (Option<u16>, Value<'_>) {
    let numbered = responses.members().filter_map(|(code, response)| Some((code.parse().ok()?, response)));
    match numbered.filter(|(code, _)| (200..300).contains(code)).min_by_key(|(code, _)| *code) {
        Some((code, response)) => (Some(code), response),
        None => {
            let only = responses.get("default").filter(|_| responses.entries().count() == 1);
            (None, responses.get("2XX").or(only).unwrap_or(Value::NULL))
        }
    }
}

/// `get_pets_by_id` for `get /pets/{id}`.
fn name_for(method: &str, path: &str) -> String {
    let path = path.replace('{', "/by/");
    let words = path.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(method.to_owned(), |name, word| name + "_" + word)
}
