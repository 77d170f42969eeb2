//! What follows from conditions that all hold for one value.

use super::class::{Class, Judge, has_no_letters, settles};
use super::range::Range;
use crate::compile::{Affix, Test};
use crate::format::Condition;
use crate::text::{LetterCase, fold};

/// Conditions on one value.
pub(super) struct Conjunction<'a> {
    judge: &'a Judge<'a>,
    conditions: Vec<&'a Condition>,
    range: Option<Range<'a>>,
    /// The values that may be left, when they are a few classes.
    classes: Option<Vec<Class<'a>>>,
}

impl<'a> Conjunction<'a> {
    /// `pinned` is the value's class, if a raw match gives it.
    pub fn new(judge: &'a Judge<'a>, conditions: Vec<&'a Condition>, pinned: Option<Class<'a>>) -> Self {
        let range =
            conditions.iter().filter_map(|condition| Range::of(&condition.test)).reduce(Range::intersection);
        let point = range.as_ref().and_then(Range::point).map(|number| Class::Number(number.into(), None));
        let listed = conditions.iter().filter_map(|condition| judge.classes(condition));
        let candidates = [pinned, point].into_iter().flatten().map(|class| vec![class]).chain(listed);
        let possible = |class: &Class<'_>| {
            conditions.iter().all(|condition| judge.verdict(class, condition) != Some(false))
        };
        let classes = candidates
            .map(|classes| classes.into_iter().filter(possible).collect::<Vec<_>>())
            .min_by_key(Vec::len);
        Self { judge, conditions, range, classes }
    }

    pub fn is_impossible(&self) -> bool {
        self.classes.as_ref().is_some_and(Vec::is_empty)
            || self.range.as_ref().is_some_and(Range::is_empty)
            || self.judge.can_afford(self.conditions.len().pow(2))
                && self.conditions.iter().any(|a| self.conditions.iter().any(|b| affixes_clash(a, b)))
    }

    pub fn implies(&self, goal: &Condition) -> bool {
        let by_classes = |classes: &Vec<Class<'_>>| {
            classes.iter().all(|class| self.judge.verdict(class, goal) == Some(true))
        };
        let by_range = |range: &Range<'_>| Range::of(&goal.test).is_some_and(|outer| range.is_within(&outer));
        self.classes.as_ref().is_some_and(by_classes)
            || self.range.as_ref().is_some_and(by_range)
            || self.rules_out_the_exceptions(goal)
            || self.conditions.iter().any(|known| is_repeated(known, goal) || affix_follows(known, goal))
    }

    /// For a goal that holds for all but a few classes: whether each of those fails some condition here.
    fn rules_out_the_exceptions(&self, goal: &Condition) -> bool {
        let exceptions = match &goal.test {
            Test::Present(true) => vec![Class::Exactly(None)],
            Test::Has(_, part) if part.is_empty() => vec![Class::Exactly(None)],
            Test::IsNot(operand) => vec![Class::Exactly(None), Class::like(operand, goal.case)],
            Test::Empty(false) => self.judge.empty_classes(),
            _ => return false,
        };
        exceptions
            .iter()
            .all(|class| self.conditions.iter().any(|known| self.judge.verdict(class, known) == Some(false)))
    }
}

fn is_repeated(known: &Condition, goal: &Condition) -> bool {
    let written = |condition: &Condition| condition.value.as_ref().map(|value| value.root().compact());
    known.op == goal.op && known.case == goal.case && written(known) == written(goal)
}

fn in_case(part: &str, case: LetterCase) -> String {
    if case == LetterCase::Ignored { part.chars().map(fold).collect() } else { part.to_owned() }
}

fn affix_follows(known: &Condition, goal: &Condition) -> bool {
    let (Test::Has(known_affix, known_part), Test::Has(affix, part)) = (&known.test, &goal.test) else {
        return false;
    };
    let known_part = in_case(known_part, goal.case);
    (settles(known.case, goal.case) || has_no_letters(part))
        && match affix {
            Affix::Anywhere => known_part.contains(&**part),
            Affix::Start => known_affix == affix && known_part.starts_with(&**part),
            Affix::End => known_affix == affix && known_part.ends_with(&**part),
        }
}

/// Whether the two ask for different starts, or different ends.
fn affixes_clash(a: &Condition, b: &Condition) -> bool {
    let (Test::Has(affix, a_part), Test::Has(b_affix, b_part)) = (&a.test, &b.test) else {
        return false;
    };
    let case = if a.case == b.case { a.case } else { LetterCase::Ignored };
    let (a, b) = (in_case(a_part, case), in_case(b_part, case));
    match (affix, b_affix) {
        (Affix::Start, Affix::Start) => a.chars().zip(b.chars()).any(|(a, b)| a != b),
        (Affix::End, Affix::End) => a.chars().rev().zip(b.chars().rev()).any(|(a, b)| a != b),
        _ => false,
    }
}
