//! Checks a condition's value and prepares it on load, so that no call repeats that work.

use std::cmp::Ordering;

use super::items::MOST_ITEMS;
use super::{reads_as_date, text_of};
use crate::error::Invalid;
use crate::format::{Affix, Dates, Op, Operand, Test};
use crate::value::json::{Json, Kind, Value};
use crate::value::number::{Decimal, MAX_EXPONENT_DIGITS, Number};
use crate::value::pattern::{MAX_SIZE_PER_SET, Pattern};
use crate::value::text::{LetterCase, comparable, nfc};
use crate::value::time::Moment;
use crate::value::wording::{grouped, preview, quoted};

fn operand(json: Json, case: LetterCase) -> Operand {
    Operand { text: comparable(&text_of(json.root()), case).into(), json }
}

/// Checks a comparison's value. A pattern's size is taken from `pattern_size_left`.
pub(crate) fn compile_test(
    op: Op,
    value: Option<Value<'_>>,
    case: LetterCase,
    pattern_size_left: &mut usize,
) -> Result<Test, Invalid> {
    let needed = || needed_value(op, value);
    let bare = |test| no_value(op, value).map(|()| test);
    let has = |affix| Ok(Test::Has(affix, comparable(&text_of(needed()?), case).into()));
    let order = |order, is| match reads_as_date(needed()?) {
        Some(moment) => Ok(Test::Dates(dates(moment, order, is).into())),
        None => Ok(Test::Order { against: number(needed()?)?, order, is }),
    };
    match op {
        Op::Is => Ok(Test::OneOf([operand(needed()?.into(), case)].into())),
        Op::IsNot => Ok(Test::IsNot(operand(needed()?.into(), case).into())),
        Op::IsOneOf => {
            Ok(Test::OneOf(choices(needed()?)?.into_iter().map(|json| operand(json, case)).collect()))
        }
        Op::Contains => has(Affix::Anywhere),
        Op::StartsWith => has(Affix::Start),
        Op::EndsWith => has(Affix::End),
        Op::Matches => {
            let source = needed()?.as_str().ok_or_else(|| {
                Invalid::value("a pattern must be text".to_owned(), "Write the pattern in double quotes.")
            })?;
            Ok(Test::Matches(compile_pattern(&nfc(&source), case, pattern_size_left)?.into()))
        }
        Op::Eq => order(Ordering::Equal, true),
        Op::Ne => order(Ordering::Equal, false),
        Op::Lt => order(Ordering::Less, true),
        Op::Lte => order(Ordering::Greater, false),
        Op::Gt => order(Ordering::Greater, true),
        Op::Gte => order(Ordering::Less, false),
        Op::Between => between(needed()?),
        Op::SameItems => same_items(needed()?),
        Op::IsEmpty => bare(Test::Empty(true)),
        Op::IsNotEmpty => bare(Test::Empty(false)),
        Op::IsTrue => bare(Test::Flag(true)),
        Op::IsFalse => bare(Test::Flag(false)),
        Op::IsPresent => bare(Test::Present(true)),
        Op::IsMissing => bare(Test::Present(false)),
    }
}

fn needed_value(op: Op, value: Option<Value<'_>>) -> Result<Value<'_>, Invalid> {
    let message = || format!("\"{}\" needs a value", op.name());
    match value {
        None => Err(Invalid { code: "missing-field", ..Invalid::value(message(), "Add \"value\".") }),
        Some(value) if value.kind() == Kind::Null => Err(Invalid::value(
            message() + ", and null is none",
            "Null counts as missing: use \"isMissing\".",
        )),
        Some(value) => Ok(value),
    }
}

fn no_value(op: Op, value: Option<Value<'_>>) -> Result<(), Invalid> {
    match value.filter(|value| value.kind() != Kind::Null) {
        Some(_) => Err(Invalid::value(format!("\"{}\" takes no value", op.name()), "Remove \"value\".")),
        None => Ok(()),
    }
}

fn number(value: Value<'_>) -> Result<Number, Invalid> {
    let text = value.as_str().unwrap_or(value.source().into());
    match Decimal::parse(text.as_bytes()) {
        Some(_) if Decimal::exponent_is_too_long(&text) => Err(Invalid {
            code: "limit",
            message: format!("the number's exponent has more than {MAX_EXPONENT_DIGITS} digits"),
            help: "This limit is fixed. Compare it as text, with \"is\".".to_owned(),
        }),
        Some(number) => Ok(number.into()),
        None if looks_like_date(&text) => Err(Invalid::value(
            format!("{} is neither a number nor an ISO 8601 date", preview(value)),
            "Write a real date like \"2027-01-31\", or a date and time like \"2027-01-31T09:30:00Z\".",
        )),
        None => Err(Invalid::value(
            format!("{} does not read as a number", preview(value)),
            "Write a number like 1200 or 0.5, with no unit or comma. To compare text, use \"is\".",
        )),
    }
}

fn looks_like_date(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit()) && text.matches(['-', '/', '.']).count() >= 2
}

