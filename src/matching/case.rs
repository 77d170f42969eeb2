//! A whole case: its conditions, raw match and state.

use rustc_hash::FxHashMap;

use super::comparisons::arguments_fit;
use super::{Arguments, Extent, strictly_equal};
use crate::format::MockCase;
use crate::value::json::{Json, Value};

pub type State = FxHashMap<String, Json>;

pub(crate) fn state_value<'s>(state: &'s State, name: &str) -> Value<'s> {
    state.get(name).map_or(Value::NULL, Json::root)
}

pub(crate) fn case_holds(case: &MockCase, arguments: &Arguments<'_>, state: &State) -> bool {
    for (name, value) in &case.when_state {
        if !strictly_equal(value.root(), state_value(state, name), Extent::Whole) {
            return false;
        }
    }
    arguments_fit(&case.when, case.raw.as_deref(), arguments)
}
