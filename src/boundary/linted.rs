//! A lint under way. JavaScript adds what its JSON Schema validator finds, and the core places it.

use std::sync::Arc;

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use super::engine::Engine;
use super::to_json;
use crate::error::Diagnostic;
use crate::lint::{Body, bodies_to_validate};
use crate::mocks::{Draft, Mocks};

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Linting {
    draft: Draft,
    bodies: Vec<Body>,
}

impl Linting {
    pub(super) fn of(draft: Draft) -> Self {
        Self { bodies: bodies_to_validate(&draft.plan), draft }
    }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Linting {
    pub fn bodies(&self) -> String {
        to_json(&self.bodies)
    }

    pub fn output_schema(&self, tool: &str) -> Option<String> {
        Some(
            self.draft.plan.tool(tool)?.definition.as_ref()?.output.as_ref()?.standalone()?.text().to_owned(),
        )
    }

    /// `body` is an index into `bodies`.
    pub fn add_misfit(&mut self, body: usize, pointer: &str, cause: &str, others: usize) {
        if let Some(body) = self.bodies.get(body) {
            self.draft.add_finding(Some(&body.listing), body.misfit(pointer, cause, others));
        }
    }

    pub fn finish(self) -> Linted {
        let (plan, diagnostics) = self.draft.finish();
        Linted { mocks: Mocks::new(Arc::new(plan)), diagnostics }
    }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Linted {
    mocks: Mocks,
    diagnostics: Vec<Diagnostic>,
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Linted {
    pub fn diagnostics(&self) -> String {
        to_json(&self.diagnostics)
    }

    pub fn into_engine(self) -> Engine {
        Engine::of(self.mocks)
    }
}
