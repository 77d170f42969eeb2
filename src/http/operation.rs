//! Which operation a request asks for, in the protocols that send every operation to one URL.

use super::Request;
use super::body::{Body, media_type};
use super::graphql::operations_of;
use crate::value::json::{Json, Kind, Value};
use crate::value::url::Field;

/// The header in which the JSON APIs of AWS name an operation, as in `DynamoDB_20120810.PutItem`.
pub(crate) const TARGET_HEADER: &str = "x-amz-target";
/// The fields that can tell operations apart, the most exact first.
const NAMING_FIELDS: [&str; 5] = ["operationName", "query", "method", "Action", TARGET_HEADER];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Protocol {
    GraphQlQuery,
    /// A mutation or a subscription, or a document that cannot be read and may be one.
    GraphQlMutation,
    /// A persisted query. Only the server has its document, so it may be a mutation.
    GraphQlPersisted,
    /// JSON-RPC or AWS. The request does not say whether it writes.
    Rpc,
    Other,
}

#[derive(Debug)]
pub(crate) struct Operation {
    pub protocol: Protocol,
    pub name: Option<String>,
    /// The request's values for the naming fields. A case may have a condition on one of them.
    pub naming_fields: Vec<Field>,
}

impl Protocol {
    pub fn is_graphql(self) -> bool {
        matches!(self, Self::GraphQlQuery | Self::GraphQlMutation | Self::GraphQlPersisted)
    }
}

/// One operation for each item of a batch, and one for any other request.
pub(super) fn operations_in(
    request: &Request,
    path: &str,
    query: &[Field],
    body: &Body<'_>,
) -> Vec<Operation> {
    let last_segment = path.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
    let is_graphql = matches!(last_segment.split('.').next(), Some("graphql" | "gql"))
        || request
            .header_value("content-type")
            .is_some_and(|label| media_type(label) == "application/graphql");
    let mut items = match body {
        Body::Json(json) => items_of(json.root()),
        // A GraphQL file upload has the usual JSON in the field `operations`.
        Body::Form(fields) => match values_of(fields, "operations").next().map(Json::parse) {
            Some(Ok(json)) => items_of(json.root()),
            _ => vec![fields.clone()],
        },
        Body::Text(text) | Body::Malformed(text) if is_graphql => vec![vec![Field::new("query", text)]],
        _ => vec![Vec::new()],
    };
    // A long list that is no batch has no naming fields, and so becomes one item.
    items.dedup();
    let target = request.header_value(TARGET_HEADER).map(|target| Field::new(TARGET_HEADER, target));
    // Every item of a batch shares the URL's fields, so only the few that matter are copied.
    let shared: Vec<&Field> = query.iter().chain(&target).filter(|field| matters(&field.name)).collect();
    items
        .iter()
        .map(|own| operation_of(&own.iter().chain(shared.iter().copied()).collect::<Vec<_>>(), is_graphql))
        .collect()
}

fn matters(name: &str) -> bool {
    NAMING_FIELDS.contains(&name) || matches!(name, "extensions" | "jsonrpc")
}

/// The fields of each item of a batch, or of the one object.
fn items_of(body: Value<'_>) -> Vec<Vec<Field>> {
    let fields_of = |object: Value<'_>| {
        let members = object.members().filter(|(name, value)| matters(name) && value.kind() != Kind::Null);
        members.map(|(name, value)| Field::new(&name, &value.as_text())).collect()
    };
    if body.items().next().is_some() { body.items().map(fields_of).collect() } else { vec![fields_of(body)] }
}

fn values_of<'f>(fields: impl IntoIterator<Item = &'f Field>, name: &str) -> impl Iterator<Item = &'f str> {
    fields
        .into_iter()
        .filter(move |field| field.name == name && !field.text.is_empty())
        .map(|field| &*field.text)
}

fn operation_of(fields: &[&Field], is_graphql: bool) -> Operation {
    let values = |name: &'static str| values_of(fields.iter().copied(), name);
    // Servers differ on which value of a repeated field counts, so a field with two values names nothing.
    let only = |name| values(name).next().filter(|&first| values(name).all(|other| other == first));
    let mut stated_name = only("operationName");

    let mut runnable = Vec::new();
    let mut may_hide_mutation = false;
    for document in values("query") {
        match operations_of(document) {
            Some(defined) => runnable.extend(defined),
            None => may_hide_mutation |= document.contains("mutation") && document.contains('{'),
        }
    }
    if stated_name.is_some() && runnable.iter().any(|operation| operation.name == stated_name) {
        runnable.retain(|operation| operation.name == stated_name);
    } else if runnable.iter().any(|operation| !operation.is_query) {
        // Some servers run the document whatever `operationName` says, so a false name must not vouch for it.
        stated_name = None;
    }
    let graphql_name = stated_name.or(if let [only] = &*runnable { only.name } else { None });
    let is_persisted = values("extensions").any(|extensions| extensions.contains("persistedQuery"))
        || (values("query").next().is_none() && (is_graphql || stated_name.is_some()));
    let aws_name = only(TARGET_HEADER).and_then(|target| target.rsplit('.').next()).or(only("Action"));
    let is_rpc = ["jsonrpc", "Action", TARGET_HEADER].into_iter().any(|name| values(name).next().is_some());

    let (protocol, name) = if may_hide_mutation || runnable.iter().any(|operation| !operation.is_query) {
        (Protocol::GraphQlMutation, graphql_name)
    } else if !runnable.is_empty() {
        (Protocol::GraphQlQuery, graphql_name)
    } else if is_persisted {
        (Protocol::GraphQlPersisted, graphql_name)
    } else if is_rpc {
        (Protocol::Rpc, aws_name.or(only("method")))
    } else {
        (Protocol::Other, graphql_name)
    };
    let naming_field = |field: &'static str| {
        let text = if field == "operationName" { stated_name } else { only(field) };
        Some(Field::new(field, text?))
    };
    let naming_fields = NAMING_FIELDS.into_iter().filter_map(naming_field).collect();
    Operation { protocol, name: name.map(str::to_owned), naming_fields }
}
