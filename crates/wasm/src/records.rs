//! Records, functions and stubs, as JavaScript drives them.
//!
//! In the methods here, `run` is the number of a response function that is running. That function's writes are staged
//! until it returns. Without a `run`, the test itself is reading or writing, and writes take effect at once.

use serde::Serialize;
use toolmock::error::Error;
use toolmock::mocks::{Computation, Finished, Records, Staged};
use toolmock::read;
use toolmock::value::json::{Json, Tree, Value};
use toolmock_analysis::lint::stub_warnings;
use wasm_bindgen::prelude::*;

use crate::engine::Engine;
use crate::{JsResult, to_js};

/// A function that is to be run.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct FunctionRun {
    /// The number that replaced the function when its set was turned into JSON.
    function: u32,
    /// The row of its case's `find`, as JSON text.
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<String>,
}

/// The tool that a stub was added to.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct AddedStub<'a> {
    tool: toolmock::mocks::KnownTool<'a>,
    warnings: Vec<String>,
}

fn ended() -> Error {
    Error::bad_value("The function has returned, so its records can no longer be used.".to_owned())
}

impl Engine {
    fn position_of(&self, run: u32) -> Result<usize, Error> {
        self.running.iter().position(|(number, _)| *number == run).ok_or_else(ended)
    }

    fn records_for(&mut self, run: Option<u32>) -> Result<(&mut Records, Option<&mut Staged>), Error> {
        let position = run.map(|run| self.position_of(run)).transpose()?;
        let staged = position.and_then(|at| self.running.get_mut(at)).map(|(_, running)| &mut running.staged);
        Ok((&mut self.mocks.progress.records, staged))
    }

    fn take(&mut self, run: u32) -> Result<Box<Computation>, Error> {
        Ok(self.running.swap_remove(self.position_of(run)?).1)
    }
}

fn key_from(json: &str) -> Json {
    Json::parse(json).unwrap_or_else(|_| Value::NULL.into())
}

#[wasm_bindgen]
impl Engine {
    /// Keys and rows are JSON text in all of these methods.
    pub fn record(&mut self, run: Option<u32>, table: &str, key: &str) -> JsResult<Option<String>> {
        let (records, staged) = self.records_for(run)?;
        Ok(records.get(table, key_from(key).root(), staged)?)
    }

    /// A JSON list of the rows.
    pub fn records(&mut self, run: Option<u32>, table: &str, filter: Option<String>) -> JsResult<String> {
        let (records, staged) = self.records_for(run)?;
        Ok(["[", &records.list(table, filter.as_deref(), staged)?.join(","), "]"].concat())
    }

    pub fn record_keys(&mut self, run: Option<u32>, table: &str) -> JsResult<Vec<String>> {
        let (records, staged) = self.records_for(run)?;
        Ok(records.keys(table, staged)?)
    }

    /// Stores `row`, or deletes the row with this key if `row` is absent. Returns whether the key had a row.
    pub fn store_record(
        &mut self,
        run: Option<u32>,
        table: &str,
        key: &str,
        row: Option<String>,
    ) -> JsResult<bool> {
        let (records, staged) = self.records_for(run)?;
        Ok(records.store(table, key_from(key).root(), row.as_deref(), staged)?)
    }

    pub fn changes(&self) -> JsResult {
        to_js(&self.mocks.changes())
    }

    /// How many calls have written to the records.
    pub fn writing_calls(&self) -> f64 {
        self.mocks.progress.records.writing_calls as f64
    }

    /// What the nth of those calls changed.
    pub fn changes_by(&self, call: f64) -> JsResult {
        to_js(&self.mocks.progress.records.changes_by(call as i64))
    }

    /// The state values, as the text of a JSON object.
    pub fn state(&self) -> String {
        let values =
            self.mocks.progress.state.iter().map(|(name, value)| (name.clone(), value.root().into()));
        Tree::Object(values.collect()).compact()
    }

    /// Takes over the function of the latest call that was committed, under the number `run`.
    pub fn start_function(&mut self, run: u32) {
        self.running.extend(self.due_function.take().map(|computation| (run, computation)));
    }

    /// The [`FunctionRun`] that is due under this number.
    pub fn function_run(&self, run: u32) -> JsResult {
        let (_, running) = self.running.get(self.position_of(run)?).ok_or_else(ended)?;
        let record = running.record.as_ref().map(|row| row.value().compact());
        to_js(&FunctionRun { function: running.function, record })
    }

    /// `returned` is a response as JSON text. Gives the decision, or undefined if a function must run again.
    pub fn finish_function(&mut self, run: u32, returned: &str) -> JsResult {
        let computation = self.take(run)?;
        match self.mocks.finish(&computation, &read::read_final_response(returned.as_bytes())?)? {
            Finished::Done(decision) => to_js(&decision),
            Finished::Again(next) => {
                self.running.push((run, next));
                Ok(JsValue::UNDEFINED)
            }
        }
    }

    pub fn abandon_function(&mut self, run: u32) {
        _ = self.take(run);
    }

    /// Gives an [`AddedStub`].
    pub fn add_stub(&mut self, tool: &str, case: &str, allows_functions: bool, place: &str) -> JsResult {
        let name = self.mocks.add_stub(tool, read::read_stub(case.as_bytes(), allows_functions)?, place)?;
        let known = self.mocks.plan.known_tool(&name);
        to_js(&known.map(|tool| AddedStub { tool, warnings: stub_warnings(&self.mocks, &name) }))
    }

    /// A fork for one run of a fault sweep. If `tool` is given, its `nth` call gets `response`, which is JSON text.
    pub fn fork_for_sweep(&self, tool: Option<String>, nth: u32, response: &str) -> JsResult<Self> {
        let fault = match tool {
            Some(tool) => Some((tool, nth.into(), read::read_final_response(response.as_bytes())?)),
            None => None,
        };
        Ok(Self::of(self.mocks.fork_for_sweep(fault)))
    }
}
