//! Loaded sets and policies, arranged by tool. Forks share a plan, and copy it only to add a stub.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use rustc_hash::FxHashMap;

use super::records::Table;
use super::set_order::{Listing, in_order_tried};
use crate::definitions::Definition;
use crate::error::{Diagnostic, Severity};
use crate::format::{Fallback, MockCase, MockTool, Route, ToolKind};
use crate::json_schema::Schema;
use crate::matching::Index;
use crate::value::json::pointer_to;
use crate::value::url::split_address;
use crate::value::wording::{quoted, shown};

/// Everything that a plan is made from.
#[derive(Clone, Debug, Default)]
pub struct PlanInputs {
    /// In the order that they were added, so that a conflict is blamed on the later set.
    pub listings: Vec<Listing>,
    pub definitions: Vec<Arc<Definition>>,
    pub steps: Vec<String>,
    pub policy: Option<Arc<Fallback>>,
    /// Policies by tool name or origin. A later entry replaces an earlier one.
    pub policies: Vec<(String, Arc<Fallback>)>,
    pub depth: usize,
    pub stub_count: usize,
    /// The tables as they were loaded.
    pub tables: Vec<Table>,
    /// Where `$now` starts, in seconds since 1970.
    pub now: Option<i64>,
    /// In a fault sweep, "live" is "block".
    pub blocks_live: bool,
    pub fault: Option<Arc<InjectedFault>>,
}

/// What a fault sweep gives the nth call to a tool, counted from 1.
#[derive(Debug)]
pub struct InjectedFault {
    pub tool: String,
    pub nth: u64,
    pub policy: Fallback,
    /// The tool's calls so far. Forks share the count and a reset keeps it, so only one call of a run gets the fault.
    pub calls: AtomicU64,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub inputs: PlanInputs,
    pub tools: Vec<ToolPlan>,
    by_name: FxHashMap<String, usize>,
    /// The policies whose key is an origin, such as `https://api.example`, and no tool's name.
    by_origin: FxHashMap<String, Arc<Fallback>>,
    source_count: usize,
}

#[derive(Clone, Debug, Default)]
pub struct ToolPlan {
    pub name: String,
    kind: Option<ToolKind>,
    pub route: Option<Route>,
    pub definition: Option<Arc<Definition>>,
    policy: Option<Arc<Fallback>>,
    /// The sets and stubs that have this tool, in the order that they are tried.
    pub sources: Vec<Source>,
    /// How many responses the sources hold, counting one for each source's `otherwise`.
    response_count: usize,
    /// Whether the tool's answers depend on records or on a sweep's fault. JavaScript cannot cache its decisions
    /// then.
    pub is_changeable: bool,
}

/// One listing's answers for one tool.
#[derive(Clone, Debug)]
pub struct Source {
    /// Unique in the plan.
    pub id: usize,
    pub listing: Listing,
    pub mock: Arc<MockTool>,
    pub case_index: Arc<Index>,
    /// How many responses the tool had when this was added.
    pub responses_before: usize,
}

/// Identifies an answer within a plan: the id of its source, and its case's position, or `None` for the `otherwise`.
/// A policy has no place.
pub(super) type Place = Option<(usize, Option<usize>)>;

