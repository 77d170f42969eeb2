//! One table: its loaded rows, which all forks share, and the changes that lie over them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::value::json::{Shared, Value};

/// A table is cheap to clone, because clones share their rows.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub about: Arc<About>,
    loaded: Arc<Layer>,
    changed: Arc<Layer>,
    pub row_count: usize,
    pub bytes: usize,
    /// How many writes it has had.
    pub version: usize,
    numbering: Option<Arc<Numbering>>,
}

#[derive(Clone, Debug, Default)]
pub struct About {
    pub name: String,
    pub key_field: Option<String>,
    pub hidden: Vec<String>,
}

#[derive(Clone, Debug, Default)]
struct Layer {
    /// Slots are never removed, so every key that the table has ever had is in one of its layers.
    slots: Vec<Slot>,
    /// The latest slot of each key.
    by_key: FxHashMap<String, usize>,
}

#[derive(Clone, Debug)]
pub struct Slot {
    pub key: String,
    pub row: Shared,
    /// A deleted row keeps its place and fields, so that a page can still start behind it.
    pub is_deleted: bool,
    /// Whether the row goes after the loaded rows. If not, it takes the place of the loaded row with the same key.
    is_added: bool,
    /// The table's version once it was last written.
    pub version: usize,
}

/// The highest number in keys of one shape, so that the next `{{$n}}` need not look at every key again.
#[derive(Debug)]
pub struct Numbering {
    before: String,
    after: String,
    pub highest: u64,
    slots_seen: usize,
}

impl Numbering {
    /// The highest number in those of the slots' keys that have this shape, or else 0.
    pub fn highest_among<'s>(&self, slots: impl Iterator<Item = &'s Slot>) -> u64 {
        let digits = slots.filter_map(|slot| slot.key.strip_prefix(&self.before)?.strip_suffix(&self.after));
        digits.filter(|digits| !digits.starts_with('+')).filter_map(|it| it.parse().ok()).max().unwrap_or(0)
    }
}

impl Layer {
    fn slot(&self, key: &str) -> Option<&Slot> {
        self.slots.get(*self.by_key.get(key)?)
    }
}

impl Table {
    pub fn new(about: About) -> Self {
        Self { about: Arc::new(about), ..Self::default() }
    }

    /// The key's row, even if that is deleted.
    pub fn slot(&self, key: &str) -> Option<&Slot> {
        self.changed.slot(key).or_else(|| self.loaded.slot(key))
    }

    pub fn get(&self, key: &str) -> Option<&Slot> {
        self.slot(key).filter(|slot| !slot.is_deleted)
    }

