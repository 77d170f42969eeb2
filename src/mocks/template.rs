//! Fills placeholders from a call, the state, the clock and the rows that its case found.

use std::cell::OnceCell;
use std::fmt::Write;

use super::decision::FilledParts;
use super::plan::Plan;
use super::progress::Progress;
use super::records::{Records, Table};
use crate::error::Error;
use crate::format::{MAX_PAYLOAD_BYTES, MockResponse, Name, Piece, Placeholder, Template};
use crate::matching::{Arguments, State, text_of};
use crate::read::laid_out;
use crate::value::json::{Json, Kind, Shared, Value, escape_into};
use crate::value::path::{Step, follow};
use crate::value::time::iso_time;

/// All that a placeholder can name during one call.
pub struct Scope<'a> {
    pub(super) arguments: &'a Arguments<'a>,
    pub(super) records: &'a Records,
    state: &'a State,
    /// In seconds since 1970.
    now: Option<i64>,
    /// `$now` and `$now.unix`.
    clock: OnceCell<[Json; 2]>,
    /// The values of names such as `$record`. If a name is here twice, the later value counts.
    named: Vec<Named>,
}

struct Named {
    name: Name,
    value: Shared,
    /// For a row with hidden fields, the row without them. A placeholder for the whole row gets this.
    shown: Option<Json>,
}

pub(super) struct Filled {
    pub text: String,
    is_json: bool,
    /// How many placeholders had nothing to fill them.
    pub missing: usize,
}

impl Filled {
    pub fn json(&self) -> Result<Json, Error> {
        if self.is_json { parse_filled(&self.text) } else { Ok(Json::string(&self.text)) }
    }
}

pub(super) fn too_large() -> Error {
    Error::limit(
        "With its placeholders filled in, the response or row is larger than 16 MiB. This limit is fixed: \
         repeat less of the arguments in the template, or give a list a \"limit\"."
            .to_owned(),
    )
}

/// Filling a template keeps its JSON valid, so parsing can fail only by nesting too deep.
pub(super) fn parse_filled(json: &str) -> Result<Json, Error> {
    let message = "With its placeholders filled in, the JSON nests more than 128 deep. This limit is fixed.";
    Json::parse(json).map_err(|_| Error::limit(message.to_owned()))
}

impl<'a> Scope<'a> {
    pub fn new(plan: &Plan, progress: &'a Progress, arguments: &'a Arguments<'a>) -> Self {
        Self {
            arguments,
            records: &progress.records,
            state: &progress.state,
            now: plan.inputs.now.map(|start| start + progress.records.writing_calls),
            clock: OnceCell::new(),
            named: Vec::new(),
        }
    }

    pub(super) fn name(&mut self, name: Name, value: Json) {
        self.named.push(Named { name, value: value.into(), shown: None });
    }

    pub(super) fn name_row(&mut self, name: Name, table: &Table, row: Shared) {
        let shown = table.about.hidden.first().and_then(|_| {
            let mut text = String::new();
            table.write_shown(row.value(), None, &mut text);
            Json::parse(&text).ok()
        });
        self.named.push(Named { name, value: row, shown });
    }

    /// Null counts as missing, unless it is the default.
    pub(super) fn find<'s>(&'s self, placeholder: &'s Placeholder) -> Option<Value<'s>> {
        let is_there = |value: &Value<'_>| value.kind() != Kind::Null;
        if let Some(whole) = &placeholder.as_argument {
            let found = self.arguments.first(whole);
            let starts_at_argument = matches!(whole.steps().first(), Some(Step::Key(first))
                if placeholder.name.is_some() && self.arguments.object().and_then(|all| all.get(first)).is_some());
            if found.is_some() || starts_at_argument {
                return found.filter(is_there);
            }
        }
        let found = match placeholder.name {
            Some(name) => self.find_named(name, placeholder),
            None => self.arguments.first(&placeholder.path),
        };
        found.filter(is_there).or_else(|| match &placeholder.fallback {
            Some(fallback) => self.find(fallback),
            None => placeholder.default.as_ref().map(Json::root),
        })
    }

