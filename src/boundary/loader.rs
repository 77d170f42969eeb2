//! Takes in sets and options one by one, so that each set crosses as its own bytes.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use super::engine::Engine;
use super::linted::Linting;
use super::{Crossing, not_loaded, to_json};
use crate::lint::AgeLimit;
use crate::mocks::Setup;
use crate::read;

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
#[derive(Default)]
pub struct Loader {
    setup: Setup,
    age_limit: Option<AgeLimit>,
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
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

    pub fn limit_age(&mut self, days: u32, now_seconds: f64) {
        self.age_limit = Some(AgeLimit { now: now_seconds as i64, days });
    }

    pub fn load(self) -> Crossing<Engine> {
        self.setup.load().map(Engine::of).map_err(not_loaded)
    }

    pub fn load_as_fork(self, parent: &Engine) -> Crossing<Engine> {
        parent.mocks().fork_with(self.setup).map(Engine::of).map_err(not_loaded)
    }

    pub fn lint(self) -> Linting {
        Linting::of(crate::lint::analyse(self.setup, self.age_limit))
    }
}

/// `null` for JSON that is no scenario.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn read_scenario(bytes: &[u8]) -> Crossing {
    read::read_scenario(bytes).map(|parts| to_json(&parts)).map_err(not_loaded)
}

/// One line of JSON Lines of calls, with its arguments as they were written.
#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn read_call_line(line: &[u8]) -> Crossing {
    read::read_call_line(line).map(|call| to_json(&call)).map_err(not_loaded)
}
