//! A case that replays recorded calls, and the state that it needs and notes.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use toolmock::matching::ADD_TO_LIST;
use toolmock::value::json::Tree;

use super::call::CleanCall;
use super::conditions::object;
use super::footprint::ALL_CALLS;
use super::matcher::Matcher;

/// A case's `whenState`: by name in the state, the calls that must have noted themselves there, sorted.
pub type Needs = BTreeMap<String, Vec<String>>;

/// One member of a case's `setState`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub name: String,
    pub value: String,
    /// Whether the value is added to those under the name. Otherwise it replaces them.
    pub adds: bool,
}

impl Note {
    pub fn member(&self) -> (String, Tree) {
        let ending = if self.adds { ADD_TO_LIST } else { "" };
        (format!("{}{ending}", self.name), Tree::string(&self.value))
    }
}

#[derive(Clone, Debug)]
pub struct ExactCase<'c> {
    /// The calls whose responses it gives in turn, each with its outcome. There is at least one.
    pub calls: Vec<(&'c CleanCall, u64)>,
    pub matcher: Matcher,
    /// The same for the cases that take the same call in different states.
    pub identity: String,
    pub needs: Needs,
    pub notes: Vec<Note>,
    pub times: Option<usize>,
    /// Set when an earlier run got another result from the very same calls, so that run's case answers first.
    pub hidden_run: Option<usize>,
    pub(super) layout: Option<Tree>,
}

impl<'c> ExactCase<'c> {
    pub fn call(&self) -> Option<&'c CleanCall> {
        self.calls.first().map(|(call, _)| *call)
    }

    pub fn tool(&self) -> &'c str {
        self.call().map_or("", |call| &call.tool)
    }

    /// The case as a set has it.
    pub fn to_json(&self) -> Tree {
        let mut members = Vec::new();
        let mut add = |name: &str, value: Option<Tree>| members.extend(value.map(|it| (name.to_owned(), it)));
        add("label", self.hidden_run.map(|run| Tree::string(&format!("What run {} got instead", run + 1))));
        for (name, value) in self.matcher.members() {
            add(&name, Some(value));
        }
        add(
            "whenState",
            unless_empty(self.needs.iter().map(|(name, calls)| (name.clone(), needed(calls))).collect()),
        );
        add("respond", Some(self.responses()));
        add("setState", unless_empty(self.notes.iter().map(Note::member).collect()));
        add("times", self.times.map(|times| Tree::Verbatim(times.to_string())));
        add(
            "recorded",
            self.call().map(|it| object([("at", Tree::string(&it.at)), ("from", Tree::string(&it.from))])),
        );
        add("meta", self.layout.clone().map(|layout| object([("request", layout)])));
        Tree::Object(members)
    }

    /// The last response repeats by itself, so it is written once.
    fn responses(&self) -> Tree {
        let last = self.calls.last().map(|(_, outcome)| *outcome);
        let count = self.calls.iter().rposition(|(_, outcome)| Some(*outcome) != last).map_or(1, |at| at + 2);
        let written = self.calls.iter().take(count).filter_map(|(call, _)| call.response.clone());
        let mut responses: Vec<Tree> = written.map(Tree::Verbatim).collect();
        if count == 1
            && let Some(only) = responses.pop()
        {
            return only;
        }
        Tree::List(responses)
    }
}

fn unless_empty(members: Vec<(String, Tree)>) -> Option<Tree> {
    if members.is_empty() { None } else { Some(Tree::Object(members)) }
}

fn needed(calls: &[String]) -> Tree {
    match calls {
        [] => Tree::Verbatim("null".to_owned()),
        [only] => Tree::string(only),
        _ => Tree::List(calls.iter().map(|call| Tree::string(call)).collect()),
    }
}

/// The names in the state that some cases depend on, and those that they change.
#[derive(Clone, Debug, Default)]
pub struct StateUses {
    pub depended_on: FxHashSet<String>,
    pub changed: FxHashSet<String>,
}

impl StateUses {
    pub fn of(cases: &[ExactCase<'_>]) -> Self {
        Self {
            depended_on: cases.iter().flat_map(|case| case.needs.keys()).cloned().collect(),
            changed: cases.iter().flat_map(|case| &case.notes).map(|note| note.name.clone()).collect(),
        }
    }
}

/// Drops each name that ties a case to no other case, here or among `others`. So a recording of reads has no state.
pub(super) fn drop_idle_names(cases: &mut [ExactCase<'_>], others: &StateUses) {
    let (mut askers, mut changers): (FxHashMap<String, usize>, FxHashMap<String, usize>) = Default::default();
    for case in cases.iter() {
        case.needs.keys().for_each(|name| *askers.entry(name.clone()).or_default() += 1);
        case.notes.iter().for_each(|note| *changers.entry(note.name.clone()).or_default() += 1);
    }
    for case in cases {
        let is_own =
            |name: &str| case.needs.contains_key(name) && case.notes.iter().any(|note| note.name == name);
        let is_tie = |name: &String| {
            let count = |users: &FxHashMap<String, usize>| users.get(name).copied().unwrap_or(0);
            let asking = count(&askers) + usize::from(others.depended_on.contains(name));
            let changing = count(&changers) + usize::from(others.changed.contains(name));
            asking > 0 && changing > 0 && (asking + changing > 2 || !is_own(name))
        };
        // A write keeps one name that it both needs and changes, so that it cannot be made once more than it was.
        let anchor = case.notes.iter().map(|note| &note.name).find(|name| *name != ALL_CALLS && is_own(name));
        let names = case.needs.keys().chain(case.notes.iter().map(|note| &note.name));
        let kept: FxHashSet<String> = names.filter(|name| is_tie(name)).chain(anchor).cloned().collect();
        case.needs.retain(|name, calls| kept.contains(name) || name == ALL_CALLS || !calls.is_empty());
        case.notes.retain(|note| kept.contains(&note.name));
    }
}

/// Makes one case of each stretch of calls that need and note the same. A case that another follows gets `times`.
pub(super) fn join_sequences(cases: Vec<ExactCase<'_>>) -> Vec<ExactCase<'_>> {
    let mut joined: Vec<ExactCase<'_>> = Vec::new();
    for case in cases {
        let goes_on = |last: &&mut ExactCase<'_>| {
            last.identity == case.identity && last.needs == case.needs && last.hidden_run == case.hidden_run
        };
        match joined.last_mut().filter(goes_on) {
            Some(last) if last.notes == case.notes => last.calls.extend(case.calls),
            Some(last) => {
                last.times = Some(last.calls.len());
                joined.push(case);
            }
            None => joined.push(case),
        }
    }
    joined
}
