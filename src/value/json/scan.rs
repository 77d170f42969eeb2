//! Checks JSON text and lays it out as a flat list of nodes, copying none of it.

use super::{Problem, SyntaxError, Value};
use crate::value::number::Decimal;

pub const MAX_DEPTH: usize = 128;
/// The limit for text that is only taken apart and never compared. A transcript, for example, holds calls several
/// levels down.
const MAX_LENIENT_DEPTH: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    True,
    False,
    Number,
    String,
    List,
    Object,
}

/// One value or key. The nodes of a list's or object's contents follow its own node directly.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub(super) kind: Kind,
    pub(super) escaped: bool,
    pub(super) ascii: bool,
    pub(super) start: u32,
    pub(super) end: u32,
    pub(super) descendants: u32,
}

impl Node {
    pub(super) fn string(quoted: &str) -> Self {
        let escaped = quoted.contains('\\');
        let ascii = quoted.is_ascii();
        Self { kind: Kind::String, escaped, ascii, start: 0, end: quoted.len() as u32, descendants: 0 }
    }
}

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b'\r')
}

/// Reads `text` into `nodes`, which the caller may reuse to avoid allocating.
/// Callers cap the size of `text`, so offsets fit in 32 bits.
pub(crate) fn scan<'a>(text: &'a str, nodes: &'a mut Vec<Node>) -> Result<Value<'a>, SyntaxError> {
    scan_with(text, nodes, false)
}

/// Like [`scan`], for values that are never compared. They may nest deeper, and have exponents of any length.
pub(super) fn scan_leniently<'a>(text: &'a str, nodes: &'a mut Vec<Node>) -> Result<Value<'a>, SyntaxError> {
    scan_with(text, nodes, true)
}

fn scan_with<'a>(
    text: &'a str,
    nodes: &'a mut Vec<Node>,
    is_lenient: bool,
) -> Result<Value<'a>, SyntaxError> {
    nodes.clear();
    let mut scanner = Scanner { text, bytes: text.as_bytes(), nodes, is_lenient };
    let end = scanner.value(scanner.skip_space(0), 0)?;
    let end = scanner.skip_space(end);
    match &nodes[..] {
        [node, below @ ..] if end == text.len() => Ok(Value { text, node, below }),
        _ => fail(end, Problem::TextAfterValue),
    }
}

/// The offset just past what was read.
type Scanned = Result<usize, SyntaxError>;

fn fail<T>(offset: usize, problem: Problem) -> Result<T, SyntaxError> {
    Err(SyntaxError { offset: offset as u32, problem })
}

struct Scanner<'a> {
    text: &'a str,
    bytes: &'a [u8],
    nodes: &'a mut Vec<Node>,
    is_lenient: bool,
}

