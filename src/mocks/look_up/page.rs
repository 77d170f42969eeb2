//! A `list`: filters a table, sorts the rows and cuts out a page.

use std::borrow::Cow;

use super::miss::Cause;
use crate::error::Error;
use crate::format::{List, MAX_PAYLOAD_BYTES, Name, Paging, Template};
use crate::matching::{Bound, count_of, is_descending, key_text, reads_as_number, text_of, unsuited_setting};
use crate::mocks::records::{Slot, Table};
use crate::mocks::template::{Scope, parse_filled, too_large};
use crate::value::json::{Json, Kind, Value};
use crate::value::number::Number;
use crate::value::path::Path;
use crate::value::time::Moment;

/// A list with its placeholders filled.
pub(super) struct Query<'a> {
    list: &'a List,
    table: &'a Table,
    filter: Bound<'a>,
    sort: Option<Path>,
    descends: bool,
    limit: Option<usize>,
    /// The `offset` or the `page`.
    start: Option<usize>,
    after: Option<&'a Slot>,
}

/// A setting's value, and its template. `None` if the setting is absent, unfilled, null or empty.
fn setting<'a>(
    name: &'static str,
    template: Option<&'a Template>,
    scope: &Scope<'a>,
) -> Result<Option<(Json, &'a Template)>, Cause<'a>> {
    let Some(template) = template.filter(|template| scope.first_unfilled(template).is_none()) else {
        return Ok(None);
    };
    let value = scope.fill(template).and_then(|filled| filled.json()).unwrap_or_else(|_| Json::string("…"));
    match unsuited_setting(name, value.root()) {
        _ if matches!(value.text(), "null" | "\"\"") => Ok(None),
        Some(needed) => Err(Cause::Unsuited(name, needed, (value, template))),
        None => Ok(Some((value, template))),
    }
}

impl<'a> Query<'a> {
    pub fn new(
        list: &'a List,
        table: &'a Table,
        filter: Bound<'a>,
        scope: &Scope<'a>,
    ) -> Result<Self, Cause<'a>> {
        let order = setting("order", list.order.as_ref(), scope)?;
        let mut query = Self {
            descends: order.and_then(|(order, _)| is_descending(order.root())) == Some(true),
            limit: setting("limit", list.limit.as_ref(), scope)?
                .and_then(|(limit, _)| count_of(limit.root())),
            sort: None,
            start: None,
            after: None,
            list,
            table,
            filter,
        };
        if let Some((value, template)) = setting("sort", list.sort.as_ref(), scope)? {
            let written = value.root().as_str().unwrap_or_default();
            let path = Path::parse(written.strip_prefix('-').unwrap_or(&written));
            query.descends |= written.starts_with('-');
            let is_known =
                || table.rows().any(|slot| path.any(slot.row.value(), &mut |found| found.is_some()));
            if !template.is_constant() && table.row_count > 0 && !is_known() {
                return Err(Cause::Unsuited("sort", "a field that some row has", (value.clone(), template)));
            }
            query.sort = Some(path);
        }
        if let Some((paging, template)) = &list.start
            && let Some(filled) = setting(paging.name(), Some(template), scope)?
        {
            if *paging == Paging::After {
                let slot = key_text(filled.0.root()).and_then(|key| table.slot(&key));
                query.after = Some(slot.ok_or(Cause::NoSuchKey(filled))?);
            } else {
                query.start = count_of(filled.0.root());
            }
        }
        Ok(query)
    }

    /// Gives the scope `$count`, `$total`, `$pages`, `$more`, `$next` and, if they are needed, `$records`.
    pub fn run(self, scope: &mut Scope<'a>, needs_rows: bool) -> Result<(), Error> {
        let (rows, behind) = self.rows_in_order(scope);
        let (paging, limit) =
            (self.list.start.as_ref().map(|start| start.0), self.limit.unwrap_or(usize::MAX));
        let page_number = self.start.unwrap_or(1);
        let start = match paging {
            Some(Paging::Page) => (page_number - 1).saturating_mul(limit),
            _ => self.start.unwrap_or(behind),
        };
        let end = start.saturating_add(limit).min(rows.len());
        let (page, more) = (rows.get(start..end).unwrap_or_default(), end < rows.len());
        let next = match paging.filter(|_| more) {
            Some(Paging::Offset) => Some(Json::number(end)),
            Some(Paging::Page) => Some(Json::number(page_number + 1)),
            Some(Paging::After) => page.last().map(|last| Json::string(&last.key)),
            None => None,
        };
        if let Some(next) = next {
            scope.name(Name::Next, next);
        }
        scope.name(Name::Count, Json::number(page.len()));
        scope.name(Name::Total, Json::number(rows.len()));
        scope.name(Name::Pages, Json::number(rows.len().div_ceil(limit.max(1))));
        scope.name(Name::More, parse_filled(if more { "true" } else { "false" })?);
        if needs_rows {
            scope.name(Name::Records, self.as_json(page)?);
        }
        Ok(())
    }

    /// The rows that fit, in order, and the index at which the page after the row of `after` starts. That row marks a
    /// place even when it has been deleted or no longer fits.
    fn rows_in_order(&self, scope: &Scope<'a>) -> (Vec<&'a Slot>, usize) {
        let fits = |slot: &Slot| !slot.is_deleted && self.filter.holds(slot.row.value(), scope.arguments);
        let is_mark = |slot: &Slot| self.after.is_some_and(|after| std::ptr::eq(after, slot));
        let mut rows: Vec<&Slot> = self.table.slots().filter(|slot| is_mark(slot) || fits(slot)).collect();
        if let Some(path) = &self.sort {
            let mut ranked: Vec<_> =
                rows.iter().map(|&slot| (Rank::of(path, slot.row.value()), slot)).collect();
            ranked.sort_by(|(a, _), (b, _)| match (a, b) {
                (Some(a), Some(b)) if self.descends => b.compare(a),
                (Some(a), Some(b)) => a.compare(b),
                // Rows without the field come last in either direction.
                _ => a.is_none().cmp(&b.is_none()),
            });
            rows = ranked.into_iter().map(|(_, slot)| slot).collect();
        }
        match rows.iter().position(|slot| is_mark(slot)) {
            None => (rows, 0),
            Some(mark) if self.after.is_some_and(fits) => (rows, mark + 1),
            Some(mark) => {
                rows.remove(mark);
                (rows, mark)
            }
        }
    }

    fn as_json(&self, page: &[&Slot]) -> Result<Json, Error> {
        let mut text = "[".to_owned();
        let mut separator = "";
        for slot in page {
            text.push_str(std::mem::replace(&mut separator, ","));
            self.table.write_shown(slot.row.value(), self.list.pick.as_deref(), &mut text);
            if text.len() > MAX_PAYLOAD_BYTES {
                return Err(too_large());
            }
        }
        parse_filled(&(text + "]"))
    }
}

