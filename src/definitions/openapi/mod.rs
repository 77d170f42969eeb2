//! OpenAPI 3: each operation is an http tool.

mod input;
mod responses;
mod servers;
mod styles;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::normalize::{Normalizer, Role, note_unresolved};
use super::{Definition, Definitions, marks_of};
use crate::error::{Diagnostic, Severity};
use crate::format::{ToolKind, may_write};
use crate::json_schema::{Schema, Shared};
use crate::read::Reader;
use crate::value::json::{Kind, Tree, Value};
use crate::value::wording::{preview, quoted};

const METHODS: [&str; 9] = ["get", "put", "post", "delete", "options", "head", "patch", "trace", "query"];
const MAX_REF_CHAIN: usize = 32;
/// What may be copied into tools beyond a few times the document's own size.
const SPARE_BYTES: usize = 1 << 20;

struct Api<'a> {
    document: Value<'a>,
    requests: Direction<'a>,
    responses: Direction<'a>,
    /// The place in the list of the first tool on each route.
    routes: FxHashMap<String, usize>,
}

/// The schemas of requests or of responses, which differ in what they require.
struct Direction<'a> {
    normalizer: Normalizer<'a>,
    shared: Shared,
    /// How many bytes may still be copied into tools. Past that they refer to what they use, so that one large
    /// schema in many operations does not multiply.
    room: usize,
}

/// An operation, with what it inherits from.
#[derive(Clone, Copy)]
struct Operation<'a, 'p> {
    method: &'p str,
    path: &'p str,
    item: Value<'a>,
    own: Value<'a>,
}

pub(super) fn read(reader: &mut Reader, document: Value<'_>, found: &mut Definitions) {
    let field = if document.get("openapi").is_some() { "openapi" } else { "swagger" };
    let version = member(document, field);
    if !version.source().trim_start_matches('"').starts_with('3') {
        let message = format!("this is version {} of OpenAPI, and only version 3 is read", preview(version));
        return reader.error_at(field, "version", message, "Convert it, as swagger2openapi does.");
    }
    grow_memory_for(document);
    let direction = |absent_if| Direction {
        normalizer: Normalizer::within(document, absent_if),
        shared: Arc::default(),
        room: SPARE_BYTES + 3 * document.source().len(),
    };
    let (requests, responses) = (direction("readOnly"), direction("writeOnly"));
    let mut api = Api { document, requests, responses, routes: FxHashMap::default() };
    let known = found.tools.len();
    reader.inside("paths", |reader| {
        for (path, item) in member(document, "paths").members().filter(|(path, _)| !path.starts_with("x-")) {
            reader.inside(&path, |reader| api.path(reader, &path, item, found));
        }
    });
    for Direction { normalizer, shared, .. } in [api.requests, api.responses] {
        shared.get_or_init(|| normalizer.into_components(reader, found.tools.len() - known));
    }
}

/// The wasm's memory grows 64 KiB at a time, and once it is large V8 collects garbage at nearly every step. Taking
/// the room at once and freeing it leaves it with the allocator.
fn grow_memory_for(document: Value<'_>) {
    const BYTES_PER_BYTE: usize = 16;
    const MOST_BYTES: usize = 512 << 20;
    let mut room = Vec::<u8>::new();
    _ = room.try_reserve_exact(document.source().len().saturating_mul(BYTES_PER_BYTE).min(MOST_BYTES));
    std::hint::black_box(room);
}

/// Null where there is none, which in turn has no members or items.
fn member<'a>(object: Value<'a>, name: &str) -> Value<'a> {
    object.get(name).unwrap_or(Value::NULL)
}

fn text(object: Value<'_>, name: &str) -> Option<String> {
    member(object, name).as_str().filter(|text| !text.trim().is_empty()).map(String::from)
}

fn warn(reader: &mut Reader, code: &'static str, message: String, help: &str) {
    reader.diagnostics.push(Diagnostic::new(Severity::Warning, code, reader.pointer(), message, help));
}

/// One odd part does not keep the rest of a document from being used.
fn skip(reader: &mut Reader, cause: &str, help: &str) {
    warn(reader, "skipped-operation", format!("{cause}, so no tool is made of it"), help);
}

