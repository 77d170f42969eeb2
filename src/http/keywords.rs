//! The keywords by which an input schema says how its arguments are sent. The OpenAPI reader adds them, and they
//! guide both reading and writing a request. They live in the schema so that the output of `readToolDefinitions`
//! keeps them.

use std::borrow::Cow;

use crate::json_schema::Shape;

// On an argument.

/// The text between the argument's items, or between its keys and values: `ids=1,2`.
pub(crate) const SEPARATOR: &str = "x-separator";
/// What stands between a key and its value, if that is not the separator: `x=1,y=2`.
pub(crate) const KEY_SEPARATOR: &str = "x-key-separator";
/// The text before the argument's value in a path: `.5` or `;id=5`.
pub(crate) const PREFIX: &str = "x-prefix";
/// [`BRACKETS`], [`JSON`], [`XML`] or [`COOKIE_STYLE`].
pub(crate) const STYLE: &str = "x-style";
/// Each part is a field of its own: `items[0][price]=5`.
pub(crate) const BRACKETS: &str = "deepObject";
pub const JSON: &str = "json";
pub(crate) const XML: &str = "xml";
/// A cookie whose value is not percent-encoded.
pub(crate) const COOKIE_STYLE: &str = "cookie";

// On the whole schema.

/// The argument that holds a body which is a list.
pub(crate) const BODY: &str = "$body";
/// Names the argument that the whole query stands for.
pub(crate) const WHOLE_QUERY: &str = "x-querystring";
/// The query that tells the operation from others on its route: `beta=true`.
pub(crate) const MARKS: &str = "x-query";
/// Lists the arguments that go in the query, for an operation whose requests may have a body.
pub(crate) const IN_QUERY: &str = "x-in-query";
/// Maps each media type that the operation takes to a schema for such a body alone.
pub(crate) const BODIES: &str = "x-bodies";
pub(crate) const BODY_REQUIRED: &str = "x-body-required";
/// Marks a schema in [`BODIES`] whose fields are not the ones that the input schema describes.
pub(crate) const APART: &str = "x-apart";
/// These two hold object schemas. One describes the header parameters, and the other the cookie parameters.
pub(crate) const HEADERS: &str = "x-headers";
pub(crate) const COOKIES: &str = "x-cookies";
/// The name of an XML element whose `xml` states none. On the whole schema, it says that the body may be XML.
pub(crate) const XML_NAME: &str = "x-xml";
/// On the whole schema, this is the content type of the body, unless that is `application/json`. On an argument, it
/// lists the content types that the argument's multipart part may have.
pub(crate) const MEDIA_TYPE: &str = "x-media-type";

/// The keyword's text. It is empty if the schema does not have the keyword.
pub(super) fn text<'a>(shape: &Shape<'a>, keyword: &'static str) -> Cow<'a, str> {
    shape.get(keyword).and_then(|value| value.as_str()).unwrap_or_default()
}
