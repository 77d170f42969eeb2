//! The checks of a case's conditions and raw match.

use super::check::{Check, CheckKind, UNRELATED};
use super::hint::{self, Hint};
use super::missing::Search;
use crate::format::{Condition, MockCase, Op, RawMatch, Test};
use crate::matching::{
    Arguments, Difference, Extent, differences, raw_pattern_holds, reads_as_number, strictly_equal,
    test_holds,
};
use crate::value::json::{Json, Kind, Value};
use crate::value::mask::Mask;
use crate::value::path::{Path, Step};
use crate::value::wording::{preview, shown};

/// An argument that differs in several places, as a reordered list does, is still only one wrong argument.
const FURTHER_DIFFERENCE: usize = 1;
const MOST_DIFFERENCES: usize = 8;
const MOST_ELEMENTS: usize = 20;
const MALFORMED: &str = "the arguments are malformed";
const TOO_COSTLY: &str = "not checked: the patterns cost too much on text this long";

/// One for each condition in order, then those of `raw`.
pub(crate) fn argument_checks(case: &MockCase, arguments: &Arguments<'_>, mask: Mask<'_>) -> Vec<Check> {
    let mut checks: Vec<Check> =
        case.when.iter().map(|condition| when(condition, case, arguments, mask)).collect();
    if let Some(raw) = &case.raw {
        checks.extend(
            raw.subset.iter().flat_map(|subset| structure(subset, &[], Extent::Subset, arguments, mask)),
        );
        checks.extend(
            raw.equals
                .iter()
                .flat_map(|equals| structure(equals, &raw.ignore, Extent::Whole, arguments, mask)),
        );
        checks.extend(raw_pattern(raw, arguments, mask));
    }
    checks
}

fn when(condition: &Condition, owner: &MockCase, arguments: &Arguments<'_>, mask: Mask<'_>) -> Check {
    let Condition { arg, op, test, case, value } = condition;
    let mut seen = Vec::new();
    let holds = arguments.any(arg, &mut |found| {
        let holds = test_holds(test, *case, found, arguments);
        if holds {
            seen.clear();
        }
        seen.extend((seen.len() < MOST_ELEMENTS).then_some(found));
        holds
    });
    let first = seen.first().copied().flatten();
    let reason = match seen.len() {
        0 => MALFORMED,
        _ if !holds && matches!(test, Test::Matches(_)) && arguments.pattern_work.ran_out() => TOO_COSTLY,
        1 => reason(condition, first, holds),
        _ => "it holds for no element",
    };
    let mut check = Check::new(CheckKind::When, op.name(), holds, reason);
    check = check.on(arg.as_str(), value.as_ref().map(Json::root), first, mask);
    if seen.len() > 1 {
        let elements: Vec<String> = seen
            .iter()
            .map(|found| preview(mask.value(arg.as_str(), found.unwrap_or(Value::NULL)).value()))
            .collect();
        check.actual = Some(shown(&format!("[{}]", elements.join(","))));
    }
    let names = |path: &Path, key: &str| {
        path.as_str() == key
            || path.steps().iter().any(|step| matches!(step, Step::Key(own) if **own == *key))
    };
    let search = Search {
        mask,
        would_do: &|value| test_holds(test, *case, Some(value), arguments),
        is_expected: &|key| owner.when.iter().any(|other| names(&other.arg, key)),
    };
    let hints = seen.iter().filter(|_| !holds).filter_map(|&found| match found {
        Some(value) => hint::in_condition(condition, value, arguments),
        None => search.along(arg, arguments.object()?),
    });
    check.with_hint(hints.min_by_key(|hint| hint.distance))
}

