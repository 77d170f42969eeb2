//! What an operation answers: one success, and one failure for a starter set to use.

use super::{Api, member};
use crate::definitions::Definition;
use crate::http::{is_json, is_json_sequence};
use crate::read::Reader;
use crate::value::json::{Json, Kind, Tree, Value};

/// More than one is kept, as an example may not fit its own schema.
const MOST_EXAMPLES: usize = 3;
const PLAIN_JSON: &str = "application/json";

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
        let response = self.resolved_or_noted(reader, response).filter(|_| !matches!(status, 204 | 205));
        let tests: [fn(&str) -> bool; 4] =
            [|name| name == PLAIN_JSON, is_json, |name| name == "*/*", |_| true];
        let Some((name, media)) = response.and_then(|response| self.media(response, &tests)) else {
            return found;
        };
        let is_whole_json = is_json(&name) || name == "*/*";
        let written =
            media.get("itemSchema").or(media.get("schema")).filter(|schema| schema.kind() == Kind::Object);
        // Without its `$ref` the schema shows its type, which MCP clients look for.
        let schema = written.map(|schema| {
            self.resolved(schema).filter(|target| target.kind() == Kind::Object).unwrap_or(schema)
        });
        let is_stream = is_json_sequence(&name) || name.starts_with("text/event-stream");
        let schema = schema.map(|schema| schema.get("items").filter(|_| is_stream).unwrap_or(schema));
        let schema = schema.map(|schema| self.responses.copy_or_reference(schema));
        let schema = schema.and_then(|schema| self.responses.finish(reader, &schema));
        *(if is_whole_json { &mut found.output } else { &mut found.content }) = schema;
        found.examples = self.examples(media, is_whole_json);
        found.media_type = (name != PLAIN_JSON && name != "*/*").then_some(name);
        found
    }

    fn examples(&mut self, media: Value<'a>, is_whole_json: bool) -> Option<Json> {
        let named = member(media, "examples").entries().take(MOST_EXAMPLES).filter_map(|(_, example)| {
            let example = self.resolved(example)?;
            let serialized = example.get("serializedValue").filter(|_| !is_whole_json);
            serialized.or(example.get("dataValue")).or(example.get("value"))
        });
        let mut values: Vec<Value<'a>> = media.get("example").into_iter().chain(named).collect();
        values.retain(|&value| self.responses.has_room(value));
        let list = Tree::List(values.iter().map(|value| Tree::Verbatim(value.compact())).collect());
        Json::parse(&list.compact()).ok().filter(|_| !values.is_empty())
    }
}

/// The lowest response of the hundred that starts at `first`, or else the one for them all, such as `2XX`.
fn lowest(responses: Value<'_>, first: u16) -> Option<(u16, Value<'_>)> {
    let numbered = responses.members().filter_map(|(code, response)| Some((code.parse().ok()?, response)));
    let range = format!("{}XX", first / 100);
    let of_range = || responses.members().find(|(code, _)| code.eq_ignore_ascii_case(&range));
    let found =
        numbered.filter(|(code, _)| (first..first + 100).contains(code)).min_by_key(|(code, _)| *code);
    found.or_else(|| Some((first, of_range()?.1)))
}
