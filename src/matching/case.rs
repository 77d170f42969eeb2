//! A whole case: its conditions, raw match and state.

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparisons::arguments_fit;
use super::{Arguments, Extent, strictly_equal};
use crate::format::MockCase;
use crate::value::json::{Json, Kind, Tree, Value};

pub type State = FxHashMap<String, Json>;

pub(crate) fn state_value<'s>(state: &'s State, name: &str) -> Value<'s> {
    state.get(name).map_or(Value::NULL, Json::root)
}

/// In `setState`, a name with this ending adds its value to a list.
pub const ADD_TO_LIST: &str = "[+]";

/// Does what one member of a `setState` says. A list holds each item once.
pub(crate) fn store_state(state: &mut State, name: &str, value: &Json) {
    let Some(list) = name.strip_suffix(ADD_TO_LIST) else {
        state.insert(name.to_owned(), value.clone());
        return;
    };
    let known = state_value(state, list);
    if state_items(known).any(|item| strictly_equal(item, value.root(), Extent::Whole)) {
        return;
    }
    let items = state_items(known).chain(state_items(value.root())).map(Tree::from);
    if let Ok(longer) = Json::parse(&Tree::List(items.collect()).compact()) {
        state.insert(list.to_owned(), longer);
    }
}

/// A state value read as a list: null has no items, and any other single value is its own only item.
pub fn state_items(value: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let is_single = !matches!(value.kind(), Kind::List | Kind::Null);
    value.items().chain(is_single.then_some(value))
}

/// The items of the first state value that the second lacks.
pub(crate) fn state_items_not_in<'v>(value: Value<'v>, other: Value<'_>) -> impl Iterator<Item = Value<'v>> {
    let known: FxHashSet<String> = state_items(other).map(Value::canonical).collect();
    state_items(value).filter(move |item| !known.contains(&item.canonical()))
}

/// Where either side is a list, the two must have the same items, in any order.
pub(crate) fn state_holds(expected: Value<'_>, actual: Value<'_>) -> bool {
    if expected.kind() != Kind::List && actual.kind() != Kind::List {
        return strictly_equal(expected, actual, Extent::Whole);
    }
    state_items(expected).count() == state_items(actual).count()
        && state_items_not_in(actual, expected).next().is_none()
}

pub(crate) fn case_holds(case: &MockCase, arguments: &Arguments<'_>, state: &State) -> bool {
    for (name, value) in &case.when_state {
        if !state_holds(value.root(), state_value(state, name)) {
            return false;
        }
    }
    arguments_fit(&case.when, case.raw.as_deref(), arguments)
}
