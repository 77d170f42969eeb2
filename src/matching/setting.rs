//! Which values are valid as a row's key and as each setting of a `list`. Constant values are checked on load, and
//! values with placeholders on each call.

use std::borrow::Cow;

use super::{reads_as_number, text_of};
use crate::value::json::{Kind, Value};

/// Keys are exact text, and a number stands for its text.
pub(crate) fn key_text(value: Value<'_>) -> Option<Cow<'_, str>> {
    matches!(value.kind(), Kind::String | Kind::Number).then(|| text_of(value))
}

/// A whole number of 0 or more, which may be spelled as text.
pub(crate) fn count_of(value: Value<'_>) -> Option<usize> {
    let whole = reads_as_number(value, |number| number.as_integer())??;
    (whole >= 0).then(|| whole.min(i32::MAX.into()) as usize)
}

/// `None` for a value that is neither "asc" nor "desc".
pub(crate) fn is_descending(order: Value<'_>) -> Option<bool> {
    let text = order.as_str()?;
    ["asc", "desc"].iter().position(|word| word.eq_ignore_ascii_case(&text)).map(|position| position == 1)
}

/// Describes the value that the setting `name` needs. `None` if `value` is valid for it.
pub(crate) fn unsuited_setting(name: &str, value: Value<'_>) -> Option<&'static str> {
    let (suits, needed) = match name {
        "sort" => (value.kind() == Kind::String, "a field's name"),
        "order" => (is_descending(value).is_some(), "\"asc\" or \"desc\""),
        "after" => (key_text(value).is_some(), "a key"),
        "page" => (count_of(value) >= Some(1), "a whole number of 1 or more"),
        _ => (count_of(value).is_some(), "a whole number of 0 or more"),
    };
    (!suits).then_some(needed)
}
