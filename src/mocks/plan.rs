//! Loaded sets and policies, arranged by tool. A plan never changes, so forks share it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::definitions::Definition;
use crate::error::{Diagnostic, Severity};
use crate::format::{Fallback, MockSet, MockTool, Route, ToolKind};
use crate::json_schema::Schema;
use crate::matching::Index;
use crate::value::json::pointer_to;
use crate::value::url::Url;
use crate::value::wording::quoted;

/// A set at one place in one list. The same set listed twice counts its uses twice.
#[derive(Clone, Debug)]
pub(crate) struct Listing {
    pub set: Arc<MockSet>,
    /// For each of the set's tools, the index of its cases.
    case_indexes: Arc<[Arc<Index>]>,
    /// The position of its step among the plan's steps.
    pub step: Option<usize>,
    /// Its position in the list that the set came in.
    pub index: usize,
    /// How many forks deep it was added. Deeper ones are tried first.
    pub depth: usize,
}

/// Everything that a plan is made from.
#[derive(Clone, Debug, Default)]
pub(crate) struct PlanInputs {
    /// Earliest stated first, so a conflict is blamed on the newcomer.
    pub listings: Vec<Listing>,
    pub definitions: Vec<Arc<Definition>>,
    pub steps: Vec<String>,
    pub policy: Option<Arc<Fallback>>,
    /// By tool or origin. A later entry replaces an earlier one.
    pub policies: Vec<(String, Arc<Fallback>)>,
    pub depth: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub inputs: PlanInputs,
    pub tools: Vec<ToolPlan>,
    by_name: FxHashMap<String, usize>,
    /// The policies whose key is an origin, such as `https://api.example`, and no tool's name.
    by_origin: FxHashMap<String, Arc<Fallback>>,
}

#[derive(Debug, Default)]
pub(crate) struct ToolPlan {
    pub name: String,
    kind: Option<ToolKind>,
    pub route: Option<Route>,
    pub definition: Option<Arc<Definition>>,
    policy: Option<Arc<Fallback>>,
    /// In the order that they are tried.
    pub sources: Vec<Source>,
}

/// One listing's answers for one tool.
#[derive(Debug)]
pub(crate) struct Source {
    /// Unique in the plan.
    pub id: usize,
    pub listing: Listing,
    pub mock: Arc<MockTool>,
    pub case_index: Arc<Index>,
    /// How many responses the tool's earlier sources hold.
    pub responses_before: usize,
}

