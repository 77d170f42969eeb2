//! The rows that were written to a table in one span of its life, such as while it was loaded or in one fork.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::value::json::{Json, Shared};

/// Past this many bytes of deleted rows in a layer, the oldest lose their fields.
const MAX_DELETED_BYTES: usize = 32 << 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Layer {
    /// Slots are never removed, so every key that the table has ever had is in one of its layers.
    pub slots: Vec<Slot>,
    /// The latest slot of each key.
    pub by_key: FxHashMap<String, usize>,
    /// The slots of the deleted rows that still have their fields, oldest first.
    deleted: VecDeque<usize>,
    deleted_bytes: usize,
    numbers: Memo<FxHashMap<(String, String), Numbering>>,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub key: String,
    pub row: Shared,
    /// A deleted row keeps its place, and for a while its fields, so that a page can still start behind it.
    pub is_deleted: bool,
    /// Whether the row was deleted so long ago that its fields have been freed.
    pub is_freed: bool,
    /// The slot's index among the slots of all the table's layers.
    pub address: usize,
    /// The address of the slot that added the row. Rows are in the order of their places.
    pub place: usize,
    /// The table's version once it was last written.
    pub version: usize,
}

/// The highest number in keys of one shape, so that the next `{{$n}}` need not look at every key again.
#[derive(Clone, Debug, Default)]
struct Numbering {
    highest: u64,
    slots_seen: usize,
}

impl Slot {
    /// Whether the slot adds a row. If not, it takes the place of a row in an earlier layer.
    pub(super) fn is_added(&self) -> bool {
        self.place == self.address
    }
}

impl Layer {
    pub fn slot(&self, key: &str) -> Option<&Slot> {
        self.slots.get(*self.by_key.get(key)?)
    }

    /// Notes that the slot's row has been deleted, and frees the oldest deleted rows if they take too much room.
    pub fn note_deleted(&mut self, index: usize) {
        while self.deleted_bytes > MAX_DELETED_BYTES
            && let Some(oldest) = self.deleted.pop_front().and_then(|index| self.slots.get_mut(index))
        {
            self.deleted_bytes -= size_of_row(Some(&oldest.row));
            oldest.row = Json::string("").into();
            oldest.is_freed = true;
        }
        self.deleted_bytes += size_of_row(self.slots.get(index).map(|slot| &slot.row));
        self.deleted.push_back(index);
    }

    /// The highest number that stands between `before` and `after` in a key of this layer, or else 0.
    pub fn highest_number(&self, before: &str, after: &str) -> u64 {
        /// A call's arguments can be part of a key's shape, so there may be any number of shapes.
        const MOST_SHAPES: usize = 1000;
        self.numbers.with(|numbers| {
            if numbers.len() > MOST_SHAPES {
                numbers.clear();
            }
            let known = numbers.entry((before.to_owned(), after.to_owned())).or_default();
            let unseen = self.slots.get(known.slots_seen..).unwrap_or_default();
            known.highest = known.highest.max(highest_number_among(unseen.iter(), before, after));
            known.slots_seen = self.slots.len();
            known.highest
        })
    }
}

/// The highest number that stands between `before` and `after` in a key of the slots, or else 0.
pub(crate) fn highest_number_among<'s>(
    slots: impl Iterator<Item = &'s Slot>,
    before: &str,
    after: &str,
) -> u64 {
    let digits = slots.filter_map(|slot| slot.key.strip_prefix(before)?.strip_suffix(after));
    digits.filter(|digits| !digits.starts_with('+')).filter_map(|it| it.parse().ok()).max().unwrap_or(0)
}

pub(super) fn size_of_row(row: Option<&Shared>) -> usize {
    row.map_or(0, |row| row.value().source().len())
}

/// What was worked out while reading rows. A reader can store it, although forks share the rows.
#[derive(Debug, Default)]
pub(super) struct Memo<T>(Mutex<T>);

impl<T> Memo<T> {
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl<T: Clone> Clone for Memo<T> {
    fn clone(&self) -> Self {
        Self(Mutex::new(self.with(|value| value.clone())))
    }
}
