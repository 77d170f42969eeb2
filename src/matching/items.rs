//! `sameItems`: pairs off the items of two lists.
//!
//! The equality of `is` is not transitive: `5` equals both `"5"` and `"5.0"`, which differ from each other. The first
//! partner that fits an item may therefore be the only one that fits another. This is bipartite matching, and is
//! solved with augmenting paths.

use super::fingerprint::loose_fingerprint;
use super::same;
use crate::value::json::{Kind, Value};
use crate::value::text::LetterCase;

/// Pairing takes time that grows with the square of the length.
pub(super) const MOST_ITEMS: usize = 1_000;

struct Item<'a> {
    value: Value<'a>,
    /// A fingerprint. Items with different fingerprints cannot be equal.
    print: u32,
}

struct Pairing<'a> {
    expected: Vec<Item<'a>>,
    actual: Vec<Item<'a>>,
    /// For each actual item, the index of the expected item that it is paired with.
    partners: Vec<Option<usize>>,
    /// The actual items that the current augmenting path has visited.
    tried: Vec<bool>,
    case: LetterCase,
}

pub(super) fn pair_off(expected: Value<'_>, actual: Value<'_>, case: LetterCase) -> bool {
    let count = expected.items().count();
    if actual.kind() != Kind::List || actual.items().take(count + 1).count() != count {
        return false;
    }
    let mut pairing = Pairing::new(expected, actual, case);
    (0..count).all(|item| pairing.place(item))
}

/// Pairs as many items as possible, and returns the first expected item and the first actual item that are left over.
pub(crate) fn left_over<'a>(
    expected: Value<'a>,
    actual: Value<'a>,
    case: LetterCase,
) -> [Option<Value<'a>>; 2] {
    let mut pairing = Pairing::new(expected, actual, case);
    let mut lacking = None;
    for (index, item) in expected.items().enumerate() {
        if !pairing.place(index) {
            lacking = lacking.or(Some(item));
        }
    }
    let extra = actual.items().zip(&pairing.partners).find(|(_, partner)| partner.is_none());
    [lacking, extra.map(|(item, _)| item)]
}

impl<'a> Pairing<'a> {
    fn new(expected: Value<'a>, actual: Value<'a>, case: LetterCase) -> Self {
        let items = |list: Value<'a>| {
            list.items().map(|value| Item { value, print: loose_fingerprint(value) }).collect()
        };
        let (expected, actual): (Vec<_>, Vec<_>) = (items(expected), items(actual));
        Self { partners: vec![None; actual.len()], tried: vec![false; actual.len()], expected, actual, case }
    }

    fn place(&mut self, item: usize) -> bool {
        self.tried.fill(false);
        self.find_partner(item)
    }

    /// Pairs the expected `item` with a free actual item, or else with one whose partner can be paired elsewhere.
    fn find_partner(&mut self, item: usize) -> bool {
        for wants_free in [true, false] {
            for other in 0..self.actual.len() {
                let partner = self.partners.get(other).copied().flatten();
                if partner.is_none() != wants_free
                    || self.tried.get(other) == Some(&true)
                    || !self.fits(item, other)
                {
                    continue;
                }
                if let Some(tried) = self.tried.get_mut(other) {
                    *tried = true;
                }
                if partner.is_none_or(|partner| self.find_partner(partner)) {
                    if let Some(partner) = self.partners.get_mut(other) {
                        *partner = Some(item);
                    }
                    return true;
                }
            }
        }
        false
    }

    fn fits(&self, item: usize, other: usize) -> bool {
        let pair = self.expected.get(item).zip(self.actual.get(other));
        pair.is_some_and(|(a, b)| a.print == b.print && same(a.value, b.value, self.case))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::json;

    #[test]
    fn an_item_gives_up_its_partner_to_one_that_has_no_other() {
        // 5 first takes "5", which is the only partner of the expected "5".
        assert!(pair_off(json(r#"[5, "5"]"#).root(), json(r#"["5", "5.0"]"#).root(), LetterCase::Ignored));
    }

    #[test]
    fn a_repeated_item_needs_a_partner_each_time() {
        let (expected, actual) = (json("[1, 1, 2]"), json("[1, 2, 2]"));
        assert!(!pair_off(expected.root(), actual.root(), LetterCase::Ignored));
        let left = left_over(expected.root(), actual.root(), LetterCase::Ignored);
        assert_eq!(left.map(|item| item.unwrap().source()), ["1", "2"]);
    }
}
