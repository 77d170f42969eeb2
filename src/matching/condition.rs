//! The twenty comparisons.

use super::Arguments;
use super::same::{reads_as_number, same_apart_from_text};
use crate::compile::{Affix, Operand, Test};
use crate::format::Condition;
use crate::json::{Kind, Value};
use crate::text::LetterCase;

#[inline]
pub(crate) fn condition_holds(condition: &Condition, arguments: &Arguments<'_>) -> bool {
    arguments.any(&condition.arg, &mut |found| test_holds(&condition.test, condition.case, found, arguments))
}

/// Whether `test` holds for one value that was `found` in `arguments`.
pub(crate) fn test_holds<'a>(
    test: &Test,
    case: LetterCase,
    found: Option<Value<'a>>,
    arguments: &Arguments<'a>,
) -> bool {
    let Some(value) = found.filter(|value| value.kind() != Kind::Null) else {
        return matches!(test, Test::Present(false) | Test::Empty(true));
    };
    match test {
        Test::OneOf(operands) => operands.iter().any(|operand| is(operand, value, case, arguments)),
        Test::IsNot(operand) => !is(operand, value, case, arguments),
        Test::Has(affix, part) => {
            arguments.with_bytes(value, case, |text| has(text, *affix, part.as_bytes()))
        }
        // A pattern folds letter case itself, since `(?i)` and `(?-i)` can switch it midway.
        Test::Matches(pattern) => {
            let found_in = |text: &str| pattern.is_found_in(text, &arguments.pattern_work);
            match value.as_plain().and_then(|_| value.as_str()) {
                Some(plain) => found_in(&plain),
                None => arguments.with_text(value, LetterCase::Counts, &found_in),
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
                arguments.with_text(value, LetterCase::Ignored, &|text| text == name)
            }
            _ => value.as_bool() == Some(*wanted),
        },
        Test::Present(wanted) => *wanted,
    }
}

#[inline]
fn is<'a>(operand: &Operand, value: Value<'a>, case: LetterCase, arguments: &Arguments<'a>) -> bool {
    let expected = operand.text.as_bytes();
    same_apart_from_text(operand.json.root(), value, case).unwrap_or_else(|| match value.as_plain() {
        Some(plain) if case == LetterCase::Ignored => plain.eq_ignore_ascii_case(expected),
        Some(plain) => plain == expected,
        None => arguments.with_text(value, case, &|text| text.as_bytes() == expected),
    })
}

fn has(text: &[u8], affix: Affix, part: &[u8]) -> bool {
    match affix {
        Affix::Anywhere => memchr::memmem::find(text, part).is_some(),
        Affix::Start => text.starts_with(part),
        Affix::End => text.ends_with(part),
    }
}
