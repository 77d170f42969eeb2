//! From an HTTP request to a tool's arguments, and back.

mod arguments;
mod body;
mod brackets;
mod conformance;
pub mod graphql;
mod headers;
pub mod keywords;
mod multipart;
mod operation;
mod outgoing;
mod style;
mod typed;
mod xml;

pub use arguments::{RequestArguments, RequestParts};
pub use body::is_json;
pub(crate) use body::{is_json_sequence, is_multipart, is_xml};
pub use conformance::RequestCheck;
pub use outgoing::{OutgoingRequest, RequestLayout, build_request, has_body};

pub(crate) use operation::{Operation, Protocol, TARGET_HEADER};

/// An HTTP request to route to a tool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    method: String,
    url: String,
    headers: Vec<(String, String)>,
    body: String,
}

impl Request {
    /// A request with no headers or body. A `url` that is only a path fits routes on any host.
    pub fn new(method: &str, url: &str) -> Self {
        Self {
            method: method.to_ascii_uppercase(),
            url: url.to_owned(),
            headers: Vec::new(),
            body: String::new(),
        }
    }

    /// Adds a header. The values of a repeated name are joined with commas, and cookies with semicolons.
    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Self {
        let separator = if name.eq_ignore_ascii_case("cookie") { "; " } else { ", " };
        match self.headers.iter_mut().find(|header| header.0.eq_ignore_ascii_case(name)) {
            Some(header) => header.1.extend([separator, value]),
            None => self.headers.push((name.to_ascii_lowercase(), value.to_owned())),
        }
        self
    }

    /// Sets the body.
    #[must_use]
    pub fn body(self, body: impl Into<String>) -> Self {
        Self { body: body.into(), ..self }
    }

    /// `name` is in lower case.
    fn header_value(&self, name: &str) -> Option<&str> {
        Some(&self.headers.iter().find(|header| header.0 == name)?.1)
    }

    pub(crate) fn method(&self) -> &str {
        &self.method
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }
}
