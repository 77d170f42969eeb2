//! Reads sets, scenarios and policies from JSON, and reports all their errors together.

mod call_line;
mod case;
mod condition;
mod document;
mod http_response;
mod layout;
mod mcp_server;
mod reader;
mod record_use;
mod response;
mod scenario;
mod set;
mod short_form;
mod table;
mod template;
mod trial;
mod variant;

#[cfg(feature = "schema")]
pub(crate) use call_line::CallLine;
pub(crate) use call_line::read_call_line;
pub(crate) use case::{read_stub, time};
pub(crate) use condition::{conditions, filter};
pub(crate) use document::parse_document;
pub(crate) use layout::{indentation, laid_out, layout_of};
pub(crate) use reader::Reader;
pub(crate) use response::{fallback, read_final_response};
#[cfg(feature = "schema")]
pub(crate) use scenario::ScenarioParts;
pub(crate) use scenario::read_scenario;
pub(crate) use set::{kind, request, set};
pub(crate) use table::{rows_document, table};
#[cfg(feature = "schema")]
pub(crate) use trial::TrialParts;
pub(crate) use trial::{Expectation, read_expectations, read_trials};
