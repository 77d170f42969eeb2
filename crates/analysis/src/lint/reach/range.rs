//! The range of numbers that meets a group of comparisons.

use std::cmp::Ordering;

use toolmock::format::Test;
use toolmock::value::number::Decimal;

/// One end of a range. The nudge is 0 for the number itself, -1 for just below it, and 1 for just above it.
type Edge<'a> = (Decimal<'a>, i8);

#[derive(Default)]
pub(super) struct Range<'a> {
    least: Option<Edge<'a>>,
    most: Option<Edge<'a>>,
    excluded: Vec<Decimal<'a>>,
}

impl<'a> Range<'a> {
    /// Gives `None` for a test that does not compare numbers.
    pub fn of(test: &'a Test) -> Option<Self> {
        let between = |least, most| Some(Self { least, most, excluded: Vec::new() });
        match test {
            Test::Between(bounds) => between(Some((bounds.0.decimal(), 0)), Some((bounds.1.decimal(), 0))),
            Test::Order { against, order, is } => {
                let edge = |nudge| Some((against.decimal(), nudge));
                match (order, is) {
                    (Ordering::Equal, true) => between(edge(0), edge(0)),
                    (Ordering::Equal, false) => {
                        Some(Self { excluded: vec![against.decimal()], ..Self::default() })
                    }
                    (Ordering::Less, true) => between(None, edge(-1)),
                    (Ordering::Less, false) => between(edge(0), None),
                    (Ordering::Greater, true) => between(edge(1), None),
                    (Ordering::Greater, false) => between(None, edge(0)),
                }
            }
            _ => None,
        }
    }

    pub fn intersection(mut self, other: Self) -> Self {
        self.least = self.least.max(other.least);
        self.most = self.most.into_iter().chain(other.most).min();
        self.excluded.extend(other.excluded);
        for edge in [(&mut self.least, 1), (&mut self.most, -1)] {
            if let (Some((number, nudge @ 0)), inwards) = edge
                && self.excluded.contains(number)
            {
                *nudge = inwards;
            }
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.least.zip(self.most).is_some_and(|(least, most)| least > most)
    }

    /// The only number in the range, if it has exactly one.
    pub fn point(&self) -> Option<Decimal<'a>> {
        self.least.filter(|least| least.1 == 0 && self.most == Some(*least)).map(|least| least.0)
    }

    pub fn contains(&self, number: Decimal<'_>) -> bool {
        self.least.is_none_or(|least| least <= (number, 0))
            && self.most.is_none_or(|most| (number, 0) <= most)
            && !self.excluded.contains(&number)
    }

    pub fn is_within(&self, outer: &Range<'_>) -> bool {
        outer.least <= self.least
            && outer.most.is_none_or(|limit| self.most.is_some_and(|most| most <= limit))
            && !outer.excluded.iter().any(|&number| self.contains(number))
    }
}

#[cfg(test)]
mod tests {
    use super::Range;
    use crate::lint::reach::tests::case;
    use toolmock::format::{Entry, MockCase};

    fn range_of(case: &MockCase) -> Range<'_> {
        let ranges = case.when.iter().filter_map(|entry| match entry {
            Entry::Condition(condition) => Range::of(&condition.test),
            Entry::Group(_) => None,
        });
        ranges.reduce(Range::intersection).unwrap()
    }

    #[test]
    fn excluding_the_number_at_an_end_opens_that_end() {
        let (excluded, open) = (case("{'x':{'gte':1,'ne':1}}"), case("{'x':{'gt':1}}"));
        assert!(range_of(&excluded).is_within(&range_of(&open)));
        assert!(!range_of(&case("{'x':{'gte':1}}")).is_within(&range_of(&open)));
    }

    #[test]
    fn only_two_closed_ends_at_one_number_make_a_point() {
        assert!(range_of(&case("{'x':{'gte':1,'lte':1.0}}")).point().is_some());
        assert!(range_of(&case("{'x':{'gte':1,'lte':2}}")).point().is_none());
        assert!(range_of(&case("{'x':{'gt':1,'lte':1}}")).is_empty());
    }
}
