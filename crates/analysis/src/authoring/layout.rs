//! Lays JSON out over lines, with its keys, strings and numbers as they were written.

use toolmock::read::indentation;
use toolmock::value::json::{Kind, Value};

/// Lists and objects whose compact text is no longer than this stay on one line.
const INLINE_BYTES: usize = 64;

/// How a document is laid out, so that what is added looks like the rest.
pub(crate) struct Style<'a> {
    pub newline: &'a str,
    /// One level of indentation.
    pub unit: &'a str,
}

impl<'a> Style<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut indents = text.lines().map(indentation).filter(|indent| !indent.is_empty());
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Self { newline, unit: indents.next().unwrap_or("  ") }
    }

    /// `value` as it would stand on a line that starts with `indent`.
    pub fn lay_out(&self, value: Value<'_>, indent: &str) -> String {
        let mut out = String::new();
        self.write(&mut out, value, indent);
        out
    }

    fn write(&self, out: &mut String, value: Value<'_>, indent: &str) {
        if !value.is_container() || value.is_empty() {
            return out.push_str(&value.compact());
        }
        let is_list = value.kind() == Kind::List;
        let inner = [indent, self.unit].concat();
        let (first, between, last) = if value.compact_start(INLINE_BYTES).len() <= INLINE_BYTES {
            let padding = if is_list { "" } else { " " };
            (padding.to_owned(), ", ".to_owned(), padding.to_owned())
        } else {
            (
                [self.newline, &inner].concat(),
                [",", self.newline, &inner].concat(),
                [self.newline, indent].concat(),
            )
        };
        out.push(if is_list { '[' } else { '{' });
        let members = value.entries().map(|(key, member)| (Some(key), member));
        for (index, (key, member)) in value.items().map(|item| (None, item)).chain(members).enumerate() {
            out.push_str(if index == 0 { &first } else { &between });
            out.extend(key.iter().flat_map(|key| [key.source(), ": "]));
            self.write(out, member, &inner);
        }
        out.extend([last.as_str(), if is_list { "]" } else { "}" }]);
    }
}
