//! Text with a schema's format, pattern and length.

use toolmock::json_schema::Form;
use toolmock::value::json::Value;

use super::keywords::{count, offered};
use super::pattern;

const MAX_LETTERS: usize = 100_000;

/// An example of each format. So that the items of a list differ, `numbered` replaces `N` with the item's number, `~`
/// with that number in twelve digits, `B` with its lowest byte, `#` with its last digit, and `Y` with a year that
/// advances every ten items. The addresses are those reserved for examples.
const FORMATS: [(&str, &str); 17] = [
    ("date-time", "Y-01-1#T09:30:00Z"),
    ("date", "Y-01-1#"),
    ("time", "09:3#:00Z"),
    ("duration", "PND"),
    ("email", "userN@example.com"),
    ("hostname", "hostN.example.com"),
    ("ipv4", "192.0.2.B"),
    ("ipv6", "2001:db8::B"),
    ("uri", "https://example.com/N"),
    ("url", "https://example.com/N"),
    ("uri-reference", "/example/N"),
    ("uri-template", "/example/N/{id}"),
    ("uuid", "00000000-0000-4000-8000-~"),
    ("uuid4", "00000000-0000-4000-8000-~"),
    ("json-pointer", "/example/N"),
    ("relative-json-pointer", "0/example/N"),
    ("byte", "MTI#"),
];

/// Whether `text` satisfies the form's lengths and patterns.
pub(super) fn fits(form: &Form<'_>, text: &str) -> bool {
    let lengths = count(form, "minLength")..=count(form, "maxLength");
    lengths.contains(&text.chars().count())
        && form
            .all("pattern")
            .iter()
            .all(|source| source.as_str().is_none_or(|source| pattern::finds(&source, text)))
}

/// Plain text such as "sample title" is preferred. For a pattern that the engine cannot run, the first attempt hopes
/// that plain text matches, and later attempts write text from the pattern.
pub(super) fn sample(form: &Form<'_>, name: &str, nth: usize, is_first_attempt: bool) -> String {
    let most = count(form, "maxLength");
    let least = count(form, "minLength").min(most).min(MAX_LETTERS);
    if let Some((_, example)) = FORMATS.iter().find(|row| form.says("format", row.0)) {
        let formatted = numbered(example, nth + 1);
        if fits(form, &formatted) {
            return formatted;
        }
    } else if nth == 0 {
        // Examples are used only where there is no known format, because `fits` cannot check a format.
        for example in &offered(form) {
            if let Some(text) = example.as_str().filter(|text| !text.is_empty() && fits(form, text)) {
                return text.into();
            }
        }
    }
    let plain = plain(name, nth, least, most);
    if let Some(source) = form.get("pattern").and_then(Value::as_str)
        && !(fits(form, &plain) && (is_first_attempt || pattern::can_run(&source)))
    {
        for length in [1, least, 0] {
            let text = pattern::sample(&source, nth, length).map(|text| filled(text, least));
            if let Some(text) = text.filter(|text| fits(form, text)) {
                return text;
            }
        }
    }
    plain
}

fn numbered(example: &str, number: usize) -> String {
    let mut text = String::new();
    for sign in example.chars() {
        match sign {
            'N' => text += &number.to_string(),
            'B' => text += &(number % 256).to_string(),
            '#' => text += &(number % 10).to_string(),
            'Y' => text += &(2030 + number / 10).to_string(),
            '~' => text += &format!("{number:012}"),
            _ => text.push(sign),
        }
    }
    text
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
