//! The marks that stand for credentials in a recording, such as `REDACTED_3fa9`.
//!
//! A mark ends in a 16-bit checksum of the credential. That is too short to give a key back, and long enough to
//! tell that the text has changed. So replaying never depends on what this run takes for a credential.

use std::ops::Range;

use super::node::{Data, Node};
use super::replace::{Edit, Place, occurrences, rewrite, stands_alone};

const OPENING: &str = "REDACTED_";
const MARK_BYTES: usize = OPENING.len() + 4;
/// Text of this length is a credential wherever it stands. Shorter text may be part of a word by chance.
pub(super) const TELLING_BYTES: usize = 8;

/// The checksum is FNV-1a folded to 16 bits. Stored files depend on it, so it must never change.
pub(super) fn mark_of(secret: &str) -> String {
    let hash =
        secret.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    format!("{OPENING}{:04x}", (hash >> 16) ^ (hash & 0xffff))
}

pub(super) fn marks_in(text: &str) -> impl Iterator<Item = Range<usize>> {
    let ranges = text.match_indices(OPENING).map(|(start, _)| start..start + MARK_BYTES);
    ranges.filter(|range| text.get(range.clone()).is_some_and(is_mark))
}

pub(super) fn is_mark(text: &str) -> bool {
    let checksum = text.strip_prefix(OPENING).unwrap_or_default();
    checksum.len() == 4 && checksum.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(super) fn has_mark(text: &str) -> bool {
    marks_in(text).next().is_some()
}

pub(super) fn holds_mark(node: &Node) -> bool {
    node.cached_has_mark(|| match node.data() {
        Data::List(items) => items.iter().any(holds_mark),
        Data::Object(members) => members.iter().any(|(name, value)| has_mark(name) || holds_mark(value)),
        _ => node.any_text(&has_mark),
    })
}

/// The edits that put marks in place of the secrets in one text.
pub(super) fn hiding(text: &str, place: Place, secrets: &[String]) -> Vec<Edit> {
    let counts = |range: &Range<usize>| match place {
        Place::Text => range.len() >= TELLING_BYTES || stands_alone(text, range),
        Place::Key => range.len() >= TELLING_BYTES,
        // Indexes and statuses have fewer digits.
        Place::Number { .. } => range.len() == text.len() && text.len() >= 4,
    };
    let found = occurrences(text, secrets.iter().map(|secret| (secret.as_str(), secret)), counts);
    found.into_iter().map(|(range, secret)| Edit { range, new: mark_of(secret) }).collect()
}

pub(super) fn hidden(node: &Node, secrets: &[String]) -> Node {
    if secrets.is_empty() {
        node.clone()
    } else {
        rewrite(node, &mut |text, place| hiding(text, place, secrets))
    }
}
