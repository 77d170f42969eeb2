//! A case: its conditions, raw match and state.

use super::reader::MOST_CHOICES;
use super::{Reader, response};
use crate::compile::{Test, compile_pattern};
use crate::format::{Condition, Limits, MockCase, MockResponse, Op, RawMatch, Recorded, StateValues};
use crate::json::{Json, Kind, Value};
use crate::matching::without;
use crate::path::Path;
use crate::pattern::Pattern;
use crate::text::LetterCase;
use crate::wording::{counted, grouped, quoted, suggestion};

/// Gives nothing for a case with any error: a part of its conditions would take calls that it should not.
pub(super) fn case(reader: &mut Reader, value: Value<'_>) -> Option<MockCase> {
    let errors_before = reader.diagnostics.len();
    let fields = ["label", "when", "raw", "respond", "times", "whenState", "setState", "recorded", "meta"];
    reader.object(value, "a case", &fields)?;
    reader.require(value, "respond", "{ \"json\": ... }");
    let case = MockCase {
        label: reader.field(value, "label", Reader::text),
        when: reader.field(value, "when", conditions).unwrap_or_default(),
        raw: reader.field(value, "raw", raw).map(Box::new),
        respond: reader.field(value, "respond", responses).unwrap_or_default(),
        responds_with_list: value.get("respond").is_some_and(|respond| respond.kind() == Kind::List),
        times: reader
            .field(value, "times", |reader, times| reader.integer(times, 1..=i64::MAX))
            .map(|n| n as u64),
        when_state: reader.field(value, "whenState", state).unwrap_or_default(),
        set_state: reader.field(value, "setState", state).unwrap_or_default(),
        recorded: reader.field(value, "recorded", recorded).map(Box::new),
        ..MockCase::default()
    };
    (reader.diagnostics.len() == errors_before).then_some(case)
}

pub(super) fn conditions(reader: &mut Reader, list: Value<'_>) -> Option<Vec<Condition>> {
    let count = list.items().count();
    if count > reader.limits.conditions {
        let found = format!("the case has {}", counted(count, "condition"));
        reader.over_limit(&found, "conditions", reader.limits.conditions, Limits::MOST.conditions);
    }
    (count <= Limits::MOST.conditions).then_some(())?;
    reader.list(list, condition)
}

fn condition(reader: &mut Reader, object: Value<'_>) -> Option<Condition> {
    reader.object(object, "a condition", &["arg", "op", "value", "matchCase"])?;
    reader.require(object, "arg", "\"the argument's name\"");
    reader.require(object, "op", "\"is\", or another comparison");
    let arg = reader.field(object, "arg", path);
    let match_case = reader.field(object, "matchCase", Reader::flag) == Some(true);
    let case = if match_case { LetterCase::Counts } else { LetterCase::Ignored };
    let op = reader.field(object, "op", op)?;
    let value = object.get("value");
    if let Some(choices) = value.filter(|_| op == Op::IsOneOf) {
        make_room_for(reader, choices)?;
    }
    let test = Test::compile(op, value, case, &mut reader.pattern_room);
    let test = match value {
        Some(_) => reader.inside("value", |reader| reader.accept(test)),
        None => reader.accept(test),
    }?;
    let value = value.filter(|value| value.kind() != Kind::Null).map(Json::from);
    Some(Condition { arg: arg?, op, value, case, test })
}

fn make_room_for(reader: &mut Reader, choices: Value<'_>) -> Option<()> {
    let count = choices.as_str().map_or_else(|| choices.items().count(), |text| text.split(',').count());
    let Some(left) = reader.choice_room.checked_sub(count) else {
        let message = format!("the set's \"isOneOf\" lists have over {} items in all", grouped(MOST_CHOICES));
        reader.error_at(
            "value",
            "limit",
            message,
            "This limit is fixed. Use a pattern or a range, or split the set.",
        );
        return None;
    };
    reader.choice_room = left;
    Some(())
}

