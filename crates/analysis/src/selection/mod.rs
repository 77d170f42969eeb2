//! How well a call's arguments fit what an evaluation expects of them.

mod trial;

pub use trial::{Expectation, TrialParts, read_expectations, read_trials};

use toolmock::error::Error;
use toolmock::explain::{Check, argument_checks};
use toolmock::format::{Entry, Op, Test};
use toolmock::matching::{Arguments, Extent, differences, entry_holds, raw_pattern_holds, test_holds};
use toolmock::value::json::{Json, Kind, Tree, Value};
use toolmock::value::mask::Mask;
use toolmock::value::path::{Path, Step, follow, spell};
use toolmock::value::text::LetterCase;

/// Mismatches are counted only up to this many. A call with more is no worse a fit.
pub const MOST_MISMATCHES: usize = 15;

impl Expectation {
    /// How many of the expected conditions the arguments break. It is 0 exactly when they fit.
    pub fn mismatches(&self, arguments: &Arguments<'_>) -> Result<u8, Error> {
        arguments.pattern_work.renew();
        let mut count = 0;
        for when in &self.case.when {
            count += usize::from(!entry_holds(when, arguments) && !self.excuses(when, arguments));
        }
        if let Some(raw) = &self.case.raw {
            count += count_differences(raw.subset.as_ref(), &[], Extent::Subset, arguments);
            count += count_differences(raw.equals.as_ref(), &raw.ignore, Extent::Whole, arguments);
            count += usize::from(!raw_pattern_holds(raw, arguments));
        }
        arguments.check_pattern_cost()?;
        Ok(count.min(MOST_MISMATCHES) as u8)
    }

    /// The conditions that the arguments break, and why.
    pub fn failed_checks(&self, arguments: &Arguments<'_>, mask: Mask<'_>) -> Vec<Check> {
        let mut conditions = self.case.when.iter();
        let mut checks = argument_checks(&self.case, arguments, mask);
        checks
            .retain(|check| !conditions.next().is_some_and(|it| self.excuses(it, arguments)) && !check.holds);
        checks
    }

    /// Whether a condition, or a member of the subset, names a part of an HTTP request.
    pub fn reads_request(&self) -> bool {
        self.case.when.iter().any(|entry| entry.find_path(|path| path.request_part().is_some()).is_some())
            || self.parts_in_subset().next().is_some()
    }

    /// The text of a request's arguments, with a member added for each part that the subset names, such as `$query`
    /// or `$headers.if-match`.
    pub fn with_named_parts(&self, arguments: &Arguments<'_>) -> String {
        let Some(object) = arguments.object() else { return arguments.text().to_owned() };
        let mut members: Vec<(String, Tree)> =
            object.members().map(|(name, value)| (name.into_owned(), value.into())).collect();
        for (path, expected) in self.parts_in_subset().filter(|(path, _)| object.get(path.as_str()).is_none())
        {
            let found = if path.as_str() == "$headers" {
                // A header is looked up by its name, in whichever letter case the subset has it.
                let header = |name: &str| arguments.first(&Path::parse(&format!("$headers.{name}")));
                let found = expected
                    .members()
                    .filter_map(|(name, _)| Some((name.to_string(), header(&name)?.into())));
                Some(Tree::Object(found.collect()))
            } else {
                arguments.first(&path).map(Tree::from)
            };
            members.extend(found.map(|found| (path.as_str().to_owned(), found)));
        }
        Tree::Object(members).compact()
    }

    fn parts_in_subset(&self) -> impl Iterator<Item = (Path, Value<'_>)> {
        let subset = self.case.raw.as_ref().and_then(|raw| raw.subset.as_ref());
        let members = subset.into_iter().flat_map(|subset| subset.root().members());
        members
            .map(|(name, value)| (Path::parse(&name), value))
            .filter(|(path, _)| path.request_part().is_some())
    }

