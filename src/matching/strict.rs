//! The strict comparison of `raw` and of state: only number spelling and key order are free.

use std::borrow::Cow;

use crate::value::json::{Kind, Value};
use crate::value::path::{Step, spell};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The actual objects may have more keys.
    Subset,
    Whole,
}

/// A place where two values differ. A side is `None` if that value lacks the key.
pub struct Difference<'d> {
    trail: Option<&'d Trail<'d>>,
    pub expected: Option<Value<'d>>,
    pub actual: Option<Value<'d>>,
    /// The expected and the actual object, when the actual one lacks a key.
    pub lacking_in: Option<(Value<'d>, Value<'d>)>,
}

/// The path from the current value back up to the root. It lives on the stack, so matching allocates nothing for it.
struct Trail<'t> {
    parent: Option<&'t Trail<'t>>,
    key: Option<&'t str>,
    index: usize,
}

impl Difference<'_> {
    pub fn path(&self) -> String {
        let places = std::iter::successors(self.trail, |place| place.parent);
        let mut steps: Vec<Step> = places
            .map(|place| place.key.map_or(Step::Index(place.index), |key| Step::Key(key.into())))
            .collect();
        steps.reverse();
        spell(&steps)
    }

    pub fn key(&self) -> Option<&str> {
        self.trail?.key
    }

    /// The top-level key that the difference is under.
    pub fn argument(&self) -> Option<&str> {
        std::iter::successors(self.trail, |place| place.parent).last()?.key
    }
}

pub fn strictly_equal(expected: Value<'_>, actual: Value<'_>, extent: Extent) -> bool {
    differences(expected, actual, extent, &mut |_| false)
}

/// Calls `report` with each difference until it returns false. Returns whether the walk reached the end.
pub fn differences(
    expected: Value<'_>,
    actual: Value<'_>,
    extent: Extent,
    report: &mut dyn FnMut(Difference<'_>) -> bool,
) -> bool {
    Walk { extent, report }.values(expected, actual, None)
}

struct Walk<'r> {
    extent: Extent,
    report: &'r mut dyn FnMut(Difference<'_>) -> bool,
}

impl Walk<'_> {
    fn values(&mut self, expected: Value<'_>, actual: Value<'_>, trail: Option<&Trail<'_>>) -> bool {
        let equal = match (expected.kind(), actual.kind()) {
            (Kind::Object, Kind::Object) => return self.objects(expected, actual, trail),
            (Kind::List, Kind::List) if expected.items().count() == actual.items().count() => {
                return expected.items().zip(actual.items()).enumerate().all(
                    |(index, (expected, actual))| {
                        self.values(expected, actual, Some(&Trail { parent: trail, key: None, index }))
                    },
                );
            }
            (Kind::List, _) => false,
            _ if expected.source_bytes() == actual.source_bytes() => true,
            (Kind::Number, Kind::Number) => expected.as_number() == actual.as_number(),
            (Kind::String, Kind::String) => expected.as_str() == actual.as_str(),
            (expected, actual) => expected == actual,
        };
        equal
            || (self.report)(Difference {
                trail,
                expected: Some(expected),
                actual: Some(actual),
                lacking_in: None,
            })
    }

    fn objects(&mut self, expected: Value<'_>, actual: Value<'_>, parent: Option<&Trail<'_>>) -> bool {
        let both_large = [expected, actual].iter().all(|object| object.entries().nth(Members::FEW).is_some());
        let actual_members = Members::of(actual, both_large);
        let finished = expected.members().all(|(key, wanted)| {
            let trail = Some(&Trail { parent, key: Some(&key), index: 0 });
            match actual_members.get(&key) {
                Some(found) => self.values(wanted, found, trail),
                None => (self.report)(Difference {
                    trail,
                    expected: Some(wanted),
                    actual: None,
                    lacking_in: Some((expected, actual)),
                }),
            }
        });
        if !finished || self.extent == Extent::Subset || has_keys_in_order(expected, actual) {
            return finished;
        }
        let expected_members = Members::of(expected, both_large);
        actual.members().filter(|(key, _)| expected_members.get(key).is_none()).all(|(key, extra)| {
            let trail = Some(&Trail { parent, key: Some(&key), index: 0 });
            (self.report)(Difference { trail, expected: None, actual: Some(extra), lacking_in: None })
        })
    }
}

/// Whether the keys of `actual` are the first keys of `expected`, in the same order. Most calls are like that, and
/// then have no extra key to look for.
fn has_keys_in_order(expected: Value<'_>, actual: Value<'_>) -> bool {
    let mut wanted = expected.entries();
    actual
        .entries()
        .all(|(key, _)| wanted.next().is_some_and(|own| own.0.source_bytes() == key.source_bytes()))
}

/// Looks keys up without going quadratic when two large objects meet.
enum Members<'a> {
    AsWritten(Value<'a>),
    Sorted(Vec<(Cow<'a, str>, Value<'a>)>),
}

impl<'a> Members<'a> {
    const FEW: usize = 16;

    fn of(object: Value<'a>, sort: bool) -> Self {
        if sort { Self::Sorted(object.sorted_members()) } else { Self::AsWritten(object) }
    }

    fn get(&self, key: &str) -> Option<Value<'a>> {
        match self {
            Self::AsWritten(object) => object.get(key),
            Self::Sorted(members) => {
                Some(members.get(members.binary_search_by(|member| member.0.as_ref().cmp(key)).ok()?)?.1)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::json;

    fn paths(expected: &str, actual: &str, extent: Extent) -> Vec<String> {
        let mut found = Vec::new();
        differences(json(expected).root(), json(actual).root(), extent, &mut |difference| {
            found.push(difference.path());
            true
        });
        found
    }

    #[test]
    fn a_subset_allows_more_keys_at_any_depth_but_no_more_items() {
        let actual = r#"{"a":[{"b":1.0,"c":2}],"d":[1,2]}"#;
        assert_eq!(paths(r#"{"a":[{"b":1}],"d":[1]}"#, actual, Extent::Subset), ["d"]);
        assert_eq!(paths(r#"{"a":[{"b":1}],"d":[1,2]}"#, actual, Extent::Whole), ["a[0].c"]);
    }

    #[test]
    fn nothing_is_converted_and_null_is_not_absence() {
        assert_eq!(
            paths(r#"{"a":1,"b":"x","c":null}"#, r#"{"a":"1","b":"X"}"#, Extent::Subset),
            ["a", "b", "c"]
        );
    }
}
