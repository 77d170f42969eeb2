//! A real call without its credentials: the one shape in which recorded runs reach Rust.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Deserialize;
use toolmock::format::MockResponse;
use toolmock::http::Request;

/// Stands where a credential was removed. A case takes any value in its place.
pub const REDACTED: &str = "REDACTED";

/// One call of a run. A run is a list of these in the order made, and starts from the same data as every other run.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct CleanCall {
    /// The name that the set gives the tool. A request that no route took is named by its method and address.
    pub tool: String,
    /// The tool's `kind`, where the set has to state it.
    pub kind: Option<String>,
    /// The tool's `request`, such as `GET https://shop.example/orders/{id}`.
    pub route: Option<String>,
    /// The MCP server that has the tool, where a log names one.
    pub server: Option<String>,
    /// True when a definition or the HTTP method says that the tool only reads.
    pub read_only: Option<bool>,
    /// The arguments as JSON text, which may be malformed.
    pub args: String,
    /// The HTTP request that the arguments were made from.
    pub request: Option<CleanRequest>,
    /// The JSON text of the response, as a set would script it. It is absent when the result cannot be replayed.
    pub response: Option<String>,
    /// How the call failed, if it did.
    pub failure: Option<Failure>,
    /// True when the refusal only says that there is no such thing, as status 404 does.
    pub not_found: Option<bool>,
    /// Calls that sent the same credentials have the same number.
    pub credentials: Option<u32>,
    /// True when a credential that was removed from inside a text had a space, a quote or an ampersand in it.
    pub has_wide_gap: Option<bool>,
    /// True for a read that the set answered. It needs no case, but a refusal may depend on it.
    pub replayed: Option<bool>,
    /// When the call was made, as an ISO 8601 time.
    pub at: String,
    /// The service or file that the call came from.
    pub from: String,
}

/// An HTTP request without its credentials.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CleanRequest {
    /// In capitals.
    pub method: String,
    /// A whole URL, or only a path and query.
    pub url: String,
    /// Pairs of a name in lower case and all of its values.
    pub headers: Vec<(String, String)>,
    /// Empty when there is none.
    pub body: String,
}

/// What a failure says about the service's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename_all = "lowercase")]
pub enum Failure {
    /// The service turned the call down, so the call changed nothing.
    Refusal,
    /// The service or the network broke down, so a write may have been made all the same.
    Outage,
}

impl CleanCall {
    pub fn is_refused(&self) -> bool {
        self.failure == Some(Failure::Refusal)
    }
}

impl CleanRequest {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| header.1.as_str())
    }

    pub fn to_request(&self) -> Request {
        let request = Request::new(&self.method, &self.url).body(self.body.as_str());
        self.headers.iter().fold(request, |request, (name, value)| request.header(name, value))
    }
}

/// The same for responses that are the same result. Most headers, such as a request's id, differ every time.
pub fn outcome_of(response: &MockResponse) -> u64 {
    let is_telling = |name: &str| ["location", "link", "content-length"].contains(&name);
    let headers: Vec<_> = response.headers.iter().flatten().filter(|header| is_telling(&header.0)).collect();
    let details =
        [&response.content, &response.mcp, &response.js].map(|it| it.as_ref().map(|json| json.text()));
    let rpc_error = response.rpc_error.as_ref().map(|error| (error.code, &error.message, &error.data));
    let kind =
        (response.status, response.is_error, response.fault.map(|fault| fault as u8), response.format as u8);
    digest(&(&response.body, &response.base64, kind, headers, details, rpc_error))
}

pub(super) fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
