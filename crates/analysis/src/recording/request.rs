//! Conditions on what an HTTP request held beside its arguments, so that requests which differed stay apart.

use indexmap::IndexSet;
use toolmock::error::Error;
use toolmock::format::{MockResponse, Route};
use toolmock::http::{RequestArguments, RequestParts, has_body};
use toolmock::value::json::{Json, Kind, Tree, Value};
use toolmock::value::path::{Path, Step, spell};
use toolmock::value::url::Url;

use super::call::{CleanCall, CleanRequest, REDACTED};
use super::conditions::{object, on_text, on_value, without_value};

/// These say how one request was sent or traced. They differ between clients and runs, and do not choose the answer.
/// A name that ends in `*` stands for all that start with it.
const TRANSFER_HEADERS: &str = "accept-encoding amz-sdk-* b3 baggage cache-control connection content-digest \
    content-encoding content-length content-md5 content-type cookie date digest dnt expect forwarded keep-alive \
    newrelic pragma priority proxy-* sentry-trace signature* te trace* transfer-encoding upgrade-insecure-requests via \
    x-amz-checksum-* x-amz-content-sha256 x-amz-date x-b3-* x-cloud-trace-context x-datadog-* x-forwarded-* \
    x-goog-api-client x-ms-date x-stainless-* x-stripe-client-*";
/// So do the headers whose names end in one of these.
const TRANSFER_ENDINGS: &str = "correlation-id idempotency-key nonce request-id retry-count signature span-id timestamp trace-id -user-agent";
/// A client adds these by itself, so they count only where the service names them in `Vary` and the requests differ.
const CLIENT_HEADERS: &str = "access-control-* host origin referer sec-* user-agent x-requested-with";
/// A client that has no preference sends one of these, or no header.
const WILDCARDS: [&str; 2] = ["*", "*/*"];

/// A recorded request, as the engine reads it.
pub(super) struct ReadRequest<'c> {
    sent: &'c CleanRequest,
    /// `$body`, `$query` and the like. A request whose body is malformed has none.
    pub parts: Vec<(&'static str, Json)>,
}

impl<'c> ReadRequest<'c> {
    pub fn of(sent: &'c CleanRequest) -> Result<Self, Error> {
        let request = sent.to_request();
        let url =
            Url::parse(&sent.url).ok_or_else(|| Error::bad_value("its URL cannot be read".to_owned()))?;
        let arguments: RequestArguments = RequestParts::read(&request, &url)?.arguments(&[], None);
        let parts = arguments.read(&mut Vec::new())?.request_parts().to_vec();
        Ok(Self { sent, parts })
    }

    fn part(&self, name: &str) -> Value<'_> {
        self.parts.iter().find(|part| part.0 == name).map_or(Value::NULL, |part| part.1.root())
    }

    fn names_in(&self, part: &str) -> impl Iterator<Item = String> {
        self.part(part).members().map(|(name, _)| name.into_owned())
    }

    fn media_type(&self) -> String {
        let content_type = self.sent.header("content-type").unwrap_or_default();
        content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
    }

    /// What the request held that no condition can ask for: the names of uploaded files, and XML that is no argument.
    pub fn unmatched(&self, compares_xml: bool) -> String {
        let (media_type, body) = (self.media_type(), &self.sent.body);
        if media_type.starts_with("multipart/") {
            let file_names = body.split("; filename=\"").skip(1).filter_map(|rest| rest.split('"').next());
            return file_names.collect::<Vec<_>>().join("\n");
        }
        if !compares_xml || !media_type.ends_with("xml") {
            return String::new();
        }
        body.split('>').map(str::trim).filter(|piece| !piece.starts_with("<?xml")).collect()
    }

    /// How `toolmock drift` must send the request again, where that is not the usual way.
    pub fn layout(&self) -> Option<Tree> {
        let query: Vec<Tree> = self.names_in("$query").map(|name| Tree::string(&name)).collect();
        // Some clients label JSON as a form.
        let is_json = self.sent.body.trim_start().starts_with(['[', '{']);
        let media_type = if is_json { String::new() } else { self.media_type() };
        let mut layout = Vec::new();
        if !query.is_empty() {
            layout.push(("query".to_owned(), Tree::List(query)));
        }
        if media_type.ends_with("form-urlencoded") {
            layout.push(("form".to_owned(), Tree::Verbatim("true".to_owned())));
        } else if media_type.starts_with("multipart/") || media_type.ends_with("xml") {
            layout.push(("mediaType".to_owned(), Tree::string(&media_type)));
        }
        (has_body(&self.sent.method) && !layout.is_empty()).then_some(Tree::Object(layout))
    }
}

/// What the cases of one tool must ask for, which depends on all of its requests.
pub(super) struct RequestConditions<'i> {
    ignored: &'i [Path],
    in_path: Vec<String>,
    has_bodies: bool,
    /// The fields whose name is also that of one in the query or the path, which hides them among the arguments.
    hidden: Vec<(&'static str, String)>,
    /// The headers that could have chosen the answer.
    headers: IndexSet<String>,
}

