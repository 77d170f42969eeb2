//! Builds the row that a case's `create` or `update` stores.

use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::format::{Assignment, MAX_PAYLOAD_BYTES, Name, NewValue, SPREAD, Template};
use crate::mocks::records::{Members, member, merge_patch, to_row};
use crate::mocks::template::{Scope, too_large};
use crate::value::json::{Kind, Shared, Tree, Value};
use crate::value::path::Step;
use crate::value::wording::quoted;

/// Fills the values of one write.
pub(super) struct RowBuilder<'s, 'a> {
    scope: &'s Scope<'a>,
    key_field: Option<&'s str>,
    bytes_filled: usize,
}

impl<'s, 'a> RowBuilder<'s, 'a> {
    pub fn new(scope: &'s Scope<'a>, key_field: Option<&'s str>) -> Self {
        Self { scope, key_field, bytes_filled: 0 }
    }

    pub fn created(mut self, key: Value<'_>, row: &[(String, NewValue)]) -> Result<Shared, Error> {
        let mut members = self.members(row)?;
        if let Some(field) = self.key_field {
            // The key comes first, unless the case places it with `{{$key}}`.
            let is_key = |template: &Template| {
                template.is_one_value() && template.all_placeholders().all(|it| it.name == Some(Name::Key))
            };
            let is_named = row
                .iter()
                .any(|(name, value)| name == field && matches!(value, NewValue::Scalar(it) if is_key(it)));
            let place = members.iter().position(|member| is_named && member.0 == field).unwrap_or(0);
            members.retain(|member| member.0 != field);
            members.insert(place, (field.to_owned(), key.into()));
        }
        to_row(&Tree::Object(members))
    }

    /// `patched` is the row after the update's JSON Patch, which the look-up has already applied.
    pub fn updated(
        mut self,
        row: Value<'_>,
        patched: Option<Tree>,
        assignments: &[Assignment],
    ) -> Result<Shared, Error> {
        let mut tree = patched.unwrap_or_else(|| row.into());
        for Assignment { path, appends, value } in assignments {
            match (path.as_str(), &mut tree) {
                (Assignment::PATCH, _) => continue,
                (SPREAD, Tree::Object(members)) => {
                    spread(members, self.fields(value)?, self.key_field);
                    continue;
                }
                (Assignment::REPLACE, Tree::Object(members)) => {
                    let key = members.iter().find(|it| Some(it.0.as_str()) == self.key_field).cloned();
                    *members = self.fields(value)?;
                    match (members.iter_mut().find(|it| Some(it.0.as_str()) == self.key_field), key) {
                        (Some(member), Some(key)) => *member = key,
                        (_, key) => _ = members.splice(..0, key),
                    }
                    continue;
                }
                (Assignment::MERGE, _) => {
                    let mut patch = self.fields(value)?;
                    patch.retain(|(name, _)| Some(name.as_str()) != self.key_field);
                    merge_patch(&mut tree, to_row(&Tree::Object(patch))?.value());
                    continue;
                }
                _ => {}
            }
            let Some(value) = self.value(value)? else { continue };
            // As in a condition, a field with the whole path as its name comes first.
            let whole = [Step::Key(path.as_str().into())];
            let is_whole = path.steps().is_empty() || row.get(path.as_str()).is_some();
            let steps = if is_whole { &whole } else { path.steps() };
            if matches!(steps.first(), Some(Step::Key(first)) if Some(&**first) == self.key_field) {
                continue;
            }
            assign(&mut tree, steps, *appends, value).map_err(|cause| {
                let path = quoted(path.as_str());
                Error::bad_value(format!(
                    "The update of {path} cannot be made: {cause}. Nothing was changed."
                ))
            })?;
        }
        to_row(&tree)
    }

    /// `None` for a value that is one placeholder with nothing to fill it. The field is then left as it is.
    fn value(&mut self, value: &NewValue) -> Result<Option<Tree>, Error> {
        Ok(Some(match value {
            NewValue::Scalar(template) => {
                let filled = self.scope.fill(template)?;
                self.bytes_filled += filled.text.len();
                if self.bytes_filled > MAX_PAYLOAD_BYTES {
                    return Err(too_large());
                }
                if filled.missing > 0 && template.is_one_value() {
                    return Ok(None);
                }
                filled.json()?.root().into()
            }
            NewValue::List(items) => {
                let mut list = Vec::new();
                for item in items {
                    list.push(self.value(item)?.unwrap_or_else(|| Value::NULL.into()));
                }
                Tree::List(list)
            }
            NewValue::Object(members) => Tree::Object(self.members(members)?),
        }))
    }

    fn members(&mut self, written: &[(String, NewValue)]) -> Result<Members, Error> {
        let mut members = Vec::new();
        for (name, value) in written {
            let added = match name.as_str() {
                SPREAD => self.fields(value)?,
                _ => Vec::from_iter(self.value(value)?.map(|value| (name.clone(), value))),
            };
            spread(&mut members, added, None);
        }
        Ok(members)
    }

    /// The members to spread or merge. A value that is no object has none. An argument that was sent as null stays
    /// null here, just as it does when the whole of `$args` is spread.
    fn fields(&mut self, value: &NewValue) -> Result<Members, Error> {
        let Some(Tree::Object(mut members)) = self.value(value)? else { return Ok(Vec::new()) };
        if let NewValue::Object(written) = value {
            let nulls = written.iter().filter(|(_, value)| self.is_sent_as_null(value));
            spread(&mut members, nulls.map(|(name, _)| (name.clone(), Value::NULL.into())).collect(), None);
        }
        Ok(members)
    }

    fn is_sent_as_null(&self, value: &NewValue) -> bool {
        let NewValue::Scalar(template) = value else { return false };
        let sent = template.placeholders().next().and_then(|path| self.scope.arguments.first(path));
        template.is_one_value() && sent.is_some_and(|sent| sent.kind() == Kind::Null)
    }
}

/// Sets each member of `added`, apart from `except`.
fn spread(members: &mut Members, added: Members, except: Option<&str>) {
    // Arguments may have very many members, so a map avoids a quadratic search.
    let mut places: FxHashMap<String, usize> =
        members.iter().map(|(name, _)| name.clone()).zip(0..).collect();
    for (name, value) in added.into_iter().filter(|(name, _)| Some(name.as_str()) != except) {
        match places.get(&name).and_then(|&place| members.get_mut(place)) {
            Some(member) => member.1 = value,
            None => {
                places.insert(name.clone(), members.len());
                members.push((name, value));
            }
        }
    }
}

fn assign(mut here: &mut Tree, steps: &[Step], appends: bool, value: Tree) -> Result<(), &'static str> {
    for step in steps {
        if is_null(here) {
            *here = Tree::Object(Vec::new());
        }
        here = match (here, step) {
            (Tree::Object(members), Step::Key(name)) => member(members, name),
            (Tree::List(items), Step::Index(index)) => items.get_mut(*index),
            (_, Step::Key(_)) => return Err("its path leads through a value that is no object"),
            _ => None,
        }
        .ok_or("its path names an item that the row does not have")?;
    }
    match here {
        _ if !appends => *here = value,
        Tree::List(items) => items.push(value),
        _ if is_null(here) => *here = Tree::List(vec![value]),
        _ => return Err("the field is no list to append to"),
    }
    Ok(())
}

fn is_null(tree: &Tree) -> bool {
    matches!(tree, Tree::Verbatim(json) if json == "null")
}
