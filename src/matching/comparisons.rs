//! The comparisons, and the groups that join them.

use super::items::pair_off;
use super::same::{reads_as_date, reads_as_number, same_apart_from_text};
use super::{Arguments, raw_pattern_holds, raw_structure_holds};
use crate::format::{Affix, Condition, Entry, Group, GroupKind, Operand, RawMatch, Test};
use crate::value::json::{Kind, Value};
use crate::value::text::{LetterCase, starts_alike};

/// ASCII text up to this length is searched in place. Longer text is folded once and cached for all cases.
const SHORT_TEXT: usize = 128;

/// Whether all the conditions and the raw match hold.
/// Patterns run last, as they cost the most.
pub(super) fn arguments_fit(when: &[Entry], raw: Option<&RawMatch>, arguments: &Arguments<'_>) -> bool {
    let holds = |entry| entry_holds(entry, arguments);
    when.iter().filter(|entry| !entry.has_pattern()).all(holds)
        && raw.is_none_or(|raw| raw_structure_holds(raw, arguments))
        && when.iter().filter(|entry| entry.has_pattern()).all(holds)
        && raw.is_none_or(|raw| raw_pattern_holds(raw, arguments))
}

pub(crate) fn all_hold(entries: &[Entry], arguments: &Arguments<'_>) -> bool {
    arguments_fit(entries, None, arguments)
}

pub fn entry_holds(entry: &Entry, arguments: &Arguments<'_>) -> bool {
    match entry {
        Entry::Condition(condition) => condition_holds(condition, arguments),
        Entry::Group(group) => group_holds(group, arguments),
    }
}

fn group_holds(Group { kind, parts, .. }: &Group, arguments: &Arguments<'_>) -> bool {
    match kind {
        GroupKind::AnyOf => parts.iter().any(|part| entry_holds(part, arguments)),
        GroupKind::AllOf => all_hold(parts, arguments),
        // No condition holds for malformed arguments, not even a negated one.
        GroupKind::Not => arguments.malformed().is_none() && !all_hold(parts, arguments),
        GroupKind::Items { list, every } => arguments
            .any(list, &mut |found| found.is_some_and(|found| items_hold(found, *every, parts, arguments))),
    }
}

/// Whether `list` has items, and one or `every` one meets all the `parts`.
pub(crate) fn items_hold(list: Value<'_>, every: bool, parts: &[Entry], arguments: &Arguments<'_>) -> bool {
    let holds = |item| arguments.in_item(item, |item| all_hold(parts, item));
    if every { list.items().next().is_some() && list.items().all(holds) } else { list.items().any(holds) }
}

fn condition_holds(condition: &Condition, arguments: &Arguments<'_>) -> bool {
    let Condition { arg, test, case, .. } = condition;
    match arguments.holder_of(arg) {
        Some(object) => test_holds(test, *case, object.get(arg.as_str()), arguments),
        None => arguments.any(arg, &mut |found| test_holds(test, *case, found, arguments)),
    }
}

/// Whether `test` holds for one value that was `found` in `arguments`.
pub fn test_holds<'a>(
    test: &Test,
    case: LetterCase,
    found: Option<Value<'a>>,
    arguments: &Arguments<'a>,
) -> bool {
    let value = match found {
        Some(value) if value.kind() != Kind::Null => value,
        _ => return matches!(test, Test::Present(false) | Test::Empty(true)),
    };
    match test {
        Test::OneOf(operands) => operands.iter().any(|operand| is(operand, value, case, arguments)),
        Test::IsNot(operand) => !is(operand, value, case, arguments),
        Test::Has(affix, part) => match value.as_plain() {
            Some(plain) if plain.len() <= SHORT_TEXT => has(plain, *affix, part.as_bytes(), case),
            _ => arguments.with_text(value, case, |text| {
                has(text.as_bytes(), *affix, part.as_bytes(), LetterCase::Counts)
            }),
        },
        // A pattern folds letter case itself, since `(?i)` and `(?-i)` can switch it midway.
        Test::Matches(pattern) => {
            let found_in = |text: &str| pattern.is_found_in(text, &arguments.pattern_work);
            match value.as_plain().and_then(|_| value.as_str()) {
                Some(plain) => found_in(&plain),
                None => arguments.with_text(value, LetterCase::Counts, found_in),
            }
        }
        Test::Empty(wanted) => value.is_empty() == *wanted,
        Test::Order { against, order, is } => {
            reads_as_number(value, |number| (number.cmp(&against.decimal()) == *order) == *is) == Some(true)
        }
        Test::Between(bounds) => {
            reads_as_number(value, |number| bounds.0.decimal() <= number && number <= bounds.1.decimal())
                == Some(true)
        }
        Test::Flag(wanted) => match value.kind() {
            Kind::String => {
                let name = if *wanted { "true" } else { "false" };
                arguments.with_text(value, LetterCase::Ignored, |text| text == name)
            }
            _ => value.as_bool() == Some(*wanted),
        },
        Test::Present(wanted) => *wanted,
        Test::SameItems(expected) => pair_off(expected.root(), value, case),
        Test::Dates(dates) => reads_as_date(value)
            .is_some_and(|moment| dates.ticks.contains(&moment.tick(dates.with_time)) == dates.inside),
        Test::Open(_) | Test::Unsuited => false,
    }
}

