//! A case: an answer, and the calls that get it.

use super::{Entry, MockResponse, RawMatch, RecordUse, Unused};
#[cfg(feature = "schema")]
use super::{condition_input::WhenInput, written, written_records};
use crate::value::json::Json;

pub type StateValues = Vec<(String, Json)>;

/// An answer and the calls that get it. With no conditions it answers every call.
#[derive(Debug, Default)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(deny_unknown_fields, rename_all = "camelCase")
)]
pub struct MockCase {
    /// Shown in decisions and explanations.
    pub label: Option<String>,
    /// All must hold. Arguments without a condition are free.
    #[cfg_attr(feature = "schema", schemars(with = "Option<WhenInput>"))]
    pub when: Vec<Entry>,
    /// A strict match on the whole arguments, checked as well as `when`.
    pub raw: Option<Box<RawMatch>>,
    /// Takes a row, which placeholders know as `$record`.
    #[cfg_attr(feature = "schema", schemars(rename = "find", with = "Option<written_records::RecordFind>"))]
    pub _find: Unused,
    /// Takes rows, which placeholders know as `$records`.
    #[cfg_attr(feature = "schema", schemars(rename = "list", with = "Option<written_records::RecordList>"))]
    pub _list: Unused,
    /// Adds a row, which placeholders know as `$created`.
    #[cfg_attr(
        feature = "schema",
        schemars(rename = "create", with = "Option<written_records::RecordCreate>")
    )]
    pub _create: Unused,
    /// New values for the row of `find`, by path. A path that ends in `[+]` appends.
    #[cfg_attr(feature = "schema", schemars(rename = "update", with = "Option<written::ByName<Json>>"))]
    pub _update: Unused,
    /// Removes the row of `find`.
    #[cfg_attr(feature = "schema", schemars(rename = "delete", with = "Option<bool>"))]
    pub _delete: Unused,
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub records: Option<Box<RecordUse>>,
    /// The response. A list gives one to each call, and its last repeats.
    #[cfg_attr(feature = "schema", schemars(with = "written::Responses"))]
    pub respond: Vec<MockResponse>,
    /// How often the case may answer.
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    pub times: Option<u64>,
    /// State values that must be so. One that was never set is null.
    #[cfg_attr(feature = "schema", schemars(with = "Option<written::ByName<written::StateValue>>"))]
    pub when_state: StateValues,
    /// State values stored once the case has answered.
    #[cfg_attr(feature = "schema", schemars(with = "Option<written::ByName<written::StateValue>>"))]
    pub set_state: StateValues,
    /// When and where the response was recorded.
    pub recorded: Option<Box<Recorded>>,
    /// Any JSON of your own.
    #[cfg_attr(feature = "schema", schemars(rename = "meta", with = "Option<Json>"))]
    pub _meta: Unused,
    /// A hash of what it has beyond its conditions and bodies, for reports.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub other_fields: u32,
    /// Its index as written, which counts the broken cases that a tolerant load skips.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub position: usize,
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub responds_with_list: bool,
    /// How many responses the tool's earlier cases hold.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub responses_before: usize,
}

impl MockCase {
    /// Whether a later case may still be reached by a call that meets this one's conditions.
    pub fn may_pass_calls_on(&self) -> bool {
        self.times.is_some() || self.records.is_some() || self.respond.iter().any(|response| response.applied)
    }
}

/// Where a recorded case came from.
#[derive(Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct Recorded {
    /// An ISO 8601 time.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub at: Option<i64>,
    /// The service or file that it was recorded from.
    #[cfg_attr(feature = "schema", schemars(rename = "from", with = "Option<String>"))]
    pub _from: Unused,
}
