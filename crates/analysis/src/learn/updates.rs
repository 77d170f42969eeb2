//! Learns an `update` or a `delete` from how rows were before and after a tool's calls.

use indexmap::IndexSet;
use toolmock::format::Assignment;
use toolmock::value::json::Tree;

use super::creates::new_row;
use super::example::{Example, Examples};
use super::finds::{Conditions, Keyed};
use super::history::Known;
use super::json::{Inspect, Members, literal, placeholder};
use super::reach::unknown;
use super::rule::{Reason, Rule, SEVERAL, arguments, together_or_apart, too_few};
use super::stored::{field_template, is_clock, mentions, stored_values, without_nulls};
use super::template::{Sample, add_row, member_names, sources_of, template};

/// A write that is explained, but not yet guarded: that needs the fields which any tool of the table sets.
pub struct Change<'e> {
    examples: Vec<&'e Example<'e>>,
    /// The calls that show in which states it is allowed. Those may lack a later read.
    accepted: Vec<&'e Example<'e>>,
    /// The members of `update`. A delete has none.
    assignments: Option<Members>,
}

impl Change<'_> {
    /// The fields that it sets to a word or a flag of its own, as `cancel` sets a status.
    pub fn state_fields(&self) -> impl Iterator<Item = String> {
        let is_word =
            |value: &Tree| value.as_number().is_none() && value.text().is_some_and(|it| !it.contains("{{"));
        self.assignments
            .iter()
            .flatten()
            .filter(move |it| is_word(&it.1) && !it.0.ends_with("[+]"))
            .map(|it| it.0.clone())
    }

    pub fn is_delete(&self) -> bool {
        self.assignments.is_none()
    }
}

pub fn changes<'e>(keyed: Keyed<'_>, all: &Examples<'e>) -> Result<Vec<Change<'e>>, Reason> {
    let facts = |example: &Example<'_>| keyed.evidence.facts(example);
    let is_usable =
        |it: &&Example<'_>| it.succeeded() && keyed.before(it).is_some() && facts(it).after != Known::Unsure;
    let examples: Vec<_> = all.iter().copied().filter(is_usable).collect();
    let is_deleted = |example: &&Example<'_>| facts(example).after == Known::Deleted;
    if examples.iter().any(is_deleted) {
        if !examples.iter().all(is_deleted) || !examples.iter().any(|example| facts(example).is_confirmed) {
            return Err("no later read shows that the row is always gone".to_owned());
        }
        return Ok(vec![Change { accepted: examples.clone(), examples, assignments: None }]);
    }
    if !examples.iter().any(|example| facts(example).is_confirmed) {
        return Err("no read shows the whole row after it".to_owned());
    }
    together_or_apart(
        &examples,
        |_| true,
        |group| {
            let indices: IndexSet<usize> = group.iter().map(|example| example.index).collect();
            let examples =
                examples.iter().copied().filter(|example| indices.contains(&example.index)).collect();
            let is_like_group =
                |it: &&Example<'_>| it.given().all(|arg| group.iter().any(|own| own.arg(&arg.0).is_some()));
            let accepted = all.iter().copied().filter(|it| it.succeeded()).filter(is_like_group).collect();
            let change = Change { examples, accepted, assignments: Some(assignments(keyed, group)?) };
            rule(keyed, &change, &[]).map(|_| change)
        },
    )
}