impl<'a> Api<'a> {
    fn follow(&self, link: &str) -> Option<Value<'a>> {
        self.requests.normalizer.follow(link)
    }

    /// What stands at the end of a chain of `$ref`s, if that is in the document.
    fn resolved(&self, mut value: Value<'a>) -> Option<Value<'a>> {
        for _ in 0..MAX_REF_CHAIN {
            let Some(link) = member(value, "$ref").as_str() else {
                return Some(value);
            };
            value = self.follow(&link)?;
        }
        None
    }

    fn resolved_or_noted(&self, reader: &mut Reader, value: Value<'a>) -> Option<Value<'a>> {
        self.resolved(value).or_else(|| {
            note_unresolved(reader, &text(value, "$ref")?);
            None
        })
    }

    /// The name and description of the media type of a body, response or parameter that passes the earliest of `tests`.
    fn media(&self, owner: Value<'a>, tests: &[fn(&str) -> bool]) -> Option<(String, Value<'a>)> {
        let offered = member(owner, "content").members();
        let (name, media) = tests.iter().find_map(|test| offered.clone().find(|(name, _)| test(name)))?;
        Some((name.into(), self.resolved(media).unwrap_or(Value::NULL)))
    }

    fn path(&mut self, reader: &mut Reader, path: &str, written: Value<'a>, found: &mut Definitions) {
        let target = self.resolved(written);
        if target.is_none() {
            let cause = format!("the $ref {} is not in this document", preview(member(written, "$ref")));
            skip(reader, &cause, "Nothing is fetched. Bundle the definitions into one file.");
        }
        for item in target.filter(|_| written.get("$ref").is_some()).into_iter().chain([written]) {
            let mut add = |reader: &mut Reader, method: &str, own| {
                reader.inside(method, |reader| {
                    self.operation(reader, Operation { method, path, item, own }, found)
                });
            };
            for (method, own) in item.members().filter(|(method, _)| METHODS.contains(&&**method)) {
                add(reader, &method, own);
            }
            for (method, own) in member(item, "additionalOperations").members() {
                reader.inside("additionalOperations", |reader| add(reader, &method, own));
            }
        }
    }

    fn operation(&mut self, reader: &mut Reader, operation: Operation<'a, '_>, found: &mut Definitions) {
        let Operation { method, path, own, .. } = operation;
        if own.kind() != Kind::Object && own.kind() != Kind::Null {
            return skip(reader, &format!("the operation is {}", own.type_name()), "Write an object.");
        }
        let parameters = self.parameters(reader, operation);
        let (route, other_routes) = match self.routes(operation, &parameters) {
            Ok(routes) => routes,
            Err(invalid) => return skip(reader, &invalid.message, "Correct the path or its server."),
        };
        let read_only = !may_write(&[member(own, "readOnly").as_bool()], Some(&route.method));
        let input = self.input(reader, operation, &parameters, &route, read_only);
        let input = self.requests.finish(reader, &input);
        let marks = input.as_ref().map(marks_of).unwrap_or_default();

        let place = found.tools.len();
        let first = *self.routes.entry(format!("{}?{marks}", route.without_names())).or_insert(place);
        if let Some(first) = found.tools.get(first) {
            let message = format!("no request tells this operation from {}", quoted(&first.name));
            let help =
                "The two are tried in the order listed. Give the first only cases, and no \"otherwise\".";
            warn(reader, "shared-route", message, help);
        }
        // FastAPI gives all the methods of one handler the same id.
        let is_free = |name: &String| !found.positions.contains_key(name.as_str());
        let name = text(own, "operationId").filter(is_free).unwrap_or_else(|| {
            let usual = name_for(method, path);
            let mut numbered = (2..100).chain(place + 100..).map(|number| format!("{usual}_{number}"));
            if is_free(&usual) { usual.clone() } else { numbered.find(is_free).unwrap_or_default() }
        });
        let summary =
            ["summary", "description"].into_iter().filter(|name| self.requests.has_room(member(own, name)));
        let summary: Vec<String> = summary.filter_map(|name| text(own, name)).collect();
        let definition = Definition {
            name,
            description: (!summary.is_empty()).then(|| summary.join("\n\n")),
            kind: Some(ToolKind::Http),
            route: Some(route),
            other_routes,
            marks,
            input,
            read_only,
            ..self.outcomes(reader, member(own, "responses"))
        };
        found.add(reader, definition);
    }
}

impl<'a> Direction<'a> {
    /// Whether `part` may be copied into one more tool. If so, that is counted.
    fn has_room(&mut self, part: Value<'_>) -> bool {
        self.room.checked_sub(part.source().len()).map(|left| self.room = left).is_some()
    }

    fn copy_or_reference(&mut self, schema: Value<'a>) -> Tree {
        if schema.kind() != Kind::Object || schema.is_empty() || self.has_room(schema) {
            self.normalizer.schema(schema)
        } else {
            self.normalizer.by_reference(schema, Role::Whole)
        }
    }

    fn finish(&mut self, reader: &mut Reader, schema: &Tree) -> Option<Schema> {
        self.normalizer.note_unresolved(reader);
        let schema = Schema::new(schema, Some(Arc::clone(&self.shared)));
        schema.map_err(|invalid| warn(reader, invalid.code, invalid.message, &invalid.help)).ok()
    }
}

/// `get_pets_by_id` for `get /pets/{id}`.
fn name_for(method: &str, path: &str) -> String {
    let path = path.replace('{', "/by/");
    let words = path.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(method.to_ascii_lowercase(), |name, word| name + "_" + word)
}
