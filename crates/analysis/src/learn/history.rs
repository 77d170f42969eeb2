//! Follows each row through each run: how it was at the start, and how it was before and after each call.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use toolmock::value::json::Tree;

use super::example::Example;
use super::json::{Inspect, add_scalars, have_same_text, set};
use super::keys::number_of;
use super::names::{deletes, has_word, identifies};
use super::reach::{Reach, Write};
use super::tables::{Shows, Table, Tables};
use crate::recording::Role;

/// A row is compared with at most this many of the latest writes, so a long run takes time in step with its length.
const RECENT_WRITES: usize = 24;

#[derive(Clone, Default, PartialEq)]
pub enum Known {
    Row(Tree),
    Deleted,
    /// No run showed a row with the key at its start, and this run has made none.
    Unseen,
    #[default]
    Unsure,
}

impl Known {
    pub fn row(&self) -> Option<&Tree> {
        if let Self::Row(row) = self { Some(row) } else { None }
    }
}

/// The rows that a run has changed in one table, in the order that it first changed them.
pub type Changes = IndexMap<String, Known>;

/// What is known of one call's row.
#[derive(Default)]
pub struct Facts {
    pub key: Option<String>,
    pub before: Known,
    /// As the result showed it, or else as the next read did.
    pub after: Known,
    /// Whether a call showed the whole row after the write, or that it was gone.
    pub is_confirmed: bool,
    /// For a list: how the table then differed from its start, if that is certain.
    pub changes: Option<Changes>,
}

