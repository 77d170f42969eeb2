//! A `when` or a `where` in the list form, and a case's raw match.

use super::Reader;
use super::reader::MOST_CHOICES;
use crate::format::{Condition, Entry, GroupKind, Limits, Op, Origin, RawMatch, Test};
use crate::matching::{compile_pattern, compile_test, without};
use crate::value::json::{Json, Kind, Value};
use crate::value::path::Path;
use crate::value::pattern::Pattern;
use crate::value::text::LetterCase;
use crate::value::wording::{alternatives, closest, counted, grouped, quoted, suggestion};

pub(super) const GROUPS: [&str; 3] = ["anyOf", "allOf", "not"];
pub(super) const OVER_ITEMS: [&str; 2] = ["some", "every"];

/// A callback that gets each comparison's value, and whether the comparison is outside every group. If the value has
/// placeholders, it returns the number of the slot that will fill it.
pub type SlotFor<'s> = &'s mut dyn FnMut(&mut Reader, Value<'_>, bool) -> Option<usize>;

/// Reads the entries of one `when` or `where`.
pub(super) struct Entries<'s> {
    /// What the list form calls the path: `arg` or `field`.
    pub subject: &'static str,
    slot_for: SlotFor<'s>,
    count: usize,
    depth: usize,
    /// The length of the reader's pointer at the group that is being read.
    base: usize,
    /// The letter case mode for comparisons without `matchCase`. In the short form, nested comparisons inherit it.
    pub case: LetterCase,
}

pub fn conditions(reader: &mut Reader, value: Value<'_>) -> Option<Vec<Entry>> {
    whole(reader, value, "arg", &mut |_, _, _| None)
}

/// A `where`.
pub fn filter(reader: &mut Reader, value: Value<'_>, slot_for: SlotFor<'_>) -> Option<Vec<Entry>> {
    whole(reader, value, "field", slot_for)
}

fn whole(
    reader: &mut Reader,
    value: Value<'_>,
    subject: &'static str,
    slot_for: SlotFor<'_>,
) -> Option<Vec<Entry>> {
    let base = reader.pointer().len();
    let mut entries = Entries { subject, slot_for, count: 0, depth: 0, base, case: LetterCase::Ignored };
    let read = entries.either_form(reader, value);
    if entries.count > reader.limits.conditions {
        let found = format!("the case has {}", counted(entries.count, "condition"));
        reader.over_limit(&found, "conditions", reader.limits.conditions, Limits::MOST.conditions);
    }
    read
}

