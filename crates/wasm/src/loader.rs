//! Takes in sets and options one by one, so that each set crosses as its own bytes.

use std::sync::Arc;

use js_sys::Function;
use toolmock::error::Diagnostic;
use toolmock::json_schema::Schema;
use toolmock::mocks::{Draft, Mocks, Setup, TableInput};
use toolmock::read;
use toolmock_analysis::lint::{self, AgeLimit, bodies_to_validate};
use wasm_bindgen::prelude::*;

use crate::definitions::kept_apart;
use crate::engine::Engine;
use crate::{JsResult, from_js, to_js};

#[wasm_bindgen]
#[derive(Default)]
pub struct Loader {
    setup: Setup,
    age_limit: Option<AgeLimit>,
}

#[wasm_bindgen]
impl Loader {
    pub fn empty() -> Self {
        Self::default()
    }

    pub fn add_set(&mut self, bytes: Vec<u8>, step: Option<String>, is_users_text: bool) {
        self.setup.add_set(bytes, step, is_users_text);
    }

    pub fn add_step(&mut self, name: &str) {
        self.setup.add_step(name);
    }

    pub fn add_policy(&mut self, tool: Option<String>, json: String) {
        self.setup.add_policy(tool, json);
    }

    pub fn add_tools(&mut self, bytes: Vec<u8>, is_users_text: bool) {
        self.setup.add_tools(bytes, is_users_text);
    }

    /// `table` is JSON text. `rows` is a document of its own, so that large rows are not copied into that text.
    pub fn add_table(&mut self, name: String, table: String, rows: Option<Vec<u8>>, is_users_text: bool) {
        self.setup.add_table(TableInput { name, table, rows: rows.map(|rows| (rows, is_users_text)) });
    }

    pub fn set_now(&mut self, time: String) {
        self.setup.set_now(time);
    }

    pub fn count_cases_from(&mut self, first: usize) {
        self.setup.count_cases_from(first);
    }

    pub fn limit_age(&mut self, days: u32, now_seconds: f64) {
        self.age_limit = Some(AgeLimit { now: now_seconds as i64, days });
    }

    pub fn load(self) -> JsResult<Engine> {
        Ok(Engine::of(self.setup.load()?))
    }

    pub fn load_as_fork(self, parent: &Engine) -> JsResult<Engine> {
        Ok(Engine::of(parent.mocks.fork_with(self.setup)?))
    }

    /// Lints the sets with JavaScript's JSON Schema validator. `validator_for(schemaText, sharedSchemas)` returns a
    /// function, which is called with `(bodyText, isTemplate)` and returns a `SchemaMismatch` or undefined.
    pub fn lint(self, validator_for: &Function) -> JsResult<Linted> {
        let mut draft = lint::analyse(self.setup, self.age_limit);
        validate_bodies(&mut draft, validator_for)?;
        let (plan, diagnostics) = draft.finish();
        Ok(Linted { mocks: Mocks::new(Arc::new(plan)), diagnostics })
    }
}

fn validate_bodies(draft: &mut Draft, validator_for: &Function) -> JsResult<()> {
    let mut findings = Vec::new();
    for tool in &draft.plan.tools {
        let bodies = bodies_to_validate(tool);
        if bodies.is_empty() {
            continue;
        }
        let Some(schema) = tool.output_schema().and_then(Schema::exported) else { continue };
        let shared = kept_apart(tool.output_schema());
        let validate: Function =
            validator_for.call2(&JsValue::UNDEFINED, &schema.text().into(), &shared)?.into();
        for body in bodies {
            let answer =
                validate.call2(&JsValue::UNDEFINED, &body.json.as_str().into(), &body.is_template.into())?;
            if let Some(mismatch) = from_js("The validator's result", answer)? {
                findings.push((body.finding(&tool.name, &mismatch), body.listing));
            }
        }
    }
    for (finding, listing) in findings {
        draft.add_finding(Some(&listing), finding);
    }
    Ok(())
}

/// Lint's findings, and mocks that answer from whatever has no error.
#[wasm_bindgen]
pub struct Linted {
    mocks: Mocks,
    diagnostics: Vec<Diagnostic>,
}

#[wasm_bindgen]
impl Linted {
    pub fn diagnostics(&self) -> JsResult {
        to_js(&self.diagnostics)
    }

    pub fn into_engine(self) -> Engine {
        Engine::of(self.mocks)
    }
}

/// Returns undefined for JSON that is not a scenario.
#[wasm_bindgen]
pub fn read_scenario(bytes: &[u8]) -> JsResult {
    to_js(&read::read_scenario(bytes)?)
}

/// Reads one line of a JSON Lines file of calls. The arguments keep their spelling.
#[wasm_bindgen]
pub fn read_call_line(line: &[u8]) -> JsResult {
    to_js(&read::read_call_line(line)?)
}
