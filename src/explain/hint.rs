//! Recognises the small mistakes behind most misses.

use crate::format::{Condition, Op, Test};
use crate::matching::{Arguments, Extent, compile_test, differences, left_over, same, test_holds, text_of};
use crate::value::json::{Json, Kind, Value};
use crate::value::mask::Mask;
use crate::value::pattern::Pattern;
use crate::value::text::{LetterCase, comparable, nfc};
use crate::value::wording::{counted, is_invisible, preview, quoted, shown, typing_distance};

/// Looking for slips in longer values would cost more than it tells.
pub(super) const MAX_VALUE_BYTES: usize = 4096;
/// How many keys or items are searched for a slip.
pub(super) const MAX_CANDIDATES: usize = 200;

const DOT_STOPS: &str =
    "The text has a line break, at which . stops. Start the pattern with (?s) to let it cross lines.";

/// A likely cause of a failed check.
pub(super) struct Hint {
    pub text: String,
    /// How far from holding that leaves the check. Lower is nearer.
    pub distance: usize,
}

pub(super) fn hint(text: impl Into<String>) -> Option<Hint> {
    Some(Hint { text: text.into(), distance: 2 })
}

pub(super) fn in_condition<'a>(
    condition: &Condition,
    value: Value<'a>,
    arguments: &Arguments<'a>,
    mask: Mask<'_>,
) -> Option<Hint> {
    if value.kind() == Kind::Null || value.source().len() > MAX_VALUE_BYTES {
        return None;
    }
    let holds_for = |other| test_holds(&condition.test, condition.case, Some(other), arguments);
    if value.items().any(holds_for) && !matches!(condition.test, Test::Present(_) | Test::Empty(_)) {
        let each = quoted(&format!("{}[*]", condition.arg.as_str()));
        return hint(format!(
            "The argument is a list, and one of its elements would do. {each} tests each element."
        ));
    }
    let text = text_of(value);
    match &condition.test {
        Test::OneOf(operands) => {
            let is_reordered = |expected: Value<'_>| {
                let test = compile_test(Op::SameItems, Some(expected), condition.case, &mut 0);
                test.is_ok_and(|test| test_holds(&test, condition.case, Some(value), arguments))
            };
            let compare = |expected: Value<'_>| {
                if same(expected, value, LetterCase::Ignored) {
                    return hint("Only letter case differs, and \"matchCase\" is on.");
                }
                if condition.op == Op::Is && expected.kind() == Kind::List && is_reordered(expected) {
                    return hint(
                        "Only the order of the items differs. \"sameItems\" takes them in any order.",
                    );
                }
                between_texts(&text_of(expected), &text, condition.case)
                    .or_else(|| inner_difference(condition, expected, value))
            };
            let hints =
                operands.iter().take(MAX_CANDIDATES).filter_map(|operand| compare(operand.json.root()));
            hints.min_by_key(|hint| hint.distance)
        }
        Test::Has(..) | Test::Matches(_) | Test::Flag(_) | Test::Empty(true) => {
            once_relaxed(condition, &text, arguments).or_else(|| not_a_boolean(condition, &text))
        }
        Test::SameItems(expected) if value.kind() == Kind::List => {
            unpaired(condition, expected.root(), value, mask)
        }
        Test::SameItems(_) => list_as_text(value),
        Test::Dates(_) if value.kind() == Kind::String => once_relaxed(condition, &text, arguments),
        _ => None,
    }
}

pub(super) fn list_as_text(value: Value<'_>) -> Option<Hint> {
    if !value.source().starts_with("\"[") {
        return None;
    }
    hint("It was sent as text that holds JSON, which is not a list.")
}

/// Names the first item that the list lacks, and the first that it has too many.
fn unpaired(condition: &Condition, expected: Value<'_>, actual: Value<'_>, mask: Mask<'_>) -> Option<Hint> {
    if expected.items().chain(actual.items()).nth(MAX_CANDIDATES).is_some() {
        return None;
    }
    let shown = |item| preview(mask.value(condition.arg.as_str(), item).value());
    let text = match left_over(expected, actual, condition.case).map(|item| item.map(shown)) {
        [Some(lacking), Some(extra)] => format!("It has {extra} where {lacking} is expected."),
        [Some(lacking), None] => format!("It lacks an item: {lacking}."),
        [None, extra] => format!("It has an item too many: {}.", extra?),
    };
    Some(Hint { text, distance: 7 })
}

/// Names the first place where two lists or objects differ, which is hard to see in their JSON.
fn inner_difference(condition: &Condition, expected: Value<'_>, actual: Value<'_>) -> Option<Hint> {
    let mut place = String::new();
    differences(expected, actual, Extent::Whole, &mut |found| {
        let forgiven = found.expected.zip(found.actual).is_some_and(|(a, b)| same(a, b, condition.case));
        if !forgiven {
            place = found.path();
        }
        forgiven
    });
    let dot = if place.chars().next()? == '[' { "" } else { "." };
    let place = shown(&format!("{}{dot}{place}", condition.arg.as_str()));
    Some(Hint { text: format!("The two first differ at {place}."), distance: 7 })
}

