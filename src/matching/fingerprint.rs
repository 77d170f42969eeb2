//! Hashes for the index of cases. Two values that match always have the same hash.

use super::{reads_as_number, text_of};
use crate::value::json::{Kind, Value, is_space};
use crate::value::text::{LetterCase, comparable, fnv_step};

/// Equal for values that are the same to `is`, in either letter case mode, or equal to `eq`.
pub(crate) fn loose_fingerprint(value: Value<'_>) -> u32 {
    const ANY_CONTAINER: u32 = 1;
    let of_text = |text: &[u8]| {
        let mut hash = 2;
        let mut leading = true;
        for &byte in text {
            // Text that holds JSON can equal a list or an object, so it gets their fingerprint.
            if leading && matches!(byte, b'[' | b'{') {
                return ANY_CONTAINER;
            }
            hash = fnv_step(hash, byte.to_ascii_lowercase());
            leading &= is_space(byte);
        }
        hash
    };
    if let Some(print) = reads_as_number(value, |number| number.fingerprint()) {
        print
    } else if let Some(plain) = value.as_plain() {
        of_text(plain)
    } else if value.is_container() {
        ANY_CONTAINER
    } else {
        of_text(comparable(&text_of(value), LetterCase::Ignored).as_bytes())
    }
}

/// Equal for values that are equal to `raw.equals`.
pub(crate) fn strict_fingerprint(value: Value<'_>) -> u32 {
    let of_text = |text: &[u8]| text.iter().copied().fold(2, fnv_step);
    if let Some(plain) = value.as_plain() {
        return of_text(plain);
    }
    let chain = |hash: u32, next: u32| (hash.rotate_left(5) ^ next).wrapping_mul(0x9e37_79b9);
    match value.kind() {
        Kind::List => value.items().map(strict_fingerprint).fold(3, chain),
        Kind::Object => {
            let members = value.sorted_members();
            members
                .iter()
                .map(|(key, member)| chain(of_text(key.as_bytes()), strict_fingerprint(*member)))
                .fold(4, chain)
        }
        _ => value
            .as_number()
            .map_or_else(|| of_text(text_of(value).as_bytes()), |number| number.fingerprint()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matching::{Extent, same, strictly_equal};
    use crate::testing::json;

    #[test]
    fn values_that_match_share_their_fingerprint() {
        let values = json(
            r#"[5, 5.0, "5", " 5e0", true, "TRUE", "k", "\u212a", "é", "E\u0301", [1], " [1.0]", {"a":1,"b":2}, {"b":2.0,"a":1}]"#,
        );
        for a in values.root().items() {
            for b in values.root().items() {
                let pair = format!("{} and {}", a.source(), b.source());
                assert!(
                    !same(a, b, LetterCase::Ignored) || loose_fingerprint(a) == loose_fingerprint(b),
                    "{pair}"
                );
                assert!(
                    !strictly_equal(a, b, Extent::Whole) || strict_fingerprint(a) == strict_fingerprint(b),
                    "{pair}"
                );
            }
        }
    }
}
