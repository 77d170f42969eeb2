//! Takes the paths of `raw.ignore` out of a value.

use crate::json::{Json, Tree, Value};
use crate::path::{Path, Step};

/// `object` with each path's key dropped, or its list position made null. Nothing when there are no paths.
pub(crate) fn without(object: Value<'_>, paths: &[Path]) -> Option<Json> {
    paths.first()?;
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
