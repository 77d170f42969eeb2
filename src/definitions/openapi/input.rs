//! An operation's body, query and path as one schema, merged as the engine merges a request.

use rustc_hash::FxHashMap;

use super::styles::{Keywords, Sent};
use super::{Api, Operation, member, text};
use crate::definitions::normalize::{Role, is_set, note_unresolved};
use crate::format::Route;
use crate::http::keywords::{self, BODY, BRACKETS, JSON, STYLE};
use crate::http::{has_body, is_json, is_json_sequence};
use crate::read::Reader;
use crate::value::json::{Kind, Tree, Value};
use crate::value::url::form_fields;

/// How many schemas of one body are merged. The rest are referred to.
const MAX_BODY_PARTS: usize = 256;

/// An operation's parameters, with those of its path that it does not replace.
pub(super) struct Parameters<'a> {
    pub list: Vec<Value<'a>>,
    /// Whether some could not be read.
    is_partial: bool,
}

struct Argument<'a> {
    name: String,
    /// All of them hold. With none, it is only required.
    schemas: Vec<Tree>,
    /// The first of them in the document.
    written: Value<'a>,
    keywords: Keywords,
    is_required: bool,
    is_in_query: bool,
}

#[derive(Default)]
struct Merged<'a> {
    arguments: Vec<Argument<'a>>,
    places: FxHashMap<String, usize>,
    /// What cannot be merged, such as the body's `anyOf`.
    conditions: Vec<Tree>,
    /// Whether there are more arguments than are named.
    is_open: bool,
    /// Whether what is added now goes in the query.
    is_in_query: bool,
    keywords: Vec<(&'static str, Tree)>,
}

fn object(name: &str, value: Tree) -> Tree {
    Tree::Object(vec![(name.to_owned(), value)])
}

fn is_form(media_type: &str) -> bool {
    media_type.contains("form")
}

impl<'a> Merged<'a> {
    fn change(&mut self, name: &str, change: &mut dyn FnMut(&mut Argument<'a>)) {
        let place = *self.places.entry(name.to_owned()).or_insert(self.arguments.len());
        if place == self.arguments.len() {
            self.arguments.push(Argument {
                name: name.to_owned(),
                schemas: Vec::new(),
                written: Value::NULL,
                keywords: Vec::new(),
                is_required: false,
                is_in_query: false,
            });
        }
        if let Some(argument) = self.arguments.get_mut(place) {
            argument.is_in_query |= self.is_in_query;
            change(argument);
        }
    }

    /// A parameter takes the place of a field of its name.
    fn replace(&mut self, name: &str, schema: Tree, keywords: Keywords, is_required: bool) {
        let mut parts = (vec![schema], keywords);
        self.change(name, &mut |argument| {
            (argument.schemas, argument.keywords) = std::mem::take(&mut parts);
            argument.is_required = is_required;
        });
    }

    fn names(&self, test: fn(&Argument<'a>) -> bool) -> Vec<Tree> {
        self.arguments
            .iter()
            .filter(|argument| test(argument))
            .map(|argument| Tree::string(&argument.name))
            .collect()
    }

    fn into_schema(self) -> Tree {
        let required = self.names(|argument| argument.is_required);
        let mut members = vec![
            ("type", Tree::string("object")),
            (
                "properties",
                Tree::Object(self.arguments.into_iter().filter_map(Argument::into_property).collect()),
            ),
            ("required", Tree::List(required)),
            ("allOf", Tree::List(self.conditions)),
        ];
        members.extend(self.is_open.then(|| ("additionalProperties", Tree::Verbatim("true".to_owned()))));
        members.extend(self.keywords);
        members.retain(|(_, value)| !matches!(value, Tree::List(items) if items.is_empty()));
        Tree::Object(members.into_iter().map(|(name, value)| (name.to_owned(), value)).collect())
    }
}

impl Argument<'_> {
    fn into_property(mut self) -> Option<(String, Tree)> {
        let mut schema = match self.schemas.len() {
            0 if self.keywords.is_empty() => return None,
            0 => Tree::Object(Vec::new()),
            1 => self.schemas.pop()?,
            _ => object("allOf", Tree::List(self.schemas)),
        };
        if let Tree::Object(members) = &mut schema {
            members.extend(self.keywords.iter().map(|(name, text)| ((*name).to_owned(), Tree::string(text))));
        }
        Some((self.name, schema))
    }
}

impl<'a> Api<'a> {
    pub(super) fn parameters(&self, reader: &mut Reader, operation: Operation<'a, '_>) -> Parameters<'a> {
        let mut found = Parameters { list: Vec::new(), is_partial: false };
        let mut places = FxHashMap::<String, usize>::default();
        for written in
            member(operation.item, "parameters").items().chain(member(operation.own, "parameters").items())
        {
            let Some(parameter) = self.resolved_or_noted(reader, written) else {
                found.is_partial = true;
                continue;
            };
            let identity = [member(parameter, "in").source(), member(parameter, "name").source()].concat();
            let place = *places.entry(identity).or_insert(found.list.len());
            match found.list.get_mut(place) {
                Some(inherited) => *inherited = parameter,
                None => found.list.push(parameter),
            }
        }
        found
    }

