//! JSON Patch, as RFC 6902 defines it.

use crate::format::MAX_PAYLOAD_BYTES;
use crate::matching::{Extent, strictly_equal};
use crate::value::json::{Json, Kind, MAX_DEPTH, Tree, Value, segments_of};

/// The row with every operation applied. `None` if one of them cannot be, or would change the row's key.
pub(super) fn patched(row: Value<'_>, patch: Value<'_>, key_field: Option<&str>) -> Option<Tree> {
    if patch.kind() != Kind::List {
        return None;
    }
    let mut tree = Tree::from(row);
    // Each `copy` can double the row, so what the operations read is limited.
    let mut bytes_left = MAX_PAYLOAD_BYTES;
    let mut read = |tree: &mut Tree, keys: &[String]| {
        let text = value_at(tree, keys)?.compact();
        bytes_left = bytes_left.checked_sub(text.len())?;
        Json::parse(&text).ok()
    };
    for operation in patch.items() {
        let path = keys_of(operation.get("path")?)?;
        match &*operation.get("op")?.as_str()? {
            "add" => add(&mut tree, &path, operation.get("value")?)?,
            "remove" => remove(&mut tree, &path)?,
            "replace" if !path.is_empty() => *value_at(&mut tree, &path)? = operation.get("value")?.into(),
            name @ ("copy" | "move") => {
                let from = keys_of(operation.get("from")?)?;
                let value = read(&mut tree, &from)?;
                if name == "move" {
                    if path.len() > from.len() && path.starts_with(&from) {
                        return None;
                    }
                    remove(&mut tree, &from)?;
                }
                add(&mut tree, &path, value.root())?;
            }
            "test" if is_equal(operation.get("value")?, &read(&mut tree, &path)?) => {}
            _ => return None,
        }
    }
    match key_field {
        Some(field) if !is_equal(row.get(field)?, &read(&mut tree, &[field.to_owned()])?) => None,
        _ => Some(tree),
    }
}

fn is_equal(expected: Value<'_>, actual: &Json) -> bool {
    strictly_equal(expected, actual.root(), Extent::Whole)
}

fn keys_of(pointer: Value<'_>) -> Option<Vec<String>> {
    let pointer = pointer.as_str().filter(|text| text.is_empty() || text.starts_with('/'))?;
    Some(segments_of(&pointer).collect::<Vec<_>>()).filter(|keys| keys.len() < MAX_DEPTH)
}

/// A position in a list has no sign and no leading zero.
fn position(key: &str) -> Option<usize> {
    key.parse().ok().filter(|index: &usize| index.to_string() == key)
}

fn value_at<'t>(tree: &'t mut Tree, keys: &[String]) -> Option<&'t mut Tree> {
    keys.iter().try_fold(tree, |parent, key| match parent {
        Tree::Object(members) => members.iter_mut().rfind(|member| member.0 == *key).map(|it| &mut it.1),
        Tree::List(items) => items.get_mut(position(key)?),
        Tree::Verbatim(_) => None,
    })
}

fn add(tree: &mut Tree, keys: &[String], value: Value<'_>) -> Option<()> {
    let (last, above) = keys.split_last()?;
    match value_at(tree, above)? {
        Tree::Object(members) => *crate::mocks::records::member(members, last)? = value.into(),
        Tree::List(items) if last == "-" => items.push(value.into()),
        Tree::List(items) => {
            let index = position(last).filter(|&index| index <= items.len())?;
            items.insert(index, value.into());
        }
        Tree::Verbatim(_) => return None,
    }
    Some(())
}

fn remove(tree: &mut Tree, keys: &[String]) -> Option<()> {
    let (last, above) = keys.split_last()?;
    value_at(tree, keys)?;
    match value_at(tree, above)? {
        Tree::Object(members) => members.retain(|member| member.0 != *last),
        Tree::List(items) => _ = items.remove(position(last)?),
        Tree::Verbatim(_) => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use crate::testing::json;

    fn patched(operations: &str) -> Option<String> {
        let row = json(r#"{"id":1,"a/b":1.50,"list":[1,2]}"#);
        super::patched(row.root(), json(&format!("[{operations}]")).root(), Some("id"))
            .map(|row| row.compact())
    }

    #[test]
    fn operations_apply_in_order_and_numbers_keep_their_spelling() {
        let operations = r#"{"op":"test","path":"/a~1b","value":1.5},{"op":"add","path":"/list/1","value":9},
            {"op":"move","from":"/a~1b","path":"/list/-"},{"op":"remove","path":"/list/0"},
            {"op":"copy","from":"/list","path":"/c"},{"op":"replace","path":"/c/0","value":null}"#;
        assert_eq!(patched(operations).unwrap(), r#"{"id":1,"list":[9,2,1.50],"c":[null,2,1.50]}"#);
    }

    #[test]
    fn one_operation_that_cannot_apply_refuses_the_patch() {
        for operation in [
            r#"{"op":"test","path":"/list","value":[2,1]}"#,
            r#"{"op":"replace","path":"/none","value":1}"#,
            r#"{"op":"add","path":"/list/3","value":1}"#,
            r#"{"op":"add","path":"/x"}"#,
            r#"{"op":"remove","path":"/list/01"}"#,
            r#"{"op":"move","from":"/list","path":"/list/0"}"#,
            r#"{"op":"replace","path":"/id","value":2}"#,
            r#"{"op":"replace","path":"","value":{}}"#,
            r#"{"op":"sort","path":"/list"}"#,
        ] {
            assert_eq!(patched(operation), None, "{operation}");
        }
    }

    #[test]
    fn a_patch_that_doubles_the_row_again_and_again_is_refused() {
        assert_eq!(patched(&vec![r#"{"op":"copy","from":"/list","path":"/list/-"}"#; 60].join(",")), None);
    }
}
