//! Loaded sets, together with the counters and state of one conversation.

mod coverage;
mod identity;
mod plan;
mod progress;
mod routing;
mod setup;
mod usage;
mod verdict;

use std::sync::Arc;

pub(crate) use identity::identity;
pub(crate) use plan::{Ingredients, Listing, Plan, Source, ToolPlan};
pub(crate) use progress::{Progress, Turn};
pub(crate) use routing::{Routed, route, url_of};
pub(crate) use setup::Draft;
pub use setup::{Policy, Setup};
#[cfg(feature = "schema")]
pub(crate) use usage::CaseUsage;
pub(crate) use verdict::{Verdict, judge, patterns_cost_too_much};

use crate::decision::Decision;
use crate::diagnostic::LoadError;
use crate::error::Error;
use crate::explain::{self, Explanation};
use crate::format::Fallback;
use crate::http::Request;
use crate::matching::Arguments;
use crate::wording::{quoted, suggestion};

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
    pub(crate) fn on(plan: Arc<Plan>) -> Self {
        Self { plan, progress: Progress::default() }
    }

    /// The answer that the call would get. Changes nothing.
    pub fn decide(&self, tool: &str, arguments: &str) -> Result<Decision, Error> {
        Ok(rule_on_call(&self.plan, &self.progress, tool, arguments)?.1)
    }

    /// Answers the call, and advances sequences, `times` and state.
    pub fn call(&mut self, tool: &str, arguments: &str) -> Result<Decision, Error> {
        let (verdict, decision) = rule_on_call(&self.plan, &self.progress, tool, arguments)?;
        verdict.turn().inspect(|turn| self.progress.take_turn(turn));
        Ok(decision)
    }

    /// The decision of [`decide`](Self::decide), and why.
    pub fn explain(&self, tool: &str, arguments: &str) -> Result<Explanation, Error> {
        explain::call(self, tool, &Arguments::read(arguments, &mut Vec::new())?)
    }

    /// Like [`decide`](Self::decide), for the tool whose `request` fits. Without one, the request is blocked.
    pub fn decide_request(&self, request: &Request) -> Result<Decision, Error> {
        Ok(rule_on_request(&self.plan, &self.progress, &route(&self.plan, &self.progress, request)?)?.1)
    }

    /// Like [`call`](Self::call), for the tool whose `request` fits.
    pub fn call_request(&mut self, request: &Request) -> Result<Decision, Error> {
        let routed = route(&self.plan, &self.progress, request)?;
        let (verdict, decision) = rule_on_request(&self.plan, &self.progress, &routed)?;
        verdict.turn().inspect(|turn| self.progress.take_turn(turn));
        Ok(decision)
    }

    /// Like [`explain`](Self::explain), for the tool whose `request` fits.
    pub fn explain_request(&self, request: &Request) -> Result<Explanation, Error> {
        explain::request(self, request)
    }

    /// Makes a step current, or none. Counters and state stay as they are.
    pub fn step(&mut self, name: Option<&str>) -> Result<(), Error> {
        let steps: Vec<&str> = self.plan.ingredients.steps.iter().map(String::as_str).collect();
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
        Self::on(Arc::clone(&self.plan))
    }

    /// A [`fork`](Self::fork) whose own sets are tried before all others, and whose policies replace these.
    pub fn fork_with(&self, overrides: Setup) -> Result<Self, LoadError> {
        let inherited = &self.plan.ingredients;
        overrides.draft(Ingredients { depth: inherited.depth + 1, ..inherited.clone() }).into_mocks()
    }
}

pub(crate) type Ruling<'p> = Result<(Verdict<'p>, Decision), Error>;

pub(crate) fn rule<'p>(
    plan: &'p Plan,
    progress: &Progress,
    tool: &str,
    arguments: &Arguments<'_>,
) -> Ruling<'p> {
    let verdict = judge(plan, progress, plan.tool(tool), arguments)?;
    Ok((verdict, verdict.decision(plan, tool, arguments)?))
}

pub(crate) fn rule_on_call<'p>(
    plan: &'p Plan,
    progress: &Progress,
    tool: &str,
    arguments: &str,
) -> Ruling<'p> {
    rule(plan, progress, tool, &Arguments::read(arguments, &mut Vec::new())?)
}

/// No policy applies to a request without a route: it is always blocked.
pub(crate) fn rule_on_request<'p>(plan: &'p Plan, progress: &Progress, routed: &Routed<'_>) -> Ruling<'p> {
    let mut nodes = Vec::new();
    let arguments = routed.arguments.read(&mut nodes)?;
    if routed.tool.is_some() {
        return rule(plan, progress, &routed.name, &arguments);
    }
    let blocked = Verdict::Policy(&Fallback::Block);
    Ok((blocked, blocked.decision(plan, &routed.name, &arguments)?))
}
