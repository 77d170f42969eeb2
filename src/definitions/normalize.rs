//! Rewrites the dialects of Gemini, BFCL, OpenAPI 3.0 and draft 4 as plain JSON Schema.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::note;
use crate::json_schema::Components;
use crate::read::Reader;
use crate::value::json::{Kind, Locator, Tree, Value};
use crate::value::url::decode;
use crate::value::wording::quoted;

const HOLD_SCHEMAS: &[&str] = &[
    "prefixItems",
    "additionalItems",
    "unevaluatedItems",
    "contains",
    "additionalProperties",
    "unevaluatedProperties",
    "propertyNames",
    "not",
    "if",
    "then",
    "else",
];
const HOLD_NAMED_SCHEMAS: &[&str] =
    &["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"];
const COUNTS: &[&str] = &["minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties"];

/// Each type, with its other spellings. Any other name, such as `any`, allows everything.
const TYPES: [(&str, &[&str]); 7] = [
    ("string", &["str"]),
    ("integer", &["int"]),
    ("number", &["float", "double"]),
    ("boolean", &["bool"]),
    ("array", &["list", "tuple"]),
    ("object", &["dict"]),
    ("null", &["none"]),
];

/// What a schema of an OpenAPI document is wanted as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Whole,
    /// Some of a tool's arguments, so it has to allow the others beside them.
    Fields,
    /// The same, where the request may leave them all out.
    OptionalFields,
}

pub(super) struct Normalizer<'a> {
    root: Value<'a>,
    locator: RefCell<Locator<'a>>,
    /// Whether `root` is an OpenAPI document. Its `$ref`s become names under `$defs`, so that each schema can stand
    /// alone. Any other root is a schema that does already.
    is_document: bool,
    /// `readOnly` in requests and `writeOnly` in responses: such a property is never required.
    absent_if: &'static str,
    /// By the target's place in the document and its role.
    numbers: FxHashMap<String, usize>,
    /// By number: the name under `$defs` and what it stands for.
    targets: Vec<(String, Value<'a>, Role)>,
    unresolved: Option<String>,
}

impl<'a> Normalizer<'a> {
    pub fn of(root: Value<'a>) -> Self {
        Self {
            root,
            locator: RefCell::new(Locator::new(root)),
            is_document: false,
            absent_if: "",
            numbers: FxHashMap::default(),
            targets: Vec::new(),
            unresolved: None,
        }
    }

    pub fn within(document: Value<'a>, absent_if: &'static str) -> Self {
        Self { is_document: true, absent_if, ..Self::of(document) }
    }

