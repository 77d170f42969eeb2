//! A tool's `request`: a method and a URL with `{name}` parameters.

use std::fmt;

use crate::error::{Error, Invalid};
use crate::value::url::{Field, Url, decode};
use crate::value::wording::quoted;

#[derive(Clone, Debug)]
pub struct Route {
    pub method: String,
    /// None fits any host.
    pub origin: Option<String>,
    pub path: String,
    /// The origin, where it has parameters.
    origin_pattern: Option<Segment>,
    segments: Vec<Segment>,
}

/// Literal text, then any parameters, each with the literal text after it: `v{major}.{minor}`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Segment {
    prefix: String,
    parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Parameter {
    name: String,
    /// Whether it may take several segments: `{+path}`, or `{path+}` as AWS writes it.
    spans: bool,
    after: String,
}

/// Whether a tool may change something. Each claim says whether it is read-only, and comes from a definition or
/// a server. As this allows real calls, one "no" outweighs the rest. With no claim, only a GET or HEAD is safe.
pub fn may_write(read_only_claims: &[Option<bool>], method: Option<&str>) -> bool {
    read_only_claims.contains(&Some(false))
        || !(read_only_claims.contains(&Some(true)) || matches!(method, Some("GET" | "HEAD")))
}

impl Route {
    pub fn parse(written: &str) -> Result<Self, Invalid> {
        Self::read(written, false)
    }

    /// With parameters in its host too, as a server of an OpenAPI document may have.
    pub fn parse_with_host_parameters(written: &str) -> Result<Self, Invalid> {
        Self::read(written, true)
    }

    fn read(written: &str, allows_host_parameters: bool) -> Result<Self, Invalid> {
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
        let open_origin = url.origin.as_deref().filter(|origin| origin.contains(['{', '}', '*']));
        if open_origin.is_some() && !allows_host_parameters {
            return Err(refuse(
                "has a parameter in its host",
                "Name the host, or write the path alone for any host.",
            ));
        }
        let mut segments = Vec::new();
        for segment in url.segments() {
            let no_parameter = || refuse("has a brace that is no parameter", "Write each as {name}.");
            segments.push(Segment::parse(segment).ok_or_else(no_parameter)?);
        }
        Ok(Self {
            method: method.to_ascii_uppercase(),
            path: url.path.to_owned(),
            origin_pattern: open_origin.and_then(Segment::parse),
            origin: url.origin,
            segments,
        })
    }

    pub fn parameters(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for segment in &self.segments {
            for parameter in &segment.parameters {
                names.push(parameter.name.as_str());
            }
        }
        names
    }

    /// The same for routes that differ only in the names of their parameters, and so take the same requests.
    pub fn without_names(&self) -> String {
        let mut text = [&self.method, " ", self.origin.as_deref().unwrap_or_default()].concat();
        let mut before = "";
        for part in self.path.split('{') {
            text.extend([
                std::mem::replace(&mut before, "{}"),
                part.split_once('}').map_or(part, |(_, after)| after),
            ]);
        }
        text
    }

    pub fn fits_host(&self, url: &Url<'_>) -> bool {
        match (&self.origin_pattern, &url.origin) {
            (Some(pattern), Some(origin)) => pattern.capture(origin).is_some(),
            _ => self.origin.is_none() || url.origin.is_none() || self.origin == url.origin,
        }
    }

    /// Each segment, with how many of the URL's it takes. The last one that can span takes the surplus.
    fn widths(&self, url: &Url<'_>) -> impl Iterator<Item = (&Segment, usize)> {
        let wide = self.segments.iter().rposition(Segment::spans);
        let surplus = wide.map_or(0, |_| url.segments().count().saturating_sub(self.segments.len()));
        let width = move |index| if Some(index) == wide { 1 + surplus } else { 1 };
        self.segments.iter().enumerate().map(move |(index, segment)| (segment, width(index)))
    }

