//! Checks and changes single rows.

use crate::error::Error;
use crate::matching::key_text;
use crate::value::json::{Json, Kind, Shared, Tree, Value};
use crate::value::wording::{preview, quoted};

pub(crate) type Members = Vec<(String, Tree)>;

pub(crate) fn to_row(tree: &Tree) -> Result<Shared, Error> {
    let nested = |_| Error::limit("The row would nest more than 128 deep. This limit is fixed.".to_owned());
    Json::parse(&tree.compact()).map(Shared::from).map_err(nested)
}

/// Returns the key's text, and the row with that key in its key field. If the row lacks the field, it is added as the
/// first member.
pub(super) fn keyed(field: Option<&str>, key: Value<'_>, row: Shared) -> Result<(String, Shared), String> {
    if row.value().kind() != Kind::Object {
        return Err(format!("the row is {}, not an object", row.value().type_name()));
    }
    let text = key_text(key).ok_or_else(|| format!("the row's key is {}", key.type_name()))?;
    let row = match field.map(|field| (field, row.value().get(field))) {
        Some((field, None)) => {
            let mut members = vec![(field.to_owned(), key.into())];
            members.extend(row.value().members().map(|(name, value)| (name.into(), value.into())));
            to_row(&Tree::Object(members)).map_err(|error| error.message)?
        }
        Some((field, Some(own))) if key_text(own).as_ref() != Some(&text) => {
            return Err(format!(
                "the row's key is {}, but its {} is {}",
                preview(key),
                quoted(field),
                preview(own)
            ));
        }
        _ => row,
    };
    Ok((text.into(), row))
}

/// The value of the member `name`. If there is none, a null member is added at the end.
pub(crate) fn member<'m>(members: &'m mut Members, name: &str) -> Option<&'m mut Tree> {
    let index = members.iter().rposition(|member| member.0 == name).unwrap_or(members.len());
    if index == members.len() {
        members.push((name.to_owned(), Value::NULL.into()));
    }
    members.get_mut(index).map(|member| &mut member.1)
}

/// Applies a JSON Merge Patch, as RFC 7396 defines it.
pub(crate) fn merge_patch(target: &mut Tree, patch: Value<'_>) {
    if patch.kind() != Kind::Object {
        *target = patch.into();
        return;
    }
    if !matches!(target, Tree::Object(_)) {
        *target = Tree::Object(Vec::new());
    }
    let Tree::Object(members) = target else { return };
    for (name, value) in patch.members() {
        match value.kind() {
            Kind::Null => members.retain(|member| member.0 != name),
            _ => {
                if let Some(inner) = member(members, &name) {
                    merge_patch(inner, value);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::json;

    #[test]
    fn a_patch_merges_objects_removes_nulls_and_replaces_lists() {
        let mut row = Tree::from(json(r#"{"a":{"b":1,"c":2},"list":[1,2]}"#).root());
        merge_patch(&mut row, json(r#"{"a":{"b":null},"list":[3],"new":{"d":null}}"#).root());
        assert_eq!(row.compact(), r#"{"a":{"c":2},"list":[3],"new":{}}"#);
    }

    #[test]
    fn a_row_gains_its_key_first_and_may_not_contradict_it() {
        let stored =
            |row| keyed(Some("id"), json("7").root(), json(row).into()).map(|(_, row)| row.value().compact());
        assert_eq!(stored(r#"{"a":1}"#).unwrap(), r#"{"id":7,"a":1}"#);
        assert!(stored(r#"{"id":"7"}"#).is_ok());
        assert!(stored(r#"{"id":8}"#).is_err());
    }
}