    /// What a `$ref` names, in time that does not grow with the number of components.
    pub fn follow(&self, link: &str) -> Option<Value<'a>> {
        let pointer = decode(link.strip_prefix('#')?);
        let Some((parent, _)) = pointer.rsplit_once('/').filter(|_| pointer.starts_with('/')) else {
            return pointer.is_empty().then_some(self.root);
        };
        let mut locator = self.locator.borrow_mut();
        // A pointer that leads nowhere ends where its parent does.
        Some(locator.nearest(&pointer).1).filter(|found| found.span() != locator.nearest(parent).1.span())
    }

    pub fn schema(&mut self, value: Value<'a>) -> Tree {
        self.schema_as(value, Role::Whole)
    }

    pub fn schema_as(&mut self, value: Value<'a>, role: Role) -> Tree {
        match value.kind() {
            Kind::Object => {}
            Kind::List => return Tree::List(value.items().map(|item| self.schema_as(item, role)).collect()),
            Kind::False => return value.into(),
            _ => return Tree::Verbatim("true".to_owned()),
        }
        let has = |names: &[&str]| names.iter().any(|name| value.get(name).is_some());
        let is_nullable = is_set(value, "nullable");
        let needs_wrapping =
            is_nullable && has(&["$ref", "allOf", "anyOf", "oneOf"]) && !has(&["$defs", "definitions"]);
        let mut members = Vec::new();
        for (key, inner) in value.members() {
            let key = match &*key {
                "any_of" => "anyOf",
                // A discriminator picks one branch even where several fit.
                "oneOf" if (has(&["discriminator"]) || role != Role::Whole) && !has(&["anyOf"]) => "anyOf",
                key => key,
            };
            let rewritten = match key {
                _ if inner.kind() == Kind::Null && !matches!(key, "const" | "default") => None,
                "$ref" => inner.as_str().map(|link| self.reference(&link, role)),
                "allOf" | "anyOf" | "oneOf" => Some(self.schema_as(inner, role)),
                "required" | "minProperties" if role == Role::OptionalFields => None,
                "additionalProperties" if role != Role::Whole && inner.kind() == Kind::False => None,
                "unevaluatedProperties" | "maxProperties" | "propertyNames" if role != Role::Whole => None,
                _ => self.keyword(value, key, inner, is_nullable && !needs_wrapping),
            };
            members.extend(rewritten.map(|tree| (key.to_owned(), tree)));
        }
        if !needs_wrapping {
            return Tree::Object(members);
        }
        let choices = vec![Tree::Object(members), Tree::Verbatim(r#"{"type":"null"}"#.to_owned())];
        Tree::Object(vec![("anyOf".to_owned(), Tree::List(choices))])
    }

    /// What becomes of one keyword of `schema`. Nothing drops it.
    fn keyword(&mut self, schema: Value<'a>, key: &str, value: Value<'a>, add_null: bool) -> Option<Tree> {
        Some(match key {
            "nullable" => return None,
            "$id" | "$defs" | "definitions" | "discriminator" if self.is_document => return None,
            "type" => types(value, add_null)?,
            "enum" if choices_of_items(schema).is_some() => return None,
            "items" => {
                let mut items = self.schema(value);
                if let (Tree::Object(members), Some(listed)) = (&mut items, choices_of_items(schema)) {
                    members.extend(value.get("enum").is_none().then(|| ("enum".to_owned(), listed.into())));
                }
                items
            }
            "enum" => choices(schema, value, add_null)?,
            "required" if value.kind() != Kind::List => return None,
            "required" => Tree::List(self.required(schema).into_iter().map(Tree::from).collect()),
            "minimum" if is_set(schema, "exclusiveMinimum") => return None,
            "maximum" if is_set(schema, "exclusiveMaximum") => return None,
            "exclusiveMinimum" | "exclusiveMaximum" if value.as_bool().is_some() => {
                let bound = if key == "exclusiveMinimum" { "minimum" } else { "maximum" };
                schema.get(bound).filter(|_| value.kind() == Kind::True)?.into()
            }
            _ if COUNTS.contains(&key) => unquoted_number(value),
            _ if HOLD_SCHEMAS.contains(&key) => self.schema(value),
            _ if HOLD_NAMED_SCHEMAS.contains(&key) => {
                Tree::Object(value.members().map(|(name, inner)| (name.into(), self.schema(inner))).collect())
            }
            _ => value.into(),
        })
    }

    /// The names that `schema` requires in this direction.
    pub fn required(&self, schema: Value<'a>) -> Vec<Value<'a>> {
        let is_absent = |name: Value<'_>| {
            let property = schema.get("properties").filter(|_| self.is_document)?.get(&name.as_str()?)?;
            let target = property.get("$ref").and_then(|link| self.follow(&link.as_str()?));
            Some(is_set(property, self.absent_if) || is_set(target?, self.absent_if))
        };
        let names = schema.get("required").unwrap_or(Value::NULL).items();
        names.filter(|&name| name.kind() == Kind::String && is_absent(name) != Some(true)).collect()
    }

    fn reference(&mut self, link: &str, role: Role) -> Tree {
        match self.follow(link) {
            Some(target) if self.is_document => return self.link_to(target, role, link),
            Some(_) => {}
            None => _ = self.unresolved.get_or_insert_with(|| link.to_owned()),
        }
        Tree::string(link)
    }

    /// A schema that only refers to `target`, which becomes a component.
    pub fn by_reference(&mut self, target: Value<'a>, role: Role) -> Tree {
        Tree::Object(vec![("$ref".to_owned(), self.link_to(target, role, ""))])
    }

    /// `written` is the document's own link, from which the component takes its name if it can.
    fn link_to(&mut self, target: Value<'a>, role: Role, written: &str) -> Tree {
        let place = format!("{}:{}", target.span().start, role as usize);
        let number = *self.numbers.entry(place).or_insert(self.targets.len());
        if number == self.targets.len() {
            let is_plain =
                |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
            // No component's name has a colon.
            let name = written
                .strip_prefix("#/components/schemas/")
                .filter(is_plain)
                .filter(|_| role == Role::Whole);
            self.targets.push((name.map_or_else(|| format!("part:{number}"), String::from), target, role));
        }
        Tree::string(&format!("#/$defs/{}", self.targets.get(number).map_or("", |target| &target.0)))
    }

    pub fn note_unresolved(&mut self, reader: &mut Reader) {
        self.unresolved.take().into_iter().for_each(|link| note_unresolved(reader, &link));
    }

    /// Everything that the schemas so far refer to, directly or not.
    pub fn into_components(mut self, reader: &mut Reader, users: usize) -> Components {
        let mut components = Components::used_by(users);
        while let Some((name, target, role)) = self.targets.get(components.len()).cloned() {
            components.push(name, &self.schema_as(target, role));
        }
        reader.inside("components", |reader| self.note_unresolved(reader));
        components
    }
}

pub(super) fn note_unresolved(reader: &mut Reader, link: &str) {
    let message = format!(
        "the $ref {} does not point into this document, so what it describes is not checked",
        quoted(link)
    );
    note(reader, "unresolved-ref", message, "Nothing is fetched. Bundle the definitions into one file.");
}

pub(super) fn is_set(object: Value<'_>, flag: &str) -> bool {
    object.get(flag).is_some_and(|value| value.kind() == Kind::True)
}

fn type_name(written: Value<'_>) -> Option<&'static str> {
    let written = written.as_str()?.to_ascii_lowercase();
    TYPES.iter().find(|(name, others)| *name == written || others.contains(&&*written)).map(|row| row.0)
}

fn types(value: Value<'_>, add_null: bool) -> Option<Tree> {
    let mut names = Vec::new();
    for written in value.items().chain((value.kind() != Kind::List).then_some(value)) {
        names.push(type_name(written)?);
    }
    names.extend((add_null && !names.contains(&"null")).then_some("null"));
    match names.as_slice() {
        [] => None,
        [only] => Some(Tree::string(only)),
        _ => Some(Tree::List(names.into_iter().map(Tree::string).collect())),
    }
}

/// Written by hand, a list's schema often has the choices that are meant for its items. No value would fit that.
fn choices_of_items(schema: Value<'_>) -> Option<Value<'_>> {
    let is_list = schema.get("type").and_then(type_name) == Some("array");
    let listed = schema.get("enum").filter(|listed| is_list && listed.items().next().is_some())?;
    listed.items().all(|item| item.kind() != Kind::List).then_some(listed)
}

/// Gemini writes the choices of a number as text.
fn choices(schema: Value<'_>, list: Value<'_>, add_null: bool) -> Option<Tree> {
    list.items().next()?;
    let is_number = matches!(schema.get("type").and_then(type_name), Some("integer" | "number"));
    let items = list.items().map(|item| if is_number { unquoted_number(item) } else { item.into() });
    let lacks_null = add_null && list.items().all(|item| item.kind() != Kind::Null);
    Some(Tree::List(items.chain(lacks_null.then(|| Value::NULL.into())).collect()))
}

fn unquoted_number(value: Value<'_>) -> Tree {
    value.as_str().and_then(|text| Tree::number(&text)).unwrap_or_else(|| value.into())
}
