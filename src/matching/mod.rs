//! Whether a case holds for a call. Decisions, explanations and lint all ask here.

mod arguments;
mod case;
mod compile;
mod condition;
mod index;
mod raw;
mod same;
mod strict;

pub(crate) use arguments::{Arguments, Malformed};
pub(crate) use case::{State, case_holds, state_value};
pub(crate) use compile::{compile_pattern, compile_test};
pub(crate) use condition::{condition_holds, test_holds};
pub(crate) use index::Index;
pub(crate) use raw::{raw_pattern_holds, raw_structure_holds, without};
pub(crate) use same::{reads_as_number, same, text_of};
pub(crate) use strict::{Difference, Extent, differences, strictly_equal};
