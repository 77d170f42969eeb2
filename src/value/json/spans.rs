//! Where each key and value stands in JSON text, counted as JavaScript counts.

use super::Value;
use super::scan::scan_leniently;

/// The start and end of every key and value, in the order written and in UTF-16 code units.
#[derive(Default)]
pub struct Spans {
    pub starts: Vec<u32>,
    pub ends: Vec<u32>,
}

/// Turns rising byte offsets into UTF-16 offsets, reading the text once.
struct Utf16Cursor<'a> {
    text: &'a [u8],
    bytes: usize,
    units: u32,
}

impl Utf16Cursor<'_> {
    fn advance_to(&mut self, offset: usize) -> u32 {
        for byte in self.text.get(self.bytes..offset).unwrap_or_default() {
            self.units += match byte {
                0x80..0xc0 => 0, // Continues a character.
                0xf0.. => 2,     // Starts one that takes a surrogate pair.
                _ => 1,
            };
        }
        self.bytes = offset;
        self.units
    }
}

impl Spans {
    /// `None` for text that is not JSON.
    pub fn of(text: &str) -> Option<Self> {
        let mut spans = Self::default();
        let mut nodes = Vec::new();
        let mut cursor = Utf16Cursor { text: text.as_bytes(), bytes: 0, units: 0 };
        spans.add(scan_leniently(text, &mut nodes).ok()?, &mut cursor);
        Some(spans)
    }

    fn add(&mut self, value: Value<'_>, cursor: &mut Utf16Cursor<'_>) {
        let slot = self.starts.len();
        self.starts.push(cursor.advance_to(value.span().start));
        self.ends.push(0);
        for child in value.children_if(value.kind()) {
            self.add(child, cursor);
        }
        if let Some(end) = self.ends.get_mut(slot) {
            *end = cursor.advance_to(value.span().end);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Spans;

    #[test]
    fn offsets_are_in_utf16_and_repeated_keys_are_kept() {
        let spans = Spans::of(r#" {"é":["😀",1],"é":2}"#).unwrap_or_default();
        assert_eq!(spans.starts, [1, 2, 6, 7, 12, 15, 19]);
        assert_eq!(spans.ends, [21, 5, 14, 11, 13, 18, 20]);
    }

    #[test]
    fn takes_more_than_a_set_may_hold() {
        let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
        assert!(Spans::of(&nested(512)).is_some());
        assert!(Spans::of("1e1234567890123456789012").is_some());
        assert!(Spans::of(&nested(513)).is_none());
        assert!(Spans::of("[1,]").is_none());
    }
}
