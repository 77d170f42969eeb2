//! The rows before and after the latest writes, from which a timeline shows what each call changed.

use std::collections::VecDeque;

use super::layer::size_of_row;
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
pub(super) struct PastWrite {
    /// Which of the writing calls made it, from 1.
    pub call: i64,
    pub table: usize,
    pub key: String,
    pub before: Option<Shared>,
    pub after: Option<Shared>,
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
    pub fn writes_of(&self, call: i64) -> impl Iterator<Item = &PastWrite> {
        let first = self.writes.partition_point(|write| write.call < call);
        self.writes.range(first..).take_while(move |write| write.call == call)
    }

    pub fn push(&mut self, write: PastWrite) {
        self.bytes += write.size();
        self.writes.push_back(write);
        while self.bytes > MAX_BYTES {
            self.bytes -= self.writes.pop_front().map_or(self.bytes, |oldest| oldest.size());
        }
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
