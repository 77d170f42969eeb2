//! An operation's body, query and path as one schema, merged as the engine merges a request.

use super::{Api, json_schema, member, schema_for, text};
use crate::definitions::normalize::is_set;
use crate::json_schema::SEPARATOR;
use crate::read::Reader;
use crate::value::json::{Kind, Tree, Value};

/// How many schemas of one body are merged.
const MAX_BODY_PARTS: usize = 256;

#[derive(Default)]
struct Merged {
    properties: Vec<(String, Tree)>,
    required: Vec<String>,
    /// The body's `anyOf` and `oneOf`, which cannot be merged.
    choices: Vec<Tree>,
    /// Whether there are more arguments than the properties name.
    is_open: bool,
}

impl Merged {
    /// A later one replaces an earlier one of its name.
    fn add(&mut self, name: &str, schema: Tree) {
        match self.properties.iter_mut().find(|property| property.0 == name) {
            Some(property) => property.1 = schema,
            None => self.properties.push((name.to_owned(), schema)),
        }
    }

    fn require(&mut self, name: &str, is_required: bool) {
        self.required.retain(|known| known != name);
        self.required.extend(is_required.then(|| name.to_owned()));
    }

    fn into_schema(self) -> Tree {
        let required: Vec<Tree> = self.required.iter().map(|name| Tree::string(name)).collect();
        let members = [
            ("type", Some(Tree::string("object"))),
            ("properties", Some(Tree::Object(self.properties))),
            ("required", (!required.is_empty()).then_some(Tree::List(required))),
            ("allOf", (!self.choices.is_empty()).then_some(Tree::List(self.choices))),
            ("additionalProperties", self.is_open.then(|| Tree::Verbatim("true".to_owned()))),
        ];
        Tree::Object(
            members.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect(),
        )
    }
}

impl<'a> Api<'a> {
    pub(super) fn input(&mut self, reader: &mut Reader, item: Value<'a>, operation: Value<'a>) -> Tree {
        let mut merged = Merged::default();
        match self.resolved_or_noted(reader, member(operation, "requestBody")) {
            Some(body) => self.body(reader, body, &mut merged),
            None => merged.is_open = true,
        }
        let mut parameters = Vec::new();
        for written in member(item, "parameters").items().chain(member(operation, "parameters").items()) {
            let parameter = self.resolved_or_noted(reader, written);
            merged.is_open |= parameter.is_none();
            parameters.extend(parameter);
        }
        for place in ["query", "path"] {
            for &parameter in parameters.iter().filter(|&&parameter| member(parameter, "in").is_string(place))
            {
                self.parameter(parameter, place == "path", &mut merged);
            }
        }
        merged.into_schema()
    }

    fn body(&mut self, reader: &mut Reader, body: Value<'a>, merged: &mut Merged) {
        let schema = schema_for(body, &["json", "form", "*/*"]);
        merged.is_open |= schema.is_none() && body.kind() != Kind::Null;
        let (mut parts, mut next) = (Vec::from_iter(schema), 0);
        let mut may_be_object = schema.is_some();
        while let Some(&written) = parts.get(next).filter(|_| next < MAX_BODY_PARTS) {
            next += 1;
            let Some(part) = self.resolved_or_noted(reader, written) else {
                merged.is_open = true;
                continue;
            };
            parts.extend(member(part, "allOf").items());
            let normalizer = &mut self.requests.normalizer;
            for (name, property) in member(part, "properties").members() {
                merged.add(&name, normalizer.schema(property));
            }
            // A request may leave out an optional body, and all that the body requires with it.
            for name in normalizer.required(part).into_iter().filter_map(Value::as_str) {
                merged.require(&name, is_set(body, "required"));
            }
            for choices in ["anyOf", "oneOf"].into_iter().filter_map(|name| part.get(name)) {
                let branches = choices.items().map(|branch| self.branch(branch, is_set(body, "required")));
                merged.choices.push(Tree::Object(vec![("anyOf".to_owned(), Tree::List(branches.collect()))]));
            }
            let extra = part.get("additionalProperties").or(part.get("patternProperties"));
            merged.is_open |= extra.is_some_and(|extra| extra.kind() != Kind::False);
            may_be_object &= text(part, "type").is_none_or(|name| name == "object");
        }
        merged.is_open |= next < parts.len()
            || (may_be_object && merged.properties.is_empty() && merged.choices.is_empty());
    }

    /// One form of the body. It has to allow the query and path values beside its own fields.
    fn branch(&mut self, written: Value<'a>, is_body_required: bool) -> Tree {
        let schema = self.resolved(written).unwrap_or(written);
        let mut tree = self.requests.normalizer.schema(schema);
        if let Tree::Object(members) = &mut tree {
            members.retain(|(keyword, _)| match &**keyword {
                "required" => is_body_required,
                "additionalProperties" => member(schema, keyword).kind() != Kind::False,
                _ => true,
            });
        }
        tree
    }

    fn parameter(&mut self, parameter: Value<'a>, is_in_path: bool, merged: &mut Merged) {
        let Some(name) = text(parameter, "name") else { return };
        let schema = parameter.get("schema").or(json_schema(parameter)).unwrap_or(Value::EMPTY_OBJECT);
        let target = self.resolved(schema).unwrap_or(schema);
        let style = text(parameter, "style").unwrap_or_default();
        let is_exploded = member(parameter, "explode").as_bool().unwrap_or(matches!(&*style, "" | "form"));
        let is_spread =
            !is_in_path && parameter.get("schema").is_some() && (is_exploded || style == "deepObject");
        if is_spread && member(target, "type").is_string("object") {
            merged.is_open = true;
            for (key, property) in member(target, "properties").members() {
                let key = if style == "deepObject" { format!("{name}[{key}]") } else { key.into() };
                merged.add(&key, self.requests.normalizer.schema(property));
            }
            return;
        }
        let mut property = self.requests.normalizer.schema(schema);
        if let Tree::Object(members) = &mut property {
            let description = text(parameter, "description").filter(|_| schema.get("description").is_none());
            members.extend(description.map(|text| ("description".to_owned(), Tree::string(&text))));
            let separator = match &*style {
                "spaceDelimited" => " ",
                "pipeDelimited" => "|",
                _ => ",",
            };
            let is_joined = member(target, "type").is_string("array") && (is_in_path || !is_exploded);
            members.extend(is_joined.then(|| (SEPARATOR.to_owned(), Tree::string(separator))));
        }
        merged.add(&name, property);
        merged.require(&name, is_in_path || is_set(parameter, "required"));
    }
}
