//! What the cases that a set already has mean for those that are added to it.

use rustc_hash::FxHashMap;
use toolmock::matching::{ADD_TO_LIST, state_items};
use toolmock::read::read_stub;
use toolmock::value::json::{Json, Tree, Value};

use super::call::{CleanCall, digest, outcome_of};
use super::case::{ExactCase, Needs, Note, StateUses};
use super::footprint::{ALL_CALLS, Footprint};
use super::matcher::{compared_arguments, identity};
use super::matching::label;
use super::order::WriteNames;

/// Tells a case from all others, also after a later save has added to its state.
pub(super) fn case_id(tool: &str, case: Value<'_>) -> String {
    let others = case.members().filter(|(name, _)| name != "whenState" && name != "setState");
    let texts: Vec<String> = others.map(|(_, value)| value.compact()).collect();
    format!("{:016x}", digest(&(tool, texts, made(&needs_of(case)))))
}

fn needs_of(case: Value<'_>) -> Needs {
    let calls = |value| {
        let mut calls: Vec<String> =
            state_items(value).map(|it| toolmock::matching::text_of(it).into()).collect();
        calls.sort_unstable();
        calls
    };
    members_of(case, "whenState").map(|(name, value)| (name, calls(value))).collect()
}

fn members_of<'a>(case: Value<'a>, field: &str) -> impl Iterator<Item = (String, Value<'a>)> + use<'a> {
    case.get(field).unwrap_or(Value::NULL).members().map(|(name, value)| (name.into_owned(), value))
}

/// Without the names that only have to be unset, which a case lacks while nothing sets them.
fn made(needs: &Needs) -> Needs {
    let mut made = needs.clone();
    made.retain(|name, calls| !calls.is_empty() || name == ALL_CALLS);
    made
}

/// A recorded case of the set, with all the names that could come to matter to it.
pub(super) struct StoredCase<'a> {
    case: Value<'a>,
    depends_on: Vec<String>,
    notes: Vec<Note>,
}

#[derive(Default)]
pub(super) struct Stored {
    pub names: WriteNames,
    pub uses: StateUses,
    /// The outcomes that the set gives, by matcher and state.
    outcomes: FxHashMap<(String, Needs), Vec<u64>>,
}

impl Stored {
    /// Takes note of one case. Only a recorded case is given back, since only those are ever amended.
    pub fn read<'a>(&mut self, tool: &str, mock: Value<'a>, case: Value<'a>) -> Option<StoredCase<'a>> {
        let responses = read_stub(case.source().as_bytes(), false).ok()?.respond;
        let (identity, mut needs) = (identity(tool, case), needs_of(case));
        let outcomes: Vec<u64> = responses.iter().map(outcome_of).collect();
        self.outcomes.entry((identity.clone(), made(&needs))).or_default().extend(&outcomes);

        let text_at = |owner: Value<'_>, name| owner.get(name).and_then(|it| Some(it.as_str()?.into_owned()));
        let from = text_at(case.get("recorded")?, "from").unwrap_or_default();
        let is_write_note = |name: &str| name.starts_with("writes to ") || name.starts_with("all writes");
        let write =
            members_of(case, "setState").find(|(name, _)| is_write_note(name)).and_then(|it| it.1.as_str());
        let route = text_at(mock, "request");
        let call = CleanCall {
            tool: tool.to_owned(),
            route,
            from,
            read_only: Some(write.is_none()),
            not_found: Some(responses.iter().any(|it| matches!(it.status, Some(404 | 410)))),
            ..CleanCall::default()
        };
        let compared = compared_arguments(case);
        let arguments = compared.as_ref().map_or(Value::EMPTY_OBJECT, Json::root);
        let footprints: Vec<_> =
            responses.iter().map(|it| Footprint::of(&call, arguments, &it.body)).collect();

        let is_refusal = needs.remove(ALL_CALLS).is_some();
        let note =
            |name: &str, value: &str| Note { name: name.to_owned(), value: value.to_owned(), adds: true };
        let mut notes = Vec::new();
        if let Some(write) = &write {
            self.names.adopt(&identity, &needs, outcomes.first().copied().unwrap_or(0), write);
            notes.extend(footprints.iter().flat_map(|it| &it.changes).map(|name| note(name, write)));
        }
        if is_refusal {
            self.uses.depended_on.insert(ALL_CALLS.to_owned());
        } else {
            notes.push(note(ALL_CALLS, &write.map_or_else(|| label(tool, arguments), String::from)));
        }
        let asks_for_all = footprints.first().is_some_and(|it| needs.contains_key(&it.all_writes));
        let own = footprints.into_iter().filter(|_| !asks_for_all).flat_map(|it| it.depends_on);
        let depends_on: Vec<String> = needs.into_keys().chain(own).collect();
        self.uses.depended_on.extend(depends_on.iter().cloned());
        self.uses.changed.extend(notes.iter().map(|note| note.name.clone()));
        Some(StoredCase { case, depends_on, notes })
    }

    /// `None` when the set has no case for that call in that state. Otherwise, whether it gives the same result.
    pub fn agrees_with(&self, case: &ExactCase<'_>) -> Option<bool> {
        let outcomes = self.outcomes.get(&(case.identity.clone(), made(&case.needs)))?;
        Some(case.calls.first().is_some_and(|(_, outcome)| outcomes.contains(outcome)))
    }
}

impl StoredCase<'_> {
    /// What its `whenState` must gain, so that it does not answer after an added write that it depends on.
    pub fn more_needs(&self, added: &StateUses) -> Vec<(String, Tree)> {
        let known = needs_of(self.case);
        let new =
            self.depends_on.iter().filter(|name| added.changed.contains(*name) && !known.contains_key(*name));
        let unset: indexmap::IndexSet<&String> = new.collect();
        unset.into_iter().map(|name| (name.clone(), Tree::Verbatim("null".to_owned()))).collect()
    }

    /// What its `setState` must gain, so that the added cases which depend on it know when it has answered.
    pub fn more_notes(&self, added: &StateUses) -> Vec<(String, Tree)> {
        let is_noted = |wanted: &str| {
            members_of(self.case, "setState").any(|(name, _)| name.trim_end_matches(ADD_TO_LIST) == wanted)
        };
        let new =
            self.notes.iter().filter(|note| added.depended_on.contains(&note.name) && !is_noted(&note.name));
        new.map(Note::member).collect()
    }
}
