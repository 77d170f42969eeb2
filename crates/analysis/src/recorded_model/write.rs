//! Writes a recording's turns so that each says only what the turns before it have not said.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use toolmock::value::json::{Tree, push_segment, quote};

use super::compare::Comparison;
use super::node::{Data, Node, is_number};
use super::read::{FORMAT_KEY, Turns, looks_like_own_key};
use super::replace::swapped;
use super::turn::Turn;
use super::vary::{Vary, joined};

/// A value of this size is longer than a reference to it.
const SHARED_BYTES: usize = 80;
/// Prose is written once even when it is short, so that a message appears in one place.
const SHARED_PROSE_BYTES: usize = 16;
const LINE_WIDTH: usize = 110;
const TURN_INDENT: &str = "    ";

type Members = Vec<(String, Tree)>;

/// Knows where the values of the turns so far stand, so the cost of a turn does not grow with their number.
#[derive(Default)]
pub(super) struct Writer {
    /// How many turns are indexed.
    indexed: usize,
    places: FxHashMap<Node, String>,
    /// The latest object with each list of keys, and its place.
    by_keys: FxHashMap<u64, (Node, String)>,
    /// For the shape of each start of a list in a body, the latest turn that has it.
    by_list_start: FxHashMap<u64, u32>,
    pointer: String,
}

/// The text of a whole file.
pub(super) fn write_file(turns: &Turns, vary: &Vary) -> String {
    let mut writer = Writer::default();
    let mut earlier = Turns::new();
    let mut written = Vec::new();
    for turn in turns.values() {
        written.push(writer.turn(turn, &earlier, vary));
        earlier.insert(turn.number, turn.clone());
    }
    format!("{{\n  \"{FORMAT_KEY}\": 1,\n  \"turns\": [\n{}\n  ]\n}}\n", written.join(",\n"))
}

impl Writer {
    /// The text of the turn that follows `earlier`, as it stands in the file's list.
    pub fn turn(&mut self, turn: &Turn, earlier: &Turns, vary: &Vary) -> String {
        for turn in earlier.get_range(self.indexed..).unwrap_or_default().values() {
            self.index_body(turn, vary);
            self.pointer = format!("{}/answer", turn.number);
            self.index(&turn.answer);
        }
        self.indexed = earlier.len() + 1;
        let mut members =
            vec![member("turn", number(turn.number)), member("recordedAt", Tree::string(&turn.recorded_at))];
        if !turn.run.is_empty() {
            members.push(member("run", Tree::string(&turn.run)));
        }
        members.push(member("request", Tree::string(&turn.line.to_body())));
        members.push(member("body", self.body(&turn.body, earlier, vary)));
        self.index_body(turn, vary);
        self.pointer = format!("{}/answer", turn.number);
        members.push(member("answer", Tree::Object(self.members(&turn.answer, None, true))));
        let mut out = TURN_INDENT.to_owned();
        lay_out(&mut out, &Tree::Object(members), TURN_INDENT, 0);
        out
    }

    fn index_body(&mut self, turn: &Turn, vary: &Vary) {
        self.pointer = format!("{}/body", turn.number);
        self.index(&turn.body);
        for starts in list_starts(&turn.body, vary) {
            self.by_list_start.extend(starts.into_iter().map(|start| (start, turn.number)));
        }
    }

    fn index(&mut self, node: &Node) {
        if node.size() < SHARED_PROSE_BYTES || self.places.contains_key(node) {
            return;
        }
        for (index, item) in node.items().iter().enumerate() {
            self.below(&index.to_string(), |writer| writer.index(item));
        }
        for (name, value) in node.members() {
            self.below(name, |writer| writer.index(value));
        }
        if let Data::Streamed { text, .. } = node.data() {
            self.below("$text", |writer| writer.index(text));
        }
        self.note_place(node);
    }

    fn note_place(&mut self, node: &Node) {
        let is_prose =
            node.as_text().is_some_and(|text| text.len() >= SHARED_PROSE_BYTES && text.contains(' '));
        if is_prose || node.size() >= SHARED_BYTES {
            self.places.insert(node.clone(), self.pointer.clone());
            if !node.members().is_empty() {
                self.by_keys.insert(keys_hash(node), (node.clone(), self.pointer.clone()));
            }
        }
    }

    fn below<T>(&mut self, segment: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.pointer.len();
        push_segment(&mut self.pointer, segment);
        let result = work(self);
        self.pointer.truncate(length);
        result
    }

