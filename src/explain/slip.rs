//! Recognises the small mistakes behind most misses.

use crate::compile::Test;
use crate::format::Condition;
use crate::json::{Json, Kind, Value};
use crate::matching::{Arguments, same, test_holds, text_of};
use crate::path::{Path, Step, follow, push_step};
use crate::pattern::Pattern;
use crate::text::{LetterCase, comparable};
use crate::wording::{closest, counted, is_invisible, preview, quoted, shown, typing_distance};

/// Looking for slips in longer values would cost more than it tells.
const MAX_VALUE_BYTES: usize = 4096;
const MAX_KEYS: usize = 200;

pub(super) struct Slip {
    pub hint: String,
    pub distance: usize,
}

fn slip(hint: impl Into<String>) -> Option<Slip> {
    Some(Slip { hint: hint.into(), distance: 2 })
}

pub(super) fn in_condition<'a>(
    condition: &Condition,
    found: Option<Value<'a>>,
    arguments: &Arguments<'a>,
) -> Option<Slip> {
    let Some(value) = found else {
        return misplaced(&condition.arg, arguments.object()?);
    };
    (value.kind() != Kind::Null && value.source().len() <= MAX_VALUE_BYTES).then_some(())?;
    let holds_for = |other| test_holds(&condition.test, condition.case, Some(other), arguments);
    if value.items().any(holds_for) && !matches!(condition.test, Test::Present(_) | Test::Empty(_)) {
        let each = quoted(&format!("{}[*]", condition.arg.as_str()));
        return slip(format!(
            "The argument is a list, and one of its elements would do. {each} tests each element."
        ));
    }
    let text = text_of(value);
    match &condition.test {
        Test::OneOf(operands) => {
            let compare = |expected: Value<'_>| {
                if same(expected, value, LetterCase::Ignored) {
                    return slip("Only letter case differs, and \"matchCase\" is on.");
                }
                between_texts(&text_of(expected), &text, condition.case)
            };
            let slips = operands.iter().take(MAX_KEYS).filter_map(|operand| compare(operand.json.root()));
            slips.min_by_key(|slip| slip.distance)
        }
        Test::Has(..) | Test::Matches(_) | Test::Flag(_) | Test::Empty(true) => {
            once_relaxed(condition, &text, arguments).or_else(|| not_a_boolean(condition, &text))
        }
        _ => None,
    }
}

/// Tries the condition again without letter case, and without the text's stray spaces.
fn once_relaxed(condition: &Condition, text: &str, original: &Arguments<'_>) -> Option<Slip> {
    let holds = |text: &str, case| {
        let mut room = usize::MAX;
        let test =
            Test::compile(condition.op, condition.value.as_ref().map(Json::root), case, &mut room).ok()?;
        let (json, mut nodes) = (Json::string(text), Vec::new());
        let arguments = Arguments::read("", &mut nodes).ok()?;
        test_holds(&test, case, Some(json.root()), &arguments).then_some(())
    };
    (!original.pattern_work.ran_out()).then_some(())?;
    let tidy = text.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    if condition.case == LetterCase::Counts && holds(text, LetterCase::Ignored).is_some() {
        return slip("Only letter case differs, and \"matchCase\" is on.");
    }
    (tidy != text).then_some(())?;
    holds(&tidy, condition.case).and_then(|()| slip("Only spaces differ. Nothing is trimmed."))
}

fn not_a_boolean(condition: &Condition, text: &str) -> Option<Slip> {
    let lookalikes = match condition.test {
        Test::Flag(true) => ["1", "yes", "on"],
        Test::Flag(false) => ["0", "no", "off"],
        _ => return None,
    };
    lookalikes.iter().find(|word| word.eq_ignore_ascii_case(text))?;
    slip("Only a boolean, or its name as text, counts as true or false.")
}

fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || is_invisible(letter)
}

