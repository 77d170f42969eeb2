//! The checks of a case's conditions and raw match.

use super::check::{Check, CheckKind, UNRELATED};
use super::hint::{self, Hint};
use super::missing::Search;
use crate::format::{Condition, Entry, MockCase, Op, RawMatch, Test};
use crate::matching::{
    Arguments, Bound, Difference, Extent, differences, raw_pattern_holds, reads_as_date, reads_as_number,
    strictly_equal, test_holds,
};
use crate::value::json::{Json, Kind, Value};
use crate::value::mask::Mask;
use crate::value::path::{Path, Step};
use crate::value::wording::{preview, shown};

/// An argument that differs in several places, as a reordered list does, is still only one wrong argument.
const FURTHER_DIFFERENCE: usize = 1;
const MOST_DIFFERENCES: usize = 8;
const MOST_ELEMENTS: usize = 20;
pub(super) const MALFORMED: &str = "the arguments are malformed";
const TOO_COSTLY: &str = "not checked: the patterns cost too much on text this long";

/// The entries of a `when` or `where`, and the arguments, row or item that they are tried on.
pub(super) struct Scope<'s, 'a> {
    pub entries: &'s [Entry],
    pub arguments: &'s Arguments<'a>,
    pub mask: Mask<'s>,
    /// The word that hints use for `arguments`: "call", "row" or "item".
    pub holder: &'static str,
}

/// One for each condition or group in order, then those of `raw`.
pub fn argument_checks(case: &MockCase, arguments: &Arguments<'_>, mask: Mask<'_>) -> Vec<Check> {
    let mut checks = Scope { entries: &case.when, arguments, mask, holder: "call" }.checks(&case.when);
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

/// One for each entry of a `where`, held against a row.
pub(super) fn row_checks(bound: &Bound<'_>, row: Value<'_>, mask: Mask<'_>) -> Vec<Check> {
    let entries = bound.entries();
    let mut checks =
        Scope { entries, arguments: &Arguments::of_row(row), mask, holder: "row" }.checks(entries);
    for check in &mut checks {
        check.each_mut(&mut |check| {
            check.kind = CheckKind::Where;
            check.reason = check.reason.replace("the argument", "the field");
        });
    }
    checks
}

impl<'a> Scope<'_, 'a> {
    pub fn checks(&self, entries: &[Entry]) -> Vec<Check> {
        let check = |entry: &Entry| {
            let (check, origin) = match entry {
                Entry::Condition(condition) => (comparison(condition, self), &condition.origin),
                Entry::Group(group) => (self.group(group), &group.origin),
            };
            Check { pointer: Some((*origin.pointer).to_owned()), ..check }
        };
        entries.iter().map(check).collect()
    }

    /// Why `path` finds nothing, if a slip can be seen.
    pub fn search_for(&self, path: &Path, would_do: impl Fn(Value<'a>) -> bool) -> Option<Hint> {
        let search = Search {
            mask: self.mask,
            holder: self.holder,
            would_do: &would_do,
            is_expected: &|key| any_names(self.entries, key),
        };
        search.along(path, self.arguments.object()?)
    }
}

/// Whether a path in the entries has `key` as a step.
fn any_names(entries: &[Entry], key: &str) -> bool {
    let names = |path: &Path| {
        path.as_str() == key
            || path.steps().iter().any(|step| matches!(step, Step::Key(own) if **own == *key))
    };
    entries.iter().any(|entry| match entry {
        Entry::Condition(condition) => names(&condition.arg),
        Entry::Group(group) => group.kind.list().map_or_else(|| any_names(&group.parts, key), names),
    })
}

fn comparison(condition: &Condition, scope: &Scope<'_, '_>) -> Check {
    let (Condition { arg, op, test, case, value, .. }, Scope { arguments, mask, .. }) = (condition, scope);
    let mask = *mask;
    let mut seen = Vec::new();
    let holds = arguments.any(arg, &mut |found| {
        let holds = test_holds(test, *case, found, arguments);
        if holds {
            seen.clear();
        }
        if seen.len() < MOST_ELEMENTS {
            seen.push(found);
        }
        holds
    });
    let first = seen.first().copied().flatten();
    let reason = match seen.len() {
        0 => MALFORMED,
        _ if matches!(test, Test::Open(_)) => "the call has nothing to fill the placeholder",
        _ if matches!(test, Test::Unsuited) => "what the call fills in does not suit the comparison",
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
    let hints = seen.iter().filter(|_| !holds).filter_map(|&found| match found {
        Some(value) => hint::in_condition(condition, value, arguments, mask),
        None => scope.search_for(arg, |value| test_holds(test, *case, Some(value), arguments)),
    });
    check.with_hint(hints.min_by_key(|hint| hint.distance))
}

/// In what way the argument is missing, if it is.
pub(super) fn absence(found: Option<Value<'_>>) -> Option<&'static str> {
    match found.map(Value::kind) {
        None => Some("the argument is missing"),
        Some(Kind::Null) => Some("the argument is null, which counts as missing"),
        Some(_) => None,
    }
}

fn reason(condition: &Condition, found: Option<Value<'_>>, holds: bool) -> &'static str {
    let (None, Some(value)) = (absence(found), found) else {
        return absence(found).unwrap_or_default();
    };
    if matches!(condition.test, Test::Order { .. } | Test::Between(_))
        && reads_as_number(value, |_| ()).is_none()
    {
        return "the argument does not read as a number";
    }
    let is_date = matches!(condition.test, Test::Dates(_));
    if is_date && reads_as_date(value).is_none() {
        return "the argument is not an ISO 8601 date, such as 2027-01-31";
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
        Op::Lt | Op::Lte if is_date => ("the date is early enough", "the date is too late"),
        Op::Gt | Op::Gte if is_date => ("the date is late enough", "the date is too early"),
        Op::Between if is_date => ("the date is in the range", "the date is outside the range"),
        Op::SameItems if value.kind() != Kind::List => return "the argument is not a list",
        Op::SameItems => ("the items pair off", "the items do not pair off"),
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
    let mut checks = Vec::new();
    let mut previous = None;
    let holds = arguments.apart_from(ignore, |actual| {
        differences(expected.root(), actual, extent, &mut |found| {
            let argument = found.argument().map(shown);
            let distance = if argument == previous { FURTHER_DIFFERENCE } else { UNRELATED };
            let mut check = difference(op, &found, mask).near(distance);
            // Lists of unequal length are not compared item by item, so each spare item counts as half a difference.
            if let Some((expected, actual)) = found.expected.zip(found.actual) {
                let spare = expected.items().count().abs_diff(actual.items().count());
                check.distance += spare.min(MOST_DIFFERENCES) * UNRELATED / 2;
            }
            checks.push(check);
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
        holder: "call",
        would_do: &|other| strictly_equal(value, other, Extent::Subset),
        is_expected: &|key| expected.get(key).is_some(),
    };
    // Only a top-level key is searched for elsewhere, because a hint names a place by its path from the top.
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
    let hint = if holds { None } else { hint::in_raw_pattern(source, pattern, arguments) };
    Some(
        Check {
            expected: Some(preview(mask.value("", source.root()).value())),
            actual: Some(shown(&mask.text(arguments.text()))),
            ..check
        }
        .with_hint(hint),
    )
}
