//! What a report needs to know of the sets: which cases answered, and which arguments they looked at.

mod coverage;
mod identity;

use serde::Serialize;

#[cfg(feature = "schema")]
pub(crate) use coverage::Coverage;
pub(crate) use coverage::FallbackUsed;
pub(crate) use identity::needs;

use crate::format::MockCase;
use crate::mocks::{Mocks, Source};
use crate::value::mask::Mask;
use crate::value::wording::shown;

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
    /// Where the case was written, if it is a stub.
    #[serde(skip_serializing_if = "Option::is_none")]
    stub: Option<&'a str>,
    uses: u64,
}

/// A case, with what tells it from others in a report.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct DescribedCase<'a> {
    usage: CaseUsage<'a>,
    /// The same for cases that need and answer the same.
    id: String,
    /// Tells apart cases that differ in what `id` leaves out, such as `matchCase`, `times` or headers.
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<String>,
    /// What it needs, in words.
    when: String,
}

impl Mocks {
    pub(crate) fn usage(&self) -> Vec<CaseUsage<'_>> {
        self.cases().map(|(source, case)| self.usage_of(source, case)).collect()
    }

    pub(crate) fn described_cases(&self, mask: Mask<'_>) -> Vec<DescribedCase<'_>> {
        let described = self.cases().map(|(source, case)| DescribedCase {
            usage: self.usage_of(source, case),
            id: identity::fingerprint(case).to_string(),
            variant: identity::variant(case).map(|hash| hash.to_string()),
            when: shown(&identity::needs(case, mask)),
        });
        described.collect()
    }

    /// Every case of every step, tool by tool, in the order tried.
    fn cases(&self) -> impl Iterator<Item = (&Source, &MockCase)> {
        let sources = self.plan.tools.iter().flat_map(|tool| &tool.sources);
        sources.flat_map(|source| source.mock.cases.iter().map(move |case| (source, case)))
    }

    fn usage_of<'a>(&'a self, source: &'a Source, case: &'a MockCase) -> CaseUsage<'a> {
        CaseUsage {
            tool: &source.mock.name,
            set: &source.listing.set.name,
            set_index: source.listing.index,
            step: self.plan.step_name(source.listing.step),
            depth: source.listing.depth,
            case: case.position,
            label: case.label.as_deref(),
            stub: source.listing.stub.as_deref(),
            uses: self.progress.uses(source, case),
        }
    }
}
