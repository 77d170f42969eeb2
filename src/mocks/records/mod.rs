//! The tables of one conversation, and what cases, functions and the test do with them.

mod access;
mod gather;
mod history;
mod load;
mod look_up;
mod page;
mod row;
mod staged;
mod table;

use std::sync::Arc;

pub use access::Change;
pub use gather::TableInput;
pub(super) use gather::{add_records, check_uses};
pub(crate) use look_up::look_up;
pub use look_up::{Cause, Miss, Taken};
pub use staged::Staged;
use table::{Numbering, size_of_row};
pub use table::{Slot, Table};

use super::{ChangedRow, RowChange};
use crate::error::Error;
use crate::format::{MAX_RECORD_BYTES, MAX_ROWS};
use crate::matching::{Extent, strictly_equal};
use crate::value::json::Shared;
use crate::value::wording::{quoted, suggestion};

const LIMIT: &str = "the records would have over a million rows or 256 MiB in all";

#[derive(Clone, Debug, Default)]
pub struct Records {
    pub tables: Vec<Table>,
    /// The loaded rows and what the test stored, without the writes of calls.
    pub starting: Vec<Table>,
    /// How many calls have written. `$now` gains a second with each.
    pub writing_calls: i64,
    history: history::History,
}

/// A row to store, or with none a key to delete.
#[derive(Clone, Debug)]
pub struct Write {
    pub table: usize,
    pub key: String,
    pub row: Option<Shared>,
    numbering: Option<Arc<Numbering>>,
    /// A later write of the same call is to the same row.
    is_replaced: bool,
}

impl Write {
    fn new(table: usize, key: &str, row: Option<Shared>) -> Self {
        Self { table, key: key.to_owned(), row, numbering: None, is_replaced: false }
    }

    fn make_in(&self, tables: &mut [Table]) {
        if let Some(table) = tables.get_mut(self.table) {
            table.put(&self.key, self.row.clone());
            self.numbering.iter().for_each(|numbering| table.remember(Arc::clone(numbering)));
        }
    }
}

impl Records {
    pub fn starting_with(tables: &[Table]) -> Self {
        Self { tables: tables.to_vec(), starting: tables.to_vec(), ..Self::default() }
    }

    fn row(&self, table: usize, key: &str) -> Option<&Shared> {
        Some(&self.tables.get(table)?.get(key)?.row)
    }

    /// The rows that would differ after the writes. Fails if they would pass a limit.
    pub fn check(&self, writes: &[Write]) -> Result<Vec<ChangedRow>, Error> {
        let (mut rows, mut bytes) = size_of_all(&self.tables);
        let mut changed = Vec::new();
        for write in writes.iter().filter(|write| !write.is_replaced) {
            let (old, new) = (self.row(write.table, &write.key), write.row.as_ref());
            rows = (rows + usize::from(new.is_some())).saturating_sub(usize::from(old.is_some()));
            bytes = bytes.saturating_add(size_of_row(new)).saturating_sub(size_of_row(old));
            let change = match (old, new) {
                _ if are_equal(old, new) => continue,
                (None, _) => RowChange::Created,
                (_, None) => RowChange::Deleted,
                _ => RowChange::Updated,
            };
            let table =
                self.tables.get(write.table).map(|table| table.about.name.clone()).unwrap_or_default();
            changed.push(ChangedRow { table, key: write.key.clone(), change });
        }
        if rows > MAX_ROWS || bytes > MAX_RECORD_BYTES {
            return Err(past_limit());
        }
        Ok(changed)
    }

    /// Makes one call's writes, which have been checked.
    pub fn make(&mut self, writes: &[Write]) {
        self.remember(writes);
        writes.iter().for_each(|write| write.make_in(&mut self.tables));
        self.writing_calls += i64::from(!writes.is_empty());
    }
}

fn past_limit() -> Error {
    Error::limit(format!("With this write, {LIMIT}. This limit is fixed."))
}

fn size_of_all(tables: &[Table]) -> (usize, usize) {
    tables.iter().fold((0, 0), |(rows, bytes), table| (rows + table.row_count, bytes + table.bytes))
}

fn are_equal(a: Option<&Shared>, b: Option<&Shared>) -> bool {
    match a.zip(b) {
        Some((a, b)) => strictly_equal(a.value(), b.value(), Extent::Whole),
        None => a.is_none() && b.is_none(),
    }
}

pub fn table_named<'t>(tables: &'t [Table], name: &str) -> Option<(usize, &'t Table)> {
    tables.iter().enumerate().find(|(_, table)| table.about.name == name)
}

/// The cause and the remedy.
fn unknown_table(tables: &[Table], name: &str) -> (String, String) {
    let names: Vec<&str> = tables.iter().map(|table| table.about.name.as_str()).collect();
    let help = match names.is_empty() {
        true => format!("Add it to a set, even if it is empty: \"records\": {{ {}: {{}} }}.", quoted(name)),
        false => suggestion(name, &names),
    };
    (format!("no table is named {}", quoted(name)), help)
}
