//! How a test or a function reads and stores rows, and what the calls have changed.

use serde::Serialize;

use super::row::keyed;
use super::{Records, Staged, Table, Write, are_equal, past_limit, table_named, unknown_table};
use crate::error::Error;
use crate::format::Limits;
use crate::matching::{Arguments, Filling, bind, key_text};
use crate::mocks::{Mocks, patterns_cost_too_much};
use crate::read::{self, Reader, parse_document};
use crate::value::json::{Json, Shared, Value};
use crate::value::wording::{quoted, shown};

/// A row that the calls left other than they found it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The table's name.
    pub table: String,
    /// The row's key.
    pub key: String,
    /// The row as JSON text. Absent if it was created.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// The row as JSON text. Absent if it was deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

impl Mocks {
    /// The row with this key, as JSON text.
    ///
    /// ```
    /// let mut mocks = toolmock::Setup::new()
    ///     .set(r#"{ "name": "Shop", "tools": { "close": { "cases": [
    ///         { "find": { "from": "jobs", "key": "{{id}}" }, "update": { "open": false }, "respond": {} }
    ///     ] } } }"#)
    ///     .table("jobs", r#"{ "rows": [{ "id": 7, "open": true }] }"#)
    ///     .load()?;
    ///
    /// mocks.call("close", r#"{"id":"7"}"#)?;
    /// assert_eq!(mocks.record("jobs", "7")?.as_deref(), Some(r#"{"id":7,"open":false}"#));
    /// assert_eq!(mocks.changes().len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn record(&self, table: &str, key: &str) -> Result<Option<String>, Error> {
        self.progress.records.get(table, Json::string(key).root(), None)
    }

    /// The rows in table order, as JSON text. `filter` is the JSON of a `where` with no placeholders.
    pub fn records(&self, table: &str, filter: Option<&str>) -> Result<Vec<String>, Error> {
        self.progress.records.list(table, filter, None)
    }

    /// The keys in table order.
    pub fn record_keys(&self, table: &str) -> Result<Vec<String>, Error> {
        self.progress.records.keys(table, None)
    }

    /// Stores a row, given as JSON text. It counts as starting data, and not as a change.
    pub fn set_record(&mut self, table: &str, key: &str, row: &str) -> Result<(), Error> {
        self.progress.records.store(table, Json::string(key).root(), Some(row), None).map(|_| ())
    }

    /// Removes a row from the starting data, and says whether there was one.
    pub fn delete_record(&mut self, table: &str, key: &str) -> Result<bool, Error> {
        self.progress.records.store(table, Json::string(key).root(), None, None)
    }

    /// The net effect of the calls, by table and then key. A row that was changed and changed back is absent.
    pub fn changes(&self) -> Vec<Change> {
        let Records { tables, starting, .. } = &self.progress.records;
        let mut changes = Vec::new();
        for (table, start) in tables.iter().zip(starting) {
            for key in table.written_keys() {
                let [before, after] = [start, table].map(|table| table.get(key).map(|slot| &slot.row));
                if !are_equal(before, after) {
                    let (before, after) = (before.map(text_of_row), after.map(text_of_row));
                    changes.push(Change {
                        table: table.about.name.clone(),
                        key: key.to_owned(),
                        before,
                        after,
                    });
                }
            }
        }
        changes.sort_by(|a, b| (&a.table, &a.key).cmp(&(&b.table, &b.key)));
        changes
    }
}

fn text_of_row(row: &Shared) -> String {
    row.value().compact()
}

fn text_of_key(key: Value<'_>) -> Result<String, Error> {
    let wrong = || Error::bad_value(format!("A key is text or a number, not {}.", key.type_name()));
    key_text(key).map(String::from).ok_or_else(wrong)
}

fn parse(json: &str, what: &str) -> Result<Json, Error> {
    parse_document(json.as_bytes())
        .map_err(|error| Error { code: error.code, message: format!("In the {what}, {}.", error.message) })
}

/// With `staged`, these act for a function that is running. Without, they act for the test.
impl Records {
    fn named(&self, name: &str) -> Result<(usize, &Table), Error> {
        table_named(&self.tables, name).ok_or_else(|| {
            let message =
                format!("No table is named {}. {}", quoted(name), unknown_table(&self.tables, name).1);
            Error { code: "unknown-table", message }
        })
    }

    fn whole(&self, name: &str, staged: Option<&mut Staged>) -> Result<Table, Error> {
        let (position, table) = self.named(name)?;
        Ok(staged.map_or_else(|| table.clone(), |staged| staged.table(self, position)))
    }

    pub fn get(
        &self,
        name: &str,
        key: Value<'_>,
        staged: Option<&mut Staged>,
    ) -> Result<Option<String>, Error> {
        let (table, key) = (self.named(name)?.0, text_of_key(key)?);
        let row =
            staged.map_or_else(|| self.row(table, &key).cloned(), |staged| staged.get(self, table, &key));
        Ok(row.as_ref().map(text_of_row))
    }

    pub fn keys(&self, name: &str, staged: Option<&mut Staged>) -> Result<Vec<String>, Error> {
        Ok(self.whole(name, staged)?.rows().map(|slot| slot.key.clone()).collect())
    }

    pub fn list(
        &self,
        name: &str,
        filter: Option<&str>,
        staged: Option<&mut Staged>,
    ) -> Result<Vec<String>, Error> {
        let (table, mut reader) = (self.whole(name, staged)?, Reader::at("where", Limits::MOST));
        let entries =
            read::filter(&mut reader, parse(filter.unwrap_or("[]"), "where")?.root(), &mut |_, _, _| None);
        if let Some(error) = reader.diagnostics.pop() {
            let help = error.help.unwrap_or_default();
            let message = format!("At {}, {}. {help}", shown(&error.pointer), error.message);
            return Err(Error { code: error.code, message });
        }
        let (entries, mut nodes) = (entries.unwrap_or_default(), Vec::new());
        let (filter, call) = (bind(&entries, &mut |_| Filling::Nothing), Arguments::read("", &mut nodes)?);
        let fitting = table.rows().filter(|slot| filter.holds(slot.row.value(), &call));
        let rows = fitting.map(|slot| text_of_row(&slot.row)).collect();
        if call.pattern_work.ran_out() { Err(patterns_cost_too_much()) } else { Ok(rows) }
    }

    /// With no row it deletes one, and says whether there was one.
    pub fn store(
        &mut self,
        name: &str,
        key: Value<'_>,
        row: Option<&str>,
        mut staged: Option<&mut Staged>,
    ) -> Result<bool, Error> {
        let (position, table) = self.named(name)?;
        let mut write = Write::new(position, &text_of_key(key)?, None);
        let mut was_there = false;
        match row {
            Some(row) => {
                let refuse = |cause| Error::bad_value(format!("The row cannot be stored: {cause}."));
                let field = table.about.key_field.as_deref();
                write.row = Some(keyed(field, key, parse(row, "row")?.into()).map_err(refuse)?.1);
            }
            None => was_there = self.get(name, key, staged.as_deref_mut())?.is_some(),
        }
        match staged {
            Some(staged) if staged.is_full() => return Err(past_limit()),
            Some(staged) if was_there || row.is_some() => staged.add(self, write),
            Some(_) => {}
            None => {
                self.check(std::slice::from_ref(&write))?;
                write.make_in(&mut self.tables);
                write.make_in(&mut self.starting);
            }
        }
        Ok(was_there)
    }
}
