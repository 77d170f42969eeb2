//! An operation's body, query and path as one schema, merged as the engine merges a request.

use indexmap::IndexMap;

use super::merged::Merged;
use super::styles::{Sent, state};
use super::{Api, Operation, text};
use crate::definitions::normalize::{Role, either, note_unresolved, object};
use crate::format::Route;
use crate::http::keywords::{self, BODY, BRACKETS};
use crate::http::{has_body, is_json, is_json_sequence, is_multipart, is_xml};
use crate::read::Reader;
use crate::value::json::{Kind, Tree, Value};
use crate::value::url::decode;

/// How many schemas of one body are merged. The rest are referred to.
const MAX_BODY_PARTS: usize = 256;

/// OpenAPI says to ignore parameters for the first two headers. An HTTP client adds the others by itself, after the
/// point at which a mock may see the request.
const UNCHECKED_HEADERS: [&str; 8] = [
    "accept",
    "content-type",
    "accept-encoding",
    "connection",
    "content-length",
    "host",
    "transfer-encoding",
    "user-agent",
];

/// An operation's parameters, including those that it inherits from its path item.
pub(super) struct Parameters<'a> {
    pub list: Vec<Value<'a>>,
    /// The parameters that could not be read, as they are written.
    unread: Vec<Value<'a>>,
}

fn is_form(media_type: &str) -> bool {
    media_type.contains("form")
}