impl Entries<'_> {
    fn either_form(&mut self, reader: &mut Reader, value: Value<'_>) -> Option<Vec<Entry>> {
        match value.kind() {
            Kind::List => self.list(reader, value),
            Kind::Object => self.short_form(reader, value),
            _ if self.depth > 0 => {
                let help = "To compare the item itself, write { \"$item\": ... }.";
                reader.wrong_type(value, "an object of paths or a list", help)
            }
            _ => {
                let help = "Write an object such as { \"city\": \"Oslo\" }, or a list of conditions.";
                reader.wrong_type(value, "an object of paths or a list", help)
            }
        }
    }

    fn list(&mut self, reader: &mut Reader, list: Value<'_>) -> Option<Vec<Entry>> {
        let mut entries = Vec::with_capacity(list.items().take(Limits::MOST.conditions).count());
        for (index, item) in list.items().enumerate() {
            if reader.has_given_up() {
                return None;
            }
            entries.extend(reader.inside(&index.to_string(), |reader| self.entry(reader, item)));
        }
        Some(entries)
    }

    fn entry(&mut self, reader: &mut Reader, object: Value<'_>) -> Option<Entry> {
        let has = |name: &&str| object.get(name).is_some();
        let group = if has(&"op") { None } else { GROUPS.into_iter().chain(OVER_ITEMS).find(has) };
        let Some(name) = group else {
            return self.condition(reader, object);
        };
        let what = format!("a group with \"{name}\"");
        let kind = if OVER_ITEMS.contains(&name) {
            reader.object(object, &what, &[self.subject, name])?;
            reader.require(object, self.subject, "\"the list's name\"");
            GroupKind::Items { list: reader.field(object, self.subject, path)?, every: name == "every" }
        } else {
            reader.object(object, &what, &[name])?;
            match name {
                "anyOf" => GroupKind::AnyOf,
                "allOf" => GroupKind::AllOf,
                _ => GroupKind::Not,
            }
        };
        let origin = self.origin(reader, None);
        let inner = object.get(name)?;
        self.group(reader, kind, origin, |entries, reader| {
            reader.inside(name, |reader| match name {
                "not" => Some(vec![entries.entry(reader, inner)?]),
                "some" | "every" => entries.of_items(reader, inner),
                _ => entries.choices(reader, name, inner),
            })
        })
    }

    fn choices(&mut self, reader: &mut Reader, name: &str, list: Value<'_>) -> Option<Vec<Entry>> {
        if list.kind() != Kind::List {
            return reader.wrong_type(list, "a list", "Put the conditions in square brackets.");
        }
        if list.is_empty() {
            reader.error(
                "bad-value",
                format!("\"{name}\" is empty"),
                "Add a condition, or remove the group.",
            );
        }
        self.list(reader, list)
    }

    /// What `some` or `every` asks of an item.
    pub fn of_items(&mut self, reader: &mut Reader, value: Value<'_>) -> Option<Vec<Entry>> {
        // An empty `some` or `every` still demands a list with items, so it counts as one condition.
        if value.is_empty() {
            self.count_one()?;
        }
        self.either_form(reader, value)
    }

    pub fn group(
        &mut self,
        reader: &mut Reader,
        kind: GroupKind,
        origin: Origin,
        read: impl FnOnce(&mut Self, &mut Reader) -> Option<Vec<Entry>>,
    ) -> Option<Entry> {
        let outer = std::mem::replace(&mut self.base, reader.pointer().len());
        self.depth += 1;
        let parts = read(self, reader);
        self.depth -= 1;
        self.base = outer;
        Some(Entry::group(kind, parts?, origin))
    }

    /// Records where the entry at the reader's place was written. In the short form, `member` is the length of the
    /// reader's pointer at the argument's name.
    pub fn origin(&self, reader: &Reader, member: Option<usize>) -> Origin {
        Origin {
            pointer: reader.pointer().get(self.base..).unwrap_or_default().into(),
            member_length: member.map(|member| member.saturating_sub(self.base)),
        }
    }

    /// Counts a condition. Returns `None` past the highest limit, so that further conditions are counted but not
    /// compiled.
    pub fn count_one(&mut self) -> Option<()> {
        self.count += 1;
        (self.count <= Limits::MOST.conditions).then_some(())
    }

    pub fn letter_case(&self, reader: &mut Reader, object: Value<'_>) -> LetterCase {
        match reader.field(object, "matchCase", Reader::flag) {
            Some(true) => LetterCase::Counts,
            Some(false) => LetterCase::Ignored,
            None => self.case,
        }
    }

    fn condition(&mut self, reader: &mut Reader, object: Value<'_>) -> Option<Entry> {
        self.count_one()?;
        let fields = [self.subject, "op", "value", "matchCase"];
        if object.kind() == Kind::Object
            && !object.is_empty()
            && fields.iter().all(|name| object.get(name).is_none())
        {
            return self.not_a_condition(reader, object, &fields);
        }
        reader.object(object, "a condition", &fields)?;
        let example = if self.subject == "arg" { "\"the argument's name\"" } else { "\"the field's name\"" };
        reader.require(object, self.subject, example);
        reader.require(object, "op", "\"is\", or another comparison");
        let arg = reader.field(object, self.subject, path);
        let case = self.letter_case(reader, object);
        let op = reader.field(object, "op", op)?;
        let value = object.get("value");
        let test = match value {
            Some(_) => reader.inside("value", |reader| self.test(reader, op, value, case)),
            None => self.test(reader, op, value, case),
        }?;
        let value = value.filter(|value| value.kind() != Kind::Null).map(Json::from);
        Some(Entry::Condition(Condition {
            arg: arg?,
            op,
            value,
            case,
            test,
            origin: self.origin(reader, None),
        }))
    }

    /// Reports an object with no field of a condition: a misspelled group, or the short form inside a list.
    fn not_a_condition(&self, reader: &mut Reader, object: Value<'_>, fields: &[&str]) -> Option<Entry> {
        let (key, _) = object.members().next()?;
        let meant = match key.trim_start_matches('$') {
            "or" | "oneOf" | "any" => Some("anyOf"),
            "and" | "all" => Some("allOf"),
            _ => closest(&key, GROUPS.iter().chain(fields).copied()),
        };
        let help = match meant {
            Some(meant) => format!("Did you mean \"{meant}\"?"),
            None => format!(
                "Use {}. The short form is an object, with no square brackets around it.",
                alternatives(fields)
            ),
        };
        reader.error_at(
            &key,
            "unknown-field",
            format!("{} is not a field of a condition", quoted(&key)),
            &help,
        );
        None
    }

    /// Compiles one comparison. The reader's pointer is at the comparison's value, if it has one.
    pub fn test(
        &mut self,
        reader: &mut Reader,
        op: Op,
        value: Option<Value<'_>>,
        case: LetterCase,
    ) -> Option<Test> {
        if let Some(value) = value.filter(|_| op.takes_value()) {
            match (self.slot_for)(reader, value, self.depth == 0) {
                Some(_) if op == Op::Matches => {
                    let help = "Use \"contains\", \"startsWith\" or \"endsWith\" for text from the call.";
                    reader.error("bad-value", "a pattern cannot hold a placeholder".to_owned(), help);
                    return None;
                }
                Some(slot) => return Some(Test::Open(slot)),
                None if op == Op::IsOneOf => count_choices(reader, value)?,
                None => {}
            }
        }
        let test = compile_test(op, value, case, &mut reader.pattern_size_left);
        reader.accept(test)
    }
}

