//! Why no tool's `request` fits an HTTP request.

use super::text::listed;
use crate::format::Route;
use crate::mocks::Plan;
use crate::value::mask::Mask;
use crate::value::url::Url;
use crate::value::wording::{quoted, shown, typing_distance};

pub(super) fn text(plan: &Plan, method: &str, url: &Url<'_>, mask: Mask<'_>) -> String {
    let (mut nearest, mut least, mut routes) = (None, usize::MAX, Vec::new());
    for tool in &plan.tools {
        for route in tool.routes() {
            if let Some((distance, cause)) = near_miss(route, method, url).filter(|miss| miss.0 < least) {
                least = distance;
                nearest = Some(format!(
                    "The nearest is {} of {}: {cause}.",
                    shown(&route.to_string()),
                    quoted(&tool.name)
                ));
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

/// How far the route is from fitting, and in what. Nothing when the path is quite another.
fn near_miss(route: &Route, method: &str, url: &Url<'_>) -> Option<(usize, String)> {
    let fits = |path: &str| route.path_values(&Url { origin: None, path, query: None }).is_some();
    let mut causes = Vec::new();
    let mut distance = 0;
    if !fits(url.path) {
        let other_ending = url.path.strip_suffix('/').map_or_else(|| format!("{}/", url.path), str::to_owned);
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
fn would_fit_spanning(route: &Route, url: &Url<'_>) -> bool {
    route.path.rsplit_once("/{").is_some_and(|(start, name)| {
        let is_path = ["path", "file", "key"].iter().any(|word| name.to_ascii_lowercase().contains(word));
        is_path
            && Route::parse(&format!("GET {start}/{{+{name}"))
                .is_ok_and(|wide| wide.path_values(url).is_some())
    })
}

fn slips_in_path(route: &Route, url: &Url<'_>) -> Option<usize> {
    let expected = route.path.split('/').skip(1);
    (expected.clone().count() == url.segments().count()).then_some(())?;
    let literals = expected.zip(url.segments()).filter(|(expected, _)| !expected.contains('{'));
    let slips = |(a, b): (&str, &str)| typing_distance(&a.to_ascii_lowercase(), &b.to_ascii_lowercase());
    literals.map(slips).sum::<Option<usize>>().filter(|&slips| slips <= 2)
}