impl<'a> Api<'a> {
    pub(super) fn parameters(&self, reader: &mut Reader, operation: Operation<'a, '_>) -> Parameters<'a> {
        let mut by_identity = IndexMap::new();
        let mut unread = Vec::new();
        for written in
            operation.item.member("parameters").items().chain(operation.own.member("parameters").items())
        {
            let Some(parameter) = self.resolved_or_noted(reader, written) else {
                unread.push(written);
                continue;
            };
            let identity = (parameter.member("in").source(), parameter.member("name").source());
            by_identity.insert(identity, parameter);
        }
        Parameters { list: by_identity.into_values().collect(), unread }
    }

    pub(super) fn input(
        &mut self,
        reader: &mut Reader,
        operation: Operation<'a, '_>,
        parameters: &Parameters<'a>,
        route: &Route,
        read_only: bool,
    ) -> Tree {
        let written_body = operation.own.member("requestBody");
        let body = self.resolved_or_noted(reader, written_body);
        let mut unread = parameters.unread.clone();
        if body.is_none() {
            unread.push(written_body);
        }
        let mut merged = Merged { is_open: !unread.is_empty(), ..Merged::default() };
        // The validator fails a call at a `$ref` that leads nowhere, and names that `$ref`.
        for link in unread.into_iter().filter_map(|part| text(part, "$ref")) {
            merged.conditions.push(object("$ref", Tree::string(&link)));
        }
        let mut parameter_names = Vec::new();
        let media_type = self.body(reader, body.unwrap_or(Value::NULL), &mut merged);
        let in_path = route.parameters();
        for place in ["querystring", "query", "path"] {
            merged.is_in_query = place != "path";
            for &parameter in parameters.list.iter().filter(|&&one| one.says("in", place)) {
                // A path parameter that is not in the path is skipped, because no request could supply it.
                let name =
                    text(parameter, "name").filter(|name| place != "path" || in_path.contains(&&**name));
                if let Some(name) = name {
                    self.parameter(reader, parameter, &name, &mut merged);
                    parameter_names.push(name.to_string());
                }
            }
        }
        for (place, keyword) in [("header", keywords::HEADERS), ("cookie", keywords::COOKIES)] {
            let schema = self.outside_arguments(reader, parameters, place);
            merged.keywords.extend(schema.map(|schema| (keyword.to_owned(), schema)));
        }
        merged.keywords.extend(self.body_rules(
            body.unwrap_or(Value::NULL),
            media_type.as_deref(),
            &parameter_names,
        ));
        let marks = marks(operation.path, &merged);
        state(&mut merged.keywords, keywords::MARKS, &marks);
        // Some keywords only say how to write a request, and none is ever written for an operation that may write.
        let is_written = read_only && has_body(&route.method);
        if let Some(name) =
            media_type.filter(|name| is_written && name != "application/json" && !name.contains('*'))
        {
            state(&mut merged.keywords, keywords::MEDIA_TYPE, &name);
        }
        let may_send_body =
            !matches!(&*route.method, "GET" | "HEAD") || body.is_some_and(Value::is_container);
        if may_send_body {
            merged.list_query();
        }
        merged.take_schema(is_written)
    }

    /// The schema of the header or cookie parameters.
    fn outside_arguments(
        &mut self,
        reader: &mut Reader,
        parameters: &Parameters<'a>,
        place: &str,
    ) -> Option<Tree> {
        let mut merged = Merged::default();
        for &parameter in parameters.list.iter().filter(|&&one| one.says("in", place)) {
            let Some(name) = text(parameter, "name") else { continue };
            if place == "cookie" {
                self.parameter(reader, parameter, &name, &mut merged);
            } else if !UNCHECKED_HEADERS.iter().any(|unchecked| name.eq_ignore_ascii_case(unchecked)) {
                self.parameter(reader, parameter, &name.to_ascii_lowercase(), &mut merged);
            }
        }
        (!merged.arguments.is_empty()).then(|| merged.take_schema(false))
    }

    fn has_parts(&self, schema: Value<'a>) -> bool {
        self.may_be(schema, "object") || self.may_be(schema, "array")
    }

    /// Adds the request body's arguments to `merged`. Returns the media type that they were read from.
    fn body(&mut self, reader: &mut Reader, body: Value<'a>, merged: &mut Merged<'a>) -> Option<String> {
        let described = |tests: &[fn(&str) -> bool]| {
            let (name, media) = self.media(body, tests)?;
            let schema = media.first_of(&["schema", "itemSchema"]);
            Some((name, media, schema.filter(|schema| schema.kind() == Kind::Object)?))
        };
        let structured =
            |test| described(&[test]).filter(|found| found.1.has("itemSchema") || self.has_parts(found.2));
        let (usual, xml) =
            (described(&[is_json, is_form, is_json_sequence, |name| name == "*/*"]), structured(is_xml));
        if let Some(&(_, _, schema)) = xml.as_ref() {
            state(&mut merged.keywords, keywords::XML_NAME, &xml_name(schema));
            let own = schema.get("xml").or_else(|| self.resolved(schema)?.get("xml"));
            merged.keywords.extend(own.map(|own| ("xml".to_owned(), own.into())));
        }
        // A tool may take XML or parts as one text, so a call need not have their fields.
        let is_required = body.is_set("required") && usual.is_some();
        merged.is_open |= usual.is_none() && body.kind() != Kind::Null;
        let found = usual.or(xml).or_else(|| structured(is_multipart));
        let (media_type, media, schema) = found?;
        let is_list = self.may_be(schema, "array");
        let is_sequence = is_json_sequence(&media_type) || !media.has("schema");
        let has_places = media.has_any(&["prefixEncoding", "itemEncoding"]);
        if is_sequence || (is_list && (has_places || !is_form(&media_type))) {
            let mut whole = self.requests.copy_or_reference(schema);
            if !is_list || !media.has("schema") {
                whole = Tree::Object(vec![
                    ("type".to_owned(), Tree::string("array")),
                    ("items".to_owned(), whole),
                ]);
            }
            let may_have_fields = !is_sequence && self.may_be(schema, "object");
            merged.replace(BODY, whole, Vec::new(), is_required && !may_have_fields);
            if may_have_fields {
                let as_fields = self.requests.normalizer.by_reference(schema, role(is_required));
                merged.conditions.push(either(as_fields, r#"{"required":["$body"]}"#));
            }
        } else {
            self.fields(reader, schema, is_required, merged);
            let form = self.media(body, &[is_form, is_multipart]);
            self.encodings(reader, form.map_or(Value::NULL, |(_, media)| media), merged);
        }
        Some(media_type)
    }

    /// Makes each member of the object `schema` an argument.
    fn fields(&mut self, reader: &mut Reader, schema: Value<'a>, is_required: bool, merged: &mut Merged<'a>) {
        let mut pending = vec![schema];
        let mut seen = Vec::new();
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
            pending.extend(part.list("allOf").into_iter().rev());
            if let Some(link) = text(part, "$ref") {
                let target = self.follow(&link);
                if target.is_none() {
                    note_unresolved(reader, &link);
                    merged.is_open = true;
                }
                pending.extend(target);
            }

            let normalizer = &mut self.requests.normalizer;
            for (name, property) in part.member("properties").members() {
                says_nothing = false;
                let argument = merged.argument(&name);
                let schema = normalizer.schema(property);
                if argument.schemas.is_empty() {
                    argument.written = property;
                }
                if argument.schemas.last() != Some(&schema) {
                    argument.schemas.push(schema);
                }
            }
            // A request may leave out an optional body, and all that the body requires with it.
            for name in &normalizer.required(part) {
                merged.argument(&name.as_str().unwrap_or_default()).is_required |= is_required;
            }
            for keyword in ["anyOf", "oneOf"] {
                let Some(choices) = part.get(keyword) else { continue };
                says_nothing = false;
                merged.conditions.push(object("anyOf", normalizer.schema_as(choices, role(is_required))));
            }
            let extra = part.first_of(&["additionalProperties", "patternProperties"]);
            merged.is_open |= extra.is_some_and(|extra| extra.kind() != Kind::False);
            says_nothing &= text(part, "type").is_none_or(|name| name == "object");
        }
        merged.is_open |= says_nothing;
    }

    /// What a form's Encoding Objects say of its fields.
    fn encodings(&mut self, reader: &mut Reader, media: Value<'a>, merged: &mut Merged<'a>) {
        for (name, encoding) in media.member("encoding").members() {
            let known = merged.arguments.get(&*name);
            let Some((schema, is_required)) = known.map(|known| (known.written, known.is_required)) else {
                continue;
            };
            let has_style = encoding.has_any(&["style", "explode", "allowReserved"]);
            let stated = text(encoding, "contentType").filter(|_| !has_style).unwrap_or_default();
            merged.argument(&name).media_type.clone_from(&stated);
            let sent = match has_style {
                true => self.sent(encoding, &name, schema),
                // A list is sent as one field for each item, whatever their media type.
                false if self.may_be(schema, "array") => continue,
                false => Sent::in_style(self.style_for(&stated, schema)),
            };
            match sent {
                Sent::Named(keywords) => merged.argument(&name).keywords = keywords,
                Sent::Spread => {
                    merged.argument(&name).is_required = false;
                    self.fields(reader, schema, is_required, merged);
                }
            }
        }
    }

    fn parameter(&mut self, reader: &mut Reader, parameter: Value<'a>, name: &str, merged: &mut Merged<'a>) {
        let media = self.media(parameter, &[|_| true]).filter(|_| !parameter.has("schema"));
        let schema = media.as_ref().map_or(parameter, |(_, media)| *media).get("schema");
        let schema = schema.unwrap_or(Value::EMPTY_OBJECT);
        let is_required = parameter.says("in", "path") || parameter.is_set("required");
        if parameter.says("in", "querystring") {
            if let Some(&(_, form)) = media.as_ref().filter(|(media_type, _)| is_form(media_type)) {
                self.fields(reader, schema, is_required, merged);
                return self.encodings(reader, form, merged);
            }
            state(&mut merged.keywords, keywords::WHOLE_QUERY, name);
        }
        let sent = match media {
            Some((media_type, _)) => Sent::in_style(self.style_for(&media_type, schema)),
            None => self.sent(parameter, name, schema),
        };
        let mut keywords = match sent {
            Sent::Named(keywords) => keywords,
            Sent::Spread if !["string", "integer", "number"].iter().any(|name| self.may_be(schema, name)) => {
                merged.is_open = true;
                return self.fields(reader, schema, is_required, merged);
            }
            // The parameter may be a scalar too, which is sent under the parameter's own name.
            Sent::Spread => {
                let fields = self.requests.normalizer.by_reference(schema, Role::OptionalFields);
                merged.conditions.push(either(fields, "{}"));
                let property = self.requests.copy_or_reference(schema);
                return merged.replace(name, property, Vec::new(), false);
            }
        };
        let target = self.resolved(schema).unwrap_or(schema);
        let members = target.member("properties");
        if parameter.says("style", BRACKETS)
            && target.says("type", "object")
            && members.entries().next().is_some()
            && self.requests.has_room(members)
        {
            merged.is_open = true;
            for (key, property) in members.members() {
                let is_needed = is_required && target.member("required").lists(&key);
                let property = self.requests.normalizer.schema(property);
                merged.replace(&format!("{name}[{key}]"), property, Vec::new(), is_needed);
            }
            return;
        }
        let mut property = self.requests.copy_or_reference(schema);
        if parameter.is_set("allowEmptyValue")
            && !self.may_be(schema, "array")
            && !self.may_be(schema, "string")
        {
            property = either(property, r#"{"const":""}"#);
        }
        let description = parameter.member("description");
        if !schema.has("description") && self.requests.has_room(description) {
            state(&mut keywords, "description", &text(parameter, "description").unwrap_or_default());
        }
        merged.replace(name, property, keywords, is_required);
    }
}

/// The name of the root element of an XML body: the name of its component, or else `body`.
pub(super) fn xml_name(schema: Value<'_>) -> String {
    text(schema, "$ref").unwrap_or_default().rsplit_once('/').map_or("body", |(_, name)| name).to_owned()
}

fn role(is_required: bool) -> Role {
    if is_required { Role::Fields } else { Role::OptionalFields }
}

/// Some documents tell operations on one path apart by a query or fragment in its key, such as `?beta=true` or
/// `#Action=List`. A bare word there counts only if it is a parameter: it may be there just to make the key differ.
fn marks(path: &str, merged: &Merged<'_>) -> String {
    let (before, fragment) = path.split_once('#').unwrap_or((path, ""));
    let query = before.split_once('?').map_or("", |(_, query)| query);
    let mut marks = Vec::new();
    for (pairs, is_fragment) in [(query, false), (fragment, true)] {
        for pair in pairs.split('&') {
            let counts = !is_fragment || pair.contains('=') || merged.arguments.contains_key(&*decode(pair));
            // `id={id}` stands for any value.
            let pair = pair.split_once("={").map_or(pair, |(name, _)| name);
            if counts && !pair.is_empty() {
                marks.push(pair);
            }
        }
    }
    marks.join("&")
}