/// A field of a tool that is at odds with what was stated before, and how.
type Conflict = (&'static str, String);

impl Plan {
    /// Reports each conflict with the listing that brought it.
    pub fn new(inputs: PlanInputs, report: &mut dyn FnMut(&Listing, Diagnostic)) -> Self {
        let mut plan = Self::default();
        for definition in &inputs.definitions {
            if let Some(tool) = plan.entry(&definition.name) {
                (tool.kind, tool.route) = (definition.kind, definition.route.clone());
                tool.definition = Some(Arc::clone(definition));
            }
        }
        for listing in &inputs.listings {
            for mock in &listing.set.tools {
                let stated = plan
                    .entry(&mock.name)
                    .map(|tool| tool.take_kind_and_route(mock.kind, mock.request.as_ref()));
                if let Some(Err((field, message))) = stated {
                    let pointer = pointer_to(&["tools", &mock.name, field]);
                    let help =
                        "A tool has one kind and one request in all sets and definitions. State them once.";
                    report(listing, Diagnostic::new(Severity::Error, "bad-value", &pointer, message, help));
                }
            }
        }
        let mut id = 0;
        for listing in inputs.listings_in_order_tried() {
            for (mock, case_index) in listing.set.tools.iter().zip(&*listing.case_indexes) {
                if let Some(tool) = plan.entry(&mock.name) {
                    tool.add_source(id, listing, mock, case_index);
                }
                id += 1;
            }
        }
        for (name, policy) in &inputs.policies {
            let url = Url::parse(name).filter(|url| url.path == "/" && plan.tool(name).is_none());
            match url.and_then(|url| url.origin) {
                Some(origin) => _ = plan.by_origin.insert(origin, Arc::clone(policy)),
                None => plan.entry(name).into_iter().for_each(|tool| tool.policy = Some(Arc::clone(policy))),
            }
        }
        Self { inputs, ..plan }
    }

    fn entry(&mut self, name: &str) -> Option<&mut ToolPlan> {
        let number = *self.by_name.entry(name.to_owned()).or_insert(self.tools.len());
        if number == self.tools.len() {
            self.tools.push(ToolPlan { name: name.to_owned(), ..ToolPlan::default() });
        }
        self.tools.get_mut(number)
    }

    pub fn tool(&self, name: &str) -> Option<&ToolPlan> {
        self.tools.get(*self.by_name.get(name)?)
    }

    pub fn policy_for<'p>(&'p self, tool: Option<&'p ToolPlan>) -> &'p Fallback {
        let stated = tool.and_then(|tool| self.stated_policy(tool));
        stated.or(self.inputs.policy.as_deref()).unwrap_or(&Fallback::Block)
    }

    /// The tool's own policy, or else that of its route's origin.
    pub fn stated_policy<'p>(&'p self, tool: &'p ToolPlan) -> Option<&'p Fallback> {
        tool.policy.as_deref().or_else(|| self.origin_policy(tool.route.as_ref()?.origin.as_deref()?))
    }

    pub fn origin_policy(&self, origin: &str) -> Option<&Fallback> {
        self.by_origin.get(origin).map(Arc::as_ref)
    }

    /// The origin that has a policy, if just one does. A request that is only a path is taken to be for it.
    pub fn only_origin(&self) -> Option<&str> {
        self.by_origin.keys().next().filter(|_| self.by_origin.len() == 1).map(String::as_str)
    }

    pub fn step_name(&self, step: Option<usize>) -> Option<&str> {
        self.inputs.steps.get(step?).map(String::as_str)
    }
}

impl PlanInputs {
    /// A fork's own sets, then those of steps, then the conversation's.
    pub fn listings_in_order_tried(&self) -> impl Iterator<Item = &Listing> {
        let by_fork = self.listings.chunk_by(|a, b| a.depth == b.depth).rev();
        by_fork
            .flat_map(|own| [(own, true), (own, false)])
            .flat_map(|(own, in_step)| own.iter().filter(move |listing| listing.step.is_some() == in_step))
    }
}

impl Listing {
    pub fn new(set: MockSet, step: Option<usize>, index: usize, depth: usize) -> Self {
        let case_indexes = set.tools.iter().map(|tool| Arc::new(Index::of(&tool.cases))).collect();
        Self { set: Arc::new(set), case_indexes, step, index, depth }
    }

    #[inline(always)]
    pub fn is_tried_in(&self, step: Option<usize>) -> bool {
        self.step.is_none() || self.step == step
    }
}

impl ToolPlan {
    pub fn kind(&self) -> ToolKind {
        self.kind.unwrap_or_default()
    }

    pub fn stated_kind(&self) -> Option<ToolKind> {
        self.kind
    }

    pub fn has_own_policy(&self) -> bool {
        self.policy.is_some()
    }

    pub fn input_schema(&self) -> Option<&Schema> {
        self.definition.as_ref()?.input.as_ref()
    }

    pub fn output_schema(&self) -> Option<&Schema> {
        self.definition.as_ref()?.output.as_ref()
    }

    /// Takes what a set says of the tool. A request implies the http kind.
    fn take_kind_and_route(&mut self, kind: Option<ToolKind>, route: Option<&Route>) -> Result<(), Conflict> {
        let name = quoted(&self.name);
        if let Some(kind) = kind {
            let known = *self.kind.get_or_insert(kind);
            if known != kind {
                return Err((
                    "kind",
                    format!("{name} is of kind {} here but {} elsewhere", kind.name(), known.name()),
                ));
            }
        }
        let Some(route) = route else {
            return Ok(());
        };
        let kind = *self.kind.get_or_insert(ToolKind::Http);
        if kind != ToolKind::Http {
            return Err((
                "request",
                format!("{name} is of kind {}, and only http takes a request", kind.name()),
            ));
        }
        let known = self.route.get_or_insert_with(|| route.clone());
        if known != route {
            let (route, known) = (quoted(&route.to_string()), quoted(&known.to_string()));
            return Err(("request", format!("the request of {name} is {route} here but {known} elsewhere")));
        }
        Ok(())
    }

    fn add_source(&mut self, id: usize, listing: &Listing, mock: &Arc<MockTool>, case_index: &Arc<Index>) {
        // Each source also keeps a place for its `otherwise`.
        let responses_before =
            self.sources.last().map_or(0, |last| last.responses_before + last.mock.response_count + 1);
        self.sources.push(Source {
            id,
            listing: listing.clone(),
            mock: Arc::clone(mock),
            case_index: Arc::clone(case_index),
            responses_before,
        });
    }
}