    /// The parameters' values, if the path fits.
    pub fn path_values(&self, url: &Url<'_>) -> Option<Vec<Field>> {
        // Every tool's route is tried, and most differ before their first parameter or escape.
        let pairs = self.path.bytes().zip(url.path.bytes());
        pairs
            .take_while(|&(own, sent)| own != b'{' && own != b'%' && sent != b'%')
            .all(|(own, sent)| own == sent)
            .then_some(())?;
        let mut values = Vec::new();
        let mut rest = url.path;
        for (segment, width) in self.widths(url) {
            let below = rest.strip_prefix('/')?;
            let end = below.split('/').take(width).map(str::len).sum::<usize>() + width - 1;
            let sent;
            (sent, rest) = below.split_at_checked(end)?;
            let decoded = decode(sent);
            let texts = segment.capture(&decoded)?;
            let encoded = if decoded == sent { None } else { segment.capture(sent) };
            for (index, (parameter, text)) in segment.parameters.iter().zip(texts).enumerate() {
                (width == 1 || parameter.spans || !text.contains('/')).then_some(())?;
                let encoded = encoded.as_ref().and_then(|all| all.get(index).copied());
                let encoded = encoded.filter(|encoded| decode(encoded) == text).map(str::to_owned);
                values.push(Field { encoded, ..Field::new(&parameter.name, text) });
            }
        }
        rest.is_empty().then_some(values)
    }

    /// The path, with each parameter as `text_of` encodes it, given its name and whether it may span segments.
    pub fn filled_path(
        &self,
        text_of: &dyn Fn(&str, bool) -> Result<String, Error>,
    ) -> Result<String, Error> {
        let mut parts = self.path.split('{');
        let mut path = parts.next().unwrap_or_default().to_owned();
        for (part, parameter) in parts.zip(self.segments.iter().flat_map(|segment| &segment.parameters)) {
            path.push_str(&text_of(&parameter.name, parameter.spans)?);
            path.extend(part.split_once('}').map(|(_, after)| after));
        }
        Ok(path)
    }

    /// Of the routes that fit `url`, the greatest wins: literal segments from the left, then a named host.
    pub fn precedence(&self, url: &Url<'_>) -> Vec<u8> {
        let mut ranks = Vec::new();
        for (segment, width) in self.widths(url) {
            ranks.resize(ranks.len() + width, segment.precedence());
        }
        ranks.push(
            u8::from(self.origin.is_some())
                + u8::from(self.origin.is_some() && self.origin_pattern.is_none()),
        );
        ranks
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
        let mut parameters = Vec::new();
        for part in parts {
            let (inside, after) = part.split_once('}').filter(|(inside, _)| !inside.is_empty())?;
            let wide = inside.strip_prefix('+').or(inside.strip_suffix('+')).filter(|name| !name.is_empty());
            let name = decode(wide.unwrap_or(inside)).into_owned();
            parameters.push(Parameter { name, spans: wide.is_some(), after: literal(after)? });
        }
        Some(Self { prefix, parameters })
    }

    fn spans(&self) -> bool {
        self.parameters.iter().any(|parameter| parameter.spans)
    }

    /// The value of each parameter, if `actual` fits.
    fn capture<'t>(&self, actual: &'t str) -> Option<Vec<&'t str>> {
        let mut rest = actual.strip_prefix(&self.prefix)?;
        let mut values = Vec::new();
        let mut parameters = self.parameters.iter().peekable();
        while let Some(Parameter { after, .. }) = parameters.next() {
            let (value, remaining) = match parameters.peek() {
                Some(_) => rest.split_once(after.as_str())?,
                None => (rest.strip_suffix(after.as_str())?, ""),
            };
            (!value.is_empty()).then(|| values.push(value))?;
            rest = remaining;
        }
        rest.is_empty().then_some(values)
    }

    /// Literal text, then a parameter with some text, then one alone. Those that span come after those that do not.
    fn precedence(&self) -> u8 {
        let has_text = match self.parameters.as_slice() {
            [] => return 4,
            [only] => !self.prefix.is_empty() || !only.after.is_empty(),
            _ => true,
        };
        u8::from(has_text) + if self.spans() { 0 } else { 2 }
    }
}
