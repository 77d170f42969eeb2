//! What follows from conditions that all hold for one value.

use std::borrow::Cow;

use toolmock::format::{Affix, Condition, Dates, Test};
use toolmock::matching::{Extent, strictly_equal};
use toolmock::value::text::{LetterCase, fold};

use super::class::{Class, Evaluator, effort_of, has_no_letters, settles};
use super::range::Range;

/// Conditions on one value.
pub(super) struct Conjunction<'a> {
    evaluator: &'a Evaluator<'a>,
    conditions: Vec<&'a Condition>,
    range: Option<Range<'a>>,
    /// The values that may meet all the conditions, if those are just a few classes.
    classes: Option<Vec<Class<'a>>>,
}

impl<'a> Conjunction<'a> {
    /// `pinned` is the value's class, if a raw match gives it.
    pub fn new(
        evaluator: &'a Evaluator<'a>,
        conditions: Vec<&'a Condition>,
        pinned: Option<Class<'a>>,
    ) -> Self {
        let range =
            conditions.iter().filter_map(|condition| Range::of(&condition.test)).reduce(Range::intersection);
        let point = range.as_ref().and_then(Range::point).map(|number| Class::Number(number.into(), None));
        let listed =
            conditions.iter().filter_map(|&condition| Some((evaluator.classes(condition)?, Some(condition))));
        let candidates = [pinned, point].into_iter().flatten().map(|class| (vec![class], None)).chain(listed);
        // Asking a long `isOneOf` about its own items would take quadratic time, and tell nothing.
        let possible = |(mut classes, origin): (Vec<Class<'a>>, Option<&Condition>)| {
            for &other in
                conditions.iter().filter(|&&other| !origin.is_some_and(|it| std::ptr::eq(it, other)))
            {
                classes.retain(|class| evaluator.verdict(class, other) != Some(false));
            }
            classes
        };
        let classes = candidates.map(possible).min_by_key(Vec::len);
        Self { evaluator, conditions, range, classes }
    }

    pub fn is_impossible(&self) -> bool {
        self.classes.as_ref().is_some_and(Vec::is_empty)
            || self.range.as_ref().is_some_and(Range::is_empty)
            || self.conditions.iter().any(|a| self.any_condition(a, affixes_clash))
            || self.conditions.iter().any(|a| {
                self.dates_left(a).is_some_and(|(first, last, dates)| no_date_meets(first, last, dates))
            })
    }

    /// Whether no value can meet `other` together with these conditions.
    pub fn rules_out(&self, other: &Condition) -> bool {
        let conditions = self.conditions.iter().copied().chain([other]).collect();
        self.evaluator.can_afford(self.conditions.len())
            && Conjunction::new(self.evaluator, conditions, None).is_impossible()
    }

