//! One `Mocks`, as JavaScript drives it.
//!
//! A call is decided first and committed after, so that JavaScript can explain it in between.

use std::cell::RefCell;

use serde::Serialize;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use super::{Crossing, refused, to_json};
use crate::format::ToolKind;
use crate::http::Request;
use crate::matching::Arguments;
use crate::mocks::{CaseUse, Decision, Mocks, choose_answer, decide_call, decide_routed, route};
use crate::value::json::Node;

/// The answer differs from call to call, or is an error, so it must be asked for with `decide`.
const NO_KEY: i32 = -1;
const INBOX_BYTES: usize = 16 * 1024;

/// Memory that JavaScript writes arguments into, and working space to read them. Neither is ever freed.
struct Inbox {
    bytes: Vec<u8>,
    nodes: Vec<Node>,
}

thread_local! {
    static INBOX: RefCell<Inbox> = const { RefCell::new(Inbox { bytes: Vec::new(), nodes: Vec::new() }) };
}

/// The inbox's address and size.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn inbox() -> Vec<usize> {
    INBOX.with_borrow_mut(|inbox| {
        inbox.bytes.resize(INBOX_BYTES, 0);
        vec![inbox.bytes.as_mut_ptr().expose_provenance(), INBOX_BYTES]
    })
}

/// A tool that the sets, policies or definitions name.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct KnownTool<'a> {
    name: &'a str,
    kind: ToolKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<String>,
    /// Whether any set has it.
    mocked: bool,
    /// Whether the tool definitions have it.
    defined: bool,
}

/// A request's decision, with the arguments that it was made on.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct RoutedDecision<'a> {
    decision: Decision,
    raw_args: &'a str,
    /// Whether any tool's route fits.
    routed: bool,
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Engine {
    mocks: Mocks,
    /// The case that answered in the latest decision.
    pending: Option<CaseUse>,
}

impl Engine {
    pub(crate) fn of(mocks: Mocks) -> Self {
        Self { mocks, pending: None }
    }

    pub(crate) fn mocks(&self) -> &Mocks {
        &self.mocks
    }

    #[inline(always)]
    fn key(&mut self, tool: usize, utf8: &[u8], nodes: &mut Vec<Node>) -> Option<i32> {
        let Mocks { plan, progress } = &self.mocks;
        let arguments = Arguments::read(str::from_utf8(utf8).ok()?, nodes).ok()?;
        let answer = choose_answer(plan, progress, Some(plan.tools.get(tool)?), &arguments).ok()?;
        self.pending = answer.case_use();
        i32::try_from(answer.response_number()? * 2 + usize::from(arguments.malformed().is_some())).ok()
    }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Engine {
    /// In the order of their numbers.
    pub fn tools(&self) -> String {
        let tools = self.mocks.plan.tools.iter().map(|tool| KnownTool {
            name: &tool.name,
            kind: tool.kind(),
            request: tool.route.as_ref().map(ToString::to_string),
            mocked: !tool.sources.is_empty(),
            defined: tool.definition.is_some(),
        });
        to_json(&tools.collect::<Vec<_>>())
    }

    /// A number that is the same for the tool's calls that get the same decision. The arguments are in the inbox.
    pub fn key_for_inbox(&mut self, tool: usize, length: usize) -> i32 {
        INBOX
            .with_borrow_mut(|Inbox { bytes, nodes }| self.key(tool, bytes.get(..length)?, nodes))
            .unwrap_or(NO_KEY)
    }

    /// The same, for arguments too long for the inbox.
    pub fn key_for(&mut self, tool: usize, utf8: &[u8]) -> i32 {
        self.key(tool, utf8, &mut Vec::new()).unwrap_or(NO_KEY)
    }

    pub fn decide(&mut self, tool: &str, arguments: &str) -> Crossing {
        let (answer, decision) =
            decide_call(&self.mocks.plan, &self.mocks.progress, tool, arguments).map_err(refused)?;
        self.pending = answer.case_use();
        Ok(to_json(&decision))
    }

    pub fn decide_request(
        &mut self,
        method: &str,
        url: &str,
        headers: Vec<String>,
        body: String,
    ) -> Crossing {
        let Mocks { plan, progress } = &self.mocks;
        let routed = route(plan, progress, &request(method, url, &headers, body)).map_err(refused)?;
        let (answer, decision) = decide_routed(plan, progress, &routed).map_err(refused)?;
        self.pending = answer.case_use();
        Ok(to_json(&RoutedDecision {
            decision,
            raw_args: &routed.arguments.text,
            routed: routed.tool.is_some(),
        }))
    }

    /// Advances the counters and state for the latest key or decision.
    pub fn commit(&mut self) {
        self.pending.take().into_iter().for_each(|case_use| self.mocks.progress.count_use(&case_use));
    }

    pub fn explain(&self, tool: &str, arguments: &str, text_only: bool) -> Crossing {
        let explanation = self.mocks.explain(tool, arguments).map_err(refused)?;
        Ok(if text_only { explanation.text } else { to_json(&explanation) })
    }

    pub fn explain_request(&self, method: &str, url: &str, headers: Vec<String>, body: String) -> Crossing {
        Ok(to_json(&self.mocks.explain_request(&request(method, url, &headers, body)).map_err(refused)?))
    }

    pub fn usage(&self) -> String {
        to_json(&self.mocks.usage())
    }

    pub fn step(&mut self, name: Option<String>) -> Crossing<()> {
        self.mocks.step(name.as_deref()).map_err(refused)
    }

    pub fn reset(&mut self) {
        self.mocks.reset();
    }

    pub fn fork(&self) -> Self {
        Self::of(self.mocks.fork())
    }
}

/// `headers` holds names and values in turn.
fn request(method: &str, url: &str, headers: &[String], body: String) -> Request {
    let pairs = headers.as_chunks().0.iter();
    pairs.fold(Request::new(method, url).body(body), |request, [name, value]| request.header(name, value))
}
