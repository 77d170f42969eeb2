//! Which of a tool's arguments the conditions looked at.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::format::{Entry, MockCase, Test};
use crate::mocks::{Mocks, Source};
use crate::value::json::{Kind, Value};
use crate::value::path::{Path, Step, push_step};

/// The paths of the arguments that were sent.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Coverage {
    /// Those that a condition looked at.
    checked: Vec<String>,
    unchecked: Vec<String>,
}

/// An answer that no case gave: the `otherwise` of this set, or with no set the policy's response.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub(crate) struct FallbackUsed {
    step: Option<String>,
    set_index: Option<usize>,
}

/// An argument with nothing inside it to tell apart.
struct Leaf {
    path: String,
    span: Range<usize>,
    checked: bool,
}

impl Mocks {
    /// The paths in `sent` that a tried case looked at, and the rest.
    ///
    /// `sent` is the outline of all the mocked calls' arguments, where a list's one item stands for every item.
    pub(crate) fn coverage(&self, tool: &str, sent: Value<'_>, fallbacks: &[FallbackUsed]) -> Coverage {
        let mut leaves = Vec::new();
        collect(sent, "", &mut leaves);
        for case in self.tried_cases(tool, fallbacks).into_iter().flatten() {
            mark_checked(case, sent, &mut leaves);
        }
        let (mut checked, mut unchecked) = (Vec::new(), Vec::new());
        for leaf in leaves {
            if leaf.checked { &mut checked } else { &mut unchecked }.push(leaf.path);
        }
        Coverage { checked, unchecked }
    }

    /// A case was tried if it, or something behind it, answered. A step's case needs an answer from that step.
    fn tried_cases(&self, tool: &str, fallbacks: &[FallbackUsed]) -> Vec<&[MockCase]> {
        let sources = self.plan.tool(tool).map_or(&[] as &[_], |tool| &tool.sources);
        let gave = |source: &Source, fallback: &FallbackUsed| {
            source.mock.otherwise.is_some()
                && fallback.step.as_deref() == self.plan.step_name(source.listing.step)
                && fallback.set_index == Some(source.listing.index)
        };
        // Of a fork's set and its parent's at the same index, only the first can have answered.
        let fell_back = |source: &Source| {
            let giver = |fallback| sources.iter().find(|source| gave(source, fallback));
            fallbacks.iter().filter_map(giver).any(|giver| giver.id == source.id)
        };
        let mut steps_behind = Vec::new();
        steps_behind.extend(fallbacks.iter().any(|fallback| fallback.set_index.is_none()).then_some(None));
        let mut tried = Vec::new();
        for source in sources.iter().rev() {
            let cases = source.mock.cases.as_slice();
            let passed =
                fell_back(source) || steps_behind.iter().any(|&step| source.listing.is_tried_in(step));
            let last_used = cases.iter().rposition(|case| self.progress.uses(source, case) > 0);
            if passed || last_used.is_some() {
                tried.extend(if passed {
                    Some(cases)
                } else {
                    last_used.and_then(|last| cases.get(..=last))
                });
                steps_behind.push(source.listing.step);
            }
        }
        tried
    }
}

fn collect(value: Value<'_>, path: &str, leaves: &mut Vec<Leaf>) {
    let mut enter = |step, inner| {
        let mut path = path.to_owned();
        push_step(&mut path, &step);
        collect(inner, &path, leaves);
    };
    value.members().for_each(|(key, inner)| enter(Step::Key(key.into()), inner));
    value.items().for_each(|inner| enter(Step::Each, inner));
    if !value.is_container() {
        leaves.push(Leaf { path: path.to_owned(), span: value.span(), checked: false });
    }
}

/// `is_item` says that `sent` is the item of a `some` or an `every`.
fn mark_entries(entries: &[Entry], sent: Value<'_>, is_item: bool, leaves: &mut [Leaf]) {
    let find = |path: &Path| match path.after_item().filter(|_| is_item) {
        Some([]) => Some(sent),
        Some(steps) => descend(steps, sent),
        None => find(path, sent),
    };
    for entry in entries {
        match entry {
            Entry::Condition(condition) => {
                // That an object is there says nothing of what is in it.
                let is_shallow = matches!(condition.test, Test::Present(_) | Test::Empty(_));
                if let Some(found) = find(&condition.arg).filter(|found| !is_shallow || !found.is_container())
                {
                    mark(found, &[], leaves);
                }
            }
            Entry::Group(group) => match group.kind.list() {
                None => mark_entries(&group.parts, sent, is_item, leaves),
                Some(list) => {
                    let item = find(list).and_then(|list| descend(&[Step::Each], list));
                    item.into_iter().for_each(|item| mark_entries(&group.parts, item, true, leaves));
                }
            },
        }
    }
}

fn mark_checked(case: &MockCase, sent: Value<'_>, leaves: &mut [Leaf]) {
    mark_entries(&case.when, sent, false, leaves);
    // A look-up checks the arguments that it is made with. Those that are only stored are not checked.
    if let Some(uses) = &case.records {
        uses.each_template(&mut |field, template| {
            let paths = template.placeholders().filter(|_| !matches!(field, "/create/row" | "/update"));
            paths.filter_map(|path| find(path, sent)).for_each(|found| mark(found, &[], leaves));
        });
    }
    let Some(raw) = &case.raw else {
        return;
    };
    if let Some(subset) = &raw.subset {
        mark_subset(subset.root(), sent, leaves);
    }
    if raw.matches.is_some() {
        mark(sent, &[], leaves);
    } else if raw.equals.is_some() {
        let ignored: Vec<_> = raw.ignore.iter().filter_map(|path| Some(find(path, sent)?.span())).collect();
        mark(sent, &ignored, leaves);
    }
}

fn mark(value: Value<'_>, except: &[Range<usize>], leaves: &mut [Leaf]) {
    for leaf in leaves.iter_mut().filter(|leaf| !leaf.checked) {
        let is_in = |span: &Range<usize>| span.contains(&leaf.span.start);
        leaf.checked = is_in(&value.span()) && !except.iter().any(is_in);
    }
}

fn mark_subset(expected: Value<'_>, sent: Value<'_>, leaves: &mut [Leaf]) {
    if !expected.is_container() || !sent.is_container() {
        return mark(sent, &[], leaves);
    }
    for (key, inner) in expected.members() {
        sent.get(&key).into_iter().for_each(|sent| mark_subset(inner, sent, leaves));
    }
    for inner in expected.items() {
        sent.items().for_each(|sent| mark_subset(inner, sent, leaves));
    }
}

/// What a path names in the outline. A request's path, query and body all feed the arguments.
fn find<'a>(path: &Path, sent: Value<'a>) -> Option<Value<'a>> {
    let written = path.as_str();
    if let Some(whole) = sent.get(written) {
        return Some(whole);
    }
    match ["$path", "$query", "$body"].iter().find_map(|part| written.strip_prefix(part)) {
        Some("") => Some(sent),
        Some(rest) if rest.starts_with(['.', '[']) => {
            let whole = rest.strip_prefix('.').and_then(|key| sent.get(key));
            whole.or_else(|| descend(path.steps().get(1..)?, sent))
        }
        _ => descend(path.steps(), sent),
    }
}

fn descend<'a>(steps: &[Step], sent: Value<'a>) -> Option<Value<'a>> {
    steps.first()?;
    steps.iter().try_fold(sent, |value, step| match step {
        Step::Key(key) => value.get(key),
        // A list of plain values is one leaf.
        _ => value.items().next().or((value.kind() != Kind::Object).then_some(value)),
    })
}
