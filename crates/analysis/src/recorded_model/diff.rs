//! Words the first difference between a request and a recorded one, as a short diff.

use toolmock::value::wording::shown;

use super::compare::{Difference, Side};
use super::node::Node;
use super::replace::{Place, edited};
use super::secrets::{TELLING_BYTES, hidden, hiding, mark_of, marks_in};

const LETTERS_BEFORE: usize = 40;
const LETTERS_AFTER: usize = 80;
const SEARCHED_BYTES: usize = 160;

/// `secrets` are the credentials of the request. They are hidden before a text is cut, so no part of one shows.
pub(super) fn diff_text(
    Difference { path, recorded, sent }: &Difference,
    mut secrets: Vec<String>,
) -> String {
    let text_of = |side: &Side| side.value.as_ref().map(Node::to_body).unwrap_or_default();
    let recorded_text = text_of(recorded);
    let sent_text = text_of(sent);
    secrets.extend(marked_words(&recorded_text, &sent_text, sent.offset));
    let is_credential = marks_in(&recorded_text).any(|mark| mark.start == recorded.offset);
    let mut advice = "";
    if is_credential {
        secrets.extend(
            sent_text
                .get(sent.offset..)
                .and_then(|rest| rest.split([' ', '"', '\n']).next())
                .map(String::from),
        );
        advice = "\nA credential differs. If it changes from run to run, add a pattern for it to `vary`.";
    }
    format!(
        "{path}:\n  - recorded: {}\n  + sent:     {}{advice}",
        excerpt(recorded, &secrets),
        excerpt(sent, &secrets)
    )
}

/// The runs of words near `offset` that the recorded text has a mark for. A password in prose has no other sign.
fn marked_words(recorded: &str, sent: &str, offset: usize) -> Vec<String> {
    let marks: Vec<&str> = marks_in(recorded).filter_map(|mark| recorded.get(mark)).collect();
    let near = offset.saturating_sub(SEARCHED_BYTES)..=sent.len().min(offset + SEARCHED_BYTES);
    let is_letter = |at: usize| sent.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
    let edges: Vec<usize> =
        near.filter(|&at| !marks.is_empty() && (at == 0 || !is_letter(at - 1) || !is_letter(at))).collect();
    let runs = edges.iter().flat_map(|&start| edges.iter().filter_map(move |&end| sent.get(start..end)));
    let is_marked = |run: &&str| {
        (TELLING_BYTES..=LETTERS_AFTER).contains(&run.len()) && marks.contains(&mark_of(run).as_str())
    };
    runs.filter(is_marked).map(String::from).collect()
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