    fn find_named(&self, name: Name, placeholder: &Placeholder) -> Option<Value<'_>> {
        let steps = placeholder.path.steps().get(1..).unwrap_or_default();
        let rest = placeholder.path.as_str().split_once('.').map(|(_, rest)| rest);
        let start = match (name, steps) {
            (Name::Args, _) => self.arguments.object()?,
            (Name::State, [Step::Key(key)]) => return self.state.get(&**key).map(Json::root),
            (Name::State, _) => return self.state.get(rest?).map(Json::root),
            (Name::Now, _) => {
                let now = self.now?;
                let [text, unix] =
                    self.clock.get_or_init(|| [Json::string(&iso_time(now)), Json::number(now)]);
                return if steps.is_empty() {
                    Some(text.root())
                } else {
                    (rest? == "unix").then(|| unix.root())
                };
            }
            _ => match self.named.iter().rfind(|named| named.name == name)? {
                Named { shown: Some(shown), .. } if steps.is_empty() => shown.root(),
                named => named.value.value(),
            },
        };
        let mut found = None;
        follow(steps, start, &mut |value| {
            found = value;
            true
        });
        found
    }

    pub(super) fn first_unfilled<'t>(&self, template: &'t Template) -> Option<&'t Placeholder> {
        template.all_placeholders().find(|placeholder| self.find(placeholder).is_none())
    }

    /// A placeholder with nothing to fill it gives null for a whole value, and otherwise no text.
    pub(super) fn fill(&self, template: &Template) -> Result<Filled, Error> {
        let mut filled = Filled { text: String::new(), is_json: template.is_json, missing: 0 };
        let out = &mut filled.text;
        for piece in &template.pieces {
            match piece {
                Piece::Literal(text) => out.push_str(text),
                Piece::Value(placeholder) | Piece::Text(placeholder) => {
                    let found = self.find(placeholder);
                    filled.missing += usize::from(found.is_none());
                    match found.filter(|value| value.kind() != Kind::Null) {
                        found if matches!(piece, Piece::Value(_)) => {
                            found.unwrap_or(Value::NULL).push_compact(out)
                        }
                        Some(value) if template.is_json => escape_into(out, &text_of(value)),
                        Some(value) => out.push_str(&text_of(value)),
                        None => {}
                    }
                }
            }
            if out.len() > MAX_PAYLOAD_BYTES {
                return Err(too_large());
            }
        }
        Ok(filled)
    }

    /// Whether the template needs `$next` on the last page. A client would follow such a header for ever.
    fn lacks_next_page(&self, template: &Template) -> bool {
        template.all_placeholders().any(|it| it.name == Some(Name::Next) && self.find(it).is_none())
    }

    pub(super) fn fill_response(&self, response: &MockResponse) -> Result<FilledParts, Error> {
        let mut parts = FilledParts::as_written(response);
        if let Some(template) = &response.template {
            parts.body = self.fill(template)?.text;
            if let Some(layout) = &response.layout {
                parts.body =
                    laid_out(&parse_filled(&parts.body)?.root().compact(), layout, MAX_PAYLOAD_BYTES);
                if parts.body.len() > MAX_PAYLOAD_BYTES {
                    return Err(too_large());
                }
            }
        }
        if let Some(outer) = &response.outer_templates {
            if let Some(lines) = &mut parts.headers {
                let mut filled = Vec::new();
                for ((name, _), template) in lines.drain(..).zip(&outer.headers) {
                    if !self.lacks_next_page(template) {
                        filled.push((name, fit_for_header(&self.fill(template)?.text)));
                    }
                }
                *lines = filled;
            }
            if let Some(template) = &outer.content {
                parts.content = Some(self.fill(template)?.text);
            }
        }
        Ok(parts)
    }
}

/// Percent-encodes what a header's value cannot hold, so that filled text cannot end the header.
fn fit_for_header(text: &str) -> String {
    let mut value = String::new();
    for letter in text.chars() {
        match letter {
            '\t' | ' '..='~' | '\u{80}'..='\u{ff}' => value.push(letter),
            _ => letter.encode_utf8(&mut [0; 4]).bytes().for_each(|byte| _ = write!(value, "%{byte:02X}")),
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use super::fit_for_header;
    use crate::testing::{body, mocks_with};

    #[test]
    fn a_whole_string_keeps_the_type_of_its_value_and_a_part_is_escaped() {
        let mut mocks = mocks_with(
            r#"{ "respond": { "template": true, "json": ["{{n}}", "<{{s}}>", "{{no}}", "<{{no}}>"] } }"#,
        );
        assert_eq!(body(&mut mocks, r#"{"n":1.50,"s":"\"{{n}}"}"#), r#"[1.50,"<\"{{n}}>",null,"<>"]"#);
    }

    #[test]
    fn filled_text_cannot_end_a_header() {
        assert_eq!(fit_for_header("é\r\nx: €"), "é%0D%0Ax: %E2%82%AC");
    }
}
