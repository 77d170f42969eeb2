//! Rewrites the dialects of Gemini, BFCL, OpenAPI 3.0 and draft 4 as plain JSON Schema.

use std::cell::RefCell;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::note;
use crate::http::keywords::XML_NAME;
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

/// How a schema of an OpenAPI document is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Whole,
    /// The schema describes only some of a tool's arguments, so it must allow other members.
    Fields,
    /// Like `Fields`, and the request may leave all of those arguments out.
    OptionalFields,
}

pub(super) struct Normalizer<'a> {
    root: Value<'a>,
    locator: RefCell<Locator<'a>>,
    /// What each `$ref` led to. Many operations share a component, and each follows its `$ref`s several times.
    followed: RefCell<FxHashMap<String, Option<Value<'a>>>>,
    /// Whether `root` is an OpenAPI document. If so, its `$ref`s are rewritten to names under `$defs`, so that each
    /// schema can stand alone. Otherwise `root` is a schema that already stands alone.
    is_document: bool,
    /// `readOnly` in requests and `writeOnly` in responses: such a property is never required.
    absent_if: &'static str,
    /// Each component's name under `$defs` and what it stands for, by the target's offset in the document and its role.
    targets: IndexMap<(usize, usize), (String, Value<'a>, Role)>,
    unresolved: Option<String>,
}

impl<'a> Normalizer<'a> {
    pub fn of(root: Value<'a>) -> Self {
        Self {
            root,
            locator: RefCell::new(Locator::new(root)),
            followed: RefCell::default(),
            is_document: false,
            absent_if: "",
            targets: IndexMap::new(),
            unresolved: None,
        }
    }

    pub fn within(document: Value<'a>, absent_if: &'static str) -> Self {
        Self { is_document: true, absent_if, ..Self::of(document) }
    }

