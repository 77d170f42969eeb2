//! Turns an HTTP request into a call of one tool.

use std::cmp::Ordering;

use super::answer::{Answer, choose_answer};
use super::plan::{Plan, ToolPlan};
use super::progress::Progress;
use super::shared_route::{self, Meant};
use crate::error::Error;
use crate::format::{Fallback, Route};
use crate::http::{Request, RequestArguments, RequestParts};
use crate::matching::{raw_pattern_holds, raw_structure_holds};
use crate::value::url::{Field, Url, form_fields};
use crate::value::wording::{quoted, shown};

pub struct Routed<'p> {
    /// The tool whose answer counts. None when no route fits.
    pub tool: Option<&'p ToolPlan>,
    /// The tool's name, or else the method and address.
    pub name: String,
    pub arguments: RequestArguments,
    /// Other tools on the same route, when none of them has an answer.
    pub also_tried: Vec<(&'p ToolPlan, RequestArguments)>,
    /// When no route fits: the policy of the request's origin, if it has one.
    pub origin_policy: Option<&'p Fallback>,
}

pub(crate) fn url_of(request: &Request) -> Result<Url<'_>, Error> {
    Url::parse(request.url()).ok_or_else(|| Error {
        code: "bad-value",
        message: format!(
            "{} is neither an http or https URL nor a path that starts with /.",
            quoted(request.url())
        ),
    })
}

impl ToolPlan {
    /// Its `request`, then the same at the other servers that its definition names.
    pub fn routes(&self) -> impl Iterator<Item = &Route> + Clone {
        self.route.iter().chain(self.definition.iter().flat_map(|definition| &definition.other_routes))
    }
}

/// A tool whose route fits a request.
struct Fit<'p> {
    tool: &'p ToolPlan,
    path_values: Vec<Field>,
    /// The greatest wins.
    precedence: Vec<u8>,
    is_at_other_server: bool,
}

fn fit<'p>(
    tool: &'p ToolPlan,
    request: &Request,
    url: &Url<'_>,
    parts: &RequestParts<'_>,
) -> Option<Fit<'p>> {
    let own = tool.route.as_ref().filter(|route| route.method == request.method())?;
    let mut routes = tool.routes().filter(|route| route.fits_host(url));
    let (route, mut path_values) = routes.find_map(|route| Some((route, route.path_values(url)?)))?;
    let is_at_other_server = !std::ptr::eq(route, own);
    if is_at_other_server {
        // A server's variables are no arguments.
        let names = own.parameters();
        path_values.retain(|value| names.contains(&value.name.as_str()));
    }
    // An operation such as `/messages?beta=true` comes first with that query, and last without. One that nothing
    // mocks leaves its requests to the plain operation.
    let marks = form_fields(tool.definition.as_ref().map_or("", |definition| &definition.marks));
    let is_mocked = !tool.sources.is_empty() || tool.has_own_policy();
    let is_marked = marks.iter().all(|mark| parts.has(mark));
    let mut precedence = route.precedence(url);
    precedence.push(match is_marked {
        true if is_mocked => 1 + marks.len().min(100) as u8,
        true => 1,
        false => 0,
    });
    Some(Fit { tool, path_values, precedence, is_at_other_server })
}

/// Whether a set answers. Sets written without the input schema compare `raw` with the fields as they were sent,
/// so where only that spelling fits an earlier case, `arguments` turn to it.
fn is_answered(
    plan: &Plan,
    progress: &Progress,
    tool: &ToolPlan,
    arguments: &mut RequestArguments,
) -> Result<bool, Error> {
    let answer = |arguments: &RequestArguments| {
        choose_answer(plan, progress, Some(tool), &arguments.read(&mut Vec::new())?)
    };
    let place = |answer: Answer<'_>| {
        (
            answer.source().map_or(usize::MAX, |source| source.id),
            answer.case().map_or(usize::MAX, |case| case.position),
        )
    };
    let nested = answer(arguments)?;
    if arguments.flat_text.is_some() {
        arguments.reads_flat = true;
        let flat = answer(arguments)?;
        arguments.reads_flat = false;
        if let Some(raw) =
            flat.case().and_then(|case| case.raw.as_deref()).filter(|_| place(flat) < place(nested))
        {
            let mut nodes = Vec::new();
            let read = arguments.read(&mut nodes)?;
            arguments.reads_flat = !(raw_structure_holds(raw, &read) && raw_pattern_holds(raw, &read));
        }
    }
    Ok(arguments.reads_flat || nested.source().is_some())
}

pub fn route<'p>(plan: &'p Plan, progress: &Progress, request: &Request) -> Result<Routed<'p>, Error> {
    let url = url_of(request)?;
    let parts = RequestParts::read(request, &url)?;
    let mut best: Vec<Fit<'p>> = Vec::new();
    for tool in &plan.tools {
        let Some(fit) = fit(tool, request, &url, &parts) else { continue };
        match best.first().map(|first| fit.precedence.cmp(&first.precedence)) {
            Some(Ordering::Less) => continue,
            Some(Ordering::Greater) => best = Vec::new(),
            _ => {}
        }
        best.push(fit);
    }

    let mut unanswered = Vec::new();
    for fit in &best {
        let tool = fit.tool;
        let mut arguments = parts.arguments(&fit.path_values, tool.input_schema());
        if is_answered(plan, progress, tool, &mut arguments)? {
            let name = tool.name.clone();
            return Ok(Routed {
                tool: Some(tool),
                name,
                arguments,
                also_tried: Vec::new(),
                origin_policy: None,
            });
        }
        // A path alone would be sent on to the first server, which is not the one that it is meant for.
        let would_go_astray = fit.is_at_other_server
            && url.origin.is_none()
            && matches!(plan.policy_for(Some(tool)), Fallback::Live);
        if !would_go_astray {
            unanswered.push((tool, arguments));
        }
    }
    if let Some(&(first, _)) = unanswered.first() {
        let is_blocked = |tool| matches!(plan.policy_for(tool), Fallback::Block);
        let (tool, name, arguments) = match shared_route::meant(&unanswered) {
            // No tool's name is put to it, and with that the policy for all tools decides.
            Meant::Unknown(operation) if is_blocked(Some(first)) && is_blocked(None) => {
                let name = format!("{} {} ({})", request.method(), url.address(), shown(&operation));
                (first, name, parts.arguments(&[], None))
            }
            meant => {
                let (tool, arguments) =
                    unanswered.remove(if let Meant::Tool(index) = meant { index } else { 0 });
                (tool, tool.name.clone(), arguments)
            }
        };
        return Ok(Routed { tool: Some(tool), name, arguments, also_tried: unanswered, origin_policy: None });
    }
    let origin = url.origin.as_deref().or_else(|| plan.only_origin());
    Ok(Routed {
        tool: None,
        name: format!("{} {}{}", request.method(), origin.unwrap_or_default(), url.path),
        arguments: parts.arguments(&[], None),
        also_tried: Vec::new(),
        origin_policy: origin.and_then(|origin| plan.origin_policy(origin)),
    })
}