fn reason(condition: &Condition, found: Option<Value<'_>>, holds: bool) -> &'static str {
    let value = match found {
        None => return "the argument is missing",
        Some(value) if value.kind() == Kind::Null => return "the argument is null, which counts as missing",
        Some(value) => value,
    };
    if matches!(condition.test, Test::Order { .. } | Test::Between(_))
        && reads_as_number(value, |_| ()).is_none()
    {
        return "the argument does not read as a number";
    }
    let (if_holds, if_not) = match condition.op {
        Op::Is | Op::Eq => ("the two are the same", "the two differ"),
        Op::IsNot | Op::Ne => ("the two differ", "the two are the same"),
        Op::Contains => ("the text contains it", "the text does not contain it"),
        Op::StartsWith => ("the text starts with it", "the text does not start with it"),
        Op::EndsWith => ("the text ends with it", "the text does not end with it"),
        Op::Matches => ("the pattern is found", "the pattern is not found"),
        Op::IsOneOf => ("it is among the items", "it is not among the items"),
        Op::IsEmpty => ("the argument is empty", "the argument is not empty"),
        Op::IsNotEmpty => ("the argument is not empty", "the argument is empty"),
        Op::Lt | Op::Lte => ("the number is low enough", "the number is too high"),
        Op::Gt | Op::Gte => ("the number is high enough", "the number is too low"),
        Op::Between => ("the number is in the range", "the number is outside the range"),
        Op::IsTrue => ("the argument is true", "the argument is not true"),
        Op::IsFalse => ("the argument is false", "the argument is not false"),
        Op::IsPresent | Op::IsMissing => ("the argument is present", "the argument is present"),
    };
    if holds { if_holds } else { if_not }
}

/// One check when it holds, and otherwise one for each difference.
fn structure(
    expected: &Json,
    ignore: &[Path],
    extent: Extent,
    arguments: &Arguments<'_>,
    mask: Mask<'_>,
) -> Vec<Check> {
    let op = if extent == Extent::Subset { "subset" } else { "equals" };
    let (mut checks, mut previous) = (Vec::new(), None);
    let holds = arguments.apart_from(ignore, &mut |actual| {
        differences(expected.root(), actual, extent, &mut |found| {
            let argument = found.argument().map(shown);
            let distance = if argument == previous { FURTHER_DIFFERENCE } else { UNRELATED };
            checks.push(difference(op, &found, mask).near(distance));
            previous = argument;
            checks.len() < MOST_DIFFERENCES
        })
    });
    if checks.is_empty() {
        let check = Check::new(CheckKind::Raw, op, holds, if holds { "nothing differs" } else { MALFORMED });
        checks.push(Check { arg: None, ..check.on("", Some(expected.root()), arguments.object(), mask) });
    }
    checks
}

fn difference(op: &'static str, found: &Difference<'_>, mask: Mask<'_>) -> Check {
    let (reason, hint) = match (found.expected, found.actual) {
        (None, _) => ("the call has a key that the case does not", None),
        (Some(expected), None) => ("the argument is missing", missing_key(expected, found, mask)),
        (Some(expected), Some(actual)) if expected.kind() == Kind::List && actual.kind() == Kind::List => {
            ("the lists differ in length", None)
        }
        (Some(expected), Some(actual)) => ("the two differ", hint::in_raw(expected, actual)),
    };
    let path = found.path();
    let check = Check::new(CheckKind::Raw, op, false, reason).on(&path, found.expected, found.actual, mask);
    Check { arg: Some(shown(&path)), ..check }.with_hint(hint)
}

fn missing_key(value: Value<'_>, found: &Difference<'_>, mask: Mask<'_>) -> Option<Hint> {
    let (key, (expected, actual)) = (found.key()?, found.lacking_in?);
    let search = Search {
        mask,
        would_do: &|other| strictly_equal(value, other, Extent::Subset),
        is_expected: &|key| expected.get(key).is_some(),
    };
    // A place is named from the top, which a nested object does not know.
    search
        .similar_key(key, actual)
        .or_else(|| (found.path() == key).then(|| search.elsewhere(key, actual))?)
}

fn raw_pattern(raw: &RawMatch, arguments: &Arguments<'_>, mask: Mask<'_>) -> Option<Check> {
    let (source, pattern) = raw.matches.as_ref()?;
    let holds = raw_pattern_holds(raw, arguments);
    let reason = match holds {
        true => "the pattern is found",
        false if arguments.pattern_work.ran_out() => TOO_COSTLY,
        false => "the pattern is not found in the text as sent",
    };
    let check = Check::new(CheckKind::Raw, "matches", holds, reason);
    let hint = if holds { None } else { hint::in_raw_pattern(pattern, arguments) };
    Some(
        Check {
            expected: Some(preview(mask.value("", source.root()).value())),
            actual: Some(shown(&mask.text(arguments.text()))),
            ..check
        }
        .with_hint(hint),
    )
}
