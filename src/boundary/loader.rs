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
pub struct Loader(Setup);

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Loader {
    pub fn empty() -> Self {
        Self::default()
    }

    pub fn add_set(&mut self, bytes: Vec<u8>, step: Option<String>, is_users_text: bool) {
        self.0.add_set(bytes, step, is_users_text);
    }

    pub fn add_step(&mut self, name: &str) {
        self.0.add_step(name);
    }

    pub fn add_policy(&mut self, tool: Option<String>, json: String) {
        self.0.add_policy(tool, json);
    }

    pub fn add_tools(&mut self, bytes: Vec<u8>, is_users_text: bool) {
        self.0.add_tools(bytes, is_users_text);
    }

    pub fn limit_age(&mut self, days: u32, now_seconds: f64) {
        self.0.limit_age(AgeLimit { now: now_seconds as i64, days });
    }

    pub fn load(self) -> Crossing<Engine> {
        self.0.load().map(Engine::of).map_err(not_loaded)
    }

    pub fn load_as_fork(self, parent: &Engine) -> Crossing<Engine> {
        parent.mocks().fork_with(self.0).map(Engine::of).map_err(not_loaded)
    }

    pub fn lint(self) -> Linting {
        Linting::of(self.0.analysed())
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
