//! OpenAPI 3: each operation is an http tool.

mod body_rules;
mod input;
mod merged;
mod responses;
mod servers;
mod styles;

use std::collections::HashMap;
use std::sync::Arc;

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
/// Schemas are copied into tools up to three times the document's size, plus this many bytes.
const SPARE_BYTES: usize = 1 << 20;

struct Api<'a> {
    document: Value<'a>,
    requests: Direction<'a>,
    responses: Direction<'a>,
    /// The place in the list of the first tool on each route.
    routes: HashMap<String, usize>,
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
    let field = if document.has("openapi") { "openapi" } else { "swagger" };
    let version = document.member(field);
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
    let requests = direction("readOnly");
    let responses = direction("writeOnly");
    let mut api = Api { document, requests, responses, routes: HashMap::new() };
    let known = found.tools.len();
    reader.inside("paths", |reader| {
        for (path, item) in document.member("paths").members().filter(|(path, _)| !path.starts_with("x-")) {
            reader.inside(&path, |reader| api.path(reader, &path, item, found));
        }
    });
    api.requests.share(reader, found.tools.len() - known);
    api.responses.share(reader, found.tools.len() - known);
}

/// Reserves memory for reading the document. A wasm's memory grows 64 KiB at a time, and once it is large V8 collects
/// garbage at nearly every step. One large allocation that is freed at once leaves that memory with the allocator.
fn grow_memory_for(document: Value<'_>) {
    const BYTES_PER_BYTE: usize = 16;
    const MOST_BYTES: usize = 512 << 20;
    let mut room = Vec::<u8>::new();
    _ = room.try_reserve_exact(document.source().len().saturating_mul(BYTES_PER_BYTE).min(MOST_BYTES));
    std::hint::black_box(room);
}

fn text(object: Value<'_>, name: &str) -> Option<String> {
    object.member(name).as_str().filter(|text| !text.trim().is_empty()).map(String::from)
}

fn warn(reader: &mut Reader, code: &'static str, message: String, help: &str) {
    reader.diagnostics.push(Diagnostic::new(Severity::Warning, code, reader.pointer(), message, help));
}

/// Warns of an operation that cannot be read. The rest of the document is still used.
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
            let Some(link) = value.member("$ref").as_str() else {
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
        let (name, media) =
            tests.iter().find_map(|test| owner.member("content").members().find(|(name, _)| test(name)))?;
        Some((name.into(), self.resolved(media).unwrap_or(Value::NULL)))
    }

    fn path(&mut self, reader: &mut Reader, path: &str, written: Value<'a>, found: &mut Definitions) {
        let target = self.resolved(written);
        if target.is_none() {
            let cause = format!("the $ref {} is not in this document", preview(written.member("$ref")));
            skip(reader, &cause, "Nothing is fetched. Bundle the definitions into one file.");
        }
        if let Some(target) = target.filter(|_| written.has("$ref")) {
            self.operations(reader, path, target, found);
        }
        self.operations(reader, path, written, found);
    }

    fn operations(&mut self, reader: &mut Reader, path: &str, item: Value<'a>, found: &mut Definitions) {
        let mut add = |reader: &mut Reader, method: &str, own| {
            reader.inside(method, |reader| {
                self.operation(reader, Operation { method, path, item, own }, found)
            });
        };
        for (method, own) in item.members() {
            if METHODS.contains(&&*method) {
                add(reader, &method, own);
            }
        }
        for (method, own) in item.member("additionalOperations").members() {
            reader.inside("additionalOperations", |reader| add(reader, &method, own));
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
        let read_only = !may_write(&[own.member("readOnly").as_bool()], Some(&route.method));
        let input = self.input(reader, operation, &parameters, &route, read_only);
        let input = self.requests.finish(reader, &input);
        let marks = input.as_ref().map(marks_of).unwrap_or_default();

        let place = found.tools.len();
        let first = *self.routes.entry(route.without_names() + "?" + &marks).or_insert(place);
        if let Some(first) = found.tools.get(first) {
            let message = format!("no request tells this operation from {}", quoted(&first.name));
            let help =
                "The two are tried in the order listed. Give the first only cases, and no \"otherwise\".";
            warn(reader, "shared-route", message, help);
        }
        // FastAPI gives all the methods of one handler the same id.
        let id = text(own, "operationId").filter(|id| !found.positions.contains_key(id));
        let name = id.unwrap_or_else(|| free_name(&name_for(method, path), found));
        let fields =
            ["summary", "description"].into_iter().filter(|field| self.requests.has_room(own.member(field)));
        let texts: Vec<String> = fields.filter_map(|field| text(own, field)).collect();
        let definition = Definition {
            name,
            description: (!texts.is_empty()).then(|| texts.join("\n\n")),
            kind: Some(ToolKind::Http),
            route: Some(route),
            other_routes,
            marks,
            input,
            read_only,
            ..self.outcomes(reader, own.member("responses"))
        };
        found.add(reader, definition);
    }
}

impl<'a> Direction<'a> {
    /// Whether there is room to copy `part` into one more tool. If there is, this takes that room.
    fn has_room(&mut self, part: Value<'_>) -> bool {
        self.has_room_for(part.source().len())
    }

    fn has_room_for(&mut self, bytes: usize) -> bool {
        let Some(left) = self.room.checked_sub(bytes) else { return false };
        self.room = left;
        true
    }

    fn copy_or_reference(&mut self, schema: Value<'a>) -> Tree {
        if schema.kind() != Kind::Object || schema.is_empty() || self.has_room(schema) {
            self.normalizer.schema(schema)
        } else {
            self.normalizer.by_reference(schema, Role::Whole)
        }
    }

    /// Fills the cell of shared components that the tools' schemas refer to.
    fn share(self, reader: &mut Reader, users: usize) {
        _ = self.shared.set(self.normalizer.into_components(reader, users));
    }

    fn finish(&mut self, reader: &mut Reader, schema: &Tree) -> Option<Schema> {
        self.normalizer.note_unresolved(reader);
        let schema = Schema::new(schema, Some(Arc::clone(&self.shared)));
        schema.map_err(|invalid| warn(reader, invalid.code, invalid.message, &invalid.help)).ok()
    }
}

/// `usual`, with a number after it if that is taken.
fn free_name(usual: &str, found: &Definitions) -> String {
    let mut name = usual.to_owned();
    let mut number = 1;
    while found.positions.contains_key(&name) {
        // Thousands of operations may want one name, and counting up from 2 for each would be quadratic. After 99 the
        // count jumps past every number in use.
        number += if number == 99 { found.tools.len() + 1 } else { 1 };
        name = format!("{usual}_{number}");
    }
    name
}

/// `get_pets_by_id` for `get /pets/{id}`.
fn name_for(method: &str, path: &str) -> String {
    let path = path.replace('{', "/by/");
    let words = path.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(method.to_ascii_lowercase(), |name, word| name + "_" + word)
}

#[cfg(test)]
mod tests {
    use super::name_for;

    #[test]
    fn an_operation_without_an_id_is_named_by_the_words_of_its_path() {
        assert_eq!(name_for("GET", "/pets/{id}.json"), "get_pets_by_id_json");
        assert_eq!(name_for("post", "/bücher//v2:cancel/"), "post_bücher_v2_cancel");
    }
}
