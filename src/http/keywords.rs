//! The keywords by which an input schema says how its arguments are sent. The OpenAPI reader writes them, and
//! requests are both read and written by them. Kept in the schema, they last through `readToolDefinitions`.

use std::borrow::Cow;

use crate::json_schema::Shape;

// On an argument.

/// What its items, or its keys and values, are joined with: `ids=1,2`.
pub(crate) const SEPARATOR: &str = "x-separator";
/// What stands between a key and its value, if that is not the separator: `x=1,y=2`.
pub(crate) const KEY_SEPARATOR: &str = "x-key-separator";
/// What comes before its value in a path: `.5` or `;id=5`.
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
/// Lists the arguments that go in the query, for a method with a body.
pub(crate) const IN_QUERY: &str = "x-in-query";
/// Schemas of objects whose properties are the header parameters that have parts, and the cookie parameters.
pub(crate) const HEADERS: &str = "x-headers";
pub(crate) const COOKIES: &str = "x-cookies";
/// The name of an XML element whose `xml` states none. On the whole schema, it says that the body may be XML.
pub(crate) const XML_NAME: &str = "x-xml";
/// That of the body, unless it is `application/json`. On an argument, those that its part may have.
pub(crate) const MEDIA_TYPE: &str = "x-media-type";

/// Empty where the schema does not have the keyword.
pub(super) fn text<'a>(shape: &Shape<'a>, keyword: &'static str) -> Cow<'a, str> {
    shape.get(keyword).and_then(|value| value.as_str()).unwrap_or_default()
}
