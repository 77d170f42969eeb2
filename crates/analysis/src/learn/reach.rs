//! What a write may change besides its own row, and the marks in the state that stop rules from answering after it.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use toolmock::matching::ADD_TO_LIST;
use toolmock::value::json::Tree;

use super::example::Example;
use super::json::{Inspect, Members, add_scalars, literal};
use super::names::{deletes, ends_in, has_word};
use super::tables::{Table, Tables};

/// While this is set, no rule uses the table.
pub fn unknown(table: &Table) -> String {
    format!("unknown {}", table.name)
}

/// The keys of the rows that may have changed. While there are any, only rules about other single rows use the table.
pub fn changed(table: &Table) -> String {
    format!("changed {}", table.name)
}

/// While this is set, the table is not listed, since no run showed what a write does to its lists.
pub fn unlisted(table: &Table) -> String {
    format!("unlisted {}", table.name)
}

/// Stands among the changed keys when a write may have added rows.
const NEW_ROWS: &str = "new rows";

const LABELS: &str = "address city country description email name phone title username";

/// A call that may have changed something.
pub struct Write {
    tool: String,
    pub service: String,
    /// The table and the key of its own row.
    subject: Option<(usize, String)>,
    /// The values in its arguments and its result, by name.
    mentions: Vec<(String, String)>,
    /// A delete, or an action such as `close`, may carry on to the rows that belong to its own.
    may_cascade: bool,
}

impl Write {
    pub fn of(example: &Example<'_>, tables: &Tables) -> Option<Self> {
        if !example.wrote() {
            return None;
        }
        let used = tables.use_of(example).map(|(used, _)| used);
        let mut mentions = Vec::new();
        example.given().for_each(|(name, value)| add_scalars(name, value, &mut mentions));
        let sends_data = mentions.len() > 1 || used.is_some_and(|used| used.key_arg.is_none());
        example.body().inspect(|body| add_scalars("", body, &mut mentions));
        Some(Self {
            tool: example.call.tool.clone(),
            service: example.service.clone(),
            subject: used.map(|used| used.table).zip(tables.subject(example)),
            may_cascade: deletes(example.call) || !sends_data,
            mentions,
        })
    }

    fn is_about(&self, table: usize, key: &str) -> bool {
        self.subject.as_ref().is_some_and(|subject| subject.0 == table && subject.1 == key)
    }

    /// Whether the write names the row, or the row belongs to the write's own.
    fn touches(&self, position: usize, key: &str, row: &Tree, tables: &Tables) -> bool {
        let Some(table) = tables.all.get(position) else { return false };
        let is_meant = |name: &str| {
            self.subject.is_none()
                || table.is_meant_by(name, key)
                || has_word(name, "from parent source target to")
        };
        // A row of names alone, such as a user's, has nothing that could follow from a write to another table.
        let is_label = |(name, value): &(String, Tree)| {
            *name == table.key_field || (value.is_string() && ends_in(name, LABELS))
        };
        let is_inert = row.members().len() > 1
            && row.members().iter().all(is_label)
            && self.subject.as_ref().is_some_and(|it| it.0 != position);
        if !is_inert && self.mentions.iter().any(|(name, text)| text == key && is_meant(name)) {
            return true;
        }
        let Some((own, own_key)) = self.subject.as_ref().and_then(|it| Some((tables.all.get(it.0)?, &it.1)))
        else {
            return false;
        };
        let mut fields = Vec::new();
        add_scalars("", row, &mut fields);
        // A row that holds a copy of another, as in `customer.id`, changes with every write to that one.
        let follows = |name: &str| self.may_cascade || name.contains('.');
        fields.iter().any(|(name, text)| text == own_key && own.is_meant_by(name, own_key) && follows(name))
    }

    /// Whether the row could be other than it was at the start of the run.
    pub fn may_change(&self, table: usize, key: &str, row: &Tree, tables: &Tables) -> bool {
        tables.all.get(table).is_some_and(|table| table.service == self.service)
            && (self.subject.is_none() || self.is_about(table, key) || self.touches(table, key, row, tables))
    }
}

/// Pairs of a tool and a table.
type Pairs = FxHashSet<(String, usize)>;

/// What the runs show of each writing tool's effect on each table.
pub struct Reach {
    /// By example.
    writes: Vec<Option<Write>>,
    /// A call of the tool touched a row of the table other than its own.
    touched: Pairs,
    /// Such a row was read afterwards, and was as before.
    unchanged: Pairs,
    /// A row was read afterwards, and differed.
    changed: Pairs,
    /// The row that the tool wrote was in a later list.
    listed: Pairs,
}

impl Reach {
    pub fn new(writes: Vec<Option<Write>>, tables: &Tables) -> Self {
        let mut touched = Pairs::default();
        for write in writes.iter().flatten() {
            for table in 0..tables.all.len() {
                let pair = (write.tool.clone(), table);
                if !touched.contains(&pair) && !touched_keys(write, table, tables).is_empty() {
                    touched.insert(pair);
                }
            }
        }
        Self {
            writes,
            touched,
            unchanged: Pairs::default(),
            changed: Pairs::default(),
            listed: Pairs::default(),
        }
    }

    /// Notes that a list showed a written row as expected, after the writes at the positions `earlier`.
    pub fn saw_listed(&mut self, earlier: &[usize], table: usize, key: &str) {
        let writes = earlier.iter().filter_map(|&index| self.writes.get(index)?.as_ref());
        self.listed.extend(
            writes.filter(|write| write.is_about(table, key)).map(|write| (write.tool.clone(), table)),
        );
    }

