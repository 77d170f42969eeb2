//! One `Mocks`, as JavaScript drives it.
//!
//! A call is decided first and committed after, so that JavaScript can explain it in between.

use std::cell::RefCell;

use js_sys::Function;
use serde::Serialize;
use toolmock::error::Error;
use toolmock::explain::{Explanation, explain_call, explain_request};
use toolmock::matching::Arguments;
use toolmock::mocks::{
    CaseUse, Computation, Decided, Decision, Effects, Mocks, choose_answer, decide_call, decide_routed, route,
};
use toolmock::value::json::Node;
use toolmock::value::mask::Mask;
use wasm_bindgen::prelude::*;

use crate::given::Given;
use crate::{JsResult, to_js, with_mask};

/// The answer differs from call to call, or is an error, so it must be asked for with `decide`.
const NO_KEY: i32 = -1;
const ARGUMENT_BUFFER_BYTES: usize = 16 * 1024;

/// Memory that JavaScript writes arguments into, and working space to read them. Neither is ever freed.
struct ArgumentBuffer {
    bytes: Vec<u8>,
    nodes: Vec<Node>,
}

thread_local! {
    static ARGUMENT_BUFFER: RefCell<ArgumentBuffer> =
        const { RefCell::new(ArgumentBuffer { bytes: Vec::new(), nodes: Vec::new() }) };
}

/// A part of the wasm's memory.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct MemoryRange {
    address: usize,
    size: usize,
}

/// The [`MemoryRange`] from which `key_for_buffer` reads.
#[wasm_bindgen]
pub fn argument_buffer() -> JsResult {
    let address = ARGUMENT_BUFFER.with_borrow_mut(|buffer| {
        buffer.bytes.resize(ARGUMENT_BUFFER_BYTES, 0);
        buffer.bytes.as_mut_ptr().expose_provenance()
    });
    to_js(&MemoryRange { address, size: ARGUMENT_BUFFER_BYTES })
}

type Explained = Result<Explanation, Error>;

