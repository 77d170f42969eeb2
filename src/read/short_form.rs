//! A `when` or a `where` written as an object of paths.

use super::Reader;
use super::condition::{Entries, GROUPS, OVER_ITEMS, usual_slip, written_path};
use crate::format::{Condition, Entry, GroupKind, Op};
use crate::value::json::{Json, Kind, Value};
use crate::value::path::{Path, Step, push_step};
use crate::value::wording::{closest, quoted};

/// The member of the short form that is being read.
struct Member {
    path: Path,
    /// The length of the reader's pointer at this member.
    at: usize,
}

impl Entries<'_> {
    pub fn short_form(&mut self, reader: &mut Reader, object: Value<'_>) -> Option<Vec<Entry>> {
        let has = |name: &str| object.get(name).is_some();
        if has(self.subject) && (has("op") || OVER_ITEMS.into_iter().any(has)) {
            let help = "Put it in square brackets: a condition with these fields belongs in the list form.";
            reader.error(
                "bad-value",
                "this is one condition, where a list of them is expected".to_owned(),
                help,
            );
            return None;
        }
        let mut entries = Vec::new();
        for (key, value) in object.members() {
            if reader.has_given_up() {
                return None;
            }
            reader.inside(&key, |reader| {
                if GROUPS.contains(&&*key) {
                    let help = format!("Groups belong in the list form: write [{{ \"{key}\": ... }}].");
                    return reader.error("bad-value", format!("\"{key}\" stands among paths"), &help);
                }
                let member = Member { path: written_path(reader, &key), at: reader.pointer().len() };
                entries.extend(self.demands(reader, &member, value));
            });
        }
        Some(entries)
    }

    /// The conditions that `value` puts on the member. An object lists comparisons, and any other value means `is`.
    fn demands(&mut self, reader: &mut Reader, member: &Member, value: Value<'_>) -> Vec<Entry> {
        if value.kind() == Kind::Null {
            let help = "Null counts as missing: write { \"isMissing\": true }. To compare with a value, write it, or use \"is\".";
            reader.error(
                "bad-value",
                format!("{} is compared with null", quoted(member.path.as_str())),
                help,
            );
            return Vec::new();
        }
        if value.kind() != Kind::Object {
            return self.comparison(reader, member, Op::Is, Some(value)).into_iter().collect();
        }
        let mut keyed = value.members().filter(|(key, _)| key != "matchCase").peekable();
        if keyed.peek().is_none() {
            let help = "Add one, as in { \"is\": {} } or { \"isPresent\": true }, or use the list form.";
            reader.error("bad-value", format!("{} has no comparison", quoted(member.path.as_str())), help);
        }
        let outer = self.case;
        self.case = self.letter_case(reader, value);
        let mut entries = Vec::new();
        for (key, inner) in keyed {
            if !reader.has_given_up() {
                entries.extend(reader.inside(&key, |reader| self.keyed(reader, member, &key, inner)));
            }
        }
        self.case = outer;
        entries
    }

    fn keyed(&mut self, reader: &mut Reader, member: &Member, key: &str, value: Value<'_>) -> Option<Entry> {
        if let Some(op) = Op::parse(key) {
            if !op.takes_value() && value.as_bool() != Some(true) {
                let help = format!(
                    "For the opposite, write {{ \"not\": {{ \"{}\": true }} }}, or use the list form.",
                    op.name()
                );
                return reader.wrong_type(value, "true", &help);
            }
            return self.comparison(reader, member, op, op.takes_value().then_some(value));
        }
        let origin = self.origin(reader, Some(member.at));
        match key {
            "not" => self.group(reader, GroupKind::Not, origin, |entries, reader| {
                Some(entries.demands(reader, member, value))
            }),
            "some" | "every" => {
                let kind = GroupKind::Items { list: member.path.clone(), every: key == "every" };
                self.group(reader, kind, origin, |entries, reader| entries.of_items(reader, value))
            }
            _ => {
                reader.error(
                    "unknown-field",
                    format!("{} is not a comparison", quoted(key)),
                    &instead(member, key),
                );
                None
            }
        }
    }

    fn comparison(
        &mut self,
        reader: &mut Reader,
        member: &Member,
        op: Op,
        value: Option<Value<'_>>,
    ) -> Option<Entry> {
        self.count_one()?;
        let test = self.test(reader, op, value, self.case)?;
        let arg = member.path.clone();
        let origin = self.origin(reader, Some(member.at));
        Some(Entry::Condition(Condition {
            arg,
            op,
            value: value.map(Json::from),
            case: self.case,
            test,
            origin,
        }))
    }
}

/// What to write for a `key` that is no comparison.
fn instead(member: &Member, key: &str) -> String {
    if GROUPS.contains(&key) {
        return "For one of several values, use \"isOneOf\". Groups belong in the list form.".to_owned();
    }
    let known = Op::names().into_iter().chain(OVER_ITEMS).chain(["not", "matchCase"]);
    let meant = usual_slip(key)
        .map(str::to_owned)
        .or_else(|| Some(format!("Did you mean \"{}\"?", closest(key, known)?)));
    let mut path = member.path.as_str().to_owned();
    push_step(&mut path, &Step::Key(key.into()));
    let ways = format!(
        "To compare a member, write the path {}. To compare the whole object, put it in {{ \"is\": ... }}.",
        quoted(&path)
    );
    meant.map_or_else(|| ways.clone(), |meant| format!("{meant} {ways}"))
}
