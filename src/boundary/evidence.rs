//! What evidence reports and selection scores ask of the matching rules.

#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use super::engine::Engine;
use super::{Crossing, not_loaded, refused, to_json};
use crate::matching::Arguments;
use crate::read::{self, Expectation};
use crate::value::json::{Json, Value};

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub struct Expectations(Vec<Expectation>);

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Expectations {
    pub fn read(bytes: &[u8]) -> Crossing<Self> {
        read::read_expectations(bytes).map(Self).map_err(not_loaded)
    }

    pub fn tools(&self) -> String {
        to_json(&self.0.iter().map(|expectation| expectation.tool.clone()).collect::<Vec<_>>())
    }

    /// For each expectation, how many of its demands the arguments break. Then 1 if they are malformed, else 0.
    pub fn misfits(&self, arguments: &str) -> Crossing<Vec<u8>> {
        let mut nodes = Vec::new();
        let arguments = Arguments::read(arguments, &mut nodes).map_err(refused)?;
        let mut counts = Vec::new();
        for expectation in &self.0 {
            counts.push(expectation.misfits(&arguments).map_err(refused)?);
        }
        counts.push(arguments.malformed().is_some().into());
        Ok(counts)
    }

    pub fn failed_checks(&self, index: usize, arguments: &str) -> Crossing {
        let mut nodes = Vec::new();
        let arguments = Arguments::read(arguments, &mut nodes).map_err(refused)?;
        Ok(to_json(&self.0.get(index).map(|it| it.failed_checks(&arguments)).unwrap_or_default()))
    }
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
pub fn read_trials(bytes: &[u8]) -> Crossing {
    read::read_trials(bytes).map(|trials| to_json(&trials)).map_err(not_loaded)
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Engine {
    /// The checked and the unchecked paths of `sent`. See `Mocks::coverage`.
    pub fn coverage(&self, tool: &str, sent: &str, fallbacks: &str) -> String {
        let (sent, fallbacks) = (Json::parse(sent), Json::parse(fallbacks));
        let [sent, fallbacks] =
            [&sent, &fallbacks].map(|it| it.as_ref().map_or(Value::EMPTY_OBJECT, Json::root));
        to_json(&self.mocks().coverage(tool, sent, fallbacks).as_slice())
    }

    /// For each case of `usage`, a fingerprint and then its conditions in words.
    pub fn case_identities(&self) -> String {
        let sources = self.mocks().plan.tools.iter().flat_map(|tool| &tool.sources);
        let mut texts = Vec::new();
        for case in sources.flat_map(|source| &source.mock.cases) {
            texts.extend(crate::evidence::identity(case));
        }
        to_json(&texts)
    }
}
