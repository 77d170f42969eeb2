//! A whole case: its conditions, raw match and state.

use rustc_hash::FxHashMap;

use super::{Arguments, Extent, condition_holds, strictly_equal};
use crate::compile::Test;
use crate::format::{Condition, MockCase, RawMatch};
use crate::json::{Json, Value};

pub(crate) type State = FxHashMap<String, Json>;

pub(crate) fn state_value<'s>(state: &'s State, name: &str) -> Value<'s> {
    state.get(name).map_or(Value::NULL, Json::root)
}

/// Patterns run last. They cost the most, and that way the index never changes which of them run.
#[inline(always)]
pub(crate) fn case_holds(case: &MockCase, arguments: &Arguments<'_>, state: &State) -> bool {
    let is_pattern = |condition: &Condition| matches!(condition.test, Test::Matches(_));
    let raw = case.raw.as_deref();
    case.when_state
        .iter()
        .all(|(name, value)| strictly_equal(value.root(), state_value(state, name), Extent::Whole))
        && case.when.iter().all(|condition| is_pattern(condition) || condition_holds(condition, arguments))
        && raw.is_none_or(|raw| raw_structure_holds(raw, arguments))
        && case.when.iter().all(|condition| !is_pattern(condition) || condition_holds(condition, arguments))
        && raw.is_none_or(|raw| raw_pattern_holds(raw, arguments))
}

pub(crate) fn raw_structure_holds(raw: &RawMatch, arguments: &Arguments<'_>) -> bool {
    let holds = |expected: &Option<Json>, ignore, extent| {
        expected.as_ref().is_none_or(|expected| {
            arguments.apart_from(ignore, &mut |actual| strictly_equal(expected.root(), actual, extent))
        })
    };
    holds(&raw.subset, &[], Extent::Subset) && holds(&raw.equals, &raw.ignore, Extent::Whole)
}

pub(crate) fn raw_pattern_holds(raw: &RawMatch, arguments: &Arguments<'_>) -> bool {
    raw.matches
        .as_ref()
        .is_none_or(|(_, pattern)| pattern.is_found_in(arguments.text(), &arguments.pattern_work))
}
