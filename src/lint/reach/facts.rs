//! What is known of every call that a case holds for.

use super::class::{Class, Evaluator};
use super::implies::Conjunction;
use crate::format::{Condition, MockCase, RawMatch, Test};
use crate::matching::{Arguments, Extent, condition_holds, raw_structure_holds, strictly_equal};
use crate::value::json::{Json, Value};
use crate::value::path::{Path, Step};
use crate::value::wording::quoted;

pub(super) struct Facts<'a> {
    case: &'a MockCase,
    evaluator: &'a Evaluator<'a>,
    /// Conditions on one path share a value, unless it has `[*]`: then each may hold for another element.
    values: Vec<(&'a Path, Conjunction<'a>)>,
}

impl<'a> Facts<'a> {
    pub fn of(case: &'a MockCase, evaluator: &'a Evaluator<'a>) -> Self {
        let mut groups: Vec<(&Path, Vec<&Condition>)> = Vec::new();
        for condition in case.when.iter().filter(|_| evaluator.can_afford(case.when.len())) {
            match groups.iter_mut().find(|(path, _)| **path == condition.arg && !path.has_wildcard()) {
                Some((_, conditions)) => conditions.push(condition),
                None => groups.push((&condition.arg, vec![condition])),
            }
        }
        let conjunction =
            |(path, conditions)| (path, Conjunction::new(evaluator, conditions, pinned(case, path)));
        Self { case, evaluator, values: groups.into_iter().map(conjunction).collect() }
    }

    /// Why no call can satisfy the case, if that can be shown.
    pub fn contradiction(&self) -> Option<String> {
        let with_raw =
            |path: &Path| format!("the raw match rules out its condition on {}", quoted(path.as_str()));
        if let Some((path, _)) = self.values.iter().find(|(_, conjunction)| conjunction.is_impossible()) {
            let among_conditions = || format!("its conditions on {} cannot all hold", quoted(path.as_str()));
            return Some(if pinned(self.case, path).is_some() { with_raw(path) } else { among_conditions() });
        }
        if let Some(condition) =
            self.case.when.iter().find(|condition| self.on_the_only_call(condition) == Some(false))
        {
            return Some(with_raw(&condition.arg));
        }
        let raw = self.case.raw.as_deref()?;
        let consistent = self.with_the_only_call(&|call| Some(raw_structure_holds(raw, call)))?;
        (!consistent).then(|| "its \"equals\" does not include its \"subset\"".to_owned())
    }

    /// Whether `rival` answers every call that this case could.
    pub fn are_covered_by(&self, rival: &MockCase) -> bool {
        let state_follows = |(name, value): &(String, Json)| {
            let mut known = self.case.when_state.iter();
            known.any(|known| known.0 == *name && strictly_equal(value.root(), known.1.root(), Extent::Whole))
        };
        rival.times.is_none()
            && self.evaluator.can_afford(rival.when_state.len().saturating_mul(self.case.when_state.len()))
            && rival.when_state.iter().all(state_follows)
            && rival.when.iter().all(|goal| self.imply(goal))
            && rival.raw.as_deref().is_none_or(|goal| self.imply_raw(goal))
    }

    fn imply(&self, goal: &Condition) -> bool {
        self.evaluator.can_afford(self.values.len())
            && (self.values.iter().any(|(path, conjunction)| **path == goal.arg && conjunction.implies(goal))
                || pinned(self.case, &goal.arg)
                    .is_some_and(|class| self.evaluator.verdict(&class, goal) == Some(true))
                || self.on_the_only_call(goal) == Some(true))
    }

    fn imply_raw(&self, goal: &RawMatch) -> bool {
        let Some(known) = self.case.raw.as_deref() else {
            return goal.subset.is_none() && goal.equals.is_none() && goal.matches.is_none();
        };
        let follows = |goal: &Json, known: &Option<Json>, extent| {
            known.as_ref().is_some_and(|known| strictly_equal(goal.root(), known.root(), extent))
        };
        let subset_follows = |subset: &Json| {
            let none_ignored = || subset.root().members().all(|(key, _)| !is_ignored(known, &key));
            follows(subset, &known.subset, Extent::Subset)
                || follows(subset, &known.equals, Extent::Subset) && none_ignored()
        };
        let equals_follows =
            |equals: &Json| goal.ignore == known.ignore && follows(equals, &known.equals, Extent::Whole);
        let pattern = |raw: &RawMatch| raw.matches.as_ref().map(|(source, _)| source.text().to_owned());
        (goal.matches.is_none() || pattern(goal) == pattern(known))
            && (goal.subset.iter().all(subset_follows) && goal.equals.iter().all(equals_follows)
                || self.with_the_only_call(&|call| Some(raw_structure_holds(goal, call))) == Some(true))
    }

    fn on_the_only_call(&self, condition: &Condition) -> Option<bool> {
        (!may_be_in_request(&condition.arg)).then_some(())?;
        self.with_the_only_call(&|call| {
            let is_pattern = matches!(condition.test, Test::Matches(_));
            let size = if is_pattern { call.text().len() } else { 0 };
            let holds = self.evaluator.can_afford(size).then(|| condition_holds(condition, call))?;
            (!call.pattern_work.ran_out()).then_some(holds)
        })
    }

    /// Asks about the arguments, when `equals` leaves only one choice of them.
    fn with_the_only_call(&self, ask: &dyn Fn(&Arguments<'_>) -> Option<bool>) -> Option<bool> {
        let equals = self.case.raw.as_deref().filter(|raw| raw.ignore.is_empty())?.equals.as_ref()?;
        self.evaluator.can_afford(1 + equals.text().len() / 64).then_some(())?;
        ask(&Arguments::read(equals.text(), &mut Vec::new()).ok()?)
    }
}

/// `$body` and its like are read from an HTTP request, of which a raw match says nothing.
fn may_be_in_request(path: &Path) -> bool {
    path.as_str().starts_with('$')
}

fn is_ignored(raw: &RawMatch, key: &str) -> bool {
    let starts_at_key =
        |path: &Path| matches!(path.steps().first(), Some(Step::Key(first)) if **first == *key);
    raw.ignore.iter().any(|path| path.as_str() == key || starts_at_key(path))
}

/// The value that the raw match fixes for a top-level key. Deeper ones can be shadowed by a whole key.
fn pinned<'a>(case: &'a MockCase, path: &Path) -> Option<Class<'a>> {
    let raw = case.raw.as_deref().filter(|_| !may_be_in_request(path))?;
    let member =
        |object: &'a Option<Json>| -> Option<Value<'a>> { object.as_ref()?.root().get(path.as_str()) };
    // An object in a subset may have more keys.
    let in_subset =
        member(&raw.subset).filter(|value| !value.is_container() || !value.source().contains('{'));
    in_subset
        .or(member(&raw.equals).filter(|_| !is_ignored(raw, path.as_str())))
        .map(|value| Class::Exactly(Some(value)))
}