/// Fills the tables with their starting rows. Gives the facts of each example, and what each write may change.
pub fn follow(examples: &[Example<'_>], tables: &mut Tables) -> (Vec<Facts>, Reach) {
    let writes: Vec<Option<Write>> = examples.iter().map(|example| Write::of(example, tables)).collect();
    collect_rows(examples, &writes, tables);
    order_rows(examples, tables);
    find_scopes(examples, tables);
    let mut reach = Reach::new(writes, tables);
    // The first pass finds the writes that have side effects, and the second no longer trusts a table after those.
    let mut facts = Vec::new();
    for _ in 0..2 {
        let runs = examples.chunk_by(|a, b| a.run == b.run);
        facts = runs.flat_map(|run| follow_run(run, tables, &mut reach)).collect();
    }
    (facts, reach)
}

/// A row counts as a starting row if it was read before any write that could have made or changed it.
fn collect_rows(examples: &[Example<'_>], writes: &[Option<Write>], tables: &mut Tables) {
    let mut found = Vec::new();
    let mut keys = Vec::new();
    for run in examples.chunk_by(|a, b| a.run == b.run) {
        let mut earlier: Vec<&Write> = Vec::new();
        for example in run {
            earlier.extend(writes.get(example.index).and_then(Option::as_ref));
            let Some((used, table)) = tables.use_of(example).filter(|_| example.succeeded()) else {
                continue;
            };
            keys.extend(tables.subject(example).map(|key| (used.table, key)));
            for (key, row) in tables.shown(example) {
                keys.push((used.table, key.clone()));
                let may_differ = |write: &&Write| write.may_change(used.table, &key, row, tables);
                if earlier.len() <= RECENT_WRITES && !earlier.iter().any(may_differ) && !example.may_write() {
                    let has_written = earlier.iter().any(|write| write.service == table.service);
                    found.push(((used.pick.is_some(), has_written), used.table, key, row));
                }
            }
        }
    }
    found.sort_by_key(|(doubts, ..)| *doubts);
    for ((is_partial, _), table, key, row) in found {
        if let Some(table) = tables.all.get_mut(table).filter(|table| !table.rows.contains_key(&key)) {
            let mut scalars = Vec::new();
            add_scalars("", row, &mut scalars);
            scalars
                .into_iter()
                .for_each(|(_, text)| table.holders.entry(text).or_default().push(key.clone()));
            table.partial.extend(is_partial.then(|| key.clone()));
            table.rows.insert(key, row.clone());
        }
    }
    for (table, key) in keys {
        tables.all.get_mut(table).map(|table| table.keys.insert(key));
    }
}

/// Puts the rows in the order of their keys if the lists agree with that, and otherwise as the longest lists had them.
fn order_rows(examples: &[Example<'_>], tables: &mut Tables) {
    let mut lists: Vec<(usize, Vec<String>)> = Vec::new();
    for example in examples.iter().filter(|it| it.given().all(|arg| !has_word(&arg.0, "order sort"))) {
        if let Some((used, table)) = tables.use_of(example).filter(|it| matches!(it.0.shows, Shows::Rows(_)))
        {
            let keys = tables.shown(example).into_iter().map(|(key, _)| key);
            lists.push((used.table, keys.filter(|key| table.rows.contains_key(key)).collect()));
        }
    }
    lists.sort_by_key(|(_, keys)| Reverse(keys.len()));
    let rank = |key: &String| (key.len(), key.clone());
    for (position, table) in tables.all.iter_mut().enumerate() {
        let lists = || lists.iter().filter(|list| list.0 == position).map(|list| &list.1);
        table.is_in_key_order = table.rows.keys().all(|key| number_of(key).is_some())
            && lists()
                .all(|keys| keys.iter().is_sorted_by_key(rank) || keys.iter().rev().is_sorted_by_key(rank));
        let mut keys: Vec<String> = lists().flatten().chain(table.rows.keys()).cloned().collect();
        if table.is_in_key_order {
            keys.sort_by_key(rank);
        }
        let mut rows = std::mem::take(&mut table.rows);
        table.rows = keys.iter().filter_map(|key| rows.swap_remove_entry(key)).collect();
    }
}

/// A key is not enough when reads also name something that the rows do not show, such as the repository of an issue.
fn find_scopes(examples: &[Example<'_>], tables: &mut Tables) {
    let mut scopes: IndexMap<(usize, &str), IndexSet<String>> = IndexMap::new();
    for example in examples.iter().filter(|example| !example.may_write()) {
        let Some((used, _)) = tables.use_of(example).filter(|it| it.1.rows.len() > 1) else { continue };
        let Some((_, row)) = tables.shown(example).pop() else { continue };
        for (name, value) in example.given().filter(|arg| used.key_arg.as_ref() != Some(&arg.0)) {
            let is_shown = row.members().iter().any(|field| have_same_text(Some(&field.1), Some(value)));
            if identifies(name)
                && !is_shown
                && !has_word(name, "after before cursor page since sort start order")
            {
                scopes.entry((used.table, name)).or_default().insert(value.compact());
            }
        }
    }
    for ((table, _), _) in scopes.iter().filter(|(_, values)| values.len() > 1) {
        if let Some(table) = tables.all.get_mut(*table) {
            table.flaw = Some("its rows also depend on an argument that they do not show");
        }
    }
}

/// One table as one run has left it so far.
#[derive(Clone, Default)]
struct TableState {
    changes: Changes,
    /// A write with side effects has been made.
    is_unsure: bool,
    /// A write was made to a row that no run showed, so a later list says nothing of the starting rows.
    has_hidden_change: bool,
}

impl TableState {
    fn known(&self, table: &Table, key: &str) -> Known {
        match (self.changes.get(key), table.rows.get(key)) {
            _ if self.is_unsure => Known::Unsure,
            (Some(known), _) => known.clone(),
            (None, Some(row)) => Known::Row(row.clone()),
            (None, None) => Known::Unseen,
        }
    }
}

fn follow_run(run: &[Example<'_>], tables: &mut Tables, reach: &mut Reach) -> Vec<Facts> {
    let mut states = vec![TableState::default(); tables.all.len()];
    let mut earlier: Vec<usize> = Vec::new();
    let mut all = Vec::new();
    for (position, example) in run.iter().enumerate() {
        let mut facts = Facts { key: tables.subject(example), ..Facts::default() };
        let mut unsteady = None;
        if let Some((used, table)) = tables.use_of(example)
            && let Some(state) = states.get_mut(used.table)
        {
            if let Some(key) = &facts.key {
                facts.before = state.known(table, key);
            }
            if example.wrote() {
                let later = run.get(position + 1..).unwrap_or_default();
                (facts.after, facts.is_confirmed) = row_after(example, &facts, later, tables);
                state.is_unsure |= facts.key.is_none();
                state.has_hidden_change |=
                    used.key_arg.is_some() && example.role != Role::Creates && facts.before == Known::Unseen;
                state.changes.extend(facts.key.clone().map(|key| (key, facts.after.clone())));
                if let Some(key) = facts.key.as_ref().filter(|key| table.partial.contains(*key)) {
                    facts.before = Known::Unsure;
                    state.changes.insert(key.clone(), Known::Unsure);
                }
            } else if !example.may_write() {
                let recent = earlier.get(earlier.len().saturating_sub(RECENT_WRITES)..).unwrap_or_default();
                let is_list = matches!(used.shows, Shows::Rows(_));
                let mut is_certain =
                    !state.is_unsure && state.changes.values().all(|it| *it != Known::Unsure);
                for (key, row) in tables.shown(example) {
                    let known = state.known(table, &key);
                    let Some(expected) = known.row() else {
                        is_certain = false;
                        continue;
                    };
                    let agrees = match used.pick.is_some() || table.partial.contains(&key) {
                        true => {
                            row.members().iter().all(|it| expected.get(&it.0).is_none_or(|own| *own == it.1))
                        }
                        false => expected == row,
                    };
                    if agrees && state.changes.contains_key(&key) {
                        if is_list {
                            reach.saw_listed(recent, used.table, &key);
                        }
                    } else if agrees {
                        reach.saw_unchanged(recent, used.table, (&key, row), tables);
                    } else if reach.saw_changed(recent, used.table, (&key, row), tables) {
                        (is_certain, state.is_unsure) = (false, true);
                    } else {
                        unsteady = Some(used.table);
                    }
                }
                // A row that should be there and is not has been deleted by a side effect.
                if let (Some(key), Known::Row(row)) = (&facts.key, &facts.before)
                    && example.was_refused()
                    && example.args.len() == 1
                {
                    state.is_unsure |= reach.saw_changed(recent, used.table, (key, row), tables);
                }
                facts.changes =
                    (is_list && is_certain && !state.has_hidden_change).then(|| state.changes.clone());
            }
        }
        if let Some(table) = unsteady.and_then(|table| tables.all.get_mut(table)) {
            table.flaw = Some("a row differed between reads, with no write to explain that");
        }
        if example.wrote() {
            earlier.push(example.index);
            for (table, state) in states.iter_mut().enumerate() {
                state.is_unsure |= reach.has_changed(&example.call.tool, table);
            }
        }
        all.push(facts);
    }
    all
}

/// The row after a write, and whether that was confirmed. A list that shows part of the row confirms nothing.
fn row_after(write: &Example<'_>, facts: &Facts, later: &[Example<'_>], tables: &Tables) -> (Known, bool) {
    let (Some(key), Some((own, _))) = (&facts.key, tables.use_of(write)) else {
        return (Known::Unsure, false);
    };
    let is_delete = deletes(write.call);
    match tables.shown(write).pop() {
        _ if !write.succeeded() => return (Known::Unsure, false),
        Some((_, row)) if !is_delete => return (Known::Row(row.clone()), true),
        _ => {}
    }
    let mut was_left_out = false;
    let mut in_part = None;
    for example in later.iter().take(4 * RECENT_WRITES) {
        let Some((used, _)) = tables.use_of(example).filter(|it| it.0.table == own.table) else { continue };
        let is_about_row = used.key_arg.is_some() && tables.subject(example).as_ref() == Some(key);
        let shown = tables.shown(example).into_iter().find(|(other, _)| other == key);
        match shown {
            _ if is_about_row && example.was_refused() && (is_delete || !example.may_write()) => {
                return (Known::Deleted, true);
            }
            _ if example.wrote() && tables.subject(example).as_ref() == Some(key) => break,
            Some((_, row)) if used.pick.is_none() => return (Known::Row(row.clone()), true),
            Some((_, part)) => in_part = in_part.or(Some(part)),
            None if matches!(used.shows, Shows::Rows(_)) && example.succeeded() => {
                let fields = facts.before.row().map_or(&[] as &[_], Tree::members);
                let fits = |value| fields.iter().any(|field| have_same_text(Some(&field.1), Some(value)));
                was_left_out |= example.given().all(|arg| fits(&arg.1));
            }
            None => {}
        }
    }
    match (in_part, facts.before.row()) {
        (Some(part), Some(before)) => {
            let mut fields = before.members().to_vec();
            part.members().iter().for_each(|(name, value)| set(&mut fields, name, value.clone()));
            (Known::Row(Tree::Object(fields)), false)
        }
        (None, _) if is_delete => (Known::Deleted, was_left_out),
        _ => (Known::Unsure, false),
    }
}