/// A field of a tool that is at odds with what was stated before, and how.
type Conflict = (&'static str, String);

impl Plan {
    /// Reports each conflict with the listing that brought it.
    pub fn new(mut inputs: PlanInputs, report: &mut dyn FnMut(&Listing, Diagnostic)) -> Self {
        let mut plan = Self::default();
        let policies = inputs.policies.iter_mut().map(|(_, policy)| policy).chain(&mut inputs.policy);
        for policy in policies.filter(|policy| inputs.blocks_live && matches!(***policy, Fallback::Live)) {
            *policy = Arc::new(Fallback::Block);
        }
        for definition in &inputs.definitions {
            if let Some(tool) = plan.entry(&definition.name) {
                tool.kind = definition.kind;
                tool.route = definition.route.clone();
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
            let address = split_address(name).filter(|(_, path)| *path == "/" && plan.tool(name).is_none());
            match address.and_then(|(origin, _)| origin) {
                Some(origin) => _ = plan.by_origin.insert(origin, Arc::clone(policy)),
                None => {
                    if let Some(tool) = plan.entry(name) {
                        tool.policy = Some(Arc::clone(policy));
                    }
                }
            }
        }
        if let Some(fault) = &inputs.fault
            && let Some(tool) = plan.position_of(&fault.tool).and_then(|at| plan.tools.get_mut(at))
        {
            tool.is_changeable = true;
        }
        Self { inputs, source_count: id, ..plan }
    }

    /// Inserts a stub at the place that `set_order.rs` gives it: before all of the tool's sources, except that
    /// outside a fork the sets of steps stay first.
    pub fn add_stub(&mut self, listing: Listing) {
        let id = self.source_count;
        for (mock, case_index) in listing.set.tools.iter().zip(&*listing.case_indexes) {
            let awaits_fault = self.inputs.fault.as_ref().is_some_and(|fault| fault.tool == mock.name);
            let Some(tool) = self.entry(&mock.name) else { continue };
            tool.is_changeable |= awaits_fault;
            // Only a new tool is given a route, so it cannot be at odds with another.
            _ = tool.take_kind_and_route(None, mock.request.as_ref());
            tool.add_source(id, &listing, mock, case_index);
            let comes_first = |other: &&Source| listing.depth == 0 && other.listing.step.is_some();
            let place = tool.sources.iter().take_while(comes_first).count();
            if let Some(added) = tool.sources.pop() {
                tool.sources.insert(place, added);
            }
        }
        self.source_count += 1;
        self.inputs.stub_count += 1;
        self.inputs.listings.push(listing);
    }

    fn entry(&mut self, name: &str) -> Option<&mut ToolPlan> {
        let number = *self.by_name.entry(name.to_owned()).or_insert(self.tools.len());
        if number == self.tools.len() {
            self.tools.push(ToolPlan { name: name.to_owned(), ..ToolPlan::default() });
        }
        self.tools.get_mut(number)
    }

    pub fn position_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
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

    pub(super) fn origin_policies(&self) -> impl Iterator<Item = (&str, &Fallback)> {
        self.by_origin.iter().map(|(origin, policy)| (origin.as_str(), policy.as_ref()))
    }

    pub fn step_name(&self, step: Option<usize>) -> Option<&str> {
        self.inputs.steps.get(step?).map(String::as_str)
    }
}

impl PlanInputs {
    pub fn listings_in_order_tried(&self) -> impl Iterator<Item = &Listing> {
        in_order_tried(&self.listings).into_iter()
    }
}

impl Source {
    /// Names one of the source's cases for a message.
    pub fn name_of(&self, case: &MockCase) -> String {
        let label = case.label.as_deref().map(|label| format!(" ({})", quoted(label))).unwrap_or_default();
        match &self.listing.stub {
            Some(place) => format!("the stub{label} at {}", shown(place)),
            None => format!(
                "case {}{label} of set {}",
                self.listing.case_number(case),
                quoted(&self.listing.set.name)
            ),
        }
    }
}

impl ToolPlan {
    /// The tool's `request`, and then the same route at the other servers that its definition names.
    pub(crate) fn routes(&self) -> impl Iterator<Item = &Route> {
        self.route.iter().chain(self.definition.iter().flat_map(|definition| &definition.other_routes))
    }

    /// Whether a set has a case or an `otherwise` for the tool, in any step.
    pub(super) fn has_answers(&self) -> bool {
        self.sources.iter().any(|source| !source.mock.cases.is_empty() || source.mock.otherwise.is_some())
    }

    pub fn kind(&self) -> ToolKind {
        self.kind.unwrap_or_default()
    }

    pub fn stated_kind(&self) -> Option<ToolKind> {
        self.kind
    }

    pub fn own_policy(&self) -> Option<&Fallback> {
        self.policy.as_deref()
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

    /// Adopts the kind and route that a set states for the tool, unless they conflict with what is known. A route
    /// implies the kind `http`.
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
        // A definition escapes a literal `:name` segment, which a stored set may have without the escape.
        let escaped = || Route::parse(&Route::escape_colons(&route.to_string(), |_| false));
        if known != route && !escaped().is_ok_and(|escaped| *known == escaped) {
            let route = quoted(&route.to_string());
            let known = quoted(&known.to_string());
            return Err(("request", format!("the request of {name} is {route} here but {known} elsewhere")));
        }
        Ok(())
    }

    fn add_source(&mut self, id: usize, listing: &Listing, mock: &Arc<MockTool>, case_index: &Arc<Index>) {
        let responses_before = self.response_count;
        self.response_count += mock.response_count + 1;
        self.is_changeable |= mock.uses_records;
        self.sources.push(Source {
            id,
            listing: listing.clone(),
            mock: Arc::clone(mock),
            case_index: Arc::clone(case_index),
            responses_before,
        });
    }
}
