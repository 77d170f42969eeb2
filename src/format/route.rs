//! A tool's `request`: a method and a URL with `{name}` parameters.

use std::fmt;

use crate::error::Invalid;
use crate::value::url::{Url, decode};
use crate::value::wording::quoted;

#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub method: String,
    /// None fits any host.
    pub origin: Option<String>,
    pub path: String,
    segments: Vec<Segment>,
}

/// Literal text, then any parameters, each with the literal text after it: `v{major}.{minor}`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Segment {
    prefix: String,
    parameters: Vec<(String, String)>,
}

pub(crate) type PathValues = Vec<(String, String)>;

/// Whether a tool may change something. Each claim says whether it is read-only, and comes from a definition or
/// a server. As this allows real calls, one "no" outweighs the rest. With no claim, only a GET or HEAD is safe.
pub(crate) fn may_write(read_only_claims: &[Option<bool>], method: Option<&str>) -> bool {
    read_only_claims.contains(&Some(false))
        || !(read_only_claims.contains(&Some(true)) || matches!(method, Some("GET" | "HEAD")))
}

impl Route {
    pub fn parse(written: &str) -> Result<Self, Invalid> {
        let refuse = |cause: &str, help: &str| {
            Invalid::value(format!("the request {} {cause}", quoted(written)), help)
        };
        let example =
            "Write it like \"GET https://api.example/users/{id}\", or \"GET /users/{id}\" for any host.";
        let mut words = written.split_whitespace();
        let (Some(method), Some(url), None) = (words.next(), words.next(), words.next()) else {
            return Err(refuse("is not a method and a URL", example));
        };
        if !method.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-') {
            return Err(refuse("does not start with a method", example));
        }
        let url = Url::parse(url).ok_or_else(|| refuse("has no http or https URL, nor a path", example))?;
        if url.query.is_some() {
            return Err(refuse(
                "has a query",
                "Remove it. Query values are arguments, so put conditions on them.",
            ));
        }
        if url.origin.as_ref().is_some_and(|origin| origin.contains(['{', '}', '*'])) {
            return Err(refuse(
                "has a parameter in its host",
                "Name the host, or write the path alone for any host.",
            ));
        }
        let segments = url.segments().map(Segment::parse).collect::<Option<_>>();
        let segments =
            segments.ok_or_else(|| refuse("has a brace that is no parameter", "Write each as {name}."))?;
        Ok(Self {
            method: method.to_ascii_uppercase(),
            path: url.path.to_owned(),
            origin: url.origin,
            segments,
        })
    }

    pub fn parameters(&self) -> Vec<&str> {
        self.segments.iter().flat_map(|segment| &segment.parameters).map(|(name, _)| name.as_str()).collect()
    }

    /// The same for routes that differ only in the names of their parameters, and so take the same requests.
    pub fn without_names(&self) -> String {
        let parts = self.path.split('{').map(|part| part.split_once('}').map_or(part, |(_, after)| after));
        let path = parts.collect::<Vec<_>>().join("{}");
        format!("{} {}{path}", self.method, self.origin.as_deref().unwrap_or_default())
    }

    pub fn fits_host(&self, url: &Url<'_>) -> bool {
        self.origin.is_none() || url.origin.is_none() || self.origin == url.origin
    }

    /// The parameters' values, if the path fits.
    pub fn path_values(&self, url: &Url<'_>) -> Option<PathValues> {
        let mut values = Vec::new();
        let mut actual = url.segments();
        for segment in &self.segments {
            segment.capture(&decode(actual.next()?), &mut values)?;
        }
        actual.next().is_none().then_some(values)
    }

    /// Of the routes that fit a request, the greatest wins: literal segments from the left, then a named host.
    pub fn precedence(&self) -> Vec<u8> {
        self.segments.iter().map(Segment::precedence).chain([u8::from(self.origin.is_some())]).collect()
    }
}

impl PartialEq for Route {
    fn eq(&self, other: &Self) -> bool {
        self.method == other.method && self.origin == other.origin && self.segments == other.segments
    }
}

impl fmt::Display for Route {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}{}", self.method, self.origin.as_deref().unwrap_or_default(), self.path)
    }
}

impl Segment {
    fn parse(written: &str) -> Option<Self> {
        let literal = |text: &str| (!text.contains('}')).then(|| decode(text).into_owned());
        let mut parts = written.split('{');
        let prefix = literal(parts.next()?)?;
        let parameter = |part: &str| {
            let (name, after) = part.split_once('}').filter(|(name, _)| !name.is_empty())?;
            Some((name.to_owned(), literal(after)?))
        };
        Some(Self { prefix, parameters: parts.map(parameter).collect::<Option<_>>()? })
    }

    fn capture(&self, actual: &str, values: &mut PathValues) -> Option<()> {
        let mut rest = actual.strip_prefix(&self.prefix)?;
        let mut parameters = self.parameters.iter().peekable();
        while let Some((name, after)) = parameters.next() {
            let (value, remaining) = match parameters.peek() {
                Some(_) => rest.split_once(after.as_str())?,
                None => (rest.strip_suffix(after.as_str())?, ""),
            };
            (!value.is_empty()).then(|| values.push((name.clone(), value.to_owned())))?;
            rest = remaining;
        }
        rest.is_empty().then_some(())
    }

    fn precedence(&self) -> u8 {
        match self.parameters.as_slice() {
            [] => 2,
            [(_, after)] if self.prefix.is_empty() && after.is_empty() => 0,
            _ => 1,
        }
    }
}
