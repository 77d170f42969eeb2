//! Proposes rules for each tool, by what it has to do with its table.

use indexmap::{IndexMap, IndexSet};
use toolmock::value::json::Tree;

use super::creates::{self, KeySource, keys_of_table, top_key_deleted};
use super::evidence::Evidence;
use super::example::{Example, Examples, by_tool};
use super::finds::Keyed;
use super::history::Known;
use super::json::{Inspect, literal, placeholder, set};
use super::keys::{NewKeys, number_of};
use super::names::is_digits;
use super::query::ADDED;
use super::rule::{Reason, Rule, compared, one_of};
use super::tables::{Shows, Table};
use super::updates::{self, Change};
use super::{constants, lists};
use crate::recording::Role;

#[derive(Default)]
pub struct Proposal {
    /// In the order that each tool's must be tried.
    pub rules: Vec<Rule>,
    /// By tool, why it has no rule for the calls that succeed.
    pub reasons: IndexMap<String, Reason>,
}

pub fn propose(examples: &[Example<'_>], evidence: &mut Evidence) -> Proposal {
    let tools = by_tool(examples);
    // Lists come first, because they show which tables are whole.
    let mut fits = IndexMap::new();
    for (tool, calls) in &tools {
        let used = calls.first().and_then(|first| evidence.tables.use_of(first));
        if used.is_some_and(|(used, _)| matches!(used.shows, Shows::Rows(_))) {
            fits.insert(*tool, lists::fits(calls, evidence));
        }
    }
    // By table, how many rows can be added before a list may be cut short.
    let mut room = IndexMap::new();
    for fit in fits.values().flatten().flatten() {
        if let Some((size, table)) = fit.least_page_size(evidence).zip(evidence.tables.all.get(fit.table)) {
            room.insert(table.name.clone(), size.saturating_sub(table.rows.len()).max(1));
        }
        let is_whole = fit.shows_whole_table(evidence);
        evidence.tables.all.get_mut(fit.table).into_iter().for_each(|table| table.is_whole |= is_whole);
    }
    let evidence = &*evidence;
    let new_keys: Vec<_> =
        (0..evidence.tables.all.len()).map(|it| keys_of_table(it, examples, evidence)).collect();

    // Updates come next, because a field that one tool sets may guard another.
    let mut changes = IndexMap::new();
    let mut assigned: IndexMap<&str, IndexSet<String>> = IndexMap::new();
    for (tool, calls) in tools.iter().filter(|(_, calls)| calls.iter().any(|call| call.may_write())) {
        if let Some(keyed) = keyed(calls, evidence) {
            let found = updates::changes(keyed, calls);
            assigned
                .entry(&keyed.table.name)
                .or_default()
                .extend(found.iter().flatten().flat_map(Change::state_fields));
            changes.insert(*tool, found);
        }
    }

    let mut proposal = Proposal::default();
    for (tool, calls) in &tools {
        let Some(first) = calls.first() else { continue };
        let mut refusals = Vec::new();
        let found = match (evidence.tables.use_of(first), keyed(calls, evidence)) {
            (None, _) => constants::rule(calls, evidence).map(|rule| vec![rule]),
            (Some((_, Table { flaw: Some(flaw), .. })), _) => Err((*flaw).to_owned()),
            (Some((used, table)), None) => match (fits.swap_remove(tool), new_keys.get(used.table)) {
                (Some(fits), _) => {
                    let is_choosy = calls.iter().any(|call| call.call.is_refused());
                    fits.and_then(|fits| any_of(fits.iter().map(|fit| fit.rule(is_choosy, evidence))))
                }
                (None, Some(Some(keys))) => creates::rules(table, KeySource::Service(keys), calls, evidence),
                (None, _) => Err("nothing explains its new keys".to_owned()),
            },
            (Some((_, table)), Some(keyed)) if first.role == Role::Creates && makes_rows(calls, evidence) => {
                match table.is_whole {
                    true => creates::rules(table, KeySource::Argument(keyed.key_arg), calls, evidence),
                    false => Err("no run listed all the rows, so a new key may be taken".to_owned()),
                }
            }
            (Some((used, table)), Some(keyed)) => {
                let found = match changes.swap_remove(tool) {
                    None => keyed.read_rules(calls),
                    Some(changes) => {
                        let fields = keyed.state_fields(assigned.entry(&table.name).or_default());
                        refusals = keyed.state_refusals(&fields, calls);
                        let keys = new_keys.get(used.table).and_then(Option::as_ref);
                        let rules = changes
                            .and_then(|all| any_of(all.iter().map(|it| updates::rule(keyed, it, &fields))));
                        rules.map(|rules| {
                            rules.into_iter().flat_map(|it| noting_top_key(it, keyed, keys)).collect()
                        })
                    }
                };
                // A refusal rests on the contrast with the calls that succeed, so it is not learned without them.
                refusals.extend(keyed.not_found(calls));
                refusals.retain(|_| found.is_ok());
                found
            }
        };
        match found {
            Ok(rules) => proposal.rules.extend(rules.into_iter().chain(refusals)),
            Err(reason) => _ = proposal.reasons.insert(tool.to_string(), reason),
        }
    }
    let mut borrowed = Vec::new();
    for (tool, calls) in tools.iter().filter(|(tool, _)| !proposal.reasons.contains_key(**tool)) {
        let mut own = proposal
            .rules
            .iter()
            .filter(|rule| examples.get(rule.example).is_some_and(|it| it.call.tool == *tool));
        let lacked_row =
            calls.iter().any(|call| matches!(evidence.facts(call).before, Known::Deleted | Known::Unseen));
        if !lacked_row && own.all(|rule| rule.get("create").is_none()) {
            borrowed
                .extend(keyed(calls, evidence).and_then(|it| it.borrowed_not_found(calls, &proposal.rules)));
        }
    }
    proposal.rules.extend(borrowed);
    date_new_rows(&mut proposal.rules);
    for rule in &mut proposal.rules {
        if let Some(times) = rule.get("create").and_then(|create| room.get(&*create.get("in")?.text()?)) {
            set(&mut rule.case, "times", literal(times));
        }
    }
    proposal
}

fn keyed<'a>(calls: &Examples<'_>, evidence: &'a Evidence) -> Option<Keyed<'a>> {
    let (used, table) = evidence.tables.use_of(calls.first()?)?;
    Some(Keyed { table, key_arg: used.key_arg.as_ref()?, evidence })
}

fn makes_rows(calls: &Examples<'_>, evidence: &Evidence) -> bool {
    calls.iter().all(|call| !call.succeeded() || evidence.facts(call).before.row().is_none())
}

/// The rules that were found, or the first reason if there are none.
fn any_of(results: impl Iterator<Item = Result<Rule, Reason>>) -> Result<Vec<Rule>, Reason> {
    let (found, failed): (Vec<_>, Vec<_>) = results.partition(Result::is_ok);
    if found.is_empty() { failed } else { found }.into_iter().collect()
}

/// Splits a delete in two if no run showed whether keys are reused. The one that may take the highest key says so.
fn noting_top_key(rule: Rule, keyed: Keyed<'_>, keys: Option<&NewKeys>) -> Vec<Rule> {
    if rule.get("delete").is_none() || keys.is_none_or(|keys| keys.is_reuse_known) {
        return vec![rule];
    }
    let rows = &keyed.table.rows;
    let highest = rows.keys().filter_map(|key| number_of(key)).max().unwrap_or(0);
    let lower: Vec<_> =
        rows.keys().filter(|key| number_of(key) < Some(highest)).map(|it| Tree::string(it)).collect();
    let mut when = rule.get("when").map(Tree::items).unwrap_or_default().to_vec();
    when.push(match rows.keys().all(|key| is_digits(key)) {
        true => compared("arg", keyed.key_arg, "lt", literal(highest)),
        false => one_of("arg", keyed.key_arg, lower),
    });
    let mut marks = rule.get("setState").map(Tree::members).unwrap_or_default().to_vec();
    set(&mut marks, &top_key_deleted(keyed.table), literal(true));
    let rule = Rule { least_calls: 0, ..rule };
    vec![rule.clone().with("when", Tree::List(when)), rule.with("setState", Tree::Object(marks))]
}

/// Where a list gives the newest row first, each new row has to say when it was added.
fn date_new_rows(rules: &mut [Rule]) {
    let lists =
        rules.iter().filter_map(|rule| rule.get("list")).filter(|list| list.compact().contains(ADDED));
    let tables: Vec<Tree> = lists.filter_map(|list| list.get("from").cloned()).collect();
    for rule in rules {
        let Some(create) = rule.get("create").filter(|it| it.get("in").is_some_and(|it| tables.contains(it)))
        else {
            continue;
        };
        let mut members = create.members().to_vec();
        let mut row = create.get("row").map(Tree::members).unwrap_or_default().to_vec();
        set(&mut row, ADDED, placeholder("$now.unix"));
        set(&mut members, "row", Tree::Object(row));
        set(&mut rule.case, "create", Tree::Object(members));
    }
}