    /// Notes that a read showed the row as it was at the start of the run.
    pub fn saw_unchanged(
        &mut self,
        earlier: &[usize],
        table: usize,
        (key, row): (&str, &Tree),

        tables: &Tables,
    ) {
        // Two writes may undo each other, as a loan and its return do to a book.
        let writes = earlier.iter().filter_map(|&index| self.writes.get(index)?.as_ref());
        let may_touch =
            |write: &&Write| write.subject.is_some() && self.touched.contains(&(write.tool.clone(), table));
        if writes.filter(may_touch).filter(|write| write.touches(table, key, row, tables)).count() > 1 {
            return;
        }
        for write in earlier.iter().filter_map(|&index| self.writes.get(index)?.as_ref()) {
            let pair = (write.tool.clone(), table);
            if self.touched.contains(&pair) {
                if !self.unchanged.contains(&pair) && write.touches(table, key, row, tables) {
                    self.unchanged.insert(pair);
                }
            } else if write.subject.is_none() {
                self.unchanged.insert(pair);
            }
        }
    }

    /// Puts a row that differed down to the likeliest of the earlier writes. Gives false if there is none.
    pub fn saw_changed(
        &mut self,
        earlier: &[usize],
        table: usize,
        (key, row): (&str, &Tree),
        tables: &Tables,
    ) -> bool {
        let mut suspects: Vec<&Write> =
            earlier.iter().filter_map(|&it| self.writes.get(it)?.as_ref()).collect();
        let suspicion = |write: &Write| match write.is_about(table, key) {
            true => 1,
            false if write.may_change(table, key, row, tables) => 2,
            false => 0,
        };
        let highest = suspects.iter().map(|write| suspicion(write)).max();
        suspects.retain(|write| Some(suspicion(write)) == highest);
        self.changed.extend(suspects.iter().map(|write| (write.tool.clone(), table)));
        !suspects.is_empty()
    }

    pub fn has_changed(&self, tool: &str, table: usize) -> bool {
        self.changed.contains(&(tool.to_owned(), table))
    }

    /// The `setState` of a rule that writes, which takes calls about any row. `example` is one of its calls.
    pub fn marks_of_rule(&self, example: &Example<'_>, is_delete: bool, tables: &Tables) -> Members {
        let own = tables.use_of(example).map(|(used, _)| used.table);
        let mut marks = Vec::new();
        for (position, table) in tables.all.iter().enumerate().filter(|it| it.1.service == example.service) {
            let pair = (example.call.tool.clone(), position);
            let is_in_reach = own.is_none() || self.touched.contains(&pair);
            if self.changed.contains(&pair) || (is_in_reach && !self.unchanged.contains(&pair)) {
                marks.push((unknown(table), literal(true)));
            } else if own == Some(position) && !is_delete && !self.listed.contains(&pair) {
                marks.push((unlisted(table), literal(true)));
            }
        }
        marks
    }

    /// The `setState` of an exact case for a call whose effect no rule explains.
    pub fn marks_of_call(&self, example: &Example<'_>, tables: &Tables) -> Members {
        let Some(Some(write)) = self.writes.get(example.index) else { return Vec::new() };
        let of_service = || tables.all.iter().enumerate().filter(|it| it.1.service == write.service);
        let names_nothing =
            write.subject.is_none() && of_service().all(|it| touched_keys(write, it.0, tables).is_empty());
        let mut marks = Vec::new();
        for (position, table) in of_service() {
            let pair = (write.tool.clone(), position);
            let has_changed = self.changed.contains(&pair);
            let is_spared = self.unchanged.contains(&pair) && !has_changed;
            let mut keys = if is_spared { IndexSet::new() } else { touched_keys(write, position, tables) };
            keys.extend(write.subject.iter().filter(|it| it.0 == position).map(|it| it.1.as_str()));
            if keys.len() > 1 || names_nothing || (has_changed && keys.is_empty()) {
                marks.push((unknown(table), literal(true)));
            } else if let Some(key) = keys.pop().or(write.subject.is_none().then_some(NEW_ROWS)) {
                marks.push((changed(table) + ADD_TO_LIST, Tree::string(key)));
            }
        }
        marks
    }
}

/// Up to two keys of the table, other than the write's own, that the write touches. A case can mark only one.
fn touched_keys<'t>(write: &Write, position: usize, tables: &'t Tables) -> IndexSet<&'t str> {
    let Some(table) = tables.all.get(position).filter(|it| it.service == write.service) else {
        return IndexSet::new();
    };
    let nothing = Tree::Object(Vec::new());
    let mentioned = write.mentions.iter().filter_map(|(_, text)| table.keys.get(text));
    // Looking inside a row is slow, and only one that holds the write's key can belong to it.
    let owned = write.subject.iter().flat_map(|(_, key)| table.holders.get(key)).flatten();
    let touches = |key: &&String| {
        !write.is_about(position, key)
            && write.touches(position, key, table.rows.get(*key).unwrap_or(&nothing), tables)
    };
    let mut keys = IndexSet::new();
    for key in mentioned.chain(owned).filter(touches) {
        if keys.insert(key.as_str()) && keys.len() > 1 {
            break;
        }
    }
    keys
}
