//! Whether a case holds for a call. Decisions, explanations and lint all ask here.

mod arguments;
mod case;
mod condition;
mod ignore;
mod same;
mod strict;

pub(crate) use arguments::{Arguments, Flaw};
pub(crate) use case::{State, case_holds, raw_pattern_holds, raw_structure_holds, state_value};
pub(crate) use condition::{condition_holds, test_holds};
pub(crate) use ignore::without;
pub(crate) use same::{reads_as_number, same, text_of};
pub(crate) use strict::{Difference, Extent, differences, strictly_equal};