fn assignments(keyed: Keyed<'_>, examples: &Examples<'_>) -> Result<Members, Reason> {
    let mut befores = Vec::new();
    let mut sources = Vec::new();
    for (example, before) in examples.iter().filter_map(|it| Some((it, keyed.before(it)?))) {
        let mut own = sources_of(example);
        add_row(&mut own, "$record", before);
        befores.push(before);
        sources.push(own);
    }
    let afters = examples.iter().filter_map(|example| keyed.evidence.facts(example).after.row());
    let rows: Vec<Sample<'_>> =
        afters.zip(&sources).map(|(value, sources)| Sample { value, sources }).collect();
    // An update keeps the fields of a row, and their order.
    let keeps_fields = |(before, after): (&&Tree, &Sample<'_>)| {
        let mut names = after.value.members().iter().map(|member| &member.0);
        before.members().iter().all(|member| names.next() == Some(&member.0))
    };
    let is_put =
        examples.iter().any(|it| it.call.route.as_ref().is_some_and(|route| route.starts_with("PUT ")));
    if is_put && !befores.iter().zip(&rows).all(keeps_fields) {
        return Ok(vec![(
            Assignment::REPLACE.to_owned(),
            Tree::Object(new_row(keyed.table, &rows, examples)?),
        )]);
    }
    let mut fields: IndexSet<String> = member_names(&rows).into_iter().collect();
    fields.extend(befores.iter().flat_map(|row| row.members()).map(|member| member.0.clone()));

    let mut assignments = Vec::new();
    for field in fields.iter().filter(|field| **field != keyed.table.key_field) {
        let each = || {
            examples
                .iter()
                .zip(&befores)
                .zip(&rows)
                .map(|((it, before), after)| (it, before.get(field), after))
        };
        let is_copied = |name: &&str| {
            each().all(|(it, before, after)| match (it.arg(name).or(before), after.value.get(field)) {
                (Some(expected), Some(actual)) => expected.is_same(actual),
                (expected, actual) => expected == actual,
            })
        };
        let changed = each().filter(|(_, before, after)| *before != after.value.get(field)).count();
        let is_namesake = |name: &str| name.rsplit('.').next() == Some(field);
        let names = arguments(examples).into_iter().map(|argument| argument.name);
        let candidates = names.filter(|name| is_namesake(name) || (changed > 1 && *name != keyed.key_arg));
        if let Some(name) = candidates.filter(is_copied).min_by_key(|name| !is_namesake(name)) {
            assignments.push((field.clone(), placeholder(name)));
            continue;
        }
        if changed == 0 {
            continue;
        }
        let part = |of: &dyn for<'t> Fn(Option<&Tree>, &'t Tree) -> Option<&'t Tree>| {
            let samples = each()
                .map(|(_, before, row)| Some(Sample { value: of(before, row.value.get(field)?)?, ..*row }));
            samples.collect::<Option<Vec<_>>>()
        };
        let appended = part(&|before, after| {
            after.items().split_last().filter(|it| Some(it.1) == before.map(Tree::items)).map(|it| it.0)
        });
        let found = match appended {
            Some(items) => template(field, &items).map(|item| (format!("{field}[+]"), item)),
            None => (part(&|_, after| Some(after))
                .and_then(|values| field_template(field, &values, examples)))
            .filter(|value| changed > 1 && !is_sum(value, each().filter_map(|it| it.1)))
            .map(|value| (field.clone(), value)),
        };
        assignments.push(found.ok_or_else(|| format!("nothing explains how it changes {field}"))?);
    }
    Ok(assignments)
}

/// A number that always went from 1 to 2 is more likely counted up than set to 2.
fn is_sum<'t>(value: &Tree, befores: impl Iterator<Item = &'t Tree>) -> bool {
    !is_clock(value)
        && value.as_number().is_some()
        && befores.map(Tree::compact).collect::<IndexSet<_>>().len() < SEVERAL
}

/// `state_fields` are those that guard it.
pub fn rule(keyed: Keyed<'_>, change: &Change<'_>, state_fields: &[String]) -> Result<Rule, Reason> {
    let Keyed { table, key_arg, evidence } = keyed;
    let examples = &change.examples;
    let first = examples.first().ok_or_else(too_few)?;
    if examples.iter().take(200).map(|it| &it.call.args).collect::<IndexSet<_>>().len() < 2 {
        return Err(too_few());
    }
    let assigned = Tree::Object(change.assignments.clone().unwrap_or_default());
    let mut conditions =
        Conditions { on_row: keyed.guards(state_fields, &change.accepted), ..Conditions::default() };
    for argument in arguments(examples).iter().filter(|argument| argument.name != key_arg) {
        if mentions(&assigned, argument.name) {
            conditions.on_arguments.push(stored_values(argument, table, evidence));
        } else {
            keyed.account_for(argument, examples, &mut conditions)?;
        }
    }
    conditions.on_arguments.extend(without_nulls(examples));
    let row = |it: &Example<'_>| evidence.facts(it).after.row().or(keyed.before(it));
    let respond = keyed.response(examples, row).ok_or("its result has more than the row")?;
    let clock_fields = assigned
        .get(Assignment::REPLACE)
        .unwrap_or(&assigned)
        .members()
        .iter()
        .filter(|it| is_clock(&it.1))
        .map(|it| it.0.clone())
        .collect();
    let (verb, field, value) = match &change.assignments {
        None => ("deletes", "delete", literal(true)),
        Some(assignments) if assignments.is_empty() => return Err("no read shows what it changes".to_owned()),
        Some(_) => ("updates", "update", assigned),
    };
    let rule = Rule::new(format!("{verb} a row of {}", table.name), examples, conditions.on_arguments)?;
    Ok(Rule { clock_fields, least_calls: SEVERAL, ..rule }
        .unless([unknown(table)])
        .with("find", keyed.find(conditions.on_row))
        .with(field, value)
        .with("respond", respond)
        .with(
            "setState",
            Tree::Object(evidence.reach.marks_of_rule(first, change.is_delete(), &evidence.tables)),
        ))
}
