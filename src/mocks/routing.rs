//! Turns an HTTP request into a call of one tool.

use super::answer::{Answer, choose_answer};
use super::plan::{Plan, ToolPlan};
use super::progress::Progress;
use crate::error::Error;
use crate::format::Fallback;
use crate::http::{Request, RequestArguments, RequestParts};
use crate::value::url::Url;
use crate::value::wording::quoted;

pub(crate) struct Routed<'p> {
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

pub(crate) fn route<'p>(plan: &'p Plan, progress: &Progress, request: &Request) -> Result<Routed<'p>, Error> {
    let url = url_of(request)?;
    let parts = RequestParts::read(request, &url)?;
    let fitting = plan.tools.iter().filter_map(|tool| {
        let route =
            tool.route.as_ref().filter(|route| route.method == request.method() && route.fits_host(&url))?;
        Some((tool, route.path_values(&url)?, route.precedence()))
    });
    let fitting: Vec<_> = fitting.collect();
    let best = fitting.iter().map(|(_, _, precedence)| precedence).max();

    let mut unanswered = Vec::new();
    for &(tool, ref path_values, _) in fitting.iter().filter(|(_, _, precedence)| Some(precedence) == best) {
        let arguments = parts.arguments(path_values, tool.input_schema());
        if !matches!(
            choose_answer(plan, progress, Some(tool), &arguments.read(&mut Vec::new())?)?,
            Answer::Policy(_)
        ) {
            return Ok(Routed {
                tool: Some(tool),
                name: tool.name.clone(),
                arguments,
                also_tried: Vec::new(),
                origin_policy: None,
            });
        }
        unanswered.push((tool, arguments));
    }
    let mut unanswered = unanswered.into_iter();
    if let Some((tool, arguments)) = unanswered.next() {
        let (name, also_tried) = (tool.name.clone(), unanswered.collect());
        return Ok(Routed { tool: Some(tool), name, arguments, also_tried, origin_policy: None });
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