fn is<'a>(operand: &Operand, value: Value<'a>, case: LetterCase, arguments: &Arguments<'a>) -> bool {
    let expected = operand.text.as_bytes();
    match (same_apart_from_text(operand.json.root(), value, case, 0), value.as_plain()) {
        (Some(verdict), _) => verdict,
        (None, Some(plain)) => plain.len() == expected.len() && starts_alike(plain, expected, case),
        (None, None) => arguments.with_text(value, case, |text| text.as_bytes() == expected),
    }
}

/// Whether `text` has `part` at the place that `affix` names. `case` is `Ignored` only for short ASCII text that has
/// not been folded yet.
fn has(text: &[u8], affix: Affix, part: &[u8], case: LetterCase) -> bool {
    let Some(spare) = text.len().checked_sub(part.len()) else {
        return false;
    };
    match affix {
        Affix::Start => starts_alike(text, part, case),
        Affix::End => text.get(spare..).is_some_and(|end| starts_alike(end, part, case)),
        Affix::Anywhere if text.len() > SHORT_TEXT => memchr::memmem::find(text, part).is_some(),
        Affix::Anywhere => {
            part.is_empty() || text.windows(part.len()).any(|window| starts_alike(window, part, case))
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::holds;

    #[test]
    fn is_not_needs_the_argument_while_not_does_not() {
        for absent in ["{}", r#"{"a":null}"#] {
            assert!(!holds(r#"{ "a": { "isNot": 1 } }"#, absent));
            assert!(holds(r#"{ "a": { "not": 1 } }"#, absent));
        }
    }

    #[test]
    fn no_condition_holds_for_malformed_arguments() {
        for when in [r#"{ "a": { "not": 1 } }"#, r#"{ "a": { "isMissing": true } }"#] {
            assert!(!holds(when, "{oops"), "{when}");
        }
        assert!(holds("[]", "{oops"));
    }

    #[test]
    fn every_needs_at_least_one_item() {
        let when = r#"{ "a": { "every": { "$item": { "gt": 0 } } } }"#;
        assert_eq!(
            [r#"{"a":[1,2]}"#, r#"{"a":[1,0]}"#, r#"{"a":[]}"#].map(|sent| holds(when, sent)),
            [true, false, false]
        );
    }

    #[test]
    fn some_needs_one_item_to_meet_all_parts_while_wildcards_may_use_different_items() {
        let sent = r#"{"legs":[{"from":"A","to":"B"},{"from":"C","to":"D"}]}"#;
        assert!(holds(r#"{ "legs[*].from": "A", "legs[*].to": "D" }"#, sent));
        assert!(!holds(r#"{ "legs": { "some": { "from": "A", "to": "D" } } }"#, sent));
    }

    #[test]
    fn contains_agrees_on_both_sides_of_the_length_at_which_text_is_cached() {
        for padding in [0, super::SHORT_TEXT - 4, super::SHORT_TEXT - 3] {
            let sent = format!(r#"{{"a":"{}OSLO"}}"#, "-".repeat(padding));
            assert!(holds(r#"{ "a": { "contains": "slo" } }"#, &sent));
            assert!(holds(r#"{ "a": { "contains": "" } }"#, &sent));
            assert!(!holds(r#"{ "a": { "contains": "slo", "matchCase": true } }"#, &sent));
        }
    }
}
