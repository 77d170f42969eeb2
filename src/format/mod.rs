//! A loaded mock set. These types are also the source of the format's JSON Schema and TypeScript types,
//! so their doc comments are written for people who write sets.

mod op;
mod response;
#[cfg(feature = "schema")]
pub(crate) mod schema;

use std::sync::Arc;

pub(crate) use op::Op;
pub use response::{BodyFormat, Fault, RpcError};
pub(crate) use response::{Headers, MockResponse};
use serde::Serialize;

use crate::compile::{Index, Test};
use crate::http::Route;
use crate::json::Json;
use crate::path::Path;
use crate::pattern::Pattern;
use crate::text::LetterCase;

pub(crate) const VERSION: i64 = 1;
pub(crate) const MAX_SET_BYTES: usize = 64 << 20;
/// For arguments, and for a body after templating.
pub(crate) const MAX_PAYLOAD_BYTES: usize = 16 << 20;

/// Stands for a field that is checked on load and has no effect on matching.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Unused;

/// Scripted answers for some tools.
#[derive(Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct MockSet {
    /// Where editors find this schema.
    #[cfg_attr(feature = "schema", schemars(rename = "$schema", with = "Option<String>"))]
    pub _schema: Unused,
    /// The format's version. Left out, it is 1.
    #[cfg_attr(feature = "schema", schemars(rename = "version", with = "Option<schema::Version>"))]
    pub _version: Unused,
    /// Shown in decisions and explanations. Need not be unique.
    #[cfg_attr(feature = "schema", schemars(pattern(r"\S")))]
    pub name: String,
    /// What the set is for.
    #[cfg_attr(feature = "schema", schemars(rename = "description", with = "Option<String>"))]
    pub _description: Unused,
    /// Raises or lowers the limits for this set.
    #[cfg_attr(feature = "schema", schemars(rename = "limits", with = "Option<Limits>"))]
    pub _limits: Unused,
    /// The mocked tools, by their exact names.
    #[cfg_attr(feature = "schema", schemars(with = "Option<schema::ByName<MockTool>>"))]
    pub tools: Vec<Arc<MockTool>>,
    /// Any JSON of your own.
    #[cfg_attr(feature = "schema", schemars(rename = "meta", with = "Option<Json>"))]
    pub _meta: Unused,
}

/// How large a set's parts may be.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(deny_unknown_fields, rename_all = "camelCase")
)]
pub(crate) struct Limits {
    /// Conditions in a case. 20 by default.
    #[cfg_attr(feature = "schema", schemars(with = "Option<u32>", range(min = 1, max = Limits::MOST.conditions)))]
    pub conditions: usize,
    /// Cases for a tool. 50 by default.
    #[cfg_attr(feature = "schema", schemars(with = "Option<u32>", range(min = 1, max = Limits::MOST.cases)))]
    pub cases: usize,
    /// Bytes of UTF-8 in a response's body. 65,536 by default.
    #[cfg_attr(feature = "schema", schemars(with = "Option<u32>", range(min = 1, max = Limits::MOST.body_bytes)))]
    pub body_bytes: usize,
}

impl Limits {
    pub const DEFAULT: Self = Self { conditions: 20, cases: 50, body_bytes: 65_536 };
    pub const MOST: Self = Self { conditions: 1_000, cases: 100_000, body_bytes: MAX_PAYLOAD_BYTES };
}

/// How a tool is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum ToolKind {
    #[default]
    Function,
    Http,
    Mcp,
}

impl ToolKind {
    pub const ALL: [Self; 3] = [Self::Function, Self::Http, Self::Mcp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Function => "function",
            Self::Http => "http",
            Self::Mcp => "mcp",
        }
    }
}

/// One tool's answers in a set.
#[derive(Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct MockTool {
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub name: String,
    /// Stated once, it holds for all sets. Stated nowhere, it is "http" with a request and else "function".
    pub kind: Option<ToolKind>,
    /// An http tool's method and URL, such as "GET https://api.example/users/{id}".
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub request: Option<Route>,
    /// Picks the editor's form and templates: table, documents, form, reminder, escalation or any other text.
    #[cfg_attr(feature = "schema", schemars(rename = "shape", with = "Option<String>"))]
    pub _shape: Unused,
    /// Tried in order. The first that holds answers.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<MockCase>>"))]
    pub cases: Vec<MockCase>,
    /// Answers when no case does. "keepLooking", the default, moves on to the next set.
    #[cfg_attr(feature = "schema", schemars(with = "Option<schema::Otherwise>"))]
    pub otherwise: Option<MockResponse>,
    /// Any JSON of your own.
    #[cfg_attr(feature = "schema", schemars(rename = "meta", with = "Option<Json>"))]
    pub _meta: Unused,
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub index: Index,
    /// How many responses the cases hold in all.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub response_count: usize,
}

