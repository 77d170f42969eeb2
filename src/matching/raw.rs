//! Whether a raw match holds.

use super::{Arguments, Extent, strictly_equal};
use crate::format::RawMatch;
use crate::value::json::{Json, Tree, Value};
use crate::value::path::{Path, Step};

pub fn raw_structure_holds(raw: &RawMatch, arguments: &Arguments<'_>) -> bool {
    let holds = |expected: &Option<Json>, ignore, extent| {
        expected.as_ref().is_none_or(|expected| {
            arguments.apart_from(ignore, |actual| strictly_equal(expected.root(), actual, extent))
        })
    };
    holds(&raw.subset, &[], Extent::Subset) && holds(&raw.equals, &raw.ignore, Extent::Whole)
}

pub fn raw_pattern_holds(raw: &RawMatch, arguments: &Arguments<'_>) -> bool {
    raw.matches
        .as_ref()
        .is_none_or(|(_, pattern)| pattern.is_found_in(arguments.text(), &arguments.pattern_work))
}

/// A copy of `object` without the members that `paths` name. A list item becomes null, so that later items keep their
/// positions. `None` when there are no paths.
pub fn without(object: Value<'_>, paths: &[Path]) -> Option<Json> {
    if paths.is_empty() {
        return None;
    }
    let mut tree = Tree::from(object);
    for path in paths {
        if object.get(path.as_str()).is_some() {
            remove(&mut tree, &[Step::Key(path.as_str().into())]);
        } else {
            remove(&mut tree, path.steps());
        }
    }
    Json::parse(&tree.compact()).ok()
}

fn remove(tree: &mut Tree, steps: &[Step]) {
    let Some((step, rest)) = steps.split_first() else {
        return;
    };
    match (tree, step) {
        (Tree::Object(members), Step::Key(key)) if rest.is_empty() => {
            members.retain(|member| *member.0 != **key)
        }
        (Tree::Object(members), Step::Key(key)) => {
            members
                .iter_mut()
                .filter(|member| *member.0 == **key)
                .for_each(|member| remove(&mut member.1, rest));
        }
        (Tree::List(items), Step::Index(_) | Step::Each) => {
            let (skipped, taken) = if let Step::Index(index) = step { (*index, 1) } else { (0, usize::MAX) };
            for item in items.iter_mut().skip(skipped).take(taken) {
                if rest.is_empty() { *item = Tree::Verbatim("null".to_owned()) } else { remove(item, rest) }
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::json;

    #[test]
    fn an_ignored_key_is_dropped_and_an_ignored_item_keeps_its_place() {
        let object = json(r#"{"a.b":1,"a":{"b":2},"list":[1,2],"rows":[{"id":1,"n":2}]}"#);
        let left = without(object.root(), &["a.b", "list[0]", "rows[*].id"].map(Path::parse)).unwrap();
        assert_eq!(left.text(), r#"{"a":{"b":2},"list":[null,2],"rows":[{"n":2}]}"#);
    }
}
