//! Makes a witness: the arguments of a call that has the values that a case asks for.

use std::cmp::Ordering;

use toolmock::format::{Condition, Entry, GroupKind, MockCase, Test, each_required};
use toolmock::value::json::Tree;

/// A path such as `a.b` is written as one top-level key, which matching reads first. The witness only picks which
/// cases to compare, so it need not meet every condition.
pub(super) fn of(case: &MockCase) -> String {
    let raw = case.raw.as_deref();
    if let Some(equals) = raw.and_then(|raw| raw.equals.as_ref()) {
        return equals.text().to_owned();
    }
    let mut members = pinned(&case.when);
    if let Some(Tree::Object(subset)) =
        raw.and_then(|raw| raw.subset.as_ref()).map(|subset| subset.root().into())
    {
        members.extend(subset);
    }
    Tree::Object(members).compact()
}

fn pinned(entries: &[Entry]) -> Vec<(String, Tree)> {
    let mut members = Vec::new();
    // The literal text of a path's patterns comes first. If the path also has an exact value, that later member wins.
    let mut literals: Vec<(&str, String)> = Vec::new();
    each_required(entries, &mut |entry| {
        if let Entry::Condition(Condition { arg, test: Test::Matches(pattern), .. }) = entry {
            match literals.iter_mut().find(|(path, _)| *path == arg.as_str()) {
                Some((_, text)) => text.push_str(pattern.literal()),
                None => literals.push((arg.as_str(), pattern.literal().to_owned())),
            }
        }
    });
    members.extend(literals.iter().map(|(path, text)| ((*path).to_owned(), Tree::string(text))));
    each_required(entries, &mut |entry| match entry {
        Entry::Condition(condition) => {
            members.extend(
                value_for(&condition.test)
                    .map(|json| (condition.arg.as_str().to_owned(), Tree::Verbatim(json))),
            );
        }
        Entry::Group(group) => match &group.kind {
            GroupKind::AnyOf => members.extend(pinned(group.parts.get(..1).unwrap_or_default())),
            GroupKind::Items { list, .. } => {
                let mut inside = pinned(&group.parts);
                let itself =
                    inside.iter().position(|(path, _)| path == "$item").map(|at| inside.swap_remove(at).1);
                members.push((
                    list.as_str().to_owned(),
                    Tree::List(vec![itself.unwrap_or(Tree::Object(inside))]),
                ));
            }
            GroupKind::AllOf | GroupKind::Not => {}
        },
    });
    members
}

fn value_for(test: &Test) -> Option<String> {
    let mut json = String::new();
    match test {
        Test::OneOf(operands) => json.push_str(operands.first()?.json.text()),
        Test::Order { against, order: Ordering::Equal, is: true } => against.decimal().write(&mut json),
        Test::Between(bounds) => bounds.0.decimal().write(&mut json),
        Test::Flag(flag) => json = flag.to_string(),
        _ => return None,
    }
    Some(json)
}