/// The range of dates that compare with `moment` as `order` says, or with `is` false, that do not.
fn dates(moment: Moment, order: Ordering, is: bool) -> Dates {
    let tick = moment.tick(moment.has_time);
    let ticks = match (order, is) {
        (Ordering::Equal, _) => tick..=tick,
        (Ordering::Less, true) => i128::MIN..=tick - 1,
        (Ordering::Less, false) => tick..=i128::MAX,
        (Ordering::Greater, true) => tick + 1..=i128::MAX,
        (Ordering::Greater, false) => i128::MIN..=tick,
    };
    Dates { with_time: moment.has_time, ticks, inside: is || order != Ordering::Equal }
}

fn between(value: Value<'_>) -> Result<Test, Invalid> {
    let mut items = value.items();
    let (Some(min), Some(max), None) = (items.next(), items.next(), items.next()) else {
        let message = format!("\"between\" needs a list of two numbers or dates, not {}", preview(value));
        return Err(Invalid::value(message, "Write [min, max], such as [1, 14]."));
    };
    let (test, is_backwards, help) = match (reads_as_date(min), reads_as_date(max)) {
        (None, None) => {
            let bounds = (number(min)?, number(max)?);
            let is_backwards = bounds.0.decimal() > bounds.1.decimal();
            (Test::Between(bounds.into()), is_backwards, "Put the lower number first.")
        }
        (Some(first), Some(last)) if first.has_time == last.has_time => {
            let with_time = first.has_time;
            let ticks = first.tick(with_time)..=last.tick(with_time);
            let is_backwards = ticks.is_empty();
            (
                Test::Dates(Dates { with_time, ticks, inside: true }.into()),
                is_backwards,
                "Put the earlier date first.",
            )
        }
        (first, last) => {
            if first.is_none() || last.is_none() {
                number(if first.is_none() { min } else { max })?;
            }
            let message = format!("the ends {} and {} are of different kinds", preview(min), preview(max));
            return Err(Invalid::value(message, "Write two numbers, two dates, or two dates with times."));
        }
    };
    if is_backwards {
        let message = format!("the minimum {} is above the maximum {}", preview(min), preview(max));
        return Err(Invalid::value(message, help));
    }
    Ok(test)
}

fn same_items(value: Value<'_>) -> Result<Test, Invalid> {
    if value.kind() != Kind::List {
        let message = format!("\"sameItems\" needs a list, not {}", value.type_name());
        return Err(Invalid::value(message, "Write a list, such as [\"red\", \"green\"]."));
    }
    if value.items().nth(MOST_ITEMS).is_some() {
        return Err(Invalid {
            code: "limit",
            message: format!("\"sameItems\" has over {} items", grouped(MOST_ITEMS)),
            help: "This limit is fixed. Use \"is\", or \"every\" with \"isOneOf\".".to_owned(),
        });
    }
    Ok(Test::SameItems(Box::new(value.into())))
}

fn choices(value: Value<'_>) -> Result<Vec<Json>, Invalid> {
    let refuse = |cause: &str, help| Err(Invalid::value(format!("\"isOneOf\" {cause}"), help));
    let example = "Write a list, such as [\"red\", \"green\"].";
    let items = |list: Value<'_>| list.items().map(Json::from).collect();
    let choices: Vec<Json> = match value.as_str() {
        Some(text) => match Json::parse(&text) {
            Ok(list) if list.root().kind() == Kind::List => items(list.root()),
            _ => text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(Json::string).collect(),
        },
        None if value.kind() == Kind::List => items(value),
        None => {
            return refuse(
                &format!("needs a list or comma-separated text, not {}", value.type_name()),
                example,
            );
        }
    };
    if choices.is_empty() {
        return refuse("has no items", example);
    }
    if choices.iter().any(|choice| choice.root().kind() == Kind::Null) {
        return refuse("has a null item", "Null counts as missing: add a case with \"isMissing\" for it.");
    }
    Ok(choices)
}

/// Compiles a pattern, and subtracts its size from the allowance that its set has left.
pub(crate) fn compile_pattern(
    source: &str,
    case: LetterCase,
    size_left: &mut usize,
) -> Result<Pattern, Invalid> {
    let set_is_full = || Invalid {
        code: "limit",
        message: format!("the set's patterns have a size of over {} in all", grouped(MAX_SIZE_PER_SET)),
        help: "This limit is fixed. Use + or * in place of large counts, or split the set.".to_owned(),
    };
    if *size_left == 0 {
        return Err(set_is_full());
    }
    let pattern = Pattern::compile(source, case).map_err(|error| Invalid {
        code: if error.is_limit { "limit" } else { "bad-pattern" },
        message: format!("the pattern {} cannot be used: {}", quoted(source), error.cause),
        help: error.remedy.to_owned(),
    })?;
    let left = size_left.checked_sub(pattern.size());
    *size_left = left.unwrap_or(0);
    left.map(|_| pattern).ok_or_else(set_is_full)
}
