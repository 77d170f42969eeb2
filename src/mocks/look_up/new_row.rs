//! Builds the row that a case's `create` or `update` stores.

use rustc_hash::FxHashMap;

use crate::error::Error;
use crate::format::{Assignment, MAX_PAYLOAD_BYTES, NewValue, SPREAD};
use crate::mocks::records::{Members, member, to_row};
use crate::mocks::template::{Scope, too_large};
use crate::value::json::{Shared, Tree, Value};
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
            members.retain(|member| member.0 != field);
            members.insert(0, (field.to_owned(), key.into()));
        }
        to_row(&Tree::Object(members))
    }

    pub fn updated(mut self, row: Value<'_>, assignments: &[Assignment]) -> Result<Shared, Error> {
        let mut tree = Tree::from(row);
        for Assignment { path, appends, value } in assignments {
            let (Some(value), Tree::Object(members)) = (self.value(value)?, &mut tree) else { continue };
            if path.as_str() == SPREAD {
                spread(members, value, self.key_field);
                continue;
            }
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
            match self.value(value)? {
                Some(value) if name == SPREAD => spread(&mut members, value, None),
                Some(value) => spread(&mut members, Tree::Object(vec![(name.clone(), value)]), None),
                None => {}
            }
        }
        Ok(members)
    }
}

/// Sets each member of `object`, apart from `except`. Any other value has nothing to spread.
fn spread(members: &mut Members, object: Tree, except: Option<&str>) {
    let Tree::Object(added) = object else { return };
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