    /// What a `$ref` names, in time that does not grow with the number of components.
    pub fn follow(&self, link: &str) -> Option<Value<'a>> {
        if let Some(&target) = self.followed.borrow().get(link) {
            return target;
        }
        let target = self.locate(link);
        self.followed.borrow_mut().insert(link.to_owned(), target);
        target
    }

    fn locate(&self, link: &str) -> Option<Value<'a>> {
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

        let is_nullable = value.is_set("nullable");
        let needs_wrapping = is_nullable
            && value.has_any(&["$ref", "allOf", "anyOf", "oneOf"])
            && !value.has_any(&["$defs", "definitions"]);
        let mut members = Vec::new();
        for (key, inner) in value.members() {
            let key = match &*key {
                "any_of" => "anyOf",
                // A discriminator picks one branch even where several fit.
                "oneOf" if (value.has("discriminator") || role != Role::Whole) && !value.has("anyOf") => {
                    "anyOf"
                }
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
            if let Some(tree) = rewritten {
                members.push((key.to_owned(), tree));
            }
        }
        if !needs_wrapping {
            return Tree::Object(members);
        }
        either(Tree::Object(members), r#"{"type":"null"}"#)
    }

    /// Rewrites one keyword of `schema`. `None` drops the keyword.
    fn keyword(&mut self, schema: Value<'a>, key: &str, value: Value<'a>, add_null: bool) -> Option<Tree> {
        Some(match key {
            "nullable" => return None,
            "$id" | "$defs" | "definitions" | "discriminator" if self.is_document => return None,
            "type" => types(value, add_null)?,
            "enum" if choices_of_items(schema).is_some() => return None,
            "items" => {
                let mut items = self.schema(value);
                if let (Tree::Object(members), Some(listed)) = (&mut items, choices_of_items(schema))
                    && !value.has("enum")
                {
                    members.push(("enum".to_owned(), listed.into()));
                }
                items
            }
            "enum" => choices(schema, value, add_null)?,
            "required" if value.kind() != Kind::List => return None,
            "required" => Tree::List(self.required(schema).into_iter().map(Tree::from).collect()),
            "minimum" if schema.is_set("exclusiveMinimum") => return None,
            "maximum" if schema.is_set("exclusiveMaximum") => return None,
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
        let is_sent =
            |name: &str| !self.is_document || !self.is_absent(schema.member("properties").member(name));
        schema
            .member("required")
            .items()
            .filter(|name| name.as_str().is_some_and(|name| is_sent(&name)))
            .collect()
    }

    fn is_absent(&self, property: Value<'a>) -> bool {
        let target = property.member("$ref").as_str().and_then(|link| self.follow(&link));
        property.is_set(self.absent_if) || target.is_some_and(|target| target.is_set(self.absent_if))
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
        object("$ref", self.link_to(target, role, ""))
    }

    /// `written` is the document's own link, from which the component takes its name if it can.
    fn link_to(&mut self, target: Value<'a>, role: Role, written: &str) -> Tree {
        let number = self.targets.len();
        let (name, ..) = self.targets.entry((target.span().start, role as usize)).or_insert_with(|| {
            let is_plain =
                |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
            // A generated name has a colon, so it cannot clash with the name of a component.
            let name = written
                .strip_prefix("#/components/schemas/")
                .filter(is_plain)
                .filter(|_| role == Role::Whole);
            (name.map_or_else(|| format!("part:{number}"), String::from), target, role)
        });
        Tree::string(&format!("#/$defs/{name}"))
    }

    pub fn note_unresolved(&mut self, reader: &mut Reader) {
        if let Some(link) = self.unresolved.take() {
            note_unresolved(reader, &link);
        }
    }

    /// Everything that the schemas so far refer to, directly or not.
    pub fn into_components(mut self, reader: &mut Reader, users: usize) -> Components {
        let mut components = Components::used_by(users);
        // From OpenAPI 3.2 on, an XML element is named after its component, and no longer after its property.
        let version = self.root.member("openapi").source().trim_start_matches('"');
        let names_elements = version >= "3.2" && self.root.source().contains("xml\"");
        while let Some((name, target, role)) =
            self.targets.get_index(components.len()).map(|(_, target)| target.clone())
        {
            let mut schema = self.schema_as(target, role);
            if let Tree::Object(members) = &mut schema
                && names_elements
                && !name.contains(':')
            {
                members.push((XML_NAME.to_owned(), Tree::string(&name)));
            }
            components.push(name, &schema);
        }
        reader.inside("components", |reader| self.note_unresolved(reader));
        components
    }
}

pub(super) fn object(name: &str, value: Tree) -> Tree {
    Tree::Object(vec![(name.to_owned(), value)])
}

/// A schema that allows what `schema` does, and what `other`, which is JSON, does.
pub(super) fn either(schema: Tree, other: &str) -> Tree {
    object("anyOf", Tree::List(vec![schema, Tree::Verbatim(other.to_owned())]))
}

pub(super) fn note_unresolved(reader: &mut Reader, link: &str) {
    let message = format!(
        "the $ref {} does not point into this document, so what it describes cannot be checked",
        quoted(link)
    );
    note(reader, "unresolved-ref", message, "Nothing is fetched. Bundle the definitions into one file.");
}

fn type_name(written: Value<'_>) -> Option<&'static str> {
    let written = written.as_str()?.to_ascii_lowercase();
    TYPES.iter().find(|(name, others)| *name == written || others.contains(&&*written)).map(|row| row.0)
}

fn types(value: Value<'_>, mut add_null: bool) -> Option<Tree> {
    let mut names = Vec::new();
    let listed = if value.kind() == Kind::List { value.items().collect() } else { vec![value] };
    for written in listed {
        let name = type_name(written)?;
        add_null &= name != "null";
        names.push(Tree::string(name));
    }
    if add_null {
        names.push(Tree::string("null"));
    }
    if names.len() > 1 { Some(Tree::List(names)) } else { names.pop() }
}

/// The `enum` of a list's schema, if it is clearly meant for the list's items. Schemas that are written by hand often
/// have this mistake, and no list would fit them.
fn choices_of_items(schema: Value<'_>) -> Option<Value<'_>> {
    if type_name(schema.member("type"))? != "array" {
        return None;
    }
    let listed = schema.list("enum");
    (!listed.is_empty() && listed.iter().all(|item| item.kind() != Kind::List)).then(|| schema.member("enum"))
}

/// Gemini writes the choices of a number as text.
fn choices(schema: Value<'_>, list: Value<'_>, mut add_null: bool) -> Option<Tree> {
    let is_number = matches!(type_name(schema.member("type")), Some("integer" | "number"));
    let mut items = Vec::new();
    for item in list.items() {
        add_null &= item.kind() != Kind::Null;
        items.push(if is_number { unquoted_number(item) } else { item.into() });
    }
    if items.is_empty() {
        return None;
    }
    if add_null {
        items.push(Value::NULL.into());
    }
    Some(Tree::List(items))
}

fn unquoted_number(value: Value<'_>) -> Tree {
    value.as_str().and_then(|text| Tree::number(&text)).unwrap_or_else(|| value.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::json;

    #[test]
    fn each_dialect_becomes_plain_json_schema() {
        for (written, plain) in [
            (r#"{"type":"DICT","maxItems":"3"}"#, r#"{"type":"object","maxItems":3}"#),
            (r#"{"type":"any"}"#, "{}"),
            (
                r#"{"type":"int","enum":["1"],"nullable":true}"#,
                r#"{"type":["integer","null"],"enum":[1,null]}"#,
            ),
            (r#"{"allOf":[{}],"nullable":true}"#, r#"{"anyOf":[{"allOf":[{}]},{"type":"null"}]}"#),
            (r#"{"minimum":1,"exclusiveMinimum":true}"#, r#"{"exclusiveMinimum":1}"#),
            (r#"{"type":"array","items":{},"enum":["a"]}"#, r#"{"type":"array","items":{"enum":["a"]}}"#),
            (
                r#"{"properties":{"nullable":{"type":"str"}}}"#,
                r#"{"properties":{"nullable":{"type":"string"}}}"#,
            ),
        ] {
            let schema = json(written);
            assert_eq!(Normalizer::of(schema.root()).schema(schema.root()).compact(), plain);
        }
    }
}
