//! Turns a tool's route and arguments back into the request that would be routed to it.

use std::borrow::Cow;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::body::{URL_ENCODED, is_json_sequence, is_multipart, is_xml, media_type};
use super::keywords::{self, BODY};
use super::multipart::{self, Part};
use super::style::Style;
use super::xml;
use crate::error::Error;
use crate::format::Route;
use crate::json_schema::{Schema, Shape, Types};
use crate::value::json::{Json, Kind, Tree, Value, quote};
use crate::value::url::{Field, decode, encode, form_fields, push_pair, with_escaped_spaces};

const JSON_TYPE: &str = "application/json";

/// Where the arguments go, and how they are spelled there.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestLayout {
    /// For a method with a body: the arguments that go in the query instead.
    pub query: Vec<String>,
    /// Whether the body is a form, not JSON.
    pub form: bool,
    /// The tool's input schema as JSON, whose [`keywords`] say the rest.
    pub input_schema: Option<String>,
}

/// A request to send to a real service.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct OutgoingRequest {
    method: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    /// With its parameters filled in and encoded.
    path: String,
    /// Encoded, and without its `?`.
    query: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content_type: Option<String>,
}

type Member<'a> = (Cow<'a, str>, Value<'a>);

pub fn has_body(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "DELETE" | "OPTIONS")
}

pub fn build_request(
    route: Route,
    arguments: &str,
    layout: &RequestLayout,
) -> Result<OutgoingRequest, Error> {
    let object = Json::parse(if arguments.trim().is_empty() { "{}" } else { arguments.trim() })
        .ok()
        .filter(|json| json.root().kind() == Kind::Object)
        .ok_or_else(|| Error::bad_value("the arguments are not a JSON object".to_owned()))?;
    let written = layout.input_schema.as_deref().and_then(|json| Json::parse(json).ok());
    let schema = Schema::plain(written.unwrap_or_else(|| Value::EMPTY_OBJECT.into()), None);
    let input = schema.shape();
    let path = route.filled_path(|name, spans| path_value(name, spans, object.root(), &input))?;

    let in_path = route.parameters();
    let has_body = has_body(&route.method);
    let listed = input.get(keywords::IN_QUERY).unwrap_or(Value::NULL);
    let is_in_query = |name: &str| {
        // A recording lists the names as they were sent, such as `expand[0]`.
        let is_part = |sent: &String| sent.strip_prefix(name).is_some_and(|rest| rest.starts_with('['));
        !has_body || layout.query.iter().any(|sent| sent == name || is_part(sent)) || listed.lists(name)
    };
    // Of members with one name, the last counts.
    let members: IndexMap<_, _> =
        object.root().members().filter(|(name, _)| !in_path.contains(&&**name)).collect();
    let (in_query, in_body): (Vec<_>, Vec<_>) = members.into_iter().partition(|(name, _)| is_in_query(name));
    let (body, content_type) = has_body.then(|| body(&in_body, layout.form, &input)).unzip();
    let query = query(&in_query, &input);
    Ok(OutgoingRequest { method: route.method, origin: route.origin, path, query, body, content_type })
}

fn path_value(
    name: &str,
    spans: bool,
    arguments: Value<'_>,
    input: &Shape<'_>,
) -> Result<Option<String>, Error> {
    let value = arguments.get(name).filter(|value| value.kind() != Kind::Null);
    let text = value.map(|value| Style::of(&input.member(name)).write_value(value)).unwrap_or_default();
    if text.is_empty() {
        return Ok(None);
    }
    let text = with_escaped_spaces(&text);
    let text = if spans { text.replace("%2F", "/") } else { text };
    // URL parsers resolve `.` and `..` even when they are escaped, so the call would reach another route.
    match text.split('/').map(decode).find(|segment| segment == "." || segment == "..") {
        Some(dots) => Err(Error::bad_value(format!("the argument {} cannot be \"{dots}\"", quote(name)))),
        None => Ok(Some(text)),
    }
}

fn query(members: &[Member<'_>], input: &Shape<'_>) -> String {
    let whole = keywords::text(input, keywords::WHOLE_QUERY);
    if let Some(value) = value_of(members, &whole).filter(|_| !whole.is_empty()) {
        return with_escaped_spaces(&Style::of(&input.member(&whole)).write_value(value));
    }
    let mut pairs = encoded_pairs(members, input);
    for mark in &form_fields(&keywords::text(input, keywords::MARKS)) {
        if value_of(members, &mark.name).is_none() {
            push_pair(&mut pairs, &mark.name, &encode(&mark.text));
        }
    }
    pairs
}

fn value_of<'a>(members: &[Member<'a>], name: &str) -> Option<Value<'a>> {
    Some(members.iter().find(|member| member.0 == name)?.1)
}

fn encoded_pairs(members: &[Member<'_>], input: &Shape<'_>) -> String {
    let mut pairs = String::new();
    for (name, value) in members {
        Style::of(&input.member(name)).write_fields(name, *value, &mut pairs);
    }
    pairs
}

/// The body, and its content type.
fn body(members: &[Member<'_>], is_form: bool, input: &Shape<'_>) -> (String, String) {
    let stated = media_type(&keywords::text(input, keywords::MEDIA_TYPE));
    // A stored recording may note a multipart form only as a form.
    if is_form && !is_multipart(&stated) || stated == URL_ENCODED {
        return (encoded_pairs(members, input), URL_ENCODED.to_owned());
    }
    let whole = value_of(members, BODY).filter(|_| input.names(BODY));
    if is_multipart(&stated) {
        return in_parts(members, whole, input, &stated);
    }
    let json = match whole {
        Some(list) if is_json_sequence(&stated) => {
            let start = if stated.ends_with("seq") { "\x1e" } else { "" };
            list.items().map(|item| format!("{start}{}\n", item.compact())).collect()
        }
        Some(whole) => whole.compact(),
        None => Tree::Object(
            members.iter().map(|(name, value)| (String::from(&**name), (*value).into())).collect(),
        )
        .compact(),
    };
    if is_xml(&stated)
        && let Ok(value) = Json::parse(&json)
    {
        let shape = if whole.is_some() { &input.member(BODY) } else { input };
        return (xml::write(value.root(), shape, &keywords::text(input, keywords::XML_NAME)), stated);
    }
    (json, if stated.is_empty() { JSON_TYPE.to_owned() } else { stated })
}

/// A list has a part for each item, and an object one for each field. A part that is an object is JSON.
fn in_parts(
    members: &[Member<'_>],
    list: Option<Value<'_>>,
    input: &Shape<'_>,
    media_type: &str,
) -> (String, String) {
    let items: Vec<_> = list.into_iter().flat_map(Value::items).collect();
    let fields = match list {
        Some(_) => items.iter().map(|item| Field::new("", &item.as_text())).collect(),
        None => form_fields(&encoded_pairs(members, input)),
    };
    let mut parts = Vec::new();
    for Field { name, text, .. } in &fields {
        let field = input.member(name);
        let is_json = match items.get(parts.len()) {
            Some(item) => item.is_container(),
            None => text.starts_with('{') && !field.types().meets(Types::TEXT),
        };
        // A part cannot be labelled with a range such as `image/*`, nor with a type that has a JSON escape, which may
        // be a line break.
        let stated = field.get(keywords::MEDIA_TYPE).map_or("", |types| types.source().trim_matches('"'));
        let stated =
            stated.split(',').map(str::trim).find(|one| !one.is_empty() && !one.contains(['*', '\\']));
        parts.push(Part { name, content_type: stated.unwrap_or(if is_json { JSON_TYPE } else { "" }), text });
    }
    multipart::write(&parts, media_type)
}
