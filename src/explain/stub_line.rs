//! The line of JavaScript that would answer a blocked call.

use crate::matching::Arguments;
use crate::mocks::{Mocks, Routed};
use crate::value::json::{Kind, Value, quote};
use crate::value::mask::{Mask, Masked};
use crate::value::wording::shown;

const MOST_ARGUMENTS: usize = 4;
/// Longer values are prose, which a model words differently on each run.
const MOST_BYTES: usize = 42;
/// JavaScript rounds a number with more digits.
const MOST_DIGITS: usize = 15;

/// `None` for a tool that `mocks.on` would refuse. An argument that either mask would hide is left out.
pub(super) fn for_call(
    mocks: &Mocks,
    tool: &str,
    arguments: &Arguments<'_>,
    masks: [Mask<'_>; 2],
) -> Option<String> {
    if !mocks.can_stub(tool) {
        return None;
    }
    let members = arguments.object().into_iter().flat_map(Value::members);
    let mut conditions: Vec<String> = Vec::new();
    for (name, value) in members.filter(|(name, value)| is_condition(name, *value)) {
        let is_shown = masks.iter().all(|mask| {
            let in_query = format!("$query.{name}");
            let paths = [Some(&*name), arguments.request_parts().first().map(|_| in_query.as_str())];
            paths.into_iter().flatten().all(|path| matches!(mask.value(path, value), Masked::Unchanged(_)))
        });
        let is_last = arguments.object()?.get(&name)?.span() == value.span();
        let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !name.starts_with(|letter: char| letter.is_ascii_digit());
        let key = if is_word { name.to_string() } else { quote(&name) };
        if is_shown && is_last {
            conditions.push(format!("{}: {}", shown(&key), shown(value.source())));
        }
        if conditions.len() == MOST_ARGUMENTS {
            break;
        }
    }
    let when =
        if conditions.is_empty() { String::new() } else { format!(", {{ {} }}", conditions.join(", ")) };
    line(tool, &when)
}

pub(super) fn for_unrouted(mocks: &Mocks, routed: &Routed<'_>, masks: [Mask<'_>; 2]) -> Option<String> {
    let route = &routed.name;
    if !mocks.can_stub(route) || !masks.iter().all(|mask| mask.text(route) == *route) {
        return None;
    }
    line(route, "")
}

/// Whether the short form of `when` can say that the argument has this value.
fn is_condition(name: &str, value: Value<'_>) -> bool {
    let is_reserved =
        matches!(name, "" | "anyOf" | "allOf" | "not" | "arg" | "__proto__") || name.starts_with('$');
    let most = if value.kind() == Kind::Number { MOST_DIGITS } else { MOST_BYTES };
    let is_exact = value.kind() != Kind::Number || !value.source().contains(['e', 'E']);
    let is_scalar = !value.is_container() && value.kind() != Kind::Null;
    !is_reserved && is_scalar && is_exact && name.len() <= MOST_BYTES && value.source().len() <= most
}

fn line(tool: &str, when: &str) -> Option<String> {
    let name = shown(&quote(tool));
    (!name.ends_with('…'))
        .then(|| format!("\nOr answer it in the test:\n  mocks.on({name}{when}).reply(\"...\");"))
}
