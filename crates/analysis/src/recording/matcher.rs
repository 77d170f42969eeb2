//! The `when` and `raw` of a case that takes one recorded call, and that call again with other credentials.

use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use toolmock::matching::{Arguments, without};
use toolmock::value::json::{Json, Kind, Tree, Value};
use toolmock::value::path::{Path, Step, spell};

use super::call::{CleanCall, REDACTED};
use super::conditions::{object, on_text, on_value, whole_pattern};

/// A pattern costs its size times the length of each call that it is tried on, and the engine limits that product.
const LONGEST_PATTERN_TEXT: usize = 2_000;

#[derive(Clone, Debug)]
pub struct Matcher {
    /// The entries of the case's `when`.
    pub when: Vec<Tree>,
    pub raw: Tree,
    open_arguments: usize,
}

impl Matcher {
    /// `ignored` are the paths that differ from run to run. With `plain_numbers`, a number that JavaScript would
    /// round is compared by a condition that holds it as text. The error says why no case can take the call.
    pub fn of(call: &CleanCall, ignored: &[Path], plain_numbers: bool) -> Result<Self, String> {
        let has_wide_gap = call.has_wide_gap.unwrap_or(false);
        let mut nodes = Vec::new();
        let arguments = Arguments::read(&call.args, &mut nodes).map_err(|error| error.message)?;
        let Some(all) = arguments.object() else {
            return Self::by_text(&call.args, has_wide_gap);
        };
        let trimmed = without(all, ignored);
        let compared = trimmed.as_ref().map_or(all, Json::root);

        let mut inexact = Vec::new();
        find_inexact(compared, plain_numbers, &mut Vec::new(), &mut inexact);
        let (mut when, mut open) = (Vec::new(), IndexSet::new());
        for (steps, value) in inexact {
            let Some(Step::Key(top)) = steps.first() else { continue };
            if top.is_empty() || top.contains(REDACTED) {
                return Self::by_text(&call.args, has_wide_gap);
            }
            let path = spell(&steps);
            let is_reachable = steps.len() == 1
                || (Path::parse(&path).steps() == steps
                    && compared.get(&path).is_none()
                    && !path.contains(REDACTED));
            if !is_reachable {
                // No path leads to the value, so the whole argument is compared as text.
                if open.insert(top.to_string()) {
                    when.extend(on_value(top, compared.get(top), has_wide_gap));
                }
            } else if let Some(text) = value.as_str() {
                when.extend(on_text(&path, &text, has_wide_gap));
                open.insert(path);
            } else {
                let [arg, op, value] = [path.as_str(), "eq", value.source()].map(Tree::string);
                when.push(object([("arg", arg), ("op", op), ("value", value)]));
                open.insert(path);
            }
        }

        let mut raw = vec![("equals".to_owned(), storable(all, plain_numbers))];
        let ignore: Vec<_> =
            ignored.iter().map(Path::as_str).chain(open.iter().map(String::as_str)).collect();
        if !ignore.is_empty() {
            raw.push(("ignore".to_owned(), Tree::List(ignore.into_iter().map(Tree::string).collect())));
        }
        Ok(Self { when, raw: Tree::Object(raw), open_arguments: open.len() })
    }

    /// For arguments that only `raw.matches` can take, such as malformed ones.
    fn by_text(args: &str, has_wide_gap: bool) -> Result<Self, String> {
        if args.len() > LONGEST_PATTERN_TEXT {
            return Err("only a pattern could match its arguments, and they are too long for one".to_owned());
        }
        let raw = object([("matches", Tree::string(&whole_pattern(args, has_wide_gap)))]);
        Ok(Self { when: Vec::new(), raw, open_arguments: usize::MAX })
    }

    /// Sorts the stricter of two cases first, since it would otherwise never be reached.
    pub fn strictness(&self) -> (usize, Reverse<usize>) {
        (self.open_arguments, Reverse(self.when.len()))
    }

    /// The members `when` and `raw`, as a case has them.
    pub fn members(&self) -> Vec<(String, Tree)> {
        let when = (!self.when.is_empty()).then(|| ("when".to_owned(), Tree::List(self.when.clone())));
        when.into_iter().chain([("raw".to_owned(), self.raw.clone())]).collect()
    }
}

/// The arguments that the case compares: its `raw.equals` without the paths in `raw.ignore`.
pub(super) fn compared_arguments(case: Value<'_>) -> Option<Json> {
    let raw = case.get("raw")?;
    let ignore = raw.get("ignore").into_iter().flat_map(Value::items);
    let ignored: Vec<Path> = ignore.filter_map(|path| Some(Path::parse(&path.as_str()?))).collect();
    let equals = raw.get("equals")?;
    Some(without(equals, &ignored).unwrap_or_else(|| equals.into()))
}

/// The same for two cases of one tool that ask the same of a call's arguments.
pub(super) fn identity(tool: &str, case: Value<'_>) -> String {
    let of_raw = |name| case.get("raw").and_then(|raw| raw.get(name));
    let compared = compared_arguments(case);
    let parts = [compared.as_ref().map(Json::root), of_raw("ignore"), of_raw("matches"), case.get("when")];
    let texts = parts.map(|part| part.map(Value::canonical).unwrap_or_default());
    format!("{tool}\n{}", texts.join("\n"))
}

/// Finds the values that `raw.equals` cannot compare, and the members whose own names hold a credential.
fn find_inexact<'a>(
    value: Value<'a>,
    plain_numbers: bool,
    steps: &mut Vec<Step>,
    found: &mut Vec<(Vec<Step>, Value<'a>)>,
) {
    let has_secret_name = matches!(steps.last(), Some(Step::Key(key)) if key.contains(REDACTED));
    let has_secret = value.kind() == Kind::String && value.source().contains(REDACTED);
    if has_secret_name || has_secret || (plain_numbers && is_rounded_by_javascript(value)) {
        found.push((steps.clone(), value));
        return;
    }
    let members = value.sorted_members().into_iter().map(|(key, member)| (Step::Key(key.into()), member));
    for (step, inner) in
        value.items().enumerate().map(|(index, item)| (Step::Index(index), item)).chain(members)
    {
        steps.push(step);
        find_inexact(inner, plain_numbers, steps, found);
        steps.pop();
    }
}

fn is_rounded_by_javascript(value: Value<'_>) -> bool {
    if value.kind() != Kind::Number {
        return false;
    }
    let through_double =
        value.source().parse::<f64>().ok().and_then(|double| Json::parse(&format!("{double:e}")).ok());
    through_double.is_none_or(|double| double.root().as_number() != value.as_number())
}

/// The value as a set can hold it. Of a repeated key the last counts in a call, but a set may not repeat one.
fn storable(value: Value<'_>, plain_numbers: bool) -> Tree {
    match value.kind() {
        Kind::List => Tree::List(value.items().map(|item| storable(item, plain_numbers)).collect()),
        Kind::Object => {
            let members: IndexMap<_, _> = value.members().collect();
            Tree::Object(
                members.into_iter().map(|(key, it)| (key.into(), storable(it, plain_numbers))).collect(),
            )
        }
        _ if plain_numbers && is_rounded_by_javascript(value) => Tree::string(value.source()),
        _ => value.into(),
    }
}
