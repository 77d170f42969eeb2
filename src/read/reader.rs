//! Walks a document, knowing where it is and collecting what is wrong.

use std::ops::RangeInclusive;

use crate::error::{Diagnostic, Invalid, Severity};
use crate::format::Limits;
use crate::value::json::{Kind, Value, push_segment};
use crate::value::pattern::MAX_SIZE_PER_SET;
use crate::value::wording::{alternatives, closest, grouped, preview, quoted, suggestion};

/// The most `isOneOf` items in one set. In memory an item takes about fifty times the bytes of its shortest spelling.
pub(super) const MOST_CHOICES: usize = 2_000_000;
const MOST_ERRORS: usize = 10_000;
/// An error counts once more toward `MOST_ERRORS` for each of this many bytes in its pointer.
const POINTER_BYTES: usize = 1000;

pub struct Reader {
    pointer: String,
    pub diagnostics: Vec<Diagnostic>,
    pub limits: Limits,
    /// The pattern size that the set has left.
    pub pattern_size_left: usize,
    /// How many more `isOneOf` items the set may have.
    pub choices_left: usize,
    /// Whether a response may stand for a function. Only a set that JavaScript made from an object has them.
    pub allows_functions: bool,
    /// Whether the tool that is being read uses records, which changes how its placeholders are read.
    pub tool_uses_records: bool,
    errors_left: usize,
}

