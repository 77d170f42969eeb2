//! Loaded sets, together with the counters and state of one conversation.

mod answer;
mod decision;
mod plan;
mod progress;
mod routing;
mod setup;
mod shared_route;
mod template;
mod tools;

use std::sync::Arc;

pub(crate) use answer::{Answer, choose_answer, patterns_cost_too_much};
pub use decision::{Decision, Outcome, Reply};
pub(crate) use plan::{Listing, Plan, PlanInputs, Source, ToolPlan};
pub(crate) use progress::{CaseUse, Progress};
pub(crate) use routing::{Routed, route, url_of};
pub(crate) use setup::Draft;
pub use setup::{Policy, Setup};
#[cfg(feature = "schema")]
pub(crate) use tools::KnownTool;

use crate::error::{Error, LoadError};
use crate::format::Fallback;
use crate::http::Request;
use crate::matching::Arguments;
use crate::value::wording::{quoted, suggestion};

/// Answers tool calls. [`Setup::load`] makes one.
///
/// Arguments are JSON text, as a model sends it. Text that is no JSON object is not an error: the decision
/// says that it was malformed. The errors are arguments past a limit, and a request with no usable URL.
#[derive(Clone, Debug)]
pub struct Mocks {
    pub(crate) plan: Arc<Plan>,
    pub(crate) progress: Progress,
}

impl Mocks {
    pub(crate) fn new(plan: Arc<Plan>) -> Self {
        Self { plan, progress: Progress::default() }
    }

    /// The answer that the call would get. Changes nothing.
    pub fn decide(&self, tool: &str, arguments: &str) -> Result<Decision, Error> {
        Ok(decide_call(&self.plan, &self.progress, tool, arguments)?.1)
    }

    /// Answers the call, and advances sequences, `times` and state.
    pub fn call(&mut self, tool: &str, arguments: &str) -> Result<Decision, Error> {
        let (answer, decision) = decide_call(&self.plan, &self.progress, tool, arguments)?;
        answer.case_use().inspect(|case_use| self.progress.count_use(case_use));
        Ok(decision)
    }

    /// Like [`decide`](Self::decide), for the tool whose `request` fits. Without one, only a policy for its origin applies.
    pub fn decide_request(&self, request: &Request) -> Result<Decision, Error> {
        Ok(decide_routed(&self.plan, &self.progress, &route(&self.plan, &self.progress, request)?)?.1)
    }

    /// Like [`call`](Self::call), for the tool whose `request` fits.
    pub fn call_request(&mut self, request: &Request) -> Result<Decision, Error> {
        let routed = route(&self.plan, &self.progress, request)?;
        let (answer, decision) = decide_routed(&self.plan, &self.progress, &routed)?;
        answer.case_use().inspect(|case_use| self.progress.count_use(case_use));
        Ok(decision)
    }

    /// Makes a step current, or none. Counters and state stay as they are.
    pub fn step(&mut self, name: Option<&str>) -> Result<(), Error> {
        let steps: Vec<&str> = self.plan.inputs.steps.iter().map(String::as_str).collect();
        let find = |name: &str| {
            steps.iter().position(|step| *step == name).ok_or_else(|| {
                let help = if steps.is_empty() {
                    "No steps were given.".to_owned()
                } else {
                    suggestion(name, &steps)
                };
                Error {
                    code: "unknown-step",
                    message: format!("There is no step named {}. {help}", quoted(name)),
                }
            })
        };
        self.progress.step = name.map(find).transpose()?;
        Ok(())
    }

    /// Forgets the step, counters and state.
    pub fn reset(&mut self) {
        self.progress = Progress::default();
    }

    /// Fresh mocks on the same compiled sets, with no step, counters or state.
    #[must_use]
    pub fn fork(&self) -> Self {
        Self::new(Arc::clone(&self.plan))
    }

    /// A [`fork`](Self::fork) whose own sets are tried before all others, and whose policies replace these.
    pub fn fork_with(&self, overrides: Setup) -> Result<Self, LoadError> {
        let inherited = &self.plan.inputs;
        overrides.draft(PlanInputs { depth: inherited.depth + 1, ..inherited.clone() }).into_mocks()
    }
}

pub(crate) type Decided<'p> = Result<(Answer<'p>, Decision), Error>;

pub(crate) fn decide_arguments<'p>(
    plan: &'p Plan,
    progress: &Progress,
    tool: &str,
    arguments: &Arguments<'_>,
) -> Decided<'p> {
    let answer = choose_answer(plan, progress, plan.tool(tool), arguments)?;
    Ok((answer, answer.decision(plan, tool, arguments)?))
}

pub(crate) fn decide_call<'p>(
    plan: &'p Plan,
    progress: &Progress,
    tool: &str,
    arguments: &str,
) -> Decided<'p> {
    decide_arguments(plan, progress, tool, &Arguments::read(arguments, &mut Vec::new())?)
}

/// A request without a route is blocked, unless its origin has a policy.
pub(crate) fn decide_routed<'p>(plan: &'p Plan, progress: &Progress, routed: &Routed<'p>) -> Decided<'p> {
    let mut nodes = Vec::new();
    let arguments = routed.arguments.read(&mut nodes)?;
    if routed.tool.is_some() {
        return decide_arguments(plan, progress, &routed.name, &arguments);
    }
    let answer = Answer::Policy(routed.origin_policy.unwrap_or(&Fallback::Block));
    Ok((answer, answer.decision(plan, &routed.name, &arguments)?))
}
