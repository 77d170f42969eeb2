//! A response's `layout`, which gives a `json` body the white space that it was recorded with.

use super::Reader;
use crate::format::Layout;
use crate::value::json::{Json, Value, is_space};

const MAX_PART_BYTES: usize = 16;

pub(super) fn layout(reader: &mut Reader, value: Value<'_>) -> Option<Layout> {
    reader.object(value, "a layout", &["indent", "newline", "colon", "comma", "end"])?;
    let mut part = |name, mark: &str| {
        reader.inside(name, |reader| {
            let text = reader.text(value.get(name)?)?;
            if text.len() > MAX_PART_BYTES || !text.bytes().filter(|&byte| !is_space(byte)).eq(mark.bytes()) {
                let help =
                    "Write at most 16 characters: white space, and in \"colon\" or \"comma\" that sign.";
                reader.error("bad-value", "this would change the JSON, not its layout".to_owned(), help);
                return None;
            }
            Some(text)
        })
    };
    Some(Layout {
        indent: part("indent", ""),
        newline: part("newline", ""),
        colon: part("colon", ":"),
        comma: part("comma", ","),
        end: part("end", ""),
    })
}

/// Adds the layout's white space to compact JSON. It stops after `most` bytes, because indentation can make a deep
/// value far larger.
pub fn laid_out(compact: &str, layout: &Layout, most: usize) -> String {
    let colon = layout.colon.as_deref().unwrap_or(if layout.indent.is_some() { ": " } else { ":" });
    let break_line = |out: &mut String, depth: usize| {
        if let Some(indent) = &layout.indent {
            out.push_str(layout.newline.as_deref().unwrap_or("\n"));
            (0..depth).for_each(|_| out.push_str(indent));
        }
    };
    let mut out = String::new();
    let mut depth = 0;
    let mut in_string = false;
    let mut is_escaped = false;
    let mut has_opened = false;
    for letter in compact.chars() {
        if out.len() > most {
            return out;
        }
        let closes = !in_string && matches!(letter, '}' | ']');
        depth -= usize::from(closes);
        // An empty list or object stays on one line.
        if has_opened != closes {
            break_line(&mut out, depth);
        }
        has_opened = !in_string && matches!(letter, '{' | '[');
        depth += usize::from(has_opened);
        match letter {
            ':' if !in_string => out.push_str(colon),
            ',' if !in_string => {
                out.push_str(layout.comma.as_deref().unwrap_or(","));
                break_line(&mut out, depth);
            }
            _ => out.push(letter),
        }
        in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
    }
    out + layout.end.as_deref().unwrap_or_default()
}

/// The layout that turns the compact form of `text` back into `text`, if there is one. For text that is already
/// compact, every field is `None`.
pub fn layout_of(text: &str) -> Option<Layout> {
    let compact = Json::parse(text).ok()?.root().compact();
    let inside = text.strip_prefix(['[', '{']).unwrap_or_default();
    let newline = ["\n", "\r\n"].into_iter().find(|newline| inside.starts_with(newline));
    let indent = newline.and_then(|newline| inside.strip_prefix(newline)).map(indentation);
    let end = text.strip_prefix(text.trim_end())?;
    if end.len().max(indent.map_or(0, str::len)) > MAX_PART_BYTES {
        return None;
    }
    let colons = [None, Some(if indent.is_some() { ":" } else { ": " }), Some(" : ")];
    for comma in [None, Some(", ")] {
        for colon in colons {
            let layout = Layout {
                indent: indent.map(str::to_owned),
                newline: newline.filter(|&newline| newline != "\n").map(str::to_owned),
                colon: colon.map(str::to_owned),
                comma: comma.map(str::to_owned),
                end: (!end.is_empty()).then(|| end.to_owned()),
            };
            if laid_out(&compact, &layout, text.len()) == text {
                return Some(layout);
            }
        }
    }
    None
}

pub fn indentation(line: &str) -> &str {
    line.split(|letter| letter != ' ' && letter != '\t').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::layout_of;

    #[test]
    fn a_layout_is_found_only_if_it_gives_back_every_byte() {
        let layout =
            layout_of("{\r\n\t\"a,\\\"[\": [],\r\n\t\"b\": {\r\n\t\t\"c\": 1\r\n\t}\r\n}\n").unwrap();
        assert_eq!([layout.indent, layout.newline, layout.end].map(Option::unwrap), ["\t", "\r\n", "\n"]);
        assert!(layout_of(r#"{"a": 1,"b":2}"#).is_none());
    }
}
