//! The numbers that some comparisons leave open.

use std::cmp::Ordering;

use toolmock::format::Test;
use toolmock::value::number::Decimal;

/// A number, and a nudge of -1 or 1 that stands for just below or just above it.
type Edge<'a> = (Decimal<'a>, i8);

#[derive(Default)]
pub(super) struct Range<'a> {
    least: Option<Edge<'a>>,
    most: Option<Edge<'a>>,
    excluded: Vec<Decimal<'a>>,
}

impl<'a> Range<'a> {
    /// Nothing for a test that does not compare numbers.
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

    /// The one number left, if that is all.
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
