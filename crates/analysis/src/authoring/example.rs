//! Makes arguments that meet a `when`, as a starting point for someone who wants to try the case.
//!
//! For each condition, the search proposes a few changes to the arguments, and keeps the one that meets the most
//! conditions by the real matching rules. The result may still miss.

use toolmock::format::{Condition, Entry, Group, GroupKind, Limits, Test, each_required};
use toolmock::json_schema::Schema;
use toolmock::matching::{Arguments, entry_holds, reads_as_date, reads_as_number, text_of};
use toolmock::read::{Reader, conditions};
use toolmock::value::json::{Json, Kind, Tree, Value};
use toolmock::value::path::{Path, Step};

use crate::sample::sample;

/// After this many checks of a condition, the search returns the best arguments so far.
const MOST_EFFORT: usize = 20_000;
/// A list is not grown to reach an index past this.
const MOST_ITEMS: usize = 20;

/// `start` with the changes that `when` asks for. Conditions with errors, and those on a request's parts, are passed over.
pub fn example_arguments(when: &str, start: &str) -> String {
    let entries =
        Json::parse(when).ok().and_then(|when| conditions(&mut Reader::at("", Limits::MOST), when.root()));
    let mut entries = entries.unwrap_or_default();
    entries.retain(|entry| entry.find_path(|path| path.request_part().is_some()).is_none());
    let start = Json::parse(start).map_or(Tree::Object(Vec::new()), |start| start.root().into());
    Search { effort_left: MOST_EFFORT }.meet(&entries, Draft { tree: start, is_item: false }).tree.compact()
}

#[derive(Clone)]
struct Draft {
    tree: Tree,
    /// True when the draft is the item of a `some` or an `every`, and false when it is the whole arguments.
    is_item: bool,
}

struct Search {
    effort_left: usize,
}

impl Draft {
    fn ask(&self, ask: &mut dyn FnMut(&Arguments<'_>) -> bool) -> bool {
        let Ok(json) = Json::parse(&self.tree.compact()) else {
            return false;
        };
        let whole = Arguments::of_row(json.root());
        if self.is_item { whole.in_item(json.root(), ask) } else { ask(&whole) }
    }

    fn value_at(&self, path: &Path) -> Option<Json> {
        let mut found = None;
        self.ask(&mut |arguments| {
            found = arguments.first(path).map(Json::from);
            true
        });
        found
    }

    /// A copy with `value` at `path`. If `value` is `None`, the copy has nothing at that path.
    fn with(&self, path: &Path, value: Option<Tree>) -> Self {
        let whole = [Step::Key(path.as_str().into())];
        let is_key = path.steps().is_empty()
            || matches!(&self.tree, Tree::Object(members) if members.iter().any(|member| member.0 == path.as_str()));
        let steps =
            path.after_item().filter(|_| self.is_item).unwrap_or(if is_key { &whole } else { path.steps() });
        let tree = changed(Some(self.tree.clone()), steps, value);
        Self { tree: tree.unwrap_or(Value::NULL.into()), is_item: self.is_item }
    }
}

fn changed(tree: Option<Tree>, steps: &[Step], value: Option<Tree>) -> Option<Tree> {
    let Some((step, rest)) = steps.split_first() else {
        return value;
    };
    if let Step::Key(key) = step {
        let mut members = if let Some(Tree::Object(members)) = tree { members } else { Vec::new() };
        let at = members.iter().position(|member| *member.0 == **key);
        let inner = changed(at.map(|at| members.remove(at).1), rest, value);
        inner
            .into_iter()
            .for_each(|inner| members.insert(at.unwrap_or(members.len()), ((**key).to_owned(), inner)));
        return Some(Tree::Object(members));
    }
    let mut items = if let Some(Tree::List(items)) = tree { items } else { Vec::new() };
    // `[*]` gets an item of its own, so that what met an earlier condition stays.
    let at = if let Step::Index(index) = step { MOST_ITEMS.min(*index) } else { items.len() };
    items.resize(items.len().max(at + 1), Value::NULL.into());
    let inner = changed(Some(items.remove(at)), rest, value);
    inner.into_iter().for_each(|inner| items.insert(at, inner));
    Some(Tree::List(items))
}

impl Search {
    fn meet(&mut self, entries: &[Entry], mut draft: Draft) -> Draft {
        let mut required = Vec::new();
        each_required(entries, &mut |entry| required.push(entry));
        for &entry in &required {
            if self.effort_left == 0 || draft.ask(&mut |arguments| entry_holds(entry, arguments)) {
                continue;
            }
            let mut best = 0;
            for proposal in self.proposals(entry, &draft) {
                self.effort_left = self.effort_left.saturating_sub(required.len());
                let mut met = 0;
                let holds = proposal.ask(&mut |arguments| {
                    met = required.iter().filter(|other| entry_holds(other, arguments)).count();
                    entry_holds(entry, arguments)
                });
                if holds && met > best {
                    (draft, best) = (proposal, met);
                }
            }
        }
        draft
    }

