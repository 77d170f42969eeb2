//! Text with a schema's format, pattern and length.

use super::luck::Luck;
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
    let lengths = count(form, "minLength")..=count(form, "maxLength");
    lengths.contains(&text.chars().count())
        && form
            .all("pattern")
            .iter()
            .all(|source| source.as_str().is_none_or(|source| pattern::finds(&source, text)))
}

pub(super) fn sample(form: &Form<'_>, name: &str, nth: usize, luck: &mut Luck) -> String {
    let most = count(form, "maxLength");
    let least = count(form, "minLength").saturating_add(luck.amount(6)).min(most).min(MAX_LETTERS);
    if luck.strikes(2) {
        // Patterns that are not anchored are all found in their samples joined.
        let sources = form.all("pattern");
        let mut text = if luck.strikes(4) { "a".to_owned() } else { String::new() };
        for source in sources.iter().filter_map(|source| source.as_str()) {
            text.extend(
                (text.is_empty() || luck.strikes(2))
                    .then(|| pattern::sample(&source, nth, least, luck))
                    .flatten(),
            );
        }
        return if sources.is_empty() {
            pattern::sample("\\w*", nth, least, luck).unwrap_or(text)
        } else {
            text
        };
    }
    if let Some((_, example)) = FORMATS.iter().find(|row| form.says("format", row.0)) {
        let formatted = example.replace('N', &((nth + 1) % 10).to_string());
        if fits(form, &formatted) {
            return formatted;
        }
    } else if nth == 0 {
        // An example that breaks a format would not be noticed here.
        for example in &offered(form) {
            if let Some(text) = example.as_str().filter(|text| !text.is_empty() && fits(form, text)) {
                return text.into();
            }
        }
    }
    let plain = plain(name, nth, least, most);
    if let Some(source) = form.get("pattern").and_then(Value::as_str)
        && !fits(form, &plain)
    {
        for &length in &[1, least, 0] {
            let text = pattern::sample(&source, nth, length, luck).map(|text| filled(text, least));
            if let Some(text) = text.filter(|text| fits(form, text)) {
                return text;
            }
        }
    }
    plain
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