    /// A body is written as the changes to the earlier body that has most of it.
    fn body(&mut self, body: &Node, earlier: &Turns, vary: &Vary) -> Tree {
        let longest_starts = list_starts(body, vary).filter_map(|starts| {
            earlier.get(starts.iter().rev().find_map(|start| self.by_list_start.get(start))?)
        });
        let candidates = earlier.values().last().into_iter().chain(longest_starts).map(|turn| {
            let swaps = freed_swaps(&turn.body, body, vary);
            let base = swapped(&turn.body, &swaps);
            (kept_bytes(body, &base), turn.number, swaps, base)
        });
        let best = candidates.max_by_key(|(kept, ..)| *kept).filter(|(kept, ..)| *kept > 0);
        let Some((_, number, swaps, base)) = best.filter(|_| !body.members().is_empty()) else {
            return self.value(body, false);
        };
        let mut members = vec![member("$like", Tree::string(&format!("{number}/body")))];
        if !swaps.is_empty() {
            let swaps = swaps.into_iter().map(|(old, new)| (old, Tree::string(&new)));
            members.push(member("$with", Tree::Object(swaps.collect())));
        }
        members.extend(self.members(body, Some(&base), false));
        Tree::Object(members)
    }

    /// The members that `base` does not have as they are.
    fn members(&mut self, object: &Node, base: Option<&Node>, in_answer: bool) -> Members {
        let mut members = Vec::new();
        let dropped =
            base.map_or(&[][..], Node::members).iter().filter(|(name, _)| object.get(name).is_none());
        let dropped: Vec<Tree> = dropped.map(|(name, _)| Tree::string(name)).collect();
        if !dropped.is_empty() {
            members.push(member("$without", Tree::List(dropped)));
        }
        for (name, value) in object.members() {
            let tree = match base.and_then(|base| base.get(name)) {
                Some(old) if old == value => continue,
                Some(old) if !in_answer => self.continuation(value, old),
                _ => self.below(name, |writer| writer.value(value, in_answer)),
            };
            members
                .push((if looks_like_own_key(name) { format!("${name}") } else { name.to_string() }, tree));
        }
        members
    }

    /// A value of a body that may start as the earlier body's does.
    fn continuation(&mut self, node: &Node, base: &Node) -> Tree {
        if kept_bytes(node, base) == 0 {
            return self.value(node, false);
        }
        match node.data() {
            Data::List(items) => {
                let kept = same_items(node, base).count();
                let added = items.iter().skip(kept).map(|item| self.value(item, false));
                Tree::List([own("$first", number(kept))].into_iter().chain(added).collect())
            }
            Data::Text(text) => {
                let kept = kept_bytes(node, base);
                let added = text_tree(text.get(kept..).unwrap_or_default());
                Tree::Object(vec![member("$first", number(kept)), member("$then", added)])
            }
            _ => Tree::Object(
                [vec![member("$keep", number(true))], self.members(node, Some(base), false)].concat(),
            ),
        }
    }

    /// Only in an answer may a value refer to one of its own part of the turn, so only there are places noted.
    fn value(&mut self, node: &Node, in_answer: bool) -> Tree {
        if let Some(place) = self.places.get(node) {
            return own("$same", Tree::string(place));
        }
        let tree = match node.data() {
            Data::Text(text) => text_tree(text),
            Data::Number(mark) if !is_number(mark) => own("$number", Tree::string(mark)),
            Data::Word(_) | Data::Number(_) => Tree::Verbatim(node.to_json()),
            Data::Next(index) => own("$next", number(index)),
            Data::Position => own("$next", Tree::string("position")),
            Data::Streamed { text, pieces } => {
                let text = self.below("$text", |writer| writer.value(text, in_answer));
                let lengths: Vec<String> = pieces.iter().map(usize::to_string).collect();
                Tree::Object(vec![member("$text", text), member("$pieces", Tree::string(&lengths.join(" ")))])
            }
            // An embedding would take a line for each of its numbers.
            Data::List(items)
                if items.iter().all(|item| matches!(item.data(), Data::Number(n) if is_number(n))) =>
            {
                Tree::Verbatim(node.to_json())
            }
            Data::List(items) => {
                let items = items.iter().enumerate();
                Tree::List(
                    items
                        .map(|(at, item)| self.below(&at.to_string(), |writer| writer.value(item, in_answer)))
                        .collect(),
                )
            }
            Data::Object(_) => self.object(node, in_answer),
        };
        if in_answer {
            self.note_place(node);
        }
        tree
    }

    /// Providers wrap each answer in much the same settings, which are written only where they change.
    fn object(&mut self, node: &Node, in_answer: bool) -> Tree {
        let alike = self.by_keys.get(&keys_hash(node)).filter(|(other, _)| {
            let equal = node.members().iter().zip(other.members()).filter(|(own, other)| own == other);
            in_answer
                && equal.map(|(name, _)| name.0.len() + name.1.size() + 6).sum::<usize>() >= SHARED_BYTES
        });
        let Some((base, place)) = alike.cloned() else {
            return Tree::Object(self.members(node, None, in_answer));
        };
        Tree::Object(
            [vec![member("$like", Tree::string(&place))], self.members(node, Some(&base), true)].concat(),
        )
    }
}

