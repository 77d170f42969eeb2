//! Where an operation is reached: its path at each of its servers.

use super::input::Parameters;
use super::{Api, Operation, member, text};
use crate::definitions::normalize::is_set;
use crate::error::Invalid;
use crate::format::Route;
use crate::matching::text_of;
use crate::value::json::Value;

/// Past this many addresses for one server, a variable takes any value, whatever its `enum`.
const MOST_PER_SERVER: usize = 64;
const MOST_ADDRESSES: usize = 256;

impl<'a> Api<'a> {
    /// The route at the first server with its variables at their defaults, and all the others.
    pub(super) fn routes(
        &self,
        operation: Operation<'a, '_>,
        parameters: &Parameters<'a>,
    ) -> Result<(Route, Vec<Route>), Invalid> {
        let lists = [operation.own, operation.item, self.document].map(|owner| member(owner, "servers"));
        let servers = lists.into_iter().find(|list| list.items().next().is_some()).unwrap_or(Value::NULL);
        let addresses: Vec<String> = servers.items().flat_map(addresses).take(MOST_ADDRESSES).collect();
        let request = |base: &str, path: &str| {
            let url = format!("{}/{}", base.trim_end_matches('/'), path.trim_start_matches('/'));
            format!("{} {}", operation.method, url.replace(' ', "%20"))
        };
        let path = without_query(operation.path);
        let first = main_base(addresses.first().map_or("", String::as_str));
        let route = Route::parse(&request(&first, path))?;

        // GitHub marks the parameters that take a file's path or a branch's name.
        let wide = parameters.list.iter().filter(|&&parameter| is_set(parameter, "x-multi-segment"));
        let path =
            wide.filter_map(|&parameter| text(parameter, "name")).fold(path.to_owned(), |path, name| {
                path.replace(&format!("{{{name}}}"), &format!("{{+{name}}}"))
            });
        let mut others = Vec::new();
        for base in
            [first].into_iter().chain(addresses.iter().skip(1).filter_map(|address| other_base(address)))
        {
            let other = Route::parse_with_host_parameters(&request(&base, &path)).ok();
            others.extend(other.filter(|other| *other != route));
        }
        Ok((route, others))
    }
}

fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or_default()
}

/// The server's URL with each value of its variables, the defaults first. One that takes any value also stays `{name}`.
fn addresses(server: Value<'_>) -> Vec<String> {
    let mut urls = vec![without_query(text(server, "url").unwrap_or_default().trim()).to_owned()];
    for (name, variable) in member(server, "variables").members() {
        let place = format!("{{{name}}}");
        let default = variable.get("default").filter(|_| urls.iter().any(|url| url.contains(&place)));
        let Some(default) = default.map(text_of) else { continue };
        let listed = member(variable, "enum").items().take(MOST_PER_SERVER + 1).map(text_of);
        let mut others: Vec<String> = listed.filter(|value| *value != default).map(String::from).collect();
        if member(variable, "enum").items().next().is_none()
            || urls.len() * (1 + others.len()) > MOST_PER_SERVER
        {
            others = vec![place.clone()];
        }
        let filled = |value: &str| urls.iter().map(|url| url.replace(&place, value)).collect::<Vec<_>>();
        let mut all = filled(&default);
        others.iter().for_each(|value| all.extend(filled(value)));
        all.truncate(2 * MOST_PER_SERVER);
        urls = all;
    }
    urls
}

/// Where the host is not known, it is the path alone, which fits any.
fn main_base(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("//") else {
        return format!("/{}", address.trim_start_matches(['.', '/']));
    };
    let (host, below) = rest.split_once('/').unwrap_or((rest, ""));
    let is_known = scheme.starts_with("http") && !host.is_empty() && !host.contains(['{', '*']);
    if is_known { address.to_owned() } else { format!("/{below}") }
}

/// Nothing for a server that does not speak HTTP, or whose whole address is a variable.
fn other_base(address: &str) -> Option<String> {
    match address.split_once("://") {
        Some((scheme, _)) => scheme.starts_with("http").then(|| address.to_owned()),
        None => (!address.starts_with('{')).then(|| main_base(address)),
    }
}
