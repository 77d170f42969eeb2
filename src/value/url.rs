//! The parts of a URL that routing looks at. The `url` crate would rewrite the `{name}` of a route, and its
//! tables for host names would take a third of the wasm.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::text::{fold, nfc};

/// DNS allows less, and the time to encode a label grows with the square of its length.
const MAX_LABEL_BYTES: usize = 255;

/// A name and its value in a path, query or form.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub text: String,
    /// The value as it was sent, if that has escapes. An escaped comma separates nothing.
    pub encoded: Option<String>,
}

#[derive(Debug)]
pub struct Url<'a> {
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
        let host = in_ascii(host.strip_suffix(default_port).unwrap_or(host));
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

impl Field {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.to_owned(), encoded: None }
    }
}

/// A host and port as `fetch` spells them: `xn--bcher-kva.example` for `Bücher.example`.
fn in_ascii(host: &str) -> String {
    if host.is_ascii() {
        return host.to_ascii_lowercase();
    }
    let mut spelled = String::new();
    for part in nfc(host).split_inclusive(['.', ':']) {
        let label = part.trim_end_matches(['.', ':']);
        // Hosts are folded, but keep a final sigma and the dot of a capital I.
        let folded = |letter| if letter == 'ς' { letter } else { fold(letter) };
        let lower: String = label.replace('İ', "i\u{307}").chars().map(folded).collect();
        let needs_encoding = !lower.is_ascii() && lower.len() <= MAX_LABEL_BYTES;
        match needs_encoding.then(|| punycode::encode(&lower)) {
            Some(Ok(encoded)) => spelled.extend(["xn--", &encoded]),
            _ => spelled.push_str(&lower),
        }
        spelled.extend(part.strip_prefix(label));
    }
    spelled
}

/// The fields of a query or a URL-encoded form, in the order sent. A name may repeat.
pub(crate) fn form_fields(text: &str) -> Vec<Field> {
    let mut fields = Vec::new();
    for pair in text.split('&').filter(|pair| !pair.is_empty()) {
        let (name, sent) = pair.split_once('=').unwrap_or((pair, ""));
        let encoded = sent.contains('%').then(|| with_escaped_spaces(sent));
        fields.push(Field {
            encoded,
            ..Field::new(&decode(&with_escaped_spaces(name)), &decode(&with_escaped_spaces(sent)))
        });
    }
    fields
}

/// A form's `+` as a path has it.
pub(crate) fn with_escaped_spaces(encoded: &str) -> String {
    encoded.replace('+', "%20")
}

/// Adds a field to a query or form. Its value is encoded already.
pub(crate) fn push_pair(pairs: &mut String, name: &str, encoded: &str) {
    pairs.push_str(&[if pairs.is_empty() { "" } else { "&" }, &encode(name), "=", encoded].concat());
}

/// As a form has it, with `+` for a space.
pub(crate) fn encode(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

pub(crate) fn decode(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}