fn count_choices(reader: &mut Reader, choices: Value<'_>) -> Option<()> {
    let count = choices.as_str().map_or_else(|| choices.items().count(), |text| text.split(',').count());
    let Some(left) = reader.choices_left.checked_sub(count) else {
        let message = format!("the set's \"isOneOf\" lists have over {} items in all", grouped(MOST_CHOICES));
        reader.error("limit", message, "This limit is fixed. Use a pattern or a range, or split the set.");
        return None;
    };
    reader.choices_left = left;
    Some(())
}

pub fn path(reader: &mut Reader, value: Value<'_>) -> Option<Path> {
    let written = reader.text(value)?;
    Some(written_path(reader, &written))
}

pub(super) fn written_path(reader: &mut Reader, written: &str) -> Path {
    if written.is_empty() {
        let help = "Write an argument's name, or a path such as patient.name.";
        reader.error("bad-value", "the argument's name is empty".to_owned(), help);
    }
    Path::parse(written)
}

fn op(reader: &mut Reader, value: Value<'_>) -> Option<Op> {
    let typed = reader.text(value)?;
    Op::parse(&typed).or_else(|| {
        let help = usual_slip(&typed).map_or_else(|| suggestion(&typed, &Op::names()), str::to_owned);
        reader.error("unknown-comparison", format!("{} is not a comparison", quoted(&typed)), &help);
        None
    })
}

/// Help for a comparison's name as other tools have it.
pub(super) fn usual_slip(typed: &str) -> Option<&'static str> {
    Some(match typed.to_ascii_lowercase().as_str() {
        "equals" | "equal" | "===" => "Use \"is\" for any value, or \"eq\" for numbers.",
        "in" => "Did you mean \"isOneOf\"?",
        "includes" => "Did you mean \"contains\"?",
        "regex" | "regexp" | "pattern" => "Did you mean \"matches\"?",
        "exists" => "Did you mean \"isPresent\"?",
        _ => return None,
    })
}

pub fn raw(reader: &mut Reader, value: Value<'_>) -> Option<RawMatch> {
    reader.object(value, "a raw match", &["subset", "equals", "ignore", "matches"])?;
    let ignore = reader.field(value, "ignore", |reader, list| reader.list(list, path)).unwrap_or_default();
    if !ignore.is_empty() && value.get("equals").is_none() {
        let help = "Add \"equals\", or remove \"ignore\".";
        reader.error_at("ignore", "bad-value", "\"ignore\" only applies to \"equals\"".to_owned(), help);
    }
    let equals = reader.field(value, "equals", arguments);
    Some(RawMatch {
        subset: reader.field(value, "subset", arguments),
        equals: equals.map(|equals| without(equals.root(), &ignore).unwrap_or(equals)),
        matches: reader.field(value, "matches", raw_pattern),
        ignore,
    })
}

fn arguments(reader: &mut Reader, value: Value<'_>) -> Option<Json> {
    if value.kind() == Kind::Object {
        return Some(value.into());
    }
    reader.wrong_type(
        value,
        "an object",
        "Arguments are an object, such as { \"id\": 1 }. Write it unquoted.",
    )
}

fn raw_pattern(reader: &mut Reader, value: Value<'_>) -> Option<(Json, Pattern)> {
    let pattern = compile_pattern(&reader.text(value)?, LetterCase::Counts, &mut reader.pattern_size_left);
    Some((value.into(), reader.accept(pattern)?))
}
