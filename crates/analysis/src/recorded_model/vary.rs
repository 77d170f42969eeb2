//! Finds the text of a request that the `vary` option frees to differ from run to run.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::node::{Data, Node};
use super::replace::drop_overlaps;

/// One entry of the `vary` option.
pub enum Varying {
    /// An ISO 8601 date, with or without a time.
    Date,
    /// A UUID in either letter case.
    Uuid,
    /// A user's own pattern. It gives the byte ranges that it matches in a text.
    Pattern(Box<Matcher>),
}

type Matcher = dyn Fn(&str) -> Vec<Range<usize>>;

/// A freed range of a text, and the index of the entry of `vary` that freed it.
pub(super) type Freed = (Range<usize>, usize);

pub(super) struct Vary {
    entries: Vec<Varying>,
    /// Each request repeats the texts of the one before it, and asking a user's pattern is slow.
    known: RefCell<FxHashMap<Rc<str>, Rc<[Freed]>>>,
}

impl Vary {
    pub fn new(entries: Vec<Varying>) -> Self {
        Self { entries, known: RefCell::default() }
    }

    pub fn is_date(&self, entry: usize) -> bool {
        matches!(self.entries.get(entry), Some(Varying::Date))
    }

    /// The freed ranges of `text`, in order and without overlaps.
    pub fn freed(&self, text: &Rc<str>) -> Rc<[Freed]> {
        if self.entries.is_empty() {
            return Rc::default();
        }
        if let Some(known) = self.known.borrow().get(text) {
            return known.clone();
        }
        let mut found = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            let ranges = match entry {
                Varying::Date => around_dashes(text, 4, date_length),
                Varying::Uuid => around_dashes(text, 8, uuid_length),
                Varying::Pattern(matcher) => matcher(text),
            };
            found.extend(ranges.into_iter().filter(|range| !range.is_empty()).map(|range| (range, index)));
        }
        drop_overlaps(&mut found);
        let found: Rc<[Freed]> = found.into();
        self.known.borrow_mut().insert(text.clone(), found.clone());
        found
    }

    /// A hash that ignores freed text and the order of members, so two requests that are the same share it.
    pub fn shape(&self, node: &Node) -> u64 {
        node.cached_shape(|| match node.data() {
            Data::Text(text) | Data::Number(text) => self.shape_of_text(text),
            Data::List(items) => items.iter().fold(1, |hash, item| joined(hash, self.shape(item))),
            Data::Object(members) => members.iter().fold(2, |sum: u64, (name, value)| {
                sum.wrapping_add(joined(self.shape_of_text(name), self.shape(value)))
            }),
            _ => FxBuildHasher.hash_one(node),
        })
    }

    fn shape_of_text(&self, text: &Rc<str>) -> u64 {
        let mut hash = 3;
        let mut from = 0;
        for (range, _) in self.freed(text).iter() {
            hash = FxBuildHasher.hash_one((hash, text.get(from..range.start)));
            from = range.end;
        }
        FxBuildHasher.hash_one((hash, text.get(from..)))
    }
}

pub(super) fn joined(first: u64, second: u64) -> u64 {
    FxBuildHasher.hash_one((first, second))
}

/// The values whose first dash comes after `lead` characters. `length_at` measures one at the start of a text.
fn around_dashes(text: &str, lead: usize, length_at: fn(&[u8]) -> Option<usize>) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let starts = text.match_indices('-').filter_map(|(dash, _)| dash.checked_sub(lead));
    let ranges = starts.filter_map(|start| Some(start..start + length_at(bytes.get(start..)?)?));
    // The first digits of a date must not be the last of a longer number, as in the part number 12027-01-01.
    let follows_digit = |start: usize| start > 0 && bytes.get(start - 1).is_some_and(u8::is_ascii_digit);
    ranges.filter(|range| lead != 4 || !follows_digit(range.start)).collect()
}

/// The length of `form` if the bytes start with it. In a form, `9` is any digit and `f` any hexadecimal digit.
fn form_length(bytes: &[u8], form: &str) -> Option<usize> {
    let fits = |(wanted, byte): (u8, &u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'f' => byte.is_ascii_hexdigit(),
        _ => wanted == *byte,
    };
    (bytes.len() >= form.len() && form.bytes().zip(bytes).all(fits)).then_some(form.len())
}

fn uuid_length(bytes: &[u8]) -> Option<usize> {
    form_length(bytes, "ffffffff-ffff-ffff-ffff-ffffffffffff")
}

fn date_length(bytes: &[u8]) -> Option<usize> {
    let rest = |at: usize| bytes.get(at..).unwrap_or_default();
    let any_of = |at: usize, forms: &[&str]| forms.iter().find_map(|form| form_length(rest(at), form));
    let mut end = form_length(bytes, "9999-99-99")?;
    let (month, day) = (bytes.get(5..7)?, bytes.get(8..10)?);
    let is_day = (&b"01"[..]..=b"12").contains(&month) && (&b"01"[..]..=b"31").contains(&day);
    if !is_day || any_of(end, &["9"]).is_some() {
        return None;
    }
    let Some(time) = any_of(end, &["T99:99:99", "T99:99", " 99:99:99", " 99:99"]) else {
        return Some(end);
    };
    end += time;
    if any_of(end, &[".9"]).is_some() {
        end += 1 + rest(end + 1).iter().take_while(|byte| byte.is_ascii_digit()).count();
    }
    Some(end + any_of(end, &["Z", "+99:99", "-99:99", "+9999", "-9999"]).unwrap_or(0))
}
