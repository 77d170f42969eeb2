//! A recorded model, as JavaScript drives it. A request is a `ModelRequest`, and an answer a `ModelAnswer`.

use js_sys::Function;
use toolmock_analysis::recorded_model::{Recording, Varying};
use wasm_bindgen::prelude::*;

use crate::{JsResult, from_js, to_js};

#[wasm_bindgen]
pub struct ModelRecording(Recording);

/// Calls a function from a text to a list of texts. The function must catch its own errors.
fn texts_from(function: &Function, text: &str) -> Vec<String> {
    let returned = function.call1(&JsValue::UNDEFINED, &text.into());
    returned.ok().and_then(|texts| serde_wasm_bindgen::from_value(texts).ok()).unwrap_or_default()
}

fn varying(entry: JsValue) -> Varying {
    match entry.dyn_into::<Function>() {
        Ok(split) => Varying::Pattern(Box::new(move |text| {
            let mut end = 0;
            let ranges = texts_from(&split, text).into_iter().map(|part| {
                end += part.len();
                end - part.len()..end
            });
            ranges.skip(1).step_by(2).collect()
        })),
        Err(name) if name == "uuid" => Varying::Uuid,
        Err(_) => Varying::Date,
    }
}

#[wasm_bindgen]
impl ModelRecording {
    /// An entry of `vary` is "date", "uuid", or a function that splits a text into unmatched and matched parts in turn.
    #[wasm_bindgen(constructor)]
    pub fn new(text: Option<String>, vary: Vec<JsValue>) -> JsResult<Self> {
        Ok(Self(Recording::read(text.as_deref(), vary.into_iter().map(varying).collect())?))
    }

    pub fn turn_count(&self) -> usize {
        self.0.turn_count()
    }

    pub fn text(&self) -> String {
        self.0.text()
    }

    pub fn keep_only(&mut self, turns: &[u32]) {
        self.0.keep_only(turns);
    }

    /// Gives a `ModelLookup`.
    pub fn find(&self, request: JsValue, used: &[u32]) -> JsResult {
        to_js(&self.0.find(&from_js("The request", request)?, used)?)
    }

    pub fn explain(&self, request: JsValue, used: &[u32], find_secrets: &Function) -> JsResult<String> {
        Ok(self.0.explain(&from_js("The request", request)?, used, &|json| texts_from(find_secrets, json)))
    }

    /// Gives an `AddedTurn`.
    pub fn add(
        &mut self,
        request: JsValue,
        answer: JsValue,
        recorded_at: &str,
        find_secrets: &Function,
    ) -> JsResult {
        let request = from_js("The request", request)?;
        let answer = from_js("The answer", answer)?;
        to_js(&self.0.add(&request, &answer, recorded_at, &|json| texts_from(find_secrets, json))?)
    }
}
