//! A call that a function answers. JavaScript runs the function, and the call's effects wait here until it returns.

use super::decision::Decision;
use super::plan::Place;
use super::records::{Staged, Write};
use crate::value::json::{Json, Shared};

pub struct Computation {
    /// The number by which JavaScript knows the function.
    pub function: u32,
    /// The row of the case's `find`.
    pub record: Option<Shared>,
    pub(super) staged: Staged,
    /// The writes of the case's own `create`, `update` and `delete`, as they were before the function ran.
    pub(super) case_writes: Vec<Write>,
    /// The decision so far. It already has a response if an earlier case gave the reply, and the function runs only
    /// for its writes.
    pub(super) decision: Decision,
    /// The answers that take part in the call, each as its place and the index of its response. The function's is
    /// last. Any before it have `applied`, and left the writes to the next.
    pub(super) trail: Vec<(Place, usize)>,
    pub(super) arguments: String,
    pub(super) request_parts: Vec<(&'static str, Json)>,
}
