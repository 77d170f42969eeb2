//! A call that a function answers. JavaScript runs the function, and its writes wait here until it returns.

use super::decision::Decision;
use super::plan::Place;
use super::records::Staged;
use crate::value::json::{Json, Shared};

pub struct Computation {
    /// Stands for the function, which only JavaScript has.
    pub function: u32,
    /// The row of the case's `find`.
    pub record: Option<Shared>,
    pub staged: Staged,
    /// The mocks were reset while it ran.
    pub is_void: bool,
    /// With a response when an earlier case has answered, and the function runs only for its writes.
    pub(super) decision: Decision,
    pub(super) place: Place,
    /// Which of its case's responses it is.
    pub(super) response: usize,
    pub(super) arguments: String,
    pub(super) request_parts: Vec<(&'static str, Json)>,
}
