//! Text with a schema's format, pattern and length.

use super::{count, offered, pattern};
use crate::json_schema::Form;
use crate::value::json::Value;

const MAX_LETTERS: usize = 100_000;

/// `N` becomes a digit. The addresses are those reserved for examples.
const FORMATS: [(&str, &str); 17] = [
    ("date-time", "2030-01-1NT09:30:00Z"),
    ("date", "2030-01-1N"),
    ("time", "09:3N:00Z"),
    ("duration", "PND"),
    ("email", "userN@example.com"),
    ("hostname", "hostN.example.com"),
    ("ipv4", "192.0.2.N"),
    ("ipv6", "2001:db8::N"),
    ("uri", "https://example.com/N"),
    ("url", "https://example.com/N"),
    ("uri-reference", "/example/N"),
    ("uri-template", "/example/N/{id}"),
    ("uuid", "00000000-0000-4000-8000-00000000000N"),
    ("uuid4", "00000000-0000-4000-8000-00000000000N"),
    ("json-pointer", "/example/N"),
    ("relative-json-pointer", "0/example/N"),
    ("byte", "MTIN"),
];

/// Whether `text` has the length and pattern.
pub(super) fn fits(form: &Form<'_>, text: &str) -> bool {
    let lengths = count(form, "minLength").unwrap_or(0)..=count(form, "maxLength").unwrap_or(usize::MAX);
    lengths.contains(&text.chars().count())
        && form.all("pattern").filter_map(Value::as_str).all(|source| pattern::finds(&source, text))
}

pub(super) fn sample(form: &Form<'_>, name: &str, nth: usize) -> String {
    let least = count(form, "minLength").unwrap_or(0).min(MAX_LETTERS);
    let most = count(form, "maxLength").unwrap_or(usize::MAX);
    let source = form.get("pattern").and_then(Value::as_str);
    let fits = |text: &String| fits(form, text);
    let format = FORMATS.iter().find(|row| form.all("format").any(|format| format.is_string(row.0)));
    let formatted = format.map(|row| row.1.replace('N', &((nth + 1) % 10).to_string()));
    // An example that breaks the format would not be noticed here.
    for example in offered(form).into_iter().filter(|_| nth == 0 && format.is_none()) {
        if let Some(text) = example.as_str().map(String::from).filter(|text| !text.is_empty() && fits(text)) {
            return text;
        }
    }
    let plain = plain(name, nth, least, most);
    let from_pattern = |length| {
        let text = pattern::sample(source.as_ref()?, nth, length)?;
        Some(filled(text, least)).filter(fits)
    };
    let usual = formatted.filter(fits).or_else(|| Some(plain.clone()).filter(fits));
    usual.or_else(|| [1, least, 0].into_iter().find_map(from_pattern)).unwrap_or(plain)
}

/// Such as "sample title 2", cut from the left so that the number stays.
fn plain(name: &str, nth: usize, least: usize, most: usize) -> String {
    let number = if nth == 0 { String::new() } else { format!(" {}", nth + 1) };
    let text = format!("sample {}{number}", if name.is_empty() { "text" } else { name });
    filled(text.chars().skip(text.chars().count().saturating_sub(most)).collect(), least)
}

fn filled(text: String, least: usize) -> String {
    let missing = least.saturating_sub(text.chars().count());
    text + &"x".repeat(missing)
}
