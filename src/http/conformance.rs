//! Compares a request with what its OpenAPI operation asks for, beyond the merged arguments.
//!
//! This file finds the faults that need no JSON Schema validator. It hands the parts that do need one to the caller.

use serde::Serialize;

use super::body::{URL_ENCODED, is_json, is_multipart, is_xml, media_type};
use super::keywords::{APART, BODIES, BODY_REQUIRED, COOKIES, HEADERS, IN_QUERY};
use super::{Request, has_body};
use crate::json_schema::Schema;
use crate::value::json::{Tree, Value};
use crate::value::wording::quoted;

type Members = [(String, Tree)];

/// How a request compares with its OpenAPI operation. Each part is JSON text, and may hold credentials.
#[derive(Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RequestCheck {
    /// The faults that are already known, as sentences.
    faults: Vec<String>,
    /// The key of `x-bodies` that the body was sent as.
    #[serde(skip_serializing_if = "Option::is_none")]
    media_type: Option<String>,
    /// The body, to check against the schema under that key.
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<String>,
    /// The arguments of the query and path. It is set only if the input schema does not describe this body's fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    parameters: Option<String>,
    /// The header parameters, to check against `x-headers`.
    #[serde(skip_serializing_if = "Option::is_none")]
    headers: Option<String>,
    /// The cookies, to check against `x-cookies`.
    #[serde(skip_serializing_if = "Option::is_none")]
    cookies: Option<String>,
}

/// A request's parts, each parsed as its tool's input schema says.
pub(super) struct Sent<'a> {
    pub request: &'a Request,
    pub content_type: &'a str,
    /// `None` for a body that is absent, or that could only be read as text.
    pub body: Option<&'a Tree>,
    pub is_body_json: bool,
    pub query: &'a Members,
    pub path: &'a Members,
    pub headers: &'a Members,
    pub cookies: Option<&'a Tree>,
}