    pub(super) fn input(
        &mut self,
        reader: &mut Reader,
        operation: Operation<'a, '_>,
        parameters: &Parameters<'a>,
        route: &Route,
        read_only: bool,
    ) -> Tree {
        let body = self.resolved_or_noted(reader, member(operation.own, "requestBody"));
        let mut merged = Merged { is_open: parameters.is_partial || body.is_none(), ..Merged::default() };
        let media_type = self.body(reader, body.unwrap_or(Value::NULL), &mut merged);
        let in_path = route.parameters();
        for place in ["querystring", "query", "path"] {
            merged.is_in_query = place != "path";
            for &parameter in parameters.list.iter().filter(|&&one| member(one, "in").is_string(place)) {
                // No request could give a path parameter that the path lacks.
                let name =
                    text(parameter, "name").filter(|name| place != "path" || in_path.contains(&&**name));
                if let Some(name) = name {
                    self.parameter(reader, parameter, &name, &mut merged);
                }
            }
        }
        let marks = marks(operation.path, &merged);
        merged.keywords.extend((!marks.is_empty()).then(|| (keywords::MARKS, Tree::string(&marks))));
        // These only say how to write a request, and none is ever written for an operation that may write.
        if read_only && has_body(&route.method) {
            merged
                .keywords
                .push((keywords::IN_QUERY, Tree::List(merged.names(|argument| argument.is_in_query))));
            let media_type = media_type.filter(|name| name != "application/json" && !name.contains('*'));
            merged.keywords.extend(media_type.map(|name| (keywords::MEDIA_TYPE, Tree::string(&name))));
        }
        merged.into_schema()
    }

    /// Gives the media type that was read.
    fn body(&mut self, reader: &mut Reader, body: Value<'a>, merged: &mut Merged<'a>) -> Option<String> {
        let tests = [is_json, is_form, is_json_sequence, |name: &str| name == "*/*"];
        let found = self.media(body, &tests).and_then(|(name, media)| {
            let schema = media.get("schema").or(media.get("itemSchema"));
            Some((name, media, schema.filter(|schema| schema.kind() == Kind::Object)?))
        });
        let Some((media_type, media, schema)) = found else {
            merged.is_open |= body.kind() != Kind::Null;
            return None;
        };
        let is_required = is_set(body, "required");
        let is_list = self.may_be(schema, "array");
        if is_json_sequence(&media_type) || (is_list && !is_form(&media_type)) {
            let mut whole = self.requests.copy_or_reference(schema);
            if !is_list || media.get("schema").is_none() {
                whole = Tree::Object(vec![
                    ("type".to_owned(), Tree::string("array")),
                    ("items".to_owned(), whole),
                ]);
            }
            let may_have_fields = !is_json_sequence(&media_type) && self.may_be(schema, "object");
            merged.replace(BODY, whole, Vec::new(), is_required && !may_have_fields);
            if may_have_fields {
                let as_list = object("required", Tree::List(vec![Tree::string(BODY)]));
                let as_fields = self.requests.normalizer.by_reference(schema, role(is_required));
                merged.conditions.push(object("anyOf", Tree::List(vec![as_fields, as_list])));
            }
        } else {
            self.fields(reader, schema, is_required, merged);
            let form = self.media(body, &[is_form]);
            self.encodings(reader, form.map_or(Value::NULL, |(_, media)| media), merged);
        }
        Some(media_type)
    }

