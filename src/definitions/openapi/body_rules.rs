//! What an operation asks of a request's body alone. The merged input schema cannot say this, because it also holds
//! the query and the path.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::styles::Keywords;
use super::{Api, text};
use crate::definitions::normalize::{Role, object};
use crate::http::is_json;
use crate::http::keywords::{APART, BODIES, BODY_REQUIRED};
use crate::value::json::{Kind, Tree, Value};

/// How many schemas of one body are read for its rules.
const MOST_PARTS: usize = 256;

/// The schemas that make up one body's schema.
struct Parts<'a> {
    list: Vec<Value<'a>>,
    /// False if some could not be read, so that the body may have fields of which nothing is known.
    is_complete: bool,
}

fn anything() -> Tree {
    Tree::Verbatim("true".to_owned())
}

impl<'a> Api<'a> {
    /// The keywords [`BODIES`] and [`BODY_REQUIRED`]. `merged_type` is the media type whose fields became arguments.
    /// `parameters` names the query and path parameters, which hide body fields of the same names.
    pub(super) fn body_rules(
        &mut self,
        body: Value<'a>,
        merged_type: Option<&str>,
        parameters: &[String],
    ) -> Keywords {
        let content = body.member("content");
        let schema_of = |media| self.resolved(media).unwrap_or(Value::NULL).member("schema");
        let schemas: Vec<_> = content.members().map(|(name, media)| (name, schema_of(media))).collect();
        let merged = merged_type.map(|name| schema_of(content.member(name)));
        let mut bodies = Vec::new();
        for (name, schema) in schemas {
            let is_apart = merged
                .is_some_and(|merged| merged.span() != schema.span() && merged.compact() != schema.compact());
            let mut rules = if is_apart && is_json(&name) && schema.kind() == Kind::Object {
                vec![("allOf".to_owned(), Tree::List(vec![self.whole(schema)]))]
            } else {
                // A form's field is given the type of the parameter that hides it, so it may not fit its own schema.
                self.field_rules(schema, if is_json(&name) { parameters } else { &[] })
            };
            rules.extend(is_apart.then(|| (APART.to_owned(), anything())));
            bodies.push((name.into(), Tree::Object(rules)));
        }
        let mut keywords = Vec::new();
        if !bodies.is_empty() {
            keywords.push((BODIES.to_owned(), Tree::Object(bodies)));
            keywords.extend(body.is_set("required").then(|| (BODY_REQUIRED.to_owned(), anything())));
        }
        keywords
    }

    fn whole(&mut self, schema: Value<'a>) -> Tree {
        self.requests.normalizer.by_reference(schema, Role::Whole)
    }

    /// Which fields an object body has, needs and forbids. The merged schema checks their values, except for
    /// those of the `hidden` fields.
    fn field_rules(&mut self, schema: Value<'a>, hidden: &[String]) -> Keywords {
        let without_choices = self.parts(schema, &["allOf"]);
        let certain = without_choices.list.clone();
        // The validator fails a call at a `$ref` that leads nowhere, and names that `$ref`.
        let mut links = certain.iter().filter_map(|&part| text(part, "$ref"));
        if let Some(link) = links.find(|link| self.follow(link).is_none()) {
            return vec![("$ref".to_owned(), Tree::string(&link))];
        }
        if !self.may_be(schema, "object") {
            return Vec::new();
        }
        let has_choices = certain.iter().any(|part| part.has_any(&["anyOf", "oneOf"]));
        let possible =
            if has_choices { self.parts(schema, &["allOf", "anyOf", "oneOf"]) } else { without_choices };
        let mut rules = Vec::new();
        let mut add = |keyword: &str, value| rules.push((keyword.to_owned(), value));

        let may_be_other = possible.list.iter().filter_map(|part| part.get("type")).any(|stated| {
            let others = ["array", "string", "number", "integer", "boolean", "null"];
            others.iter().any(|name| stated.is_string(name) || stated.lists(name))
        });
        if !may_be_other && !possible.list.iter().any(|part| part.is_set("nullable")) {
            add("type", Tree::string("object"));
        }
        let mut lists_every_field = possible.is_complete;
        for keyword in ["properties", "patternProperties"] {
            let maps = possible.list.iter().map(|part| part.member(keyword));
            let names: IndexSet<_> = maps.flat_map(Value::members).map(|(name, _)| name).collect();
            let members: Vec<_> = names.into_iter().map(|name| (name.into(), anything())).collect();
            let bytes = members.iter().map(|(name, _): &(String, _)| name.len()).sum();
            if !self.requests.has_room_for(bytes) {
                lists_every_field = false;
            } else if !members.is_empty() {
                add(keyword, Tree::Object(members));
            }
        }
        let required = certain.iter().flat_map(|&part| self.requests.normalizer.required(part));
        let required: IndexSet<_> = required.map(Value::source).collect();
        if !required.is_empty() && self.requests.has_room_for(required.iter().map(|name| name.len()).sum()) {
            add("required", Tree::List(required.iter().map(|&name| Tree::Verbatim(name.into())).collect()));
        }
        let others = |part: &Value<'a>| part.first_of(&["additionalProperties", "unevaluatedProperties"]);
        if possible.list.iter().filter_map(others).any(|others| others.kind() != Kind::False) {
            add("additionalProperties", anything());
        } else if lists_every_field && certain.iter().any(|part| others(part).is_some()) {
            add("additionalProperties", Tree::Verbatim("false".to_owned()));
        }
        let mut conditions = Vec::new();
        for branches in certain.iter().filter_map(|part| part.first_of(&["anyOf", "oneOf"])) {
            conditions
                .push(object("anyOf", Tree::List(branches.items().map(|one| self.whole(one)).collect())));
        }
        for part in &certain {
            for name in hidden {
                if let Some(field) = part.member("properties").get(name) {
                    conditions.push(object("properties", object(name, self.whole(field))));
                }
            }
        }
        if !conditions.is_empty() {
            add("allOf", Tree::List(conditions));
        }
        rules
    }

    /// `schema`, and the schemas that it leads to through `$ref` and through the lists that `keywords` name.
    fn parts(&self, schema: Value<'a>, keywords: &[&str]) -> Parts<'a> {
        let mut parts = Parts { list: Vec::new(), is_complete: true };
        let mut pending = vec![schema];
        let mut seen = FxHashSet::default();
        while let Some(part) = pending.pop() {
            if !seen.insert(part.span()) {
                continue;
            }
            if parts.list.len() == MOST_PARTS {
                parts.is_complete = false;
                break;
            }
            parts.list.push(part);
            // These keywords may describe fields too, but are not read.
            parts.is_complete &= !part.has_any(&["if", "dependentSchemas", "$dynamicRef"]);
            pending.extend(keywords.iter().flat_map(|keyword| part.list(keyword).into_iter().rev()));
            if let Some(link) = text(part, "$ref") {
                let target = self.follow(&link);
                parts.is_complete &= target.is_some();
                pending.extend(target);
            }
        }
        parts
    }
}
