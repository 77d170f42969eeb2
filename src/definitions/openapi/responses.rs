//! What an operation answers: one success, and one failure for a starter set to use.

use super::Api;
use super::input::xml_name;
use crate::definitions::Definition;
use crate::http::keywords::XML_NAME;
use crate::http::{is_json, is_json_sequence, is_xml};
use crate::json_schema::Schema;
use crate::read::Reader;
use crate::value::json::{Json, Kind, Tree, Value};

/// More than one is kept, as an example may not fit its own schema.
const MOST_EXAMPLES: usize = 3;
const PLAIN_JSON: &str = "application/json";
/// These headers follow from the body that is sent.
const BODY_HEADERS: [&str; 4] = ["content-type", "content-length", "content-encoding", "transfer-encoding"];
const RECORD_HEADERS: [&str; 2] = ["location", "x-total-count"];

impl<'a> Api<'a> {
    /// The parts of a definition that `responses` gives.
    pub(super) fn outcomes(&mut self, reader: &mut Reader, responses: Value<'a>) -> Definition {
        // `default` stands for the success only where nothing else is listed.
        let (only, besides) = match responses.get("default") {
            default if responses.entries().count() == 1 => (default, None),
            default => (None, default),
        };
        let failure = lowest(responses, 400).or(besides.map(|response| (400, response)));
        // A broken error response takes nothing away from the checks, so it is not reported.
        let mut unheard = Reader::at("", reader.limits);
        let failure = failure.map(|(status, response)| self.response(&mut unheard, status, response));
        let (status, response) = lowest(responses, 200).unwrap_or((200, only.unwrap_or(Value::NULL)));
        Definition { failure: failure.map(Box::new), ..self.response(reader, status, response) }
    }

    fn response(&mut self, reader: &mut Reader, status: u16, response: Value<'a>) -> Definition {
        let mut found = Definition { status: (status != 200).then_some(status), ..Definition::default() };
        let response = self.resolved_or_noted(reader, response);
        found.headers = response.and_then(|response| self.headers(reader, response.member("headers")));
        let response = response.filter(|_| !matches!(status, 204 | 205));
        let tests: [fn(&str) -> bool; 4] =
            [|name| name == PLAIN_JSON, is_json, |name| name == "*/*", |_| true];
        let Some((name, media)) = response.and_then(|response| self.media(response, &tests)) else {
            return found;
        };
        let is_whole_json = is_json(&name) || name == "*/*";
        let written =
            media.first_of(&["itemSchema", "schema"]).filter(|schema| schema.kind() == Kind::Object);
        // Without its `$ref` the schema shows its type, which MCP clients look for.
        let schema = written.map(|schema| {
            let names_its_element = is_xml(&name) && schema.has("xml");
            self.resolved(schema)
                .filter(|target| target.kind() == Kind::Object && !names_its_element)
                .unwrap_or(schema)
        });
        let is_stream = is_json_sequence(&name) || name.starts_with("text/event-stream");
        let schema = schema.map(|schema| schema.get("items").filter(|_| is_stream).unwrap_or(schema));
        let mut schema = schema.map(|schema| self.responses.copy_or_reference(schema));
        if let (Some(Tree::Object(members)), Some(written)) = (&mut schema, written.filter(|_| is_xml(&name)))
        {
            members.push((XML_NAME.to_owned(), Tree::string(&xml_name(written))));
        }
        let schema = schema.and_then(|schema| self.responses.finish(reader, &schema));
        if is_whole_json {
            found.output = schema;
        } else {
            found.content = schema;
        }
        found.examples = self.examples(media, is_whole_json);
        found.media_type = (name != PLAIN_JSON && name != "*/*").then_some(name);
        found
    }

    /// One object schema for the headers that a response must have, and for those that a starter with records can fill.
    fn headers(&mut self, reader: &mut Reader, headers: Value<'a>) -> Option<Schema> {
        let mut properties = Vec::new();
        let mut required = Vec::new();
        for (name, header) in headers.members() {
            let header = self.resolved_or_noted(reader, header).unwrap_or(Value::NULL);
            let is_named = |names: &[&str]| names.iter().any(|one| name.eq_ignore_ascii_case(one));
            let is_required = header.is_set("required");
            if is_named(&BODY_HEADERS) || !(is_required || is_named(&RECORD_HEADERS)) {
                continue;
            }
            let media = self.media(header, &[|_| true]).map_or(header, |(_, media)| media);
            let schema = self.responses.copy_or_reference(media.get("schema").unwrap_or(Value::EMPTY_OBJECT));
            let mut members = vec![("allOf".to_owned(), Tree::List(vec![schema]))];
            members
                .extend(self.examples(media, true).map(|list| ("examples".to_owned(), list.root().into())));
            required.extend(is_required.then(|| Tree::string(&name)));
            properties.push((name.into(), Tree::Object(members)));
        }
        if properties.is_empty() {
            return None;
        }
        let members = [
            ("properties".to_owned(), Tree::Object(properties)),
            ("required".to_owned(), Tree::List(required)),
        ];
        self.responses.finish(reader, &Tree::Object(members.into()))
    }

    fn examples(&mut self, media: Value<'a>, is_whole_json: bool) -> Option<Json> {
        let fields: &[&str] =
            if is_whole_json { &["dataValue", "value"] } else { &["serializedValue", "dataValue", "value"] };
        let mut offered = Vec::from_iter(media.get("example"));
        for (_, example) in media.member("examples").entries().take(MOST_EXAMPLES) {
            offered.extend(self.resolved(example).and_then(|example| example.first_of(fields)));
        }
        offered.retain(|&value| self.responses.has_room(value));
        let kept: Vec<_> = offered.iter().map(|value| Tree::Verbatim(value.compact())).collect();
        if kept.is_empty() {
            return None;
        }
        Json::parse(&Tree::List(kept).compact()).ok()
    }
}

/// The response with the lowest status in the class that starts at `first`, or else the one for the whole class, such
/// as `2XX`.
fn lowest(responses: Value<'_>, first: u16) -> Option<(u16, Value<'_>)> {
    let status_of = |code: &str| {
        code.parse().ok().filter(|status| code.len() == 3 && (first..first + 100).contains(status))
    };
    let exact = responses.members().filter_map(|(code, response)| Some((status_of(&code)?, response)));
    exact.min_by_key(|&(status, _)| status).or_else(|| {
        let range = format!("{}XX", first / 100);
        responses
            .members()
            .find(|(code, _)| code.eq_ignore_ascii_case(&range))
            .map(|(_, response)| (first, response))
    })
}

#[cfg(test)]
mod tests {
    use super::lowest;
    use crate::testing::json;

    #[test]
    fn an_exact_status_beats_the_range_of_its_class() {
        let responses = json(r#"{"2xx":0,"204":1,"201":2,"4XX":3}"#);
        let found = [200, 400, 500]
            .map(|first| lowest(responses.root(), first).map(|(status, it)| (status, it.source())));
        assert_eq!(found, [Some((201, "2")), Some((400, "3")), None]);
    }
}