pub(super) fn path(reader: &mut Reader, value: Value<'_>) -> Option<Path> {
    let written = reader.text(value)?;
    if written.is_empty() {
        let help = "Write an argument's name, or a path such as patient.name.";
        reader.error("bad-value", "the argument's name is empty".to_owned(), help);
    }
    Some(Path::parse(&written))
}

fn op(reader: &mut Reader, value: Value<'_>) -> Option<Op> {
    let typed = reader.text(value)?;
    Op::parse(&typed).or_else(|| {
        let help = match typed.to_ascii_lowercase().as_str() {
            "equals" | "equal" | "===" => "Use \"is\" for any value, or \"eq\" for numbers.".to_owned(),
            "in" => "Did you mean \"isOneOf\"?".to_owned(),
            "includes" => "Did you mean \"contains\"?".to_owned(),
            "regex" | "regexp" | "pattern" => "Did you mean \"matches\"?".to_owned(),
            "exists" => "Did you mean \"isPresent\"?".to_owned(),
            _ => suggestion(&typed, &Op::names()),
        };
        reader.error("unknown-comparison", format!("{} is not a comparison", quoted(&typed)), &help);
        None
    })
}

pub(super) fn raw(reader: &mut Reader, value: Value<'_>) -> Option<RawMatch> {
    reader.object(value, "a raw match", &["subset", "equals", "ignore", "matches"])?;
    let ignore = reader.field(value, "ignore", |reader, list| reader.list(list, path)).unwrap_or_default();
    if !ignore.is_empty() && value.get("equals").is_none() {
        let help = "Add \"equals\", or remove \"ignore\".";
        reader.error_at("ignore", "bad-value", "\"ignore\" only applies to \"equals\"".to_owned(), help);
    }
    let equals = reader.field(value, "equals", arguments);
    Some(RawMatch {
        subset: reader.field(value, "subset", arguments),
        equals: equals.map(|equals| without(equals.root(), &ignore).unwrap_or(equals)),
        matches: reader.field(value, "matches", raw_pattern),
        ignore,
    })
}

fn arguments(reader: &mut Reader, value: Value<'_>) -> Option<Json> {
    if value.kind() == Kind::Object {
        return Some(value.into());
    }
    reader.wrong_type(
        value,
        "an object",
        "Arguments are an object, such as { \"id\": 1 }. Write it unquoted.",
    )
}

fn raw_pattern(reader: &mut Reader, value: Value<'_>) -> Option<(Json, Pattern)> {
    let pattern = compile_pattern(&reader.text(value)?, LetterCase::Counts, &mut reader.pattern_room);
    Some((value.into(), reader.accept(pattern)?))
}

fn responses(reader: &mut Reader, value: Value<'_>) -> Option<Vec<MockResponse>> {
    match value.kind() {
        Kind::List if value.is_empty() => {
            let help = "Give at least one. For an empty list as the body, write { \"json\": [] }.";
            reader.error("bad-value", "the list of responses is empty".to_owned(), help);
            None
        }
        Kind::List => reader.list(value, response::response),
        _ => Some(vec![response::response(reader, value)?]),
    }
}

fn state(reader: &mut Reader, object: Value<'_>) -> Option<StateValues> {
    reader.named(object, |reader, value| {
        if value.is_container() {
            return reader.wrong_type(
                value,
                "text, a number, a boolean or null",
                "Use one name for each value.",
            );
        }
        Some(value.into())
    })
}

fn recorded(reader: &mut Reader, value: Value<'_>) -> Option<Recorded> {
    reader.object(value, "a recording's details", &["at", "from"])?;
    reader.field(value, "from", Reader::text);
    Some(Recorded { at: reader.field(value, "at", time), ..Recorded::default() })
}

fn time(reader: &mut Reader, value: Value<'_>) -> Option<i64> {
    crate::time::seconds_since_1970(&reader.text(value)?)
        .or_else(|| reader.wrong_type(value, "an ISO 8601 time", "Write it like \"2026-01-31T09:30:00Z\"."))
}
