//! The line of JavaScript that would answer a blocked call.

use crate::format::{Entry, MockCase, each_required};
use crate::matching::{Arguments, entry_holds, raw_pattern_holds, raw_structure_holds, same};
use crate::mocks::{Mocks, Routed};
use crate::value::json::{Kind, Value, quote};
use crate::value::mask::{Mask, Masked};
use crate::value::text::LetterCase;
use crate::value::wording::shown;

const MOST_ARGUMENTS: usize = 4;
/// Longer values are prose, which a model words differently on each run.
const MOST_BYTES: usize = 42;
/// The longest arguments that are written out whole.
const MOST_EXACT_BYTES: usize = 200;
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
    let is_shown = |name: &str, value: Value<'_>| {
        let in_query = format!("$query.{name}");
        let paths = [Some(name), arguments.request_parts().first().map(|_| in_query.as_str())];
        let is_unchanged = |mask: &Mask<'_>, path| matches!(mask.value(path, value), Masked::Unchanged(_));
        masks.iter().all(|mask| paths.into_iter().flatten().all(|path| is_unchanged(mask, path)))
    };
    let Some(object) = arguments.object() else {
        return if cases_of(mocks, tool).next().is_none() { line(tool, "") } else { None };
    };
    let is_last =
        |name: &str, value: Value<'_>| object.get(name).is_some_and(|last| last.span() == value.span());
    let named: Vec<_> = object
        .members()
        .filter(|(name, value)| is_condition(name, *value) && is_last(name, *value) && is_shown(name, *value))
        .take(MOST_ARGUMENTS)
        .collect();

    // A stub is tried before the sets, so a loose one would take calls that they answer.
    let is_whole = named.len() == object.members().count();
    let is_left_alone = |case: &MockCase| {
        named.iter().any(|(name, value)| excludes(case, name, *value, arguments))
            || (is_whole && is_about_this_call(case, arguments))
    };
    if !cases_of(mocks, tool).all(is_left_alone) {
        let text = object.compact();
        let is_safe = text.len() <= MOST_EXACT_BYTES
            && text.chars().map(String::from).all(|letter| shown(&letter) == letter)
            && is_exact_in_javascript(object)
            && object.members().all(|(name, value)| is_shown(&name, value));
        return if is_safe { line(tool, &format!(", {{}}, {{ raw: {{ equals: {text} }} }}")) } else { None };
    }
    let conditions: Vec<String> = named
        .iter()
        .map(|(name, value)| {
            let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                && !name.starts_with(|letter: char| letter.is_ascii_digit());
            let key = if is_word { name.to_string() } else { quote(name) };
            format!("{}: {}", shown(&key), shown(value.source()))
        })
        .collect();
    let when =
        if conditions.is_empty() { String::new() } else { format!(", {{ {} }}", conditions.join(", ")) };
    line(tool, &when)
}

fn cases_of<'m>(mocks: &'m Mocks, tool: &str) -> impl Iterator<Item = &'m MockCase> {
    mocks.plan.tool(tool).into_iter().flat_map(|tool| &tool.sources).flat_map(|source| &source.mock.cases)
}

/// Whether the case refuses every call that the stub's condition on this argument takes.
fn excludes(case: &MockCase, name: &str, value: Value<'_>, arguments: &Arguments<'_>) -> bool {
    let differs = |wanted: Value<'_>| !same(wanted, value, LetterCase::Ignored);
    let mut is_excluded = case.raw.as_deref().is_some_and(|raw| {
        let in_subset = raw.subset.as_ref().and_then(|subset| subset.root().get(name));
        let equals = raw.equals.as_ref().filter(|_| !raw.ignore.iter().any(|path| path.as_str() == name));
        in_subset.is_some_and(differs)
            || equals.is_some_and(|equals| equals.root().get(name).is_none_or(differs))
    });
    each_required(&case.when, &mut |entry| {
        // The stub ignores letter case, so it would take the spelling that such a condition asks for.
        let is_other_spelling = matches!(entry, Entry::Condition(condition)
        if condition.case == LetterCase::Counts && condition.value.as_ref().is_some_and(|wanted| {
            !differs(wanted.root()) || !wanted.root().items().all(differs)
        }));
        is_excluded |= entry.arg().is_some_and(|arg| arg.as_str() == name)
            && !is_other_spelling
            && !entry_holds(entry, arguments);
    });
    is_excluded
}

/// Whether the arguments fit the case, which was passed over for its state, `times` or look-up.
fn is_about_this_call(case: &MockCase, arguments: &Arguments<'_>) -> bool {
    case.when.iter().all(|entry| entry_holds(entry, arguments))
        && case
            .raw
            .as_deref()
            .is_none_or(|raw| raw_structure_holds(raw, arguments) && raw_pattern_holds(raw, arguments))
}

/// Whether the JSON means the same when it is pasted as JavaScript.
fn is_exact_in_javascript(value: Value<'_>) -> bool {
    let is_rounded = value.kind() == Kind::Number
        && (value.source().len() > MOST_DIGITS || value.source().contains(['e', 'E']));
    !is_rounded
        && value.items().all(is_exact_in_javascript)
        && value.members().all(|(name, member)| name != "__proto__" && is_exact_in_javascript(member))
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
    let is_scalar = !value.is_container() && value.kind() != Kind::Null;
    let is_short = name.len() <= MOST_BYTES && value.source().len() <= MOST_BYTES;
    !is_reserved && is_scalar && is_short && is_exact_in_javascript(value)
}

fn line(tool: &str, when: &str) -> Option<String> {
    let name = shown(&quote(tool));
    (!name.ends_with('…'))
        .then(|| format!("\nOr answer it in the test:\n  mocks.on({name}{when}).reply(\"...\");"))
}