/// Tries the condition again without letter case, and without the text's stray spaces.
fn once_relaxed(condition: &Condition, text: &str, original: &Arguments<'_>) -> Option<Hint> {
    let holds = |text: &str, case| {
        let mut room = usize::MAX;
        let test = compile_test(condition.op, condition.value.as_ref().map(Json::root), case, &mut room);
        let json = Json::string(text);
        test.is_ok_and(|test| {
            test_holds(&test, case, Some(json.root()), &Arguments::of_row(Value::EMPTY_OBJECT))
        })
    };
    if original.pattern_work.ran_out() {
        return None;
    }
    let tidy = text.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if condition.case == LetterCase::Counts && holds(text, LetterCase::Ignored) {
        return hint("Only letter case differs, and \"matchCase\" is on.");
    }
    if let Test::Matches(_) = condition.test
        && let Some(source) = condition.value.as_ref().and_then(|value| value.root().as_str())
        && is_stopped_by_line_break(&nfc(&source), condition.case, &nfc(text), original)
    {
        return hint(DOT_STOPS);
    }
    if tidy == text || !holds(&tidy, condition.case) {
        return None;
    }
    hint("Only spaces differ. Nothing is trimmed.")
}

/// Whether a pattern that is not found in `text` would be if `.` took a line break too.
fn is_stopped_by_line_break(source: &str, case: LetterCase, text: &str, arguments: &Arguments<'_>) -> bool {
    text.contains('\n')
        && source.contains('.')
        && Pattern::compile(&format!("(?s){source}"), case)
            .is_ok_and(|pattern| pattern.is_found_in(text, &arguments.pattern_work))
}

fn not_a_boolean(condition: &Condition, text: &str) -> Option<Hint> {
    let lookalikes = match condition.test {
        Test::Flag(true) => ["1", "yes", "on"],
        Test::Flag(false) => ["0", "no", "off"],
        _ => return None,
    };
    if !lookalikes.iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return None;
    }
    hint("Only a boolean, or its name as text, counts as true or false.")
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || is_invisible(letter)
}

pub(super) fn between_texts(expected: &str, actual: &str, case: LetterCase) -> Option<Hint> {
    if expected.len().max(actual.len()) > MAX_VALUE_BYTES {
        return None;
    }
    let forms = |case| (comparable(expected, case), comparable(actual, case));
    let agree_without_spaces = |(a, b): &(String, String)| {
        let is_seen = |letter: &char| !is_blank(*letter);
        a.chars().filter(is_seen).eq(b.chars().filter(is_seen))
    };
    let strict = forms(case);
    let folded = forms(LetterCase::Ignored);
    if nfc(expected) == nfc(actual) {
        return hint("The two look the same, but their accents are encoded differently.");
    }
    if folded.0 == folded.1 {
        return hint("Only letter case differs.");
    }
    if agree_without_spaces(&strict) {
        return hint("Only spaces differ. Nothing is trimmed.");
    }
    if agree_without_spaces(&folded) {
        return hint("Only letter case and spaces differ.");
    }
    let allowed = (folded.0.chars().count() / 4).min(2);
    let slips = typing_distance(&folded.0, &folded.1).filter(|&slips| slips <= allowed)?;
    Some(Hint {
        text: format!("The two are only {} apart.", counted(slips, "character")),
        distance: 4 + slips,
    })
}

pub(super) fn in_raw(expected: Value<'_>, actual: Value<'_>) -> Option<Hint> {
    if actual.source().len() > MAX_VALUE_BYTES {
        return None;
    }
    if let (Some(expected), Some(actual)) = (expected.as_str(), actual.as_str()) {
        return between_texts(&expected, &actual, LetterCase::Counts);
    }
    if !same(expected, actual, LetterCase::Ignored) {
        return None;
    }
    let expected = expected.type_name();
    let actual = actual.type_name();
    hint(format!("The case has {expected} and the call has {actual}. A raw match converts nothing."))
}

pub(super) fn in_raw_pattern(source: &Json, pattern: &Pattern, arguments: &Arguments<'_>) -> Option<Hint> {
    if arguments.text().len() > MAX_VALUE_BYTES {
        return None;
    }
    if is_stopped_by_line_break(&source.root().as_str()?, LetterCase::Counts, arguments.text(), arguments) {
        return hint(DOT_STOPS);
    }
    if !pattern.is_found_in(&arguments.object()?.compact(), &arguments.pattern_work) {
        return None;
    }
    hint("Only spaces differ: the pattern sees the text as sent. Allow for them with \\s*.")
}