fn with_masks(
    first: Option<Function>,
    second: Option<Function>,
    explain: &dyn Fn(Mask<'_>, Mask<'_>) -> Explained,
) -> Explained {
    with_mask(first, |first| with_mask(second, |second| explain(first, second)))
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

#[wasm_bindgen]
pub struct Engine {
    pub(crate) mocks: Mocks,
    /// The case that answered, when the latest decision was asked for by its key.
    pending_use: Option<CaseUse>,
    /// What the latest decision changes, when it was asked for in full.
    pending: Option<Effects>,
    /// Which of those two is the latest. The other is left as it is, which spares the quick way a drop.
    is_keyed: bool,
    /// The function that answers the call that was committed last.
    pub(crate) due_function: Option<Box<Computation>>,
    /// The functions that have not returned, each with the number that JavaScript gave it.
    pub(crate) running: Vec<(u32, Box<Computation>)>,
}

impl Engine {
    pub(crate) fn of(mocks: Mocks) -> Self {
        Self {
            mocks,
            pending_use: None,
            pending: None,
            is_keyed: false,
            due_function: None,
            running: Vec::new(),
        }
    }

    pub(crate) fn mocks(&self) -> &Mocks {
        &self.mocks
    }

    fn key(&mut self, tool_id: usize, utf8: &[u8], nodes: &mut Vec<Node>) -> Option<i32> {
        let Mocks { plan, progress, .. } = &self.mocks;
        let tool = plan.tools.get(tool_id)?;
        if tool.is_changeable {
            return None;
        }
        // `ok()` would copy each of these, as the wasm is compiled for size.
        let Ok(text) = str::from_utf8(utf8) else { return None };
        let Ok(arguments) = &Arguments::read(text, nodes) else { return None };
        let Ok(answer) = choose_answer(plan, progress, Some(tool), arguments) else { return None };
        self.pending_use = answer.case_use();
        self.is_keyed = true;
        i32::try_from(answer.response_number()? * 2 + usize::from(arguments.malformed().is_some())).ok()
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn tools(&self) -> JsResult {
        to_js(&self.mocks.plan.known_tools())
    }

    pub fn mcp_descriptions(&self) -> JsResult {
        to_js(&self.mocks.plan.mcp_descriptions(self.mocks.progress.step))
    }

    /// A number that is the same for the tool's calls that get the same decision.
    /// The arguments are the first `length` bytes of the argument buffer.
    pub fn key_for_buffer(&mut self, tool_id: usize, length: usize) -> i32 {
        ARGUMENT_BUFFER
            .with_borrow_mut(|ArgumentBuffer { bytes, nodes }| self.key(tool_id, bytes.get(..length)?, nodes))
            .unwrap_or(NO_KEY)
    }

    /// The same, for arguments too long for the buffer.
    pub fn key_for(&mut self, tool_id: usize, utf8: &[u8]) -> i32 {
        // About what compact JSON needs, so that the nodes are seldom moved.
        self.key(tool_id, utf8, &mut Vec::with_capacity(utf8.len() / 8)).unwrap_or(NO_KEY)
    }

    pub fn decide(&mut self, tool: &str, arguments: &str) -> JsResult {
        let Decided { decision, effects, .. } =
            decide_call(&self.mocks.plan, &self.mocks.progress, tool, arguments)?;
        (self.is_keyed, self.pending) = (false, Some(effects));
        to_js(&decision)
    }

    /// Takes a `TextRequest`, and gives a [`RoutedDecision`].
    pub fn decide_request(&mut self, request: &Given) -> JsResult {
        let Mocks { plan, progress, .. } = &self.mocks;
        let routed = route(plan, progress, &request.request())?;
        let Decided { decision, effects, .. } = decide_routed(plan, progress, &routed)?;
        (self.is_keyed, self.pending) = (false, Some(effects));
        to_js(&RoutedDecision { decision, raw_args: &routed.arguments.text, routed: routed.tool.is_some() })
    }

    /// Advances the counters and state, and makes the writes, for the latest key or decision.
    pub fn commit(&mut self) {
        if self.is_keyed {
            if let Some(case_use) = self.pending_use.take() {
                self.mocks.progress.count_use(&case_use);
            }
        } else if let Some(effects) = self.pending.take() {
            self.due_function = self.mocks.progress.make(effects);
        }
    }

    /// What `credentials` would hide is left out of the line to paste.
    pub fn explain(&self, tool: &str, arguments: &str, credentials: Option<Function>) -> JsResult {
        to_js(&with_masks(None, credentials, &|mask, secrets| {
            explain_call(&self.mocks, tool, arguments, mask, secrets)
        })?)
    }

    pub fn explain_request(&self, request: &Given, credentials: Option<Function>) -> JsResult {
        let request = request.request();
        to_js(&with_masks(None, credentials, &|mask, secrets| {
            explain_request(&self.mocks, &request, mask, secrets)
        })?)
    }

    pub fn explanation_text(
        &self,
        tool: &str,
        arguments: &str,
        mask: Option<Function>,
        credentials: Option<Function>,
    ) -> JsResult<String> {
        Ok(with_masks(mask, credentials, &|mask, secrets| {
            explain_call(&self.mocks, tool, arguments, mask, secrets)
        })?
        .text)
    }

    pub fn request_explanation_text(
        &self,
        request: &Given,
        mask: Option<Function>,
        credentials: Option<Function>,
    ) -> JsResult<String> {
        let request = request.request();
        Ok(with_masks(mask, credentials, &|mask, secrets| {
            explain_request(&self.mocks, &request, mask, secrets)
        })?
        .text)
    }

    pub fn step(&mut self, name: Option<String>) -> JsResult<()> {
        Ok(self.mocks.step(name.as_deref())?)
    }

    pub fn reset(&mut self) {
        self.mocks.reset();
        (self.pending_use, self.pending, self.due_function) = (None, None, None);
        self.running.iter_mut().for_each(|(_, computation)| computation.is_void = true);
    }

    pub fn fork(&self) -> Self {
        Self::of(self.mocks.fork())
    }
}
