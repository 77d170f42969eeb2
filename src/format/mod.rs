//! A loaded mock set. These types are also the source of the format's JSON Schema and TypeScript types,
//! so their doc comments are written for people who write sets.

mod case;
mod condition;
#[cfg(feature = "schema")]
pub(crate) mod condition_input;
mod entry;
mod limits;
mod op;
mod records;
mod response;
mod route;
mod set;
mod template;
#[cfg(feature = "schema")]
pub mod written;
#[cfg(feature = "schema")]
pub(crate) mod written_records;

pub use case::{MockCase, Recorded, StateValues};
pub use condition::{Affix, Condition, Dates, Operand, RawMatch, Test};
pub use entry::{Entry, Group, GroupKind, Origin, each_condition, each_required};
pub use limits::{Limits, MAX_PAYLOAD_BYTES, MAX_SET_BYTES};
pub use op::Op;
pub use records::{
    Assignment, Create, Filter, Find, List, NewKey, NewValue, Paging, RecordUse, SPREAD, TableSource,
};
pub(crate) use records::{MAX_RECORD_BYTES, MAX_ROWS};
pub use response::{BodyFormat, Event, Fallback, Fault, Headers, Layout, MockResponse, RpcError};
pub use route::{Route, may_write};
pub use set::{MockSet, MockTool, ToolKind};
pub use template::{Name, OuterTemplates, Piece, Placeholder, Template};

pub(crate) const VERSION: i64 = 1;

/// Stands for a field that is checked on load and has no effect on matching.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unused;
