//! Turns a tool's route and arguments back into the request that would be routed to it.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::arguments::grouped;
use crate::error::Error;
use crate::format::Route;
use crate::value::json::{Json, Kind, Value, quote};

/// Where the arguments go, for a method with a body.
#[derive(Deserialize)]
pub(crate) struct RequestLayout {
    /// The arguments that go in the query instead.
    query: Vec<String>,
    /// Whether the body is a form, not JSON.
    form: bool,
}

/// A request to send to a real service.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct OutgoingRequest {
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

type Member<'a> = (&'a str, Value<'a>);

pub(crate) fn has_body(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "DELETE" | "OPTIONS")
}

pub(crate) fn build_request(
    route: Route,
    arguments: &str,
    layout: &RequestLayout,
) -> Result<OutgoingRequest, Error> {
    let object = Json::parse(if arguments.trim().is_empty() { "{}" } else { arguments.trim() })
        .ok()
        .filter(|json| json.root().kind() == Kind::Object)
        .ok_or_else(|| Error::bad_value("the arguments are not a JSON object".to_owned()))?;
    let path = filled_path(&route, object.root())?;

    let (in_path, has_body) = (route.parameters(), has_body(&route.method));
    let members: Vec<_> = object.root().members().collect();
    let (in_query, in_body): (Vec<Member<'_>>, Vec<_>) =
        grouped(members.iter().map(|(name, value)| (&**name, *value)))
            .into_iter()
            .filter(|(name, _)| !in_path.contains(name))
            .filter_map(|(name, values)| Some((name, *values.last()?)))
            .partition(|(name, _)| !has_body || layout.query.iter().any(|listed| listed == name));
    let body = has_body.then(|| match layout.form {
        true => (form_fields(&in_body), "application/x-www-form-urlencoded".to_owned()),
        false => (json_object(&in_body), "application/json".to_owned()),
    });
    let (body, content_type) = body.unzip();
    Ok(OutgoingRequest {
        method: route.method,
        origin: route.origin,
        path,
        query: form_fields(&in_query),
        body,
        content_type,
    })
}

fn filled_path(route: &Route, arguments: Value<'_>) -> Result<String, Error> {
    let mut path = route.path.clone();
    for name in route.parameters() {
        let text = arguments
            .get(name)
            .filter(|value| value.kind() != Kind::Null)
            .map(field_text)
            .unwrap_or_default();
        if text.is_empty() {
            return Err(Error::bad_value(format!("the path needs the argument {}", quote(name))));
        }
        // A URL resolves these even when they are encoded, and the call would reach another route.
        if text == "." || text == ".." {
            return Err(Error::bad_value(format!("the argument {} cannot be \"{text}\"", quote(name))));
        }
        let encoded =
            form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>().replace('+', "%20");
        path = path.replace(&format!("{{{name}}}"), &encoded);
    }
    Ok(path)
}

/// A list repeats its name, and null is left out.
fn form_fields(members: &[Member<'_>]) -> String {
    let mut fields = form_urlencoded::Serializer::new(String::new());
    for &(name, value) in members {
        let items = value.items().chain((value.kind() != Kind::List).then_some(value));
        for item in items.filter(|item| item.kind() != Kind::Null) {
            fields.append_pair(name, &field_text(item));
        }
    }
    fields.finish()
}

fn json_object(members: &[Member<'_>]) -> String {
    let written: Vec<_> =
        members.iter().map(|(name, value)| format!("{}:{}", quote(name), value.compact())).collect();
    format!("{{{}}}", written.join(","))
}

fn field_text(value: Value<'_>) -> Cow<'_, str> {
    value.as_str().unwrap_or_else(|| value.compact().into())
}
