//! Words the first difference between a request and a recorded one, as a short diff.

use toolmock::value::wording::shown;

use super::compare::{Difference, Side};
use super::replace::{Place, edited};
use super::secrets::{has_mark, hidden, hiding};

const LETTERS_BEFORE: usize = 40;
const LETTERS_AFTER: usize = 80;

/// `secrets` are the credentials of the request. They are hidden before a text is cut, so no part of one shows.
pub(super) fn diff_text(Difference { path, recorded, sent }: &Difference, secrets: &[String]) -> String {
    let mut text = format!(
        "{path}:\n  - recorded: {}\n  + sent:     {}",
        excerpt(recorded, secrets),
        excerpt(sent, secrets)
    );
    let from_difference = recorded.value.as_ref().and_then(|value| value.as_text()?.get(recorded.offset..));
    if from_difference.is_some_and(|rest| rest.starts_with("REDACTED_") && has_mark(rest)) {
        text.push_str(
            "\nA credential differs. If it changes from run to run, add a pattern for it to `vary`.",
        );
    }
    text
}

fn excerpt(Side { value, offset }: &Side, secrets: &[String]) -> String {
    let Some(value) = value else {
        return "(nothing)".to_owned();
    };
    let Some(text) = value.as_text() else {
        return shown(&hidden(value, secrets).to_json());
    };
    let edits = hiding(text, Place::Text, secrets);
    let mut at = *offset;
    for edit in edits.iter().rev().filter(|edit| edit.range.start < *offset) {
        at = if *offset < edit.range.end { edit.range.start } else { at + edit.new.len() - edit.range.len() };
    }
    let text = edited(text, &edits);
    let (before, after) = text.split_at_checked(at).unwrap_or(("", &text));
    let skipped = before.chars().count().saturating_sub(LETTERS_BEFORE);
    let middle: String = before.chars().skip(skipped).chain(after.chars().take(LETTERS_AFTER)).collect();
    let dots = |is_cut: bool| if is_cut { "…" } else { "" };
    format!("\"{}{}{}\"", dots(skipped > 0), shown(&middle), dots(after.chars().nth(LETTERS_AFTER).is_some()))
}
