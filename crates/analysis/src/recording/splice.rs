//! Makes many changes to JSON text in one pass. The rest of the text stays byte for byte.

use rustc_hash::FxHashMap;
use toolmock::read::indentation;
use toolmock::value::json::{Json, Tree, Value, quote};

use crate::authoring::Style;

/// What happens to the items of one list, or to the members of one object.
#[derive(Default)]
pub(super) struct Changes {
    /// By position.
    existing: FxHashMap<usize, Change>,
    /// An item has no name.
    added: Vec<(Option<String>, Tree)>,
}

pub(super) enum Change {
    Remove,
    Replace(Tree),
    Inside(Changes),
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.existing.is_empty() && self.added.is_empty()
    }

    pub fn change(&mut self, position: usize, change: Change) {
        if !matches!(&change, Change::Inside(inner) if inner.is_empty()) {
            self.existing.insert(position, change);
        }
    }

    pub fn add(&mut self, name: Option<&str>, value: Tree) {
        self.added.push((name.map(str::to_owned), value));
    }

    /// Replaces the member of `object`, or adds it.
    pub fn set(&mut self, object: Value<'_>, name: &str, value: Tree) {
        match position_of(object, name) {
            Some(position) => self.change(position, Change::Replace(value)),
            None => self.add(Some(name), value),
        }
    }

    /// Changes what is inside a member of `object`. A member that is missing is made from what `inner` adds.
    pub fn inside(&mut self, object: Value<'_>, name: &str, inner: Self) {
        if let Some(position) = position_of(object, name) {
            return self.change(position, Change::Inside(inner));
        }
        let Some((first_name, _)) = inner.added.first() else { return };
        let made = match first_name {
            Some(_) => Tree::Object(
                inner.added.into_iter().map(|(name, it)| (name.unwrap_or_default(), it)).collect(),
            ),
            None => Tree::List(inner.added.into_iter().map(|(_, item)| item).collect()),
        };
        self.add(Some(name), made);
    }

    /// The text of `document` with the changes made to its root.
    pub fn apply(&self, document: &Json) -> String {
        let (text, root) = (document.text(), document.root());
        let writer = Writer { text, style: Style::of(text), is_compact: !text.trim_end().contains('\n') };
        let mut out = writer.part(0, root.span().start).to_owned();
        writer.write(&mut out, root, self, "");
        out + writer.part(root.span().end, text.len())
    }
}

fn position_of(object: Value<'_>, name: &str) -> Option<usize> {
    object.members().position(|(key, _)| key == name)
}

struct Writer<'a> {
    text: &'a str,
    style: Style<'a>,
    is_compact: bool,
}

impl<'a> Writer<'a> {
    fn part(&self, start: usize, end: usize) -> &'a str {
        self.text.get(start..end).unwrap_or_default()
    }

    /// `outer` is the indentation of the line that `parent` starts on.
    fn write(&self, out: &mut String, parent: Value<'_>, changes: &Changes, outer: &str) {
        let line_of = |indent: &str| {
            if self.is_compact { String::new() } else { [self.style.newline, indent].concat() }
        };
        let indent_after =
            |lead: &str| lead.rsplit_once('\n').map_or(outer, |(_, it)| indentation(it)).to_owned();
        let (open, close) = (parent.span().start + 1, parent.span().end - 1);
        out.push_str(self.part(open - 1, open));
        let members = parent.entries().map(|(key, value)| (key.span().start, value));
        let slots = parent.items().map(|item| (item.span().start, item)).chain(members);
        let (mut end, mut is_first, mut lead) = (open, true, line_of(&[outer, self.style.unit].concat()));
        for (position, (start, value)) in slots.enumerate() {
            let gap = self.part(end, start);
            lead = gap.rsplit(',').next().unwrap_or_default().to_owned();
            end = value.span().end;
            let change = changes.existing.get(&position);
            if matches!(change, Some(Change::Remove)) {
                continue;
            }
            out.extend([if is_first { &lead } else { gap }, self.part(start, value.span().start)]);
            is_first = false;
            match change {
                Some(Change::Inside(inner)) => self.write(out, value, inner, &indent_after(&lead)),
                Some(Change::Replace(new)) => out.push_str(&self.laid_out(new, &indent_after(&lead))),
                _ => out.push_str(value.source()),
            }
        }
        for (name, value) in &changes.added {
            out.extend([if is_first { "" } else { "," }, &lead]);
            is_first = false;
            out.extend(name.iter().map(|name| quote(name) + if self.is_compact { ":" } else { ": " }));
            out.push_str(&self.laid_out(value, &indent_after(&lead)));
        }
        out.push_str(&if parent.is_empty() { line_of(outer) } else { self.part(end, close).to_owned() });
        out.push_str(self.part(close, close + 1));
    }

    fn laid_out(&self, value: &Tree, indent: &str) -> String {
        let compact = value.compact();
        match Json::parse(&compact) {
            Ok(json) if !self.is_compact => self.style.lay_out(json.root(), indent),
            _ => compact,
        }
    }
}
