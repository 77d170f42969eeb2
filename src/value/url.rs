//! The parts of a URL that routing looks at. The `url` crate would rewrite the `{name}` of a route, and its
//! tables for host names would take a third of the wasm.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

#[derive(Debug)]
pub(crate) struct Url<'a> {
    /// Scheme, host and port in lower case, without credentials or a default port. None for a path alone.
    pub origin: Option<String>,
    /// Starts with a slash.
    pub path: &'a str,
    pub query: Option<&'a str>,
}

impl<'a> Url<'a> {
    /// Reads `http(s)://host/path?query` or `/path?query`.
    pub fn parse(text: &'a str) -> Option<Self> {
        let text = text.split('#').next()?;
        let (text, query) = text.split_once('?').map_or((text, None), |(text, query)| (text, Some(query)));
        if text.starts_with('/') {
            return Some(Self { origin: None, path: text, query });
        }
        let (scheme, rest) = text.split_once("://")?;
        let scheme = scheme.to_ascii_lowercase();
        let default_port = match scheme.as_str() {
            "http" => ":80",
            "https" => ":443",
            _ => return None,
        };
        let (authority, path) =
            rest.find('/').and_then(|at| rest.split_at_checked(at)).unwrap_or((rest, "/"));
        let host = authority.rsplit('@').next()?;
        let host = host.strip_suffix(default_port).unwrap_or(host).to_ascii_lowercase();
        (!host.is_empty()).then(|| Self { origin: Some(format!("{scheme}://{host}")), path, query })
    }

    /// Still percent-encoded.
    pub fn segments(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.path.split('/').skip(1)
    }

    /// The URL without its query, which may hold secrets.
    pub fn address(&self) -> String {
        format!("{}{}", self.origin.as_deref().unwrap_or_default(), self.path)
    }
}

pub(crate) fn decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}