    /// If `other` compares dates: the first and last tick that these conditions allow, and `other`'s own dates.
    /// Comparisons of whole days and comparisons of instants are on different scales, so only those on `other`'s
    /// scale count.
    fn dates_left<'c>(&self, other: &'c Condition) -> Option<(i128, i128, &'c Dates)> {
        let Test::Dates(dates) = &other.test else {
            return None;
        };
        let mut left = None;
        for known in &self.conditions {
            if let Test::Dates(known) = &known.test
                && known.inside
                && known.with_time == dates.with_time
            {
                let (first, last) = left.unwrap_or((i128::MIN, i128::MAX));
                left = Some((first.max(*known.ticks.start()), last.min(*known.ticks.end())));
            }
        }
        left.map(|(first, last)| (first, last, &**dates))
    }

    pub fn implies(&self, goal: &Condition) -> bool {
        let by_classes = |classes: &Vec<Class<'_>>| {
            classes.iter().all(|class| self.evaluator.verdict(class, goal) == Some(true))
        };
        let by_range = |range: &Range<'_>| Range::of(&goal.test).is_some_and(|outer| range.is_within(&outer));
        self.any_condition(goal, |known, goal| is_repeated(known, goal) || affix_follows(known, goal))
            || self.classes.as_ref().is_some_and(by_classes)
            || self.range.as_ref().is_some_and(by_range)
            || self.dates_left(goal).is_some_and(|(first, last, dates)| {
                no_date_meets(first, last, &Dates { inside: !dates.inside, ..dates.clone() })
            })
            || self.rules_out_the_exceptions(goal)
    }

    fn any_condition(&self, other: &Condition, test: fn(&Condition, &Condition) -> bool) -> bool {
        let affordable = |known| self.evaluator.can_afford(effort_of(known) + effort_of(other));
        self.conditions.iter().any(|known| affordable(known) && test(known, other))
    }

    /// Some goals, such as `isNot`, hold for every value but a few classes. Such a goal follows if these conditions
    /// rule out each of those classes.
    fn rules_out_the_exceptions(&self, goal: &Condition) -> bool {
        let exceptions = match &goal.test {
            Test::Present(true) => vec![Class::Exactly(None)],
            Test::Has(_, part) if part.is_empty() => vec![Class::Exactly(None)],
            Test::IsNot(operand) => vec![Class::Exactly(None), Class::like(operand, goal.case)],
            Test::Empty(false) => self.evaluator.empty_classes(),
            _ => return false,
        };
        exceptions.iter().all(|class| {
            self.conditions.iter().any(|known| self.evaluator.verdict(class, known) == Some(false))
        })
    }
}

/// Whether none of the ticks from `first` to `last` is among the dates.
fn no_date_meets(first: i128, last: i128, dates: &Dates) -> bool {
    let (start, end) = (*dates.ticks.start(), *dates.ticks.end());
    if dates.inside { first.max(start) > last.min(end) } else { start <= first && last <= end }
}

fn is_repeated(known: &Condition, goal: &Condition) -> bool {
    let values = known.value.as_ref().zip(goal.value.as_ref());
    // Ranges of numbers have a quicker comparison of their own.
    !matches!(goal.test, Test::Between(_))
        && known.op == goal.op
        && known.case == goal.case
        && values.is_none_or(|(known, goal)| strictly_equal(known.root(), goal.root(), Extent::Whole))
}

/// Converts text that was prepared for the letter case mode `own` to how it would be prepared for `case`.
fn in_case(part: &str, own: LetterCase, case: LetterCase) -> Cow<'_, str> {
    if settles(case, own) { part.into() } else { String::from_iter(part.chars().map(fold)).into() }
}

fn affix_follows(known: &Condition, goal: &Condition) -> bool {
    let (Test::Has(known_affix, known_part), Test::Has(affix, part)) = (&known.test, &goal.test) else {
        return false;
    };
    let known_part = in_case(known_part, known.case, goal.case);
    (settles(known.case, goal.case) || has_no_letters(part))
        && match affix {
            Affix::Anywhere => known_part.contains(&**part),
            Affix::Start => known_affix == affix && known_part.starts_with(&**part),
            Affix::End => known_affix == affix && known_part.ends_with(&**part),
        }
}

/// Whether the two conditions ask for starts, or for ends, that no one text can have.
fn affixes_clash(a: &Condition, b: &Condition) -> bool {
    let (Test::Has(affix, a_part), Test::Has(b_affix, b_part)) = (&a.test, &b.test) else {
        return false;
    };
    let case = if a.case == b.case { a.case } else { LetterCase::Ignored };
    let (a, b) = (in_case(a_part, a.case, case), in_case(b_part, b.case, case));
    match (affix, b_affix) {
        (Affix::Start, Affix::Start) => a.chars().zip(b.chars()).any(|(a, b)| a != b),
        (Affix::End, Affix::End) => a.chars().rev().zip(b.chars().rev()).any(|(a, b)| a != b),
        _ => false,
    }
}
