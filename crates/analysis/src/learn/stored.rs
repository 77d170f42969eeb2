//! Where the values in a written row come from: the call's arguments, other rows, or the clock.

use indexmap::IndexSet;
use toolmock::value::json::Tree;
use toolmock::value::time::seconds_since_1970;

use super::evidence::Evidence;
use super::example::Examples;
use super::json::{Inspect, placeholder};
use super::names::{has_noun, has_word, identifies, is_digits, is_state};
use super::rule::{Argument, compared, not};
use super::tables::Table;
use super::template::{Sample, template};

/// A time this close to that of its call, in seconds, was read from a real clock.
const NEAR: i64 = 600;

/// The template of a field that a write fills. There is one sample for each example.
pub fn field_template(field: &str, samples: &[Sample<'_>], examples: &Examples<'_>) -> Option<Tree> {
    let found = template(field, samples);
    let is_echo = found.as_ref().is_some_and(|it| it.compact().contains("{{"));
    if is_echo { found } else { clock(field, samples, examples).or(found) }
}

pub fn is_clock(template: &Tree) -> bool {
    template.text().is_some_and(|text| text.starts_with("{{$now"))
}

/// No set can give the very time that the service would, so any time from the mock clock is as right as another.
fn clock(field: &str, samples: &[Sample<'_>], examples: &Examples<'_>) -> Option<Tree> {
    let is_text = samples.first()?.value.is_string();
    let seconds = |value: &Tree| match value.text()? {
        text if is_text => seconds_since_1970(&text).filter(|_| text.contains(':')),
        text => text.parse().ok().filter(|seconds| (1_000_000_000..4_000_000_000).contains(seconds)),
    };
    let times: Vec<i64> = samples.iter().map(|sample| seconds(sample.value)).collect::<Option<_>>()?;
    let is_near = times.iter().zip(examples).all(|(time, example)| {
        seconds_since_1970(&example.call.at).is_some_and(|at| at.abs_diff(*time) <= NEAR.unsigned_abs())
    });
    // A log may not say when its calls were made. Real times then show in rising from each call to the next.
    let rises = times.is_sorted()
        && times.first() < times.last()
        && has_word(field, "created modified timestamp updated");
    (is_near || rises).then(|| placeholder(if is_text { "$now" } else { "$now.unix" }))
}

/// Whether a template has a placeholder for the argument.
pub fn mentions(template: &Tree, name: &str) -> bool {
    let text = template.compact();
    [["{{", name, "}}"], ["{{", name, " ??"]].iter().any(|start| text.contains(&start.concat()))
}

/// The table whose keys the argument holds, since a service is likely to refuse a key that it does not have.
pub fn referenced<'t>(argument: &Argument<'_>, service: &str, evidence: &'t Evidence) -> Option<&'t Table> {
    let keys: IndexSet<String> =
        argument.values().map(|it| Some(it.text()?.into_owned())).collect::<Option<_>>()?;
    evidence.tables.all.iter().filter(|table| table.service == service).find(|table| {
        let is_known = |key: &String| table.keys.contains(key) && table.is_meant_by(argument.name, key);
        keys.iter().any(is_known) && (has_noun(argument.name, &table.noun) || keys.iter().all(is_known))
    })
}

/// The condition on an argument that a write stores in a row.
pub fn stored_values(argument: &Argument<'_>, own: &Table, evidence: &Evidence) -> Tree {
    let is_key = |value: &Tree| value.text().is_some_and(|text| !is_digits(&text) && !text.contains(' '));
    match referenced(argument, &own.service, evidence) {
        Some(table) => {
            argument.only_seen(&table.rows.keys().map(|key| Tree::string(key)).collect::<Vec<_>>())
        }
        // The key of something that no tool shows.
        None if has_word(argument.name, "id")
            && identifies(argument.name)
            && argument.values().all(is_key) =>
        {
            argument.only_seen([])
        }
        None if argument.is_choice() && argument.values().len() > 1 && !is_state(argument.name) => {
            let field = argument.name.rsplit('.').next().unwrap_or_default();
            argument.only_seen(
                own.rows.values().filter_map(|row| row.get(field)).filter(|it| it.text().is_some()),
            )
        }
        None => argument.only_alike(),
    }
}

/// A case reads `null` as missing, whereas a request may send it to clear a field.
pub fn without_nulls(examples: &Examples<'_>) -> Option<Tree> {
    let sends_null = examples.iter().any(|example| example.given().count() < example.args.len());
    let has_body = examples.first()?.call.request.as_ref().is_some_and(|request| !request.body.is_empty());
    (has_body && !sends_null).then(|| not(compared("arg", "$body", "contains", Tree::string("\":null"))))
}
