//! Merges a request's body, query and path into a tool's arguments.

use rustc_hash::FxHashMap;

use super::body::{Body, Fields, url_encoded};
use super::{Request, typed};
use crate::error::Error;
use crate::format::MAX_PAYLOAD_BYTES;
use crate::json_schema::{Schema, Shape};
use crate::matching::Arguments;
use crate::value::json::{Json, Node, Tree};
use crate::value::url::Url;

type Members = Vec<(String, Tree)>;

/// What a request holds, whichever tool it is for.
pub(crate) struct RequestParts<'a> {
    body: Body<'a>,
    query: Fields,
    headers: &'a [(String, String)],
}

/// A request as one tool's call.
pub(crate) struct RequestArguments {
    /// The merged compact JSON, or the body as sent when that is malformed.
    pub text: String,
    /// `$path`, `$query`, `$body` and `$headers`.
    parts: Vec<(&'static str, Json)>,
}

impl<'a> RequestParts<'a> {
    pub fn read(request: &'a Request, url: &Url<'_>) -> Result<Self, Error> {
        if request.body.len() + request.url.len() > MAX_PAYLOAD_BYTES {
            return Err(Arguments::too_large());
        }
        let content_type = request.headers.iter().find(|header| header.0 == "content-type");
        Ok(Self {
            body: Body::read(&request.body, content_type.map_or("", |header| &header.1))?,
            query: url_encoded(url.query.unwrap_or_default()),
            headers: &request.headers,
        })
    }

    pub fn arguments(&self, path_values: &[(String, String)], input: Option<&Schema>) -> RequestArguments {
        let input = input.map(Schema::shape);
        let members = |fields| members(fields, input.as_ref());
        let body = match &self.body {
            Body::Malformed(text) => return RequestArguments { text: (*text).to_owned(), parts: Vec::new() },
            Body::Absent => Tree::Verbatim("null".to_owned()),
            Body::Json(json) => json.root().into(),
            Body::Form(fields) => Tree::Object(members(fields)),
            Body::Text(text) => Tree::string(text),
        };
        let (query, path) = (members(&self.query), members(path_values));
        let body_members = if let Tree::Object(members) = &body { members.as_slice() } else { &[] };
        let layers =
            body_members.iter().chain(&query).chain(&path).map(|(name, value)| (name.as_str(), value));
        let merged = grouped(layers).into_iter().filter_map(|(name, values)| {
            let winner: &Tree = values.last()?;
            Some((name.to_owned(), winner.clone()))
        });
        let text = Tree::Object(merged.collect()).compact();
        let headers = self.headers.iter().map(|(name, value)| (name.clone(), Tree::string(value))).collect();
        let parts = [
            ("$path", Tree::Object(path)),
            ("$query", Tree::Object(query)),
            ("$body", body),
            ("$headers", Tree::Object(headers)),
        ];
        let parts = parts.iter().filter_map(|(name, tree)| Some((*name, Json::parse(&tree.compact()).ok()?)));
        RequestArguments { text, parts: parts.collect() }
    }
}

impl RequestArguments {
    pub fn read<'a>(&'a self, nodes: &'a mut Vec<Node>) -> Result<Arguments<'a>, Error> {
        Ok(Arguments::read(&self.text, nodes)?.with_request_parts(&self.parts))
    }
}

/// Fields as JSON members. A repeated name is a list.
fn members(fields: &[(String, String)], input: Option<&Shape<'_>>) -> Members {
    let by_name = grouped(fields.iter().map(|(name, text)| (name.as_str(), text.as_str())));
    by_name.into_iter().map(|(name, texts)| (name.to_owned(), typed::field(name, &texts, input))).collect()
}

/// Each name with all its values, in the order that the names first appear.
pub(super) fn grouped<'a, T>(pairs: impl Iterator<Item = (&'a str, T)>) -> Vec<(&'a str, Vec<T>)> {
    let mut places = FxHashMap::default();
    let mut groups: Vec<(&str, Vec<T>)> = Vec::new();
    for (name, value) in pairs {
        let place = *places.entry(name).or_insert(groups.len());
        match groups.get_mut(place) {
            Some(group) => group.1.push(value),
            None => groups.push((name, vec![value])),
        }
    }
    groups
}
