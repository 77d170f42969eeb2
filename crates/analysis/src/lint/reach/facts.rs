//! What is known of every call that a case holds for.

use toolmock::format::{Condition, Entry, Group, GroupKind, MockCase, RawMatch, each_required};
use toolmock::matching::{Arguments, Extent, entry_holds, raw_structure_holds, strictly_equal};
use toolmock::value::json::{Json, Value};
use toolmock::value::path::{Path, Step};
use toolmock::value::wording::quoted;

use super::class::{Class, Evaluator};
use super::implies::Conjunction;

pub(super) struct Facts<'a> {
    raw: Option<&'a RawMatch>,
    state: &'a [(String, Json)],
    evaluator: &'a Evaluator<'a>,
    /// The entries that must all hold. An `allOf` is replaced by its parts.
    required: Vec<&'a Entry>,
    /// The conditions, grouped by the value that they test. Conditions on a path with `[*]` stay apart, because each
    /// may hold for a different item.
    values: Vec<(&'a Path, Conjunction<'a>)>,
    /// The `anyOf`, `not`, `some` and `every` groups. An `anyOf` has facts for each of its choices. Any other group
    /// has one set of facts for all its parts.
    groups: Vec<(&'a Group, Vec<Facts<'a>>)>,
}

impl<'a> Facts<'a> {
    pub fn of(case: &'a MockCase, evaluator: &'a Evaluator<'a>) -> Self {
        Self { state: &case.when_state, ..Self::of_entries(&case.when, case.raw.as_deref(), evaluator) }
    }

    fn of_entries(entries: &'a [Entry], raw: Option<&'a RawMatch>, evaluator: &'a Evaluator<'a>) -> Self {
        let mut required = Vec::new();
        each_required(entries, &mut |entry| required.push(entry));
        let mut on_paths: Vec<(&Path, Vec<&Condition>)> = Vec::new();
        let mut groups = Vec::new();
        for &entry in required.iter().filter(|_| evaluator.can_afford(required.len())) {
            match entry {
                Entry::Condition(condition) => {
                    match on_paths
                        .iter_mut()
                        .find(|(path, _)| **path == condition.arg && !path.has_wildcard())
                    {
                        Some((_, conditions)) => conditions.push(condition),
                        None => on_paths.push((&condition.arg, vec![condition])),
                    }
                }
                Entry::Group(group) => {
                    let inside = |parts| Self::of_entries(parts, None, evaluator);
                    groups.push(match group.kind {
                        GroupKind::AnyOf => (&**group, group.parts.chunks(1).map(inside).collect()),
                        _ => (&**group, vec![inside(&group.parts)]),
                    });
                }
            }
        }
        let conjunction =
            |(path, conditions)| (path, Conjunction::new(evaluator, conditions, pinned(raw, path)));
        let values = on_paths.into_iter().map(conjunction).collect();
        Self { raw, state: &[], evaluator, required, values, groups }
    }

    /// Why no call can satisfy the case, if that can be shown.
    pub fn contradiction(&self) -> Option<String> {
        let with_raw =
            |path: &Path| format!("the raw match rules out its condition on {}", quoted(path.as_str()));
        if let Some((path, _)) = self.values.iter().find(|(_, conjunction)| conjunction.is_impossible()) {
            let among_conditions = || format!("its conditions on {} cannot all hold", quoted(path.as_str()));
            return Some(if pinned(self.raw, path).is_some() { with_raw(path) } else { among_conditions() });
        }
        if let Some(entry) = self.required.iter().find(|entry| self.on_the_only_call(entry) == Some(false)) {
            return Some(
                entry.arg().map_or("the raw match rules out one of its groups".to_owned(), with_raw),
            );
        }
        if let Some(cause) =
            self.groups.iter().find_map(|(group, inside)| self.impossible_group(group, inside))
        {
            return Some(cause);
        }
        let raw = self.raw.filter(|raw| raw.subset.is_some())?;
        let consistent = self.with_the_only_call(&|call| Some(raw_structure_holds(raw, call)))?;
        (!consistent).then(|| "its \"equals\" does not include its \"subset\"".to_owned())
    }

    fn impossible_group(&self, group: &Group, inside: &[Self]) -> Option<String> {
        match &group.kind {
            GroupKind::Not => {
                self.imply_all(&group.parts).then(|| "it asks for what its \"not\" rules out".to_owned())
            }
            GroupKind::Items { list, .. } => {
                inside.first()?.contradiction()?;
                Some(format!("no item of {} can meet its \"{}\"", quoted(list.as_str()), group.kind.name()))
            }
            _ => {
                let fails =
                    |(choice, facts): (&Entry, &Self)| self.refute(choice) || facts.contradiction().is_some();
                group
                    .parts
                    .iter()
                    .zip(inside)
                    .all(fails)
                    .then(|| "no part of its \"anyOf\" can hold".to_owned())
            }
        }
    }

