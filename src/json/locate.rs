//! Goes from JSON Pointers to offsets, and from offsets to lines and columns.

use rustc_hash::FxHashMap;

use super::Value;

/// Counted from 1. Columns are UTF-16 code units, as editors count them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };
}

/// The position of each offset, found in one pass over the text.
pub(crate) fn positions(text: &str, offsets: &[usize]) -> Vec<Position> {
    let mut in_text_order: Vec<(usize, usize)> = offsets.iter().copied().zip(0..).collect();
    in_text_order.sort_unstable();
    let mut found = vec![Position::START; offsets.len()];
    let mut letters = text.char_indices().peekable();
    let mut position = Position::START;
    for (offset, index) in in_text_order {
        while let Some((_, letter)) = letters.next_if(|&(at, _)| at < offset) {
            let ends_line = letter == '\n' || (letter == '\r' && !matches!(letters.peek(), Some((_, '\n'))));
            if ends_line {
                position = Position { line: position.line + 1, column: 1 };
            } else {
                position.column += letter.len_utf16();
            }
        }
        if let Some(slot) = found.get_mut(index) {
            *slot = position;
        }
    }
    found
}

pub(crate) fn push_segment(pointer: &mut String, segment: &str) {
    pointer.push('/');
    for letter in segment.chars() {
        match letter {
            '~' => pointer.push_str("~0"),
            '/' => pointer.push_str("~1"),
            _ => pointer.push(letter),
        }
    }
}

pub(crate) fn pointer_to(segments: &[&str]) -> String {
    let mut pointer = String::new();
    segments.iter().for_each(|segment| push_segment(&mut pointer, segment));
    pointer
}

pub(crate) fn segments_of(pointer: &str) -> impl Iterator<Item = String> {
    pointer.split('/').skip(1).map(|segment| segment.replace("~1", "/").replace("~0", "~"))
}

/// A value with the key that names it; the value itself where it has none.
type Member<'a> = (Value<'a>, Value<'a>);

/// Follows many pointers through one document, reading each list or object on the way only once.
pub(crate) struct Locator<'a> {
    root: Value<'a>,
    children: FxHashMap<usize, FxHashMap<String, Member<'a>>>,
}

impl<'a> Locator<'a> {
    pub fn new(root: Value<'a>) -> Self {
        Self { root, children: FxHashMap::default() }
    }

    /// The key and value that `pointer` names, or else the last that exist on the way there.
    pub fn nearest(&mut self, pointer: &str) -> Member<'a> {
        let mut found = (self.root, self.root);
        for segment in segments_of(pointer) {
            let parent = found.1;
            let children = self.children.entry(parent.span().start).or_insert_with(|| children_of(parent));
            match children.get(&segment) {
                Some(&child) => found = child,
                None => break,
            }
        }
        found
    }
}

fn children_of(parent: Value<'_>) -> FxHashMap<String, Member<'_>> {
    let items = parent.items().enumerate().map(|(index, item)| (index.to_string(), (item, item)));
    let members = parent.entries().map(|member| (member.0.as_str().unwrap_or_default().into(), member));
    items.chain(members).collect()
}