    /// The paths at which `raw.subset` has an object whose keys are all comparisons, such as `{ "gt": 5 }`. Such an
    /// object looks like a condition, but a subset takes it as data.
    pub fn lookalikes(&self) -> Vec<Vec<Step>> {
        let mut found = Vec::new();
        if let Some(subset) = self.case.raw.as_ref().and_then(|raw| raw.subset.as_ref()) {
            find_lookalikes(subset.root(), &mut Vec::new(), &mut found);
        }
        found
    }

    /// Whether the entry is about an optional argument that the call left out.
    fn excuses(&self, entry: &Entry, arguments: &Arguments<'_>) -> bool {
        let is_given = |arg| {
            arguments
                .any(arg, &mut |found| test_holds(&Test::Present(true), LetterCase::Counts, found, arguments))
        };
        !self.optional.is_empty()
            && arguments.malformed().is_none()
            && entry.arg().is_some_and(|arg| self.optional.contains(arg) && !is_given(arg))
    }
}

fn find_lookalikes(value: Value<'_>, steps: &mut Vec<Step>, found: &mut Vec<Vec<Step>>) {
    let is_comparison = |key: &str| Op::parse(key).is_some() || ["not", "some", "every"].contains(&key);
    let mut keys = value.members().map(|(key, _)| key).filter(|key| key != "matchCase").peekable();
    if !steps.is_empty() && keys.peek().is_some() && keys.all(|key| is_comparison(&key)) {
        return found.push(steps.clone());
    }
    let members = value.members().map(|(key, member)| (Step::Key(key.into()), member));
    for (step, inner) in
        members.chain(value.items().enumerate().map(|(index, item)| (Step::Index(index), item)))
    {
        steps.push(step);
        find_lookalikes(inner, steps, found);
        steps.pop();
    }
}

/// The first of the `lookalikes` at which no call has an object. The user then most likely meant it as a condition.
pub fn first_misread(mut lookalikes: Vec<Vec<Step>>, calls: &[String]) -> Option<String> {
    for call in calls.iter().filter_map(|call| Json::parse(call).ok()) {
        let is_object =
            &mut |found: Option<Value<'_>>| found.is_some_and(|found| found.kind() == Kind::Object);
        lookalikes.retain(|steps| !follow(steps, call.root(), is_object));
    }
    lookalikes.first().map(|steps| spell(steps))
}

fn count_differences(
    expected: Option<&Json>,
    ignore: &[Path],
    extent: Extent,
    arguments: &Arguments<'_>,
) -> usize {
    let Some(expected) = expected else {
        return 0;
    };
    let mut count = 0;
    let is_object = arguments.apart_from(ignore, |actual| {
        differences(expected.root(), actual, extent, &mut |_| {
            count += 1;
            count < MOST_MISMATCHES
        });
        true
    });
    if is_object { count } else { 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expectation(json: &str) -> Expectation {
        read_expectations(format!("[{json}]").as_bytes()).unwrap().remove(0)
    }

    #[test]
    fn an_optional_argument_may_be_absent_or_null_but_not_wrong() {
        let expected = expectation(r#"{ "tool": "t", "when": { "a": 1, "b": 2 }, "optional": ["b"] }"#);
        let mismatches =
            |call| expected.mismatches(&Arguments::read(call, &mut Vec::new()).unwrap()).unwrap();
        assert_eq!(
            [r#"{"a":1}"#, r#"{"a":1,"b":null}"#, r#"{"a":1,"b":3}"#, "{"].map(mismatches),
            [0, 0, 1, 2]
        );
    }

    #[test]
    fn a_subset_that_looks_like_a_condition_is_data_if_a_call_has_an_object_there() {
        let expected = expectation(r#"{ "tool": "t", "raw": { "subset": { "n": { "gt": 5 } } } }"#);
        let misread = |call: &str| first_misread(expected.lookalikes(), &[call.to_owned()]);
        assert_eq!(misread(r#"{"n":7}"#).as_deref(), Some("n"));
        assert_eq!(misread(r#"{"n":{"gt":1}}"#), None);
    }
}