    /// Makes each member of the object `schema` an argument.
    fn fields(&mut self, reader: &mut Reader, schema: Value<'a>, is_required: bool, merged: &mut Merged<'a>) {
        let (mut pending, mut seen) = (vec![schema], Vec::new());
        let mut says_nothing = true;
        while let Some(part) = pending.pop() {
            if part.kind() != Kind::Object || seen.contains(&part.span().start) {
                continue;
            }
            if seen.len() >= MAX_BODY_PARTS || !self.requests.has_room(part) {
                merged.conditions.push(self.requests.normalizer.by_reference(part, role(is_required)));
                says_nothing = false;
                continue;
            }
            seen.push(part.span().start);
            let first = pending.len();
            if let Some(link) = text(part, "$ref") {
                let target = self.follow(&link);
                if target.is_none() {
                    note_unresolved(reader, &link);
                    merged.is_open = true;
                }
                pending.extend(target);
            }
            pending.extend(member(part, "allOf").items());
            pending.get_mut(first..).into_iter().for_each(<[_]>::reverse);

            let normalizer = &mut self.requests.normalizer;
            for (name, property) in member(part, "properties").members() {
                says_nothing = false;
                merged.change(&name, &mut |argument| {
                    let schema = normalizer.schema(property);
                    if argument.schemas.is_empty() {
                        argument.written = property;
                    }
                    if argument.schemas.last() != Some(&schema) {
                        argument.schemas.push(schema);
                    }
                });
            }
            // A request may leave out an optional body, and all that the body requires with it.
            for name in normalizer.required(part).into_iter().filter_map(Value::as_str) {
                merged.change(&name, &mut |argument| argument.is_required |= is_required);
            }
            for choices in ["anyOf", "oneOf"].into_iter().filter_map(|name| part.get(name)) {
                says_nothing = false;
                merged.conditions.push(object("anyOf", normalizer.schema_as(choices, role(is_required))));
            }
            let extra = part.get("additionalProperties").or(part.get("patternProperties"));
            merged.is_open |= extra.is_some_and(|extra| extra.kind() != Kind::False);
            says_nothing &= text(part, "type").is_none_or(|name| name == "object");
        }
        merged.is_open |= says_nothing;
    }

    /// What a form's Encoding Objects say of its fields.
    fn encodings(&mut self, reader: &mut Reader, media: Value<'a>, merged: &mut Merged<'a>) {
        for (name, encoding) in member(media, "encoding").members() {
            let known = merged.places.get(&*name).and_then(|&place| merged.arguments.get(place));
            let Some((schema, is_required)) = known.map(|known| (known.written, known.is_required)) else {
                continue;
            };
            let has_style =
                ["style", "explode", "allowReserved"].iter().any(|field| encoding.get(field).is_some());
            let is_json = text(encoding, "contentType").is_some_and(|media_type| is_json(&media_type));
            let sent = match has_style {
                true => self.sent(encoding, &name, schema),
                // A list is sent as one field for each item, whatever their media type.
                false if is_json && !self.may_be(schema, "array") => {
                    Sent::Named(vec![(STYLE, JSON.to_owned())])
                }
                false => continue,
            };
            match sent {
                Sent::Named(keywords) => {
                    merged.change(&name, &mut |argument| argument.keywords.clone_from(&keywords))
                }
                Sent::Spread => {
                    merged.change(&name, &mut |argument| argument.is_required = false);
                    self.fields(reader, schema, is_required, merged);
                }
            }
        }
    }

