//! Explains a blocked HTTP request that is no tool's call.

use super::text::listed;
use crate::format::Route;
use crate::mocks::{Plan, Refusal, ToolPlan};
use crate::value::mask::Mask;
use crate::value::url::Url;
use crate::value::wording::{quoted, shown, typing_distance};

pub(super) fn text(plan: &Plan, method: &str, url: &Url, mask: Mask<'_>) -> String {
    let mut nearest = None;
    let mut least = usize::MAX;
    let mut routes = Vec::new();
    for tool in &plan.tools {
        for route in tool.routes() {
            if let Some((distance, cause)) = distance_to(route, method, url).filter(|miss| miss.0 < least) {
                least = distance;
                nearest = Some(format!("The nearest is {}: {cause}.", route_of(tool, route)));
            }
        }
        if let Some(route) = &tool.route {
            routes.push(route);
        }
    }
    let detail = match nearest {
        Some(nearest) => nearest,
        None if routes.is_empty() => "No tool has a \"request\".".to_owned(),
        None => format!("The routes are {}.", listed(routes.iter().map(|route| shown(&route.to_string())))),
    };
    format!(
        "{} {} is blocked: no tool's \"request\" fits it.\n{detail}\nTo answer it, give a tool this \"request\".",
        shown(method),
        shown(&mask.text(&url.address()))
    )
}

pub(super) fn refused(refusal: &Refusal<'_>, method: &str, url: &Url, mask: Mask<'_>) -> String {
    let operation = refusal
        .operation()
        .map_or("its operation".to_owned(), |name| format!("the operation {}", quoted(&mask.text(name))));
    let how_to_claim = "To say which tool is for an operation, name the tool like the operation, or give the tool a case \
        with a condition on \"operationName\", \"method\", \"Action\" or \"$headers.x-amz-target\".";
    let why = match refusal {
        Refusal::NearMiss(tool, route) => {
            let (cause, remedy) = match route.foreign_wildcard() {
                Some(wildcard) => (
                    format!("{} is no wildcard in a route", quoted(wildcard)),
                    "In the route, write {name} for one segment, or {+name} for several.",
                ),
                None => (
                    distance_to(route, method, url)
                        .map_or("the path is spelled differently".to_owned(), |(_, cause)| cause),
                    "To answer it, give a tool this \"request\".",
                ),
            };
            format!(
                "no tool's \"request\" fits it.\nThe nearest is {}: {cause}.\n\
                 That route is mocked or blocked, so a request that so nearly fits it is never sent to the real service.\n{remedy}",
                route_of(tool, route)
            )
        }
        Refusal::SeveralOrigins(one, other) => format!(
            "the request names no host, and may be meant for {} or for {}.\n\
             Sending it on could give one service the credentials of the other. Start a server for each service.",
            shown(one),
            shown(other)
        ),
        Refusal::OtherServer(tool, route) => format!(
            "the request names no host, and fits {} only at another of its servers: {}.\n\
             A live call would go to the first server, which the request is not meant for.",
            quoted(&tool.name),
            shown(&route.to_string())
        ),
        Refusal::PoliciesDiffer { tools: [one, other], .. } => format!(
            "{} and {} share its route and have different policies, and it may be meant for either.\n{how_to_claim}",
            quoted(&one.name),
            quoted(&other.name)
        ),
        Refusal::UnclaimedWrite { tool, .. } => format!(
            "{operation} may write, and nothing says that the policy of {} is meant for it.\n{how_to_claim} \
             A read-only tool is never for a mutation. To allow every operation, give the policy to the origin.",
            quoted(&tool.name)
        ),
        Refusal::UnknownOperation(_) => format!("no tool on its route is for {operation}.\n{how_to_claim}"),
    };
    format!("{} {} is blocked: {why}", shown(method), shown(&mask.text(&url.address())))
}

/// The route and its tool's name. A tool that a stub made is named by its route, which is then shown once.
fn route_of(tool: &ToolPlan, route: &Route) -> String {
    let route = route.to_string();
    if tool.name == route { shown(&route) } else { format!("{} of {}", shown(&route), quoted(&tool.name)) }
}

/// How far the route is from fitting, and what differs. `None` when the two paths are unrelated.
fn distance_to(route: &Route, method: &str, url: &Url) -> Option<(usize, String)> {
    let fits = |path: &str| route.path_values(path).is_some();
    let mut causes = Vec::new();
    let mut distance = 0;
    if !fits(url.path()) {
        let other_ending =
            url.path().strip_suffix('/').map_or_else(|| format!("{}/", url.path()), str::to_owned);
        let (cause, cost) = if fits(&other_ending) {
            ("a trailing slash differs", 1)
        } else if slips_in_path(route, url).is_none() && would_fit_spanning(route, url) {
            ("a parameter takes one segment, unless it is written like {+path}", 5)
        } else {
            ("the path is spelled differently", 2 + slips_in_path(route, url)?)
        };
        causes.push(cause);
        distance = cost;
    }
    let others = [
        (route.method != method, "the method differs"),
        (!route.fits_host(url), "the scheme, host or port differs"),
    ];
    for (_, cause) in others.into_iter().filter(|(differs, _)| *differs) {
        causes.push(cause);
        distance += 2;
    }
    (!causes.is_empty()).then(|| (distance, causes.join(", and ")))
}

/// Whether the path would fit if the parameter at its end, named like a file's path, took several segments.
fn would_fit_spanning(route: &Route, url: &Url) -> bool {
    route.path.rsplit_once("/{").is_some_and(|(start, name)| {
        let is_path = ["path", "file", "key"].iter().any(|word| name.to_ascii_lowercase().contains(word));
        is_path
            && Route::parse(&format!("GET {start}/{{+{name}"))
                .is_ok_and(|wide| wide.path_values(url.path()).is_some())
    })
}

fn slips_in_path(route: &Route, url: &Url) -> Option<usize> {
    let expected = route.path.split('/').skip(1);
    if expected.clone().count() != url.path().matches('/').count() {
        return None;
    }
    let literals = expected
        .zip(url.path().split('/').skip(1))
        .filter(|(expected, _)| !expected.contains('{') && !expected.starts_with(':'));
    let slips = |(a, b): (&str, &str)| typing_distance(&a.to_ascii_lowercase(), &b.to_ascii_lowercase());
    literals.map(slips).sum::<Option<usize>>().filter(|&slips| slips <= 2)
}