    /// Whether `rival` answers every call that this case could.
    pub fn are_covered_by(&self, rival: &MockCase) -> bool {
        let state_follows = |(name, value): &(String, Json)| {
            let mut known = self.state.iter();
            known.any(|known| known.0 == *name && strictly_equal(value.root(), known.1.root(), Extent::Whole))
        };
        !rival.may_pass_calls_on()
            && self.evaluator.can_afford(rival.when_state.len().saturating_mul(self.state.len()))
            && rival.when_state.iter().all(state_follows)
            && self.imply_all(&rival.when)
            && rival.raw.as_deref().is_none_or(|goal| self.imply_raw(goal))
    }

    fn imply_all(&self, goals: &[Entry]) -> bool {
        goals.iter().all(|goal| self.imply(goal))
    }

    /// Whether the goal holds for every call that these facts are true of.
    fn imply(&self, goal: &Entry) -> bool {
        let in_each_choice = |(group, inside): &(&Group, Vec<Self>)| {
            group.kind == GroupKind::AnyOf && inside.iter().all(|choice| choice.imply(goal))
        };
        self.evaluator.can_afford(1 + self.values.len() + self.groups.len())
            && (match goal {
                Entry::Condition(goal) => self.imply_condition(goal),
                Entry::Group(goal) => self.imply_group(goal),
            } || self.groups.iter().any(in_each_choice)
                || self.on_the_only_call(goal) == Some(true))
    }

    fn imply_condition(&self, goal: &Condition) -> bool {
        self.values.iter().any(|(path, conjunction)| **path == goal.arg && conjunction.implies(goal))
            || pinned(self.raw, &goal.arg)
                .is_some_and(|class| self.evaluator.verdict(&class, goal) == Some(true))
    }

    fn imply_group(&self, goal: &Group) -> bool {
        match &goal.kind {
            GroupKind::AllOf => self.imply_all(&goal.parts),
            GroupKind::AnyOf => goal.parts.iter().any(|part| self.imply(part)),
            GroupKind::Not => {
                // A `not` that rules out some calls also rules out any narrower group of calls.
                let is_wider = |(known, _): &(&Group, _)| {
                    known.kind == GroupKind::Not && Facts::of_entries(&goal.parts, None, self.evaluator).imply_all(&known.parts)
                };
                goal.parts.iter().any(|part| self.refute(part)) || self.groups.iter().any(is_wider)
            }
            GroupKind::Items { list, every } => self.groups.iter().any(|(known, inside)| {
                matches!(&known.kind, GroupKind::Items { list: own, every: all } if own == list && all >= every)
                    && inside.iter().all(|item| item.imply_all(&goal.parts))
            }),
        }
    }

    /// Whether the entry fails for every call that these facts are true of. A case with no conditions refutes
    /// nothing, because it takes malformed arguments, for which even a `not` fails.
    fn refute(&self, entry: &Entry) -> bool {
        self.evaluator.can_afford(1 + self.values.len())
            && match entry {
                Entry::Condition(other) => {
                    !other.arg.has_wildcard()
                        && self
                            .values
                            .iter()
                            .any(|(path, conjunction)| **path == other.arg && conjunction.rules_out(other))
                }
                Entry::Group(group) => match group.kind {
                    GroupKind::AnyOf => group.parts.iter().all(|part| self.refute(part)),
                    GroupKind::AllOf => group.parts.iter().any(|part| self.refute(part)),
                    GroupKind::Not => self.imply_all(&group.parts),
                    GroupKind::Items { .. } => false,
                },
            }
    }

    fn imply_raw(&self, goal: &RawMatch) -> bool {
        let Some(known) = self.raw else {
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

    fn on_the_only_call(&self, entry: &Entry) -> Option<bool> {
        self.with_the_only_call(&|call| {
            if entry.find_path(may_be_in_request).is_some() {
                return None;
            }
            let size = if entry.has_pattern() { call.text().len() } else { 0 };
            let holds = self.evaluator.can_afford(size).then(|| entry_holds(entry, call))?;
            (!call.pattern_work.ran_out()).then_some(holds)
        })
    }

    /// A `raw.equals` without `ignore` takes exactly one call. This runs `ask` on that call.
    fn with_the_only_call(&self, ask: &dyn Fn(&Arguments<'_>) -> Option<bool>) -> Option<bool> {
        let equals = self.raw.filter(|raw| raw.ignore.is_empty())?.equals.as_ref()?;
        if !self.evaluator.can_afford(1 + equals.text().len() / 64) {
            return None;
        }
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

/// The value that the raw match fixes for a top-level key. A deeper path is never fixed, because a call could also
/// have a top-level key that is spelled like the whole path, and that key would win.
fn pinned<'a>(raw: Option<&'a RawMatch>, path: &Path) -> Option<Class<'a>> {
    let raw = raw.filter(|_| !may_be_in_request(path))?;
    let member =
        |object: &'a Option<Json>| -> Option<Value<'a>> { object.as_ref()?.root().get(path.as_str()) };
    // An object in a subset does not fix the value, because the call's object may have more keys.
    let in_subset =
        member(&raw.subset).filter(|value| !value.is_container() || !value.source().contains('{'));
    in_subset
        .or(member(&raw.equals).filter(|_| !is_ignored(raw, path.as_str())))
        .map(|value| Class::Exactly(Some(value)))
}
