//! One change to JSON text, by JSON Pointer. The rest of the text stays byte for byte.

use std::ops::Range;

use toolmock::error::Error;
use toolmock::read::indentation;
use toolmock::value::json::{Kind, Value, quote};

use super::layout::Style;
use super::{child, parse, refusal, segments};

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Replaces or adds this JSON, making any objects that are missing on the way.
    Set(&'a str),
    /// Puts this JSON into a list before the index, or last for `-`.
    Insert(&'a str),
    Remove,
    /// Moves an item or member to this place among its siblings.
    Move(usize),
    Rename(&'a str),
}

type Splice = (Range<usize>, String);

pub fn edit(text: &str, pointer: &str, edit: Edit<'_>) -> Result<String, Error> {
    let (mark, document) = parse(text)?;
    let editor = Editor { text: document.text(), style: Style::of(document.text()), pointer };
    let (range, replacement) = editor.splice(document.root(), &segments(pointer)?, edit)?;
    Ok([mark, editor.part(0..range.start), &replacement, editor.part(range.end..editor.text.len())].concat())
}

struct Editor<'a> {
    text: &'a str,
    style: Style<'a>,
    pointer: &'a str,
}

/// The span of each item, or of each member from its key to its value's end.
fn slots(parent: Value<'_>) -> Vec<Range<usize>> {
    let members = parent.entries().map(|(key, value)| key.span().start..value.span().end);
    parent.items().map(Value::span).chain(members).collect()
}

impl<'a> Editor<'a> {
    fn part(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    fn splice(&self, here: Value<'_>, path: &[String], edit: Edit<'_>) -> Result<Splice, Error> {
        let Some((segment, rest)) = path.split_first() else {
            let Edit::Set(json) = edit else {
                return Err(refusal(self.pointer, "is the whole document, which can only be set"));
            };
            return Ok((here.span(), self.laid_out(json, self.indent_at(here.span().start))?));
        };
        match (child(here, segment), edit) {
            (Some(target), Edit::Set(_)) => self.splice(target, rest, edit),
            (Some(next), _) if !rest.is_empty() => self.splice(next, rest, edit),
            (Some(_), Edit::Insert(json)) if here.kind() == Kind::List => self.add(here, segment, json),
            (Some(target), _) => self.change(here, target, edit),
            (None, Edit::Set(json)) => self.add(here, segment, &wrapped(json, rest, false)?),
            (None, Edit::Insert(json)) => self.add(here, segment, &wrapped(json, rest, true)?),
            (None, Edit::Remove) => Ok((0..0, String::new())),
            (None, _) => Err(refusal(self.pointer, "names nothing in the text")),
        }
    }

    fn change(&self, parent: Value<'_>, target: Value<'_>, edit: Edit<'_>) -> Result<Splice, Error> {
        let slots = slots(parent);
        let index = slots.partition_point(|slot| slot.end < target.span().end);
        let key = parent.entries().nth(index).map(|(key, _)| key);
        match (edit, key) {
            (Edit::Remove, _) => Ok((removed_span(parent, &slots, index), String::new())),
            (Edit::Move(to), _) if to < slots.len() => Ok(self.moved(&slots, index, to)),
            (Edit::Move(_), _) => Err(refusal(self.pointer, "cannot move past the end")),
            (Edit::Rename(name), Some(key)) if key.is_string(name) => Ok((0..0, String::new())),
            (Edit::Rename(name), Some(key)) if parent.get(name).is_none() => Ok((key.span(), quote(name))),
            (Edit::Rename(_), Some(_)) => Err(refusal(self.pointer, "cannot take a name that is in use")),
            (Edit::Rename(_), None) => Err(refusal(self.pointer, "is in a list, and has no name")),
            _ => Err(refusal(self.pointer, "is already there")),
        }
    }

    /// Reorders the items or members, and leaves the commas and white space between them where they are.
    fn moved(&self, slots: &[Range<usize>], from: usize, to: usize) -> Splice {
        let affected = slots.get(from.min(to)..=from.max(to)).unwrap_or_default();
        let mut texts: Vec<&str> = affected.iter().map(|slot| self.part(slot.clone())).collect();
        let moving = texts.remove(from - from.min(to));
        texts.insert(to - from.min(to), moving);
        let start = affected.first().map_or(0, |slot| slot.start);
        let (mut end, mut replacement) = (start, String::new());
        for (slot, text) in affected.iter().zip(texts) {
            replacement.extend([self.part(end..slot.start), text]);
            end = slot.end;
        }
        (start..end, replacement)
    }

    fn add(&self, parent: Value<'_>, segment: &str, json: &str) -> Result<Splice, Error> {
        let slots = slots(parent);
        let (label, index) = match (parent.kind(), segment.parse()) {
            (Kind::Object, _) => (quote(segment) + if self.is_compact() { ":" } else { ": " }, slots.len()),
            (Kind::List, _) if segment == "-" => (String::new(), slots.len()),
            (Kind::List, Ok(index)) if index <= slots.len() => (String::new(), index),
            _ => return Err(refusal(self.pointer, &format!("leads nowhere in {}", parent.type_name()))),
        };
        let Some(neighbour) = slots.get(index).or(slots.last()) else {
            return self.fill(parent, &label, json);
        };
        let before = self.part(parent.span().start..neighbour.start);
        let lead = self.part(parent.span().start + before.trim_end().len()..neighbour.start);
        let lead = if lead.is_empty() && !self.is_compact() { " " } else { lead };
        let added = label + &self.laid_out(json, self.indent_at(neighbour.start))?;
        Ok(if index < slots.len() {
            (neighbour.start..neighbour.start, [&added, ",", lead].concat())
        } else {
            (neighbour.end..neighbour.end, [",", lead, &added].concat())
        })
    }

    /// Puts the first item or member into an empty list or object. It gets a line of its own, so that later ones do
    /// too.
    fn fill(&self, parent: Value<'_>, label: &str, json: &str) -> Result<Splice, Error> {
        let inside = parent.span().start + 1..parent.span().end - 1;
        let outer = self.indent_at(parent.span().start);
        let inner = [outer, self.style.unit].concat();
        let (added, newline) = ([label, &self.laid_out(json, &inner)?].concat(), self.style.newline);
        Ok((
            inside,
            if self.is_compact() { added } else { [newline, &inner, &added, newline, outer].concat() },
        ))
    }

    fn is_compact(&self) -> bool {
        !self.text.trim_end().contains('\n')
    }

    fn indent_at(&self, offset: usize) -> &'a str {
        indentation(self.part(0..offset).rsplit('\n').next().unwrap_or_default())
    }

    fn laid_out(&self, json: &str, indent: &str) -> Result<String, Error> {
        let (_, json) = parse(json)?;
        Ok(if self.is_compact() { json.root().compact() } else { self.style.lay_out(json.root(), indent) })
    }
}

fn removed_span(parent: Value<'_>, slots: &[Range<usize>], index: usize) -> Range<usize> {
    let previous = index.checked_sub(1).and_then(|previous| slots.get(previous));
    match (previous, slots.get(index), slots.get(index + 1)) {
        (Some(previous), Some(slot), _) => previous.end..slot.end,
        (None, Some(slot), Some(next)) => slot.start..next.start,
        _ => parent.span().start + 1..parent.span().end - 1,
    }
}

/// Wraps `json` in the objects that `path` names. A `-`, or the last step of an insert, makes a list instead.
fn wrapped(json: &str, path: &[String], inserting: bool) -> Result<String, Error> {
    let value = parse(json)?.1.root().compact();
    Ok(path.iter().rev().enumerate().fold(value, |inner, (height, segment)| {
        if segment == "-" || inserting && height == 0 {
            format!("[{inner}]")
        } else {
            format!("{{{}:{inner}}}", quote(segment))
        }
    }))
}

#[cfg(test)]
mod tests {
    use super::{Edit, edit};

    #[test]
    fn removing_takes_one_comma_wherever_the_item_stands() {
        let remove = |text, pointer| edit(text, pointer, Edit::Remove).unwrap();
        assert_eq!(remove("[1, 2, 3]", "/0"), "[2, 3]");
        assert_eq!(remove("[1, 2, 3]", "/2"), "[1, 2]");
        assert_eq!(remove("[ 1 ]", "/0"), "[]");
        assert_eq!(remove("[1]", "/5"), "[1]");
    }

    #[test]
    fn an_added_member_follows_the_line_ends_and_indentation_of_the_text() {
        let edited = edit("\u{feff}{\r\n\t\"a\": 1.50\r\n}", "/b", Edit::Set("2")).unwrap();
        assert_eq!(edited, "\u{feff}{\r\n\t\"a\": 1.50,\r\n\t\"b\": 2\r\n}");
    }

    #[test]
    fn a_missing_parent_is_an_object_for_a_set_and_a_list_for_an_insert() {
        assert_eq!(edit("{}", "/a/0", Edit::Set("1")).unwrap(), r#"{"a":{"0":1}}"#);
        assert_eq!(edit("{}", "/a/0", Edit::Insert("1")).unwrap(), r#"{"a":[1]}"#);
    }

    #[test]
    fn moving_leaves_the_separators_in_place() {
        assert_eq!(edit("[1,  22,333]", "/0", Edit::Move(2)).unwrap(), "[22,  333,1]");
    }
}