/// What a row is sorted by. The kinds come in this order.
enum Rank<'a> {
    Number(Number),
    Time(i128),
    Text(Cow<'a, str>),
}

impl<'a> Rank<'a> {
    fn of(path: &Path, row: Value<'a>) -> Option<Self> {
        let mut first = None;
        path.any(row, &mut |found| {
            first = found;
            true
        });
        let value = first.filter(|value| value.kind() != Kind::Null)?;
        reads_as_number(value, |number| Self::Number(number.into())).or_else(|| {
            let text = text_of(value);
            Some(Moment::parse(&text).map_or(Self::Text(text), |moment| Self::Time(moment.tick(true))))
        })
    }

    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        let kind = |rank: &Self| match rank {
            Self::Number(_) => 0,
            Self::Time(_) => 1,
            Self::Text(_) => 2,
        };
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.decimal().cmp(&b.decimal()),
            (Self::Time(a), Self::Time(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            _ => kind(self).cmp(&kind(other)),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::Mocks;
    use crate::testing::{body, setup_with};

    fn listing(settings: &str) -> Mocks {
        let rows = r#"{ "rows": [{ "id": 1, "v": "b" }, { "id": 2 }, { "id": 3, "v": "10" }, { "id": 4, "v": 9 },
        { "id": 5, "v": "2027-01-01T00:30Z" }, { "id": 6, "v": "2027-01-01T01:00+01:00" }] }"#;
        let case = format!(
            r#"{{ "list": {{ "from": "r", "pick": ["id"], {settings} }}, "respond": {{ "json": "{{{{$records}}}}" }} }}"#
        );
        setup_with(&case).table("r", rows).load().unwrap()
    }

    fn ids(mocks: &mut Mocks) -> String {
        body(mocks, "{}").chars().filter(char::is_ascii_digit).collect()
    }

    #[test]
    fn numbers_sort_before_times_and_text_and_rows_without_the_field_stay_last() {
        assert_eq!(ids(&mut listing(r#""sort": "v""#)), "436512");
        assert_eq!(ids(&mut listing(r#""sort": "-v""#)), "156342");
    }

    #[test]
    fn a_page_can_start_after_a_row_that_has_been_deleted() {
        let mut mocks = listing(r#""after": 3, "limit": 2"#);
        mocks.delete_record("r", "3").unwrap();
        assert_eq!(ids(&mut mocks), "45");
    }
}