    fn parameter(&mut self, reader: &mut Reader, parameter: Value<'a>, name: &str, merged: &mut Merged<'a>) {
        let media = self.media(parameter, &[|_| true]).filter(|_| parameter.get("schema").is_none());
        let schema = media.as_ref().map_or(parameter, |(_, media)| *media).get("schema");
        let schema = schema.unwrap_or(Value::EMPTY_OBJECT);
        let is_required = member(parameter, "in").is_string("path") || is_set(parameter, "required");
        if member(parameter, "in").is_string("querystring") {
            if let Some(&(_, form)) = media.as_ref().filter(|(media_type, _)| is_form(media_type)) {
                self.fields(reader, schema, is_required, merged);
                return self.encodings(reader, form, merged);
            }
            merged.keywords.push((keywords::WHOLE_QUERY, Tree::string(name)));
        }
        let sent = match media {
            Some((media_type, _)) => {
                Sent::Named(Vec::from_iter(is_json(&media_type).then(|| (STYLE, JSON.to_owned()))))
            }
            None => self.sent(parameter, name, schema),
        };
        let mut keywords = match sent {
            Sent::Named(keywords) => keywords,
            Sent::Spread if !["string", "integer", "number"].iter().any(|name| self.may_be(schema, name)) => {
                merged.is_open = true;
                return self.fields(reader, schema, is_required, merged);
            }
            // It may also come under its own name.
            Sent::Spread => {
                let fields = self.requests.normalizer.by_reference(schema, Role::OptionalFields);
                merged.conditions.push(object("anyOf", Tree::List(vec![fields, Tree::Object(Vec::new())])));
                let property = self.requests.copy_or_reference(schema);
                return merged.replace(name, property, Vec::new(), false);
            }
        };
        let target = self.resolved(schema).unwrap_or(schema);
        let members = member(target, "properties");
        if member(parameter, "style").is_string(BRACKETS)
            && member(target, "type").is_string("object")
            && members.entries().next().is_some()
            && self.requests.has_room(members)
        {
            merged.is_open = true;
            for (key, property) in members.members() {
                let is_needed =
                    is_required && member(target, "required").items().any(|name| name.is_string(&key));
                let property = self.requests.normalizer.schema(property);
                merged.replace(&format!("{name}[{key}]"), property, Vec::new(), is_needed);
            }
            return;
        }
        let mut property = self.requests.copy_or_reference(schema);
        if is_set(parameter, "allowEmptyValue")
            && !self.may_be(schema, "array")
            && !self.may_be(schema, "string")
        {
            property = object("anyOf", Tree::List(vec![property, object("const", Tree::string(""))]));
        }
        let description = member(parameter, "description");
        if schema.get("description").is_none() && self.requests.has_room(description) {
            keywords.extend(text(parameter, "description").map(|text| ("description", text)));
        }
        merged.replace(name, property, keywords, is_required);
    }
}

fn role(is_required: bool) -> Role {
    if is_required { Role::Fields } else { Role::OptionalFields }
}

/// Some documents tell operations on one path apart by a query or fragment in its key, such as `?beta=true` or
/// `#Action=List`. A bare word there counts only if it is a parameter: it may be there just to make the key differ.
fn marks(path: &str, merged: &Merged<'_>) -> String {
    let (before, fragment) = path.split_once('#').unwrap_or((path, ""));
    let query = before.split_once('?').map_or("", |(_, query)| query);
    let is_argument =
        |pair: &str| form_fields(pair).iter().any(|field| merged.places.contains_key(&field.name));
    let pairs =
        query.split('&').chain(fragment.split('&').filter(|pair| pair.contains('=') || is_argument(pair)));
    // `id={id}` stands for any value.
    let pairs = pairs.filter_map(|pair| pair.split("={").next()).filter(|pair| !pair.is_empty());
    pairs.collect::<Vec<_>>().join("&")
}
