//! Puts this run's values where a recorded answer repeats those of its own request.

use std::cell::Cell;
use std::ops::Range;

use indexmap::IndexMap;
use toolmock::value::json::quote;
use toolmock::value::wording::quoted;

use super::compare::Pair;
use super::node::{Node, is_number};
use super::replace::{Edit, Place, occurrences, rewrite, stands_alone};
use super::secrets::{TELLING_BYTES, has_mark, is_mark, marks_in};

/// The lengths of a time's date alone, of the time to the minute, and of the time to the second.
const SHORTER_TIMES: [usize; 3] = [10, 16, 19];

/// For each recorded value, the distinct values that this run sent in its place.
fn new_values(pairs: &[Pair]) -> IndexMap<String, Vec<String>> {
    let mut values: IndexMap<String, Vec<String>> = IndexMap::new();
    let mut note = |old: &str, new: &str| {
        let known = values.entry(old.to_owned()).or_default();
        if !known.iter().any(|other| other == new) {
            known.push(new.to_owned());
        }
    };
    for Pair { recorded, sent, is_date } in pairs {
        note(recorded, sent);
        // A tool call's arguments are often JSON inside a text, where a value has its escapes.
        if escaped(recorded) != *recorded {
            note(&escaped(recorded), &escaped(sent));
        }
        for length in SHORTER_TIMES.into_iter().filter(|_| *is_date) {
            if let (Some(old), Some(new)) = (recorded.get(..length), sent.get(..length)) {
                note(old, new);
            }
        }
    }
    values
}

fn escaped(text: &str) -> String {
    let json = quote(text);
    json.get(1..json.len() - 1).unwrap_or_default().to_owned()
}

/// The answer for this run, or why there can be none. `request` is the body of the recorded request.
pub(super) fn substituted(answer: &Node, request: &Node, pairs: &[Pair]) -> Result<Node, String> {
    let mut changed = pairs.iter().filter(|pair| pair.recorded != pair.sent).peekable();
    if changed.peek().is_none() {
        return Ok(answer.clone());
    }
    if answer.get("base64").is_some() {
        return changed.find(|pair| !is_mark(&pair.recorded)).map_or(Ok(answer.clone()), |pair| {
            Err(format!("is not text, and may repeat {}, which has changed", quoted(&pair.recorded)))
        });
    }
    let values = new_values(pairs);
    let mut obstacle = None;
    let answer = rewrite(answer, &mut |text, place| {
        let counts = |range: &Range<usize>| match place {
            Place::Text => stands_alone(text, range) || text.get(range.clone()).is_some_and(has_mark),
            // A short key or number outside a call's arguments is the provider's own, such as an index.
            Place::Key => range.len() >= TELLING_BYTES,
            Place::Number { in_arguments } => {
                range.len() == text.len() && (in_arguments || text.len() >= TELLING_BYTES)
            }
        };
        let mut edits = Vec::new();
        for (range, (old, new)) in
            occurrences(text, values.iter().map(|entry| (entry.0.as_str(), entry)), counts)
        {
            match replacement(old, new, text, place) {
                Ok(new) if new != *old && stands_unfreed(old, request, pairs) => {
                    let why = "which the recorded request also has in a place that `vary` does not free";
                    obstacle = Some(format!("repeats {}, {why}", quoted(old)));
                }
                Ok(new) => edits.push(Edit { range, new }),
                Err(why) => obstacle = Some(format!("repeats {}, {why}", quoted(old))),
            }
        }
        for range in marks_in(text) {
            let mark = text.get(range.clone()).unwrap_or_default();
            let is_replaced = edits.iter().any(|edit| edit.range.contains(&range.start));
            if !is_replaced && request.any_text(&|text| text.contains(mark)) {
                obstacle.get_or_insert(format!(
                    "repeats a credential, {mark}, whose value in this run is unknown"
                ));
            }
        }
        edits
    });
    obstacle.map_or(Ok(answer), Err)
}

/// With the pattern `(?<=Ticket )\d+`, an answer's "7" may be that of "Ticket 7" or that of "7 days".
fn stands_unfreed(value: &str, request: &Node, pairs: &[Pair]) -> bool {
    let in_request = Cell::new(0);
    request.any_text(&|text| {
        in_request.set(
            in_request.get() + occurrences(text, [(value, ())], |range| stands_alone(text, range)).len(),
        );
        false
    });
    let freed: usize = pairs.iter().map(|pair| pair.recorded.matches(value).count()).sum();
    // A value's escaped spelling is in no pair, and a mark is free wherever it stands.
    freed > 0 && !is_mark(value) && in_request.get() > freed
}

fn replacement(old: &str, new_values: &[String], text: &str, place: Place) -> Result<String, &'static str> {
    let [new] = new_values else {
        return Err(
            "which stands in several places of the recorded request. This run has different values in them",
        );
    };
    if matches!(place, Place::Number { .. }) && !is_number(new) && old != new {
        return Err("as a number, and this run's value is no number");
    }
    if text.starts_with('{') && escaped(old) == old && escaped(new) != *new {
        return Err("inside JSON, which this run's value would break");
    }
    Ok(new.clone())
}