    fn proposals(&mut self, entry: &Entry, draft: &Draft) -> Vec<Draft> {
        let Group { kind, parts, .. } = match entry {
            Entry::Group(group) => &**group,
            Entry::Condition(condition) => {
                let values = values_for(condition, draft.value_at(&condition.arg));
                let values = values.into_iter().map(Some).chain([None]);
                return values.map(|value| draft.with(&condition.arg, value)).collect();
            }
        };
        match kind {
            GroupKind::AllOf => vec![self.meet(parts, draft.clone())],
            GroupKind::AnyOf => parts.chunks(1).map(|part| self.meet(part, draft.clone())).collect(),
            GroupKind::Not => {
                let mut proposals = Vec::new();
                for path in parts.iter().filter_map(|part| part.find_path(|_| true)) {
                    proposals
                        .extend([draft.with(path, Some(Tree::string("example"))), draft.with(path, None)]);
                }
                proposals
            }
            GroupKind::Items { list, .. } => {
                let own = draft.value_at(list);
                let mut items: Vec<Tree> =
                    own.iter().flat_map(|own| own.root().items()).map(Tree::from).collect();
                let tree = items.first().cloned().unwrap_or(Tree::Object(Vec::new()));
                let item = self.meet(parts, Draft { tree, is_item: true }).tree;
                items.push(item.clone());
                [vec![item], items].map(|items| draft.with(list, Some(Tree::List(items)))).into()
            }
        }
    }
}

/// Values that may meet the condition, the likeliest first. `own` is the value that the draft has.
fn values_for(condition: &Condition, own: Option<Json>) -> Vec<Tree> {
    let value = condition.value.as_ref().map_or(Value::NULL, Json::root);
    let literal = |json: &str| Tree::Verbatim(json.to_owned());
    match &condition.test {
        Test::OneOf(operands) => {
            operands.iter().take(MOST_ITEMS).map(|operand| operand.json.root().into()).collect()
        }
        Test::SameItems(_) => vec![value.into()],
        Test::Has(..) => {
            let (part, own) =
                (text_of(value), own.as_ref().map(|own| text_of(own.root())).unwrap_or_default());
            [["", &*part], [&*own, &*part], [&*part, &*own]].map(|texts| Tree::string(&texts.concat())).into()
        }
        Test::Matches(pattern) => {
            let schema = Tree::Object(vec![
                ("type".to_owned(), Tree::string("string")),
                ("pattern".to_owned(), value.into()),
            ]);
            let sampled = Schema::new(&schema, None).ok().map(|schema| Tree::Verbatim(sample(&schema, 0)));
            sampled.into_iter().chain([Tree::string(pattern.literal())]).collect()
        }
        Test::Order { .. } | Test::Between(_) | Test::Dates(_) => {
            let ends = value.items().chain((value.kind() != Kind::List).then_some(value));
            ends.flat_map(around).collect()
        }
        Test::Flag(flag) => vec![literal(&flag.to_string())],
        Test::Empty(true) => vec![Tree::string("")],
        Test::Present(false) => Vec::new(),
        _ => vec![Tree::string("example"), literal("1")],
    }
}

/// A number or date, and its neighbours on both sides.
fn around(value: Value<'_>) -> Vec<Tree> {
    let mut values = vec![value.into()];
    for step in [1, -1] {
        if let Some(moment) = reads_as_date(value) {
            // A zone can move an instant into the next day.
            let days = if moment.has_time { 2 * step } else { step };
            values.extend(
                moment
                    .date_after(days)
                    .map(|date| Tree::string(&(date + if moment.has_time { "T00:00:00Z" } else { "" }))),
            );
        }
        let whole = reads_as_number(value, |number| {
            let mut text = String::new();
            number.write(&mut text);
            text.split('.').next()?.parse::<i64>().ok()
        });
        values.extend(
            whole.flatten().map(|whole| Tree::Verbatim(whole.saturating_add(step.into()).to_string())),
        );
    }
    values
}
