//! A call that a function answers. JavaScript runs the function, and its writes wait here until it returns.

use super::decision::Decision;
use super::plan::Place;
use super::records::Staged;
use crate::value::json::{Json, Shared};

pub struct Computation {
    /// The number by which JavaScript knows the function.
    pub function: u32,
    /// The row of the case's `find`.
    pub record: Option<Shared>,
    pub staged: Staged,
    /// Whether the mocks were reset while the function ran. Its writes are then dropped.
    pub is_void: bool,
    /// The decision so far. It already has a response if an earlier case gave the reply, and the function runs only
    /// for its writes.
    pub(super) decision: Decision,
    pub(super) place: Place,
    /// The index of the function among its case's responses.
    pub(super) response: usize,
    pub(super) arguments: String,
    pub(super) request_parts: Vec<(&'static str, Json)>,
}