impl Scanner<'_> {
    /// The byte at `at`. Past the end it is zero, which no rule of the grammar accepts.
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    fn skip_space(&self, mut at: usize) -> usize {
        while is_space(self.byte(at)) {
            at += 1;
        }
        at
    }

    fn push(&mut self, kind: Kind, start: usize, end: usize, escaped: bool, ascii: bool) {
        self.nodes.push(Node { kind, escaped, ascii, start: start as u32, end: end as u32, descendants: 0 });
    }

    fn value(&mut self, at: usize, depth: usize) -> Scanned {
        match self.byte(at) {
            b'"' => self.string(at),
            b'-' | b'0'..=b'9' => self.number(at),
            b'{' => self.container(at, depth, Kind::Object),
            b'[' => self.container(at, depth, Kind::List),
            _ => self.word(at),
        }
    }

    fn word(&mut self, at: usize) -> Scanned {
        let (kind, length) = match self.bytes.get(at..).unwrap_or_default() {
            [b't', b'r', b'u', b'e', ..] => (Kind::True, 4),
            [b'f', b'a', b'l', b's', b'e', ..] => (Kind::False, 5),
            [b'n', b'u', b'l', b'l', ..] => (Kind::Null, 4),
            _ => return fail(at, Problem::ExpectedValue),
        };
        self.push(kind, at, at + length, false, true);
        Ok(at + length)
    }

    fn container(&mut self, start: usize, depth: usize, kind: Kind) -> Scanned {
        if depth == if self.is_lenient { MAX_LENIENT_DEPTH } else { MAX_DEPTH } {
            return fail(start, Problem::TooDeep);
        }
        let (close, unclosed) = match kind {
            Kind::Object => (b'}', Problem::ExpectedObjectEnd),
            _ => (b']', Problem::ExpectedListEnd),
        };
        let index = self.nodes.len();
        self.push(kind, start, start, false, false);
        let mut at = self.skip_space(start + 1);
        while self.byte(at) != close {
            if kind == Kind::Object {
                at = self.key(at)?;
            }
            at = self.value(at, depth + 1)?;
            at = self.skip_space(at);
            if self.byte(at) == b',' {
                let comma = at;
                at = self.skip_space(at + 1);
                if self.byte(at) == close {
                    return fail(comma, Problem::TrailingComma);
                }
            } else if self.byte(at) != close {
                return fail(at, unclosed);
            }
        }
        let descendants = (self.nodes.len() - index - 1) as u32;
        if let Some(node) = self.nodes.get_mut(index) {
            node.end = at as u32 + 1;
            node.descendants = descendants;
        }
        Ok(at + 1)
    }

    /// Reads a key and its colon, and stops at the value.
    fn key(&mut self, at: usize) -> Scanned {
        if self.byte(at) != b'"' {
            return fail(at, Problem::ExpectedKey);
        }
        let end = self.string(at)?;
        let colon = self.skip_space(end);
        if self.byte(colon) != b':' {
            return fail(colon, Problem::ExpectedColon);
        }
        Ok(self.skip_space(colon + 1))
    }

    fn string(&mut self, start: usize) -> Scanned {
        let mut at = start + 1;
        let mut escaped = false;
        let mut ascii = true;
        loop {
            at = self.skip_plain(at);
            match self.byte(at) {
                b'"' => break,
                b'\\' => {
                    escaped = true;
                    at = self.escape(at)?;
                }
                0..0x20 => return fail(at, Problem::BrokenString),
                byte => {
                    ascii &= byte.is_ascii();
                    at += 1;
                }
            }
        }
        self.push(Kind::String, start, at + 1, escaped, ascii);
        Ok(at + 1)
    }

    /// Skips printable ASCII other than `"` and `\`, eight bytes at a time.
    fn skip_plain(&self, mut at: usize) -> usize {
        const ONES: u64 = u64::from_le_bytes([1; 8]);
        while let Some(&chunk) = self.bytes.get(at..).and_then(<[u8]>::first_chunk) {
            let word = u64::from_le_bytes(chunk);
            // A byte's top bit is set when it is zero after the xor, below a space, or not ASCII.
            let quotes = (word ^ (ONES * u64::from(b'"'))).wrapping_sub(ONES);
            let slashes = (word ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES);
            let stops = (quotes | slashes | word.wrapping_sub(ONES * 0x20) | word) & (ONES * 0x80);
            if stops != 0 {
                return at + stops.trailing_zeros() as usize / 8;
            }
            at += 8;
        }
        at
    }

    fn escape(&self, at: usize) -> Scanned {
        match self.byte(at + 1) {
            b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Ok(at + 2),
            b'u' if (2..6).all(|digit| self.byte(at + digit).is_ascii_hexdigit()) => Ok(at + 6),
            _ => fail(at, Problem::BadEscape),
        }
    }

    fn digits(&self, start: usize) -> Scanned {
        let mut at = start;
        while self.byte(at).is_ascii_digit() {
            at += 1;
        }
        if at == start { fail(at, Problem::ExpectedDigit) } else { Ok(at) }
    }

    fn number(&mut self, start: usize) -> Scanned {
        let first = start + usize::from(self.byte(start) == b'-');
        let mut at = self.digits(first)?;
        if self.byte(first) == b'0' && at > first + 1 {
            return fail(first, Problem::LeadingZero);
        }
        if self.byte(at) == b'.' {
            at = self.digits(at + 1)?;
        }
        if matches!(self.byte(at), b'e' | b'E') {
            at = self.digits(at + 1 + usize::from(matches!(self.byte(at + 1), b'+' | b'-')))?;
            if !self.is_lenient && self.text.get(start..at).is_some_and(Decimal::exponent_is_too_long) {
                return fail(start, Problem::LongExponent);
            }
        }
        self.push(Kind::Number, start, at, false, true);
        Ok(at)
    }
}
