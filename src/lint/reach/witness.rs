//! A call with the values that a case pins down.

use std::cmp::Ordering;

use crate::format::{MockCase, Test};
use crate::value::json::Tree;

/// Paths stand as whole keys, which win. It only picks which cases to compare, so it need not be exact.
pub(super) fn of(case: &MockCase) -> String {
    let raw = case.raw.as_deref();
    if let Some(equals) = raw.and_then(|raw| raw.equals.as_ref()) {
        return equals.text().to_owned();
    }
    let pinned = case.when.iter().filter_map(|condition| {
        let mut json = String::new();
        match &condition.test {
            Test::OneOf(operands) => json.push_str(operands.first()?.json.text()),
            Test::Order { against, order: Ordering::Equal, is: true } => against.decimal().write(&mut json),
            Test::Between(bounds) => bounds.0.decimal().write(&mut json),
            Test::Flag(flag) => json = flag.to_string(),
            _ => return None,
        }
        Some((condition.arg.as_str().to_owned(), Tree::Verbatim(json)))
    });
    let mut members: Vec<_> = pinned.collect();
    if let Some(Tree::Object(subset)) =
        raw.and_then(|raw| raw.subset.as_ref()).map(|subset| subset.root().into())
    {
        members.extend(subset);
    }
    Tree::Object(members).compact()
}