/// For each list in a body, a hash of its first item, of its first two, and so on.
fn list_starts<'a>(body: &'a Node, vary: &'a Vary) -> impl Iterator<Item = Vec<u64>> + 'a {
    body.members().iter().map(|(name, list)| {
        let hashes = list.items().iter().scan(FxBuildHasher.hash_one(name), |hash, item| {
            *hash = joined(*hash, vary.shape(item));
            Some(*hash)
        });
        hashes.collect()
    })
}

/// The freed values of `base` that are others in `body`. With these swapped, a dated prompt need not be repeated.
fn freed_swaps(base: &Node, body: &Node, vary: &Vary) -> Vec<(String, String)> {
    let mut comparison = Comparison::new(vary, true);
    comparison.values(base, body, true);
    let mut swaps = IndexMap::new();
    for pair in comparison.pairs.into_iter().filter(|pair| pair.recorded != pair.sent) {
        swaps.entry(pair.recorded).or_insert(pair.sent);
    }
    swaps.into_iter().collect()
}

fn same_items<'a>(list: &'a Node, base: &'a Node) -> impl Iterator<Item = &'a Node> {
    list.items().iter().zip(base.items()).take_while(|(own, other)| own == other).map(|(item, _)| item)
}

/// How much of `node` need not be written when it is written as a change to `base`.
fn kept_bytes(node: &Node, base: &Node) -> usize {
    if node == base {
        return node.size();
    }
    match (node.data(), base.data()) {
        (Data::List(_), _) => same_items(node, base).map(Node::size).sum(),
        (Data::Object(members), _) => {
            members.iter().filter_map(|(name, value)| Some(kept_bytes(value, base.get(name)?))).sum()
        }
        (Data::Text(text), Data::Text(old)) => {
            let same = text.chars().zip(old.chars()).take_while(|(own, other)| own == other);
            Some(same.map(|(letter, _)| letter.len_utf8()).sum())
                .filter(|&bytes| bytes >= SHARED_BYTES)
                .unwrap_or(0)
        }
        _ => 0,
    }
}

fn keys_hash(object: &Node) -> u64 {
    object.members().iter().fold(0, |hash, (name, _)| FxBuildHasher.hash_one((hash, name)))
}

/// A long text is written line by line, so that a diff of the file shows which line of a prompt changed.
fn text_tree(text: &str) -> Tree {
    if text.len() > LINE_WIDTH && text.contains('\n') {
        own("$lines", Tree::List(text.split('\n').map(Tree::string).collect()))
    } else {
        Tree::string(text)
    }
}

fn member(name: &str, value: Tree) -> (String, Tree) {
    (name.to_owned(), value)
}

fn own(key: &str, value: Tree) -> Tree {
    Tree::Object(vec![member(key, value)])
}

fn number(value: impl ToString) -> Tree {
    Tree::Verbatim(value.to_string())
}

/// Keeps a list or an object on one line if it fits. `taken` is the width of the key before it.
fn lay_out(out: &mut String, tree: &Tree, indent: &str, taken: usize) {
    let (brackets, children): (_, Vec<(String, &Tree)>) = match tree {
        Tree::Verbatim(json) => return out.push_str(json),
        Tree::List(items) => (["[", "]"], items.iter().map(|item| (String::new(), item)).collect()),
        Tree::Object(members) => {
            (["{", "}"], members.iter().map(|(name, value)| (quote(name) + ": ", value)).collect())
        }
    };
    let inner = format!("{indent}  ");
    let fits = children.is_empty() || indent.len() + taken + width_of(tree) <= LINE_WIDTH;
    out.push_str(brackets[0]);
    for (index, (key, child)) in children.iter().enumerate() {
        let separator = if index == 0 {
            ""
        } else if fits {
            ", "
        } else {
            ","
        };
        out.extend(if fits { [separator, "", "", key] } else { [separator, "\n", &inner, key] });
        lay_out(out, child, if fits { "" } else { &inner }, key.len());
    }
    out.extend(if fits { ["", "", brackets[1]] } else { ["\n", indent, brackets[1]] });
}

fn width_of(tree: &Tree) -> usize {
    match tree {
        Tree::Verbatim(json) => json.len(),
        Tree::List(items) => items.iter().map(|item| width_of(item) + 2).sum(),
        Tree::Object(members) => members.iter().map(|(name, value)| name.len() + width_of(value) + 6).sum(),
    }
}