/// Reads one value, or reports why not.
pub(super) type Read<T> = fn(&mut Reader, Value<'_>) -> Option<T>;

impl Reader {
    pub fn at(pointer: &str, limits: Limits) -> Self {
        Self {
            pointer: pointer.to_owned(),
            diagnostics: Vec::new(),
            limits,
            pattern_size_left: MAX_SIZE_PER_SET,
            choices_left: MOST_CHOICES,
            allows_functions: false,
            tool_uses_records: false,
            errors_left: MOST_ERRORS,
        }
    }

    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    pub fn inside<T>(&mut self, segment: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.pointer.len();
        push_segment(&mut self.pointer, segment);
        let result = read(self);
        self.pointer.truncate(outer);
        result
    }

    pub fn error(&mut self, code: &'static str, message: String, help: &str) {
        if self.has_given_up() {
            return;
        }
        self.diagnostics.push(Diagnostic::new(Severity::Error, code, &self.pointer, message, help));
        self.errors_left = self.errors_left.saturating_sub(1 + self.pointer.len() / POINTER_BYTES);
        if self.has_given_up() {
            let message = "there are too many errors to list, so the rest was not read".to_owned();
            let help = "Correct these, and load it again.";
            self.diagnostics.push(Diagnostic::new(Severity::Error, "limit", &self.pointer, message, help));
        }
    }

    /// Whether too many errors have been found. Reading then stops, because further errors would not be reported.
    pub fn has_given_up(&self) -> bool {
        self.errors_left == 0
    }

    pub fn error_at(&mut self, segment: &str, code: &'static str, message: String, help: &str) {
        self.inside(segment, |reader| reader.error(code, message, help));
    }

    pub fn accept<T>(&mut self, result: Result<T, Invalid>) -> Option<T> {
        result.map_err(|invalid| self.error(invalid.code, invalid.message, &invalid.help)).ok()
    }

    pub fn wrong_type<T>(&mut self, value: Value<'_>, expected: &str, help: &str) -> Option<T> {
        let found = match value.kind() {
            Kind::Null | Kind::List | Kind::Object => value.type_name().to_owned(),
            _ => preview(value),
        };
        self.error("bad-value", format!("expected {expected} but found {found}"), help);
        None
    }

    /// Checks that `value` is an object, and reports its fields that are not among `known`.
    pub fn object(&mut self, value: Value<'_>, what: &str, known: &[&str]) -> Option<()> {
        if value.kind() != Kind::Object {
            return self.wrong_type(value, what, &format!("Write an object with {}.", alternatives(known)));
        }
        for (key, _) in value.members().filter(|(key, _)| !known.contains(&key.as_ref())) {
            if self.has_given_up() {
                return None;
            }
            let message = format!("{} is not a field of {what}", quoted(&key));
            self.error_at(&key, "unknown-field", message, &suggestion(&key, known));
        }
        Some(())
    }

    pub fn field<T>(&mut self, object: Value<'_>, name: &str, read: Read<T>) -> Option<T> {
        let value = object.get(name)?;
        self.inside(name, |reader| read(reader, value))
    }

    pub fn require(&mut self, object: Value<'_>, name: &str, example: &str) {
        if object.get(name).is_none() {
            self.error(
                "missing-field",
                format!("\"{name}\" is missing"),
                &format!("Add \"{name}\": {example}."),
            );
        }
    }

    /// The items that could be read, each with its index.
    pub fn numbered<T>(&mut self, list: Value<'_>, read: Read<T>) -> Option<Vec<(usize, T)>> {
        if list.kind() != Kind::List {
            return self.wrong_type(list, "a list", "Put the items in square brackets.");
        }
        let mut items = Vec::with_capacity(list.items().count());
        for (index, item) in list.items().enumerate() {
            if self.has_given_up() {
                return None;
            }
            items.extend(
                self.inside(&index.to_string(), |reader| read(reader, item)).map(|item| (index, item)),
            );
        }
        Some(items)
    }

    pub fn list<T>(&mut self, list: Value<'_>, read: Read<T>) -> Option<Vec<T>> {
        Some(self.numbered(list, read)?.into_iter().map(|(_, item)| item).collect())
    }

    /// The members that could be read, of an object whose keys the user chooses.
    pub(crate) fn named<T>(&mut self, object: Value<'_>, read: Read<T>) -> Option<Vec<(String, T)>> {
        if object.kind() != Kind::Object {
            return self.wrong_type(
                object,
                "an object",
                "Write { \"name\": ... }, with one member for each name.",
            );
        }
        let mut members = Vec::new();
        for (key, value) in object.members() {
            if self.has_given_up() {
                return None;
            }
            members.extend(
                self.inside(&key, |reader| read(reader, value)).map(|value| (key.into_owned(), value)),
            );
        }
        Some(members)
    }

    pub fn text(&mut self, value: Value<'_>) -> Option<String> {
        value
            .as_str()
            .map(String::from)
            .or_else(|| self.wrong_type(value, "text", "Write text in double quotes."))
    }

    pub fn name(&mut self, value: Value<'_>) -> Option<String> {
        let name = self.text(value)?;
        if name.trim().is_empty() {
            self.error(
                "bad-value",
                "the name is blank".to_owned(),
                "Give it a name that says what it is for.",
            );
        }
        Some(name)
    }

    pub fn flag(&mut self, value: Value<'_>) -> Option<bool> {
        value
            .as_bool()
            .or_else(|| self.wrong_type(value, "a boolean", "Write true or false, without quotes."))
    }

    pub fn integer(&mut self, value: Value<'_>, range: RangeInclusive<i64>) -> Option<i64> {
        let number = value.as_number().and_then(|number| number.as_integer());
        number.filter(|number| range.contains(number)).or_else(|| {
            let expected = match range.into_inner() {
                (least, i64::MAX) => format!("a whole number of {least} or more"),
                (least, most) => format!("a whole number from {least} to {most}"),
            };
            self.wrong_type(value, &expected, &format!("Write {expected}, without quotes."))
        })
    }

    /// The index of the name that `value` is.
    pub fn choice(&mut self, value: Value<'_>, names: &[&str]) -> Option<usize> {
        names.iter().position(|name| value.is_string(name)).or_else(|| {
            let help = suggestion(&value.as_str().unwrap_or_default(), names);
            self.wrong_type(value, &alternatives(names), &help)
        })
    }

    /// Reports text that stands where a response or one of `words` should.
    pub fn unknown_word<T>(&mut self, value: Value<'_>, words: &[&str]) -> Option<T> {
        let typed = value.as_str().unwrap_or_default();
        let help = match closest(&typed, words.iter().copied()) {
            Some(_) => suggestion(&typed, words),
            None => "A response is an object, such as { \"json\": [] } or { \"text\": \"done\" }.".to_owned(),
        };
        self.wrong_type(value, &format!("a response or {}", alternatives(words)), &help)
    }

    /// Reports that the set is over its limit named `setting`. `found` says what was counted, and `most` is the
    /// highest that the limit can be raised to.
    pub fn over_limit(&mut self, found: &str, setting: &str, limit: usize, most: usize) {
        let help = if limit < most {
            format!("Raise it with \"limits\": {{ \"{setting}\": N }} in the set, up to {}.", grouped(most))
        } else {
            format!("\"limits\".\"{setting}\" can go no higher, so split this up.")
        };
        self.error("limit", format!("{found}, over the limit of {}", grouped(limit)), &help);
    }
}
