//! The forgiving equality of `is`, and how a value is read as text, a number or a date.

use std::borrow::Cow;

use crate::value::json::{Json, Kind, MAX_DEPTH, Value, is_space};
use crate::value::number::Decimal;
use crate::value::text::{LetterCase, comparable};
use crate::value::time::Moment;

/// The text of a string, or the canonical JSON of any other value.
pub fn text_of(value: Value<'_>) -> Cow<'_, str> {
    value.as_str().unwrap_or_else(|| value.canonical().into())
}

/// Calls `then` with the value of a JSON number, or of a string that spells a number. `None` for any other value.
pub fn reads_as_number<T>(value: Value<'_>, then: impl FnOnce(Decimal<'_>) -> T) -> Option<T> {
    let decoded;
    let spelling = match (value.kind(), value.as_plain()) {
        (Kind::Number, _) => value.source_bytes(),
        (_, Some(plain)) => plain,
        _ if !may_spell_number(value.source()) => return None,
        _ => {
            decoded = value.as_str()?;
            decoded.as_bytes()
        }
    };
    Some(then(Decimal::parse(spelling)?))
}

pub fn reads_as_date(value: Value<'_>) -> Option<Moment> {
    // Text that cannot start a date is refused before it is decoded, because long prose is costly to decode.
    if !matches!(value.source().as_bytes(), [b'"', b'0'..=b'9' | b'\\', ..]) {
        return None;
    }
    Moment::parse(&value.as_str()?)
}

/// A quick test that refuses most text before it is decoded, because long prose is costly to decode.
fn may_spell_number(written: &str) -> bool {
    written.bytes().all(|byte| byte.is_ascii_hexdigit() || b"\" +-.\\nrtu".contains(&byte))
}

pub fn same(a: Value<'_>, b: Value<'_>, case: LetterCase) -> bool {
    same_at(a, b, case, 0)
}

fn same_at(a: Value<'_>, b: Value<'_>, case: LetterCase, depth: usize) -> bool {
    same_apart_from_text(a, b, case, depth)
        .unwrap_or_else(|| comparable(&text_of(a), case) == comparable(&text_of(b), case))
}

/// Compares two values as numbers, lists or objects. `None` means that their texts must be compared instead.
pub(super) fn same_apart_from_text(
    a: Value<'_>,
    b: Value<'_>,
    case: LetterCase,
    depth: usize,
) -> Option<bool> {
    match (a.kind(), b.kind()) {
        (Kind::String, Kind::String) => None,
        (Kind::Null, _) | (_, Kind::Null) => Some(a.kind() == b.kind()),
        (Kind::Number, _) => Some(reads_as_number(b, |number| a.as_number() == Some(number)) == Some(true)),
        (_, Kind::Number) => Some(reads_as_number(a, |number| b.as_number() == Some(number)) == Some(true)),
        _ if a.is_container() => same_as_container(a, b, case, depth),
        _ if b.is_container() => same_as_container(b, a, case, depth),
        _ => None,
    }
}

fn same_as_container(container: Value<'_>, other: Value<'_>, case: LetterCase, depth: usize) -> Option<bool> {
    if other.is_container() {
        return Some(same_members(container, other, case, depth + 1));
    }
    // JSON inside text inside JSON could otherwise nest until the stack ran out.
    if depth > MAX_DEPTH {
        return None;
    }
    let text = other.as_str()?;
    if !matches!(text.bytes().find(|&byte| !is_space(byte))?, b'[' | b'{') {
        return None;
    }
    Some(same_members(container, Json::parse(&text).ok()?.root(), case, depth + 1))
}

fn same_members(a: Value<'_>, b: Value<'_>, case: LetterCase, depth: usize) -> bool {
    match (a.kind(), b.kind()) {
        (Kind::List, Kind::List) => {
            let mut others = b.items();
            a.items().all(|item| others.next().is_some_and(|other| same_at(item, other, case, depth)))
                && others.next().is_none()
        }
        (Kind::Object, Kind::Object) => {
            let a = a.sorted_members();
            let b = b.sorted_members();
            a.len() == b.len() && a.iter().zip(&b).all(|(a, b)| a.0 == b.0 && same_at(a.1, b.1, case, depth))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::json;

    fn are_same(a: &str, b: &str) -> bool {
        let verdict = same(json(a).root(), json(b).root(), LetterCase::Ignored);
        assert_eq!(verdict, same(json(b).root(), json(a).root(), LetterCase::Ignored), "the order matters");
        verdict
    }

    #[test]
    fn a_number_equals_text_that_spells_it_but_two_texts_compare_as_text() {
        assert!(are_same("5", r#""5.0""#));
        assert!(are_same("5", r#""\u0035""#));
        assert!(!are_same(r#""5""#, r#""5.0""#));
        assert!(!are_same("1", "true"));
    }

    #[test]
    fn text_that_holds_json_equals_that_list_or_object() {
        assert!(are_same(r#"{"a":[1],"b":"X"}"#, r#"" {\"b\":\"x\",\"a\":[1.0]}""#));
        assert!(!are_same("[1,2]", r#""[2,1]""#));
    }

    #[test]
    fn null_equals_only_null_and_is_not_an_absent_member() {
        assert!(are_same("[null]", "[null]"));
        assert!(!are_same("null", r#""null""#));
        assert!(!are_same(r#"{"a":null}"#, "{}"));
    }
}