impl<'i> RequestConditions<'i> {
    pub fn new(
        route: Option<&Route>,
        requests: &[&ReadRequest<'_>],
        responses: &[&MockResponse],
        ignored: &'i [Path],
    ) -> Self {
        let in_path: Vec<String> = route.iter().flat_map(|it| it.parameters()).map(str::to_owned).collect();
        let names = |part| requests.iter().flat_map(|it| it.names_in(part)).collect::<IndexSet<_>>();
        let in_query = names("$query");
        let mut hidden = Vec::new();
        for name in names("$body") {
            if in_query.contains(&name) || in_path.contains(&name) {
                hidden.push(("$body", name));
            }
        }
        hidden
            .extend(in_query.into_iter().filter(|name| in_path.contains(name)).map(|name| ("$query", name)));
        hidden.retain(|(_, name)| ignored.iter().all(|path| path.as_str() != name));
        let has_bodies = requests.iter().any(|request| !request.sent.body.is_empty());
        Self { ignored, in_path, has_bodies, hidden, headers: choosing_headers(requests, responses) }
    }

    /// `arguments` are those that the request gave its tool. The error says why no case can take the request.
    pub fn of(
        &self,
        call: &CleanCall,
        request: &ReadRequest<'_>,
        arguments: Value<'_>,
    ) -> Result<Vec<Tree>, String> {
        if request.parts.is_empty() {
            // No condition holds for a malformed body, and the arguments then leave out the path and the query.
            if self.in_path.is_empty() && !request.sent.url.contains('?') {
                return Ok(Vec::new());
            }
            return Err("its body is malformed, so no case could ask for its path or query".to_owned());
        }
        let has_wide_gap = call.has_wide_gap.unwrap_or(false);
        let mut when = Vec::new();
        let mut ask = |steps: &[&str], conditions: &dyn Fn(&str) -> Vec<Tree>| {
            let arg = spell(&steps.iter().map(|&key| Step::Key(key.into())).collect::<Vec<_>>());
            if !self.ignored.iter().any(|path| path.as_str().eq_ignore_ascii_case(&arg)) {
                when.extend(conditions(&arg));
            }
        };

        let body = request.part("$body");
        if body.kind() == Kind::Null || (body.kind() == Kind::Object && body.is_empty()) {
            // A list or a text gives no arguments either, so a case for no body has to say so.
            if self.has_bodies || has_body(&request.sent.method) {
                ask(&["$body"], &|arg| vec![without_value(arg, "isEmpty")]);
            }
        } else if body.kind() != Kind::Object && !self.is_in_arguments(request, arguments) {
            ask(&["$body"], &|arg| on_value(arg, Some(body), has_wide_gap));
        }
        for (part, name) in &self.hidden {
            ask(&[part, name], &|arg| on_value(arg, request.part(part).get(name), has_wide_gap));
        }
        for name in &self.headers {
            ask(&["$headers", name], &|arg| match chosen(request, name) {
                Some(value) => on_text(arg, value, has_wide_gap),
                None => vec![unchosen(arg)],
            });
        }
        Ok(when)
    }

    /// Whether definitions made arguments of an XML or multipart body. The body's own layout then does not count.
    fn is_in_arguments(&self, request: &ReadRequest<'_>, arguments: Value<'_>) -> bool {
        let media_type = request.media_type();
        if media_type.starts_with("multipart/") {
            return arguments.get("$body").is_some();
        }
        let stem = |name: &str| name.split('[').next().unwrap_or_default().to_owned();
        let in_url: Vec<String> = request.names_in("$query").map(|name| stem(&name)).collect();
        let is_from_body = |name: String| !in_url.contains(&name) && !self.in_path.contains(&name);
        media_type.ends_with("xml") && arguments.members().any(|(name, _)| is_from_body(stem(&name)))
    }
}

fn choosing_headers(requests: &[&ReadRequest<'_>], responses: &[&MockResponse]) -> IndexSet<String> {
    let response_headers = responses.iter().flat_map(|response| response.headers.iter().flatten());
    let vary = response_headers.filter(|header| header.0 == "vary").flat_map(|header| header.1.split(','));
    let varying: IndexSet<String> = vary.map(|name| name.trim().to_ascii_lowercase()).collect();
    let sent = requests.iter().flat_map(|request| &request.sent.headers).map(|header| header.0.clone());
    let mut names: IndexSet<String> = varying.iter().cloned().chain(sent).collect();
    names.retain(|name| {
        let values: IndexSet<_> = requests.iter().map(|request| chosen(request, name)).collect();
        let is_transfer = is_listed(name, TRANSFER_HEADERS)
            || TRANSFER_ENDINGS.split(' ').any(|ending| name.ends_with(ending));
        if is_transfer
            || name.is_empty()
            || name == "*"
            || name == "authorization"
            || values.contains(&Some(REDACTED))
        {
            return false;
        }
        if is_listed(name, CLIENT_HEADERS) {
            return varying.contains(name) && values.len() > 1;
        }
        // A list of preferences is a client's default, such as a browser's `Accept`.
        let is_default =
            |value: &Option<&str>| value.is_none_or(|it| name.starts_with("accept") && it.contains(','));
        varying.contains(name) || values.len() > 1 || !values.iter().all(is_default)
    });
    names.sort_unstable();
    names
}

fn is_listed(name: &str, list: &str) -> bool {
    list.split(' ')
        .any(|entry| entry.strip_suffix('*').map_or(entry == name, |start| name.starts_with(start)))
}

/// The header's value, unless that states no preference.
fn chosen<'r>(request: &ReadRequest<'r>, name: &str) -> Option<&'r str> {
    request.sent.header(name).filter(|value| !(name.starts_with("accept") && WILDCARDS.contains(value)))
}

fn unchosen(arg: &str) -> Tree {
    let missing = without_value(arg, "isMissing");
    if !arg.starts_with("$headers.accept") {
        return missing;
    }
    let wildcards = Tree::List(WILDCARDS.map(Tree::string).into());
    let wildcard =
        object([("arg", Tree::string(arg)), ("op", Tree::string("isOneOf")), ("value", wildcards)]);
    object([("anyOf", Tree::List(vec![missing, wildcard]))])
}
