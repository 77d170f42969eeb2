//! Plays a recorded run through the engine, and judges each answer against the real one.

use indexmap::IndexSet;
use toolmock::format::MockResponse;
use toolmock::matching::ADD_TO_LIST;
use toolmock::value::json::{Json, Tree};
use toolmock::{Decision, Mocks, Reply, RowChange};

use super::example::Example;
use super::json::{Inspect, literal, parse, replace_word};
use super::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Right,
    Blocked,
    Wrong,
}

/// What no set can give as the service did, because the service would not give it twice either.
#[derive(Default)]
pub struct Unrepeatable {
    /// The tables whose new keys are random.
    tables: IndexSet<String>,
    /// The fields that hold the time of a write.
    clock_fields: IndexSet<String>,
}

impl Unrepeatable {
    pub fn of(rules: &[Rule]) -> Self {
        let table = |rule: &Rule| Some(rule.get("create")?.get("in")?.text()?.into_owned());
        Self {
            tables: rules.iter().filter(|rule| rule.invents_keys).filter_map(table).collect(),
            clock_fields: rules.iter().flat_map(|rule| rule.clock_fields.iter().cloned()).collect(),
        }
    }

    fn without_times(&self, body: &str) -> String {
        let Some(mut tree) = self.clock_fields.first().and_then(|_| parse(body)) else {
            return body.to_owned();
        };
        self.blank_times(&mut tree);
        tree.compact()
    }

    fn blank_times(&self, tree: &mut Tree) {
        match tree {
            Tree::List(items) => items.iter_mut().for_each(|item| self.blank_times(item)),
            Tree::Object(members) => {
                members.iter_mut().for_each(|(name, value)| match self.clock_fields.contains(name) {
                    true if !value.is_null() => *value = literal(0),
                    _ => self.blank_times(value),
                })
            }
            Tree::Verbatim(_) => {}
        }
    }
}

/// One run in progress. Like an agent, it goes on with the keys that the set gives it.
pub struct Player<'u> {
    mocks: Mocks,
    unrepeatable: &'u Unrepeatable,
    /// Each random key of the service, and the key that the set made in its place.
    renamed: Vec<(String, String)>,
}

impl<'u> Player<'u> {
    pub fn new(mocks: &Mocks, unrepeatable: &'u Unrepeatable) -> Self {
        Self { mocks: mocks.fork(), unrepeatable, renamed: Vec::new() }
    }

    /// Also gives the position of the case that answered.
    pub fn play(&mut self, example: &Example<'_>) -> (Verdict, Option<usize>) {
        let Some((Decision { response: Some(reply), case, changes, .. }, real)) =
            self.call(example).zip(example.result.as_ref())
        else {
            return (Verdict::Blocked, None);
        };
        let answered = self.unrepeatable.without_times(&reply.body);
        let recorded = self.unrepeatable.without_times(&real.body);
        for change in changes
            .iter()
            .filter(|it| it.change == RowChange::Created && self.unrepeatable.tables.contains(&it.table))
        {
            let is_between_words = |letter: char| !letter.is_alphanumeric() && !"_-".contains(letter);
            let mut words = recorded.split(is_between_words).zip(answered.split(is_between_words));
            self.renamed
                .extend(words.find(|it| it.1 == change.key).map(|it| (it.0.to_owned(), it.1.to_owned())));
        }
        let is_right = answered == self.with_own_keys(&recorded) && self.has_same_details(&reply, real);
        (if is_right { Verdict::Right } else { Verdict::Wrong }, case)
    }

    /// Does what a case's `setState` would.
    pub fn mark(&mut self, marks: &[(String, Tree)]) {
        let state = &mut self.mocks.progress.state;
        for (name, value) in marks {
            let (name, value) = match name.strip_suffix(ADD_TO_LIST) {
                Some(list) => {
                    let known = state.get(list).map(|known| Tree::from(known.root()));
                    (list, Tree::List(known.iter().flat_map(Tree::items).chain([value]).cloned().collect()))
                }
                None => (name.as_str(), value.clone()),
            };
            state.extend(Json::parse(&value.compact()).ok().map(|value| (name.to_owned(), value)));
        }
    }

    fn call(&mut self, example: &Example<'_>) -> Option<Decision> {
        let Some(mut request) = example.call.request.clone() else {
            let args = self.with_own_keys(&example.call.args);
            return self.mocks.call(&example.call.tool, &args).ok();
        };
        request.url = self.with_own_keys(&request.url);
        request.body = self.with_own_keys(&request.body);
        self.mocks.call_request(&request.to_request()).ok()
    }

    fn with_own_keys(&self, text: &str) -> String {
        self.renamed.iter().fold(text.to_owned(), |text, (real, own)| replace_word(&text, real, own))
    }

    fn has_same_details(&self, reply: &Reply, real: &MockResponse) -> bool {
        let is_telling = |header: &&(String, String)| header.0 == "location" || header.0 == "link";
        let has_header = |(name, value): &(String, String)| {
            reply
                .headers
                .iter()
                .flatten()
                .any(|own| own.0 == *name && own.1.contains(&self.with_own_keys(value)))
        };
        let content = real.content.as_ref().map(|content| self.with_own_keys(&content.root().compact()));
        reply.status.unwrap_or(200) == real.status.unwrap_or(200)
            && reply.is_error == real.is_failure()
            && reply.base64 == real.base64
            && reply.content == content
            && reply.rpc_error.as_ref() == real.rpc_error.as_deref()
            && real.headers.iter().flatten().filter(is_telling).all(has_header)
    }
}
