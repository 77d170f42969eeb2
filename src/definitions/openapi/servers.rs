//! Where an operation is reached: its path at each of its servers.

use super::input::Parameters;
use super::{Api, Operation, text};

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
        let lists = [operation.own, operation.item, self.document].map(|owner| owner.list("servers"));
        let servers = lists.into_iter().find(|servers| !servers.is_empty()).unwrap_or_default();
        let mut addresses = Vec::new();
        for server in servers {
            if addresses.len() < MOST_ADDRESSES {
                add_addresses(server, &mut addresses);
            }
        }
        let request = |base: &str, path: &str| {
            let url = format!("{}/{}", base.trim_end_matches('/'), path.trim_start_matches('/'));
            // OpenAPI has no `:id` parameters, but some documents declare a path parameter and spell it so.
            let is_declared = |name: &str| {
                parameters.list.iter().any(|one| one.says("in", "path") && one.says("name", name))
            };
            format!("{} {}", operation.method, Route::escape_colons(&url.replace(' ', "%20"), is_declared))
        };
        let path = without_query(operation.path);
        let first = main_base(addresses.first().map_or("", String::as_str));
        let route = Route::parse(&request(&first, path))?;

        // GitHub marks the parameters that take a file's path or a branch's name.
        let mut path = path.to_owned();
        for &parameter in &parameters.list {
            if let Some(name) = text(parameter, "name").filter(|_| parameter.is_set("x-multi-segment")) {
                path = path.replace(&format!("{{{name}}}"), &format!("{{+{name}}}"));
            }
        }
        let mut others = Vec::new();
        let mut add = |base: &str| {
            if let Ok(other) = Route::parse_with_host_parameters(&request(base, &path))
                && other != route
            {
                others.push(other);
            }
        };
        add(&first);
        for address in addresses.get(1..addresses.len().min(MOST_ADDRESSES)).unwrap_or_default() {
            if let Some(base) = other_base(address) {
                add(&base);
            }
        }
        Ok((route, others))
    }
}

fn without_query(url: &str) -> &str {
    url.split_once(['?', '#']).map_or(url, |(before, _)| before)
}

/// Adds the server's URL once for each combination of its variables' values, the defaults first. For a variable that
/// takes any value, one URL also keeps `{name}` as a parameter.
fn add_addresses(server: Value<'_>, addresses: &mut Vec<String>) {
    let mut urls = vec![without_query(text(server, "url").unwrap_or_default().trim()).to_owned()];
    for (name, variable) in server.member("variables").members() {
        let place = format!("{{{name}}}");
        let default = variable.get("default").filter(|_| urls.iter().any(|url| url.contains(&*place)));
        let Some(default) = default.map(text_of) else { continue };
        let mut filled = Vec::new();
        let mut fill = |value: &str| {
            for url in &urls {
                if filled.len() < 2 * MOST_PER_SERVER {
                    filled.push(url.replace(&*place, value));
                }
            }
        };
        fill(&default);
        let listed = variable.list("enum");
        if listed.is_empty() || urls.len() * listed.len() > MOST_PER_SERVER {
            fill(&place);
        } else {
            listed.into_iter().map(text_of).filter(|value| *value != default).for_each(|value| fill(&value));
        }
        urls = filled;
    }
    addresses.append(&mut urls);
}

/// The base URL of the first server. If its host is not known, this is the path alone, which fits any host.
fn main_base(address: &str) -> String {
    let Some((scheme, rest)) = address.split_once("//") else {
        return format!("/{}", address.trim_start_matches(['.', '/']));
    };
    let (host, below) = rest.split_once('/').unwrap_or((rest, ""));
    let is_known = scheme.starts_with("http") && !host.is_empty() && !host.contains(['{', '*']);
    if is_known { address.to_owned() } else { format!("/{below}") }
}

/// The base URL of a further server. `None` if the server does not speak HTTP, or if its whole address is a variable.
fn other_base(address: &str) -> Option<String> {
    match address.split_once("://") {
        Some((scheme, _)) => scheme.starts_with("http").then(|| address.to_owned()),
        None => (!address.starts_with('{')).then(|| main_base(address)),
    }
}