    /// In table order, deleted rows included.
    pub fn slots(&self) -> Slots<'_> {
        Slots { table: self, position: 0, has_deleted: true }
    }

    pub fn rows(&self) -> Slots<'_> {
        Slots { has_deleted: false, ..self.slots() }
    }

    /// The keys that were written since the table was loaded, in no order.
    pub fn written_keys(&self) -> impl Iterator<Item = &str> {
        self.changed.by_key.keys().map(String::as_str)
    }

    /// Replaces the key's row in its place, or adds it last. With no row, deletes it.
    pub fn put(&mut self, key: &str, row: Option<Shared>) {
        let old = self.get(key).map(|slot| slot.row.clone());
        let is_deleted = row.is_none();
        let is_added = old.is_none();
        self.bytes = self.bytes + size_of_row(row.as_ref()) - size_of_row(old.as_ref());
        self.row_count = self.row_count + usize::from(!is_deleted) - usize::from(!is_added);
        let Some(row) = row.or(old) else { return };
        self.version += 1;
        let Layer { slots, by_key } = Arc::make_mut(&mut self.changed);
        match by_key.get(key).filter(|_| !is_added).and_then(|&index| slots.get_mut(index)) {
            Some(slot) => (slot.row, slot.is_deleted, slot.version) = (row, is_deleted, self.version),
            None => {
                by_key.insert(key.to_owned(), slots.len());
                slots.push(Slot { key: key.to_owned(), row, is_deleted, is_added, version: self.version });
            }
        }
    }

    /// Makes room for rows that are about to be loaded, so that no key is hashed again as the table grows.
    pub fn reserve(&mut self, rows: usize) {
        let Layer { slots, by_key } = Arc::make_mut(&mut self.changed);
        slots.reserve(rows);
        by_key.reserve(rows);
    }

    /// Moves the rows that were put so far into the layer that forks share, unless that layer already has rows.
    pub fn finish_loading(&mut self) {
        if self.loaded.slots.is_empty() {
            std::mem::swap(&mut self.loaded, &mut self.changed);
        }
    }

    /// The highest number that has ever stood between `before` and `after` in a key.
    pub fn numbering(&self, before: String, after: String) -> Numbering {
        let known = self.numbering.as_ref().filter(|known| known.before == before && known.after == after);
        let (highest, seen) = known.map_or((0, 0), |known| (known.highest, known.slots_seen));
        let loaded = &self.loaded.slots;
        let changed = &self.changed.slots;
        let unseen = [loaded.get(seen..), changed.get(seen.saturating_sub(loaded.len())..)];
        let mut numbering = Numbering { before, after, highest, slots_seen: loaded.len() + changed.len() };
        numbering.highest = highest.max(numbering.highest_among(unseen.into_iter().flatten().flatten()));
        numbering
    }

    pub fn remember(&mut self, numbering: Arc<Numbering>) {
        self.numbering = Some(numbering);
    }

    /// Appends the row as a placeholder shows it: without hidden fields, and with only those of `pick`.
    pub fn write_shown(&self, row: Value<'_>, pick: Option<&[String]>, out: &mut String) {
        let is_among = |key: Value<'_>, names: &[String]| names.iter().any(|name| key.is_string(name));
        let mut separator = "";
        out.push('{');
        for (key, value) in row.entries() {
            if !is_among(key, &self.about.hidden) && pick.is_none_or(|pick| is_among(key, pick)) {
                out.extend([std::mem::replace(&mut separator, ","), key.source(), ":"]);
                value.push_compact(out);
            }
        }
        out.push('}');
    }
}

/// Goes through the loaded slots, and then the added ones.
pub struct Slots<'t> {
    table: &'t Table,
    position: usize,
    has_deleted: bool,
}

impl<'t> Iterator for Slots<'t> {
    type Item = &'t Slot;

    fn next(&mut self) -> Option<&'t Slot> {
        let Table { loaded, changed, .. } = self.table;
        loop {
            let slot = match loaded.slots.get(self.position) {
                Some(slot) => match changed.slot(&slot.key) {
                    Some(newer) if !slot.is_deleted => (!newer.is_added).then_some(newer),
                    _ => Some(slot),
                },
                None => Some(changed.slots.get(self.position - loaded.slots.len())?).filter(|it| it.is_added),
            };
            self.position += 1;
            if slot.is_some_and(|slot| self.has_deleted || !slot.is_deleted) {
                return slot;
            }
        }
    }
}

pub(super) fn size_of_row(row: Option<&Shared>) -> usize {
    row.map_or(0, |row| row.value().source().len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::json;

    fn put(table: &mut Table, key: &str) {
        table.put(key, Some(json("{}").into()));
    }

    fn loaded(keys: &[&str]) -> Table {
        let mut table = Table::default();
        keys.iter().for_each(|key| put(&mut table, key));
        table.finish_loading();
        table
    }

    #[test]
    fn an_updated_row_keeps_its_place_and_a_recreated_row_goes_last() {
        let original = loaded(&["a", "b", "c"]);
        let mut table = original.clone();
        put(&mut table, "b");
        table.put("a", None);
        put(&mut table, "a");
        let keys = |table: &Table| table.rows().map(|slot| slot.key.clone()).collect::<String>();
        assert_eq!((keys(&table), table.row_count), ("bca".to_owned(), 3));
        assert_eq!(keys(&original), "abc");
    }

    #[test]
    fn the_number_of_a_deleted_row_is_never_given_again() {
        let mut table = loaded(&["T-2", "T-9", "U-50", "T-+70"]);
        table.put("T-9", None);
        assert_eq!(table.numbering("T-".to_owned(), String::new()).highest, 9);
    }
}
