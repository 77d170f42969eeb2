//! One table: the layers of rows that forks share, and the changes that lie over them.

use std::sync::Arc;

use super::layer::{Layer, Memo, Slot, size_of_row};
use crate::value::json::{Shared, Value};

/// Each layer slows the reading of rows. A longer chain of forks that all store rows copies its last layer instead.
const MOST_SEALED: usize = 8;

/// A table is cheap to clone, because clones share their rows.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub about: Arc<About>,
    /// The layers that are never written again, oldest first.
    sealed: Vec<Arc<Layer>>,
    changed: Arc<Layer>,
    pub row_count: usize,
    pub bytes: usize,
    /// How many writes it has had.
    pub version: usize,
    /// What the latest `list` since the last write asked for, and the addresses of its rows in order.
    listed: Memo<Option<(String, Arc<[usize]>)>>,
}

#[derive(Clone, Debug, Default)]
pub struct About {
    pub name: String,
    pub key_field: Option<String>,
    pub hidden: Vec<String>,
}

impl Table {
    pub fn new(about: About) -> Self {
        Self { about: Arc::new(about), ..Self::default() }
    }

    fn layers(&self) -> impl DoubleEndedIterator<Item = &Arc<Layer>> {
        self.sealed.iter().chain([&self.changed])
    }

    /// The key's row, even if that is deleted.
    pub fn slot(&self, key: &str) -> Option<&Slot> {
        self.layers().rev().find_map(|layer| layer.slot(key))
    }

    pub fn get(&self, key: &str) -> Option<&Slot> {
        self.slot(key).filter(|slot| !slot.is_deleted)
    }

    /// The slot with this `address`.
    pub fn at(&self, mut address: usize) -> Option<&Slot> {
        for layer in self.layers() {
            if address < layer.slots.len() {
                return layer.slots.get(address);
            }
            address -= layer.slots.len();
        }
        None
    }

    /// In table order.
    pub fn rows(&self) -> impl Iterator<Item = &Slot> {
        self.layers().enumerate().flat_map(move |(depth, layer)| {
            let added = layer.slots.iter().filter(|slot| slot.is_added() && !slot.is_deleted);
            added.filter_map(move |slot| {
                let newer =
                    self.layers().rev().take(self.sealed.len() - depth).find_map(|it| it.slot(&slot.key));
                // A row that was deleted and stored again has a later place.
                Some(newer.unwrap_or(slot)).filter(|latest| latest.place == slot.place && !latest.is_deleted)
            })
        })
    }

    /// The addresses of the rows that a `list` asks for, in its order. `query` stands for all that they depend on.
    /// They are kept until a write or another query, so that walking the pages calls `select` only once.
    pub fn listed<E>(
        &self,
        query: String,
        select: impl FnOnce() -> Result<Arc<[usize]>, E>,
    ) -> Result<Arc<[usize]>, E> {
        if let Some((_, addresses)) = self.listed.with(|listed| listed.clone().filter(|it| it.0 == query)) {
            return Ok(addresses);
        }
        let addresses = select()?;
        self.listed.with(|listed| *listed = Some((query, Arc::clone(&addresses))));
        Ok(addresses)
    }

    /// The keys that were written since the table was last sealed, in no order.
    pub fn written_keys(&self) -> impl Iterator<Item = &str> {
        self.changed.by_key.keys().map(String::as_str)
    }

    /// Replaces the key's row in its place, or adds it last. With no row, deletes it.
    pub fn put(&mut self, key: &str, row: Option<Shared>) {
        let (old, place) = self.get(key).map(|slot| (slot.row.clone(), slot.place)).unzip();
        let is_deleted = row.is_none();
        let is_added = old.is_none();
        self.bytes = self.bytes + size_of_row(row.as_ref()) - size_of_row(old.as_ref());
        self.row_count = self.row_count + usize::from(!is_deleted) - usize::from(!is_added);
        let Some(row) = row.or(old) else { return };
        self.version += 1;
        self.listed = Memo::default();
        let version = self.version;
        let address = self.layers().map(|layer| layer.slots.len()).sum();
        let layer = Arc::make_mut(&mut self.changed);
        let index = layer.by_key.get(key).copied().filter(|_| !is_added).unwrap_or(layer.slots.len());
        match layer.slots.get_mut(index) {
            Some(slot) => (slot.row, slot.is_deleted, slot.version) = (row, is_deleted, version),
            None => {
                let place = place.unwrap_or(address);
                layer.by_key.insert(key.to_owned(), index);
                layer.slots.push(Slot {
                    key: key.to_owned(),
                    row,
                    is_deleted,
                    is_freed: false,
                    address,
                    place,
                    version,
                });
            }
        }
        if is_deleted {
            layer.note_deleted(index);
        }
    }

    /// Makes room for rows that are about to be loaded, so that no key is hashed again as the table grows.
    pub fn reserve(&mut self, rows: usize) {
        let layer = Arc::make_mut(&mut self.changed);
        layer.slots.reserve(rows);
        layer.by_key.reserve(rows);
    }

    /// Starts a new layer for later writes, so that they do not copy the rows that another table shares.
    pub fn seal(&mut self) {
        if !self.changed.slots.is_empty() && self.sealed.len() < MOST_SEALED {
            self.sealed.push(std::mem::take(&mut self.changed));
        }
    }

    /// The highest number that has ever stood between `before` and `after` in a key, or else 0.
    pub fn highest_number(&self, before: &str, after: &str) -> u64 {
        let written = self.layers().filter(|layer| !layer.slots.is_empty());
        written.map(|layer| layer.highest_number(before, after)).max().unwrap_or(0)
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
        table.seal();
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
    fn a_write_after_sealing_copies_no_row() {
        let mut parent = loaded(&["a"]);
        put(&mut parent, "b");
        let mut fork = parent.clone();
        fork.seal();
        put(&mut fork, "c");
        assert!(Arc::ptr_eq(&fork.sealed[1], &parent.changed));
        assert_eq!(fork.written_keys().collect::<Vec<_>>(), ["c"]);
    }

    #[test]
    fn a_listing_is_selected_again_only_after_a_write_or_another_query() {
        let selects = |table: &Table, query: &str| {
            let mut is_selected = false;
            _ = table.listed(query.to_owned(), || {
                is_selected = true;
                Ok::<_, ()>(Arc::default())
            });
            is_selected
        };
        let mut table = loaded(&["a"]);
        assert_eq!(["x", "x", "y", "y"].map(|query| selects(&table, query)), [true, false, true, false]);
        put(&mut table, "b");
        assert!(selects(&table, "y"));
    }

    #[test]
    fn the_number_of_a_deleted_row_is_never_given_again() {
        let mut table = loaded(&["T-2", "T-9", "U-50", "T-+70"]);
        table.put("T-9", None);
        assert_eq!(table.highest_number("T-", ""), 9);
    }
}
