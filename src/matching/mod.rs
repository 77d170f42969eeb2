//! Whether a case holds for a call. Decisions, explanations and lint all ask here.

mod arguments;
mod bind;
mod case;
mod compile;
mod condition;
mod fingerprint;
mod index;
mod items;
mod raw;
mod same;
mod setting;
mod strict;

pub(crate) use arguments::{Arguments, Malformed};
pub(crate) use bind::{Bound, Filling, bind};
pub(crate) use case::{State, case_holds, state_value};
pub(crate) use compile::{compile_pattern, compile_test};
pub(crate) use condition::{all_hold, entry_holds, items_hold, test_holds};
pub(crate) use index::Index;
pub(crate) use items::left_over;
pub(crate) use raw::{raw_pattern_holds, raw_structure_holds, without};
pub(crate) use same::{reads_as_date, reads_as_number, same, text_of};
pub(crate) use setting::{count_of, is_descending, key_text, unsuited_setting};
pub(crate) use strict::{Difference, Extent, differences, strictly_equal};
