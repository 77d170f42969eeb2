//! The rows before and after the latest writes, from which a timeline shows what each call changed.

use std::collections::VecDeque;

use super::{Change, Records, Write, are_equal, size_of_row};
use crate::value::json::Shared;

/// Past this many bytes the oldest writes are forgotten.
const MAX_BYTES: usize = 32 << 20;

/// Rows are shared with the tables, so remembering a write copies no row.
#[derive(Clone, Debug, Default)]
pub(super) struct History {
    writes: VecDeque<PastWrite>,
    bytes: usize,
}

#[derive(Clone, Debug)]
struct PastWrite {
    /// Which of the writing calls made it, from 1.
    call: i64,
    table: usize,
    key: String,
    before: Option<Shared>,
    after: Option<Shared>,
}

impl PastWrite {
    fn size(&self) -> usize {
        size_of::<Self>()
            + self.key.len()
            + size_of_row(self.before.as_ref())
            + size_of_row(self.after.as_ref())
    }
}

impl History {
    fn push(&mut self, write: PastWrite) {
        self.bytes += write.size();
        self.writes.push_back(write);
        while self.bytes > MAX_BYTES {
            self.bytes -= self.writes.pop_front().map_or(self.bytes, |oldest| oldest.size());
        }
    }
}

impl Records {
    /// Notes the writes of the next writing call, before they are made.
    pub(super) fn remember(&mut self, writes: &[Write]) {
        for write in writes.iter().filter(|write| !write.is_replaced) {
            self.history.push(PastWrite {
                call: self.writing_calls + 1,
                table: write.table,
                key: write.key.clone(),
                before: self.row(write.table, &write.key).cloned(),
                after: write.row.clone(),
            });
        }
    }

    /// What the nth writing call changed, as far as that is still remembered.
    pub fn changes_by(&self, call: i64) -> Vec<Change> {
        let writes = &self.history.writes;
        let text = |row: &Option<Shared>| row.as_ref().map(|row| row.value().compact());
        writes
            .range(writes.partition_point(|write| write.call < call)..)
            .take_while(|write| write.call == call)
            .filter(|write| !are_equal(write.before.as_ref(), write.after.as_ref()))
            .map(|write| Change {
                table: self.tables.get(write.table).map(|table| table.about.name.clone()).unwrap_or_default(),
                key: write.key.clone(),
                before: text(&write.before),
                after: text(&write.after),
            })
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::Setup;

    #[test]
    fn the_oldest_writes_are_forgotten_past_the_limit() {
        let set = r#"{ "name": "Notes", "records": { "notes": { "rows": [{ "id": 1, "text": "" }] } }, "tools": {
            "edit": { "cases": [{ "find": { "from": "notes", "key": 1 }, "update": { "text": "{{text}}" }, "respond": {} }] }
        } }"#;
        let mut mocks = Setup::new().set(set).load().unwrap();
        for number in 1..=40 {
            mocks.call("edit", &format!(r#"{{"text":"{number}{}"}}"#, "x".repeat(500_000))).unwrap();
        }
        let records = &mocks.progress.records;
        assert_eq!(records.changes_by(1), []);
        let [latest] = &records.changes_by(40)[..] else { panic!("the latest call changed one row") };
        assert!(latest.before.as_ref().unwrap().contains(r#""text":"39x"#));
        assert!(latest.after.as_ref().unwrap().contains(r#""text":"40x"#));
    }
}