impl MockTool {
    pub fn responses(&self) -> impl Iterator<Item = &MockResponse> {
        self.cases.iter().flat_map(|case| &case.respond).chain(&self.otherwise)
    }
}

pub(crate) type StateValues = Vec<(String, Json)>;

/// An answer and the calls that get it. With no conditions it answers every call.
#[derive(Debug, Default)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(deny_unknown_fields, rename_all = "camelCase")
)]
pub(crate) struct MockCase {
    /// Shown in decisions and explanations.
    pub label: Option<String>,
    /// All must hold. Arguments without a condition are free.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<Condition>>"))]
    pub when: Vec<Condition>,
    /// A strict match on the whole arguments, checked as well as `when`.
    pub raw: Option<Box<RawMatch>>,
    /// The response. A list gives one to each call, and its last repeats.
    #[cfg_attr(feature = "schema", schemars(with = "schema::Responses"))]
    pub respond: Vec<MockResponse>,
    /// How often the case may answer.
    #[cfg_attr(feature = "schema", schemars(range(min = 1)))]
    pub times: Option<u64>,
    /// State values that must be so. One that was never set is null.
    #[cfg_attr(feature = "schema", schemars(with = "Option<schema::ByName<schema::StateValue>>"))]
    pub when_state: StateValues,
    /// State values stored once the case has answered.
    #[cfg_attr(feature = "schema", schemars(with = "Option<schema::ByName<schema::StateValue>>"))]
    pub set_state: StateValues,
    /// When and where the response was recorded.
    pub recorded: Option<Box<Recorded>>,
    /// Any JSON of your own.
    #[cfg_attr(feature = "schema", schemars(rename = "meta", with = "Option<Json>"))]
    pub _meta: Unused,
    /// Its index as written, which counts the broken cases that a tolerant load skips.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub position: usize,
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub responds_with_list: bool,
    /// How many responses the tool's earlier cases hold.
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub responses_before: usize,
}

/// A comparison on one argument.
#[derive(Debug)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Condition {
    /// An argument's name, or a path such as `patient.name`, `legs[0].from` or `tags[*]`.
    #[cfg_attr(feature = "schema", schemars(with = "String", length(min = 1)))]
    pub arg: Path,
    pub op: Op,
    /// What to compare with, for comparisons that take a value.
    pub value: Option<Json>,
    /// Whether letter case counts. False by default.
    #[cfg_attr(feature = "schema", schemars(rename = "matchCase", with = "Option<bool>"))]
    pub case: LetterCase,
    #[cfg_attr(feature = "schema", schemars(skip))]
    pub test: Test,
}

/// A match with no coercion: letter case counts and null is not absence. Every key given must hold.
#[derive(Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct RawMatch {
    /// The arguments include this. Objects may have more keys; lists match by position.
    #[cfg_attr(feature = "schema", schemars(with = "Option<schema::ByName<Json>>"))]
    pub subset: Option<Json>,
    /// The arguments are this, apart from the paths in `ignore`.
    #[cfg_attr(feature = "schema", schemars(with = "Option<schema::ByName<Json>>"))]
    pub equals: Option<Json>,
    /// Paths that `equals` leaves out.
    #[cfg_attr(feature = "schema", schemars(with = "Option<Vec<String>>"))]
    pub ignore: Vec<Path>,
    /// A pattern to find in the argument text as it was sent.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub matches: Option<(Json, Pattern)>,
}

/// Where a recorded case came from.
#[derive(Debug, Default)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub(crate) struct Recorded {
    /// An ISO 8601 time.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub at: Option<i64>,
    /// The service or file that it was recorded from.
    #[cfg_attr(feature = "schema", schemars(rename = "from", with = "Option<String>"))]
    pub _from: Unused,
}

/// What happens to a call that no set answers.
#[derive(Debug)]
pub(crate) enum Fallback {
    Block,
    Live,
    Respond(Box<MockResponse>),
}
