//! A case's conditions and raw match.

use super::Reader;
use super::reader::MOST_CHOICES;
use crate::format::{Condition, Limits, Op, RawMatch};
use crate::matching::{compile_pattern, compile_test, without};
use crate::value::json::{Json, Kind, Value};
use crate::value::path::Path;
use crate::value::pattern::Pattern;
use crate::value::text::LetterCase;
use crate::value::wording::{counted, grouped, quoted, suggestion};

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
        count_choices(reader, choices)?;
    }
    let test = compile_test(op, value, case, &mut reader.pattern_size_left);
    let test = match value {
        Some(_) => reader.inside("value", |reader| reader.accept(test)),
        None => reader.accept(test),
    }?;
    let value = value.filter(|value| value.kind() != Kind::Null).map(Json::from);
    Some(Condition { arg: arg?, op, value, case, test })
}

fn count_choices(reader: &mut Reader, choices: Value<'_>) -> Option<()> {
    let count = choices.as_str().map_or_else(|| choices.items().count(), |text| text.split(',').count());
    let Some(left) = reader.choices_left.checked_sub(count) else {
        let message = format!("the set's \"isOneOf\" lists have over {} items in all", grouped(MOST_CHOICES));
        reader.error_at(
            "value",
            "limit",
            message,
            "This limit is fixed. Use a pattern or a range, or split the set.",
        );
        return None;
    };
    reader.choices_left = left;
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
    let pattern = compile_pattern(&reader.text(value)?, LetterCase::Counts, &mut reader.pattern_size_left);
    Some((value.into(), reader.accept(pattern)?))
}