fn between_texts(expected: &str, actual: &str, case: LetterCase) -> Option<Slip> {
    (expected.len().max(actual.len()) <= MAX_VALUE_BYTES).then_some(())?;
    let forms = |case| (comparable(expected, case), comparable(actual, case));
    let agree_without_spaces = |(a, b): &(String, String)| a.replace(is_blank, "") == b.replace(is_blank, "");
    let (strict, folded) = (forms(case), forms(LetterCase::Ignored));
    if strict.0 == strict.1 {
        return slip("The two look the same, but their accents are encoded differently.");
    }
    if folded.0 == folded.1 {
        return slip("Only letter case differs.");
    }
    if agree_without_spaces(&strict) {
        return slip("Only spaces differ. Nothing is trimmed.");
    }
    if agree_without_spaces(&folded) {
        return slip("Only letter case and spaces differ.");
    }
    let allowed = (folded.0.chars().count() / 4).min(2);
    let slips = typing_distance(&folded.0, &folded.1).filter(|&slips| slips <= allowed)?;
    Some(Slip {
        hint: format!("The two are only {} apart.", counted(slips, "character")),
        distance: 4 + slips,
    })
}

pub(super) fn in_raw(expected: Value<'_>, actual: Value<'_>) -> Option<Slip> {
    (actual.source().len() <= MAX_VALUE_BYTES).then_some(())?;
    if let (Some(expected), Some(actual)) = (expected.as_str(), actual.as_str()) {
        return between_texts(&expected, &actual, LetterCase::Counts);
    }
    same(expected, actual, LetterCase::Ignored).then_some(())?;
    let (expected, actual) = (expected.type_name(), actual.type_name());
    slip(format!("The case has {expected} and the call has {actual}. A raw match converts nothing."))
}

pub(super) fn in_raw_pattern(pattern: &Pattern, arguments: &Arguments<'_>) -> Option<Slip> {
    (arguments.text().len() <= MAX_VALUE_BYTES).then_some(())?;
    pattern.is_found_in(&arguments.object()?.compact(), &arguments.pattern_work).then_some(())?;
    slip("Only spaces differ: the pattern sees the text as sent. Allow for them with \\s*.")
}

pub(super) fn similar_key(key: &str, object: Value<'_>) -> Option<Slip> {
    let keys: Vec<_> = object.members().take(MAX_KEYS).map(|(key, _)| key).collect();
    let similar = closest(key, &mut keys.iter().map(AsRef::as_ref))?;
    slip(format!("The call has no {}, but it has {}. Names are exact.", quoted(key), quoted(similar)))
}

/// Why a path finds nothing: a similar name, a value of another shape on the way, or the name at another depth.
fn misplaced(path: &Path, root: Value<'_>) -> Option<Slip> {
    let whole = [Step::Key(path.as_str().into())];
    let steps = if path.steps().is_empty() { &whole } else { path.steps() };
    let (mut here, mut walked) = (root, String::new());
    for step in steps {
        let mut next = None;
        follow(std::slice::from_ref(step), here, &mut |found| std::mem::replace(&mut next, found).is_none());
        let Some(next) = next else {
            return dead_end(here, &walked, step).or_else(|| elsewhere(steps.last()?, root));
        };
        push_step(&mut walked, step);
        here = next;
    }
    None
}

fn dead_end(here: Value<'_>, walked: &str, step: &Step) -> Option<Slip> {
    let name = quoted(walked);
    match (here.kind(), step) {
        (Kind::Object, Step::Key(key)) => similar_key(key, here),
        (Kind::List, Step::Key(_)) => {
            slip(format!("{name} is a list, so the path needs [*] or an index after it."))
        }
        (Kind::List | Kind::Null, _) => None,
        (Kind::String, _) if here.source().starts_with("\"{") || here.source().starts_with("\"[") => {
            slip(format!("{name} was sent as text that holds JSON, and a path does not look inside text."))
        }
        _ => slip(format!("{name} is {} ({}), so the path ends there.", here.type_name(), preview(here))),
    }
}

fn elsewhere(last: &Step, root: Value<'_>) -> Option<Slip> {
    let Step::Key(key) = last else {
        return None;
    };
    (root.source().len() <= MAX_VALUE_BYTES).then_some(())?;
    slip(format!("The call has {} at another place: {}.", quoted(key), shown(&find_key(key, root, "")?)))
}

fn find_key(wanted: &str, object: Value<'_>, walked: &str) -> Option<String> {
    object.members().find_map(|(key, value)| {
        let mut path = walked.to_owned();
        push_step(&mut path, &Step::Key(key.as_ref().into()));
        if key == wanted { Some(path) } else { find_key(wanted, value, &path) }
    })
}