impl Sent<'_> {
    /// `None` for a schema that says nothing of a request's parts.
    pub fn check(&self, input: &Schema) -> Option<RequestCheck> {
        [BODIES, IN_QUERY, HEADERS, COOKIES].iter().find_map(|keyword| input.keyword(keyword))?;
        let mut check = RequestCheck {
            headers: input.keyword(HEADERS).map(|_| Tree::Object(self.headers.to_vec()).compact()),
            cookies: input.keyword(COOKIES).map(|_| self.cookies.map_or_else(|| "{}".into(), Tree::compact)),
            ..RequestCheck::default()
        };
        let bodies = input.keyword(BODIES).unwrap_or(Value::NULL);
        let sent_type = media_type(self.content_type);
        let accepted = accepted_as(bodies, &sent_type);
        let is_empty = self.request.body.is_empty();
        // Clients such as Stripe's send the body's fields in the query when the method has no body.
        if is_empty && !has_body(&self.request.method) {
            return Some(check);
        }
        let first_rules = bodies.entries().next().map_or(Value::NULL, |(_, rules)| rules);
        self.check_places(input, accepted.as_ref().map_or(first_rules, |found| found.1), &mut check.faults);

        let may_be_empty = accepted.is_some() && !is_json(&sent_type) && !is_xml(&sent_type);
        match accepted {
            _ if is_empty && !may_be_empty && input.keyword(BODY_REQUIRED).is_some() => {
                check.faults.push("The operation requires a body, and the request has none.".to_owned());
            }
            _ if is_empty || !bodies.is_container() => {}
            None => {
                let sent = if sent_type.is_empty() { "missing".to_owned() } else { quoted(&sent_type) };
                let listed: Vec<_> = bodies.members().map(|(name, _)| quoted(&name)).collect();
                let listed = listed.join(" or ");
                check
                    .faults
                    .push(format!("The body's content type is {sent}, and the operation takes {listed}."));
            }
            Some((name, rules)) => {
                self.check_body(input, &sent_type, rules, &mut check);
                check.media_type = Some(name);
            }
        }
        Some(check)
    }

    /// Checks a body whose media type the operation takes.
    fn check_body(&self, input: &Schema, sent_type: &str, rules: Value<'_>, check: &mut RequestCheck) {
        let is_other_syntax = sent_type == URL_ENCODED || is_xml(sent_type) || is_multipart(sent_type);
        let is_unread = self.body.is_none() || self.is_body_json;
        if is_other_syntax && is_unread && rules.has("type") {
            check.faults.push(format!("The body cannot be read as {}.", quoted(sent_type)));
        } else {
            check.body = self.body.map(Tree::compact);
        }
        if !rules.has(APART) {
            return;
        }
        check.parameters = Some(Tree::Object([self.query, self.path].concat()).compact());
        let required = input.keyword("required").unwrap_or(Value::NULL);
        for name in input.keyword(IN_QUERY).unwrap_or(Value::NULL).items().filter_map(Value::as_str) {
            if required.lists(&name) && !has(self.query, &name) {
                check.faults.push(format!("The query lacks the required parameter {}.", quoted(&name)));
            }
        }
    }

    /// Finds the fields that were sent only in a part where the service does not look for them.
    fn check_places(&self, input: &Schema, rules: Value<'_>, faults: &mut Vec<String>) {
        let in_query = input.keyword(IN_QUERY).unwrap_or(Value::NULL);
        let in_body = rules.member("properties");
        let body = if let Some(Tree::Object(members)) = self.body { members.as_slice() } else { &[] };
        let mut misplaced = |name: &str, sent: &str, expected: &str| {
            let name = quoted(name);
            faults
                .push(format!("{name} is sent in the {sent}, and the operation takes it in the {expected}."));
        };
        for (name, _) in self.query {
            if in_body.has(name) && !in_query.lists(name) && !has(body, name) {
                misplaced(name, "query", "body");
            }
        }
        // A body that takes any field, or whose fields are not listed here, may have one that is named like a parameter.
        if rules.is_set("additionalProperties") || (rules.has(APART) && !in_body.is_container()) {
            return;
        }
        for (name, _) in body {
            if in_query.lists(name) && !in_body.has(name) && !has(self.query, name) {
                misplaced(name, "body", "query");
            }
        }
    }
}

/// Whether the operation takes a body, and none of its media types is JSON.
pub(super) fn takes_no_json(input: &Schema) -> bool {
    input
        .keyword(BODIES)
        .is_some_and(|bodies| !bodies.members().any(|(name, _)| is_json(&name) || name == "*/*"))
}

fn has(members: &Members, name: &str) -> bool {
    members.iter().any(|member| member.0 == name)
}

/// The most specific of the operation's media types that covers `sent_type`, and the rules for such a body.
fn accepted_as<'a>(bodies: Value<'a>, sent_type: &str) -> Option<(String, Value<'a>)> {
    let rank = |listed: &str| match media_type(listed).as_str() {
        listed if listed == sent_type => Some(0),
        // Documents use the type of plain bytes for an upload of any type.
        "*/*" | "application/octet-stream" => Some(2),
        listed => listed
            .split_once('*')
            .filter(|(start, end)| sent_type.starts_with(start) && sent_type.ends_with(end))
            .map(|_| 1),
    };
    let ranked = bodies.members().filter_map(|(name, rules)| Some((rank(&name)?, name, rules)));
    ranked.min_by_key(|found| found.0).map(|(_, name, rules)| (name.into(), rules))
}

#[cfg(test)]
mod tests {
    use super::accepted_as;
    use crate::testing::json;

    #[test]
    fn an_exact_media_type_beats_a_range() {
        let bodies = json(r#"{"*/*":{},"application/*+json":{},"Application/Geo+JSON; v=2":{}}"#);
        let found = ["application/geo+json", "application/ld+json", "text/plain", ""]
            .map(|sent| accepted_as(bodies.root(), sent).unwrap().0);
        assert_eq!(found, ["Application/Geo+JSON; v=2", "application/*+json", "*/*", "*/*"]);
    }
}
