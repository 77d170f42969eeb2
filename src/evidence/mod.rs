//! What a report needs to know of the sets: which cases answered, and which arguments they looked at.

mod coverage;
mod identity;

use serde::Serialize;

pub(crate) use identity::identity;

use crate::mocks::Mocks;

/// One case of one listing of a set.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct CaseUsage<'a> {
    tool: &'a str,
    set: &'a str,
    set_index: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<&'a str>,
    /// How many forks deep the set was added: 0 for the sets of `createMocks`.
    depth: usize,
    case: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'a str>,
    uses: u64,
}

impl Mocks {
    /// Every case of every step, tool by tool, in the order tried.
    pub(crate) fn usage(&self) -> Vec<CaseUsage<'_>> {
        let mut usage = Vec::new();
        for source in self.plan.tools.iter().flat_map(|tool| &tool.sources) {
            usage.extend(source.mock.cases.iter().map(|case| CaseUsage {
                tool: &source.mock.name,
                set: &source.listing.set.name,
                set_index: source.listing.index,
                step: self.plan.step_name(source.listing.step),
                depth: source.listing.depth,
                case: case.position,
                label: case.label.as_deref(),
                uses: self.progress.uses(source, case),
            }));
        }
        usage
    }
}
