//! The entries of the corpus, as its README describes them. Sets stay raw, to keep their key order.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use serde_json::{Result, Value, from_str};
use toolmock::{Policy, Request, Setup};

type Raw = Box<RawValue>;

#[derive(Deserialize)]
pub struct Named {
    pub rule: String,
}

#[derive(Deserialize)]
pub struct Vector {
    case: Raw,
    pub matches: Vec<String>,
    pub misses: Vec<String>,
}

#[derive(Deserialize)]
pub struct Script {
    pub script: Vec<Action>,
}

#[derive(Deserialize)]
pub struct Refusal {
    pub errors: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Options {
    sets: Vec<Raw>,
    steps: BTreeMap<String, Vec<Raw>>,
    policy: Option<Raw>,
    policies: BTreeMap<String, Raw>,
    tools: Option<Raw>,
    records: BTreeMap<String, Raw>,
    now: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Action {
    pub call: Option<String>,
    pub r#match: Option<String>,
    args: Option<Raw>,
    pub request: Option<WrittenRequest>,
    pub expect: Option<Value>,
    pub throws: Option<Value>,
    #[serde(deserialize_with = "even_if_null")]
    pub step: Option<Option<String>>,
    pub reset: bool,
    pub fork: Option<Options>,
    pub leave_fork: bool,
    pub journal: Option<Vec<String>>,
    pub store: Option<Stored>,
    pub changes: Option<Value>,
    pub table: Option<String>,
    pub r#where: Option<Raw>,
    pub rows: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    pub table: String,
    pub key: String,
    pub row: Option<Raw>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct WrittenRequest {
    method: String,
    url: String,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    body: Option<Raw>,
}

impl WrittenRequest {
    pub fn request(&self) -> Request {
        let bare =
            Request::new(&self.method, &self.url).body(self.body.as_deref().map(text_of).unwrap_or_default());
        self.headers.iter().fold(bare, |request, (name, value)| request.header(name, value))
    }
}

fn even_if_null<'de, D: Deserializer<'de>>(
    field: D,
) -> std::result::Result<Option<Option<String>>, D::Error> {
    Option::deserialize(field).map(Some)
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Plain(String),
    Joined { join: Vec<Text> },
    Repeated(String, usize),
}

impl Text {
    fn expand(self) -> String {
        match self {
            Self::Plain(text) => text,
            Self::Joined { join } => join.into_iter().map(Self::expand).collect(),
            Self::Repeated(text, count) => text.repeat(count),
        }
    }
}

/// What text stands for. Any other JSON stands for itself.
fn text_of(raw: &RawValue) -> String {
    from_str(raw.get()).map_or_else(|_| raw.get().to_owned(), Text::expand)
}

impl Vector {
    pub fn setup(&self) -> Result<Setup> {
        let case = match from_str::<BTreeMap<String, Raw>>(self.case.get()) {
            Ok(mut fields) => {
                fields.entry("respond".to_owned()).or_insert(from_str("{}")?);
                serde_json::to_string(&fields)?
            }
            Err(_) => from_str(self.case.get())?,
        };
        Ok(Setup::new().set(format!(r#"{{"name":"A","tools":{{"t":{{"cases":[{case}]}}}}}}"#)))
    }
}

impl Options {
    pub fn setup(&self) -> Setup {
        let mut setup = self.sets.iter().fold(Setup::new(), |setup, set| setup.set(text_of(set)));
        for (name, sets) in &self.steps {
            setup = setup.step(name, sets.iter().map(|set| text_of(set)));
        }
        for (tool, written) in &self.policies {
            setup = setup.tool_policy(tool, policy(written));
        }
        setup = self.tools.iter().fold(setup, |setup, tools| setup.tools(tools.get()));
        setup = self.records.iter().fold(setup, |setup, (name, table)| setup.table(name, table.get()));
        setup = self.now.iter().fold(setup, |setup, now| setup.now(now));
        self.policy.iter().fold(setup, |setup, written| setup.policy(policy(written)))
    }
}

fn policy(written: &RawValue) -> Policy {
    match written.get() {
        "\"block\"" => Policy::Block,
        "\"live\"" => Policy::Live,
        response => Policy::Respond(response.to_owned()),
    }
}

impl Action {
    pub fn arguments(&self) -> String {
        self.args.as_deref().map_or_else(|| "{}".to_owned(), text_of)
    }
}

/// Whether `actual` has all that `expected` lists. An expected null is an absent field.
pub fn includes(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            expected.iter().all(|(key, value)| includes(actual.get(key).unwrap_or(&Value::Null), value))
        }
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && std::iter::zip(actual, expected).all(|(a, b)| includes(a, b))
        }
        _ => actual == expected,
    }
}
