//! Learns a `create`: the new key, and where each field of the new row comes from.

use indexmap::IndexSet;
use toolmock::format::SPREAD;
use toolmock::value::json::Tree;

use super::evidence::Evidence;
use super::example::{Example, Examples};
use super::finds::Keyed;
use super::history::Known;
use super::json::{Inspect, Members, have_same_text, named, placeholder, set};
use super::keys::{KeyEvent, NewKeys, new_keys};
use super::names::identifies;
use super::reach::{changed, unknown};
use super::rule::{Reason, Rule, SEVERAL, arguments, differing, together_or_apart, too_few};
use super::stored::{field_template, is_clock, mentions, referenced, stored_values, without_nulls};
use super::tables::{Table, key_of};
use super::template::{Sample, add_row, inside, member_names, response, sources_of};

/// While this is set, no rule makes a key for the table, since the service may or may not reuse a deleted one.
pub fn top_key_deleted(table: &Table) -> String {
    format!("highest key of {} may be deleted", table.name)
}

/// How the service makes keys for the table at `position`, going by every call that made or deleted one.
pub fn keys_of_table(position: usize, all: &[Example<'_>], evidence: &Evidence) -> Option<NewKeys> {
    let table = evidence.tables.all.get(position)?;
    let mut events = Vec::new();
    let mut are_text = true;
    for example in all.iter().filter(|example| example.wrote()) {
        let facts = evidence.facts(example);
        let Some(((used, _), key)) = evidence.tables.use_of(example).zip(facts.key.as_ref()) else {
            continue;
        };
        let is_delete = facts.after == Known::Deleted;
        if used.table == position && (used.key_arg.is_none() || is_delete) {
            are_text &=
                facts.after.row().and_then(|row| row.get(&table.key_field)).is_none_or(Tree::is_string);
            events.push(KeyEvent { run: example.run, key, is_delete: is_delete && used.key_arg.is_some() });
        }
    }
    new_keys(&table.rows.keys().map(String::as_str).collect::<Vec<_>>(), &events, are_text)
}

/// Where a new row's key comes from.
#[derive(Clone, Copy)]
pub enum KeySource<'k> {
    Service(&'k NewKeys),
    Argument(&'k str),
}

pub fn rules(
    table: &Table,
    keys: KeySource<'_>,
    all: &Examples<'_>,
    evidence: &Evidence,
) -> Result<Vec<Rule>, Reason> {
    let is_new =
        |it: &Example<'_>| matches!(keys, KeySource::Service(_)) || evidence.facts(it).before.row().is_none();
    let is_usable =
        |it: &&Example<'_>| it.succeeded() && evidence.facts(it).after.row().is_some() && is_new(it);
    let examples: Vec<_> = all.iter().copied().filter(is_usable).collect();
    together_or_apart(&examples, |_| true, |examples| rule(table, keys, examples, evidence))
}

fn rule(
    table: &Table,
    keys: KeySource<'_>,
    examples: &Examples<'_>,
    evidence: &Evidence,
) -> Result<Rule, Reason> {
    let first = examples.first().filter(|_| differing(examples) >= SEVERAL).ok_or_else(too_few)?;
    let parent = parent_of(examples, evidence);
    let parent_row =
        |it: &Example<'_>| parent.and_then(|parent| parent.table.rows.get(&*it.arg_text(parent.key_arg)?));
    let created = |example: &Example<'_>| evidence.facts(example).after.row();
    let sources = |example: &&Example<'_>| {
        let mut sources = sources_of(example);
        match parent_row(example) {
            Some(row) => add_row(&mut sources, "$record", row),
            None if parent.is_some() => {}
            None => sources.extend(
                evidence.facts(example).key.as_deref().map(|key| ("$key".to_owned(), Tree::string(key))),
            ),
        }
        sources
    };
    let mut sources: Vec<Members> = examples.iter().map(sources).collect();
    let rows = examples
        .iter()
        .filter_map(|it| created(it))
        .zip(&sources)
        .map(|(value, sources)| Sample { value, sources });
    let rows: Vec<Sample<'_>> = rows.collect();
    let row = new_row(table, &rows, examples)?;

    let written = Tree::Object(row.clone());
    let mut when = Vec::new();
    for argument in
        arguments(examples).iter().filter(|it| parent.is_none_or(|parent| parent.key_arg != it.name))
    {
        let is_key = matches!(keys, KeySource::Argument(name) if name == argument.name);
        let is_stored = mentions(&written, argument.name) || named(&row, SPREAD).is_some();
        when.push(match argument {
            _ if is_key || argument.is_free_text() => argument.only_alike(),
            _ if is_stored => stored_values(argument, table, evidence),
            _ if argument.values().len() == 1 || (argument.is_choice() && !identifies(argument.name)) => {
                argument.only_seen([])
            }
            _ => return Err(format!("nothing shows what it does with {}", argument.name)),
        });
    }
    when.extend(without_nulls(examples));
    for (example, sources) in examples.iter().zip(&mut sources) {
        created(example).inspect(|row| add_row(sources, "$created", row));
    }
    let respond = response(examples, &sources).ok_or("its result has more than the new row")?;

    let mut rule = Rule::new(format!("creates a row of {}", table.name), examples, when)?;
    rule.clock_fields = row.iter().filter(|field| is_clock(&field.1)).map(|field| field.0.clone()).collect();
    let mut unless = vec![unknown(table), changed(table)];
    let mut create = vec![("in".to_owned(), Tree::string(&table.name))];
    match keys {
        KeySource::Argument(name) => set(&mut create, "key", placeholder(name)),
        KeySource::Service(keys) => {
            set(&mut create, "key", Tree::string(&keys.template));
            create.extend(
                keys.counter.first().map(|_| ("counter".to_owned(), Tree::Object(keys.counter.clone()))),
            );
            unless.extend((!keys.is_reuse_known).then(|| top_key_deleted(table)));
            rule.invents_keys = keys.are_random;
        }
    }
    set(&mut create, "row", written);
    if let Some(parent) = parent {
        // The rows that were seen vouch only for parents in their states, as a closed ticket may take no comment.
        let seen: Vec<&Tree> = examples.iter().filter_map(|example| parent_row(example)).collect();
        let guards = parent.guards_for(&parent.state_fields(&IndexSet::new()), &seen);
        unless.push(unknown(parent.table));
        rule = rule.with("find", parent.find(guards));
    }
    Ok(rule
        .unless(unless.into_iter().collect::<IndexSet<_>>())
        .with("create", Tree::Object(create))
        .with("respond", respond)
        .with("setState", Tree::Object(evidence.reach.marks_of_rule(first, false, &evidence.tables))))
}

/// The row that every call names, such as the post that a comment is for. A case has to find it before it creates.
fn parent_of<'a>(examples: &Examples<'a>, evidence: &'a Evidence) -> Option<Keyed<'a>> {
    let service = &examples.first()?.service;
    arguments(examples).iter().filter(|argument| argument.is_required).find_map(|argument| {
        let table = referenced(argument, service, evidence).filter(|table| table.flaw.is_none())?;
        let is_known = |value: &Tree| value.text().is_some_and(|key| table.keys.contains(&*key));
        let is_own_key =
            |it: &&Example<'_>| it.arg_text(argument.name).as_deref() == evidence.facts(it).key.as_deref();
        let is_parent = argument.values().all(is_known) && !examples.iter().all(is_own_key);
        is_parent.then_some(Keyed { table, key_arg: argument.name, evidence })
    })
}

/// The members of `row`, in the service's order.
pub fn new_row(table: &Table, rows: &[Sample<'_>], examples: &Examples<'_>) -> Result<Members, Reason> {
    let spreads = keeps_order_sent(table, rows, examples);
    let mut row = Vec::new();
    for field in member_names(rows) {
        let is_copied = |name: &&str| {
            rows.iter().zip(examples).all(|(row, it)| match (row.value.get(&field), it.arg(name)) {
                (Some(stored), Some(sent)) => stored.is_same(sent),
                (stored, sent) => stored == sent,
            })
        };
        let names = arguments(examples).into_iter().map(|argument| argument.name);
        let copied = names.filter(is_copied).min_by_key(|name| name.rsplit('.').next() != Some(&field));
        match copied {
            _ if field == table.key_field => set(&mut row, &field, placeholder("$key")),
            Some(name) if spreads && name == field => set(&mut row, SPREAD, placeholder("$args")),
            Some(name) => set(&mut row, &field, placeholder(name)),
            None => {
                let found =
                    inside(rows, |row| row.get(&field)).and_then(|it| field_template(&field, &it, examples));
                let is_own_key =
                    |row: &Sample<'_>| have_same_text(row.value.get(&field), row.value.get(&table.key_field));
                let found = found.filter(|it| it.compact().contains("{{") || !rows.iter().all(is_own_key));
                set(
                    &mut row,
                    &field,
                    found.ok_or_else(|| format!("nothing explains the new row's {field}"))?,
                );
            }
        }
    }
    // The key field comes first unless the row names it.
    if row.first().is_some_and(|first| first.0 == table.key_field) {
        row.remove(0);
    }
    Ok(row)
}

/// Whether each row has all of its call's arguments together, in the order sent, as a service without a schema stores them.
fn keeps_order_sent(table: &Table, rows: &[Sample<'_>], examples: &Examples<'_>) -> bool {
    rows.iter().zip(examples).all(|(row, example)| {
        let fields = row.value.members();
        let is_together =
            !example.args.is_empty() && fields.windows(example.args.len()).any(|it| it == example.args);
        is_together && example.ignored.is_empty() && key_of(row.value, &table.key_field).is_some()
    })
}
